import { expect, it } from 'vitest';
import { evaluateValue, restartMain, runCode, runOperation } from './index.ts';

it('runs a Code node at once, and keeps what it did not touch', () => {
  const context = { dynamic: { Band: 'null', Fixed: '1' }, variables: { price: 120, other: 'x' } };
  expect(runCode("const net = price; context.dynamic.Band = net > 99 ? 'high' : 'low'", context)).toEqual({
    variables: { price: 120, other: 'x', Band: 'high', Fixed: 1 },
    errors: [],
    findings: [],
  });
});

it('runs code that needs the sandbox', async () => {
  const { variables } = await runCode('const a = []; const b = a; b.push(1); n = a.length');
  expect(variables).toEqual({ n: 1 });
});

it("makes a Variable node's declaration global", () => {
  expect(runOperation('var n = 2')).toMatchObject({ variables: { n: 2 } });
});

it('works a Value out from the message', () => {
  expect(
    evaluateValue('activity.from.id + %suffix', {
      activity: { from: { id: 'u' } },
      variables: { suffix: 1 },
    }),
  ).toMatchObject({ value: 'u1' });
});

it('reports code that is wrong or fails', () => {
  expect(runCode('n = (')).toMatchObject({ findings: [{ code: 'javascript-syntax' }] });
  expect(runCode('a = 1; b = none.x')).toMatchObject({
    variables: { a: 1 },
    errors: [expect.stringContaining('none')],
  });
});

it('clears what lasts for one pass', () => {
  const variables = { LastIntent: 'a', LastAiAgentName: 'b', size: 'L', LocationLatitude: 1, n: 2 };
  expect(restartMain(variables, ['size'])).toEqual({ LocationLatitude: 1, n: 2 });
});
