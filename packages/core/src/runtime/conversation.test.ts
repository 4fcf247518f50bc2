import { describe, expect, test } from 'vitest';
import {
  assign,
  BLANK_PRINT,
  declare,
  emptyBot,
  literal,
  local,
  member,
  template,
  variable,
} from '../model/build.ts';
import { assignIds } from '../model/items.ts';
import { playConversation } from '../scenario/play.ts';
import { restoreConversation, startConversation } from './conversation.ts';
import { compileBot } from './program.ts';

const TEXT = { kind: 'text' };
const NUMBER = { kind: 'number' };
const say = (...parts) => ({ kind: 'say', text: template(parts, BLANK_PRINT) });
const plus = (left, right) => ({ kind: 'arithmetic', operator: '+', left, right, rule: 'coerce' });
const main = (...body) => ({ name: 'Main', main: true, triggers: [{ on: 'message' }], body });
const flow = (name, ...body) => ({ name, triggers: [], body });
const program = (parts) => compileBot(assignIds({ ...emptyBot('Test'), ...parts }));
const play = (parts, turns, more = {}) =>
  playConversation(program(parts), {
    name: '',
    turns: turns.map((turn) => (typeof turn === 'string' ? { user: turn } : turn)),
    ...more,
  });
const saidIn = (traces) => traces.map((trace) => trace.said.join('|'));

describe('variables', () => {
  const count = [assign(variable('n'), plus(variable('n'), literal(1))), say(variable('n'))];

  test.each([
    ['conversation', ['1', '2']],
    ['turn', ['1', '1']],
    ['pass', ['1', '1']],
  ])('an initial value with the lifetime %s', (lifetime, said) => {
    const variables = [declare('n', NUMBER, { initial: literal(0), lifetime })];
    expect(saidIn(play({ variables, flows: [main(...count)] }, ['a', 'b']))).toEqual(said);
  });

  test('only a user variable outlasts the conversation', () => {
    const variables = [declare('n', NUMBER, { initial: literal(0), lifetime: 'user' }), declare('m', TEXT)];
    const flows = [
      main(...count, say(variable('m')), assign(variable('m'), literal('old')), {
        kind: 'end',
        what: 'conversation',
      }),
    ];
    expect(saidIn(play({ variables, flows }, ['a', 'b']))).toEqual(['1', '2']);
  });

  test('a fallback returns after a clear, but zero stays', () => {
    const variables = [declare('n', NUMBER, { fallback: literal(2) })];
    const flows = [
      main(
        assign(variable('n'), literal(0)),
        say(variable('n')),
        { kind: 'clear', target: variable('n') },
        say(variable('n')),
      ),
    ];
    expect(saidIn(play({ variables, flows }, ['a']))).toEqual(['0|2']);
  });

  test('a computed value displaces an assignment unless it yields nothing', () => {
    const variables = [
      declare('a', TEXT, { computed: literal('fixed') }),
      declare('b', TEXT, { computed: literal(null) }),
    ];
    const flows = [
      main(
        assign(variable('a'), literal('x')),
        assign(variable('b'), literal('y')),
        say(variable('a'), variable('b')),
      ),
    ];
    expect(saidIn(play({ variables, flows }, ['a']))).toEqual(['fixedy']);
  });

  test('a binding is read at the start or on every message', () => {
    const variables = ['start', 'message'].map((read) =>
      declare(read, TEXT, { bound: { path: 'id', read } }),
    );
    const flows = [main(say(variable('start'), variable('message')))];
    expect(
      saidIn(play({ variables, flows }, ['a', { user: 'b', host: { id: 'B' } }], { host: { id: 'A' } })),
    ).toEqual(['AA', 'AB']);
  });

  test('the host may set only external variables, and must set required ones', () => {
    const variables = [declare('inner', TEXT), declare('outer', TEXT, { writers: ['host'], required: true })];
    const errorsWith = (given) => play({ variables, flows: [main()] }, ['a'], { variables: given })[0].errors;
    expect(errorsWith({ outer: 'x' })).toEqual([]);
    expect(errorsWith({ outer: 'x', inner: 'y' })).toEqual([expect.stringContaining('may not set inner')]);
    expect(errorsWith({})).toEqual([expect.stringContaining('did not supply outer')]);
  });

  test('assignment copies, though fields are written in place', () => {
    const field = (name, key) => member(variable(name), key, 'optional');
    const variables = ['a', 'b'].map((name) =>
      declare(name, { kind: 'record' }, { initial: literal({ n: 0 }) }),
    );
    const body = [
      assign(field('a', 'n'), literal(1)),
      assign(variable('b'), variable('a')),
      assign(field('a', 'n'), literal(2)),
      assign(field('a', 'self'), variable('a')),
    ];
    const [{ variables: after }] = play({ variables, flows: [main(...body)] }, ['a']);
    expect(after).toEqual({ a: { n: 2, self: { n: 2 } }, b: { n: 1 } });
    expect(variables[0].initial.value).toEqual({ n: 0 });
  });

  test('each call of a flow has its own call variables', () => {
    const variables = [declare('n', NUMBER, { lifetime: 'call', flow: 'Down' })];
    const deeper = {
      kind: 'callFlow',
      flow: 'Down',
      arguments: [{ name: 'n', value: plus(variable('n'), literal(-1)) }],
    };
    const down = flow(
      'Down',
      { kind: 'if', branches: [{ when: variable('n'), then: [deeper] }] },
      say(variable('n')),
    );
    const flows = [
      main({ kind: 'callFlow', flow: 'Down', arguments: [{ name: 'n', value: literal(2) }] }),
      down,
    ];
    expect(saidIn(play({ variables, flows }, ['a']))).toEqual(['0|1|2']);
  });
});

