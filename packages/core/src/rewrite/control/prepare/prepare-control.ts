import type { Rewrite } from '../../../convert/context.ts';
import type { Bot } from '../../../model/bot.ts';
import type { Expression } from '../../../model/expression.ts';
import type { Statement } from '../../../model/statement.ts';
import { mapExpression } from '../../../model/walk-expression.ts';
import { mapBlocks, mapOwnExpressions, mapStatements, someStatement } from '../../../model/walk-statement.ts';
import { callSplitter } from '../call-results.ts';
import {
  bookkeeping,
  botHasKind,
  goToStep,
  isCode,
  mapFlowStatements,
  mapFlows,
  step,
} from '../statements.ts';
import { createWorkshop, type Workshop } from '../workshop.ts';
import { unscopeActions } from './actions.ts';
import { lowerAsks } from './asks.ts';
import { lowerCallVariables, lowerResults } from './call-values.ts';
import { lowerCalls } from './calls.ts';
import { dropTriesAroundCalls, fitTriesToSteps } from './catching.ts';
import { lowerConverses } from './converses.ts';
import { lowerEndings } from './endings.ts';
import { lowerFailure } from './failure.ts';
import { labelMainFlow } from './flow-graph.ts';
import { lowerGreeting } from './greetings.ts';
import { promoteLocals } from './locals.ts';
import { lowerLoops } from './loops.ts';
import { createRouter, fillRouter, withEmptyRouter } from './router.ts';
import { gatherSpokenLoops } from './spoken-loops.ts';
import { dropEvents, gatherMessages, mergeTriggers } from './triggers.ts';
import { lowerDistantReturns, lowerEndsOfFlows } from './unwinding.ts';

type Pass = (bot: Bot, shop: Workshop) => Bot;

/** A jump that names nothing goes to its flow's start, which needs a name before anything is put in front of it. */
function nameRestarts(bot: Bot, shop: Workshop): Bot {
  const isRestart = (node: Statement): boolean =>
    node.kind === 'goto' && node.flow === undefined && node.step === undefined;
  return mapFlows(bot, ({ name, body }) => {
    if (!someStatement(body, isRestart)) return body;
    const top = shop.stepName(`${name}_top`);
    return [
      step(top),
      ...mapStatements(body, (node) => (isRestart(node) ? goToStep(top, bookkeeping(node)) : node)),
    ];
  });
}

/** A prompt outside a converse reaches no model. */
function dropStrayPrompts(bot: Bot): Bot {
  const visit = (block: Statement[]): Statement[] =>
    block.flatMap((node) => {
      if (node.kind !== 'converse') return node.kind === 'prompt' ? [] : mapBlocks(node, visit);
      return { ...node, tools: node.tools.map((tool) => ({ ...tool, body: visit(tool.body) })) };
    });
  return mapFlows(bot, ({ body }) => visit(body));
}

function splitCalls(bot: Bot, shop: Workshop): Bot {
  const split = callSplitter(bot, shop, isCode);
  return mapFlowStatements(bot, (node) => (node.kind === 'call' ? split(node) : node));
}

/** The passes put one node in several places, but types are inferred for each node by its identity. */
function withOwnNodes(bot: Bot): Bot {
  const copy = (root: Expression): Expression => mapExpression(root, (node) => ({ ...node }));
  return mapFlowStatements(bot, (node) => ({ ...mapOwnExpressions(node, copy) }));
}

/** Whether the bot is in the target's own style, so that nothing in it has to be moved from one flow to another. */
export function isOwnTurns(bot: Bot, { control, context }: Workshop): boolean {
  return (
    control.style === 'turns' && context.samePlatform && !botHasKind(bot, 'wait', 'ask', 'step', 'return')
  );
}

function passesFor(bot: Bot, shop: Workshop): Pass[] {
  const { control, context } = shop;
  const router = createRouter(bot, shop);
  const cutsUp = control.style !== 'structured' || !control.calls;
  const scopes = context.profile.variables.lifetimes.includes('call');
  const sharesValues = (current: Bot): boolean =>
    control.calls !== 'full' || (!scopes && current.variables.some(({ lifetime }) => lifetime === 'call'));
  const unlessFull =
    (pass: Pass): Pass =>
    (current) =>
      sharesValues(current) ? pass(current, shop) : current;
  const delegates = control.style === 'turns' && context.samePlatform;
  const passes: (Pass | false)[] = [
    unscopeActions,
    dropEvents,
    !control.calls && dropTriesAroundCalls,
    nameRestarts,
    dropStrayPrompts,
    labelMainFlow,
    control.style === 'stages' && lowerEndings,
    lowerConverses,
    shop.relayed && gatherSpokenLoops,
    cutsUp && splitCalls,
    (current) => lowerLoops(current, shop, cutsUp),
    (current) => lowerAsks(current, shop, router),
    control.style === 'steps' && context.profile.compute.catches === 'anything' && fitTriesToSteps,
    cutsUp && promoteLocals,
    (current) => gatherMessages(current, shop, router),
    (current) => mergeTriggers(current, shop, 'greeting'),
    (current) => mergeTriggers(current, shop, 'event'),
    router.native && ((current) => mergeTriggers(current, shop, 'intent')),
    unlessFull(lowerResults),
    unlessFull(lowerDistantReturns),
    (current) => withEmptyRouter(lowerGreeting(current, shop, router), router),
    // The greeting may leave by a distant return of its own.
    unlessFull(lowerDistantReturns),
    unlessFull(lowerCallVariables),
    !control.calls && !delegates && ((current) => lowerCalls(current, shop, router.name)),
    (current) => fillRouter(current, shop, router),
    lowerFailure,
    control.calls !== undefined && control.endsFlows === false && lowerEndsOfFlows,
  ];
  return passes.filter((pass) => pass !== false);
}

/**
 * Replaces what the target cannot do by simpler statements, before values are lowered.
 * It may use any expression, and it leaves blocks nested, since types are inferred more sharply there.
 */
export const prepareControl: Rewrite = (bot, context) => {
  const shop = createWorkshop(bot, context);
  if ((context.samePlatform && shop.control.keepsOwnForm) || isOwnTurns(bot, shop)) return bot;
  return withOwnNodes(passesFor(bot, shop).reduce((current, pass) => shop.settle(pass(current, shop)), bot));
};
