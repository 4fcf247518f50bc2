import { describe, expect, it } from 'vitest';
import { ask, begin, component, play, say, store, topic } from '../testing/agents.ts';

const said = async (files, turns, more?) => (await play(files, turns, more)).said;
const run = async (actions, more?) => (await said([topic('T', actions)], ['#T'], more))[0];
const when = (condition, actions, elseActions = []) => ({
  kind: 'ConditionGroup',
  conditions: [{ condition, actions }],
  elseActions,
});
const jump = (actionId) => ({ kind: 'GotoAction', actionId });
const options = (...names) => ({
  kind: 'EmbeddedEntity',
  definition: {
    kind: 'ClosedListEntity',
    items: names.map((name) => ({ id: `id_${name}`, displayName: name })),
  },
});

it('finds no slip in the keys that Microsoft exports for connections and knowledge', async () => {
  const exported = {
    connectionProperties: { $kind: 'ConnectionProperties', mode: 'Invoker' },
    knowledgeSources: {
      kind: 'SearchSpecificKnowledgeSources',
      knowledgeSources: [{ Value: 'a_b.topic.Site' }],
    },
  };
  expect(await run([{ ...say('Hi'), ...exported }])).toBe('Hi');
});

describe('variables', () => {
  it('takes what starts with = for a formula, and all else for a literal', async () => {
    const actions = [store('init:Topic.a', '{1+1}'), store('Topic.b', '=0.1+0.2'), store('Topic.c', 2)];
    const text = { kind: 'SetTextVariable', variable: 'Topic.d', value: '{Topic.c + 1}' };
    expect(await run([...actions, text, say('{Topic.a} {Topic.b} {Topic.d}')])).toBe('{1+1} 0.3 3');
  });

  it('types a global by a topic that comes later', async () => {
    const files = [
      topic('A', [say('{Sum(Global.rows, n)}')]),
      topic('B', [store('Global.rows', '=Filter(Global.all, n > 1)'), begin('A')]),
      topic('C', [store('Global.all', '=[{n: 1}, {n: 2}, {n: 3}]'), begin('B')]),
    ];
    expect(await said(files, ['#C'])).toEqual(['5']);
  });

  it("clears the conversation's globals, and keeps the user's", async () => {
    const files = [
      component('variables/Kept', { kind: 'Variable', name: 'Kept', scope: 'User', defaultValue: 'k' }),
      topic('T', [
        store('Global.Gone', 'g'),
        { kind: 'ClearAllVariables' },
        say('{Global.Kept}-{Global.Gone}-'),
      ]),
    ];
    expect(await said(files, ['#T'])).toEqual(['k--']);
  });

  it.each([
    [{ changeType: 'Add', value: '={n: 4}' }, '1,2,3,4'],
    [{ changeType: 'Remove', value: '={n: 2}' }, '1,3'],
    [{ changeType: 'TakeFirst', resultVariable: 'Topic.row' }, '2,3 1'],
    [
      { kind: 'EditTableV2', changeType: { kind: 'TakeLastItemOperation', resultVariable: 'Topic.row' } },
      '1,2 3',
    ],
    [{ kind: 'EditTableV2', changeType: { kind: 'ClearItemsOperation' } }, ''],
  ])('edits a table by %j', async (edit, expected) => {
    const actions = [
      store('Topic.t', '=[{n: 1}, {n: 2}, {n: 3}]'),
      store('Topic.row', '=Blank()'),
      { kind: 'EditTable', itemsVariable: 'Topic.t', ...edit },
      say('>{Concat(Topic.t, n, ",")} {Topic.row.n}'),
    ];
    expect(await run(actions)).toBe(`>${expected}`);
  });

  it('parses a value, and gives blank or an error for what does not fit', async () => {
    const parse = (value, more = {}) => [
      {
        kind: 'ParseValue',
        variable: 'Topic.p',
        valueType: { kind: 'Record', properties: { n: 'Number' } },
        value,
        ...more,
      },
      say('[{Topic.p.n}]'),
    ];
    expect(
      await run([
        ...parse('{"n": 2}'),
        ...parse('nonsense'),
        ...parse('nonsense', { errorPolicy: 'ThrowError' }),
      ]),
    ).toBe('[2]|[]|!');
  });
});

