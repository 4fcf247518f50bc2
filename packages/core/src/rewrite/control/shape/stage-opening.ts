/** The stages that come before the bot's own: one that opens the conversation, and one that takes in the message's words. */

import { firstUnhandled } from '../../../analysis/first-unhandled.ts';
import type { Bot } from '../../../model/bot.ts';
import { newFlow } from '../../../model/build-statement.ts';
import type { Output, Statement } from '../../../model/statement.ts';
import type { Workshop } from '../../workshop.ts';
import { firstManual } from '../after-error.ts';
import { fixedText, introducedConverse, introducedTool, promptLine } from '../introduced.ts';
import { isCode } from '../statements.ts';
import { MOVE_ON, OBEDIENT_MODEL, OPENED, REASONS, RELAY, STORE_MESSAGE } from '../wording.ts';
import type { Edge, Stage } from './stage-graph.ts';

export const onward = (to: Stage, shop: Workshop, code: Statement[] = []): Edge => ({
  tool: introducedTool(shop, 'go_on', REASONS.always, []),
  code,
  to,
});

export function listeningStage(name: string, message: string, start: Stage, shop: Workshop): Stage {
  const converse = introducedConverse(shop, [promptLine(shop, MOVE_ON), promptLine(shop, STORE_MESSAGE)]);
  return {
    flow: newFlow(name, "Takes in the user's message", []),
    job: 'other',
    entry: [],
    converse: { ...converse, updates: [message] },
    edges: [onward(start, shop)],
  };
}

const isWelcome = (node: Statement): node is Output =>
  node.kind === 'say' && fixedText(node.text) !== undefined;

/** What `greetOnce` runs, the setting of its flag first, if that is only fixed messages and first values. */
export function plainOpening([once]: Statement[]): Statement[] | undefined {
  const body = once?.kind === 'if' ? once.branches[0]?.then : undefined;
  return body?.every((node) => isWelcome(node) || (isCode(node) && node.implied)) ? body : undefined;
}

/** Only an error leads back to the first stage, so a bot that can have none needs no flag. */
export function welcomeStage(
  name: string,
  [done, ...body]: Statement[],
  next: Stage,
  bot: Bot,
  shop: Workshop,
): Stage {
  const mayReturn = bot.variables.length > 0 || firstUnhandled(bot) || firstManual(bot);
  const flag = mayReturn && done?.kind === 'set' ? done : undefined;
  const messages = body.filter(isWelcome);
  for (const node of messages) shop.context.assume(OBEDIENT_MODEL, node);
  const prepare = [
    ...(flag ? [promptLine(shop, `${OPENED} `, flag.target)] : []),
    promptLine(shop, messages.length > 0 ? RELAY : MOVE_ON),
    ...messages.map((node): Statement => ({ ...node, kind: 'prompt' })),
  ];
  const again: Edge = { tool: introducedTool(shop, 'under_way', REASONS.underWay, []), code: [], to: next };
  return {
    flow: newFlow(name, 'Opens the conversation', []),
    job: 'other',
    entry: [],
    converse: introducedConverse(shop, prepare),
    edges: [onward(next, shop, [...(flag ? [flag] : []), ...body.filter(isCode)]), ...(flag ? [again] : [])],
  };
}
