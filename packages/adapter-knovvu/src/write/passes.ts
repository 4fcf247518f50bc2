import {
  type Adapter,
  type Bot,
  dropLogs,
  mapBodies,
  mapOwnExpressions,
  mapStatements,
  type RewriteContext,
  type Statement,
  type TextHazards,
  textSeparator,
} from '@botferry/core';
import { kindOf } from '../read/scope.ts';
import { takeHostValues } from './host-values.ts';
import { arrangeMain } from './main-flow.ts';
import { asRequests } from './requests.ts';
import { chooseKinds } from './variable-kinds.ts';

const HAZARDS: TextHazards = {
  touching: /^(?:[\p{L}\p{M}\p{N}_]|\.\p{L}|\[\d+\])+/u,
  lookalike: /%\p{L}(?:[\p{L}\p{M}\p{N}_]|\.\p{L}|\[\d+\])*/gu,
  source: 'computed',
};

/** Knovvu has no escape for `%`, and no way to mark where a mention ends. */
function separateMentions(bot: Bot, context: RewriteContext): Bot {
  const { separate, declareIn } = textSeparator(HAZARDS, context);
  const inRequest = (node: Statement): Statement =>
    node.kind === 'call' ? mapOwnExpressions(node, separate) : node;
  const inText = (node: Statement): Statement =>
    node.kind === 'fail'
      ? node
      : mapOwnExpressions(node, (root, use) => (use === 'text' ? separate(root) : root));
  return declareIn(mapBodies(bot, (block) => mapStatements(block, (node) => inText(inRequest(node)))));
}

/** The platform itself fills slots with null and shows a Virtual Agent the intent, so there is nothing for core to lower. */
function hideWhatIsNative(bot: Bot): Bot {
  const variables = bot.variables.map((node) => {
    if (kindOf(node) === 'dynamic' && node.initial)
      return { ...node, initial: undefined, own: { ...node.own, slot: true } };
    const scaffold = kindOf(node) === 'match' || kindOf(node) === 'activity';
    return scaffold && node.role
      ? { ...node, role: undefined, lifetime: 'conversation' as const, writers: ['host' as const] }
      : node;
  });
  return { ...bot, variables };
}

export const passes: Adapter['passes'] = {
  start: (bot, context) => (context.samePlatform ? hideWhatIsNative(bot) : dropLogs(bot, context)),
  control: (bot, context) =>
    context.samePlatform ? bot : separateMentions(asRequests(bot, context), context),
  names(bot, context) {
    if (context.samePlatform) return bot;
    const taken = takeHostValues(bot, context);
    return chooseKinds(arrangeMain(taken.bot, taken.intake, context), context);
  },
};