describe('control', () => {
  it('loops, with an index, a break and a continue', async () => {
    const actions = [
      when('=Topic.v.Value = 6', [{ kind: 'ContinueLoop' }]),
      when('=Topic.v.Value = 8', [{ kind: 'BreakLoop' }]),
      say('{Topic.i}:{Topic.v.Value}'),
    ];
    expect(
      await run([
        { kind: 'Foreach', items: '=[5, 6, 7, 8, 9]', value: 'Topic.v', index: 'Topic.i', actions },
      ]),
    ).toBe('0:5|2:7');
  });

  it('jumps into a branch, and passes over disabled and disconnected nodes', async () => {
    const loose = { kind: 'DisconnectedNodeContainer', actions: [say('loose')] };
    const actions = [
      jump('in'),
      say('no'),
      when('=false', [{ ...say('in'), id: 'in' }]),
      { ...say('off'), disabled: true },
      loose,
      say('end'),
    ];
    expect(await run(actions)).toBe('in|end');
  });

  it('passes inputs and takes outputs, also at an early end', async () => {
    const types = {
      inputType: { properties: { n: 'Number' } },
      outputType: { properties: { twice: 'Number', word: 'String' } },
    };
    const files = [
      topic(
        'Work',
        [
          store('Topic.twice', '=Topic.n * 2'),
          when('=Topic.n > 1', [{ kind: 'EndDialog' }]),
          store('Topic.word', 'small'),
        ],
        types,
      ),
      topic(
        'T',
        [1, 2].flatMap((n) => [
          begin('Work', {
            input: { binding: { n } },
            output: { binding: { twice: 'Topic.a', word: 'Topic.b' } },
          }),
          say('{Topic.a}{Topic.b}'),
        ]),
      ),
    ];
    expect(await said(files, ['#T'])).toEqual(['2small|4']);
  });

  it('does not come back from a replacement, or from a topic that cancels the others', async () => {
    const files = [
      topic('Plain', [say('plain')]),
      topic('Cancels', [say('cancels')], { startBehavior: 'CancelOtherTopics' }),
      topic('Inner', [begin('Plain', { kind: 'ReplaceDialog' }), say('never')]),
      topic('T', [begin('Inner'), begin('Cancels'), say('never')]),
    ];
    expect(await said(files, ['#T'])).toEqual(['plain|cancels']);
  });

  it('goes to a topic that a formula names', async () => {
    const dialog = '=If(1 > 2, "a_b.topic.A", "a_b.topic.B")';
    const files = [
      topic('A', [say('a')]),
      topic('B', [say('b')]),
      topic('T', [{ kind: 'BeginDialog', dialog }]),
    ];
    expect(await said(files, ['#T'])).toEqual(['b']);
  });
});

