import { composer } from '@botferry/adapter-composer';
import { copilotstudio } from '@botferry/adapter-copilotstudio';
import { readDocument, tryConversion } from '@botferry/core';
import { expect, test } from 'vitest';
import {
  action,
  dialogFile,
  onBegin,
  onMessage,
  say,
  set,
} from '../packages/adapter-composer/src/testing/dialogs.ts';

const LUIS = { recognizer: action('LuisRecognizer', {}) };
const begin = (dialog) => action('BeginDialog', { dialog });
const onIntent = (intent, actions, more = {}) => action('OnIntent', { intent, actions, ...more });
const input = (kind, property, more = {}) => action(kind, { property, prompt: 'Which?', ...more });
const kinds = (nodes) => nodes.map(({ kind }) => kind);

/** Each topic's trigger with its nodes, once the conversion is verified. */
async function convert(...files) {
  const { problems, conversion } = await tryConversion(composer, files, copilotstudio, { effort: 0.2 });
  expect(problems).toEqual([]);
  const topics = conversion.files
    .filter(({ path }) => path.startsWith('topics/'))
    .map((file) => [file.path.replace(/^topics\/|\..*/g, ''), readDocument(file).root.data.beginDialog]);
  return { topics: Object.fromEntries(topics), codes: conversion.findings.map(({ code }) => code) };
}

/** A root whose intents start the dialog `order`, and give help. */
const ordering = (actions, triggers = []) => [
  dialogFile(
    'root',
    [
      onIntent('Order', [begin('order')], { condition: '#Order.Score > 0.6' }),
      onIntent('Help', [say('Help.')]),
    ],
    LUIS,
  ),
  dialogFile('order', [onBegin(...actions), ...triggers], triggers.length > 0 ? LUIS : {}),
];

test('a dialog is the topic of the intent that starts it, under its condition', async () => {
  const { topics } = await convert(...ordering([say('Ordering.')]));
  expect(Object.keys(topics).sort()).toEqual(['order', 'root_Help']);
  expect(topics.order).toMatchObject({
    intent: { displayName: 'Order' },
    condition: expect.stringMatching(/> 0.6$/),
  });
  expect(kinds(topics.order.actions)).toEqual(['SendActivity']);
});

test('a question for text is one node that is skipped and interrupted as in the source', async () => {
  const { topics, codes } = await convert(
    ...ordering([input('TextInput', 'user.name', { value: '=@name' })]),
  );
  expect(topics.order.actions).toMatchObject([
    {
      variable: 'Global.UserName',
      skipQuestionMode: 'AlwaysSkipIfVariableHasValue',
      interruptionPolicy: { allowInterruption: true },
    },
  ]);
  expect(codes).not.toContain('own-interruptions');
});

test('a variable that may hold empty text is not left to the platform to skip', async () => {
  const actions = [input('TextInput', 'user.name'), set('user.name', "=''")];
  const { topics } = await convert(...ordering(actions));
  expect(JSON.stringify(topics.order)).not.toContain('skipQuestionMode');
});

test('a choice is one node with its entity, repeats and default, and its interruptions are reported', async () => {
  const size = input('ChoiceInput', 'dialog.size', { choices: ['small', 'large'], maxTurnCount: 2 });
  const count = input('NumberInput', 'dialog.count', {
    maxTurnCount: 3,
    defaultValue: '=1',
    defaultValueResponse: 'One, then.',
    allowInterruptions: false,
  });
  const { topics, codes } = await convert(...ordering([size, count, say('${dialog.count} ${dialog.size}')]));
  expect(topics.order.actions).toMatchObject([
    { entity: { kind: 'EmbeddedEntity' }, repeatCount: 1, interruptionPolicy: { allowInterruption: true } },
    { entity: 'NumberPrebuiltEntity', repeatCount: 2, defaultValue: 1, defaultValueResponse: 'One, then.' },
    { kind: 'SendActivity' },
  ]);
  expect(codes.filter((code) => code === 'own-interruptions')).toHaveLength(1);
});

test("a dialog's own triggers stay in its topic, where only its questions reach them", async () => {
  const stop = onIntent('Stop', [say('Stopped.'), action('EndDialog', {})]);
  const { topics } = await convert(...ordering([input('TextInput', 'dialog.item'), say('Done.')], [stop]));
  const text = JSON.stringify(topics.order);
  expect(text).toContain('"allowInterruption":false');
  expect(text).toContain('Stopped.');
  expect(text).not.toContain('Leaving');
});

