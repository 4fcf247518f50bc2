/** For a target that shows a bot the body of a response and no more. */

import { inferTypes } from '../../analysis/infer.ts';
import type { RewriteContext } from '../../convert/context.ts';
import type { Action } from '../../model/bot.ts';
import { BLANK_PRINT, builtIn, conditional, literal, member, template } from '../../model/build.ts';
import type { Expression } from '../../model/expression.ts';
import { lazy } from '../../model/maps.ts';
import type { CallAction, Statement } from '../../model/statement.ts';
import { mapBodies, mapStatements } from '../../model/walk-statement.ts';
import { reasonFor } from '../../request/response.ts';
import { scenarioName } from '../../request/seen-inputs.ts';
import { reportAfterUncaught } from '../control/after-error.ts';
import { standsAlone } from '../control/prepare/failure.ts';
import { mapFlows } from '../control/statements.ts';
import { given, replaceGiven } from '../given.ts';
import type { Pass } from '../workshop.ts';

const partOf = (name: 'result' | 'error', key: string): Expression => member(given(name), key, 'optional');

/** The block as it runs for a response of this status that has no headers. */
function answered(block: Statement[], status: number, body: () => Expression): Statement[] {
  const parts = (): Record<string, Expression> => ({
    status: literal(status),
    reason: literal(reasonFor(status)),
    headers: { kind: 'record', fields: [] },
    body: body(),
  });
  return replaceGiven(structuredClone(block), 'result', (key) =>
    key === undefined
      ? { kind: 'record', fields: Object.entries(parts()).map(([name, value]) => ({ name, value })) }
      : (parts()[key] ?? literal()),
  );
}

function either(when: Expression, then: Statement[], otherwise: Statement[], { at }: CallAction): Statement {
  return { kind: 'if', branches: [{ when, then, at, implied: true }], otherwise, at, implied: true };
}

/** The source's call, made to behave as the result's does. */
export function seeingNoStatus(call: CallAction, name: string, catches: boolean): CallAction {
  const { fatal } = call;
  const bound = (operator: '>=' | '<', status: number): Expression => ({
    kind: 'order',
    operator,
    left: partOf('result', 'status'),
    right: literal(status),
    rule: 'coerce',
  });
  const body = (): Expression => partOf('result', 'body');
  const failed: Statement[] = catches
    ? answered(call.then, 500, () => template([body()], BLANK_PRINT))
    : [{ kind: 'fail', message: template([`${name} failed: `, body()], BLANK_PRINT), fatal, implied: true }];
  const isSuccess = conditional(bound('>=', 200), bound('<', 300), literal(false));
  return { ...call, then: [either(isSuccess, answered(call.then, 200, body), failed, call)] };
}

function caught(call: CallAction, success: CallAction, name: string, failsAfter: boolean): Statement {
  const { at } = call;
  // The body is the failure's own text, without the words that the runtime puts before it.
  const failed = answered(call.then, 500, () =>
    builtIn('replace', partOf('error', 'message'), literal(`${name} failed: `), literal('')),
  );
  const isPlain = (value: Expression): boolean =>
    value.kind === 'template'
      ? value.parts.every((part) => typeof part === 'string' || isPlain(part))
      : value.kind === 'literal' || value.kind === 'variable';
  if (!failsAfter && call.inputs.every(({ value }) => isPlain(value)))
    return { kind: 'try', body: [success], handler: failed, at, implied: true };
  // An input that cannot be computed, or a response that cannot be stored, is an error, unlike a request that fails.
  const byService: Expression = {
    kind: 'equality',
    operator: '==',
    left: partOf('error', 'cause'),
    right: literal('action'),
    rule: 'identical',
  };
  const again: Statement = { kind: 'fail', message: partOf('error', 'message'), at, implied: true };
  return {
    kind: 'try',
    body: [success],
    handler: [either(byService, failed, [again], call)],
    at,
    implied: true,
  };
}

const sourceOf = (call: CallAction, context: RewriteContext): CallAction =>
  (context.sourceNode(call.id ?? '') ?? call) as CallAction;

function lower(
  call: CallAction,
  action: Action,
  context: RewriteContext,
  failsAfter: () => boolean,
): Statement {
  const catches = context.profile.requests?.sees === 'failure';
  const name = scenarioName(action);
  const source = { ...sourceOf(call, context), fatal: call.fatal };
  // Such a target cannot tell a missing answer, at which the source stops, from a bad one.
  const hidesSilence = catches && action.request?.noResponse === undefined;
  const patched = seeingNoStatus(source, name, catches);
  const failure = catches
    ? `any other${hidesSilence ? ', or no answer,' : ''} as 500, with the body as text`
    : 'any other stops the turn with an error, where the source went on';
  context.lose(call, {
    status: 'approximate',
    code: 'status-unseen',
    message: `${context.title} does not show the status or the headers of the response to ${name}. A status from 200 to 299 counts as 200, and ${failure}.`,
    remedy:
      'If the bot has to tell statuses apart, have the service answer with 200 and name the outcome in its body.',
    patch: { kind: 'substitute', statements: [hidesSilence ? caught(source, patched, name, true) : patched] },
  });
  const success = { ...call, then: answered(call.then, 200, () => given('result')) };
  return catches ? caught(call, success, action.name, failsAfter()) : success;
}

/** Where a failed request stops the turn, the failure flow cannot take it. The mark lets handlers go on catching all else. */
export const bypassFailureFlow: Pass = (bot, shop) => {
  const { context } = shop;
  const failure = bot.flows.find(({ name }) => name === bot.failure?.flow);
  if (!failure || context.profile.requests?.sees !== 'body') return bot;
  const requests = new Map(bot.actions.filter(({ request }) => request).map((one) => [one.name, one]));
  const bypassing = (node: Statement): Statement => {
    const action = node.kind === 'call' && requests.get(node.action);
    if (node.kind !== 'call' || !action) return node;
    const [name, source] = [scenarioName(action), { ...sourceOf(node, context), fatal: true }];
    const patched = action.request?.gives === 'response' ? seeingNoStatus(source, name, false) : source;
    context.lose(node, {
      status: 'approximate',
      code: 'error-not-caught',
      message: `${context.title} cannot catch a failure of the request ${name}, so one ends the turn and ${failure.name} does not run.`,
      remedy: 'Have the service answer with 200 and name the failure in its body, and test that.',
      patch: { kind: 'substitute', statements: [patched] },
    });
    reportAfterUncaught(node, shop);
    return { ...node, fatal: true };
  };
  const spared = standsAlone(failure, bot) ? failure : undefined;
  return mapFlows(bot, (flow) => (flow === spared ? flow.body : mapStatements(flow.body, bypassing)));
};

export const withoutStatus: Pass = (bot, { context }) => {
  if ((context.profile.requests?.sees ?? 'status') === 'status') return bot;
  const seeing = new Map(
    bot.actions.filter(({ request }) => request?.gives === 'response').map((action) => [action.name, action]),
  );
  if (seeing.size === 0) return bot;
  const actions = bot.actions.map(
    (action): Action =>
      action.request && seeing.has(action.name)
        ? { ...action, request: { ...action.request, gives: 'body', noResponse: undefined } }
        : action,
  );
  const inference = lazy(() => inferTypes(bot));
  return mapBodies({ ...bot, actions }, (block) =>
    mapStatements(block, (node) => {
      const action = node.kind === 'call' && seeing.get(node.action);
      if (node.kind !== 'call' || !action) return node;
      return lower(node, action, context, () => node.then.some((one) => inference().mayFail(one)));
    }),
  );
};
