/* Power Fx's grammar, with a dot for decimals and a comma for lists, as Copilot Studio's files have it. */
import { precedence } from '@botferry/core/adapter';
import { Problem } from './problem.ts';

export type Syntax = { offset: number } & (
  | { kind: 'number'; digits: string }
  | { kind: 'text'; text: string }
  | { kind: 'boolean'; value: boolean }
  | { kind: 'name'; name: string; global?: boolean }
  | { kind: 'dot'; object: Syntax; name: string }
  | { kind: 'call'; name: string; args: Syntax[] }
  | { kind: 'unary'; operator: '-' | '!' | '%'; value: Syntax }
  | { kind: 'binary'; operator: string; left: Syntax; right: Syntax }
  | { kind: 'as'; value: Syntax; name: string }
  | { kind: 'record'; fields: { name: string; value: Syntax }[] }
  | { kind: 'table'; items: Syntax[] }
  | { kind: 'interpolation'; parts: (string | Syntax)[]; isMessage?: boolean }
);

export const { Level, levelOf, infix } = precedence(
  {
    or: ['||', 'Or'],
    and: ['&&', 'And'],
    in: ['in', 'exactin'],
    compare: ['=', '<>', '<', '<=', '>', '>='],
    concat: ['&'],
    sum: ['+', '-'],
    product: ['*', '/'],
    prefix: [],
    power: ['^'],
    postfix: [],
  },
  { power: ['postfix', 'postfix'] },
);

