/** Flows as a graph of blocks, each of which runs straight through to one exit. */
import type { Flow } from '../../../model/bot.ts';
import type { Node } from '../../../model/node.ts';
import type { Condition, Converse, Statement, Step, Tool, Try } from '../../../model/statement.ts';
import { visitStatements } from '../../../model/walk-statement.ts';
import { bookkeeping, RETURN, usesGiven } from '../statements.ts';
import { remembered } from '../workshop.ts';

export interface Arm {
  condition: Condition;
  to: Block;
}

export interface ToolEdge {
  tool: Tool;
  to: Block;
}

export type Exit =
  /** `by` is the goto, if there was one. */
  | { kind: 'jump'; to: Block; by?: Node }
  | { kind: 'branch'; node: Node; arms: Arm[]; to: Block }
  | { kind: 'effect'; statement: Statement; to: Block }
  /** A question whose attempts can run out. */
  | { kind: 'limited'; statement: Statement; exhausted: Block; to: Block }
  /** A tool that comes back jumps to the block of its converse, which holds no code. */
  | { kind: 'converse'; statement: Converse; tools: ToolEdge[]; to: Block }
  | { kind: 'leave'; statement: Statement };

/** Where an error goes. `first` reads the error, and so has to run in the handler itself. */
export interface Catch {
  node: Try;
  first: Statement[];
  to: Block;
}

export interface Block {
  flow: Flow;
  /** The step that starts here. */
  step?: Step;
  /** The author's step that it lies in. */
  within?: string;
  /** The first block of the tool whose body it lies in. */
  tool?: Block;
  catches?: Catch;
  code: Statement[];
  exit: Exit;
}

export interface Graph {
  /** In the order of the source. */
  blocks: Block[];
  entries: Map<string, Block>;
}

export interface GraphOptions {
  /** What can stay inside a block. */
  isStraight(node: Statement): boolean;
  /** A jump to another flow is an edge, not a way out. */
  joinsFlows: boolean;
  /** A tool that needs no blocks. */
  keepsTool?(tool: Tool): boolean;
}

export function successors({ exit, catches }: Block): Block[] {
  const handler = catches ? [catches.to] : [];
  switch (exit.kind) {
    case 'leave':
      return handler;
    case 'branch':
      return [...exit.arms.map(({ to }) => to), exit.to, ...handler];
    case 'limited':
      return [exit.exhausted, exit.to, ...handler];
    case 'converse':
      return [...exit.tools.map(({ to }) => to), exit.to, ...handler];
    default:
      return [exit.to, ...handler];
  }
}

export function redirect(block: Block, change: (to: Block) => Block): void {
  const { exit, catches } = block;
  if (catches) catches.to = change(catches.to);
  if (exit.kind === 'leave') return;
  exit.to = change(exit.to);
  if (exit.kind === 'limited') exit.exhausted = change(exit.exhausted);
  const edges = exit.kind === 'branch' ? exit.arms : exit.kind === 'converse' ? exit.tools : [];
  for (const edge of edges) edge.to = change(edge.to);
}

export function countWaysIn(blocks: Iterable<Block>): Map<Block, number> {
  const counts = new Map<Block, number>();
  for (const block of blocks) for (const to of successors(block)) counts.set(to, (counts.get(to) ?? 0) + 1);
  return counts;
}

export function emptyBlock(flow: Flow): Block {
  return { flow, code: [], exit: { kind: 'leave', statement: RETURN } };
}

interface Scope extends Pick<Block, 'within' | 'tool' | 'catches'> {
  loop?: { next: Block; end: Block };
}

interface Builder extends GraphOptions {
  flow: Flow;
  blocks: Block[];
  current: Block;
  /** The block of a step, or of a flow's start. Nothing, if there is no such place. */
  place(flow: string, step?: string): Block | undefined;
}

/** Makes `block` the one that statements go into. */
function open(builder: Builder, block: Block, { within, tool, catches }: Scope): Block {
  builder.current = Object.assign(block, { within, tool, catches });
  builder.blocks.push(block);
  return block;
}

function fallInto(builder: Builder, block: Block, scope: Scope): Block {
  builder.current.exit = { kind: 'jump', to: block };
  return open(builder, block, scope);
}

function close(builder: Builder, exit: Exit, scope: Scope, next = emptyBlock(builder.flow)): void {
  builder.current.exit = exit;
  open(builder, next, scope);
}

/** Builds a block of statements on its own, from `start` to a jump to `end`. */
function addAside(builder: Builder, body: Statement[], start: Block, end: Block, scope: Scope): void {
  open(builder, start, scope);
  addAll(builder, body, scope);
  builder.current.exit = { kind: 'jump', to: end };
}

function addConverse(builder: Builder, node: Converse, scope: Scope): void {
  const fresh = (): Block => emptyBlock(builder.flow);
  const [top, end] = [fallInto(builder, fresh(), scope), fresh()];
  const tools = node.tools
    .filter((tool) => !builder.keepsTool?.(tool))
    .map((tool) => ({ tool, to: fresh() }));
  top.exit = { kind: 'converse', statement: node, tools, to: end };
  for (const { tool, to } of tools)
    addAside(builder, tool.body, to, top, { ...scope, tool: to, within: tool.name });
  open(builder, end, scope);
}

