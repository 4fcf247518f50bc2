import { expect, test } from 'vitest';
import { declare, emptyBot, literal, variable } from '../model/build.ts';
import { mapKnowing } from './held-values.ts';

const store = { kind: 'set', target: variable('x'), value: literal(1) };
const say = (name) => ({ kind: 'say', text: variable(name) });
const ask = (parts) => ({ kind: 'ask', expects: 'number', target: variable('y'), ...parts });

/** Whether the first store into `x` may be read. */
function isRead(body, flows = [], variables = []) {
  const bot = {
    ...emptyBot('Shop'),
    variables: [declare('x', { kind: 'unknown' }), declare('y', { kind: 'unknown' }), ...variables],
    flows: [{ name: 'main', triggers: [{ on: 'message' }], body }, ...flows],
  };
  const answers = [];
  mapKnowing(bot, (node, { mayRead }) => {
    if (node.kind === 'set') answers.push(mayRead('x', node));
    return node;
  });
  return answers[0];
}

test('a store that the next one replaces is not read', () => {
  expect(isRead([store, store, say('x')])).toBe(false);
  expect(isRead([store, say('x')])).toBe(true);
});

test('a jump into the middle of another flow passes over the store at its start', () => {
  const other = {
    name: 'other',
    triggers: [],
    body: [store, { kind: 'step', name: 'tell', body: [say('x')] }],
  };
  expect(isRead([store, { kind: 'goto', flow: 'other', step: 'tell' }], [other])).toBe(true);
  expect(isRead([store, { kind: 'goto', flow: 'other' }], [other])).toBe(false);
});

test.each(['computed', 'fallback'])('a %s value reads it', (part) => {
  const shown = declare('shown', { kind: 'unknown' }, { [part]: variable('x') });
  expect(isRead([store, say('shown')], [], [shown])).toBe(true);
});

test.each([
  ['an edit of the list', [store, { kind: 'editList', operation: 'append', target: variable('x') }]],
  ['a count of failures', [store, ask({ failures: variable('x') })]],
  ['the question that ran it', [ask({ onMessage: [store], format: variable('x') }), store]],
])('%s reads it', (_, body) => expect(isRead(body)).toBe(true));
