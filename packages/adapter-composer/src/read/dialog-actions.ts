import {
  type Expression,
  groupBy,
  literal,
  local,
  member,
  type NamedValue,
  recordOf,
  type Statement,
} from '@botferry/core/adapter';
import { field, type JsonNode, kindOf, listField, membersOf, textField } from '../syntax/json.ts';
import { manual, readActions } from './actions.ts';
import { appendedFlag, endDialog, mayTakeFirstMessage, whenIdle } from './dialogs.ts';
import { callFlow, cancelling, helperFlow, isHandledBelow } from './dispatch.ts';
import { announce } from './errors.ts';
import { equal, firstOf, impliedSet, isConstant, when } from './forms.ts';
import { asOneRecord, clearDialog, dialogKeys, dialogVariable, turnVariable } from './memory.ts';
import { resolve } from './project.ts';
import { expressionProperty, flagProperty, placeField, valueProperty } from './properties.ts';
import { type ActionReader, type Block, claim, type Dialog } from './reading.ts';
import { activeArguments, argument, dialogFor, listens } from './stack.ts';
import { negate } from './swallow.ts';

/** .NET takes a key with dots for a path. The JavaScript runtime keeps it whole, where no path finds it, so .NET is followed. */
function nested(options: [string[], Expression][]): [string, Expression][] {
  return [...groupBy(options, ([[key = '']]) => key)].map(([key, group]) => {
    const below = group.flatMap(([[, ...path], value]): typeof options => (path[0] ? [[path, value]] : []));
    return [key, below.length > 0 ? recordOf(nested(below)) : (group.at(-1)?.[1] as Expression)];
  });
}

function readOptions(node: JsonNode, block: Block, to: Dialog): NamedValue[] {
  const { reading } = block;
  const options = field(node, 'options');
  const pass = (key: string, value: Expression, at = node.at): NamedValue[] => {
    const values = argument(dialogVariable(reading, to, key, { at }), value);
    for (const { name } of values) reading.written.add(name);
    return values;
  };
  const given = nested(
    membersOf(options).map(([key, value]) => [key.split('.'), valueProperty(value, block)]),
  );
  if (asOneRecord('dialog', { ...block, dialog: to }) && options)
    return pass(
      '_all',
      textField(node, 'options') ? expressionProperty(options, block, literal()) : recordOf(given),
    );
  if (!textField(node, 'options'))
    return given.flatMap(([key, value]) => pass(key, value, field(options, key)?.at));
  reading.facts.used.add(`any options ${to.name}`);
  const whole = expressionProperty(options, block, literal());
  return dialogKeys(reading, to).flatMap((key) =>
    /^_|\./.test(key) ? [] : pass(key, member(whole, key, 'caseless')),
  );
}

/** Records whether the message is used up, where the dialog or the bot looks at that. */
function passMessage(node: JsonNode, block: Block, to: Dialog): Statement[] {
  const processed = flagProperty(field(node, 'activityProcessed'), block, true);
  if (!isConstant(processed, true)) to.getsMessage = true;
  const { used } = block.reading.facts;
  const matters =
    (mayTakeFirstMessage(to) && !to.isRoot) ||
    used.has('turn.activityprocessed') ||
    used.has('turn.interrupted');
  return matters ? [impliedSet(turnVariable(block.reading, 'activityProcessed'), processed, node.at)] : [];
}

/** Clears the dialog's memory and stores the options, which may read what is cleared. */
function refill(options: NamedValue[], block: Block, dialog: Dialog, node: JsonNode): Statement[] {
  const held = options.map((option) => ({ ...option, temporary: local(claim(block.taken, 'option')) }));
  return [
    ...held.map(({ temporary, value }) => impliedSet(temporary, value, node.at)),
    ...clearDialog(block.reading, dialog, node.at),
    ...held.map(({ name, temporary }) => impliedSet({ kind: 'variable', name }, temporary, node.at)),
  ];
}

