import { findBuiltIn } from '../expression/builtins.ts';
import { evaluate } from '../expression/evaluate.ts';
import { BotError, type Value } from '../expression/value.ts';
import { builtIn, literal, not } from '../model/build.ts';
import type { Expression } from '../model/expression.ts';
import type { Json } from '../model/node.ts';
import { mapOperands, someExpression, visitExpression } from '../model/walk-expression.ts';

export function operandsOf(node: Expression): Expression[] {
  const operands: Expression[] = [];
  mapOperands(node, (operand) => {
    operands.push(operand);
    return operand;
  });
  return operands;
}

export function nodeCount(root: Expression): number {
  let size = 0;
  visitExpression(root, () => size++);
  return size;
}

const isImpure = (node: Expression): boolean =>
  node.kind === 'apply' ||
  node.kind === 'script' ||
  node.kind === 'native' ||
  (node.kind === 'builtIn' && findBuiltIn(node.name)?.impure === true);

/** Whether it gives the same value twice in a row, and changes nothing. */
export const isPure = (root: Expression): boolean => !someExpression(root, isImpure);

const HARMLESS = new Set<Expression['kind']>([
  'literal',
  'variable',
  'template',
  'conditional',
  'equality',
  'logical',
  'not',
  'truthy',
]);
const isOutput = (node: Expression): boolean =>
  node.kind === 'given' || (node.kind === 'member' && node.object.kind === 'given');

/** Whether the expression changes nothing and cannot fail. */
export const isHarmless = (root: Expression): boolean =>
  !someExpression(root, (node) => !HARMLESS.has(node.kind) && !isOutput(node));

/** Whether it may be written out twice. The bound on its size keeps nested guards from growing exponentially. */
export const isRepeatable = (root: Expression): boolean => nodeCount(root) <= 12 && isPure(root);

const VARYING = new Set<Expression['kind']>([
  'variable',
  'local',
  'given',
  'toolName',
  'unsupported',
  'localized',
  'translation',
]);

function isJson(value: Value): value is Json {
  if (typeof value === 'number') return Number.isFinite(value);
  return typeof value === 'object' && value !== null
    ? Object.values(value).every(isJson)
    : value !== undefined;
}

/** The expression as a literal, if it always has the same value. */
export function asConstant(root: Expression): Extract<Expression, { kind: 'literal' }> | undefined {
  if (root.kind === 'literal') return root;
  const typed = (node: Expression): boolean => node.kind === 'convert' && (!!node.to.record || !!node.to.of);
  if (someExpression(root, (node) => VARYING.has(node.kind) || isImpure(node) || typed(node)))
    return undefined;
  try {
    const value = evaluate(root);
    return value === undefined || isJson(value) ? literal(value) : undefined;
  } catch (error) {
    if (error instanceof BotError) return undefined;
    throw error;
  }
}

export const coalesce = (left: Expression, right: Expression): Expression => ({
  kind: 'coalesce',
  left,
  right,
});
export const failure = (message: string): Expression => builtIn('fail', literal(message));
export const isCall = (node: Expression, name: string): node is Extract<Expression, { kind: 'builtIn' }> =>
  node.kind === 'builtIn' && node.name === name;

/** The opposite of a test, as a person would write it. */
export function negated(test: Expression): Expression {
  return test.kind === 'equality' ? { ...test, operator: test.operator === '==' ? '!=' : '==' } : not(test);
}

/** A word for what an expression is about: the first name in it. */
export function subjectOf(root: Expression): string | undefined {
  if (root.kind === 'variable' || root.kind === 'local') return root.name;
  if (root.kind === 'member' && root.key.kind === 'literal')
    return [subjectOf(root.object), String(root.key.value)].filter(Boolean).join('_');
  if (root.kind === 'apply') return root.name;
  const [called, part] = root.kind === 'builtIn' ? [root.name, root.args[1]] : [];
  if (called === 'now') return called;
  if (called === 'datePart' && part?.kind === 'literal') return String(part.value);
  const operands = root.kind === 'conditional' ? [root.then, root.otherwise, root.test] : operandsOf(root);
  for (const operand of operands) {
    const subject = subjectOf(operand);
    if (subject === undefined) continue;
    return isCall(root, 'size') || isCall(root, 'length') ? `${subject}_count` : subject;
  }
  return undefined;
}
