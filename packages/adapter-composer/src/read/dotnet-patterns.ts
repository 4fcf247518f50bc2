/**
 * Respells one of .NET's regular expressions for ECMAScript. There `\w`, `\d` and `\b` know every script, the dot stops
 * only at a line feed, and `$` also matches before a last one.
 */
import { lazy, type PatternNode, parsePattern } from '@botferry/core/adapter';

export interface Respelt {
  source: string;
  flags: string;
  /** A part that still knows only the letters of ASCII. */
  inexact?: string;
}

const WORD = String.raw`\p{L}\p{Mn}\p{Nd}\p{Pc}`;
const ESCAPE = String.raw`\\(?:[pP]\{\w+\}|k<\w+>|[^])`;
const TOKEN = new RegExp(String.raw`${ESCAPE}|\[\^?\]?(?:\\[^]|[^\]\\])*\]|\{\d+(?:,\d*)?\}|[^]`, 'g');
const MEMBER = new RegExp(String.raw`(?<=\\[dws])-|-(?=\\[dws])|${ESCAPE}|\]`, 'gi');
const IN_CLASS: Record<string, string> = { '\\w': WORD, '\\d': '\\p{Nd}', '\\D': '\\P{Nd}', '\\-': '\\-' };
const ALONE: Record<string, string> = {
  '\\w': `[${WORD}]`,
  '\\W': `[^${WORD}]`,
  '\\d': '\\p{Nd}',
  '\\D': '\\P{Nd}',
  '\\A': '^',
  '\\Z': '$',
};
/** `$` is respelt by its place, and `\z` only after that. */
const isPlaced = (token: string): boolean => token === '\\b' || token === '$';

/** With the flag u, only a character that has a meaning may be escaped, and it must be. */
function strictly(token: string): string {
  if (/^\\[^\w\\^$.*+?()[\]{}|/]$/.test(token) || token === '\\_') return token.slice(1);
  return /^[{}\]-]$/.test(token) ? `\\${token}` : token;
}

function respellClass(set: string): string {
  return `[${set.slice(1, -1).replace(MEMBER, (member) => IN_CLASS[member] ?? strictly(member))}]`;
}

const characters = lazy(() => {
  const all = Array.from({ length: 0xd800 }, (_, code) => String.fromCharCode(code)).join('');
  const [words, others] = ['^', ''].map((not) => all.replace(new RegExp(`[${not}${WORD}]`, 'gu'), ''));
  return { word: words ?? '', other: others ?? '' };
});

/** Whether the character beside a place is certainly of this kind. `nodes` lead away from the place. */
function meets(kind: 'word' | 'other', [node, ...rest]: PatternNode[], isBackward: boolean): boolean {
  if (!node) return false;
  if (node.kind === 'repeat')
    return meets(kind, [node.body], isBackward) && (node.min > 0 || meets(kind, rest, isBackward));
  if (node.kind === 'group')
    return node.options.every(
      (option) =>
        !node.look && meets(kind, [...(isBackward ? option.toReversed() : option), ...rest], isBackward),
    );
  if (node.source === '^') return isBackward && kind === 'other';
  if (node.reference || isPlaced(node.source) || node.source === '\\B') return false;
  return !new RegExp(node.source, 'u').test(characters()[kind === 'word' ? 'other' : 'word']);
}

interface Place {
  /** Both lead away from the place. */
  before: PatternNode[];
  after: PatternNode[];
  /** Nothing reads the text that is matched here, so a test of a neighbour may take that neighbour. */
  isUnread: boolean;
}

/** Not every target looks behind, so a boundary is spelt by what must stand on one side of it. */
function boundaryAt({ before, after, isUnread }: Place): string {
  if (meets('word', before, true)) return `(?![${WORD}])`;
  if (meets('other', before, true)) return `(?=[${WORD}])`;
  const opens = before.every((node) => node.kind === 'repeat' && node.min === 0 && isAnything(node.body));
  return isUnread && opens && meets('word', after, false) ? `(?:^|[^${WORD}])` : '\\b';
}

const isAnything = (node: PatternNode): boolean => node.kind === 'atom' && node.source === '[^\\n]';
/** Stands beside what is repeated, whose neighbours vary. */
const UNKNOWN: PatternNode = { kind: 'atom', source: '[^]' };

/** The new spelling of each `\b` and `$`, in their order. */
function placedIn(node: PatternNode, place: Place): string[] {
  if (node.kind === 'repeat')
    return placedIn(node.body, node.max > 1 ? { ...place, before: [UNKNOWN], after: [UNKNOWN] } : place);
  if (node.kind === 'atom') {
    if (node.source === '$') return [place.isUnread ? '\\n?$' : '(?=\\n?$)'];
    return node.source === '\\b' ? [boundaryAt(place)] : [];
  }
  return node.options.flatMap((option) =>
    option.flatMap((part, index) =>
      placedIn(part, {
        before: [...option.slice(0, index).reverse(), ...(node.behind ? [] : place.before)],
        after: [...option.slice(index + 1), ...(node.look ? [] : place.after)],
        isUnread: place.isUnread && !node.look && !node.capture,
      }),
    ),
  );
}

/** `read` are the numbers of the captures that something reads, with 0 for the whole match. */
export function fromDotnet(pattern: string, flags: string, read: number[]): Respelt {
  const tokens = (pattern.match(TOKEN) ?? []).map((token) => {
    if (token.length > 1 && token.startsWith('[')) return respellClass(token);
    if (token === '.') return flags.includes('s') ? token : '[^\\n]';
    return ALONE[token] ?? (token === '-' || token === '\\-' ? '-' : strictly(token));
  });
  const parsed = parsePattern(tokens.filter((token) => token !== '\\z').join(''), `${flags}u`, true);
  if (!parsed) return { source: pattern, flags, inexact: /\\[wb]/i.exec(pattern)?.[0] };
  const root = withCaptures(parsed.root, read);
  const placed = placedIn(root, { before: [], after: [], isUnread: !read.includes(0) });
  const respelt = tokens.map((token) => {
    const spelling = isPlaced(token) ? placed.shift() : token === '\\z' ? '$' : token;
    return token === '$' && flags.includes('m') ? token : (spelling ?? token);
  });
  const source = respelt.join('');
  return {
    source,
    flags: /\\p\{/i.test(source) ? `${flags}u` : flags,
    inexact: respelt.find((token) => /^\\b$|^\\B$|^\[(?:\\.|[^\\])*?\\W/.test(token)),
  };
}

function withCaptures(node: PatternNode, kept: number[]): PatternNode {
  if (node.kind === 'atom') return node;
  if (node.kind === 'repeat') return { ...node, body: withCaptures(node.body, kept) };
  const options = node.options.map((option) => option.map((part) => withCaptures(part, kept)));
  return { ...node, options, capture: kept.includes(node.capture ?? -1) ? node.capture : undefined };
}
