import { type BuiltIn, definitionOf, type Expression, isOnly, Kind, mapExpression } from '@botferry/core';
import { printCode } from './expressions.ts';
import { cannotPrint, type Printer, quote } from './printer.ts';

/** The model's built-ins that a template of calc.lg computes, with the template's name. */
const TEMPLATES: Record<string, string> = {
  ...Object.fromEntries(
    'typeOf size keys has elements slice charAt includes replaceAll repeat padStart padEnd trimStart trimEnd toNumber parseInt parseFloat trunc smaller larger isFinite isNaN toFixed required fail readNumber readInteger readChoice readDate'
      .split(' ')
      .map((name) => [name, name]),
  ),
  length: 'elementCount',
  substring: 'between',
  indexOf: 'find',
  lastIndexOf: 'findLast',
  concat: 'append',
  join: 'joinWith',
  split: 'splitAt',
  replace: 'replaceFirst',
  round: 'nearest',
  floor: 'down',
  ceil: 'up',
  abs: 'magnitude',
  sqrt: 'root',
  min: 'least',
  max: 'greatest',
};

/** Those that Composer has too, for arguments of these kinds. A template makes any other argument fit, or fails. */
const NATIVE: Record<string, [name: string, ...takes: ('text' | 'toText' | 'list' | 'any')[]]> = {
  trim: ['trim', 'text'],
  upper: ['toUpper', 'text'],
  lower: ['toLower', 'text'],
  startsWith: ['startsWith', 'text', 'toText'],
  endsWith: ['endsWith', 'text', 'toText'],
  encodeUri: ['uriComponent', 'toText'],
  fromJson: ['json', 'toText'],
  reverse: ['reverse', 'list'],
  toJson: ['jsonStringify', 'any'],
  isList: ['isArray', 'any'],
  isInteger: ['isInteger', 'any'],
};

const ON_NUMBERS: Record<string, string> = {
  round: 'round',
  floor: 'floor',
  ceil: 'ceiling',
  abs: 'abs',
  smaller: 'min',
  larger: 'max',
  toNumber: 'float',
};

export const BUILT_INS = [
  ...Object.keys(TEMPLATES),
  ...Object.keys(NATIVE),
  'matches',
  'readBoolean',
  'random',
  'now',
];

const RANDOM_STEPS = 2 ** 52;

export function printBuiltIn(node: BuiltIn, printer: Printer): string {
  const { name, args } = node;
  const { calc, types } = printer;
  const is = (arg: Expression | undefined, kinds: number): boolean =>
    arg !== undefined && isOnly(types.of(arg), kinds);
  const fit = (arg: Expression | undefined, wanted: string): string => {
    const code = arg ? printCode(arg, printer) : 'null';
    return wanted === 'any' || is(arg, wanted === 'list' ? Kind.list : Kind.text)
      ? code
      : calc.call(wanted, code);
  };
  const [first, second, third] = args;
  const all = (): string[] =>
    args.map((arg, index) => fit(arg, index === 0 && name.startsWith('read') ? 'text' : 'any'));
  if (name === 'random') return calc.call('quotient', `rand(0, ${RANDOM_STEPS})`, `${RANDOM_STEPS}`);
  if (name === 'now')
    return `round(${calc.call('quotient', "dateTimeDiff(utcNow(), '1970-01-01T00:00:00.000Z')", '10000')})`;
  if (name === 'matches') {
    const flags = third?.kind === 'literal' ? String(third.value ?? '').replace('g', '') : '';
    if (second?.kind !== 'literal' || !/^i?$/.test(flags))
      return cannotPrint(printer, 'a pattern that is computed or has flags other than i');
    // Composer checks a pattern against a grammar that has no look-around, back reference, word boundary or \u.
    const tokens = String(second.value).match(/\\.|\(\?<?[=!]|\[\]/g) ?? [];
    if (tokens.some((token) => !/^\\[\W_dDsSwWnrtxu]$/.test(token)))
      return cannotPrint(printer, 'a pattern with a look-around, a back reference or a word boundary');
    const pattern = String(second.value).replace(
      /\\u(?!00[0-7])([\da-fA-F]{4})|\\u00([0-7][\da-fA-F])|\\./g,
      (whole, wide, narrow) =>
        wide ? String.fromCharCode(Number.parseInt(wide, 16)) : narrow ? `\\x${narrow}` : whole,
    );
    return `isMatch(${fit(first, 'text')}, ${quote(`${flags ? '(?i)' : ''}${pattern || '.*'}`)})`;
  }
  if (name === 'readBoolean') {
    const result = definitionOf(node)?.function.body.at(-1);
    const body = result?.kind === 'return' ? result.value : undefined;
    if (body)
      calc.define(name, () =>
        printCode(
          mapExpression(body, (inner) => (inner.kind === 'local' ? { ...inner, name: 'a' } : inner)),
          printer,
        ),
      );
    return calc.call(name, ...all());
  }
  if (name === 'parseInt' && second && !(second.kind === 'literal' && (second.value ?? 10) === 10))
    return cannotPrint(printer, 'parseInt with a radix other than 10');
  if ((name === 'size' && is(first, Kind.list | Kind.text)) || (name === 'length' && is(first, Kind.list)))
    return `count(${all()})`;
  if (Object.hasOwn(ON_NUMBERS, name) && args.every((arg) => is(arg, Kind.finite)))
    return `${ON_NUMBERS[name]}(${all().join(', ')})`;
  const [own, ...takes] = Object.hasOwn(NATIVE, name) ? (NATIVE[name] ?? []) : [];
  if (own) return `${own}(${takes.map((wanted, index) => fit(args[index], wanted)).join(', ')})`;
  return Object.hasOwn(TEMPLATES, name)
    ? calc.call(TEMPLATES[name] ?? name, ...all())
    : cannotPrint(printer, `the function ${name}`);
}