function enter(node: JsonNode, block: Block, to: Dialog, replaces: boolean): Statement[] {
  const { reading, dialog } = block;
  const { at } = node;
  const options = readOptions(node, block, to);
  const before = passMessage(node, block, to);
  if (replaces && to === dialog && block.flow === dialog.name) {
    block.restart.used = true;
    return [...refill(options, block, to, node), ...before, { kind: 'goto', step: 'start', at }];
  }
  if (!reading.final) to.calls.push({ from: dialog, flow: block.flow, replaces });
  if (to.isRoot) {
    if (!replaces) return manual(node, block, 'Beginning the root dialog on top of itself is not modelled.');
    const runs = to.triggers.has('beginDialog')
      ? literal(true)
      : negate(flagProperty(field(node, 'activityProcessed'), block, true));
    const idle = whenIdle(reading, to, '').slice(0, -1);
    return [
      ...refill(options, block, to, node),
      ...before,
      ...when(runs, [callFlow(to.name, to)], idle),
      { kind: 'end', what: 'flows', at },
    ];
  }
  const args = [...options, ...activeArguments(reading, to)];
  const call = {
    kind: 'callFlow',
    flow: to.name,
    arguments: args.length > 0 ? args : undefined,
    at,
  } as const;
  if (replaces) {
    if (args.length === 0 && block.flow === dialog.name && !dialog.isRoot && !dialog.triggers.has('error'))
      return [...before, { kind: 'goto', flow: to.name, at }];
    const result = dialog.resultIsUsed ? local('result') : undefined;
    return [
      ...before,
      ...activeArguments(reading, dialog).map(({ name }) =>
        impliedSet({ kind: 'variable', name }, literal(), at),
      ),
      { ...call, result, replaces: listens(dialog) || undefined },
      ...endDialog(reading, dialog, block.flow, result, { at, implied: true }),
    ];
  }
  const place = placeField(node, 'resultProperty', block);
  if (place?.kind === 'unsupported') return [{ kind: 'evaluate', value: place, at }];
  const last = reading.facts.used.has('turn.lastresult') ? turnVariable(reading, 'lastResult') : undefined;
  if (place || last) to.resultIsUsed = true;
  return [
    ...before,
    { ...call, result: place ?? last },
    ...(place && last ? [impliedSet(last, place, at)] : []),
  ];
}

function enterNode(node: JsonNode, block: Block, reference: JsonNode, replaces: boolean): Statement[] {
  const target = resolve(block.reading.project, reference);
  const name = typeof reference.value === 'string' ? reference.value : undefined;
  if (!target)
    return manual(node, block, `The file of the dialog ${name} is missing, empty or not valid JSON.`);
  if (kindOf(target) === 'AdaptiveDialog')
    return enter(node, block, dialogFor(block.reading, target, name, block.dialog), replaces);
  if (replaces || block.open.includes(target) || field(node, 'resultProperty'))
    return manual(node, block, `Calling a ${kindOf(target)} as a dialog in this way is not modelled.`);
  return readActions([target], { ...block, open: [...block.open, target] });
}

/** A computed name can reach the dialogs that some dialog lists; without such a list, any of the project's. */
function candidatesOf({ reading }: Block): JsonNode[] {
  const listed = [...reading.dialogs.values()].flatMap((dialog) => listField(dialog.node, 'dialogs'));
  const named = reading.project.dialogNames.map((value) => ({ value, at: reading.root.node.at }));
  return (listed.length > 0 ? listed : named).filter((reference) => {
    const target = resolve(reading.project, reference);
    return kindOf(target) === 'AdaptiveDialog' && target !== reading.root.node;
  });
}

