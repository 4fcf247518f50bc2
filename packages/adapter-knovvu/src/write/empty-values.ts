import {
  type Bot,
  type Expression,
  inferTypes,
  Kind,
  mapOperands,
  visitBotExpressions,
} from '@botferry/core';

/** Whether `parent` gives the same result for an operand that is null as for one that is unset. */
function treatsAlike(parent: Expression, operand: Expression): boolean {
  switch (parent.kind) {
    case 'truthy':
      return true;
    case 'equality':
      return (
        parent.rule !== 'identical' ||
        [parent.left, parent.right].some((side) => side.kind === 'literal' && (side.value ?? null) !== null)
      );
    case 'template':
      return parent.rule.null === parent.rule.unset;
    case 'coalesce':
      return parent.left === operand;
    case 'member':
      return parent.object === operand;
    default:
      return false;
  }
}

/** The variables that would behave otherwise if they began as null, which is how a dynamic variable's slot begins. */
export function mustBeginUnset(bot: Bot): Set<string> {
  const names = new Set<string>();
  const types = inferTypes(bot);
  const visit = (node: Expression, alike: boolean): Expression => {
    if (node.kind === 'variable' && !alike && types.of(node).kinds & Kind.unset) names.add(node.name);
    return mapOperands(node, (operand) => visit(operand, treatsAlike(node, operand)));
  };
  visitBotExpressions(bot, (root, use) => visit(root, use === 'place'));
  return names;
}
