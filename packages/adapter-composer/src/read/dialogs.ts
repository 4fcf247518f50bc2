import { type Expression, type Flow, literal, type Node, type Statement } from '@botferry/core/adapter';
import { field, kindOf, listField, textField } from '../syntax/json.ts';
import { readActions } from './actions.ts';
import {
  callFlow,
  cancelling,
  casesFor,
  handlerOf,
  helperFlow,
  listenOnce,
  offerMessage,
  offerUnknown,
  runHandler,
  startOf,
  takesMessages,
  tracksInterruptions,
  withinOf,
} from './dispatch.ts';
import { describeError, failureTrigger, underErrorTriggers } from './errors.ts';
import { all, equal, firstOf, impliedSet, isConstant, isPresent, when } from './forms.ts';
import { lookUp, QNA_MATCH, withoutFollowUps } from './knowledge.ts';
import { alwaysEnds, clearDialog, dialogVariable, lastMessage, turnVariable } from './memory.ts';
import { flagProperty, pathProperty } from './properties.ts';
import {
  type Block,
  blockOf,
  type Dialog,
  type Reading,
  remember,
  scopeOf,
  slipOf,
  type Trigger,
  unsupported,
} from './reading.ts';
import { faultyPatterns, recognize } from './recognizers.ts';
import { fallbackOf, onlyRoutes } from './routes.ts';
import { listens } from './stack.ts';
import { eventNameIn, isOfTeams } from './triggers.ts';

const flag = (reading: Reading, dialog: Dialog, key: string): Expression =>
  dialogVariable(reading, dialog, key, { implied: true });
export const endsWhenIdle = (reading: Reading, dialog: Dialog): Expression =>
  flagProperty(field(dialog.node, 'autoEndDialog'), scopeOf(reading, dialog), true);
const implied = ({ node }: Dialog): Node => ({ at: node.at, implied: true });

export function appendedFlag(reading: Reading, dialog: Dialog, index: number): Expression {
  return flag(reading, dialog, `_appended${index + 1}`);
}

/** A greeting can share its turn with the first message, and then nothing else clears the root's memory between them. */
const greets = ({ triggers }: Dialog): boolean =>
  triggers.has('beginDialog') || triggers.has('activity:conversationUpdate');

/** Ends the dialog from the flow named `from`, which is its own or runs on top of it. */
export function endDialog(
  reading: Reading,
  dialog: Dialog,
  from: string,
  value: Expression | undefined,
  node: Node,
): Statement[] {
  if (dialog.isRoot)
    return [
      ...(alwaysEnds(dialog) && !greets(dialog) ? [] : clearDialog(reading, dialog, dialog.node.at)),
      { ...node, kind: 'end', what: 'flows' },
    ];
  const result = dialog.resultIsUsed ? value : undefined;
  return [{ ...node, kind: 'return', value: result, from: from === dialog.name ? undefined : dialog.name }];
}

function endNaturally(reading: Reading, dialog: Dialog, from: string): Statement[] {
  if (from === dialog.name && dialog.isRoot && alwaysEnds(dialog))
    return dialog.triggers.has('beginDialog') ? clearDialog(reading, dialog, dialog.node.at) : [];
  if (from === dialog.name && !dialog.isRoot && !dialog.resultIsUsed) return [];
  const path = {
    value: textField(dialog.node, 'defaultResultProperty') ?? 'dialog.result',
    at: dialog.node.at,
  };
  const value = dialog.resultIsUsed ? pathProperty(path, scopeOf(reading, dialog), false) : undefined;
  return endDialog(reading, dialog, from, value, implied(dialog));
}

/** What follows once the dialog has no actions left: it ends, or waits for a message that one of its triggers takes. */
export function whenIdle(reading: Reading, dialog: Dialog, from: string): Statement[] {
  const ends = endsWhenIdle(reading, dialog);
  const busy = reading.facts.used.has('haspendingactions')
    ? [impliedSet(flag(reading, dialog, '_busy'), literal())]
    : [];
  if (isConstant(ends, true)) return endNaturally(reading, dialog, from);
  if (dialog.isRoot)
    return when(ends, endNaturally(reading, dialog, ''), [
      ...busy,
      ...(from === dialog.name ? [] : [{ ...implied(dialog), kind: 'end', what: 'flows' } as const]),
    ]);
  const listen = helperFlow(
    reading,
    dialog,
    'listen',
    (name) => {
      const body = [
        ...when(ends, endNaturally(reading, dialog, name)),
        ...busy,
        { ...implied(dialog), kind: 'wait' } as const,
        ...guarded(reading, dialog, listenOnce(reading, dialog, offerUnknown(reading, dialog))),
      ];
      return [
        { ...implied(dialog), kind: 'while', condition: { ...implied(dialog), when: literal(true) }, body },
      ];
    },
    { within: dialog.name },
  );
  return [callFlow(listen, dialog)];
}

