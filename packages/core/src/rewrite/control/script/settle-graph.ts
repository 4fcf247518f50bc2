/** Carries what is known along the ways of a turn, and leads each way past what it has settled. */

import type { Bot } from '../../../model/bot.ts';
import { remembered } from '../../../model/maps.ts';
import { treeKey } from '../../../model/same-tree.ts';
import type { Statement } from '../../../model/statement.ts';
import { someStatement } from '../../../model/walk-statement.ts';
import type { Workshop } from '../../workshop.ts';
import { common, type Facts, NOTHING } from '../known-values.ts';
import { reachable, reversed, reversePostorder } from '../prepare/flow-graph.ts';
import { openArms, type Settling, settle } from '../settle-code.ts';
import { answering } from '../shape/dispatch.ts';
import { type Arm, type Block, redirect, successors } from '../shape/graph.ts';
import { stops, type TurnGraph } from '../shape/turn-graph.ts';
import { onlySpeaks } from './questions.ts';

/** In messages. */
const SHORT = 2;
/** A longer block is not worth a copy for each way into it, and to try each would take quadratic time. */
const MOST_COPIED = 24;

export const isDispatch = ({ exit }: Block): boolean =>
  exit.kind === 'branch' && exit.arms.some(({ key }) => key !== undefined);
const isFixed = (node: Statement): boolean => node.kind === 'set' && node.value.kind === 'literal';
const testsOf = (arms: Arm[]): Arm['condition'][] => arms.map(({ condition }) => condition);

/** Where a block that only chooses leads, if the facts decide that. */
function decidedWay({ code, exit }: Block, facts: Facts, bot: Bot): Block | undefined {
  if (exit.kind !== 'branch' || code.length > 0) return undefined;
  const [[first, second], rest] = openArms(testsOf(exit.arms), facts, { bot, folded: [] }, 2);
  if (!first) return exit.to;
  return rest || second ? undefined : exit.arms[first.index]?.to;
}

/** The stores of a block of ours, if only the facts make them fixed. */
function fixedStores({ code, exit }: Block, facts: Facts, bot: Bot): Statement[] | undefined {
  if (exit.kind !== 'jump' || code.every(isFixed) || !code.every(({ implied }) => implied)) return undefined;
  let size = 0;
  if (someStatement(code, () => ++size > MOST_COPIED)) return undefined;
  const [left] = settle(code, facts, { bot, folded: [] });
  return left.length === code.length && left.every(isFixed) ? left : undefined;
}

/** `copies` are blocks that stand in the graph a second time, so that even the author's tests in them may go. */
export function settleGraph(
  bot: Bot,
  graph: TurnGraph,
  shop: Workshop,
  copies: ReadonlySet<Block> = new Set(),
): void {
  const { start, named, entries, folded } = graph;
  // A flow that nothing leads to is kept for its owner to link, so it must work from its start too.
  const live = reachable([start, ...named], successors);
  const roots = [
    start,
    ...named,
    ...[...entries.keys()].filter((block) => !block.flow.implied && !live.has(block)),
  ];
  const order = reversePostorder(roots, successors);
  const [before, position] = [reversed(order, successors), new Map(order.map((block, at) => [block, at]))];
  const arriving = new Map(roots.map((root) => [root, NOTHING]));
  const own = new Set(shop.context.correspondence.introduced.variables);
  const unsteady = graph.resumptions.length > 0 ? answering(shop).name : undefined;
  const variants = new Map<Block, Map<string, Block>>();
  const isOurs = (block: Block): boolean =>
    (block.step?.implied ?? true) &&
    (block.flow.implied || !entries.has(block)) &&
    !named.has(block) &&
    !isDispatch(block);
  const variantOf = (block: Block, code: Statement[]): Block =>
    remembered(
      remembered(variants, block, () => new Map()),
      treeKey(code),
      () => {
        const variant = { ...block, step: undefined, code, exit: { ...block.exit } };
        graph.blocks.push(variant);
        return variant;
      },
    );
  /** A short flow that only speaks is written at each call, which then needs no way back. */
  const isShort = (block: Block): boolean =>
    block.code.length > 0 &&
    block.code.length <= SHORT &&
    block.code.every(onlySpeaks) &&
    before(block).length > 1 &&
    !named.has(block) &&
    !isDispatch(block);
  const inPlace = (short: Block, { flow }: Block, to: Block): Block => {
    const copy: Block = {
      flow,
      within: short.within ?? short.flow.name,
      code: short.code,
      exit: { kind: 'jump', to },
    };
    entries.delete(short);
    graph.blocks.push(copy);
    return copy;
  };

  for (const [index, block] of order.entries()) {
    const isAhead = (to: Block): boolean => (position.get(to) ?? 0) > index;
    const loops = before(block).some((way) => (position.get(way) ?? 0) >= index);
    const known = loops ? NOTHING : arriving.get(block);
    if (!known) continue;
    const arrive = (to: Block, facts: Facts): Block => {
      arriving.set(to, common(facts, arriving.get(to)));
      return to;
    };
    const follow = (to: Block, facts: Facts): Block => {
      const next = isOurs(to) ? decidedWay(to, facts, bot) : undefined;
      // A jump back into what was already worked out could bring facts that were not reckoned with.
      const isNear = next && (next.flow === block.flow || (stops(next) && next.code.length === 0));
      if (isNear && (position.get(next) ?? 0) > (position.get(to) ?? 0) && isAhead(next))
        return follow(next, facts);
      const way =
        isShort(to) &&
        isAhead(to) &&
        decidedWay(to.exit.kind === 'jump' ? to.exit.to : { ...to, code: [] }, facts, bot);
      if (way && isAhead(way) && (position.get(way) ?? 0) > (position.get(to) ?? 0))
        return inPlace(to, block, follow(way, facts));
      const code =
        isOurs(to) && before(to).length > 1 && isAhead(to) ? fixedStores(to, facts, bot) : undefined;
      if (!code) return arrive(to, facts);
      for (const onward of successors(to)) arrive(onward, NOTHING);
      return variantOf(to, code);
    };
    const settling: Settling = {
      bot,
      folded,
      unsteady,
      isOwn: (name) => own.has(name) && !shop.substitutes.has(name),
      takesAuthors: copies.has(block),
    };
    const [code, facts] = settle(block.code, known, settling);
    const { exit } = block;
    block.code = code;
    if (exit.kind === 'converse' || isDispatch(block))
      for (const to of successors(block)) arrive(to, exit.kind === 'converse' ? NOTHING : facts);
    else if (exit.kind !== 'branch') redirect(block, (to) => follow(to, facts));
    else {
      const [open, rest] = openArms(testsOf(exit.arms), facts, settling);
      const arms = open.map(({ arm, index: at, facts: within }) => ({
        condition: arm,
        to: follow((exit.arms[at] as Arm).to, within),
      }));
      const to = rest ? follow(exit.to, rest) : (arms.pop() as Arm).to;
      if (arms.length === 0) folded.push(exit.node);
      block.exit = arms.length > 0 ? { kind: 'branch', node: exit.node, arms, to } : { kind: 'jump', to };
    }
  }
}
