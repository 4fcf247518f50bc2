/** Finds what the model can say by itself when no tool fits: a question that is simply put again, and a fixed fallback. */

import { copyOf } from '../../../model/build-statement.ts';
import { groupBy } from '../../../model/maps.ts';
import { sameTree } from '../../../model/same-tree.ts';
import type { Statement } from '../../../model/statement.ts';
import { blocksOf } from '../../../model/walk-statement.ts';
import { isHarmless } from '../../expressions.ts';
import { reversed } from '../prepare/flow-graph.ts';
import { type Block, countWaysIn, redirect, successors } from '../shape/graph.ts';
import { converseOf, stops, type TurnGraph } from '../shape/turn-graph.ts';
import { listens, routes } from './answers.ts';
import type { Homes } from './homes.ts';

/** Such statements can run with every prompt, since they change nothing and cannot fail. */
export function onlySpeaks(node: Statement): boolean {
  if (node.kind === 'say' || node.kind === 'prompt') return isHarmless(node.text);
  return (
    node.kind === 'if' &&
    node.branches.every(({ when }) => isHarmless(when)) &&
    blocksOf(node).flat().every(onlySpeaks)
  );
}

/** The key of the wait whose message each question takes. `resumed` gives the key by the block that goes on after the wait. */
export function keysOfQuestions(
  { blocks, resumptions }: TurnGraph,
  resumed: Map<Block, string>,
): Map<Block, string> {
  const before = reversed(blocks, successors);
  const origins = new Map(resumptions.map(({ key, origin }) => [key, origin]));
  const byOrigin = groupBy(resumptions, ({ origin }) => origin);
  const keyOf = (question: Block): string => {
    // The way back from a flow that several questions call leads to the waits of them all.
    const origin = converseOf(question)?.origins?.[0];
    const [own, ...others] = byOrigin.get(origin) ?? [];
    if (own && origin !== undefined && others.length === 0) return own.key;
    const seen = new Set([question]);
    for (const block of seen) {
      const key = block.flow === question.flow ? resumed.get(block) : undefined;
      if (key !== undefined && origins.get(key) === (origin ?? origins.get(key))) return key;
      for (const earlier of before(block)) seen.add(earlier);
    }
    return question.within ?? question.flow.name;
  };
  return new Map(blocks.filter(listens).map((question) => [question, keyOf(question)]));
}

/** The blocks that stand in the prompt while the model decides, each with the value that `step` then has. */
export function findStandingText(
  graph: TurnGraph,
  keys: Map<Block, string>,
  homeOf: Homes,
): Map<Block, string> {
  const { blocks, waits } = graph;
  const [waysIn, byKey] = [countWaysIn(blocks), groupBy(blocks, (block) => waits.get(block)?.key)];
  const standing = new Map<Block, string>();
  for (const block of blocks) {
    if (block.exit.kind !== 'converse') continue;
    const key = keys.get(block);
    const [to, ...others] = key === undefined ? [block.exit.to] : (byKey.get(key) ?? []);
    if (!to || others.length > 0 || !stops(to) || !to.code.every(onlySpeaks)) continue;
    if (homeOf(to.flow) !== homeOf(block.flow)) continue;
    if (key !== undefined) standing.set(to, key);
    else if (routes(block) && !waits.has(to) && waysIn.get(to) === 1) standing.set(to, '');
  }
  return standing;
}

/** Whether the block counts a failed message, and puts the question again while there are attempts left. */
function countsAttempts(
  { code: [count, ...rest], exit }: Block,
  isQuestion: (to: Block) => boolean,
): boolean {
  const [arm, ...others] = exit.kind === 'branch' ? exit.arms : [];
  if (count?.kind !== 'set' || !count.implied || rest.length + others.length > 0) return false;
  const test = arm?.condition.implied && isQuestion(arm.to) ? arm.condition.when : undefined;
  return test?.kind === 'order' && sameTree(test.left, count.target);
}

/**
 * A question is never put once its attempts are used up. So that test can stand in front of it, under the question's own
 * value of `step`, and whatever fails to answer only counts. Gives those tests.
 */
export function findGates(
  graph: TurnGraph,
  keys: Map<Block, string>,
  standing: Map<Block, string>,
): Map<Block, string> {
  const [gates, before] = [new Map<Block, string>(), reversed(graph.blocks, successors)];
  for (const [{ exit }, key] of keys) {
    const gate = exit.kind === 'converse' ? exit.to : undefined;
    if (!gate || !countsAttempts(gate, (to) => standing.get(to) === key)) continue;
    const { flow, within, code } = gate;
    for (const way of before(gate)) {
      const counting: Block = { flow, within, code: copyOf(code), exit: { kind: 'jump', to: gate } };
      graph.blocks.push(counting);
      redirect(way, (to) => (to === gate ? counting : to));
    }
    gate.code = [];
    gates.set(gate, key);
  }
  return gates;
}