const GAP = /(?:[\s\u0085]+|\/\/[^\r\n]*|\/\*[\s\S]*?\*\/)*/y;
const WORD = /[\p{L}\p{Nl}_][\p{L}\p{Nl}\p{Nd}\p{Pc}\p{Mn}\p{Mc}\p{Cf}]*/uy;
const QUOTED_NAME = /'[^']*(?:''[^']*)*'/y;
const QUOTED_TEXT = /"[^"]*(?:""[^"]*)*"/y;
const NUMERAL = /(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?/iy;
const SIGN = /\|\||&&|<>|<=|>=|[=<>&+\-*/^]|(?:in|exactin)(?![\p{L}\p{N}_])|(?:And|Or)(?=\s)/uy;
const NOT = /!|Not(?=\s)/y;
const AS = /As(?![\p{L}\p{N}_])/uy;
const FIXED_TEXT = /(?:[^"{}]+|""|\{\{|\}\})+/y;
const KEYWORDS = new Set('true false in exactin As Self Parent'.split(' '));
const RESERVED = new Set(
  'blank null empty none nothing undefined Is This Child Children Siblings'.split(' '),
);
const MAX_DEPTH = 100;
const MAX_CHAIN = 1000;

/** A name as a formula spells it. */
export function spellName(name: string): string {
  WORD.lastIndex = 0;
  const isBare = WORD.exec(name)?.[0] === name && !KEYWORDS.has(name) && !RESERVED.has(name);
  return isBare && !/^(And|Or|Not)$/.test(name) ? name : `'${name.replaceAll("'", "''")}'`;
}

/** Parses the formula that starts at `from`, as far as it goes. Throws a `Problem`. */
function parseFrom(source: string, from: number): { syntax: Syntax; end: number } {
  let at = from;
  let depth = 0;
  const fault = (message: string): never => {
    throw new Problem('syntax', message, at);
  };
  const match = (token: RegExp): string | undefined => {
    token.lastIndex = at;
    const found = token.exec(source)?.[0];
    at += found?.length ?? 0;
    return found;
  };
  const next = (token: RegExp): string | undefined => {
    match(GAP);
    return match(token);
  };
  const take = (sign: string): boolean => {
    match(GAP);
    if (!source.startsWith(sign, at)) return false;
    at += sign.length;
    return true;
  };
  const expect = (sign: string): true => take(sign) || fault(`"${sign}" is missing here.`);

  function name(): string {
    const quoted = next(QUOTED_NAME)?.slice(1, -1).replaceAll("''", "'");
    if (quoted !== undefined) return quoted.trim() ? quoted : fault('A name cannot be empty.');
    const word = match(WORD) ?? fault('A name or a value is missing here.');
    return KEYWORDS.has(word) || RESERVED.has(word) ? fault(`${word} is reserved. Write '${word}'.`) : word;
  }

  function list<T>(end: string, item: () => T): T[] {
    const items: T[] = [];
    while (!take(end)) {
      items.push(item());
      if (!take(',')) return expect(end) && items;
      if (end === ')' && take(end)) fault('An argument is missing here.');
    }
    return items;
  }

  function interpolation(): (string | Syntax)[] {
    const parts: (string | Syntax)[] = [];
    for (;;) {
      const fixed = match(FIXED_TEXT);
      if (fixed) parts.push(fixed.replace(/(["{}])\1/g, '$1'));
      const sign = source[at++];
      if (sign === '"') return parts;
      if (sign !== '{') fault(sign ? 'A lone "}" is written "}}".' : 'This text has no closing quote.');
      parts.push(formula());
      expect('}');
    }
  }

  function primary(): Syntax {
    match(GAP);
    const offset = at;
    const digits = match(NUMERAL);
    if (digits) return { kind: 'number', digits, offset };
    if (source[at] === '"') {
      const quoted = match(QUOTED_TEXT) ?? fault('This text has no closing quote.');
      return { kind: 'text', text: quoted.slice(1, -1).replaceAll('""', '"'), offset };
    }
    if (take('$"')) return { kind: 'interpolation', parts: interpolation(), offset };
    if (take('(')) {
      const inner = formula();
      return expect(')') && inner;
    }
    if (take('[@')) {
      const global = name();
      return expect(']') && { kind: 'name', name: global, global: true, offset };
    }
    if (take('[')) return { kind: 'table', items: list(']', formula), offset };
    if (take('{'))
      return {
        kind: 'record',
        fields: list('}', () => ({ name: name(), value: expect(':') && formula() })),
        offset,
      };
    const word = match(WORD);
    if (word === 'true' || word === 'false') return { kind: 'boolean', value: word === 'true', offset };
    at = offset;
    const named = name();
    return take('(')
      ? { kind: 'call', name: named, args: list(')', formula), offset }
      : { kind: 'name', name: named, offset };
  }

  function operand(): Syntax {
    match(GAP);
    const offset = at;
    const operator = match(NOT) ? '!' : take('-') ? '-' : undefined;
    if (operator) return { kind: 'unary', operator, value: operation(Level.prefix), offset };
    let value = primary();
    for (let count = 0; count < MAX_DEPTH; count++) {
      if (take('.')) value = { kind: 'dot', object: value, name: name(), offset };
      else if (take('%')) value = { kind: 'unary', operator: '%', value, offset };
      else return value;
    }
    return fault('The formula nests too deeply.');
  }

  function operation(least: number): Syntax {
    if (++depth > MAX_DEPTH) fault('The formula nests too deeply.');
    let left = operand();
    for (let count = 0; count < MAX_CHAIN; count++) {
      const offset = at;
      const operator = next(SIGN) ?? '';
      const level = levelOf(operator);
      if (level < least) {
        at = offset;
        depth--;
        return left;
      }
      const right = operation(level === Level.power ? Level.prefix : level + 1);
      left = { kind: 'binary', operator, left, right, offset: left.offset };
    }
    return fault('The formula has too many operators in a row.');
  }

  function formula(): Syntax {
    const value = operation(0);
    return next(AS) ? { kind: 'as', value, name: name(), offset: value.offset } : value;
  }

  const syntax = formula();
  match(GAP);
  return { syntax, end: at };
}

export function parseFormula(source: string): Syntax {
  const { syntax, end } = parseFrom(source, 0);
  if (end < source.length) throw new Problem('syntax', 'An operator is missing here.', end);
  return syntax;
}

/** A message: fixed text with formulas in braces. A brace that opens no formula is text, and so is a doubled one. */
export function splitTemplate(source: string): (string | { syntax: Syntax; text: string })[] {
  const parts: ReturnType<typeof splitTemplate> = [];
  const braces = /\{\{|\}\}|\{/g;
  let from = 0;
  for (let found = braces.exec(source); found; found = braces.exec(source)) {
    const island = found[0] === '{' ? islandAt(source, braces.lastIndex) : undefined;
    const formula = island && { syntax: island.syntax, text: source.slice(braces.lastIndex, island.end) };
    parts.push(source.slice(from, found.index), formula ?? found[0].charAt(0));
    if (island) braces.lastIndex = island.end + 1;
    from = braces.lastIndex;
  }
  return [...parts, source.slice(from)];
}

export function parseTemplate(source: string): Syntax {
  const parts = splitTemplate(source).map((part) => (typeof part === 'string' ? part : part.syntax));
  return { kind: 'interpolation', parts, isMessage: true, offset: 0 };
}

function islandAt(source: string, from: number): { syntax: Syntax; end: number } | undefined {
  try {
    const island = parseFrom(source, from);
    return source[island.end] === '}' ? island : undefined;
  } catch (thrown) {
    if (thrown instanceof Problem) return undefined;
    throw thrown;
  }
}
