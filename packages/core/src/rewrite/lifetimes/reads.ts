import type { RewriteContext } from '../../convert/context.ts';
import { moveVariables } from '../../convert/relink.ts';
import type { Bot } from '../../model/bot.ts';
import { copyOf } from '../../model/build-statement.ts';
import type { Expression } from '../../model/expression.ts';
import { mapOperands, withChanges } from '../../model/walk-expression.ts';
import { mapBotExpressions } from '../../model/walk-statement.ts';
import { failure, nodeCount } from '../expressions.ts';

export const MAX_EXPANDED_NODES = 2000;

/** The trace of such a variable shows what a read would give, which the result works out only when it reads. */
export function markLazy(names: Iterable<string>, { correspondence }: RewriteContext): void {
  moveVariables(
    correspondence,
    [...names].map((name) => ({ source: [name], target: [name], lazy: true })),
  );
}

/** Puts a value in place of each read of these variables, also within those values. */
export function replaceReads(
  bot: Bot,
  valueFor: (name: string) => Expression | undefined,
  only?: (owner: object) => boolean,
): Bot {
  const expand = (node: Expression, within: string[], budget: { nodes: number }): Expression => {
    const value = node.kind === 'variable' && within.at(-1) !== node.name ? valueFor(node.name) : undefined;
    if (!value || node.kind !== 'variable')
      return mapOperands(node, (operand) => expand(operand, within, budget));
    budget.nodes -= nodeCount(value);
    if (within.includes(node.name) || budget.nodes < 0)
      return failure(`${node.name} is computed from itself, or from too much.`);
    return expand(copyOf(value), [...within, node.name], budget);
  };
  const inKeys = (place: Expression): Expression =>
    place.kind === 'member'
      ? withChanges(place, { object: inKeys(place.object), key: read(place.key) })
      : place;
  const read = (root: Expression): Expression => expand(root, [], { nodes: MAX_EXPANDED_NODES });
  return mapBotExpressions(bot, (root, use, owner) =>
    only && !only(owner) ? root : use === 'place' ? inKeys(root) : read(root),
  );
}