describe('asking', () => {
  const ask = {
    kind: 'ask',
    question: literal('How many?'),
    retry: literal('A number.'),
    expects: 'integer',
    target: variable('n'),
    switchesIntent: true,
  };
  const bot = (more) => ({
    variables: [declare('n', NUMBER)],
    flows: [
      main({ ...ask, ...more }, say('Got ', variable('n'))),
      { name: 'Help', triggers: [{ on: 'intent', name: 'help' }], body: [say('Help')] },
    ],
  });

  test('asks again until it understands', () => {
    expect(saidIn(play(bot({}), ['hi', 'many', '3']))).toEqual(['How many?', 'A number.', 'Got 3']);
  });

  test('gives up after its attempts', () => {
    expect(saidIn(play(bot({ attempts: 1, exhausted: [say('Never mind.')] }), ['hi', 'many']))[1]).toBe(
      'Never mind.|Got',
    );
  });

  test('an intent takes over only from a message that is no answer', () => {
    expect(saidIn(play(bot({}), ['hi', { user: 'eh', intent: 'help' }]))[1]).toBe('Help');
    expect(saidIn(play(bot({}), ['hi', { user: '3', intent: 'help' }]))[1]).toBe('Got 3');
  });
});

describe('the language model', () => {
  const tool = {
    name: 'pay',
    guard: { when: variable('ready') },
    confirm: true,
    parameters: [],
    body: [{ kind: 'call', action: 'Pay', inputs: [], then: [] }],
  };
  const bot = {
    variables: [
      declare('ready', { kind: 'boolean' }),
      declare('who', TEXT, { initial: literal('Marta Ruiz'), substitute: 'Zorvel' }),
    ],
    flows: [
      main({
        kind: 'converse',
        prepare: [{ kind: 'prompt', text: template(['For ', variable('who')], BLANK_PRINT) }],
        tools: [tool],
        updates: ['ready'],
      }),
    ],
  };
  const decide = (...model) => play(bot, [{ user: 'hi', model }])[0];

  test('cannot call a tool whose guard is false', () => {
    expect(decide({ tool: 'pay' })).toMatchObject({
      calls: [],
      errors: [expect.stringContaining('may not call pay')],
    });
    expect(decide({ set: { ready: true } }, { tool: 'pay' }).calls).toEqual([{ action: 'Pay', inputs: {} }]);
  });

  test('runs nothing that the user does not confirm', () => {
    expect(decide({ set: { ready: true } }, { tool: 'pay', confirmed: false })).toMatchObject({
      calls: [],
      errors: [],
    });
  });

  test('sees the substitute, and whole words get the value back', () => {
    expect(decide({ reply: 'Zorvel, Zorvels' })).toMatchObject({
      prompt: 'For Zorvel',
      said: ['Marta Ruiz, Zorvels'],
    });
  });

  test('a decision that is never reached is an error', () => {
    expect(play({ flows: [main()] }, [{ user: 'hi', model: [{ go: 'Elsewhere' }] }])[0].errors).toHaveLength(
      1,
    );
  });
});