/** The work, then any appended actions, under the dialog's error triggers. */
function guarded(reading: Reading, dialog: Dialog, work: Statement[]): Statement[] {
  const appended = [...dialog.appended].flatMap((node, index) => {
    const flow = helperFlow(reading, dialog, `appended${index + 1}`, (name) =>
      readActions(listField(node, 'actions'), blockOf(reading, dialog, name)),
    );
    const pending = appendedFlag(reading, dialog, index);
    return when(isPresent(pending), [impliedSet(pending, literal()), callFlow(flow, dialog)]);
  });
  const body = [...work, ...appended];
  return underErrorTriggers(reading, dialog, body);
}

const takesMessage = (event: string): boolean => /^intent:|^activity:message$/.test(event);

function readHandler({ node, event }: Trigger, block: Block): Statement[] {
  const { reading, dialog } = block;
  const busy = reading.facts.used.has('haspendingactions')
    ? [impliedSet(flag(reading, dialog, '_busy'), literal(true))]
    : [];
  const actions = [...listField(node, 'actions'), ...(node.strays ?? [])];
  return [
    ...slipOf(node),
    ...faultyPatterns(reading, dialog, event),
    ...busy,
    ...(takesMessage(event) && tracksInterruptions(reading)
      ? [impliedSet(turnVariable(reading, 'interrupted'), literal(true))]
      : []),
    ...(event === QNA_MATCH ? lookUp(reading, node.at) : []),
    ...readActions(event === QNA_MATCH ? withoutFollowUps(actions, reading) : actions, {
      ...block,
      activityType: /^activity:(.*)/.exec(event)?.[1] ?? 'message',
    }),
  ];
}

/** Whether the dialog may hand the message that began it to its own triggers. */
export function mayTakeFirstMessage(dialog: Dialog): boolean {
  return (
    Boolean(dialog.getsMessage) &&
    !dialog.triggers.get('beginDialog')?.some(({ node }) => !textField(node, 'condition'))
  );
}

function readOwnFlow(reading: Reading, dialog: Dialog): Statement[] {
  const block = blockOf(reading, dialog, dialog.name);
  const offer = (): Statement[] => offerMessage(reading, dialog, offerUnknown(reading, dialog));
  const begins = casesFor(reading, dialog, 'beginDialog', (trigger) => readHandler(trigger, block));
  let otherwise: Statement[] = [];
  if (dialog.isRoot && begins.length === 0) otherwise = offer();
  else if (mayTakeFirstMessage(dialog)) {
    const fresh = equal(turnVariable(reading, 'activityProcessed'), literal(true), '!=');
    otherwise = when(all(fresh, isPresent(lastMessage(reading))), offer());
  }
  let work = firstOf(begins, otherwise, dialog.node.at);
  if (dialog.isRoot && begins.length > 0 && !alwaysEnds(dialog)) {
    const started = flag(reading, dialog, '_started');
    work = when(isPresent(started), offer(), [impliedSet(started, literal(true)), ...work]);
  }
  const body = [...guarded(reading, dialog, work), ...whenIdle(reading, dialog, dialog.name)];
  return block.restart.used ? [{ ...implied(dialog), kind: 'step', name: 'start', body }] : body;
}

/** Activities other than messages reach the root as the model's greeting and events. */
function addActivityFlows(reading: Reading, root: Dialog): void {
  for (const [event, triggers] of root.triggers) {
    const type = /^activity:(.*)/.exec(event)?.[1];
    if (type === undefined || type === 'message') continue;
    const isGreeting = type === 'conversationUpdate' && !root.triggers.has('beginDialog');
    const groups = type === 'event' ? triggers.map((trigger) => [trigger]) : [triggers];
    for (const [trigger] of groups) {
      if (!trigger) continue;
      const name = type === 'event' ? eventNameIn(trigger.node) : type;
      const work =
        type === 'event' && name ? runHandler(trigger) : firstOf(casesFor(reading, root, event), []);
      const flow = helperFlow(reading, root, `on_${name ?? type}`, () => [
        ...guarded(reading, root, work),
        ...(isGreeting
          ? alwaysEnds(root)
            ? clearDialog(reading, root, root.node.at)
            : whenIdle(reading, root, root.name)
          : []),
      ]);
      const made = reading.bot.flows.findLast((other) => other.name === flow);
      const [only, more] = made?.body ?? [];
      // A flow that would only call one handler gives way to it.
      const direct =
        only?.kind === 'callFlow' && !more
          ? reading.bot.flows.find((other) => other.name === only.flow)
          : undefined;
      if (direct && made) reading.bot.flows.splice(reading.bot.flows.indexOf(made), 1);
      (direct ?? made)?.triggers.push({
        on: isGreeting ? 'greeting' : 'event',
        name: isGreeting ? undefined : name,
        at: trigger.node.at,
      });
    }
  }
}

