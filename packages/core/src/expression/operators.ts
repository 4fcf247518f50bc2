import { BLANK_PRINT, ECMASCRIPT_PRINT } from '../model/build.ts';
import type { Arithmetic, Order } from '../model/expression.ts';
import type { ArithmeticRule, EqualityRule, OrderRule, TruthRule } from '../model/rules.ts';
import { printValue } from './print.ts';
import { assertWalkable, limitLength } from './size.ts';
import { BotError, describeKind, isAbsent, isRecord, own, type Value } from './value.ts';

type Scalar = Exclude<Value, object>;

export function isTruthy(value: Value, rule: TruthRule): boolean {
  if (rule === 'absent') return value !== false && !isAbsent(value);
  if (rule === 'scalar' || typeof value !== 'object' || value === null) return Boolean(value);
  return (Array.isArray(value) ? value : Object.keys(value)).length > 0;
}

function toScalar(value: Value): Scalar {
  return typeof value === 'object' && value !== null ? printValue(value, ECMASCRIPT_PRINT) : value;
}

function isNumber(value: Value): value is number {
  return typeof value === 'number' && !Number.isNaN(value);
}

function isCountable(value: Value): value is number | boolean {
  return typeof value === 'number' || typeof value === 'boolean';
}

function mismatch(operator: string, left: Value, right: Value): BotError {
  return new BotError(`Cannot apply ${operator} to ${describeKind(left)} and ${describeKind(right)}.`);
}

export const NUMERIC_OPERATIONS: Record<Arithmetic['operator'], (left: number, right: number) => number> = {
  '+': (left, right) => left + right,
  '-': (left, right) => left - right,
  '*': (left, right) => left * right,
  '/': (left, right) => left / right,
  '%': (left, right) => left % right,
  '**': (left, right) => left ** right,
};

function join(left: Value, right: Value, rule: ArithmeticRule): Value {
  if (rule === 'strict') {
    if (typeof left === 'string' && typeof right === 'string') return limitLength(left + right);
    return Array.isArray(left) && Array.isArray(right) ? limitLength(left.concat(right)) : undefined;
  }
  if (rule === 'whole') {
    const textual = (value: Value): boolean => typeof value === 'string' || isAbsent(value);
    const joins = (a: Value, b: Value): boolean =>
      (textual(a) && textual(b)) || (typeof a === 'string' && isNumber(b));
    if (!joins(left, right) && !joins(right, left)) return undefined;
    return limitLength(printValue(left, BLANK_PRINT) + printValue(right, BLANK_PRINT));
  }
  const joins = (value: Value): boolean =>
    typeof value === 'string' || (typeof value === 'object' && value !== null);
  if (!joins(left) && !joins(right)) return undefined;
  return limitLength(printValue(left, ECMASCRIPT_PRINT) + printValue(right, ECMASCRIPT_PRINT));
}

export function arithmetic(
  operator: Arithmetic['operator'],
  left: Value,
  right: Value,
  rule: ArithmeticRule,
): Value {
  const joined = operator === '+' ? join(left, right, rule) : undefined;
  if (joined !== undefined) return joined;
  const operate = NUMERIC_OPERATIONS[operator];
  if (rule === 'coerce') return operate(Number(toScalar(left)), Number(toScalar(right)));
  const fits = rule === 'strict' ? isCountable : operator === '%' ? Number.isInteger : isNumber;
  if (!fits(left) || !fits(right)) throw mismatch(operator, left, right);
  if ((operator === '/' || operator === '%') && Number(right) === 0)
    throw new BotError('Cannot divide by zero.');
  const result = operate(Number(left), Number(right));
  const floors = rule === 'whole' && operator === '/' && Number.isInteger(left) && Number.isInteger(right);
  return floors ? Math.floor(result) : result;
}

export function negate(value: Value, rule: ArithmeticRule): number {
  if (rule === 'coerce') return -Number(toScalar(value));
  if (typeof value === 'number' || (rule === 'strict' && typeof value === 'boolean')) return -Number(value);
  throw new BotError(`Cannot negate ${describeKind(value)}.`);
}

export const ORDERINGS: Record<
  Order['operator'],
  (left: number | string, right: number | string) => boolean
> = {
  '<': (left, right) => left < right,
  '<=': (left, right) => left <= right,
  '>': (left, right) => left > right,
  '>=': (left, right) => left >= right,
};

export function compare(operator: Order['operator'], left: Value, right: Value, rule: OrderRule): boolean {
  const holds = ORDERINGS[operator];
  if (rule === 'coerce') return holds(toScalar(left) as number, toScalar(right) as number);
  if (typeof left === 'string' && typeof right === 'string') return holds(left, right);
  if (isNumber(left) && isNumber(right)) return holds(left, right);
  if (rule === 'lenient') {
    if (isAbsent(left) || isAbsent(right)) return false;
  } else if (isCountable(left) && isCountable(right)) {
    return holds(Number(left), Number(right));
  } else if (Array.isArray(left) && Array.isArray(right)) {
    const first = left.findIndex(
      (item, index) => index < right.length && !equals(item, right[index], 'deep'),
    );
    return first < 0 ? holds(left.length, right.length) : compare(operator, left[first], right[first], rule);
  }
  throw mismatch(operator, left, right);
}

function sameContent(left: Value, right: Value, rule: 'deep' | 'near'): boolean {
  if (left === right) return true;
  if (isAbsent(left) || isAbsent(right)) return isAbsent(left) && isAbsent(right);
  if (rule === 'deep' && isCountable(left) && isCountable(right)) return Number(left) === Number(right);
  if (typeof left === 'number' && typeof right === 'number') return Math.abs(left - right) < Number.EPSILON;
  if (Array.isArray(left) && Array.isArray(right)) {
    return left.length === right.length && left.every((item, index) => sameContent(item, right[index], rule));
  }
  if (!isRecord(left) || !isRecord(right)) return false;
  const keys = Object.keys(left);
  return (
    keys.length === Object.keys(right).length &&
    keys.every((key) => Object.hasOwn(right, key) && sameContent(own(left, key), own(right, key), rule))
  );
}

export function equals(left: Value, right: Value, rule: EqualityRule): boolean {
  const structures = typeof left === 'object' && left !== null && typeof right === 'object' && right !== null;
  if (rule === 'identical') return !structures && left === right;
  if (rule === 'coerce') {
    if (isAbsent(left) || isAbsent(right)) return isAbsent(left) && isAbsent(right);
    // biome-ignore lint/suspicious/noDoubleEquals: this rule is that operator.
    return !structures && toScalar(left) == toScalar(right);
  }
  if (structures) assertWalkable(left);
  return sameContent(left, right, rule);
}
