import { accessOf, usesOf } from '../../../analysis/access.ts';
import { inferTypes } from '../../../analysis/infer.ts';
import { isOnly, Kind } from '../../../analysis/shape.ts';
import type { Bot, Flow, Trigger, Variable } from '../../../model/bot.ts';
import { literal, originsOf } from '../../../model/build.ts';
import { absorbing, IMPLIED, newFlow } from '../../../model/build-statement.ts';
import type { Expression } from '../../../model/expression.ts';
import { mapOperands, someExpression } from '../../../model/walk-expression.ts';
import { mapBotExpressions } from '../../../model/walk-statement.ts';
import { isGiven } from '../../given.ts';
import type { Workshop } from '../../workshop.ts';
import { enter, flowGraph, reachable, startsAfresh } from './flow-graph.ts';
import { callRouter, hasIntents, type Route, routesItself, routesOf, tryRoutes } from './router.ts';

export function without(bot: Bot, drops: (trigger: Trigger) => boolean): Flow[] {
  return bot.flows.map((flow) =>
    flow.triggers.some(drops)
      ? absorbing(
          { ...flow, triggers: flow.triggers.filter((trigger) => !drops(trigger)) },
          flow.triggers.filter(drops),
        )
      : flow,
  );
}

const isPlain = (routes: Route[]): boolean => routes.length === 1 && !routes[0]?.trigger.condition;

const SIMPLE = /^(?:literal|variable|equality|order|truthy|not|logical|coalesce)$/;

/** Whether the platform can test the trigger's condition: nothing has to run first, and no helper is needed. */
export function keepsCondition(
  { on, condition }: Trigger,
  bot: Bot,
  { control, context }: Workshop,
): boolean {
  if (!control.triggerConditions || on !== 'intent' || !condition) return false;
  const { reads } = accessOf(condition.when);
  const isReady = (node: Variable): boolean => {
    const { name, role, lifetime, computed, fallback, bound } = node;
    const own = role && context.profile.variables.builtIns[role];
    if (computed || fallback || bound) return false;
    if (role)
      return !!own && (own.lifetime ?? 'conversation') === lifetime && !usesOf(bot).get(name)?.writes.length;
    const isOne = (kinds: number): boolean => isOnly(inferTypes(bot).variable(name), kinds | Kind.absent);
    return /conversation|user/.test(lifetime) && [Kind.text, Kind.number, Kind.boolean].some(isOne);
  };
  return (
    !someExpression(condition.when, ({ kind }) => !SIMPLE.test(kind)) &&
    bot.variables.every((node) => !reads.has(node.name) || isReady(node))
  );
}

/** Other flows may look for an event's value too, and now never find one. */
function withoutEventValues(bot: Bot): Bot {
  const settle = (node: Expression): Expression => {
    if (node.kind === 'coalesce' && isGiven(node.left, 'event')) return settle(node.right);
    return isGiven(node, 'event') ? literal() : mapOperands(node, settle);
  };
  return mapBotExpressions(bot, settle);
}

