/** Which handlers a page has, and what follows from an agent's routes as a whole. */
import { type DocumentNode, oncePer } from '@botferry/core/adapter';
import { type Agent, type AgentFlow, textOf } from '../agent.ts';

export const formOf = (page: DocumentNode | undefined): readonly DocumentNode[] =>
  page?.find(['form', 'parameters']).items ?? [];

export const isRequired = (parameter: DocumentNode): boolean => parameter.get('required').data === true;

/** Exports have dots in the events that end a flow, where Google's pages have dashes. */
export const eventOf = (handler: DocumentNode): string =>
  textOf(handler, 'event').replace(/^flow\.(failed|cancelled)\.?/, (found) => found.replaceAll('.', '-'));

const hasIntent = (route: DocumentNode): boolean => textOf(route, 'intent') !== '';
export const hasTarget = (handler: DocumentNode): boolean =>
  ['targetPage', 'targetFlow', 'targetPlaybook'].some((key) => textOf(handler, key) !== '');

export const isGenerative = (handler: DocumentNode): boolean =>
  handler.find(['triggerFulfillment', 'enableGenerativeFallback']).data === true;
export const hasDataStores = (page: DocumentNode): boolean =>
  page.find(['knowledgeConnectorSettings', 'enabled']).data === true;

export const groupsOf = (agent: Agent, flow: AgentFlow, page: DocumentNode): DocumentNode[] =>
  [...page.get('transitionRouteGroups').items, ...page.get('agentTransitionRouteGroups').items].flatMap(
    ({ text = '' }) => flow.groups.get(text) ?? agent.groups.get(text) ?? [],
  );

/** The routes of a page itself, or of a group. */
export const routesIn = oncePer((holder: DocumentNode) => {
  const { items } = holder.get('transitionRoutes');
  return { byIntent: items.filter(hasIntent), byCondition: items.filter((route) => !hasIntent(route)) };
});

/** The routes of a page or of a flow's start page: its own, and then those of its groups. */
export const routesOf = (
  agent: Agent,
  flow: AgentFlow,
  page: DocumentNode,
  kind: 'byIntent' | 'byCondition',
): DocumentNode[] => [page, ...groupsOf(agent, flow, page)].flatMap((holder) => routesIn(holder)[kind]);

export const repromptsOf = (parameter: DocumentNode): readonly DocumentNode[] =>
  parameter.find(['fillBehavior', 'repromptEventHandlers']).items;

export const eventHandlersOf = (flow: AgentFlow): DocumentNode[] =>
  [flow.node, ...flow.pages.values()].flatMap((page) => [
    ...page.get('eventHandlers').items,
    ...formOf(page).flatMap(repromptsOf),
  ]);

/** An intent that leads to a flow is also matched by that flow's own route for it. */
export function propagates(agent: Agent, handler: DocumentNode): boolean {
  const [target, intent] = [agent.flows.get(textOf(handler, 'targetFlow')), textOf(handler, 'intent')];
  return (
    !!target &&
    intent !== '' &&
    routesOf(agent, target, target.node, 'byIntent').some((route) => textOf(route, 'intent') === intent)
  );
}

/** What a flow's handlers lead to, and what leads to it. */
export interface Targets {
  pages: Set<string>;
  isCalled: boolean;
  isPropagated: boolean;
}

const leavingIn = oncePer((holder: DocumentNode) => holder.get('transitionRoutes').items.filter(hasTarget));

export const targetsOf = oncePer((agent: Agent): Map<string, Targets> => {
  const targets = new Map(
    [...agent.flows.keys()].map((name) => [
      name,
      { pages: new Set<string>(), isCalled: false, isPropagated: false },
    ]),
  );
  for (const flow of agent.flows.values()) {
    const holders = [flow.node, ...flow.pages.values()].flatMap((page) => [
      page,
      ...groupsOf(agent, flow, page),
    ]);
    for (const handler of [...[...new Set(holders)].flatMap(leavingIn), ...eventHandlersOf(flow)]) {
      targets.get(flow.name)?.pages.add(textOf(handler, 'targetPage'));
      const called = targets.get(textOf(handler, 'targetFlow'));
      if (!called) continue;
      called.isCalled = true;
      called.isPropagated ||= propagates(agent, handler);
    }
  }
  return targets;
});
