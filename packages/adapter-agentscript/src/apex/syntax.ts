import { namer, precedence } from '@botferry/core/adapter';
import { toIdentifier } from '@botferry/javascript';
import { APEX_WORDS } from './words.ts';

export const APEX = precedence(
  {
    conditional: [],
    coalesce: ['??'],
    or: ['||'],
    and: ['&&'],
    comparison: ['==', '!=', '<', '<=', '>', '>=', 'instanceof'],
    sum: ['+', '-'],
    product: ['*', '/'],
    unary: [],
  },
  { coalesce: ['unary', 'unary'], comparison: ['sum', 'sum'] },
);
export const { Level } = APEX;

const NAMED: Record<string, string> = { '\\': '\\\\', "'": "\\'", '\n': '\\n', '\r': '\\r', '\t': '\\t' };

function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

export function quote(text: string): string {
  return `'${text.replace(/[\\'\p{Cc}\p{Cs}\u2028\u2029\ufeff]/gu, (character) => NAMED[character] ?? unicodeEscape(character))}'`;
}

/** A `Double`. Apex has no exponents, and takes a bare fraction for a `Decimal`. */
export function numeral(value: number): string {
  const text = String(value);
  if (!/^-?[\d.]+$/.test(text)) return `Double.valueOf('${text}')`;
  return text.includes('.') ? `${text}d` : `${text}.0d`;
}

export function decimal(value: number): string {
  const double = numeral(value);
  return double.endsWith('d') ? double.slice(0, -1) : `Decimal.valueOf(${double})`;
}

/** A line comment. A backslash before `u` would be read as an escape, which could end the line. */
export function comment(text: string): string {
  return `// ${text.replace(/(?:[^\S ]|\p{Cc})+/gu, ' ').replace(/\\u/g, '\\ u')}`.trimEnd();
}

export function indent(lines: string[]): string[] {
  return (lines.some((line) => line.includes('\n')) ? lines.join('\n').split('\n') : lines).map(
    (line) => line && `    ${line}`,
  );
}

export function block(head: string, lines: string[]): string[] {
  return [`${head} {`, ...indent(lines), '}'];
}

/** Members of a class, with an empty line between them. */
export function spaced(members: string[][]): string[] {
  return members
    .filter((lines) => lines.length > 0)
    .flatMap((lines, index) => (index ? ['', ...lines] : lines));
}

export function isApexName(name: string): boolean {
  return /^[A-Za-z](_?[A-Za-z0-9])*$/.test(name) && !APEX_WORDS.has(name.toLowerCase());
}

/** Hands out names that are valid, and distinct even though Apex ignores case. */
export function createApexNamer(taken: string[] = [], maxLength = 80): (wish: string) => string {
  const fresh = namer(taken, (wish, count) => `${wish}${count}`);
  return (wish) => {
    const plain = wish
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .replace(/[^A-Za-z0-9]+/g, ' ');
    const base = toIdentifier(plain).slice(0, maxLength - 3);
    return fresh(isApexName(base) ? base : `${base}Value`);
  };
}
