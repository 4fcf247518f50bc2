import { type Expression, local, mapExpression, neverFails, not, operandsOf } from '@botferry/core/adapter';
import { all, impliedSet, isConstant, isType, sizeOf } from './forms.ts';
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
      return neverFails(node.rule) || (node.key.kind === 'literal' && typeof node.key.value === 'string')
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

type Build = (operands: Expression[]) => Expression;

/** The test that `build` makes of the operands, or false where evaluating one of them fails. */
export function unlessFailing(operands: Expression[], scope: Scope, build: Build): Expression {
  const guards = guardsOf(operands);
  if (guards?.length === 0) return build(operands);
  const isTotal = guardsOf([build(operands.map(() => local('operand')))])?.length === 0;
  const isShort = guards?.every((guard) => sizeOf(guard) <= MAX_GUARD_SIZE);
  const distinct = new Map(isShort ? guards?.map((guard) => [JSON.stringify(guard), guard]) : []);
  const test = isShort ? all(...distinct.values(), build(operands)) : catching(operands, scope, build);
  return isTotal || operands.every(isNumeric) ? markSafe(test) : test;
}

/** The test, or false where it fails. */
export const orFalse = (test: Expression, scope: Scope): Expression =>
  unlessFailing([test], scope, ([held]) => held ?? test);

function catching(operands: Expression[], { reading, locate }: Scope, build: Build): Expression {
  const args = new Map<string, Expression>();
  const asParameter = (node: Expression): Expression => {
    if (node.kind !== 'local' && node.kind !== 'given') return node;
    const name = node.kind === 'local' ? node.name : `given_${node.name}`;
    args.set(name, node);
    return local(name);
  };
  const node = { at: locate(0), implied: true };
  const values = operands.map((operand) => mapExpression(operand, asParameter));
  const held = values.map((value, index) =>
    value.kind === 'literal' ? value : local(`operand_${index + 1}`),
  );
  const body = values.flatMap((value, index) =>
    value.kind === 'literal' ? [] : [impliedSet(held[index] ?? value, value, node.at)],
  );
  const name = claim(reading.names, 'holds');
  reading.bot.functions.push({
    ...node,
    name,
    parameters: [...args.keys()].map((parameter) => ({ name: parameter, type: { kind: 'unknown' } })),
    returns: { kind: 'boolean' },
    body: [
      {
        ...node,
        kind: 'try',
        body,
        handler: [{ ...node, kind: 'return', value: { kind: 'literal', value: false } }],
      },
      { ...node, kind: 'return', value: build(held) },
    ],
  });
  return { kind: 'apply', name, args: [...args.values()] };
}

export function negate(test: Expression): Expression {
  return test.kind === 'literal' ? { kind: 'literal', value: !isConstant(test, true) } : not(test);
}
