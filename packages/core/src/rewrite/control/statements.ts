/** Answers the questions that control rewrites ask of statements. */
import { onlyComputes } from '../../analysis/access.ts';
import type { Target } from '../../convert/context.ts';
import type { Bot, Flow } from '../../model/bot.ts';
import type { Statement } from '../../model/statement.ts';
import { mapShared, withChanges } from '../../model/walk-expression.ts';
import { mapStatements, someStatement } from '../../model/walk-statement.ts';

/** Whether a statement has no effect on the conversation, so that a platform's code can hold it. */
export function isCode(node: Statement): boolean {
  if (node.kind === 'log' || node.kind === 'opaque' || onlyComputes(node)) return true;
  const silent = mapStatements([node], (inner) =>
    inner.kind === 'log' || inner.kind === 'opaque' ? [] : inner,
  );
  return silent.every((inner) => onlyComputes(inner));
}

export function hasKind(block: Statement[], ...kinds: Statement['kind'][]): boolean {
  return someStatement(block, (node) => kinds.includes(node.kind));
}

export function botHasKind(bot: Bot, ...kinds: Statement['kind'][]): boolean {
  return bot.flows.some(({ body }) => hasKind(body, ...kinds));
}

/** Whether a block's form shows that control never passes its end. */
export function neverEnds(block: Statement[]): boolean {
  const last = block.at(-1);
  switch (last?.kind) {
    case 'goto':
    case 'return':
    case 'end':
    case 'break':
    case 'continue':
      return true;
    case 'step':
      return neverEnds(last.body);
    case 'if':
      return last.branches.every(({ then }) => neverEnds(then)) && neverEnds(last.otherwise ?? []);
    default:
      return false;
  }
}

export function mapFlows(bot: Bot, change: (flow: Flow) => Statement[]): Bot {
  return withChanges(bot, {
    flows: mapShared(bot.flows, (flow) => withChanges(flow, { body: change(flow) })),
  });
}

/** Rewrites the statements of every flow, from the inside out. */
export function mapFlowStatements(
  bot: Bot,
  change: (node: Statement, flow: Flow) => Statement | Statement[],
): Bot {
  return mapFlows(bot, (flow) => mapStatements(flow.body, (node) => change(node, flow)));
}

/** Whether the bot is in the target's own style, so that nothing in it has to be moved from one flow to another. */
export function isOwnTurns(bot: Bot, { profile, samePlatform }: Target): boolean {
  return (
    profile.control.style === 'turns' && samePlatform && !botHasKind(bot, 'wait', 'ask', 'step', 'return')
  );
}

/** Whether the bot comes from the target, whose writer takes its flows as they are. */
export const keepsFlows = (bot: Bot, target: Target): boolean =>
  (target.samePlatform && target.profile.control.keepsOwnForm === true) || isOwnTurns(bot, target);
