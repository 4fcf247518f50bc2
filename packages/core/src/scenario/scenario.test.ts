import { expect, test } from 'vitest';
import { unmetExpectations } from './expect.ts';
import { readScenario } from './read-scenario.ts';
import { scriptedActions } from './script-world.ts';

const read = (turn) =>
  readScenario({ path: 's.yaml', text: `conversations:\n  - name: one\n    turns:\n${turn}` });
const trace = {
  said: ['a', 'b'],
  prompt: '',
  tools: ['x', 'y'],
  calls: [{ action: 'Find', inputs: { id: '7' } }],
  variables: { Cart: { Lines: [{ Qty: 2 }] }, none: null },
  errors: [],
  logs: [],
  status: 'open',
};

test('a message typed as a number is the text that was typed', () => {
  expect(read('      - user: 01067\n').scenario.conversations[0].turns[0].user).toBe('01067');
});

test.each([
  ['      - user: hi\n        expect: { sayd: [a] }\n', 5, 'said'],
  ['      - expect: {}\n', 4, '`user` or `event`'],
  ['      - user: hi\n        model: [{ go: A, reply: b }]\n', 5, 'exactly one'],
  ['      - user: hi\n        clock: 3 Feb\n', 5, 'ISO 8601'],
])('a faulty turn is refused at its line: %j', (turn, line, cause) => {
  const { scenario, findings } = read(turn);
  expect(scenario).toBeUndefined();
  expect(findings).toMatchObject([{ line }]);
  expect(`${findings[0].message} ${findings[0].remedy}`).toContain(cause);
});

test('said and calls match in order, tools as a set, and variables by path', () => {
  const met = {
    said: ['a', 'b'],
    tools: ['y', 'x'],
    calls: ['Find'],
    variables: { 'Cart.Lines[0].Qty': 2, none: null },
  };
  expect(unmetExpectations(met, trace)).toEqual([]);
  for (const unmet of [
    { said: ['b', 'a'] },
    { said: ['a'] },
    { tools: ['x'] },
    { calls: [] },
    { calls: [{ action: 'Find', inputs: { id: 7 } }] },
    { variables: { Kart: 1 } },
  ]) {
    expect(unmetExpectations(unmet, trace)).toHaveLength(1);
  }
});

test('an action answers with a sequence, a failure or JSONata', async () => {
  const actions = scriptedActions();
  actions.add({ Find: { $sequence: [{ $fail: 'down' }, { $jsonata: '{"twice": n * 2}' }] } });
  expect(actions.answer('Find', {})).toEqual({ failure: 'down' });
  expect(await actions.answer('Find', { n: 2 })).toEqual({ result: { twice: 4 } });
  expect(await actions.answer('Find', { n: 3 })).toEqual({ result: { twice: 6 } });
});
