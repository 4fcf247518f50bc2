/** One character or one assertion, in ECMAScript's own spelling. */
export interface PatternAtom {
  kind: 'atom';
  source: string;
}

export interface PatternGroup {
  kind: 'group';
  options: PatternNode[][];
  /** Its number, if it captures. */
  capture?: number;
  look?: 'ahead' | 'notAhead';
}

export interface PatternRepeat {
  kind: 'repeat';
  body: PatternNode;
  min: number;
  max: number;
  lazy: boolean;
  /** The captures inside it, which each round starts without: from the first up to the second. */
  captures: [number, number];
}

export type PatternNode = PatternAtom | PatternGroup | PatternRepeat;

export interface Pattern {
  root: PatternGroup;
  /** How many captures it has, the whole match included. */
  captures: number;
}

const MAX_DEPTH = 50;
const ATOM = /\[(?:\\.|[^\]\\])*\]|\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|[^1-9ck0]|0(?!\d))|[^\\()|]/sy;
const UNICODE_ATOM = /\\[pPu]\{[^}]*\}|(?:\\ud[89ab]..\\ud[c-f]..)|[\u{10000}-\u{10ffff}]/iuy;
const OPENING = /\((?:\?[:=!]|(?!\?))/y;
const QUANTIFIER = /(?:([*+?])|\{(\d+)(,(\d*))?\})(\?)?/y;

/**
 * Parses an ECMAScript regular expression with the flags g, i, m, s and u.
 * Gives nothing for a faulty one, and for back-references, look-behind and named groups.
 */
export function parsePattern(source: string, flags: string): Pattern | undefined {
  if (!/^[gimsu]*$/.test(flags)) return undefined;
  try {
    new RegExp(source, flags);
  } catch {
    return undefined;
  }
  let offset = 0;
  let captures = 1;
  const take = (token: RegExp): RegExpExecArray | null => {
    token.lastIndex = offset;
    const found = token.exec(source);
    if (found) offset = token.lastIndex;
    return found;
  };

  const primary = (depth: number): PatternNode | undefined => {
    const opening = take(OPENING)?.[0];
    if (!opening) {
      const atom = (flags.includes('u') ? take(UNICODE_ATOM) : null) ?? take(ATOM);
      return atom ? { kind: 'atom', source: atom[0] } : undefined;
    }
    const capture = opening === '(' ? captures++ : undefined;
    const look = opening === '(?=' ? 'ahead' : opening === '(?!' ? 'notAhead' : undefined;
    const options = depth < MAX_DEPTH ? alternatives(depth + 1) : undefined;
    offset++;
    return options && { kind: 'group', options, capture, look };
  };

  const alternatives = (depth: number): PatternNode[][] | undefined => {
    let option: PatternNode[] = [];
    const options = [option];
    while (offset < source.length && source[offset] !== ')') {
      if (source[offset] === '|') {
        offset++;
        option = [];
        options.push(option);
        continue;
      }
      const first = captures;
      const body = primary(depth);
      if (!body) return undefined;
      const count = take(QUANTIFIER);
      option.push(count ? { kind: 'repeat', body, ...boundsOf(count), captures: [first, captures] } : body);
    }
    return options;
  };

  const options = alternatives(0);
  return options && { root: { kind: 'group', options, capture: 0 }, captures };
}

function boundsOf([, sign, from, comma, to, lazy]: RegExpExecArray): Pick<
  PatternRepeat,
  'min' | 'max' | 'lazy'
> {
  if (sign) return { min: sign === '+' ? 1 : 0, max: sign === '?' ? 1 : Infinity, lazy: !!lazy };
  return { min: Number(from), max: comma ? Number(to || Infinity) : Number(from), lazy: !!lazy };
}