describe('errors and limits', () => {
  const call = {
    kind: 'call',
    action: 'Find',
    inputs: [],
    then: [],
    at: { file: 'a.bot', line: 7, column: 1 },
  };
  const actions = { Find: { $fail: 'down' } };

  test('an unhandled failure names its line and ends the turn', () => {
    expect(play({ flows: [main(call, say('after'))] }, ['a'], { actions })[0]).toMatchObject({
      said: [],
      errors: ['a.bot:7: Find failed: down'],
    });
  });

  test('a handler, then the failure flow, take it', () => {
    const caught = { kind: 'try', body: [{ kind: 'callFlow', flow: 'Inner' }], handler: [say('caught')] };
    const flows = [main(caught, { ...call }), flow('Inner', call), flow('Sorry', say('sorry'))];
    expect(saidIn(play({ flows, failure: { flow: 'Sorry' } }, ['a'], { actions }))).toEqual(['caught|sorry']);
  });

  const forever = (...body) => ({
    kind: 'try',
    body: [{ kind: 'while', condition: { when: literal(true) }, body }],
    handler: [],
  });
  const pair = { kind: 'list', items: [variable('a'), variable('a')] };
  test.each([
    ['an endless loop', { flows: [main(forever())] }, 'steps'],
    ['a cycle of transitions', { flows: [main({ kind: 'goto', flow: 'Main' })] }, 'cycle'],
    ['endless recursion', { flows: [main({ kind: 'callFlow', flow: 'Main' })] }, 'nest'],
    [
      'text that doubles',
      {
        variables: [declare('a', TEXT, { initial: literal('x') })],
        flows: [main(forever(assign(variable('a'), plus(variable('a'), variable('a')))))],
      },
      'grew',
    ],
    [
      'a list that doubles',
      {
        variables: [declare('a', { kind: 'list' })],
        flows: [main(forever(assign(variable('a'), pair), say(variable('a'))))],
      },
      /parts|steps/,
    ],
    [
      'variables computed from each other',
      {
        variables: [
          declare('a', TEXT, { computed: variable('b') }),
          declare('b', TEXT, { computed: variable('a') }),
        ],
        flows: [main(say(variable('a')))],
      },
      'from itself',
    ],
  ])('%s is stopped, whatever handlers there are', (_, bot, message) => {
    expect(play(bot, ['a'])[0].errors[0]).toMatch(message);
  });
});

describe('as a library', () => {
  const loop = {
    kind: 'each',
    list: literal(['a', 'b']),
    item: 'item',
    body: [{ kind: 'wait' }, say(local('item'), variable('odd'))],
  };
  const parts = () =>
    structuredClone({
      variables: [declare('odd', NUMBER)],
      flows: [
        main(
          assign(variable('odd'), plus(literal(), literal(1))),
          { kind: 'callFlow', flow: 'Loop' },
          say('done'),
        ),
        flow('Loop', loop),
      ],
    });

  test('a conversation saved as JSON goes on in a fresh program', () => {
    const conversation = startConversation(program(parts()));
    conversation.send('1');
    conversation.send('2');
    const saved = JSON.parse(JSON.stringify(conversation.save()));
    expect(restoreConversation(program(parts()), saved).send('3').said).toEqual(['bNaN', 'done']);
    expect(() => restoreConversation(program({ ...parts(), flows: [main()] }), saved)).toThrow(
      'does not have',
    );
  });

  test('actions may answer later', async () => {
    const flows = [
      main({ kind: 'call', action: 'Find', inputs: [], then: [say({ kind: 'given', name: 'result' })] }),
    ];
    const trace = await startConversation(program({ flows })).send('a', {
      act: async () => ({ result: 'found' }),
    });
    expect(trace.said).toEqual(['found']);
  });
});
