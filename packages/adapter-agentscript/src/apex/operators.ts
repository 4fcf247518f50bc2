import {
  type Arithmetic,
  type Equality,
  isOnly,
  Kind,
  mayBe,
  type Order,
  RULES,
  within,
} from '@botferry/core/adapter';
import { APEX, Level } from './syntax.ts';
import { COUNT, convert, dot, exactly, isWhole, joinTypes, mayBeMarked, NONE, unmarked } from './types.ts';
import { ANYTHING, type Code, callSupport, type Method } from './unit.ts';

export const plain = (text: string, type: string): Code => ({ text, type, shape: ANYTHING });

export const infix = (left: Code, sign: string, right: Code, type: string): Code => ({
  ...APEX.infix(left, sign, right),
  type,
  shape: ANYTHING,
});

export function negated(test: Code): Code {
  return { ...plain(`!${within(test, Level.unary + 1)}`, 'Boolean'), level: Level.unary };
}

export const throwing = (message: string): string => `throw new IllegalArgumentException(${message});`;

/** An operand on which Apex's operators fail if it is null. */
export function asOperand(method: Method, code: Code): Code {
  const operand = code.unchecked ?? code;
  return isWhole(operand.type) ? operand : convert(method, operand, 'Double');
}

export function printArithmetic(
  method: Method,
  operator: Arithmetic['operator'],
  left: Code,
  right: Code,
): Code {
  if (operator === '**') return callSupport(method, 'power', left, right);
  if (operator === '%') return callSupport(method, 'remainder', left, right);
  if (operator === '/' && mayBe(right.shape, Kind.zero | Kind.notFinite))
    return callSupport(method, 'divide', left, right);
  const [first, second] = [asOperand(method, left), asOperand(method, right)];
  if (first.type === COUNT && /^\d{1,3}$/.test(second.text) && '+-'.includes(operator))
    return infix(first, operator, second, COUNT);
  // Two Integers would overflow, or divide without a rest.
  if (!isWhole(first.type) || !isWhole(second.type)) return infix(first, operator, second, 'Double');
  const widened = (code: Code): Code =>
    convert(method, { ...code, shape: { kinds: Kind.integer } }, 'Double');
  return /^\d+$/.test(second.text)
    ? infix(first, operator, widened(second), 'Double')
    : infix(widened(first), operator, second, 'Double');
}

const mayBeOdd = (...codes: Code[]): boolean => codes.some(({ shape }) => mayBe(shape, Kind.notFinite));
const comparable = (method: Method, code: Code): Code =>
  isWhole(code.type) ? code : convert(method, code, 'Double');

export function printOrder(method: Method, operator: Order['operator'], left: Code, right: Code): Code {
  // Apex's own operators would ignore case.
  if (left.type === 'String')
    return infix(
      dot(left, `compareTo(${convert(method, right, 'String').text})`, COUNT),
      operator,
      plain('0', COUNT),
      'Boolean',
    );
  if (!mayBeOdd(left, right))
    return infix(comparable(method, left), operator, comparable(method, right), 'Boolean');
  const sides = operator.startsWith('<') ? [left, right] : [right, left];
  return callSupport(method, operator.endsWith('=') ? 'atMost' : 'below', ...sides);
}

const NULL = plain('null', NONE);

function printAbsence(method: Method, code: Code, operator: Equality['operator']): Code {
  return infix(unmarked(method, code.raw ?? code), operator, NULL, 'Boolean');
}

/** Whether it is the one kind of absence, where it can be the other too. */
function printAbsenceOf(method: Method, code: Code, kind: number, operator: Equality['operator']): Code {
  method.project.found.tellsUnset = true;
  if (kind === Kind.null) return infix(code.raw ?? code, operator, NULL, 'Boolean');
  if (!mayBeMarked(method, code)) return plain(String(operator === '!='), 'Boolean');
  const test = callSupport(method, 'isUnset', code);
  return operator === '==' ? test : negated(test);
}

export function printEquality(method: Method, node: Equality, left: Code, right: Code): Code {
  const { operator, rule } = node;
  if (node.right.kind === 'literal' && node.right.value == null) {
    const isEither =
      RULES.equality[rule].nullIsUnset || (left.shape.kinds & Kind.absent) === right.shape.kinds;
    return isEither
      ? printAbsence(method, left, operator)
      : printAbsenceOf(method, left, right.shape.kinds, operator);
  }
  const signed = (same: Code): Code => (operator === '==' ? same : negated(same));
  const kinds = { kinds: left.shape.kinds | right.shape.kinds };
  // Apex's == ignores the case of text.
  if (isOnly(right.shape, Kind.text))
    return signed(
      dot(convert(method, right, 'String'), `equals(${convert(method, left, 'Object').text})`, 'Boolean'),
    );
  if (mayBe(kinds, Kind.text)) return signed(callSupport(method, 'sameText', left, right));
  if (mayBeOdd(left, right)) return signed(callSupport(method, 'sameNumber', left, right));
  const side = (code: Code): Code =>
    mayBe(kinds, Kind.boolean) ? convert(method, code, 'Boolean') : comparable(method, code);
  return infix(side(left), operator, side(right), 'Boolean');
}

export function printTruth(method: Method, code: Code): Code {
  if (isOnly(code.shape, Kind.boolean | Kind.absent))
    return infix(convert(method, code, 'Boolean'), '==', plain('true', 'Boolean'), 'Boolean');
  return plain(`String.isNotEmpty(${convert(method, code, 'String').text})`, 'Boolean');
}

/** A test of `typeOf`. */
export function printKindTest(method: Method, code: Code, name: unknown): Code {
  const value = exactly(method, code, 'Object');
  if (name === 'number') return callSupport(method, 'isNumber', value);
  if (name === 'undefined') return printAbsenceOf(method, value, Kind.unset, '==');
  if (name !== 'object') return instanceOf(value, name === 'string' ? 'String' : 'Boolean');
  method.project.found.tellsUnset ||= (code.shape.kinds & Kind.absent) === Kind.absent;
  return callSupport(method, mayBe(code.shape, Kind.null) ? 'isObject' : 'isStructure', value);
}

export const instanceOf = (value: Code, type: string): Code =>
  infix(value, 'instanceof', plain(type, type), 'Boolean');

/** A failure takes the type of the other branch. */
function commonType(...ways: Code[]): string {
  const type = ways.reduce((joined, way) => joinTypes(joined, way.shape.kinds ? way.type : NONE), NONE);
  return type === NONE && ways.some((way) => way.type !== NONE)
    ? 'Object'
    : type.replace('<null>', '<Object>');
}

export function printChoice(method: Method, test: Code, then: Code, otherwise: Code): Code {
  const type = commonType(then, otherwise);
  const branch = (code: Code): string => within(exactly(method, code, type), Level.or);
  return {
    ...plain(`${within(test, Level.or)} ? ${branch(then)} : ${branch(otherwise)}`, type),
    level: Level.conditional,
  };
}

export function printDefault(method: Method, left: Code, right: Code): Code {
  const first = unmarked(method, left);
  if (right.type === NONE) return first;
  const type = commonType(first, right);
  return infix(exactly(method, first, type), '??', exactly(method, right, type), type);
}
