import {
  type Adapter,
  type Bot,
  dropLogs,
  mapBotExpressions,
  type RewriteContext,
  type TextHazards,
  textSeparator,
} from '@botferry/core';
import { markFunctionBounds } from './function-bounds.ts';
import { mapServiceCalls } from './service-calls.ts';

const HAZARDS: TextHazards = {
  touching: /^[\p{L}\p{M}\p{N}_]+/u,
  lookalike: /#[\p{L}_][\p{L}\p{M}\p{N}_]*/gu,
  source: 'fallback',
};

/** IOStack has no escape for `#`, and no way to mark where a reference ends. */
function separateReferences(bot: Bot, context: RewriteContext): Bot {
  const { separate, declareIn } = textSeparator(HAZARDS, context);
  const isCode = (owner: object): boolean => 'kind' in owner && owner.kind === 'fail';
  return declareIn(
    mapBotExpressions(bot, (root, use, owner) => (use === 'text' && !isCode(owner) ? separate(root) : root)),
  );
}

/** IOStack refuses to start without an external value, so one that the host may leave out cannot be marked as such. */
function reportOptionalValues(bot: Bot, context: RewriteContext): Bot {
  for (const node of bot.variables) {
    if (!node.writers.includes('host') || node.required) continue;
    context.lose(node, {
      status: 'approximate',
      code: 'optional-external',
      message: `The host may set ${node.name} or leave it out. IOStack takes a host's value only at the start, and then insists on it.`,
      remedy:
        'If the host always has it, tick Externally Initialized Variable. Until then the host cannot set it.',
      patch: { kind: 'substitute' },
    });
  }
  return bot;
}

export const passes: Adapter['passes'] = {
  start: (bot, context) => (context.samePlatform ? bot : dropLogs(bot, context)),
  control(bot, context) {
    if (context.samePlatform) return bot;
    return separateReferences(markFunctionBounds(mapServiceCalls(bot, context), context), context);
  },
  names: reportOptionalValues,
};
