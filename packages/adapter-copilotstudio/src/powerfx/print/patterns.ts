/* ECMAScript's regular expressions as Power Fx's, whose classes are wider and which escapes otherwise. */
import { type PatternNode, parsePattern } from '@botferry/core/adapter';
import { Problem } from '../problem.ts';
import { type Regex, translateRegex } from '../regex.ts';
import { type Code, lacks, quoted } from './code.ts';

const NARROW: Record<string, string> = { d: '0-9', w: 'A-Za-z0-9_' };
const CONTROLS: Record<string, string> = { v: '\\x0b', 0: '\\x00' };

function character(spelt: string, inClass: boolean): string {
  const escaped = spelt.length > 1 && spelt.startsWith('\\') ? spelt.slice(1) : undefined;
  const narrow = escaped && NARROW[escaped.toLowerCase()];
  if (narrow) {
    const isNegated = /[DW]/.test(spelt);
    return inClass
      ? isNegated
        ? lacks(`${spelt} in a class`)
        : narrow
      : `[${isNegated ? '^' : ''}${narrow}]`;
  }
  if (escaped && /^([sSrnftbB]|[xupP].+)$/.test(escaped)) return spelt;
  const plain = escaped ?? spelt;
  if (escaped && CONTROLS[escaped]) return CONTROLS[escaped];
  return (inClass ? /[\\^$.|?*+()[\]{}/#&!%,:;<=>@`~-]/ : /[\\^$.|?*+()[\]{}]/).test(plain)
    ? `\\${plain}`
    : plain;
}

const ONE = String.raw`\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|[pPu]\{[^}]*\}|[^])|[^\\]`;

const isOpposite = (part: string | undefined): boolean => part === '\\D' || part === '\\W';

function atom(source: string, multiline: boolean): string {
  // Power Fx's end may be followed by a line break.
  if (source === '$') return multiline ? '$' : '$(?!\\s)';
  if (source === '.' || source === '^') return source;
  if (!source.startsWith('[')) return character(source, false);
  const isNegated = source.startsWith('[^');
  const inside = source.slice(isNegated ? 2 : 1, -1);
  const parts = inside.match(/\\.|./gs) ?? [];
  // A class cannot hold the opposite of a narrow one, so that stands beside it.
  if (!isNegated && parts.some(isOpposite)) {
    const rest = parts.flatMap((part, at) => {
      const isLoose = part === '^' || (part === '-' && [parts[at - 1], parts[at + 1]].some(isOpposite));
      return isOpposite(part) ? [] : isLoose ? `\\${part}` : part;
    });
    const ways = [...parts.filter(isOpposite), ...(rest.length > 0 ? [`[${rest.join('')}]`] : [])];
    return `(?:${ways.map((way) => atom(way, multiline)).join('|')})`;
  }
  const members = inside.replace(
    new RegExp(`(?!\\\\[dws])(${ONE})-(?!\\\\[dws])(${ONE})|${ONE}`, 'gu'),
    (whole, from, to) =>
      from === undefined ? character(whole, true) : `${character(from, true)}-${character(to, true)}`,
  );
  return `[${isNegated ? '^' : ''}${members}]`;
}

function translated(pattern: string, options = 'NumberedSubMatches'): Regex | undefined {
  try {
    return translateRegex(pattern, options);
  } catch (thrown) {
    if (thrown instanceof Problem) return undefined;
    throw thrown;
  }
}

/** Whether the part matches empty text wherever it stands. */
function isBlankable(node: PatternNode): boolean {
  if (node.kind === 'repeat') return node.min === 0 || isBlankable(node.body);
  return node.kind === 'group' && !node.look && node.options.some((option) => option.every(isBlankable));
}

function spell(node: PatternNode, multiline: boolean, numbered: boolean): string {
  if (node.kind === 'atom') return atom(node.source, multiline);
  if (node.kind === 'repeat') {
    const { min, max, lazy } = node;
    const body = spell(node.body, multiline, numbered);
    // An optional group that may be empty anyway needs no `?`, which Power Fx would refuse.
    if (min === 0 && max === 1 && !lazy && isBlankable(node.body) && !numbered) return body;
    // Power Fx refuses `?` after a group with a part that may be empty, but takes the same as a choice.
    if (
      min === 0 &&
      max === 1 &&
      body.startsWith('(') &&
      !translated(`${body}?`) &&
      translated(body)?.mayBeEmpty === false
    )
      return lazy ? `(?:|${body})` : `(?:${body}|)`;
    const sign =
      max === Infinity
        ? (['*', '+'][min] ?? `{${min},}`)
        : min === max
          ? `{${min}}`
          : max === 1
            ? '?'
            : `{${min},${max}}`;
    return body + sign + (lazy && min !== max ? '?' : '');
  }
  const inner = node.options
    .map((option) => option.map((part) => spell(part, multiline, numbered)).join(''))
    .join('|');
  if (node.capture === 0) return inner;
  return `(${node.look ? (node.look === 'ahead' ? '?=' : '?!') : node.capture === undefined ? '?:' : ''}${inner})`;
}

/** The last two arguments of `IsMatch` or `Match`. `Contains` is always said, since older hosts take `Complete` for granted. */
export function printPattern(
  { fixed: source }: Code,
  { fixed: flags }: Code,
  numbered: boolean,
): [Code, string] {
  if (typeof source !== 'string' || typeof flags !== 'string')
    lacks('a regular expression that is not fixed');
  const { root } = parsePattern(source, flags) ?? lacks('this regular expression');
  const named = { i: 'IgnoreCase', m: 'Multiline', s: 'DotAll' };
  const options = [
    'Contains',
    ...Object.entries(named).flatMap(([flag, name]) => (flags.includes(flag) ? name : [])),
    ...(numbered ? ['NumberedSubMatches'] : []),
  ];
  const pattern = spell(root, flags.includes('m'), numbered);
  if (!translated(pattern, options.join(''))) lacks('this regular expression');
  return [quoted(pattern), options.map((name) => `MatchOptions.${name}`).join(' & ')];
}

/** Matches the texts that come after this one of plain characters, in the order of their codes. */
export function patternAfter(fixed: string, orSame: boolean): string {
  const coded = (letter: string): string => `\\x${letter.charCodeAt(0).toString(16)}`;
  const spelt = (letter: string): string => (/\w/.test(letter) ? letter : coded(letter));
  const rest = [...fixed].reduceRight(
    (after, letter) => `(?:[^\\x00-${spelt(letter)}]|${spelt(letter)}${after})`,
    orSame ? '' : '.',
  );
  return `^${rest}`;
}
