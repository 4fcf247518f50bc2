import {
  type Action,
  assign,
  type CallAction,
  type Expression,
  type Field,
  type Json,
  literal,
  member,
  moveActionFields,
  type Statement,
  someExpression,
  visitBotExpressions,
  visitBotStatements,
} from '@botferry/core';
import type { StepType } from '../document.ts';
import { INTERNAL_TARGET } from '../read/actions.ts';
import { printMessage, Spills } from './messages.ts';
import { entityName } from './names.ts';
import { printRows } from './rows.ts';
import type { StepList } from './step-list.ts';
import type { Connection, Writing } from './writing.ts';

/** Holds the whole answer of an action that declares no outputs. */
const BODY = 'Body';

/** The actions whose result some call reads. */
function answering({ bot }: Writing): Set<string> {
  const names = new Set<string>();
  visitBotStatements(bot, (node) => {
    if (node.kind !== 'call') return;
    const flows = [{ name: '', triggers: [], body: node.then }];
    visitBotExpressions({ ...bot, instructions: [], variables: [], functions: [], flows }, (root) => {
      if (someExpression(root, (part) => part.kind === 'given' && part.name === 'result'))
        names.add(node.action);
    });
  });
  return names;
}

/** Gives an action a request entity and a response entity of its own, as an integration needs. */
function connect(writing: Writing, action: Action, isRead: boolean): Connection {
  const { storage, context } = writing;
  const { name, own, description, target, comments } = action;
  const hidden = action.outputs.filter((output) => output.hidden).map((output) => output.name);
  const common = { description: description ?? action.label, target, comments };
  const hiddenFromAgent = hidden.length > 0 ? hidden : undefined;
  if (context.samePlatform && target?.startsWith('druid://')) return { action };
  if (typeof own?.request === 'string' && typeof own.response === 'string') {
    const slot = (wanted: string): string | undefined =>
      writing.bot.variables.find((node) => node.own?.slot === wanted)?.name ?? (wanted || undefined);
    writing.integrations.set(name, {
      ...common,
      request: slot(own.request),
      response: slot(own.response),
      hiddenFromAgent,
    });
    return { action };
  }
  const isWhole = isRead && action.outputs.length === 0;
  const outputs: Field[] = isWhole ? [{ name: BODY, type: { kind: 'unknown' } }] : action.outputs;
  if (isWhole) moveActionFields(context.correspondence, name, 'outputs', [{ source: [], target: [BODY] }]);
  const [request, response] = [action.inputs, outputs].map((fields, index) =>
    fields.length > 0
      ? storage.addEntity(`${entityName(name)}${index === 0 ? 'Request' : 'Response'}`, fields)
      : undefined,
  );
  writing.integrations.set(name, {
    ...common,
    request: request?.name,
    response: response?.name,
    hiddenFromAgent,
  });
  if (response) context.assume('response-replaces');
  const result = isWhole && response ? member(response.slot, BODY, 'optional') : response?.slot;
  return { action, request: request?.slot, response: result };
}

export function connectActions(writing: Writing): void {
  const read = answering(writing);
  for (const action of writing.bot.actions) {
    writing.connections.set(action.name, connect(writing, action, read.has(action.name)));
  }
}

function printParameter(writing: Writing, spills: Spills, value: Expression): Json {
  if (value.kind === 'literal' && typeof value.value !== 'string') return value.value ?? null;
  if (value.kind === 'list') return value.items.map((item) => printParameter(writing, spills, item));
  if (value.kind === 'record') {
    return Object.fromEntries(
      value.fields.map((field) => [field.name, printParameter(writing, spills, field.value)]),
    );
  }
  return String(printMessage(writing, spills, value));
}

function placeInternal(writing: Writing, list: StepList, { action, inputs }: CallAction): void {
  const spills = new Spills(writing);
  const [first] = inputs;
  const whole: Expression =
    inputs.length === 1 && first?.name === 'value' ? first.value : { kind: 'record', fields: inputs };
  const parameters = first && printParameter(writing, spills, whole);
  list.addRows(printRows(writing, spills.code), action);
  list.addAction({ internal: action, parameters });
}

function fillRequest(request: Expression, action: Action, call: CallAction): Statement[] {
  const given = new Map(call.inputs.map(({ name, value }) => [name, value]));
  const { id, origins } = call;
  // The entity outlives the call, so an input that is left out has to be emptied.
  return action.inputs.map(({ name }) =>
    assign(member(request, name, 'optional'), given.get(name) ?? literal(null), { id, origins }),
  );
}

/** Adds the rows that fill the request, and the action. What follows sees its result. */
export function placeCall(writing: Writing, list: StepList, call: CallAction): void {
  const { action, request, response } = writing.connections.get(call.action) as Connection;
  if (action.own?.stepType) {
    if (list.isOpen && list.current.name !== action.name) list.seal();
    const isOwnStep = list.isOpen && list.current.name === action.name;
    const step = isOwnStep ? list.current : list.slot('message', action.name);
    step.type = action.own.stepType as StepType;
    if (action.own.request) step.inputMapping = `[[${action.own.request}]]`;
    list.slot('postActions', action.name);
  } else if (!writing.integrations.has(action.name) && action.target?.startsWith(INTERNAL_TARGET)) {
    placeInternal(writing, list, call);
  } else {
    if (request) list.addRows(printRows(writing, fillRequest(request, action, call)), action.name);
    list.addAction(action.name);
  }
  writing.result = response;
}
