/** `@local`, or `[[Slot]]` and a path below it. */
export interface Reference {
  kind: 'local' | 'entity';
  /** Without its `@` or brackets. */
  name: string;
  /** Field names and list indexes, each with the offset at which it ends. */
  keys: { key: string | number; end: number }[];
  /** Offsets in the text: the first character, the end of the name, and the end of the whole path. */
  start: number;
  nameEnd: number;
  end: number;
}

const TOKEN = /\[\[ ?([A-Za-z_]\w*) ?\]\]|@([\p{L}_][\p{L}\p{M}\p{N}_]*)/uy;
const KEY = /\.([A-Za-z_]\w*)|\[(\d{1,9})\]/y;
const WORD_END = /[\p{L}\p{M}\p{N}_]$/u;

/** Longer paths are cut, so that text cannot make a tree of any depth. */
const MAX_PATH = 32;

/** The length of the `[[Slot]]` or `@local` that starts at `offset`, else 0. */
export function tokenLength(text: string, offset: number): number {
  const first = text[offset];
  if (first !== '[' && first !== '@') return 0;
  TOKEN.lastIndex = offset;
  return TOKEN.exec(text)?.[0].length ?? 0;
}

/** The reference that starts at `start`, with every key that follows it. */
export function referenceAt(text: string, start: number): Reference | undefined {
  TOKEN.lastIndex = start;
  const token = TOKEN.exec(text);
  if (!token) return undefined;
  const nameEnd = TOKEN.lastIndex;
  if (token[2] !== undefined)
    return { kind: 'local', name: token[2], keys: [], start, nameEnd, end: nameEnd };
  const keys: Reference['keys'] = [];
  let end = nameEnd;
  KEY.lastIndex = end;
  for (let key = KEY.exec(text); key && keys.length < MAX_PATH; key = KEY.exec(text)) {
    end = KEY.lastIndex;
    keys.push({ key: key[1] ?? Number(key[2]), end });
  }
  return { kind: 'entity', name: token[1] as string, keys, start, nameEnd, end };
}

/** Every reference in any string: a message, code, or a value of an unknown export. An e-mail address is none. */
export function findReferences(text: string): Reference[] {
  const found: Reference[] = [];
  const opener = /\[(?=\[)|@/g;
  for (let match = opener.exec(text); match; match = opener.exec(text)) {
    const { index } = match;
    const followsWord = match[0] === '@' && WORD_END.test(text.slice(Math.max(0, index - 2), index));
    const reference = followsWord && found.at(-1)?.end !== index ? undefined : referenceAt(text, index);
    if (!reference) continue;
    found.push(reference);
    opener.lastIndex = reference.end;
  }
  return found;
}

/** The dotted path by which scenarios and reports know a reference. */
export function referencePath(reference: Reference): string {
  return [reference.name, ...reference.keys.map(({ key }) => key)].join('.');
}