export function beginDialog(replaces: boolean): ActionReader {
  return (node, block) => {
    const reference = field(node, 'dialog');
    if (!reference) return manual(node, block, 'This action names no dialog.');
    if (!/^=|\$\{/.test(textField(node, 'dialog') ?? '')) return enterNode(node, block, reference, replaces);
    const name = valueProperty(reference, block);
    if (name.kind === 'literal')
      return enterNode(node, block, { ...reference, value: String(name.value) }, replaces);
    const cases = candidatesOf(block).map((candidate) => ({
      test: equal(
        name,
        literal(textField(resolve(block.reading.project, candidate), 'id') ?? String(candidate.value)),
      ),
      then: enterNode(node, block, candidate, replaces),
    }));
    return firstOf(
      cases,
      [{ kind: 'fail', message: literal('The dialog was not found.'), at: node.at, implied: true }],
      node.at,
    );
  };
}

/** A dialog that stands among actions is begun without a word on whether the message is used up. */
export const inlineDialog: ActionReader = (node, block) => {
  const to = dialogFor(block.reading, node, undefined, block.dialog);
  to.getsMessage = true;
  if (mayTakeFirstMessage(to)) block.reading.facts.used.add('turn.activityprocessed');
  const processed: JsonNode = { value: '=turn.activityProcessed == true', at: node.at };
  return enter(
    { at: node.at, value: new Map(mayTakeFirstMessage(to) ? [['activityProcessed', processed]] : []) },
    block,
    to,
    false,
  );
};

export const repeatDialog: ActionReader = (node, block) => {
  const { reading, dialog } = block;
  const repeat = enter(node, block, dialog, true);
  const allowed = flagProperty(field(node, 'allowLoop'), block, false);
  if (isConstant(allowed, true)) return repeat;
  const repeated = turnVariable(reading, `repeated_${dialog.name}`);
  const loop: Statement = {
    kind: 'fail',
    message: literal(`Recursive loop detected, ${dialog.id} cannot be repeated twice in one turn.`),
    at: node.at,
    implied: true,
  };
  const [test = loop] = when(equal(repeated, literal(true)), when(allowed, [], [loop]), [], node.at);
  const mark = impliedSet(repeated, literal(true), node.at);
  reading.loopTests.set(dialog, [...(reading.loopTests.get(dialog) ?? []), { test, mark }]);
  return [test, mark, ...repeat];
};

export const endDialogAction: ActionReader = (node, block) => {
  const value = field(node, 'value') && valueProperty(field(node, 'value'), block);
  return endDialog(block.reading, block.dialog, block.flow, value, { at: node.at });
};

export const cancelAllDialogs: ActionReader = (node, block) => {
  const { reading, dialog } = block;
  const event = textField(node, 'eventName') ?? 'cancelDialog';
  if (
    /^=|\$\{/.test(event) ||
    !isConstant(flagProperty(field(node, 'activityProcessed'), block, true), true)
  ) {
    return manual(
      node,
      block,
      'Cancelling with a computed event, or without using up the message, is not modelled.',
    );
  }
  const offer: Statement[] = [{ kind: 'offer', event: cancelling(event), at: node.at, implied: true }];
  // The dialog's own triggers never get the event.
  const pastOwn = (): Statement[] => [
    {
      kind: 'callFlow',
      flow: helperFlow(reading, dialog, `pass_${event}`, () => offer),
      replaces: true,
      at: node.at,
      implied: true,
    },
  ];
  if (!dialog.isRoot) reading.facts.used.add(cancelling(event));
  const stops = !isHandledBelow(dialog, event) ? [] : dialog.triggers.has(event) ? pastOwn() : offer;
  const told =
    stops.length > 0
      ? announce(reading, literal(event), valueProperty(field(node, 'eventValue'), block))
      : [];
  return [...told, ...stops, ...endDialog(reading, reading.root, '', undefined, { at: node.at })];
};

/** Ends the dialog together with the list of actions that began it. */
export const cancelDialog: ActionReader = (node, block) => {
  const { reading, dialog } = block;
  const [call] = dialog.calls;
  if (dialog.isRoot || !call) return endDialog(reading, dialog, block.flow, undefined, { at: node.at });
  if (dialog.calls.some(({ flow, replaces }) => replaces || flow !== call.flow))
    return manual(
      node,
      block,
      'CancelDialog in a dialog that is begun from several triggers is not modelled.',
    );
  return call.flow === call.from.name
    ? whenIdle(reading, call.from, '')
    : [{ kind: 'return', from: call.flow, at: node.at }];
};

export const editActions: ActionReader = (node, block) => {
  const { reading, dialog } = block;
  const actions = (): Statement[] =>
    readActions(listField(node, 'actions'), { ...block, labels: [], inLoop: false });
  switch (textField(node, 'changeType')?.toLowerCase() ?? 'insertactions') {
    case 'insertactions':
      return actions();
    case 'appendactions':
      dialog.appended.add(node);
      return [
        {
          kind: 'set',
          target: appendedFlag(reading, dialog, [...dialog.appended].indexOf(node)),
          value: literal(true),
          at: node.at,
        },
      ];
    case 'replacesequence':
      return [...actions(), ...whenIdle(reading, dialog, '')];
    case 'endsequence':
      return whenIdle(reading, dialog, '');
    default:
      return manual(node, block, 'This change type of EditActions is not modelled.');
  }
};
