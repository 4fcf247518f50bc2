import type { RewriteContext } from '../../convert/context.ts';
import type { Bot } from '../../model/bot.ts';
import type { Statement } from '../../model/statement.ts';
import { mapShared, withChanges } from '../../model/walk-expression.ts';

/** `container` is the flow's name, a function's followed by `()`, or empty for the bot's instructions. */
export type BodyMapper = (block: Statement[], container: string) => Statement[];

export function mapFlowsAndInstructions(bot: Bot, change: BodyMapper): Bot {
  return withChanges(bot, {
    instructions: bot.instructions && change(bot.instructions, ''),
    flows: mapShared(bot.flows, (flow) => withChanges(flow, { body: change(flow.body, flow.name) })),
  });
}

/** Changes the bodies that the platform itself runs. Where functions become helpers, it does not run those. */
export function mapScript(bot: Bot, { profile }: RewriteContext, change: BodyMapper): Bot {
  const changed = mapFlowsAndInstructions(bot, change);
  if (profile.compute.functions === 'helpers') return changed;
  const functions = mapShared(bot.functions, (node) =>
    withChanges(node, { body: change(node.body, `${node.name}()`) }),
  );
  return withChanges(changed, { functions });
}

/** Like `flatMap`, but gives the same block back if nothing changed. */
export function expandBlock(block: Statement[], change: (node: Statement) => Statement[]): Statement[] {
  const result = block.flatMap(change);
  return result.length === block.length && result.every((node, index) => node === block[index])
    ? block
    : result;
}
