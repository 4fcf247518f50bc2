/** Conditions, references and calls of system functions, as Google's pages describe them. */

const ROOTS = ['session.params', 'intent.params', 'page.params', 'flow', 'request'] as const;

export interface Reference {
  kind: 'reference';
  root: (typeof ROOTS)[number];
  name: string;
  /** Field names, and whatever stands in brackets. */
  keys: (string | Term)[];
  text: string;
}

export interface FunctionCall {
  kind: 'call';
  name: string;
  args: Term[];
  text: string;
}

/** A `word` has no quotes, so it may be a number, a boolean or null. Both it and a `quoted` text may hold references. */
export type Term =
  Reference | FunctionCall | { kind: 'word' | 'quoted'; text: string } | { kind: 'list'; items: Term[] };

export type Comparison = '=' | '!=' | '<' | '<=' | '>' | '>=' | ':';

export type Condition =
  | { kind: 'AND' | 'OR'; parts: Condition[] }
  | { kind: 'NOT'; part: Condition }
  | { kind: 'compare'; operator: Comparison; left: Term; right: Term }
  | { kind: 'holds'; value: Term };

export class SyntaxProblem extends Error {}

const DEEPEST = 100;
const REFERENCE = /\$(session\.params|intent\.params|page\.params|flow|request)\.([\w-]*\w)/y;
const FIELD = /\.([\w-]*\w)/y;
const CALL = /\$sys\.func\.(\w+)\s*\(/y;
const QUOTED = /"((?:[^"\\]|\\[\s\S])*)"|'((?:[^'\\]|\\[\s\S])*)'/y;
const ARGUMENT = /[^,)\]]+/y;
const OPERAND = /[^\s()=!<>:]+/y;
const RIGHT_OPERAND = /[^\s()]+/y;
const OPERATOR = /!=|<=|>=|[=<>:]/y;

interface Cursor {
  text: string;
  at: number;
  depth: number;
}

function take(cursor: Cursor, pattern: RegExp): RegExpExecArray | null {
  pattern.lastIndex = cursor.at;
  const found = pattern.exec(cursor.text);
  if (found) cursor.at = pattern.lastIndex;
  return found;
}

function takeAfterBlanks(cursor: Cursor, pattern: RegExp): RegExpExecArray | null {
  take(cursor, /\s*/y);
  return take(cursor, pattern);
}

function refuse({ text, at }: Cursor, wanted: string): never {
  const found = at < text.length ? `"${text.slice(at, at + 20)}"` : 'the end';
  throw new SyntaxProblem(`${wanted} is needed at ${found}.`);
}

function nested<T>(cursor: Cursor, parse: () => T): T {
  if (++cursor.depth > DEEPEST) throw new SyntaxProblem(`It nests more than ${DEEPEST} levels.`);
  const parsed = parse();
  cursor.depth--;
  return parsed;
}

function parseItems(cursor: Cursor, close: RegExp, sign: string): Term[] {
  if (takeAfterBlanks(cursor, close)) return [];
  const items: Term[] = [];
  do items.push(nested(cursor, () => parseTerm(cursor, ARGUMENT)));
  while (takeAfterBlanks(cursor, /,/y));
  return takeAfterBlanks(cursor, close) ? items : refuse(cursor, `A comma or ${sign}`);
}

function parseDynamic(cursor: Cursor): Reference | FunctionCall | undefined {
  const start = cursor.at;
  const call = take(cursor, CALL);
  if (call) {
    const args = parseItems(cursor, /\)/y, ')');
    return { kind: 'call', name: call[1] ?? '', args, text: cursor.text.slice(start, cursor.at) };
  }
  const [, root, name = ''] = take(cursor, REFERENCE) ?? [];
  if (root === undefined) return undefined;
  const keys: Reference['keys'] = [];
  for (;;) {
    const field = take(cursor, FIELD);
    if (field) keys.push(field[1] ?? '');
    else if (take(cursor, /\[(?=\d+\]|\$)/y)) keys.push(...parseItems(cursor, /\]/y, ']'));
    else break;
  }
  return {
    kind: 'reference',
    root: root as Reference['root'],
    name,
    keys,
    text: cursor.text.slice(start, cursor.at),
  };
}

