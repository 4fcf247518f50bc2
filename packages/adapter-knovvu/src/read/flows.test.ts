import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import example from '../../../../examples/parcel-desk.knovvu.yaml?raw';
import { knovvu } from '../index.ts';
import { code, codesOf, operation, read, say, talk } from '../testing/project.ts';

const CLEARED = [
  'LastUserInput',
  'LastInputType',
  'LastIntent',
  'LastIntentConfidence',
  'CurrentVirtualAgent',
  'LastAiAgentReply',
  'size',
];
const LASTING = ['Slot', 'custom', 'city', 'SentimentScore', 'LocationLatitude'];

describe('each return to the start of Main', () => {
  const flows = [{ name: 'Order', intent: 'Order', entities: ['size'], nodes: [] }];
  const project = { dynamicVariables: 'Slot = null', projectEntities: ['city'], flows };
  const again = (name: string) => [
    { type: 'Condition', branches: [{ when: '%done', to: 'Show' }] },
    code(`${name} = 7; done = true`),
    { type: 'Subflow', flow: 'Main', next: [] },
    { name: 'Show', ...say(`[%${name}]`) },
  ];

  it.each(CLEARED)('clears %s', async (name) => {
    expect(await talk(again(name), project)).toEqual(['[]']);
  });

  it.each(LASTING)('keeps %s', async (name) => {
    expect(await talk(again(name), project)).toEqual(['[7]']);
  });
});

describe('a Virtual Agent node', () => {
  const flows = [
    {
      name: 'Order',
      intent: 'Order',
      entities: ['size'],
      nodes: [say('%LastIntent %LastIntentConfidence %CurrentVirtualAgent %size %city %Shop')],
    },
  ];
  const project = { dynamicVariables: "Shop = 'Pia'", projectEntities: ['city'], flows };
  const agent = { type: 'Virtual Agent', agent: 'Sales', noMatch: 'Sorry', next: 'Ask' };
  const order = { user: 'a', intent: 'Order', confidence: 0.8 };

  it("runs the intent's action flow with its entities, and with the dynamic variables", async () => {
    const nodes = [
      { ...agent, next: [] },
      { name: 'Sorry', ...say('Sorry') },
    ];
    const turns = [{ ...order, entities: { size: 'L', city: 'Ankara' } }, order, 'other'];
    expect(await talk(nodes, project, turns)).toEqual([
      'Order 0.8 Sales L Ankara Pia',
      'Order 0.8 Sales  Ankara Pia',
      'Sorry',
    ]);
  });

  it("never matches an earlier message's intent", async () => {
    const nodes = [{ name: 'Ask', type: 'Input' }, agent, { name: 'Sorry', ...say('Sorry') }];
    expect((await talk(nodes, project, ['hi', order, 'other'])).at(-1)).toBe('Sorry');
  });

  it('is needed for LastIntent', () => {
    expect(codesOf([say('%LastIntent')])).toContain('no-virtual-agent');
  });
});

it("runs an AI Agent's tool flow, which shares the dynamic variables", async () => {
  const tools = [{ flow: 'Note', parameters: [{ name: 'count', type: 'number' }] }];
  const flows = [{ name: 'Note', nodes: [operation('context.dynamic.Total = count + 1')] }];
  const turn = { user: 'a', model: [{ tool: 'Note', with: { count: '2' } }, { reply: 'Done' }] };
  const said = await talk(
    [{ type: 'AI Agent', tools }, say('%Total')],
    { dynamicVariables: 'Total = null', flows },
    [turn],
  );
  expect(said).toEqual(['Done|3']);
});

it("comes back from a subflow's End, and takes a Condition's first branch that holds", async () => {
  const flows = [{ name: 'Sub', nodes: [say('in'), { type: 'End' }, say('never')] }];
  const branches = [
    { when: "''", to: 'No' },
    { when: '1', to: 'Yes' },
    { when: '2', to: 'No' },
  ];
  const nodes = [
    { type: 'Subflow', flow: 'Sub' },
    { type: 'Condition', branches },
    { name: 'No', ...say('no') },
    { name: 'Yes', ...say('yes') },
  ];
  expect(await talk(nodes, { flows })).toEqual(['in|yes']);
});

it('accepts other spellings of nodes and keys', async () => {
  const nodes = [
    { type: 'question', prompt: 'Name?', saveTo: '%who' },
    { type: 'MESSAGE', message: '%who' },
  ];
  expect(await talk(nodes, {}, ['hi', 'Ada'])).toEqual(['Name?', 'Ada']);
});

it('suggests the node or the flow that a broken link meant', () => {
  const { findings } = read([
    { name: 'Greet', ...say('a'), next: 'Gret' },
    { type: 'Subflow', flow: 'Mian' },
  ]);
  expect(findings.map(({ remedy }) => remedy)).toEqual(['Did you mean `Greet`?', 'Did you mean `Main`?']);
});

it('survives mutations of a document, with every position inside the file', () => {
  const edit = fc.tuple(fc.nat(example.length), fc.nat(8), fc.constantFrom(...'\n %=.[]"\';(_#', ''));
  fc.assert(
    fc.property(fc.array(edit, { maxLength: 3 }), (edits) => {
      const text = edits.reduce(
        (all, [at, cut, put]) => all.slice(0, at) + put + all.slice(at + cut),
        example,
      );
      for (const { line, column } of knovvu.read([{ path: 'a', text }]).findings) {
        expect(column).toBeLessThanOrEqual((text.split('\n')[line - 1]?.length ?? -1) + 1);
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});
