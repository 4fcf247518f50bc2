/** The whole bot as the graph of one turn, for a target that cannot wait by itself. A wait ends the turn, and the start goes on after it. */

import type { Bot, Flow } from '../../../model/bot.ts';
import { absorbing, bookkeeping, copyOf, newFlow, RETURN } from '../../../model/build-statement.ts';
import { groupBy } from '../../../model/maps.ts';
import { namer } from '../../../model/namer.ts';
import type { Node } from '../../../model/node.ts';
import type { Converse, Statement, Tool } from '../../../model/statement.ts';
import { blocksOf, visitStatements } from '../../../model/walk-statement.ts';
import type { Workshop } from '../../workshop.ts';
import { introducedConverse, promptLine } from '../introduced.ts';
import { isCode } from '../statements.ts';
import { RELAY } from '../wording.ts';
import { leadOnAfterGreeting } from './after-greeting.ts';
import { buildGraph } from './build-graph.ts';
import { addDispatch, type Resumption } from './dispatch.ts';
import { type Block, emptyBlock, skipEmptyBlocks, successors } from './graph.ts';
import { mergeSites } from './hub-routing.ts';
import { hoistCommonStart } from './message-start.ts';
import { jumpThreader } from './threading.ts';

export interface TurnGraph {
  blocks: Block[];
  start: Block;
  /** What the start runs with the first message only. */
  opening: Statement[];
  resumptions: Resumption[];
  /** The first block of each flow that keeps its name. */
  entries: Map<Block, Flow>;
  /** Blocks that something outside the graph goes to by name. */
  named: Set<Block>;
  /** The wait at which a block ends the turn. */
  waits: Map<Block, Resumption>;
  /** The waits that the start does not go on after, each as a converse that leads on when a message comes, with its key. */
  rests: Map<Converse, string>;
  /** Jumps and labels that leave no statement of their own. */
  folded: Node[];
}

function isStraight(node: Statement): boolean {
  if (node.kind === 'if') return blocksOf(node).every((block) => block.every(isStraight));
  return node.kind === 'say' || node.kind === 'prompt' || node.kind === 'call' || isCode(node);
}

export function stops({ exit }: Block): boolean {
  return exit.kind === 'leave' && (exit.statement.kind !== 'end' || exit.statement.what === 'flows');
}

export function converseOf({ exit }: Block): Converse | undefined {
  return exit.kind === 'converse' ? exit.statement : undefined;
}

function noteWaits(blocks: Block[]): Map<Block, Resumption> {
  const [freshKey, waits] = [namer([]), new Map<Block, Resumption>()];
  const wishOf = ({ within, step, flow }: Block): string =>
    within ?? step?.name.replace(/_wait(_\d+)?$/, '') ?? flow.name;
  const waiting = blocks.filter(({ exit }) => exit.kind === 'effect' && exit.statement.kind === 'wait');
  const namesakes = groupBy(waiting, wishOf);
  for (const block of waiting) {
    if (block.exit.kind !== 'effect') continue;
    const wish = wishOf(block);
    const isShared = namesakes.get(wish)?.[0]?.flow !== block.flow;
    const key = freshKey(isShared ? `${block.flow.name}_${wish}` : wish);
    waits.set(block, { key, to: block.exit.to, origin: block.exit.statement.origins?.[0] });
    block.exit = { kind: 'leave', statement: { ...bookkeeping(block.exit.statement), ...RETURN } };
  }
  return waits;
}

/** The flows that statements outside the graph go to: those of a `prepare`, and of a tool that stays as it is. */
function flowsNamedOutside(blocks: Block[]): Set<string> {
  const names = new Set<string>();
  for (const { exit } of blocks) {
    if (exit.kind !== 'converse') continue;
    const opened = new Set(exit.tools.map(({ tool }) => tool));
    const kept = exit.statement.tools.filter((tool) => !opened.has(tool)).flatMap(({ body }) => body);
    visitStatements([...exit.statement.prepare, ...kept], (node) => {
      if ((node.kind === 'goto' || node.kind === 'callFlow') && node.flow !== undefined) names.add(node.flow);
    });
  }
  return names;
}

export function buildTurnGraph(
  bot: Bot,
  opening: Statement[],
  shop: Workshop,
  keepsTool: (tool: Tool) => boolean,
): TurnGraph {
  const flows = bot.flows.filter(({ triggers }) => !triggers.some(({ on }) => on === 'greeting'));
  const { blocks, entries } = buildGraph(flows, { isStraight, joinsFlows: true, keepsTool });
  const start = emptyBlock(newFlow('start', 'Goes on where the conversation stopped', []));
  const first = entries.get(
    flows.find(({ triggers }) => triggers.some(({ on }) => on === 'message'))?.name ?? '',
  );
  const waits = noteWaits(blocks);
  const resumptions = [...waits.values()];
  const fresh: Block = {
    flow: start.flow,
    code: [],
    exit: { kind: 'jump', to: first ?? emptyBlock(start.flow) },
  };
  blocks.unshift(start, fresh, ...(first ? [] : successors(fresh)));

  start.code = [...opening, ...hoistCommonStart(blocks, [...resumptions.map(({ to }) => to), fresh])];
  start.code.push(...leadOnAfterGreeting(blocks, waits, shop));
  mergeSites({ blocks, start, fresh, resumptions }, shop);
  const direct = new Set(addDispatch(bot, { blocks, start, fresh, resumptions }, shop));
  const rests = new Map<Converse, string>();
  for (const [block, resumption] of waits) {
    if (!direct.has(resumption) || block.exit.kind !== 'leave') continue;
    const statement = absorbing(introducedConverse(shop, [promptLine(shop, RELAY)]), [block.exit.statement]);
    const onward: Block = {
      flow: block.flow,
      code: copyOf(start.code),
      exit: { kind: 'jump', to: resumption.to },
    };
    const rest: Block = {
      flow: block.flow,
      code: [],
      exit: { kind: 'converse', statement, tools: [], to: onward },
    };
    block.exit = { kind: 'jump', to: rest };
    blocks.push(rest, onward);
    rests.set(statement, resumption.key);
    waits.delete(block);
  }

  const outside = flowsNamedOutside(blocks);
  const named = new Set([...outside].flatMap((name) => entries.get(name) ?? []));
  const folded = blocks.flatMap(({ step, exit }): Node[] => [
    ...(step ? [step] : []),
    ...(exit.kind === 'jump' && exit.by ? [exit.by] : []),
    ...(exit.kind === 'leave' ? [exit.statement] : []),
  ]);
  jumpThreader(bot)([start, ...named, ...[...entries.values()].filter(({ flow }) => !flow.implied)]);
  const resolve = skipEmptyBlocks(blocks, (block) => block === start || named.has(block));
  const owners = new Map<Block, Flow>();
  for (const entry of entries.values()) {
    const to = resolve(entry);
    if (to.flow === entry.flow && !owners.has(to)) owners.set(to, entry.flow);
  }
  for (const block of blocks) if (block.step && !block.step.implied) resolve(block).step ??= block.step;
  for (const resumption of resumptions) resumption.to = resolve(resumption.to);

  return {
    blocks: blocks.filter((block) => resolve(block) === block),
    start,
    opening,
    resumptions: resumptions.filter((resumption) => !direct.has(resumption)),
    rests,
    entries: owners,
    named,
    waits,
    folded: [...folded, ...flows],
  };
}