/** A flow that only an event can reach is left out with its trigger. */
export function dropEvents(
  bot: Bot,
  { context, leaveUnreached }: Workshop,
  drops = (_: Trigger): boolean => true,
): Bot {
  const isDropped = (trigger: Trigger): boolean => trigger.on === 'event' && drops(trigger);
  const events = [...routesOf(bot, 'event').values()].flat().filter(({ trigger }) => isDropped(trigger));
  if (events.length === 0) return bot;
  for (const { trigger } of events) {
    context.lose(trigger, {
      status: 'dropped',
      code: 'event-trigger',
      message: `${context.title} cannot start a flow by such an event, so ${trigger.name ? `"${trigger.name}"` : 'an event'} starts nothing.`,
      remedy: 'Have the channel send a message in its place, and start the flow by an intent.',
      patch: { kind: 'drop' },
    });
    if (trigger.condition) leaveUnreached(originsOf(trigger.condition));
  }
  const { next } = flowGraph(bot);
  const live = reachable(
    bot.flows
      .filter((flow) => startsAfresh(flow, bot) || !flow.triggers.every(isDropped))
      .map(({ name }) => name),
    next,
  );
  const served = reachable(
    events.map(({ flow }) => flow.name),
    next,
  );
  const others = bot.flows.filter(({ name }) => !served.has(name)).map(({ name }) => name);
  const kept = reachable([...live, ...others], next);
  for (const flow of bot.flows) {
    if (kept.has(flow.name)) continue;
    context.lose(flow, {
      status: 'dropped',
      code: 'event-trigger',
      message: `Only an event leads to ${flow.name}, so it is left out.`,
      remedy: 'Give the flow an intent in the source, and convert again.',
      patch: { kind: 'drop' },
    });
  }
  const flows = bot.flows
    .filter(({ name }) => kept.has(name))
    .map((flow) => ({ ...flow, triggers: flow.triggers.filter((one) => !isDropped(one)) }));
  const isLeft = flows.some(({ triggers }) => triggers.some(({ on, offered }) => on === 'event' && !offered));
  return isLeft ? { ...bot, flows } : withoutEventValues({ ...bot, flows });
}

/** Leaves one plain trigger of a kind for each name, by a flow that tries the conditions. */
function mergeKind(bot: Bot, shop: Workshop, on: Trigger['on']): Bot {
  const stays = ([only, more]: Route[]): boolean =>
    !!only && !more && keepsCondition(only.trigger, bot, shop);
  const merged = [...routesOf(bot, on)].filter(([, routes]) => !isPlain(routes) && !stays(routes));
  if (merged.length === 0) return bot;
  const fallback = on === 'intent' ? routesOf(bot, 'message').get('')?.[0]?.flow : undefined;
  const choosers = merged.map(([name, routes]): Flow => {
    const open = routes.every(({ trigger }) => trigger.condition);
    const body = [
      ...tryRoutes(routes, (flow) => [enter(flow)]),
      ...(open && fallback ? [enter(fallback)] : []),
    ];
    const flow = newFlow(
      shop.flowName(`On_${name || on}`),
      `Chooses the flow for ${name || `the ${on}`}`,
      body,
    );
    return { ...flow, triggers: [name ? { ...IMPLIED, on, name } : { ...IMPLIED, on }] };
  });
  const names = new Set(merged.map(([name]) => name));
  return {
    ...bot,
    flows: [...without(bot, (node) => node.on === on && names.has(node.name ?? '')), ...choosers],
  };
}

export function mergeTriggers(bot: Bot, shop: Workshop): Bot {
  const kinds: Trigger['on'][] = routesItself(shop) ? ['greeting', 'event', 'intent'] : ['greeting', 'event'];
  return kinds.reduce((merged, on) => mergeKind(merged, shop, on), bot);
}

/** Leaves one flow that takes every message, and that tries the intents if the target cannot. */
export function gatherMessages(given: Bot, shop: Workshop): Bot {
  // The platform's step starts a flow without any condition.
  const bot =
    shop.control.routerStep && hasIntents(given)
      ? mergeKind(mergeKind(given, shop, 'message'), shop, 'intent')
      : given;
  const byIntent = !routesItself(shop) && hasIntents(bot) ? [callRouter(shop)] : [];
  const routes = routesOf(bot, 'message').get('') ?? [];
  const fits =
    routes.length === 0 ? routesItself(shop) && shop.control.triggers?.includes('greeting') : isPlain(routes);
  if (byIntent.length === 0 && fits) return bot;
  const body = [...byIntent, ...tryRoutes(routes, (flow) => [enter(flow)])];
  const start = newFlow(shop.flowName('Start'), 'Takes every message that no question waits for', body);
  return {
    ...bot,
    flows: [
      { ...start, triggers: [{ ...IMPLIED, on: 'message' }] },
      ...without(bot, ({ on }) => on === 'message'),
    ],
  };
}
