import type { Action, DocumentNode, Expression, Statement } from '@botferry/core/adapter';
import type { StepType } from '../document.ts';
import { type HandlerReader, readAgent } from './agent.ts';
import { readCardInputs, readCardTexts } from './cards.ts';
import { currentMessage } from './dialect.ts';
import { bareName } from './entities.ts';
import { fieldsOfSlot, inputsFrom } from './integrations.ts';
import { readMessage, textNode } from './messages.ts';
import { readQuestion } from './question.ts';
import type { Reading } from './reading.ts';
import { ITEM, type Repeater, readRepeater } from './repeater.ts';

/** The `target` of the action that a Backchannel Event or UiPath step stands for starts with this. */
const STEP_TARGET = 'druid://step/';

export function stepTypeOf(step: DocumentNode): StepType {
  const typed = step.get('type').text as StepType | undefined;
  if (typed) return typed;
  if (step.get('subflow').exists) return 'Trigger Flow';
  if (step.get('instructions').exists || step.get('functions').exists) return 'Agent';
  return step.get('inputMapping').exists || step.get('choices').exists ? 'Prompt' : 'Message';
}

/** An Agent step's instructions stand where other steps have their message. */
export function messageNode(step: DocumentNode): DocumentNode {
  return step.get('instructions').exists ? step.get('instructions') : step.get('message');
}

function messageOf(reading: Reading, step: DocumentNode): Expression | undefined {
  return reading.step.touched.has('Message')
    ? currentMessage(reading)
    : readMessage(reading, messageNode(step));
}

function sayMessage(reading: Reading, step: DocumentNode): Statement[] {
  const text = messageOf(reading, step);
  return text ? [{ kind: 'say', text, ...textNode(reading, step.get('message'), text) }] : [];
}

function repeat(step: DocumentNode, repeater: Repeater | undefined, read: () => Statement[]): Statement[] {
  if (!repeater) return read();
  const body = repeater.within(read);
  return body.length > 0
    ? [{ kind: 'each', at: step.get('repeater').at, list: repeater.list(), item: ITEM, body }]
    : [];
}

/** A step that hands an entity to the web page or to a robot. */
function callOutside(reading: Reading, step: DocumentNode, type: StepType): Statement {
  const { at } = step;
  const name = reading.step.name;
  const slot = bareName(step.get('inputMapping'));
  const action: Action = reading.actions.get(name) ?? {
    name,
    at,
    target: STEP_TARGET + encodeURIComponent(type),
    inputs: fieldsOfSlot(reading, slot),
    outputs: [],
  };
  reading.actions.set(name, action);
  return {
    kind: 'call',
    at,
    action: name,
    inputs: slot ? inputsFrom(reading, slot, action.inputs, at) : [],
    then: [],
  };
}

export interface ContentHooks {
  exhausted(): Statement[];
  readHandler: HandlerReader;
}

/** What a step does between its Code Extension and its post-actions: the message and the user's input. */
export function readContent(
  reading: Reading,
  step: DocumentNode,
  { exhausted, readHandler }: ContentHooks,
): Statement[] {
  const type = stepTypeOf(step);
  const repeater = step.get('repeater').exists ? readRepeater(reading, step.get('repeater')) : undefined;
  const ask = (text: Expression | undefined): Statement[] =>
    readQuestion(reading, step, { text, repeater, exhausted });
  switch (type) {
    case 'Prompt':
    case 'Choice':
    case 'File Upload':
      return ask(messageOf(reading, step));
    case 'Hero':
    case 'Thumbnail': {
      const shown = sayMessage(reading, step).concat(
        repeat(step, repeater, () => readCardTexts(reading, step.get('cards'))),
      );
      return step.get('inputMapping').exists ? [...shown, ...ask(undefined)] : shown;
    }
    case 'Adaptive Card':
      return [...sayMessage(reading, step), ...readCardInputs(reading, step.get('adaptiveCard'))];
    case 'Location':
      return [...sayMessage(reading, step), { kind: 'wait', at: step.at }];
    case 'Backchannel Event':
    case 'UiPath':
      return [...sayMessage(reading, step), callOutside(reading, step, type)];
    case 'Agent':
      return [readAgent(reading, step, messageOf(reading, step), readHandler)];
    default:
      return repeat(step, repeater, () => sayMessage(reading, step));
  }
}