test('a loop is a Foreach node', async () => {
  const loop = action('Foreach', { itemsProperty: 'dialog.ids', actions: [say('${dialog.foreach.value}')] });
  const fill = [1, 2].map((value) =>
    action('EditArray', { changeType: 'push', itemsProperty: 'dialog.ids', value }),
  );
  const { topics } = await convert(...ordering([...fill, loop]));
  expect(kinds(topics.order.actions)).toEqual(['SetVariable', 'SetVariable', 'Foreach']);
});

test('quick replies are buttons', async () => {
  const { topics, codes } = await convert(
    dialogFile('root', [onMessage(say('${Menu()}'))], { generator: 'root.lg' }),
    {
      path: 'root.lg',
      text: '# Menu\n[Activity\n  Text = Pick one.\n  SuggestedActions = Tea | Coffee\n]\n',
    },
  );
  const [{ activity }] = Object.values(topics)[0].actions;
  expect(activity.quickReplies.map(({ text }) => text)).toEqual(['Tea', 'Coffee']);
  expect(codes).not.toContain('choices-as-text');
});

test("a turn's variable is emptied only where its old value could be read", async () => {
  const sure = input('ConfirmInput', 'turn.sure', { allowInterruptions: false, maxTurnCount: 2 });
  const { topics } = await convert(...ordering([sure, say('${turn.sure}')]));
  expect(kinds(Object.values(topics).flatMap(({ actions = [] }) => actions))).not.toContain('SetVariable');
});

test('a topic that looks for a handler says by an output that it found none', async () => {
  const why = onIntent('Why', [say('Because.')]);
  const questions = ['dialog.item', 'dialog.note'].map((property) => input('TextInput', property));
  const { topics } = await convert(...ordering(questions, [why]));
  const text = JSON.stringify(topics.order);
  expect(text).toContain('"output":{"binding":{"Unhandled":"Topic.Unhandled"}}');
  expect(text).not.toContain('Global.Unhandled');
});

test('the variations of a message are those of its node', async () => {
  const { topics } = await convert(
    dialogFile('root', [onMessage(say('${Hello()}'))], { generator: 'root.lg' }),
    {
      path: 'root.lg',
      text: '# Hello\n- Hi.\n- Hello.\n',
    },
  );
  expect(Object.values(topics)[0].actions[0].activity).toEqual({ text: ['Hi.', 'Hello.'] });
});

const asking = (...actions) => dialogFile('root', [onMessage(...actions)]);
const textOf = (topics) => JSON.stringify(topics);

test("the fields of a user's record are variables of their own", async () => {
  const { topics } = await convert(
    asking(input('NumberInput', 'user.profile.age'), say('You are ${user.profile.age}.')),
  );
  expect(textOf(topics)).toContain('"variable":"Global.UserProfileAge"');
  expect(textOf(topics)).toContain('You are {Global.UserProfileAge}.');
});

test.each([{}, { maxTurnCount: 2 }, { maxTurnCount: 2, defaultValue: 30 }])(
  'an answer for a field of a record that stays whole is stored in it, with %j',
  async (limit) => {
    const { topics } = await convert(
      asking(
        set('conversation.person', { name: 'Ann', town: 'Cluj', age: 1 }),
        input('NumberInput', 'conversation.person.age', { alwaysPrompt: true, ...limit }),
        set('conversation.copy', '=conversation.person'),
        say('${conversation.copy.name} is ${conversation.copy.age}.'),
      ),
    );
    expect(textOf(topics)).toMatch(/Patch\(Global.ConversationPerson, \{ age: Topic.AgeAnswer \}\)/);
  },
);

test.each([
  String.raw`^[a-zA-Z\-0-9]+$`,
  String.raw`^[\-a]+$`,
  String.raw`^(\d*)?(\.\d*)?$`,
  String.raw`[\W_]`,
  String.raw`^[a\D-z]$`,
])('a validation by the pattern %s is a formula', async (pattern) => {
  const validations = [`isMatch(this.value, '${pattern}')`];
  const { topics, codes } = await convert(asking(input('TextInput', 'user.code', { validations })));
  expect(codes).not.toContain('cannot-compute');
  expect(textOf(topics)).toContain('IsMatch(');
});

test('a validation that no formula can state takes no answer', async () => {
  const validations = ["isMatch(this.value, '^(a*b*)+$')"];
  const { topics } = await convert(
    asking(
      input('TextInput', 'user.code', { validations, maxTurnCount: 2, alwaysPrompt: true }),
      say('Fine.'),
    ),
  );
  expect(textOf(topics)).not.toContain('"validation":"=true"');
});
