import { type Bot, type Expression, visitBotExpressions, visitExpression } from '@botferry/core';

/** Visits every expression of the bot, at any depth, and the stand-ins of native calls. */
export function visitAll(bot: Bot, visitor: (node: Expression) => void): void {
  const visit = (node: Expression): void => {
    visitor(node);
    if (node.kind === 'native' && node.nearest) visitExpression(node.nearest, visit);
  };
  visitBotExpressions(bot, (root) => visitExpression(root, visit));
}