function addTry(builder: Builder, node: Try, scope: Scope): void {
  const [handler, end] = [emptyBlock(builder.flow), emptyBlock(builder.flow)];
  const cut = node.handler.findLastIndex((inner) => usesGiven([inner], 'error')) + 1;
  const inside = { ...scope, catches: { node, first: node.handler.slice(0, cut), to: handler } };
  fallInto(builder, emptyBlock(builder.flow), inside);
  addAll(builder, node.body, inside);
  builder.current.exit = { kind: 'jump', to: end };
  addAside(builder, node.handler.slice(cut), handler, end, scope);
  open(builder, end, scope);
}

function addGoto(builder: Builder, node: Statement & { kind: 'goto' }, scope: Scope): void {
  const within = node.flow === undefined || builder.joinsFlows;
  const to = within ? builder.place(node.flow ?? builder.flow.name, node.step) : undefined;
  if (within && !to) {
    const reason = `There is no ${node.step === undefined ? `flow "${node.flow}"` : `step "${node.step}"`}.`;
    builder.current.code.push({
      ...bookkeeping(node),
      kind: 'fail',
      message: { kind: 'literal', value: reason },
    });
  }
  close(
    builder,
    to ? { kind: 'jump', to, by: node } : { kind: 'leave', statement: within ? RETURN : node },
    scope,
  );
}

function add(builder: Builder, node: Statement, scope: Scope): void {
  const fresh = (): Block => emptyBlock(builder.flow);
  const end = fresh();
  switch (node.kind) {
    case 'step': {
      const inside = node.implied ? scope : { ...scope, within: node.name };
      const named = builder.place(builder.flow.name, node.name);
      fallInto(builder, named && !named.step ? named : end, inside).step = node;
      return addAll(builder, node.body, inside);
    }
    case 'if': {
      const arms = node.branches.map(({ then: _, ...condition }) => ({ condition, to: fresh() }));
      const otherwise = node.otherwise ? fresh() : end;
      builder.current.exit = { kind: 'branch', node: bookkeeping(node), arms, to: otherwise };
      for (const [index, { to }] of arms.entries())
        addAside(builder, node.branches[index]?.then ?? [], to, end, scope);
      if (node.otherwise) addAside(builder, node.otherwise, otherwise, end, scope);
      return void open(builder, end, scope);
    }
    case 'while': {
      const [top, body, next] = [fallInto(builder, fresh(), scope), fresh(), fresh()];
      top.exit = {
        kind: 'branch',
        node: bookkeeping(node),
        arms: [{ condition: node.condition, to: body }],
        to: end,
      };
      addAside(builder, node.body, body, next, { ...scope, loop: { next, end } });
      addAside(builder, node.advance ?? [], next, top, scope);
      return void open(builder, end, scope);
    }
    case 'break':
    case 'continue':
      return close(
        builder,
        { kind: 'jump', to: scope.loop?.[node.kind === 'break' ? 'end' : 'next'] ?? end },
        scope,
        end,
      );
    case 'goto':
      return addGoto(builder, node, scope);
    case 'return':
    case 'end':
      return close(builder, { kind: 'leave', statement: node }, scope);
    case 'converse':
      return addConverse(builder, node, scope);
    case 'try':
      return addTry(builder, node, scope);
    default: {
      if (node.kind !== 'ask' || !node.exhausted?.length)
        return close(builder, { kind: 'effect', statement: node, to: end }, scope, end);
      const exhausted = fresh();
      builder.current.exit = { kind: 'limited', statement: node, exhausted, to: end };
      addAside(builder, node.exhausted, exhausted, end, scope);
      return void open(builder, end, scope);
    }
  }
}

function addAll(builder: Builder, block: Statement[], scope: Scope): void {
  for (const node of block) {
    if (builder.isStraight(node)) builder.current.code.push(node);
    else add(builder, node, scope);
  }
}

export function buildGraph(flows: Flow[], options: GraphOptions): Graph {
  const entries = new Map(flows.map((flow) => [flow.name, emptyBlock(flow)]));
  const steps = new Map<string, Block>();
  for (const flow of flows) {
    visitStatements(flow.body, (node) => {
      if (node.kind === 'step') remembered(steps, `${flow.name}\n${node.name}`, () => emptyBlock(flow));
    });
  }
  const place: Builder['place'] = (flow, step) =>
    step === undefined ? entries.get(flow) : steps.get(`${flow}\n${step}`);
  const blocks: Block[] = [];
  for (const flow of flows) {
    const entry = entries.get(flow.name) as Block;
    const builder: Builder = { ...options, flow, blocks, current: entry, place };
    open(builder, entry, {});
    addAll(builder, flow.body, {});
  }
  return { blocks, entries };
}

/** Leads every edge past the empty blocks that only jump on, unless they are `kept`. Gives what stands for a block now. */
export function skipEmptyBlocks(blocks: Block[], kept: (block: Block) => boolean): (block: Block) => Block {
  const resolved = new Map<Block, Block>();
  const resolve = (start: Block): Block => {
    const passed = new Set<Block>();
    let block = start;
    while (
      !resolved.has(block) &&
      !passed.has(block) &&
      block.code.length === 0 &&
      block.exit.kind === 'jump' &&
      !kept(block)
    ) {
      passed.add(block);
      block = block.exit.to;
    }
    const end = resolved.get(block) ?? block;
    for (const skipped of passed) resolved.set(skipped, end);
    return end;
  };
  for (const block of blocks) resolve(block);
  for (const block of blocks) redirect(block, resolve);
  return resolve;
}
