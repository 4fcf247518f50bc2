/** In the graph of a turn, makes the hub of a bot's interruptions its router. */
import { accessOf } from '../../../analysis/access.ts';
import type { Bot } from '../../../model/bot.ts';
import { literal, variable } from '../../../model/build.ts';
import { IMPLIED, serving, set, setTo } from '../../../model/build-statement.ts';
import type { Expression } from '../../../model/expression.ts';
import { namer } from '../../../model/namer.ts';
import type { Tool } from '../../../model/statement.ts';
import { isHarmless } from '../../expressions.ts';
import type { Workshop } from '../../workshop.ts';
import { introducedConverse, promptLine } from '../introduced.ts';
import { reachable } from '../prepare/flow-graph.ts';
import { CLASSIFY } from '../wording.ts';
import { answering, readsAny, type Ways } from './dispatch.ts';
import { type Arm, type Block, successors, type ToolEdge } from './graph.ts';

export const hubOf = (blocks: Block[], { context: { hub } }: Workshop): Block | undefined =>
  hub && blocks.find(({ step }) => step?.name === hub.steps.offer);

function pastEmpty(start: Block, end: Block): Block {
  const passed = new Set<Block>();
  let block = start;
  for (
    ;
    block !== end && !passed.has(block) && block.code.length === 0 && block.exit.kind === 'jump';
    block = block.exit.to
  )
    passed.add(block);
  return block;
}

/** A wait whose message goes straight to the hub is known by the name of its site, so that the start can note that for them all. */
export function mergeSites({ blocks, start, resumptions }: Ways, shop: Workshop): void {
  const [hub, holder] = [hubOf(blocks, shop), shop.context.hub?.interrupted];
  if (!hub || !holder) return;
  const sites = new Set(shop.context.hub?.ways.map(({ name }) => name));
  const fresh = namer([...sites, ...resumptions.map(({ key }) => key)]);
  for (const resumption of resumptions) {
    const { code, exit } = pastEmpty(resumption.to, hub);
    const [only, ...rest] = code;
    const isSite = only?.kind === 'set' && accessOf(code).writes.has(holder.name) && rest.length === 0;
    if (isSite && only.value.kind === 'literal' && exit.kind === 'jump' && pastEmpty(exit.to, hub) === hub)
      Object.assign(resumption, { key: String(only.value.value), to: hub });
    else if (sites.has(resumption.key)) resumption.key = fresh(resumption.key);
  }
  if (resumptions.some(({ to }) => to === hub)) start.code.push(set({ ...holder }, answering(shop)));
}

/** What is left of a test once the intent is known. */
function under(test: Expression, holder: string, intent: string | null): Expression | boolean {
  if (
    test.kind === 'equality' &&
    test.left.kind === 'variable' &&
    test.left.name === holder &&
    test.right.kind === 'literal'
  )
    return ((test.right.value ?? null) === intent) === (test.operator === '==');
  if (test.kind !== 'logical') return test;
  const [left, right] = [under(test.left, holder, intent), under(test.right, holder, intent)];
  const decides = test.operator === 'or';
  if (typeof left === 'boolean') return left === decides ? left : right;
  if (typeof right !== 'boolean') return { ...test, left, right };
  return right !== decides ? left : isHarmless(left) ? right : { ...test, left, right: literal(right) };
}

interface Route {
  arms: Arm[];
  to: Block;
}

/** Follows the hub's tests for one intent, and keeps those that it does not settle. */
function routeOf(first: Block, holder: string, intent: string | null): Route {
  const arms: Arm[] = [];
  for (let block = first; ; ) {
    const { code, exit } = block;
    if (code.length > 0 || (exit.kind !== 'jump' && exit.kind !== 'branch')) return { arms, to: block };
    const tests = exit.kind === 'branch' ? exit.arms : [];
    const concerns = tests.some(({ condition }) => accessOf(condition.when).reads.has(holder));
    if (block.flow !== first.flow || (exit.kind === 'branch' && !concerns)) return { arms, to: block };
    for (const { condition, to } of tests) {
      const when = under(condition.when, holder, intent);
      if (when === true) return { arms, to };
      if (when !== false) arms.push({ condition: { ...serving(condition), when }, to });
    }
    block = exit.to;
  }
}

/**
 * Has the model name the intent at the hub. Where the intent all but settles the handler, its tool leads there, and is offered
 * only while that handler is active.
 */
export function routeAtHub(
  hub: Block,
  tools: Map<string, Tool>,
  holder: string,
  { blocks, bot }: { blocks: Block[]; bot: Bot },
  shop: Workshop,
): void {
  const { flow } = hub;
  const add = (block: Omit<Block, 'flow'>): Block => {
    const added = { ...block, flow };
    blocks.push(added);
    return added;
  };
  const tests = add({ step: hub.step, code: hub.code, exit: hub.exit });
  const routes = new Map([...tools.keys(), null].map((intent) => [intent, routeOf(tests, holder, intent)]));
  const isDirect = [...routes.values()].every(({ arms }) => arms.length <= 1);
  const routeFor = (intent: string | null): Route =>
    (isDirect && routes.get(intent)) || { arms: [], to: tests };
  const exitAlong = ({ arms, to }: Route): Block['exit'] =>
    arms.length > 0 ? { kind: 'branch', node: IMPLIED, arms, to } : { kind: 'jump', to };
  const other = routes.get(null) as Route;
  const end = pastEmpty(other.to, hub);
  const handling = ({ arms }: Route): Arm[] => arms.filter(({ to }) => pastEmpty(to, hub) !== end);
  const isRead = [...reachable([end], successors)].some((block) => readsAny(block, new Set([holder]), bot));
  const hides = !isRead && handling(other).length === 0;
  const edges = [...tools].map(([intent, tool]): ToolEdge => {
    const route = routes.get(intent) as Route;
    const [arm, ...others] = hides && pastEmpty(route.to, hub) === end ? handling(route) : [];
    const guard = arm && others.length === 0 && isHarmless(arm.condition.when) ? arm.condition : undefined;
    const exit = arm && guard && isDirect ? exitAlong({ arms: [], to: arm.to }) : exitAlong(routeFor(intent));
    return {
      tool: guard ? { ...tool, guard } : tool,
      to: add({ code: [setTo(variable(holder), intent)], exit }),
    };
  });
  const statement = introducedConverse(
    shop,
    [promptLine(shop, CLASSIFY)],
    edges.map(({ tool }) => tool),
  );
  hub.code = [];
  hub.exit = {
    kind: 'converse',
    statement,
    tools: edges,
    to: add({ code: [], exit: exitAlong(routeFor(null)) }),
  };
}
