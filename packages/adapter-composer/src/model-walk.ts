import { type Bot, type Expression, visitBotExpressions, visitExpression } from '@botferry/core';

/** Visits every expression of the bot, at any depth. */
export function visitAll(bot: Bot, visitor: (node: Expression) => void): void {
  visitBotExpressions(bot, (root) => visitExpression(root, visitor));
}
