/** Finds where in a turn's graph the value of a variable can still be read. */
import { accessOf } from '../../../analysis/access.ts';
import type { Bot } from '../../../model/bot.ts';
import type { Expression } from '../../../model/expression.ts';
import { remembered } from '../../../model/maps.ts';
import type { Statement } from '../../../model/statement.ts';
import { blocksOf, mapBlocks, mapOwnExpressions } from '../../../model/walk-statement.ts';
import { reachable, reversePostorder } from '../prepare/flow-graph.ts';
import { type Block, successors } from '../shape/graph.ts';
import type { TurnGraph } from '../shape/turn-graph.ts';
import { talks } from './answers.ts';
import type { Risks } from './risks.ts';

/** A set of variables, one bit for each. */
export type Names = bigint;

export const targetOf = (node: Statement): string | undefined =>
  node.kind === 'set' && node.target.kind === 'variable' ? node.target.name : undefined;

export interface Question {
  /** The variables that are asked about. */
  names: ReadonlySet<string>;
  /** Whether the value matters once a turn has ended, even if nothing reads it. */
  isObserved(name: string): boolean;
  /** Whether a store is to be left out if nothing reads it. */
  isSpare(node: Statement): boolean;
  risks: Risks;
}

/** Is told of each statement, from the last to the first, with what is live after it. */
export type Visitor = (node: Statement, after: Names, isKept: boolean) => void;

export interface Liveness {
  bitOf(name: string | undefined): Names;
  before(block: Block): Names;
  /** Gives what is left of a block's code. */
  walk(block: Block, visit: Visitor): Statement[];
}

interface Walk extends Pick<Question, 'isSpare' | 'risks'>, Pick<Liveness, 'bitOf'> {
  readBy(part: Statement[] | Expression): Names;
  /** What matters once a turn has ended, also by an error. */
  afterTurn: Names;
  visit?: Visitor;
}

/** Walks code backwards. Gives what is left of it, and what is live before it. */
function through(code: Statement[], after: Names, walk: Walk): [Statement[], Names] {
  const kept: Statement[] = [];
  let live = after;
  for (const node of code.toReversed()) {
    const bit = walk.bitOf(targetOf(node));
    if (bit && !(live & bit) && walk.isSpare(node)) {
      walk.visit?.(node, live, false);
      continue;
    }
    const isComplete = node.kind === 'call' || (node.kind === 'if' && node.otherwise !== undefined);
    let before = isComplete ? 0n : live & ~bit;
    const mayFail = walk.risks.inStatement(node);
    const isWalked = node.kind === 'if' || node.kind === 'call';
    const left = mapBlocks(node, (block) => {
      const [rest, within] = isWalked ? through(block, live, walk) : [block, walk.readBy(block)];
      before |= within;
      return rest.length === block.length && rest.every((inner, at) => inner === block[at]) ? block : rest;
    });
    mapOwnExpressions(node, (root, use) => {
      if (use !== 'place' || root.kind !== 'variable') before |= walk.readBy(root);
      return root;
    });
    const isOurs = left.kind === 'if' && left.branches.every(({ implied }) => implied);
    const isIdle = isOurs && !mayFail && blocksOf(left).flat().length === 0;
    walk.visit?.(left, live, !isIdle);
    if (isIdle) continue;
    kept.push(left);
    live = mayFail ? before | walk.afterTurn : before;
  }
  return [kept.reverse(), live];
}

/** The body of a tool that leads on is blocks of the graph, which speak for themselves. */
function withoutLeadingTools({ exit }: Block, node: Statement): Statement {
  if (exit.kind !== 'converse' || node.kind !== 'converse') return node;
  const leading = new Set(exit.tools.map(({ tool }) => tool));
  return { ...node, tools: node.tools.map((tool) => (leading.has(tool) ? { ...tool, body: [] } : tool)) };
}

export function findLiveness(bot: Bot, graph: TurnGraph, question: Question): Liveness {
  const { blocks, start, waits, named } = graph;
  const { names, isObserved, isSpare, risks } = question;
  const bits = new Map<string | undefined, Names>([...names].map((name, at) => [name, 1n << BigInt(at)]));
  const maskOf = (some: Iterable<string>): Names =>
    [...some].reduce((mask, name) => mask | (bits.get(name) ?? 0n), 0n);
  const reads = new Map<object, Names>();
  const walk: Walk = {
    isSpare,
    risks,
    bitOf: (name) => bits.get(name) ?? 0n,
    readBy: (part) => remembered(reads, part, () => maskOf(accessOf(part, bot).reads)),
    afterTurn: 0n,
  };
  const observed = maskOf([...names].filter(isObserved)) | walk.readBy(bot.instructions ?? []);

  // A message that answers nothing passes every dispatch, so the blocks on the way there are walked a second time for it.
  const isResumed = (block: Block, to: Block): boolean =>
    block.exit.kind === 'branch' &&
    block.exit.to !== to &&
    block.exit.arms.some((arm) => arm.to === to && arm.key !== undefined);
  const opening = reachable([start], (block) => successors(block).filter(({ flow }) => flow === start.flow));
  const [live, fresh] = [new Map<Block, Names>(), new Map<Block, Names>()];
  const freshAt = (block: Block): Names => (opening.has(block) ? fresh : live).get(block) ?? 0n;
  const onward = (block: Block): Block[] => {
    const resumed = waits.get(block)?.to;
    // A tool may run a subagent, which comes back.
    const callers = named.size > 0 && block.exit.kind === 'leave' ? talking : [];
    return [...successors(block), ...(resumed ? [resumed] : []), ...(talks(block) ? named : callers)];
  };
  const talking = blocks.filter(talks);
  const exits = new Map(
    blocks.map((block): [Block, [Names, boolean]] => {
      const { exit } = block;
      const tests = exit.kind === 'branch' ? exit.arms.map(({ condition }) => condition.when) : [];
      const parts = 'statement' in exit ? [[withoutLeadingTools(block, exit.statement)]] : tests;
      const ends = exit.kind === 'leave' || exit.kind === 'converse' || tests.some(risks.inValue);
      return [block, [parts.reduce((mask, part) => mask | walk.readBy(part), 0n), ends]];
    }),
  );
  const atEnd = (block: Block, next: Names[]): Names => {
    const [read, ends] = exits.get(block) ?? [0n, true];
    return next.reduce((all, some) => all | some, ends ? read | walk.afterTurn : read);
  };
  const liveAfter = (block: Block): Names =>
    atEnd(
      block,
      onward(block).map((to) => live.get(to) ?? 0n),
    );
  const order = reversePostorder([start, ...blocks], onward).reverse();
  for (let changed = true; changed; ) {
    changed = false;
    walk.afterTurn = observed | freshAt(start);
    const update = (known: Map<Block, Names>, block: Block, before: Names): void => {
      changed ||= before !== (known.get(block) ?? 0n);
      known.set(block, before);
    };
    for (const block of order) {
      const [kept, before] = through(block.code, liveAfter(block), walk);
      update(live, block, before);
      const ways = opening.has(block) ? successors(block).filter((to) => !isResumed(block, to)) : undefined;
      if (ways) update(fresh, block, through(kept, atEnd(block, ways.map(freshAt)), walk)[1]);
    }
  }

  return {
    bitOf: walk.bitOf,
    before: (block) => live.get(block) ?? 0n,
    walk: (block, visit) => through(block.code, liveAfter(block), { ...walk, visit })[0],
  };
}
