import { type Expression, local, mapExpression, mapOperands, not } from '@botferry/core';
import { all, isConstant, isType, sizeOf } from './forms.ts';
import { claim, type Scope } from './reading.ts';

// In Composer a failure under a comparison, `&&`, `||`, `!` or the test of `if` counts as false.
// The model has no such operator, so the test gets a guard in front, or moves into a function that catches.

const needs = new WeakMap<Expression, Expression[]>();
const numbers = new WeakSet<Expression>();
const NEVER_FAILS = new Set(['typeOf', 'isList', 'isInteger', 'random', 'now']);
const MAX_GUARD_SIZE = 24;

/** Records that the expression cannot fail while all the `tests` hold, which themselves never fail. */
export function markSafe(expression: Expression, tests: Expression[] = []): Expression {
  needs.set(expression, tests);
  return expression;
}

/** Records that the expression yields a number or nothing. */
export function markNumber(expression: Expression): Expression {
  numbers.add(expression);
  return expression;
}

export function isNumeric(value: Expression): boolean {
  if (value.kind === 'literal') return typeof value.value === 'number';
  return numbers.has(value) || (value.kind === 'arithmetic' && value.operator !== '+');
}

function operandsOf(expression: Expression): Expression[] {
  const operands: Expression[] = [];
  mapOperands(expression, (operand) => {
    operands.push(operand);
    return operand;
  });
  return operands;
}

/** Tests under which none of the expressions fails, or nothing if there are no simple ones. */
export function guardsOf(expressions: Expression[]): Expression[] | undefined {
  const guards: Expression[] = [];
  for (const expression of expressions) {
    const found = needs.get(expression) ?? ownGuards(expression);
    if (!found) return undefined;
    guards.push(...found);
  }
  return guards;
}

function ownGuards(node: Expression): Expression[] | undefined {
  const inner = guardsOf(operandsOf(node));
  switch (node.kind) {
    case 'member':
      return node.rule === 'optional' || (node.key.kind === 'literal' && typeof node.key.value === 'string')
        ? inner
        : undefined;
    case 'order': {
      const unsure = [node.left, node.right].filter((side) => !isNumeric(side));
      return unsure.length > 1 ? undefined : inner?.concat(unsure.map((side) => isType(side, 'number')));
    }
    case 'conditional':
    case 'logical':
    case 'localized':
      return inner?.length === 0 ? inner : undefined;
    case 'builtIn':
      return NEVER_FAILS.has(node.name) ? inner : undefined;
    case 'arithmetic':
    case 'apply':
    case 'native':
    case 'over':
      return undefined;
    default:
      return inner;
  }
}

/** The test, or false where evaluating `risky` fails. Those are the test itself, or its operands. */
export function orFalse(test: Expression, scope: Scope, risky = [test]): Expression {
  const guards = guardsOf(risky);
  if (guards?.length === 0) return test;
  if (guards?.every((guard) => sizeOf(guard) <= MAX_GUARD_SIZE)) {
    const guarded = all(...new Map(guards.map((guard) => [JSON.stringify(guard), guard])).values(), test);
    const rest = risky[0] === test ? [] : guardsOf([test]);
    // What the operator itself needs matters only once its operands are safe.
    return rest && (rest.length === guards.length || risky[0] === test) ? markSafe(guarded) : guarded;
  }
  return markSafe(catching(test, scope));
}

function catching(test: Expression, { reading, locate }: Scope): Expression {
  const args = new Map<string, Expression>();
  const value = mapExpression(test, (node) => {
    if (node.kind !== 'local' && node.kind !== 'given') return node;
    const name = node.kind === 'local' ? node.name : `given_${node.name}`;
    args.set(name, node);
    return local(name);
  });
  const name = claim(reading.names, 'holds');
  const node = { at: locate(0), implied: true };
  reading.bot.functions.push({
    ...node,
    name,
    parameters: [...args.keys()].map((parameter) => ({ name: parameter, type: { kind: 'unknown' } })),
    returns: { kind: 'boolean' },
    body: [
      {
        ...node,
        kind: 'try',
        body: [{ ...node, kind: 'return', value }],
        handler: [{ ...node, kind: 'return', value: { kind: 'literal', value: false } }],
      },
    ],
  });
  return { kind: 'apply', name, args: [...args.values()] };
}

export function negate(test: Expression): Expression {
  return test.kind === 'literal' ? { kind: 'literal', value: !isConstant(test, true) } : not(test);
}
