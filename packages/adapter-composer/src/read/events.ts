import { type Expression, literal, local, type Statement, truthy } from '@botferry/core/adapter';
import { field, type JsonNode, textField } from '../syntax/json.ts';
import { manual } from './actions.ts';
import { callFlow, helperFlow, intentCases, interrupt, isHandledBelow, offerMessage } from './dispatch.ts';
import { announce } from './errors.ts';
import { equal, firstOf, impliedSet, when } from './forms.ts';
import { formula } from './functions.ts';
import { flagProperty, placeField, valueProperty } from './properties.ts';
import { type ActionReader, type Block, claim } from './reading.ts';
import { recognize, recognized } from './recognizers.ts';

/** The events through which a bot runs its recogniser or its intent triggers again. */
function emitOwnEvent(
  event: string,
  value: () => Expression,
  bubbles: boolean,
  block: Block,
  node: JsonNode,
): Statement[] | undefined {
  const { reading, dialog } = block;
  if (event === 'recognizeUtterance') return recognize(reading, dialog);
  if (event === 'activityReceived') {
    if (!/^=\s*turn\.activity\s*$/i.test(textField(node, 'eventValue') ?? ''))
      return manual(node, block, 'activityReceived with a value other than turn.activity is not modelled.');
    return bubbles ? interrupt(dialog) : offerMessage(reading, dialog, []);
  }
  if (event !== 'recognizedIntent') return undefined;
  reading.facts.used.add('@*');
  const result = local(claim(block.taken, 'recognition'));
  const intent = recognized(reading, 'intent');
  const part = (source: string): Expression => formula(source, { result, intent }, block);
  return [
    impliedSet(result, value()),
    impliedSet(intent, part('first(core.keys(result.intents ?? {}))')),
    impliedSet(recognized(reading, 'score'), part("result.intents[intent ?? ''].score")),
    impliedSet(recognized(reading, 'entities'), part('result.entities')),
    callFlow(
      helperFlow(reading, dialog, 'intent', () => firstOf(intentCases(reading, dialog), [])),
      dialog,
    ),
  ];
}

export const emitEvent: ActionReader = (node, block) => {
  const { reading, dialog } = block;
  const name = valueProperty(field(node, 'eventName'), block);
  const value = (): Expression => valueProperty(field(node, 'eventValue'), block, false);
  const bubbles = truthy(flagProperty(field(node, 'bubbleEvent'), block, false), 'scalar');
  const path = textField(node, 'handledProperty') ?? 'turn.eventHandled';
  const isRead = path !== 'turn.eventHandled' || reading.facts.used.has('turn.eventhandled');
  const handled = isRead ? placeField(node, 'handledProperty', block, path) : undefined;
  const note = (outcome: boolean): Statement[] =>
    handled?.kind === 'variable' || handled?.kind === 'member'
      ? [impliedSet(handled, literal(outcome), node.at)]
      : [];
  const offerEvent = (event: string, bubbling: boolean): Statement[] => {
    reading.facts.used.add(`emit ${event}`);
    if (!dialog.triggers.has(event) && !(bubbling && isHandledBelow(dialog, event))) return note(false);
    return [
      {
        kind: 'offer',
        event,
        nearest: !bubbling || undefined,
        otherwise: note(false),
        at: node.at,
        implied: true,
      },
    ];
  };
  const emit = (event: string, bubbling: boolean): Statement[] =>
    emitOwnEvent(event, value, bubbling, block, node) ?? [
      ...(reading.facts.used.has('turn.dialogevent') ? announce(reading, literal(event), value()) : []),
      ...note(true),
      ...offerEvent(event, bubbling),
    ];
  const emitNamed = (event: string): Statement[] =>
    bubbles.kind === 'literal'
      ? emit(event, bubbles.value === true)
      : when(bubbles, emit(event, true), emit(event, false));
  if (name.kind !== 'literal') reading.facts.used.add('emit *');
  const events = new Set(
    [...reading.dialogs.values()].flatMap((other) =>
      name.kind === 'literal'
        ? []
        : [...other.triggers.keys()].filter(
            (event) => /^[^:]+$/.test(event) && !/^(?:beginDialog|error)$/.test(event),
          ),
    ),
  );
  const body =
    name.kind === 'literal'
      ? emitNamed(String(name.value))
      : firstOf(
          [...events].map((event) => ({ test: equal(name, literal(event)), then: emitNamed(event) })),
          note(false),
        );
  // The call of the handler is the transition that the author wrote.
  return body.map((statement) =>
    statement.kind === 'callFlow' || statement.kind === 'offer'
      ? { ...statement, at: node.at, implied: undefined }
      : statement,
  );
};