describe('questions', () => {
  const escalate = topic('Escalate', [say('a person')], {
    trigger: { kind: 'OnEscalate' },
    startBehavior: 'CancelOtherTopics',
  });

  it('repeats twice, and then escalates', async () => {
    const files = [topic('T', [ask('Topic.n', 'Number'), say('never')]), escalate];
    expect(await said(files, ['#T', 'a', 'b', 'c'])).toEqual(['n?', 'n?', 'n?', 'a person']);
  });

  it('skips a filled variable on its first visit only', async () => {
    const actions = [
      store('Topic.n', 1),
      ask('Topic.n', 'Number'),
      when('=Topic.n < 5', [jump('n')]),
      say('{Topic.n}'),
    ];
    expect(await said([topic('T', actions)], ['#T', '2', '7'])).toEqual(['n?', 'n?', '7']);
  });

  it.each([
    [{}, '4'],
    [{ alwaysPrompt: true }, 'n?'],
    [{ skipQuestionMode: 'AlwaysAsk' }, 'n?'],
  ])('with %j, an entity in the opening message gives %s', async (more, expected) => {
    const files = [topic('T', [ask('Topic.n', 'Number', more), say('{Topic.n}')])];
    expect(await said(files, [{ user: 'four', intent: 'T', entities: { Number: 4 } }])).toEqual([expected]);
  });

  it('is interrupted only by the topics that it allows', async () => {
    const filter = { kind: 'IncludeSelectedTopics', allowedInterruptTopics: ['a_b.topic.A'] };
    const question = ask('Topic.s', 'String', {
      interruptionPolicy: { interruptionTopicListFilter: filter },
    });
    const files = [
      topic('A', [say('a')]),
      topic('B', [say('b')]),
      topic('T', [question, say('got {Topic.s}')]),
    ];
    expect(await said(files, ['#T', 'x#A', 'y#B'])).toEqual(['s?', 'a|s?', 'got y']);
  });

  it("compares a choice with an option's id, and prints its name", async () => {
    const actions = [
      ask('Topic.c', options('Tea', 'Coffee')),
      when("=Topic.c = 'a_b.topic.T.main.c'.id_Tea", [say('{Topic.c} it is')]),
    ];
    expect((await said([topic('T', actions)], ['#T', 'tea']))[1]).toBe('Tea it is');
  });

  it('knows a list of options by the name that its author gave it', async () => {
    const { kind, definition } = options('Tea', 'Coffee');
    const actions = [
      ask('Topic.c', { kind, definition: { ...definition, optionSetName: 'Drinks' } }),
      when('=Topic.c = Drinks.id_Tea', [say('{Topic.c} it is')]),
    ];
    expect((await said([topic('T', actions)], ['#T', 'tea']))[1]).toBe('Tea it is');
  });

  it('stores the chosen row of a table, and what a pattern matches', async () => {
    const rows = {
      kind: 'DynamicClosedListEntity',
      items: '=[{DisplayName: "A", n: 1}, {DisplayName: "B", n: 2}]',
    };
    const files = [
      component('entities/Code', { kind: 'RegexEntity', pattern: '[A-Z]\\d+' }),
      topic('T', [
        ask('Topic.r', rows),
        ask('Topic.k', { kind: 'RegexEntityReference', entityId: 'a_b.entity.Code' }),
        say('{Topic.r.n} {Topic.k}'),
      ]),
    ];
    expect((await said(files, ['#T', 'B', 'none', 'it is X12'])).slice(1)).toEqual(['k?', 'k?', '2 X12']);
  });

  it("asks for a card's inputs and its button", async () => {
    const card = `={type: "AdaptiveCard", body: [
      {type: "TextBlock", text: "For " & Topic.who},
      {type: "Input.ChoiceSet", id: "size", label: "Size", choices: [{title: "Large", value: "L"}, {title: "Small", value: "S"}]},
      {type: "Input.Number", id: "count"}],
      actions: [{type: "Action.Submit", title: "Send", data: {go: "yes"}}, {type: "Action.Submit", title: "Stop", data: {go: "no"}}]}`;
    const prompt = {
      kind: 'AdaptiveCardPrompt',
      card,
      output: { binding: { count: 'Topic.count', go: 'Topic.go', size: 'Topic.size' } },
      outputType: { properties: { count: 'Number', go: 'String', size: 'String' } },
    };
    const files = [
      topic('T', [store('Topic.who', 'Ana'), prompt, say('{Topic.size} {Topic.count + 1} {Topic.go}')]),
    ];
    expect(await said(files, ['#T', 'Small', '2', 'Stop'])).toEqual(['For Ana|Size', 'count', '', 'S 3 no']);
  });
});

describe('what lies outside', () => {
  const request = {
    kind: 'HttpRequestAction',
    displayName: 'Get',
    method: 'Post',
    url: '="https://example.com/" & 7',
    body: { kind: 'JsonRequestContent', content: '={a: 1}' },
    response: 'Topic.r',
    responseSchema: { kind: 'Record', properties: { n: 'Number' } },
  };

  it('makes a request, and stores its typed response', async () => {
    const { traces, said } = await play([topic('T', [request, say('{Topic.r.n + 1}')])], ['#T'], {
      actions: { Get: { n: 1 } },
    });
    expect(traces[0].calls[0].request).toMatchObject({
      method: 'POST',
      url: 'https://example.com/7',
      body: '{"a":1}',
    });
    expect(said).toEqual(['2']);
  });

  it('says a generated answer, unless it is only to be stored', async () => {
    const node = {
      kind: 'SearchAndSummarizeContent',
      userInput: '=System.Activity.Text',
      variable: 'Topic.a',
    };
    const actions = { AnswerFromKnowledge: { answer: 'found' } };
    expect(await run([node, { ...node, autoSend: false }, say('[{Topic.a}]')], { actions })).toBe(
      'found|[found]',
    );
  });
});

it("a flow's output of no stated type is parsed as JSON text", async () => {
  const nodes = [
    { kind: 'InvokeFlowAction', displayName: 'Get', flowId: 'f', output: { binding: { raw: 'Topic.raw' } } },
    {
      kind: 'ParseValue',
      variable: 'Topic.got',
      valueType: { kind: 'Record', properties: { n: 'Number' } },
      value: '=Topic.raw',
    },
    say('{Topic.got.n}'),
  ];
  expect((await play([topic('A', nodes)], ['#A'], { actions: { Get: { raw: '{"n":3}' } } })).said).toEqual([
    '3',
  ]);
});
