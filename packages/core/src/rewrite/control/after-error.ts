import { firstUnhandled } from '../../analysis/first-unhandled.ts';
import type { Bot } from '../../model/bot.ts';
import type { Node } from '../../model/node.ts';
import { someExpression } from '../../model/walk-expression.ts';
import { visitBotExpressions } from '../../model/walk-statement.ts';
import type { Workshop } from '../workshop.ts';
import { keptPolicy } from './prepare/failure.ts';
import { botHasKind } from './statements.ts';

export function firstManual(bot: Bot): Node | undefined {
  let found: Node | undefined = [...bot.actions, ...bot.functions].find(({ stub }) => stub);
  visitBotExpressions(bot, (root, _, owner) => {
    if (!found && someExpression(root, ({ kind }) => kind === 'unsupported')) found = owner;
  });
  return found;
}

/** Reports that the result goes on after an unhandled error that ends the source's conversation, if the bot can have one. */
export function reportOpenAfterError(bot: Bot, shop: Workshop): void {
  const { context } = shop;
  const cause = context.source.failure?.ends && (firstUnhandled(context.source) ?? firstManual(bot));
  if (cause) reportOpenAt(cause, shop);
}

/** An error that the source handles and the result cannot has the same aftermath as one that neither handles. */
export function reportAfterUncaught(node: Node, shop: Workshop): void {
  const { source } = shop.context;
  if (firstUnhandled(source)) return;
  if (source.failure?.ends) reportOpenAt(node, shop);
  reportLostReply(source, shop, node);
}

function reportOpenAt(cause: Node, shop: Workshop): void {
  const { context } = shop;
  context.lose(
    { ...context.source, at: cause.at },
    {
      status: 'approximate',
      code: 'open-after-error',
      message: `An error that nothing handles, here or elsewhere, ends the source's conversation. On ${context.title} it ends only the turn, and the next message finds the variables as they were.`,
      remedy: 'Give the source a handler or an exception flow, so that both do the same.',
      patch: { kind: 'substitute', failure: keptPolicy(shop) },
    },
  );
}

/** Reports that source and target differ in what reaches the user after an unhandled error, if the bot can have one. */
export function reportLostReply(bot: Bot, shop: Workshop, uncaught?: Node): void {
  const { context } = shop;
  // What was appended to a reply is not relayed after an error.
  const losesReply = shop.relayed && botHasKind(bot, 'say');
  if (losesReply === (context.source.failure?.losesReply ?? false) || !botHasKind(bot, 'say', 'converse'))
    return;
  const cause = uncaught ?? firstUnhandled(context.source) ?? firstManual(bot);
  if (!cause) return;
  context.lose(
    { ...context.source, at: cause.at },
    {
      status: 'approximate',
      code: 'reply-after-error',
      message: `If an error that nothing handles ends a turn, here or elsewhere, what the turn had said so far ${losesReply ? 'may not reach' : 'still reaches'} the user on ${context.title}.`,
      remedy: 'Handle the error in the source if that matters.',
      patch: { kind: 'substitute', failure: { ...keptPolicy(shop), losesReply } },
    },
  );
}
