import type { Bot, Flow } from '../../model/bot.ts';
import { IMPLIED, newFlow } from '../../model/build-statement.ts';
import type { Statement } from '../../model/statement.ts';
import type { Workshop } from '../workshop.ts';
import { reportLostReply, reportOpenAfterError } from './after-error.ts';
import { liftGreeting } from './greeting.ts';
import { lowerJumpsIntoFlows } from './shape/entering.ts';
import { simplified } from './shape/simplified.ts';
import { toStages } from './shape/stages.ts';
import { flattenFlow } from './shape/steps.ts';
import { jumpThreader } from './shape/threading.ts';
import { extractToolFlows } from './shape/tool-flows.ts';
import { tidyTurns, toTurns } from './shape/turns.ts';
import { isCode, isOwnTurns, mapFlows } from './statements.ts';

function takes({ triggers }: Flow, ...kinds: string[]): boolean {
  return triggers.some(({ on }) => kinds.includes(on));
}

/** Runs what is left of the greeting at the head of every flow that a first message can start. */
function withOpening(bot: Bot, opening: Statement[], shop: Workshop): Bot {
  if (opening.length === 0) return bot;
  const waysIn = bot.flows.filter((flow) => takes(flow, 'message', 'intent'));
  const shared =
    waysIn.length > 1 && shop.control.calls
      ? [newFlow(shop.flowName('Open'), 'Starts the conversation', opening)]
      : [];
  const head: Statement[] = shared[0] ? [{ ...IMPLIED, kind: 'callFlow', flow: shared[0].name }] : opening;
  const opened = mapFlows(bot, (flow) =>
    takes(flow, 'message', 'intent') ? [...head, ...flow.body] : flow.body,
  );
  return { ...opened, flows: [...opened.flows, ...shared] };
}

function withMessageFlowFirst(bot: Bot): Bot {
  const first = bot.flows.find((flow) => takes(flow, 'message'));
  if (!first) return bot;
  const main = bot.flows.some((flow) => flow.main) ? first : { ...first, main: true };
  return { ...bot, flows: [main, ...bot.flows.filter((flow) => flow !== first)] };
}

function toSteps(bot: Bot, shop: Workshop): Bot {
  const simple = simplified(bot, shop, isCode);
  const { flows, ...rest } =
    shop.control.model?.toolBodies === 'flows' ? extractToolFlows(simple, shop) : simple;
  const thread = jumpThreader(bot);
  return withMessageFlowFirst({ ...rest, flows: flows.map((flow) => flattenFlow(flow, thread, shop)) });
}

/** Gives flows the shape of the target's style. It runs after values are lowered, so it adds only native forms. */
export function shapeFlows(original: Bot, shop: Workshop): Bot {
  const { bot, opening } = liftGreeting(original, shop);
  if (isOwnTurns(bot, shop.context)) return tidyTurns(withOpening(bot, opening, shop), shop);
  reportOpenAfterError(original, shop);
  reportLostReply(original, shop);
  if (shop.control.style === 'turns') return toTurns(bot, opening, shop);
  if (shop.control.style === 'stages') return toStages(bot, opening, shop);
  const linked = lowerJumpsIntoFlows(withOpening(bot, opening, shop), shop);
  return shop.control.style === 'steps' ? toSteps(linked, shop) : linked;
}
