import {
  type Expression,
  type Flow,
  literal,
  type Trigger as Start,
  type Statement,
} from '@botferry/core/adapter';
import { all, any, equal, firstOf, isConstant } from './forms.ts';
import { phrasesOf } from './phrases.ts';
import { claim, type Dialog, type Reading, remember, scopeOf, type Trigger } from './reading.ts';
import { hasPatterns, latestIntent, recognize } from './recognizers.ts';
import { ancestorsOf } from './stack.ts';
import { isAuthored, testOf } from './triggers.ts';

// A dialog's triggers are the model's handlers, and the dialog is their scope.

type Case = Parameters<typeof firstOf>[0][number];
type Run = (trigger: Trigger) => Statement[];

export const callFlow = (flow: string, { node }: Dialog | Trigger, result?: Expression): Statement => ({
  kind: 'callFlow',
  flow,
  result,
  at: node.at,
  implied: true,
});
export const runHandler: Run = (trigger) => [callFlow(trigger.flow, trigger)];

/** A trigger's condition is tested in several places, but is one item. */
function firstMention(reading: Reading, trigger: Trigger): boolean {
  const key = `mentioned ${trigger.flow}`;
  const first = isAuthored(trigger) && !reading.made.has(key);
  reading.made.set(key, true);
  return first;
}

/** One case for each of the dialog's triggers for the event. */
export function casesFor(
  reading: Reading,
  dialog: Dialog,
  event: string,
  run = runHandler,
  guard: Expression = literal(true),
): Case[] {
  const rivals = dialog.triggers.get(event) ?? [];
  const scope = { ...scopeOf(reading, dialog), activityType: /^activity:(.*)/.exec(event)?.[1] ?? 'message' };
  return rivals.map((trigger) => ({
    test: all(guard, testOf(trigger, rivals, scope)),
    then: run(trigger),
    authored: firstMention(reading, trigger) ? trigger.node.at : undefined,
  }));
}

export function isIntent(reading: Reading, name: string): Expression {
  const intent = latestIntent(reading);
  const test = equal(intent, literal(name));
  return name === 'None' ? any(equal(intent, literal(null)), test) : test;
}

const intentOf = (event: string): string | undefined => /^intent:(.*)/.exec(event)?.[1];

/** The cases for an intent that an event brings, which a dialog needs no recogniser for. */
export function intentCases(reading: Reading, dialog: Dialog): Case[] {
  return [...dialog.triggers.keys()].flatMap((event) => {
    const name = intentOf(event);
    return name === undefined ? [] : casesFor(reading, dialog, event, runHandler, isIntent(reading, name));
  });
}

/** The model's trigger for one of the dialog's, unless that can never be chosen. */
export function startOf(
  reading: Reading,
  dialog: Dialog,
  trigger: Trigger,
  start: Start,
  guard: Expression = literal(true),
): Start[] {
  const when = all(
    guard,
    testOf(trigger, dialog.triggers.get(trigger.event) ?? [], scopeOf(reading, dialog)),
  );
  const { at } = trigger.node;
  const isItem = firstMention(reading, trigger);
  if (!isItem && isConstant(when, false)) return [];
  const condition =
    !isItem && isConstant(when, true) ? undefined : { when, at, implied: !isItem || undefined };
  return [{ ...start, at, condition }];
}

/** Whether some action may send the event. One with a computed name may send any. */
function isEmitted({ facts, final }: Reading, event: string): boolean {
  if (!/^[^:]+$/.test(event) || event === 'beginDialog') return false;
  return !final || facts.used.has(`emit ${event}`) || (facts.used.has('emit *') && event !== 'error');
}

/** A dialog without a recogniser sees only `None`. `routes`: the platform itself starts the flows of its intents. */
export function handlerOf(reading: Reading, dialog: Dialog, trigger: Trigger, routes: boolean): Start[] {
  const { event } = trigger;
  const start = (on: Start['on'], more?: Partial<Start>, guard?: Expression): Start[] =>
    startOf(
      reading,
      dialog,
      trigger,
      { on, offered: 'takes', onTie: event === 'intent:ChooseIntent' || undefined, ...more },
      guard,
    );
  if (event === 'activity:message') return start('message');
  const name = intentOf(event);
  if (name === undefined) return isEmitted(reading, event) ? start('event', { name: event }) : [];
  if (dialog.recognizers.length === 0) return name === 'None' ? start('message') : [];
  if (name === 'None') return start('message', {}, isIntent(reading, name));
  const phrases = phrasesOf(reading, dialog, name);
  // The first pass may not have met the patterns yet.
  if (reading.final && !hasPatterns(reading))
    return start('intent', { name, phrases, ...(routes && { offered: undefined }) });
  if (phrases) reading.bot.intents = [...(reading.bot.intents ?? []), { name, phrases, at: trigger.node.at }];
  return start('message', {}, isIntent(reading, name));
}

/** Offers the message to the dialog's own triggers. */
export function offerMessage(reading: Reading, dialog: Dialog, otherwise: Statement[]): Statement[] {
  if (!takesMessages(dialog)) return [...recognize(reading, dialog), ...otherwise];
  return [{ kind: 'offer', nearest: true, otherwise, at: dialog.node.at, implied: true }];
}

export function offerUnknown(reading: Reading, dialog: Dialog): Statement[] {
  return firstOf(casesFor(reading, dialog, 'unknownIntent'), [], dialog.node.at);
}

/** A flow that the lowering adds to a dialog, made when it is first called. */
export function helperFlow(
  reading: Reading,
  dialog: Dialog,
  purpose: string,
  body: (name: string) => Statement[],
  more: Partial<Flow> = {},
): string {
  const key = `flow ${dialog.name} ${purpose}`;
  const known = reading.made.has(key);
  const name = remember(reading, key, () => claim(reading.names, `${dialog.name}_${purpose}`));
  if (!known)
    reading.bot.flows.push({
      name,
      triggers: [],
      body: body(name),
      at: dialog.node.at,
      implied: true,
      ...more,
    });
  return name;
}

export const takesMessages = ({ triggers, recognizers }: Dialog): boolean =>
  triggers.has('activity:message') ||
  [...triggers.keys()].some((event) =>
    recognizers.length > 0 ? event.startsWith('intent:') : event === 'intent:None',
  );

export const canBeInterrupted = (dialog: Dialog): boolean =>
  takesMessages(dialog) || [...ancestorsOf(dialog)].some(takesMessages);
export const tracksInterruptions = (reading: Reading): boolean => reading.facts.used.has('turn.interrupted');

/** Offers the message to the dialog and then to those below it. */
export function interrupt(dialog: Dialog, then: Statement[] = [], otherwise: Statement[] = []): Statement[] {
  if (!canBeInterrupted(dialog)) return otherwise;
  return [{ kind: 'offer', then, otherwise, at: dialog.node.at, implied: true }];
}

/** The statements that take the next message while the dialog waits for no answer. */
export function listenOnce(reading: Reading, dialog: Dialog, otherwise: Statement[]): Statement[] {
  return [...(takesMessages(dialog) ? [] : recognize(reading, dialog)), ...interrupt(dialog, [], otherwise)];
}

/** The scope of the flows that serve a dialog. The root's handlers are the bot's own. */
export const withinOf = (dialog: Dialog): string | undefined => (dialog.isRoot ? undefined : dialog.name);

/** The model's name for the event, where cancelling sends it. */
export const cancelling = (event: string): string => `cancel by ${event}`;

export const isHandledBelow = (dialog: Dialog, event: string): boolean =>
  [...ancestorsOf(dialog)].some(({ triggers }) => triggers.has(event));
