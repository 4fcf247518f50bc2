/** What Composer bots commonly do with values of no known type needs no flow on Copilot Studio. */
import { composer } from '@botferry/adapter-composer';
import { copilotstudio } from '@botferry/adapter-copilotstudio';
import { tryConversion } from '@botferry/core';
import { expect, test } from 'vitest';
import { action, dialogFile, say, set } from '../packages/adapter-composer/src/testing/dialogs.ts';

const HELD = 'turn.activity.value.held';
const VALUES = [
  2,
  0.5,
  1,
  0,
  '7',
  '',
  null,
  true,
  false,
  [{ name: 'a' }, { name: 'b' }],
  { one: { name: 'c' } },
];
const conversations = VALUES.flatMap((held) =>
  [3, 'x', null].map((other) => ({
    name: JSON.stringify([held, other]),
    turns: [{ user: 'hi', host: { value: { held, other } } }],
  })),
);
const storing = (value) => [set('conversation.made', value), say('It is ${conversation.made}')];

test.each([
  ['adding a number', storing(`=add(${HELD}, 2)`)],
  ['adding another', storing(`=${HELD} + turn.activity.value.other`)],
  ['joining texts', storing(`='Notes: ' + ${HELD} + ', ' + turn.activity.value.other`)],
  ['a test for true', storing(`=${HELD} == true`)],
  ['a loop', [action('Foreach', { itemsProperty: HELD, actions: [say('${dialog.foreach.value.name}')] })]],
])('%s', async (_, actions) => {
  const files = [dialogFile('root', [action('OnUnknownIntent', { actions })])];
  const options = { effort: 0.2, scenarios: [{ conversations }] };
  const { problems, conversion } = await tryConversion(composer, files, copilotstudio, options);
  expect(problems).toEqual([]);
  expect(conversion.findings.filter(({ status }) => status === 'manual')).toEqual([]);
});

test('a field that is missing is not taken from the key ""', async () => {
  const files = [dialogFile('root', [action('OnUnknownIntent', { actions: storing(`=${HELD}.name`) })])];
  const turns = [{ user: 'hi', host: { value: { held: { '': 'nameless' } } } }];
  const options = { generate: false, scenarios: [{ conversations: [{ name: 'empty key', turns }] }] };
  expect((await tryConversion(composer, files, copilotstudio, options)).problems).toEqual([]);
});
