import fc from 'fast-check';
import { expect, it } from 'vitest';
import example from '../../../../examples/table-booking.iostack.yaml?raw';
import { iostack, runCustomFunction } from '../index.ts';
import { play, read } from '../testing/agent.ts';

const go = (to: string, more = {}) => [{ to, reason: 'It is time.', ...more }];

it('gives the rights to see and to update separately, for one stage or for all', async () => {
  const stages = [
    { name: 'A', prompt: '#shown', variablesToUpdate: ['open'], transitions: go('B') },
    { name: 'B' },
  ];
  const variables = { shown: { defaultValue: 'S' }, open: 'text', shared: 'text' };
  const set = (name: string) => [{ set: { [name]: 'x' } }];
  const decisions = [set('open'), set('shown'), set('shared'), [{ go: 'B' }], set('open'), set('shared')];
  const traces = await play({ variables, common: { variablesToUpdate: ['shared'] }, stages }, decisions);
  expect(traces.map(({ errors }) => errors.length)).toEqual([0, 1, 0, 0, 1, 0]);
  expect(traces[0].prompt).toBe('S');
});

it('runs functions on exit, on the transition and on entry, and only on arriving', async () => {
  const letters = ['exit', 'way', 'entry'];
  const customFunctions = letters.map((name) => ({
    name,
    inputs: ['log'],
    outputs: ['log'],
    code: `log += ' ${name}';`,
  }));
  const [onExit, integrations, onEntry] = letters.map((name) => [
    { function: name, inputs: { log: 'log' }, outputs: { log: 'log' } },
  ]);
  const stages = [
    { name: 'A', onExit, transitions: go('B', { integrations }) },
    { name: 'B', onEntry, prompt: '#log' },
  ];
  const traces = await play({ variables: { log: { defaultValue: 'go' } }, customFunctions, stages }, [
    [{ go: 'B' }],
    [],
  ]);
  expect(traces.map(({ prompt }) => prompt)).toEqual(['go exit way entry', 'go exit way entry']);
});

it('replies from the stage that it leaves if response flow is disabled', async () => {
  const stages = [
    { name: 'A', prompt: 'a', transitions: go('B', { disableResponseFlow: true }) },
    { name: 'B', prompt: 'b' },
  ];
  const traces = await play({ stages }, [[{ go: 'B' }, { reply: 'Bye' }], []]);
  expect(traces).toMatchObject([{ prompt: 'a', said: ['Bye'] }, { prompt: 'b' }]);
});

it.each([true, false])('calls a service only if its guard is %s', async (defaultValue) => {
  const customFunctions = { Pay: { inputs: ['ok'], outputs: ['id'], onlyIf: 'ok' } };
  const stages = [{ name: 'A', onEntry: [{ function: 'Pay', inputs: { ok: 'ok' }, outputs: { id: 'id' } }] }];
  const variables = { ok: { type: 'boolean', defaultValue }, id: 'text' };
  const [trace] = await play({ variables, customFunctions, stages }, [[]], { actions: { Pay: { id: 5 } } });
  expect([trace.calls.length, trace.variables.id]).toEqual(defaultValue ? [1, '5'] : [0, null]);
});

it('takes a function that fetches for a call of a service', () => {
  const { bot } = read({
    customFunctions: { Rate: { outputs: ['rate'], code: "rate = await fetch('https://example.com')" } },
  });
  expect([bot?.actions.length, bot?.functions.length]).toEqual([1, 0]);
});

it('suggests the stage, the function or the parameter that was meant', () => {
  const onEntry = ['Tootal', { function: 'Total', inputs: { sise: 'n' } }];
  const { findings } = read({
    variables: { n: 'number' },
    customFunctions: { Total: { inputs: ['size'], code: '' } },
    stages: [{ name: 'Start', onEntry, transitions: go('Strat') }],
  });
  expect(findings.map(({ remedy }) => remedy)).toEqual(
    ['Total', 'size', 'Start'].map((name) => `Did you mean \`${name}\`?`),
  );
});

it('runs a Custom Function alone', async () => {
  const definition = { inputs: ['size'], outputs: ['amount'], code: 'amount = size * 5' };
  expect(runCustomFunction(definition, { size: 8 })).toEqual({
    outputs: { amount: 40 },
    errors: [],
    findings: [],
  });
  const aliasing = { outputs: ['n'], code: 'const a = []; const b = a; b.push(1); n = a.length' };
  expect(await runCustomFunction(aliasing)).toMatchObject({ outputs: { n: 1 } });
});

it.each([
  [['a', 'b'], 'b = 2; return { a: n }', { a: 1, b: 2 }],
  [['a', 'b'], 'const all = { a: n, b: 0 }; return all', { a: 1, b: 0 }],
  [['a'], 'return n + 1', { a: 2 }],
  [['a'], 'const x = []; const y = x; y.push(n); return { a: x.length }', { a: 1 }],
])('takes the outputs %j from what %s returns', async (outputs, code, expected) => {
  expect((await runCustomFunction({ inputs: ['n'], outputs, code }, { n: 1 })).outputs).toEqual(expected);
});

it('survives mutations of a document, with every position inside the file', () => {
  const edit = fc.tuple(fc.nat(example.length), fc.nat(8), fc.constantFrom(...'\n #=:[]{}"\';(_', ''));
  fc.assert(
    fc.property(fc.array(edit, { maxLength: 3 }), (edits) => {
      const text = edits.reduce(
        (all, [at, cut, put]) => all.slice(0, at) + put + all.slice(at + cut),
        example,
      );
      for (const { line, column } of iostack.read([{ path: 'a', text }]).findings) {
        expect(column).toBeLessThanOrEqual((text.split('\n')[line - 1]?.length ?? -1) + 1);
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});
