/** A tool either takes a transition or sets `step`. This gives each the block that it can lead to. */
import { step } from '../../../model/build-statement.ts';
import { groupBy, remembered } from '../../../model/maps.ts';
import { treeKey } from '../../../model/same-tree.ts';
import type { Statement } from '../../../model/statement.ts';
import { isHarmless } from '../../expressions.ts';
import { reversed } from '../prepare/flow-graph.ts';
import { type Block, countWaysIn, redirect, successors, type ToolEdge } from '../shape/graph.ts';
import { stops, type TurnGraph } from '../shape/turn-graph.ts';
import { listens, routes, takesAnything } from './answers.ts';
import type { Place, Places, Subagent } from './places.ts';

/** Ends the value of `step` after a message that was no answer. */
export const UNCLEAR = '_unclear';

export interface Entrances {
  /** The tools that are transitions. */
  direct: Set<ToolEdge>;
  /** The router's `exit.to` is reached by a transition too. */
  otherwise: Set<Block>;
  /** The values of `step` that a tool works out. */
  fixed: Map<Block, string>;
  /** The questions that take a message that is no answer through a tool, with what that tool stores besides `step`. */
  misses: Map<Block, Statement[]>;
}

/** The questions of a subagent share one tool for such a message. It can do the counting itself if that is the same for all. */
function countInTool(questions: Block[], graph: TurnGraph, isGate: (to: Block) => boolean): Statement[][] {
  const ways = questions.flatMap(({ exit }) => (exit.kind === 'converse' ? exit.to : []));
  const counts = ways.every(({ exit }) => exit.kind === 'jump' && isGate(exit.to));
  if (!counts || new Set(ways.map(({ code }) => treeKey(code))).size > 1) return [];
  for (const question of questions)
    redirect(question, (to) => (ways.includes(to) && to.exit.kind === 'jump' ? to.exit.to : to));
  graph.blocks = graph.blocks.filter((block) => !ways.includes(block));
  return ways.map(({ code }) => code);
}

