import type { Bot } from '../../model/bot.ts';
import type { Expression } from '../../model/expression.ts';
import { mapOperands } from '../../model/walk-expression.ts';
import { mapOwnExpressions, mapStatements } from '../../model/walk-statement.ts';
import { asConstant, operandsOf } from '../expressions.ts';
import type { Means } from './computable.ts';
import { mapFlowsAndInstructions } from './map-bodies.ts';

/** A comparison of a constant with one of two others is as good as the test that chooses between those. */
function decidedByChoice(node: Expression): Expression | undefined {
  if ((node.kind !== 'order' && node.kind !== 'equality') || node.right.kind !== 'literal') return undefined;
  const { left } = node;
  if (left.kind !== 'conditional') return undefined;
  const [then, otherwise] = [left.then, left.otherwise].map((way) => asConstant({ ...node, left: way }));
  return then?.value === true && otherwise?.value === false
    ? left.test
    : then && otherwise && { ...left, then, otherwise };
}

/** What always has the same value needs no helper. Only what the target cannot compute is worked out, so the rest stays as it was written. */
export function withConstants(bot: Bot, means: Means): Bot {
  const fixed = new Set<Expression>();
  const mark = (node: Expression): boolean => {
    const operands = operandsOf(node);
    const isFixed = operands.map(mark).every(Boolean) && (node.kind === 'literal' || operands.length > 0);
    if (isFixed) fixed.add(node);
    return isFixed;
  };
  const change = (node: Expression, isText = false): Expression => {
    const constant = fixed.has(node) && !means.computes(node) ? asConstant(node) : undefined;
    const fits = constant && means.has(constant) && (!isText || typeof constant.value === 'string');
    if (fits) return constant;
    return mapOperands((!means.has(node) && decidedByChoice(node)) || node, (operand) => change(operand));
  };
  return mapFlowsAndInstructions(bot, (block) =>
    mapStatements(block, (node) =>
      mapOwnExpressions(node, (root, use) => {
        mark(root);
        return use === 'place' ? root : change(root, use === 'text');
      }),
    ),
  );
}
