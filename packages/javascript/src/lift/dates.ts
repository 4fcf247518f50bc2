import { builtIn, type Expression, literal } from '@botferry/core/adapter';
import type { AnyNode, CallExpression } from 'acorn';
import { DATE_PARTS } from '../methods.ts';
import { isNewDate } from '../syntax/flows.ts';
import { lift } from './expression.ts';
import { isFree, type Piece, unliftable } from './piece.ts';
import { kindIn, liftName } from './references.ts';

/*
 * The model holds dates as ISO text and has no Date object. Code that evidently works on one is lifted
 * with the date as milliseconds, which become text where they are stored. Local time is that of `timeZone()`.
 */

export const localZone = (): Expression => builtIn('timeZone');

function makesDate(piece: Piece, node: AnyNode | undefined): boolean {
  return node?.type === 'NewExpression' && isFree(piece, node.callee) && isNewDate(node);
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

const isTypedDate = (piece: Piece, value: Expression): boolean =>
  /^date(time)?$/.test(kindIn(piece, value, true) ?? '');

/** What `new Date(value)` comes to. */
export function momentOf(piece: Piece, value: Expression): Expression {
  if (kindIn(piece, value) === 'number') return builtIn('parseDate', value);
  return builtIn(isTypedDate(piece, value) ? 'momentOfIso' : 'momentOf', value, localZone());
}

function holderName(place: Expression): string | undefined {
  if (place.kind !== 'member')
    return place.kind === 'variable' || place.kind === 'local' ? place.name : undefined;
  const { key, object } = place;
  return key.kind === 'literal' && typeof key.value === 'string' ? key.value : `${holderName(object)}[]`;
}

/** Whether code may have put a Date there, which the model then holds as text. */
function isStoredDate(piece: Piece, value: Expression): boolean {
  const name = holderName(value) ?? '';
  const isStored = piece.dates.has(name) || (value.kind !== 'local' && piece.plan.dates.has(name));
  if (!isStored) return false;
  // A local that is evidently a date holds its milliseconds.
  for (const [{ uses }, local] of value.kind === 'local' ? piece.localNames : [])
    if (local === name && uses[0] && isDate(piece, uses[0])) return false;
  return (kindIn(piece, value, true) ?? 'unknown') === 'unknown';
}

export function holdsDate(piece: Piece, value: Expression): boolean {
  return isTypedDate(piece, value) || isStoredDate(piece, value);
}

/** For a value that is made text or looked at as an object, where a Date and its ISO text part ways. */
export function unlessDate(piece: Piece, value: Expression): Expression {
  return isStoredDate(piece, value) ? unliftable('a date is used as an object') : value;
}

/** The value of a node where a number is wanted, so that a date gives its milliseconds. */
export function liftNumeric(piece: Piece, node: AnyNode): Expression {
  if (!isDate(piece, node)) {
    const value = lift(piece, node);
    return holdsDate(piece, value) ? momentOf(piece, value) : value;
  }
  if (node.type === 'Identifier') return liftName(piece, node, 'read');
  const args = (node as unknown as CallExpression).arguments;
  const [first] = args;
  if (!first) return builtIn('now');
  if (args.length > 1)
    return builtIn('fromWallClock', makeDate(args.map((one) => liftNumeric(piece, one))), localZone());
  return isDate(piece, first)
    ? builtIn('parseDate', liftNumeric(piece, first))
    : momentOf(piece, lift(piece, first));
}

function jsonOf(time: Expression): Expression {
  return builtIn(time.kind === 'builtIn' && time.name === 'now' ? 'isoDate' : 'dateJson', time);
}

/** The value of a node that becomes part of a list, a record or JSON: a date gives its ISO text, or null if it is invalid. */
export function liftData(piece: Piece, node: AnyNode): Expression {
  return isDate(piece, node) ? jsonOf(liftNumeric(piece, node)) : lift(piece, node);
}

/** An invalid date is stored as what it prints as, which is read as one again. */
export function storedDate(time: Expression): Expression {
  const left = jsonOf(time);
  return left.kind === 'builtIn' && left.name === 'isoDate'
    ? left
    : { kind: 'coalesce', left, right: literal('Invalid Date') };
}

/** The value of a node that is stored, so that a date gives its ISO text. */
export function liftStored(piece: Piece, node: AnyNode): Expression {
  return isDate(piece, node) ? storedDate(liftNumeric(piece, node)) : lift(piece, node);
}

function partNamed(method: string, verb: string): string | undefined {
  return DATE_PARTS.find(([word]) => method.replace('UTC', '') === verb + word)?.[1];
}

export function isDateMethod(method: string): boolean {
  const others = /^([gs]etTime|getTimezoneOffset|toJSON|to(ISO|UTC|GMT|(Locale)?(Date|Time))String)$/;
  return others.test(method) || !!(partNamed(method, 'get') ?? partNamed(method, 'set'));
}

const onClock = (time: Expression, method: string): Expression =>
  method.includes('UTC') ? time : builtIn('wallClock', time, localZone());

export function liftDateGetter(time: Expression, method: string): Expression {
  if (method === 'getTime' || method === 'valueOf') return time;
  if (method === 'toISOString') return builtIn('isoDate', time);
  if (method === 'toJSON') return jsonOf(time);
  if (method === 'getTimezoneOffset') return builtIn('minutesBehind', time, localZone());
  const part = partNamed(method, 'get') ?? unliftable(`${method} of a date is not in the model`);
  return builtIn('datePart', onClock(time, method), literal(part));
}

/** What a date holds after one of its setters, which is also what the setter gives. */
export function liftDateSetter(piece: Piece, time: Expression, method: string, nodes: AnyNode[]): Expression {
  const args = nodes.map((node) => liftNumeric(piece, node));
  const [first] = args;
  if (method === 'setTime' && first)
    return builtIn('parseDate', kindIn(piece, first) === 'number' ? first : builtIn('toNumber', first));
  const index = DATE_PARTS.findIndex(([, part]) => part === partNamed(method, 'set'));
  if (index < 0 || !first || index + args.length > (index < 3 ? 3 : 7))
    return unliftable(`${method} of a date is not in the model`);
  const changed = builtIn('withDateParts', onClock(time, method), literal(partNamed(method, 'set')), ...args);
  return method.includes('UTC') ? changed : builtIn('fromWallClock', changed, localZone());
}
