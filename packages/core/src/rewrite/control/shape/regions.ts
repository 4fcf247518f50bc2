/** Cuts a turn's graph into regions without loops, each entered at its head, that one flow of the target can hold. */
import type { Flow } from '../../../model/bot.ts';
import { isIntroduced } from '../introduced.ts';
import { reachable, reversed, reversePostorder } from '../prepare/flow-graph.ts';
import { absorbing, hasKind, newFlow } from '../statements.ts';
import { createNamer } from '../workshop.ts';
import { type Block, successors } from './graph.ts';
import { converseOf, stops, type TurnGraph } from './turn-graph.ts';

/** Branches nest no deeper than this, so that no later walk runs out of stack. */
const DEEPEST = 40;

/** Blocks that run one after the other or not at all, in an order in which every jump goes forward. */
export interface Part {
  region: Region;
  blocks: Block[];
}

export interface Region {
  head: Block;
  /** Without its body. */
  flow: Flow;
  before: Part;
  converse?: Block;
  after: Part;
}

export interface Regions {
  list: Region[];
  byHead: Map<Block, Region>;
  partOf: Map<Block, Part>;
}

export interface RegionRules {
  /** Blocks that start a region whatever leads to them. */
  heads: Set<Block>;
  /** Whether a converse can close the part that leads to it. */
  takesConverse(part: Part): boolean;
}

/** A block that only ends the turn, perhaps noting where to resume, is written out wherever it is reached. */
export function isCopied(block: Block, graph: TurnGraph): boolean {
  return stops(block) && block.code.length <= (graph.waits.has(block) ? 1 : 0);
}

function nameRegions(list: Region[], graph: TurnGraph): void {
  const authored = [...graph.entries.values()].map(({ name }) => name);
  const freshName = createNamer(authored);
  const keys = new Map(graph.resumptions.map(({ key, to }) => [to, key]));
  for (const region of list) {
    const { head, before, after, converse } = region;
    const blocks = [...before.blocks, ...(converse ? [converse] : []), ...after.blocks];
    const starts =
      head === graph.start && graph.resumptions.length === 0 ? (before.blocks[1] ?? converse) : undefined;
    const owner = graph.entries.get(head) ?? (starts && graph.entries.get(starts));
    const steps = [...new Set(blocks.flatMap(({ step }) => (step && !step.implied ? [step.name] : [])))];
    const description =
      steps.length > 0 ? `${(owner ?? head.flow).name}: ${steps.slice(0, 8).join(', ')}` : undefined;
    if (owner) {
      const { main: _, ...flow } = owner;
      region.flow = {
        ...flow,
        triggers: [],
        body: [],
        ...(description && !owner.description && { description }),
      };
      continue;
    }
    const key = keys.get(head);
    const label = head.step?.implied ? undefined : head.step?.name;
    const wish =
      head === graph.start
        ? 'start'
        : key
          ? `${key}_answered`
          : (label ?? steps[0] ?? head.step?.name ?? head.within ?? `${head.flow.name}_next`);
    const what = head === graph.start ? head.flow.description : (description ?? `Part of ${head.flow.name}`);
    region.flow = newFlow(freshName(wish), what ?? '', []);
  }
  const [first] = list;
  if (first)
    first.flow = absorbing(
      { ...first.flow, triggers: [{ on: 'message', implied: true }], main: true },
      graph.folded,
    );
}

/** The blocks that lead to the model's choice of an intent without a word or a wait. They belong to the start. */
function blocksBeforeChoice(graph: TurnGraph, before: (block: Block) => Block[]): Set<Block> {
  const choices = graph.blocks.filter((block) => {
    const converse = converseOf(block);
    return converse !== undefined && converse.tools.length > 0 && isIntroduced(converse);
  });
  return reachable(choices, (block) =>
    before(block).filter((other) => !converseOf(other) && !graph.speaking.has(other)),
  );
}

export function findRegions(graph: TurnGraph, rules: RegionRules): Regions {
  // Flows that nothing leads to are kept, after the others.
  const roots = [...graph.entries.keys()].filter((block) => !block.flow.implied);
  const live = reversePostorder([graph.start], successors);
  const placed = new Set(live);
  const rest = reversePostorder([...graph.named, ...roots].reverse(), (block) =>
    placed.has(block) ? [] : successors(block),
  );
  const resumed = graph.resumptions.map(({ to }) => to);
  const order = [...live, ...rest.filter((block) => !placed.has(block))];
  const before = reversed(order, successors);
  const ofStart = blocksBeforeChoice(graph, before);
  const heads = new Set([
    graph.start,
    ...graph.named,
    ...rules.heads,
    ...resumed.filter((block) => !ofStart.has(block)),
  ]);

  const regions: Regions = { list: [], byHead: new Map(), partOf: new Map() };
  const [exitPart, depths] = [new Map<Block, Part>(), new Map<Block, number>()];
  const mayJoin = (block: Block, part: Part): boolean => {
    const { region } = part;
    const converse = converseOf(block);
    if (converse && (region.converse || !rules.takesConverse(part))) return false;
    const idle = block.code.length === 0 && !converse && !graph.entries.has(block);
    if (region.head === graph.start)
      return graph.resumptions.length === 0 && !graph.entries.has(block)
        ? true
        : ofStart.has(block) || idle || isMessageFlow(block, part, graph);
    return !(graph.entries.has(block) && !block.flow.implied && hasConverse(block.flow));
  };
  for (const block of order) {
    if (
      isCopied(block, graph) &&
      !graph.named.has(block) &&
      block !== graph.start &&
      before(block).length > 0 &&
      !rules.heads.has(block)
    )
      continue;
    const ways = before(block);
    const part = ways[0] && exitPart.get(ways[0]);
    const depth =
      ways.length === 1 && ways[0]
        ? (depths.get(ways[0]) ?? 0) + (ways[0].exit.kind === 'branch' ? 1 : 0)
        : 0;
    const joins =
      part &&
      !heads.has(block) &&
      depth < DEEPEST &&
      ways.every((way) => exitPart.get(way) === part) &&
      mayJoin(block, part);
    const home = joins ? part : openRegion(block, regions).before;
    depths.set(block, joins ? depth : 0);
    regions.partOf.set(block, home);
    if (converseOf(block)) home.region.converse = block;
    else home.blocks.push(block);
    exitPart.set(block, converseOf(block) ? home.region.after : home);
  }
  nameRegions(regions.list, graph);
  return regions;
}

/** With no wait to resume, the start is the flow that takes messages. */
function isMessageFlow(block: Block, { region, blocks }: Part, graph: TurnGraph): boolean {
  const direct = !region.converse && blocks.length === 1 && graph.start.exit.kind === 'jump';
  return direct && block.flow.triggers.some(({ on }) => on === 'message');
}

function hasConverse({ body }: Flow): boolean {
  return hasKind(body, 'converse');
}

function openRegion(head: Block, { list, byHead }: Regions): Region {
  const region = { head, flow: head.flow } as Region;
  region.before = { region, blocks: [] };
  region.after = { region, blocks: [] };
  list.push(region);
  byHead.set(head, region);
  return region;
}
