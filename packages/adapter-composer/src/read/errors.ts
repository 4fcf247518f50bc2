import { type Expression, literal, member, recordOf, type Statement } from '@botferry/core/adapter';
import { field, kindOf, listField, textField } from '../syntax/json.ts';
import { casesFor } from './dispatch.ts';
import { firstOf, impliedSet } from './forms.ts';
import { turnVariable } from './memory.ts';
import type { Dialog, Reading, Trigger } from './reading.ts';

const errorMessage = (): Expression => member({ kind: 'given', name: 'error' }, 'message', 'optional');

/** Fills `turn.dialogEvent`, as far as anything reads it. */
export function announce(reading: Reading, name: Expression, value: Expression): Statement[] {
  const { used } = reading.facts;
  return Object.entries({ name, value }).flatMap(([key, held]) =>
    used.has(`turn.dialogevent.${key}`)
      ? [impliedSet(turnVariable(reading, `dialogEvent.${key}`), held)]
      : [],
  );
}

export function describeError(reading: Reading): Statement[] {
  return announce(
    reading,
    literal('error'),
    recordOf([
      ['name', literal('DialogContextError')],
      ['message', errorMessage()],
    ]),
  );
}

/** A root's only error trigger that writes the error to the trace leaves it visible there, as the model's failure flow does. */
export function failureTrigger(dialog: Dialog): Trigger | undefined {
  const [only, more] = dialog.triggers.get('error') ?? [];
  if (
    !dialog.isRoot ||
    !only ||
    more ||
    textField(only.node, 'condition') ||
    field(only.node, 'runOnce')?.value === true
  )
    return undefined;
  const [first] = listField(only.node, 'actions');
  return kindOf(first) === 'TraceActivity' &&
    /^=turn\.dialogEvent\.value$/i.test(textField(first, 'value') ?? '')
    ? only
    : undefined;
}

export function underErrorTriggers(reading: Reading, dialog: Dialog, body: Statement[]): Statement[] {
  if (!dialog.triggers.has('error') || body.length === 0 || failureTrigger(dialog)) return body;
  const node = { at: dialog.node.at, implied: true };
  const handle = firstOf(casesFor(reading, dialog, 'error'), [
    { ...node, kind: 'fail', message: errorMessage() },
  ]);
  return [{ ...node, kind: 'try', body, handler: [...describeError(reading), ...handle] }];
}
