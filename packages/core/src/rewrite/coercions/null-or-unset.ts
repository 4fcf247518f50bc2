/** Where a value can be either null or unset, the source tells them apart, and the target cannot, both become null. */

import type { RewriteContext } from '../../convert/context.ts';
import { findBuiltIn } from '../../expression/builtins.ts';
import type { Bot } from '../../model/bot.ts';
import { literal, originsOf } from '../../model/build.ts';
import type { Expression } from '../../model/expression.ts';
import type { Node } from '../../model/node.ts';
import type { Assign, Condition, Statement } from '../../model/statement.ts';
import { mapExpression, mapOperands } from '../../model/walk-expression.ts';
import { mapBotExpressions, mapOwnExpressions } from '../../model/walk-statement.ts';
import { coalesce } from '../expressions.ts';

const WATCHERS = new Set<Expression['kind']>([
  'arithmetic',
  'negate',
  'order',
  'equality',
  'template',
  'builtIn',
  'record',
]);
const isNullDefault = (node: Expression): boolean =>
  node.kind === 'coalesce' && node.right.kind === 'literal' && node.right.value === null;

/** The expression, with null in place of unset wherever an operator might tell them apart. */
function withNulls(node: Expression): Expression {
  return mapOperands(node, (operand) => {
    const inner = withNulls(operand);
    if (!WATCHERS.has(node.kind) || isNullDefault(operand)) return inner;
    if (operand.kind === 'literal')
      return operand.value === undefined && node.kind === 'equality' ? literal(null) : operand;
    const hasValue =
      operand.kind === 'builtIn'
        ? !findBuiltIn(operand.name)?.nullable && operand.name !== 'size'
        : WATCHERS.has(operand.kind);
    return hasValue ? inner : coalesce(inner, literal(null));
  });
}

function report(item: Node, context: RewriteContext): void {
  const roots: Expression[] = 'when' in item ? [(item as Condition).when] : [];
  if ('kind' in item) {
    mapOwnExpressions(item as Statement, (root, use) => {
      if (use !== 'place') roots.push(root);
      return root;
    });
  }
  for (const from of roots) reportAsNull(item, from, withNulls(from), context);
}

export function reportAsNull(item: Node, from: Expression, to: Expression, context: RewriteContext): void {
  if (to === from) return;
  context.lose(item, {
    status: 'approximate',
    code: 'null-or-unset',
    message: `${context.title} cannot tell null from a value that was never set, and this does. It treats both as null.`,
    remedy: 'Give the value a default, or test it for null first.',
    patch: { kind: 'replaceOperator', from, to },
  });
}

/** For a store into a field of a record that may not be there, which null creates and unset does not. */
export function storeAsNull(node: Assign, context: RewriteContext): Assign {
  const changed = (value: Expression): Expression => coalesce(withNulls(value), literal(null));
  for (const id of originsOf(node)) {
    const item = context.sourceNode(id) as Statement | undefined;
    if (item?.kind === 'set') reportAsNull(item, item.value, changed(item.value), context);
  }
  return { ...node, value: changed(node.value) };
}

export function treatAsNull(bot: Bot, owners: ReadonlySet<Node>, context: RewriteContext): Bot {
  const ids = new Set([...owners].flatMap(originsOf));
  for (const id of ids) {
    const item = context.sourceNode(id);
    if (item) report(item, context);
  }
  return mapBotExpressions(bot, (root, use, owner) =>
    use !== 'place' && (owners.has(owner) || originsOf(owner).some((id) => ids.has(id)))
      ? withNulls(root)
      : root,
  );
}

/** On the target, a variable already reads as null. */
export function withoutIdleNulls(bot: Bot): Bot {
  const plain = (node: Expression): Expression => {
    if (node.kind !== 'coalesce') return node;
    if (node.left.kind === 'coalesce' && isNullDefault(node.left)) return { ...node, left: node.left.left };
    return isNullDefault(node) && node.left.kind === 'variable' ? node.left : node;
  };
  return bot.absentIsNull ? mapBotExpressions(bot, (root) => mapExpression(root, plain)) : bot;
}
