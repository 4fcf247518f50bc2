import { builtIn, type Expression, ISO_DATE, literal } from '@botferry/core';
import type { AnyNode, CallExpression, MemberExpression } from 'acorn';
import { arithmetic, textOf } from '../forms.ts';
import { DATE_PARTS } from '../methods.ts';
import { lift, liftArguments } from './expression.ts';
import { isFree, type Piece, unliftable } from './piece.ts';
import { fixedKey, kindIn, liftName, repeatable } from './references.ts';

/*
 * The model holds dates as ISO text and has no Date object. Code that evidently works on one is lifted
 * with the date as milliseconds, which become text where they are stored.
 */

const DAY = 86_400_000;

function makesDate(piece: Piece, node: AnyNode | undefined): boolean {
  return node?.type === 'NewExpression' && isFree(piece, node.callee) && node.callee.name === 'Date';
}

/** A `new Date`, or a local that is never given anything else. */
export function isDate(piece: Piece, node: AnyNode): boolean {
  if (node.type !== 'Identifier') return makesDate(piece, node);
  const declaration = piece.scopes.of.get(node);
  return (
    !!declaration &&
    makesDate(piece, declaration.init) &&
    declaration.writes.every(
      (write) =>
        write.type === 'AssignmentExpression' && write.operator === '=' && makesDate(piece, write.right),
    )
  );
}

export function makeDate(parts: Expression[]): Expression {
  const defaults = [1970, 0, 1, 0, 0, 0, 0];
  return builtIn('makeDate', ...defaults.map((value, index) => parts[index] ?? literal(value)));
}

export function parseDate(value: Expression): Expression {
  const text = textOf(value);
  if (text !== undefined && !ISO_DATE.test(text)) unliftable('a date is not written in ISO 8601');
  return builtIn('parseDate', value);
}

export function holdsDate(piece: Piece, value: Expression): boolean {
  const kind = kindIn(piece, value, true);
  return kind === 'date' || kind === 'datetime';
}

/** The value of a node where a number is wanted, so that a date gives its milliseconds. */
export function liftNumeric(piece: Piece, node: AnyNode): Expression {
  if (!isDate(piece, node)) {
    const value = lift(piece, node);
    return holdsDate(piece, value) ? parseDate(value) : value;
  }
  if (node.type === 'Identifier') return liftName(piece, node, 'read');
  const args = (node as unknown as CallExpression).arguments;
  const [first] = args;
  if (!first) return builtIn('now');
  if (args.length > 1) return makeDate(liftArguments(piece, args));
  return isDate(piece, first) ? liftNumeric(piece, first) : parseDate(lift(piece, first));
}

/** The value of a node that is stored, so that a date gives its ISO text. */
export function liftStored(piece: Piece, node: AnyNode): Expression {
  return isDate(piece, node) ? builtIn('isoDate', liftNumeric(piece, node)) : lift(piece, node);
}

function partIndex(method: string, verb: string): number {
  return DATE_PARTS.findIndex(([word]) => method.replace('UTC', '') === verb + word);
}

function partOf(time: Expression, index: number): Expression {
  return builtIn('datePart', time, literal(DATE_PARTS[index]?.[1] ?? ''));
}

export function isDateGetter(method: string): boolean {
  return /^(getTime|toISOString|toJSON)$/.test(method) || partIndex(method, 'get') >= 0;
}

export function liftDateGetter(time: Expression, method: string): Expression {
  if (method === 'getTime' || method === 'valueOf') return time;
  if (method === 'toISOString' || method === 'toJSON') return builtIn('isoDate', time);
  const index = partIndex(method, 'get');
  return index < 0 ? unliftable(`${method} of a date is not in the model`) : partOf(time, index);
}

/** What a local date holds after one of its setters. */
export function liftDateSetter(
  piece: Piece,
  callee: MemberExpression,
  args: Expression[],
): Expression | undefined {
  const method = fixedKey(callee) ?? '';
  const [first] = args;
  if (callee.object.type !== 'Identifier' || !isDate(piece, callee.object) || !first) return undefined;
  const time = liftNumeric(piece, callee.object);
  if (method === 'setTime') return builtIn('parseDate', builtIn('toNumber', first));
  const index = partIndex(method, 'set');
  if (index < 0) return undefined;
  if (index === 2) {
    const days = arithmetic('-', builtIn('trunc', first), partOf(repeatable(time), index));
    return arithmetic('+', time, arithmetic('*', days, literal(DAY)));
  }
  const end = index < 3 ? 3 : 7;
  const parts = Array.from(
    { length: 7 },
    (_, at) => (at < end && args[at - index]) || partOf(repeatable(time), at),
  );
  return makeDate(parts);
}