/** Patterns are logic, which runs when a message is offered to the dialog. */
function addRecognition(reading: Reading, dialog: Dialog): void {
  const body = remember(reading, `recognition ${dialog.name}`, () => recognize(reading, dialog));
  if (body.length === 0 || !takesMessages(dialog)) return;
  const triggers: Flow['triggers'] = [
    { on: 'message', offered: 'passes', at: dialog.node.at, implied: true },
  ];
  helperFlow(reading, dialog, 'patterns', () => body, { triggers, within: withinOf(dialog) });
}

/** A dialog that handles the event of a `CancelAllDialogs` stays. What ran on top of it is left once its handler is done. */
function addCancelling(reading: Reading, dialog: Dialog, trigger: Trigger): void {
  const name = cancelling(trigger.event);
  if (!reading.facts.used.has(name)) return;
  const triggers = startOf(reading, dialog, trigger, { on: 'event', name, offered: 'takes' });
  const body = (): Statement[] => [...runHandler(trigger), ...whenIdle(reading, dialog, '')];
  helperFlow(reading, dialog, `stop_${trigger.flow.slice(dialog.name.length + 1)}`, body, {
    triggers,
    within: withinOf(dialog),
  });
}

/** Adds the dialog's own flow, and one for each of its other triggers. */
export function readDialog(reading: Reading, dialog: Dialog): void {
  const { flows } = reading.bot;
  const designer = field(dialog.node, '$designer');
  const own: Flow = {
    name: dialog.name,
    description: textField(designer, 'description'),
    triggers: [],
    body: slipOf(dialog.node),
    at: dialog.node.at,
  };
  const routes = dialog.isRoot && reading.final && onlyRoutes(reading, dialog);
  if (!routes) flows.push(own);
  const within = listens(dialog) ? withinOf(dialog) : undefined;
  // Composer tries message triggers before it runs the recogniser, and `None` before it gives a message up as unknown.
  const rank = ({ event }: Trigger): number => ['intent:None', 'activity:message'].indexOf(event);
  for (const trigger of [...dialog.triggers.values()].flat().sort((a, b) => rank(b) - rank(a))) {
    const { node, event } = trigger;
    if (event === 'beginDialog') continue;
    if (event.startsWith('intent:')) addRecognition(reading, dialog);
    const flow: Flow = {
      name: trigger.flow,
      label: textField(field(node, '$designer'), 'name'),
      description: event === QNA_MATCH ? 'A question that the knowledge base may answer' : undefined,
      triggers: [],
      within,
      body: [],
      at: node.at,
    };
    flows.push(flow);
    flow.body = readHandler(trigger, blockOf(reading, dialog, flow.name));
    if (trigger === failureTrigger(dialog)) {
      reading.bot.failure = { flow: flow.name };
      flow.body.unshift(...describeError(reading));
    }
    if (event === '' || isOfTeams(node) || (!dialog.isRoot && /^activity:(?!message$)/.test(event))) {
      const value = unsupported(
        reading,
        node.at,
        `The trigger ${kindOf(node)} is not modelled${event && !isOfTeams(node) ? ' outside the root dialog' : ''}.`,
      );
      // Where nothing says when it would fire, the dialog as a whole cannot be trusted.
      (event ? flow : own).body.unshift({ kind: 'evaluate', value, at: node.at });
    }
    flow.triggers.push(
      ...(routes ? fallbackOf(reading, trigger) : []),
      ...handlerOf(reading, dialog, trigger, routes),
    );
    addCancelling(reading, dialog, trigger);
  }
  addRecognition(reading, dialog);
  if (!routes) own.body.push(...readOwnFlow(reading, dialog));
  if (!dialog.isRoot) return;
  own.triggers.push({ on: 'message', at: own.at });
  if (dialog.triggers.has('beginDialog')) own.triggers.push({ on: 'greeting', at: own.at });
  addActivityFlows(reading, dialog);
}
