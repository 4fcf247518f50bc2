import { type Inference, inferTypes } from '../../../analysis/infer.ts';
import type { Bot, FailurePolicy } from '../../../model/bot.ts';
import { declare } from '../../../model/build.ts';
import type { Expression } from '../../../model/expression.ts';
import type { Statement } from '../../../model/statement.ts';
import { mapStatements, someStatement } from '../../../model/walk-statement.ts';
import {
  botHasKind,
  hasKind,
  IMPLIED,
  mapFlows,
  newFlow,
  replaceGiven,
  set,
  setTo,
  when,
} from '../statements.ts';
import { BOOLEAN, remembered, TEXT, type Workshop } from '../workshop.ts';
import { catchingWithin } from './catching.ts';
import { flowGraph, reachable } from './flow-graph.ts';
import { restarter } from './router.ts';

const ERROR: Expression = { kind: 'given', name: 'error' };
const ERROR_FIELDS = ['message', 'cause', 'action'];

/** Wraps every flow in a handler that starts the failure flow, which reads the error from variables. */
function catchEverywhere(bot: Bot, name: string, shop: Workshop): Bot {
  const target = bot.flows.find((flow) => flow.name === name);
  if (!target) return bot;
  const { forms } = shop;
  const holders = new Map<string, Expression>();
  const holderOf = (key: string): Expression =>
    remembered(holders, key, () => shop.declare(`error_${key}`, TEXT, `The last error's ${key}`));
  const reading = mapFlows(bot, ({ body }) =>
    replaceGiven(body, 'error', (key) => {
      if (key !== undefined) return ERROR_FIELDS.includes(key) ? holderOf(key) : undefined;
      return {
        kind: 'record',
        fields: ERROR_FIELDS.map((field) => ({ name: field, value: holderOf(field) })),
      };
    }),
  );

  // A second error in one turn is not caught. If the failure flow stands alone, it is enough not to wrap it.
  const graph = flowGraph(bot);
  const within = reachable([name], graph.next);
  const led = target.triggers.length > 0 || bot.flows.some((flow) => graph.next(flow.name).includes(name));
  const alone = within.size === 1 && !led && !hasKind(target.body, 'ask', 'wait', 'converse');
  const start = restarter(bot, shop);
  const gate = alone
    ? undefined
    : newFlow(shop.flowName('On_error'), 'Starts the failure flow, once in a turn', []);
  if (gate) {
    const description = 'Set for the rest of a turn in which the failure flow has started';
    const failing = shop.add(declare('failing', BOOLEAN, { description, lifetime: 'turn' }));
    const again: Statement = { ...IMPLIED, kind: 'fail', message: holderOf('message') };
    gate.body = [when(forms.isPresent(failing), [again]), setTo(failing, true), ...start(target)];
  }
  const handler = [
    ...[...holders].map(([key, holder]) => set(holder, forms.member(ERROR, key))),
    ...start(gate ?? target),
  ];
  let inferred: Inference | undefined;
  const inference = (): Inference => {
    inferred ??= inferTypes(reading);
    return inferred;
  };
  const wrapped = mapFlows(reading, (flow) =>
    alone && flow.name === name ? flow.body : catchingWithin(flow.body, handler, inference, shop),
  );
  return gate ? { ...wrapped, flows: [...wrapped.flows, gate] } : wrapped;
}

function report(
  policy: FailurePolicy,
  causes: [code: string, message: string, remedy: string][],
  { context }: Workshop,
): void {
  for (const [code, message, remedy] of causes)
    context.lose(context.source, {
      status: 'approximate',
      code,
      message,
      remedy,
      patch: { kind: 'substitute', failure: policy },
    });
}

/** Brings the bot to the target's way with errors, and reports what differs. */
export function lowerFailure(bot: Bot, shop: Workshop): Bot {
  const { control, context } = shop;
  const { title } = context;
  const { flow, losesReply: lost = false } = bot.failure ?? {};
  // What was appended to a reply is not relayed after an error.
  const losesReply = control.losesReply === true || (shop.relayed && botHasKind(bot, 'say'));
  const isRecorded = (node: Statement): boolean => node.kind === 'try' && node.recorded === true;
  const catchesLogged = bot.flows.some(({ body }) => someStatement(body, isRecorded));
  const lowersFlow =
    flow !== undefined && (!control.failureFlow || catchesLogged || bot.failure?.unrecorded === true);
  const unrecorded = lowersFlow || catchesLogged;

  const causes: [string, string, string][] = [];
  if (unrecorded && !bot.failure?.unrecorded) {
    causes.push([
      'handled-error-not-logged',
      `An error that the bot handles is not logged on ${title}. The handler still runs.`,
      'Add logging to the handler if you monitor these errors.',
    ]);
  }
  if (lost !== losesReply && botHasKind(bot, 'say', 'converse')) {
    causes.push([
      'reply-after-error',
      `After an error that nothing handles, what the turn had said so far ${losesReply ? 'may not reach' : 'still reaches'} the user on ${title}.`,
      'Handle the error in the source if that matters.',
    ]);
  }
  const { flow: sourceFlow } = context.source.failure ?? {};
  report(
    {
      ...(sourceFlow !== undefined && { flow: sourceFlow }),
      losesReply,
      unrecorded: unrecorded || bot.failure?.unrecorded === true,
    },
    causes,
    shop,
  );

  const plain = mapFlows(bot, ({ body }) =>
    mapStatements(body, (node) => (isRecorded(node) ? { ...node, recorded: false } : node)),
  );
  const { failure: _, ...caught } = lowersFlow ? catchEverywhere(plain, flow, shop) : plain;
  const failure: FailurePolicy = {
    ...(flow !== undefined && !lowersFlow && { flow }),
    ...(control.losesReply && { losesReply }),
  };
  return Object.keys(failure).length > 0 ? { ...caught, failure } : caught;
}