export function findEntrances(
  graph: TurnGraph,
  places: Places,
  keys: Map<Block, string>,
  standing: Map<Block, string>,
  gates: Map<Block, string>,
): Entrances {
  const { addWay } = places;
  const blocks = [...graph.blocks];
  const placeOf = (block: Block): Place => places.of.get(block) as Place;
  const [before, waysIn] = [reversed(blocks, successors), countWaysIn(blocks)];
  const found: Entrances = { direct: new Set(), otherwise: new Set(), fixed: new Map(), misses: new Map() };

  const headed = new Map<Subagent, Block>();
  const headFor = (to: Block): Block | undefined => {
    const place = placeOf(to);
    const { subagent, part } = place;
    if (part === 'after' || (subagent.converse && part === 'body' && to !== subagent.converse))
      return undefined;
    if (remembered(headed, subagent, () => to) !== to) return undefined;
    const isInner = (way: Block): boolean =>
      placeOf(way).subagent === subagent && way.exit.kind !== 'converse';
    const needsWay =
      to !== subagent.converse &&
      (standing.has(to) || listens(to) || before(to).some(isInner) || before(to).some(listens));
    subagent.head ??= needsWay ? addWay(to, place) : to;
    return subagent.head;
  };
  for (const entry of graph.named) headFor(entry);
  const ways = new Map<Subagent, Map<Block, Block>>();
  const inBody = (to: Block, subagent: Subagent, name: string): Block => {
    const place = placeOf(to);
    const isThere =
      place.subagent === subagent &&
      place.part === 'body' &&
      to.exit.kind !== 'converse' &&
      to !== subagent.head;
    return isThere
      ? to
      : remembered(
          remembered(ways, subagent, () => new Map()),
          to,
          () => addWay(to, { subagent, part: 'body' }, name),
        );
  };

  const storeInTool = (edge: ToolEdge, subagent: Subagent): void => {
    const { to } = edge;
    const isPlain = (node: Statement): boolean =>
      node.kind === 'set' && !!node.implied && isHarmless(node.value);
    if (to.code.length === 0 || !to.code.every(isPlain)) return;
    if (waysIn.get(to) !== 1 || placeOf(to).subagent !== subagent) return;
    edge.stores = to.code;
    to.code = [];
    to.step ??= step(edge.tool.name);
    if (to.exit.kind !== 'jump') return;
    edge.to = to.exit.to;
    graph.blocks = graph.blocks.filter((block) => block !== to);
  };

  for (const block of blocks) {
    const { exit } = block;
    if (exit.kind !== 'converse') continue;
    const [{ subagent }, key] = [placeOf(block), keys.get(block)];
    for (const edge of exit.tools) {
      if (routes(block)) storeInTool(edge, subagent);
      const isPlain = edge.tool.parameters.length === 0 && !edge.stores && edge.to !== block;
      const staysHere = routes(block) && placeOf(edge.to).subagent === subagent;
      const head = key === undefined && isPlain && !staysHere && headFor(edge.to);
      if (head) found.direct.add(edge);
      edge.to = head || inBody(edge.to, subagent, edge.tool.name);
    }
    if (standing.get(exit.to) === (key ?? '')) continue;
    if (key !== undefined) {
      // A question that takes any message has no other way on.
      const isIdle = stops(exit.to) && exit.to.code.length === 0 && !graph.waits.has(exit.to);
      if (!isIdle || !exit.tools.some(({ tool }) => takesAnything(tool))) found.misses.set(block, []);
    } else if (routes(block)) {
      const isElsewhere = placeOf(exit.to).subagent !== subagent;
      const head = isElsewhere && exit.tools.length > 0 && headFor(exit.to);
      if (head) found.otherwise.add(block);
      exit.to = head || inBody(exit.to, subagent, 'dispatch');
    }
  }

  for (const [subagent, questions] of groupBy(found.misses.keys(), (block) => placeOf(block).subagent)) {
    const isHere = (to: Block): boolean => placeOf(to).subagent === subagent && placeOf(to).part === 'body';
    const counts = countInTool(questions, graph, (to) => gates.has(to) && isHere(to));
    for (const [index, question] of questions.entries()) {
      const [{ exit }, key = ''] = [question, keys.get(question)];
      found.misses.set(question, counts[index] ?? []);
      if (counts.length > 0 || exit.kind !== 'converse') continue;
      const isShared = questions.length > 1;
      const isNamed = standing.has(exit.to) || gates.has(exit.to) || found.fixed.has(exit.to);
      const isOwn = !isShared || waysIn.get(exit.to) === 1 || (!isNamed && isHere(exit.to));
      exit.to = isOwn
        ? inBody(exit.to, subagent, key + UNCLEAR)
        : addWay(exit.to, { subagent, part: 'body' });
      if (isShared) found.fixed.set(exit.to, key + UNCLEAR);
    }
  }

  // A flow that only logic leads to starts as one does that a tool leads to.
  for (const [entry, flow] of graph.entries) {
    const subagent = places.of.get(entry)?.subagent;
    const isBare = subagent?.flow === flow && !subagent.converse && !standing.has(entry) && !listens(entry);
    if (isBare && before(entry).every((way) => placeOf(way).subagent !== subagent)) headFor(entry);
  }

  // With `step` empty, a way into a converse would run the head before it.
  const passing = new Map<Subagent, Block>();
  for (const block of [...graph.blocks]) {
    const from = placeOf(block);
    redirect(block, (to) => {
      const { subagent } = placeOf(to);
      const isInside = from.subagent === subagent && from.part !== 'after' && block.exit.kind !== 'converse';
      if (to !== subagent.converse || isInside || !subagent.head || subagent.head === to) return to;
      return remembered(passing, subagent, () =>
        addWay(to, { subagent, part: 'before' }, `${to.flow.name}_again`),
      );
    });
  }
  return found;
}
