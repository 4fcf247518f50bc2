/** Turns plain calls of flows into jumps, for a target that has no calls. Nothing is inlined, so nothing grows. */
import type { Bot } from '../../../model/bot.ts';
import { literal } from '../../../model/build.ts';
import type { Expression } from '../../../model/expression.ts';
import type { CallFlow, Statement } from '../../../model/statement.ts';
import { mapBlocks, mapStatements } from '../../../model/walk-statement.ts';
import {
  bookkeeping,
  branch,
  choose,
  clear,
  goToFlow,
  goToStep,
  IMPLIED,
  mapFlows,
  neverEnds,
  set,
  setTo,
  step,
} from '../statements.ts';
import { remembered, TEXT, type Workshop } from '../workshop.ts';
import { dropTop, pushOnto, topOf } from './call-values.ts';
import {
  atFreshStart,
  cyclesOf,
  enter,
  flowGraph,
  groupsOf,
  reachable,
  reversed,
  startsAfresh,
} from './flow-graph.ts';

/** Where a call comes back to. */
interface Site {
  caller: string;
  step: string;
}

/** A call with nothing after it needs no way back. */
function withTailJumps(block: Statement[], atEnd: boolean, jump: (node: CallFlow) => Statement): Statement[] {
  return block.flatMap((node, index): Statement | Statement[] => {
    const next = block[index + 1];
    const last = next ? next.kind === 'return' : atEnd;
    if (node.kind === 'callFlow' && last) return jump(node);
    if (node.kind === 'step') return { ...node, body: withTailJumps(node.body, last, jump) };
    if (node.kind !== 'if') return node;
    const branches = node.branches.map((arm) => ({ ...arm, then: withTailJumps(arm.then, last, jump) }));
    return {
      ...node,
      branches,
      ...(node.otherwise && { otherwise: withTailJumps(node.otherwise, last, jump) }),
    };
  });
}

/** `kept` names a flow that is yet to be filled. It must not join the group of a caller. */
export function lowerCalls(original: Bot, shop: Workshop, kept: string | undefined): Bot {
  const flows = new Map(original.flows.map((flow) => [flow.name, flow]));
  const jumpTo = (node: CallFlow): Statement => {
    const callee = flows.get(node.flow);
    return callee ? enter(callee, bookkeeping(node)) : goToFlow(node.flow, bookkeeping(node));
  };
  const bot = mapFlows(original, ({ body }) =>
    withTailJumps(body, true, (node) => (node.flow === kept ? node : jumpTo(node))),
  );

  const graph = flowGraph(bot);
  const gotos = (name: string): Iterable<string> => graph.gotos.get(name) ?? [];
  const groups = groupsOf(bot, graph);
  const groupOf = (flow: string): string => groups.get(flow) ?? flow;
  const callers = reversed(graph.calls.keys(), (name) => graph.calls.get(name) ?? []);
  const membersOf = reversed(graph.calls.keys(), (name) => [groupOf(name)]);
  const cycles = cyclesOf([...new Set(groups.values())], (group) =>
    membersOf(group).flatMap((name) => [...(graph.calls.get(name) ?? [])].map(groupOf)),
  );
  const fresh = reachable(
    bot.flows.filter((flow) => startsAfresh(flow, bot)).map(({ name }) => name),
    gotos,
  );

  const [sitesByCallee, siteOf] = [new Map<string, Site[]>(), new Map<Statement, Site>()];
  const mark = (block: Statement[], caller: string, within?: string): Statement[] =>
    block.map((node) => {
      const name = node.kind === 'step' && !node.implied ? node.name : within;
      if (node.kind !== 'callFlow') return mapBlocks(node, (inner) => mark(inner, caller, name));
      const wish = node.implied && within ? `${within}_again` : `after_${within ?? node.flow}`;
      const [site, copy] = [{ caller, step: shop.stepName(wish) }, { ...node }];
      remembered(sitesByCallee, node.flow, () => []).push(site);
      siteOf.set(copy, site);
      return copy;
    });
  const marked = mapFlows(bot, ({ name, body }) => mark(body, name));
  const waysBack = new Map<string, Site[]>();
  for (const [callee, sites] of sitesByCallee)
    for (const name of reachable([callee], gotos))
      for (const site of sites) remembered(waysBack, name, () => []).push(site);
  const unsure = [...waysBack].filter(([name, sites]) => sites.length > 1 || fresh.has(name));
  const addresses = new Map<string, Expression>();
  for (const [name] of unsure) {
    const owner = membersOf(groupOf(name)).find((member) => callers(member).length > 0) ?? name;
    remembered(addresses, groupOf(name), () =>
      shop.declare(`${owner}_returns_to`, TEXT, `The step that goes on when ${owner} is done`),
    );
  }

  const beneath = new Map<string, Set<string>>();
  /** The flows that can run while a call of the group waits to come back. Only their calls must save its address. */
  const runsUnder = (group: string): Set<string> =>
    remembered(beneath, group, () =>
      reachable(
        membersOf(group).filter((name) => callers(name).length > 0),
        graph.next,
      ),
    );
  const jumpAndReturn = (node: CallFlow, site: Site): Statement[] => {
    const [jump, label] = [jumpTo(node), step(site.step)];
    const address = addresses.get(groupOf(node.flow));
    if (!address) return [jump, label];
    if (cycles.get(groupOf(node.flow)) !== cycles.get(groupOf(site.caller)))
      return [setTo(address, site.step), jump, label];
    if (!runsUnder(groupOf(node.flow)).has(site.caller))
      return [setTo(address, site.step), jump, label, clear(address)];
    const stack = shop.shared(
      'return_stack',
      { kind: 'list', of: TEXT },
      'Where the calls that wait for others go on',
    );
    const saved = pushOnto(stack, { kind: 'coalesce', left: address, right: literal('') }, shop);
    return [
      ...saved,
      setTo(address, site.step),
      jump,
      label,
      set(address, topOf(stack, shop)),
      dropTop(stack, shop),
    ];
  };
  const goBack = (flow: string, sites: Site[]): Statement[] => {
    const back = ({ caller, step: name }: Site): Statement[] => [
      caller === flow ? goToStep(name) : { ...IMPLIED, kind: 'goto', flow: caller, step: name },
    ];
    const address = addresses.get(groupOf(flow));
    const sure = fresh.has(flow) ? undefined : sites.at(-1);
    const tested = (sure ? sites.slice(0, -1) : sites).map((site) =>
      branch(shop.forms.equals(address as Expression, literal(site.step)), back(site)),
    );
    return choose(tested, sure && back(sure));
  };
  const lowered = mapFlows(marked, ({ name, body }) => {
    const sites = waysBack.get(name);
    const exit = sites && shop.stepName(`${name}_done`);
    let returns = !neverEnds(body);
    const jumping = mapStatements(body, (node) => {
      if (node.kind === 'callFlow') return jumpAndReturn(node, siteOf.get(node) as Site);
      if (node.kind !== 'return' || !exit) return node;
      returns = true;
      return goToStep(exit, bookkeeping(node));
    });
    return sites && exit && returns ? [...jumping, step(exit, goBack(name, sites))] : jumping;
  });
  return atFreshStart(lowered, shop, ({ name }) => {
    const address = addresses.get(groupOf(name));
    return address ? [clear(address)] : [];
  });
}
