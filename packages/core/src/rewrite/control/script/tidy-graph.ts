/** Takes out of a turn's graph the blocks that would each cost a value of `step` for nothing. */
import type { Flow } from '../../../model/bot.ts';
import { absorbing } from '../../../model/build-statement.ts';
import { remembered } from '../../../model/maps.ts';
import { treeKey } from '../../../model/same-tree.ts';
import type { Statement } from '../../../model/statement.ts';
import { isHarmless, negated } from '../../expressions.ts';
import { reachable } from '../prepare/flow-graph.ts';
import {
  type Arm,
  type Block,
  countWaysIn,
  originsIn,
  redirect,
  skipEmptyBlocks,
  successors,
} from '../shape/graph.ts';
import { stops, type TurnGraph } from '../shape/turn-graph.ts';
import { hasKind } from '../statements.ts';

/** Keeps the blocks that can be reached, and the author's flows even if nothing leads to them. */
export function keepLive(graph: TurnGraph): Block[] {
  const authored = [...graph.entries.keys()].filter(
    ({ flow, code, exit }) => !flow.implied && (code.length > 0 || exit.kind !== 'leave'),
  );
  const live = reachable([graph.start, ...graph.named, ...authored], successors);
  const dead = graph.blocks.filter((block) => !live.has(block));
  graph.blocks = graph.blocks.filter((block) => live.has(block));
  return dead;
}

/** Leads every way past the blocks that are left with nothing to do. */
export function skipEmptied(graph: TurnGraph): void {
  const { blocks, start, named, entries } = graph;
  const resolve = skipEmptyBlocks(blocks, (block) => block === start || named.has(block));
  for (const block of blocks) {
    const to = resolve(block);
    if (to === block) continue;
    if (entries.delete(block) && to.flow === block.flow) entries.set(to, block.flow);
    if (block.step && !block.step.implied && to.flow === block.flow) to.step ??= block.step;
  }
  for (const resumption of graph.resumptions) resumption.to = resolve(resumption.to);
  graph.blocks = blocks.filter((block) => resolve(block) === block);
}

/** A block that only ends the turn is written wherever it is reached. */
export function spreadStops(graph: TurnGraph): void {
  const isBare = (block: Block): boolean =>
    block.exit.kind === 'leave' && block.code.length === 0 && !graph.named.has(block);
  for (const block of [...graph.blocks]) {
    redirect(block, (to) => {
      if (!isBare(to)) return to;
      const copy: Block = { ...to, flow: block.flow, step: undefined, within: block.within, code: [] };
      const wait = graph.waits.get(to);
      if (wait) graph.waits.set(copy, wait);
      graph.blocks.push(copy);
      graph.entries.delete(to);
      return copy;
    });
  }
}

/** The code of a block that gets no value of `step`, under the comments of the author's step. */
export function headed({ step, code }: Block): Statement[] {
  const [first, ...rest] = code;
  if (!step || step.implied || !first) return code;
  const comments = [...(step.comments ?? []), ...(first.comments ?? [])];
  return comments.length > 0 ? [{ ...first, comments }, ...rest] : code;
}

/** Joins each block to the one before it, where nothing else leads there. */
export function joinChains(graph: TurnGraph): void {
  const { blocks, start, entries, named, waits } = graph;
  const [waysIn, gone] = [countWaysIn(blocks), new Set<Block>()];
  for (const block of blocks) {
    while (block !== start && !gone.has(block) && block.exit.kind === 'jump') {
      const next = block.exit.to;
      const isAlone = next !== block && waysIn.get(next) === 1 && !entries.has(next) && !named.has(next);
      if (!isAlone || next.flow !== block.flow || next.exit.kind === 'converse') break;
      const wait = waits.get(next);
      if (wait) waits.set(block, wait);
      const adopts = block.code.length === 0 && !!next.step && !next.step.implied;
      if (adopts) block.step = next.step;
      block.code = block.code.concat(adopts ? next.code : headed(next));
      block.exit = next.exit;
      gone.add(next);
    }
  }
  graph.blocks = blocks.filter((block) => !gone.has(block));
}

/** An endless loop's test, one that inference has settled, and one of ours that changes nothing needs no branch. */
export function dropSettledTests({ blocks, folded, waits, named }: TurnGraph): void {
  const onlyStops = (block: Block): boolean =>
    stops(block) && block.code.length === 0 && !waits.has(block) && !named.has(block);
  for (const block of blocks) {
    const { exit } = block;
    if (exit.kind !== 'branch') continue;
    const isIdle = ({ condition: { when, implied }, to, key }: Arm): boolean =>
      !!implied &&
      key === undefined &&
      (to === exit.to || [to, exit.to].every(onlyStops)) &&
      isHarmless(when);
    const idle = exit.arms.splice(exit.arms.findLastIndex((arm) => !isIdle(arm)) + 1);
    folded.push(...idle.map(({ condition, to }) => absorbing(condition, [{ origins: originsIn(to) }])));
    const [only, ...others] = exit.arms;
    if (!only) block.exit = { kind: 'jump', to: exit.to };
    if (!only || others.length > 0) continue;
    const { when, implied } = only.condition;
    if (when.kind !== 'literal' || typeof when.value !== 'boolean' || !(implied || when.value)) continue;
    folded.push(only.condition);
    block.exit = { kind: 'jump', to: when.value ? only.to : exit.to };
  }
}

/** Blocks of the conversion's own that do the same and go on to the same place become one. */
export function mergeEqualBlocks(graph: TurnGraph): void {
  const [kept, replaced] = [new Map<Block, Map<string, Block>>(), new Map<Block, Block>()];
  for (const block of graph.blocks) {
    const { exit, code, step, flow } = block;
    const isOwn = (step?.implied ?? true) && code.every(({ implied }) => implied) && block !== graph.start;
    if (exit.kind !== 'jump' || !isOwn || graph.entries.has(block) || graph.named.has(block)) continue;
    const first = remembered(
      remembered(kept, exit.to, () => new Map()),
      (exit.to.flow === flow || exit.to.flow.implied ? flow.name : '') + treeKey(code),
      () => block,
    );
    if (first === block) continue;
    if (first.flow !== flow) Object.assign(first, { flow: exit.to.flow, within: undefined, step: undefined });
    replaced.set(block, first);
    graph.folded.push({ origins: originsIn(block) });
  }
  for (const block of graph.blocks) redirect(block, (to) => replaced.get(to) ?? to);
  graph.blocks = graph.blocks.filter((block) => !replaced.has(block));
}

/** An `else` can go on below its branch under the same value of `step`, so the way with further tests is made the `else`. */
export function turnBranches({ blocks }: TurnGraph): void {
  const waysIn = countWaysIn(blocks);
  const goesOn = (block: Block, flow: Flow): boolean =>
    block.flow === flow &&
    waysIn.get(block) === 1 &&
    (block.exit.kind === 'branch' || hasKind(block.code, 'if'));
  for (const { exit, flow } of blocks) {
    const [only, ...others] = exit.kind === 'branch' ? exit.arms : [];
    if (exit.kind !== 'branch' || !only || others.length > 0 || only.key !== undefined) continue;
    // The opposite of a long test is harder to read than a further step.
    if (only.condition.when.kind === 'logical' || !goesOn(only.to, flow) || goesOn(exit.to, flow)) continue;
    exit.arms = [{ condition: { ...only.condition, when: negated(only.condition.when) }, to: exit.to }];
    exit.to = only.to;
  }
}