function parseTerm(cursor: Cursor, word: RegExp): Term {
  const quoted = takeAfterBlanks(cursor, QUOTED);
  if (quoted) {
    const text = (quoted[1] ?? quoted[2] ?? '').replace(/\\([\s\S])/g, (whole, sign: string) =>
      sign === 'n' ? '\n' : /["'\\,]/.test(sign) ? sign : whole,
    );
    return { kind: 'quoted', text };
  }
  if (take(cursor, /\[/y)) return { kind: 'list', items: parseItems(cursor, /\]/y, ']') };
  return (
    parseDynamic(cursor) ?? {
      kind: 'word',
      text: (take(cursor, word) ?? refuse(cursor, 'A value'))[0].trim(),
    }
  );
}

function parseSimple(cursor: Cursor): Condition {
  if (takeAfterBlanks(cursor, /NOT\b/y))
    return { kind: 'NOT', part: nested(cursor, () => parseSimple(cursor)) };
  if (take(cursor, /\(/y)) {
    const inner = nested(cursor, () => parseJoined(cursor));
    return takeAfterBlanks(cursor, /\)/y) ? inner : refuse(cursor, 'AND, OR or )');
  }
  const left = parseTerm(cursor, OPERAND);
  const operator = takeAfterBlanks(cursor, OPERATOR)?.[0] as Comparison | undefined;
  if (operator === '=' && take(cursor, /=/y)) throw new SyntaxProblem('Equality is written with one =.');
  if (operator) return { kind: 'compare', operator, left, right: parseTerm(cursor, RIGHT_OPERAND) };
  return left.kind !== 'word' || /^(true|false)$/i.test(left.text)
    ? { kind: 'holds', value: left }
    : refuse({ ...cursor, at: cursor.text.lastIndexOf(left.text, cursor.at) }, 'A reference');
}

function parseJoined(cursor: Cursor): Condition {
  const parts = [parseSimple(cursor)];
  const joins = new Set<string>();
  for (
    let join = takeAfterBlanks(cursor, /(AND|OR)\b/y);
    join;
    join = takeAfterBlanks(cursor, /(AND|OR)\b/y)
  ) {
    joins.add(join[0]);
    parts.push(parseSimple(cursor));
  }
  if (joins.size > 1) throw new SyntaxProblem('AND and OR need brackets where they are mixed.');
  return parts.length > 1 ? { kind: joins.has('AND') ? 'AND' : 'OR', parts } : (parts[0] as Condition);
}

/** Throws a `SyntaxProblem`. */
export function parseCondition(text: string): Condition {
  const cursor = { text, at: 0, depth: 0 };
  const condition = parseJoined(cursor);
  return takeAfterBlanks(cursor, /$/y) ? condition : refuse(cursor, 'AND or OR, in capitals,');
}

/** A text with its references and calls, which have no delimiters. Throws a `SyntaxProblem` on a call that is not closed. */
export function parseText(text: string): (string | Reference | FunctionCall)[] {
  const cursor = { text, at: 0, depth: 0 };
  const parts: (string | Reference | FunctionCall)[] = [];
  while (cursor.at < text.length) {
    const part = parseDynamic(cursor) ?? take(cursor, /[\s\S][^$]*/y)?.[0] ?? '';
    if (typeof part === 'string' && typeof parts.at(-1) === 'string') parts.push(`${parts.pop()}${part}`);
    else parts.push(part);
  }
  return parts;
}

/** A call of NESTED_FIELD, as the reference that it stands for. Throws a `SyntaxProblem` on anything else. */
export function nestedField(call: string | Term | undefined): Reference {
  const isCall = typeof call === 'object' && call.kind === 'call' && call.name === 'NESTED_FIELD';
  const [first, ...fields] = isCall ? call.args : [];
  const [whole] = first?.kind === 'quoted' ? parseText(first.text) : [first];
  if (!isCall || typeof whole !== 'object' || whole.kind !== 'reference' || fields.length === 0)
    throw new SyntaxProblem('NESTED_FIELD is needed, with a reference and the names of fields.');
  const keys = fields.flatMap((field): Reference['keys'] => {
    if (!('text' in field) || field.text.includes('$')) return [field];
    const [name = '', ...indexes] = field.text.split(/\[(\d+)\]/).filter((part) => part !== '');
    return [name, ...indexes.map((text): Term => ({ kind: 'word', text }))];
  });
  return { ...whole, keys: [...whole.keys, ...keys], text: call.text };
}
