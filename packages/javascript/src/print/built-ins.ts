import {
  type BuiltIn,
  type Expression,
  evidentKind,
  literalText,
  local,
  mapExpression,
} from '@botferry/core/adapter';
import { arithmetic } from '../forms.ts';
import { helper } from '../lower/lower.ts';
import { FUNCTIONS, METHODS } from '../methods.ts';
import { type Code, isCollection, Level, type Output, tight } from './code.ts';
import { print, printArguments, printCode, printObject, unprintable } from './expression.ts';
import { patternLiteral } from './literals.ts';

function spellingIn(table: ReadonlyMap<string, string>, name: string): string | undefined {
  for (const [spelling, meaning] of table) if (meaning === name) return spelling;
  return undefined;
}

function printPattern(output: Output, [, pattern, flags]: Expression[]): string {
  const [source, letters] = [literalText(pattern), literalText(flags)];
  if (source !== undefined && letters !== undefined)
    return patternLiteral(source, letters, output.restricted);
  return `new RegExp(${printArguments(output, [pattern, flags] as Expression[])})`;
}

/** The value that a template of that value alone turns into text. */
function beforeText(output: Output, node: Expression): Expression {
  const [only, more] = node.kind === 'template' && output.lowering.lower(node) === node ? node.parts : [];
  return typeof only === 'object' && !more ? only : node;
}

function printSorted(output: Output, list: Expression, ranks: Expression): Code {
  const isKeyed =
    ranks.kind === 'over' && ranks.operation === 'map' && print(output, ranks.list) === print(output, list);
  if (!isKeyed) return printCode(output, helper('sortedBy', list, ranks));
  const { item, body } = ranks;
  const copy = `${printObject(output, list)}.slice()`;
  if (body.kind === 'template' && beforeText(output, body).kind === 'local') return tight(`${copy}.sort()`);
  const falls = body.kind === 'negate';
  const key = falls
    ? body.value
    : body.kind === 'builtIn' && body.name === 'toNumber'
      ? (body.args[0] as Expression)
      : body;
  const sides = ['left', 'right'].map((wish) => local(output.body.freshLocal(wish)));
  const keys = sides.map((side) =>
    mapExpression(key, (node) => (node.kind === 'local' && node.name === item ? side : node)),
  );
  const [minuend, subtrahend] = (falls ? keys.toReversed() : keys) as [Expression, Expression];
  const parameters = sides.map((side) => print(output, side)).join(', ');
  return tight(`${copy}.sort((${parameters}) => ${print(output, arithmetic('-', minuend, subtrahend))})`);
}

export function printBuiltIn(output: Output, node: BuiltIn): Code {
  const { name, args } = node;
  const [first = { kind: 'literal' }, ...rest] = args;
  const object = (): string => printObject(output, first);
  switch (name) {
    case 'size':
      return tight(`${object()}.${isCollection(output, first) ? 'Count' : 'length'}`);
    case 'typeOf':
      return { text: `typeof ${print(output, first, Level.unary)}`, level: Level.unary };
    case 'elements':
      return tight(`[...${print(output, first)}]`);
    case 'reverse':
      return tight(
        `${object()}${first.kind === 'builtIn' && first.name === 'split' ? '' : '.slice()'}.reverse()`,
      );
    case 'sortBy':
      return printSorted(output, first, rest[0] ?? first);
    case 'concat':
      return tight(`${object()}.concat(${print(output, rest[0] ?? { kind: 'literal' })})`);
    case 'has':
      return tight(
        `Object.prototype.hasOwnProperty.call(${args.map((one) => print(output, one)).join(', ')})`,
      );
    case 'fail':
      return printCode(output, helper('fail', first));
    case 'matches':
      // Unlike `test`, `match` fails on what is not text.
      if (evidentKind(first) !== 'text')
        return { text: `${object()}.match(${printPattern(output, args)}) !== null`, level: Level.equality };
      return tight(`${printPattern(output, args)}.test(${print(output, beforeText(output, first))})`);
    case 'match':
    case 'splitPattern':
      return tight(`${object()}.${name.replace('Pattern', '')}(${printPattern(output, args)})`);
    case 'replacePattern':
      return tight(
        `${object()}.replace(${printPattern(output, args)}, ${print(output, args[3] ?? { kind: 'literal' })})`,
      );
  }
  const method = spellingIn(METHODS, name);
  if (method) return tight(`${object()}.${method}(${printArguments(output, rest)})`);
  const standard = spellingIn(FUNCTIONS, name);
  if (!standard) return unprintable(output, `JavaScript has no form for this use of ${name}.`);
  // For these a missing argument is not the same as an undefined one.
  const counted = /^(toNumber|smaller|larger|makeDate)$/.test(name);
  return tight(
    `${standard}(${counted ? args.map((one) => print(output, one)).join(', ') : printArguments(output, args)})`,
  );
}
