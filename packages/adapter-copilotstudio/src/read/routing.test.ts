import { expect, it } from 'vitest';
import { begin, component, play, say, store, topic } from '../testing/agents.ts';

const said = async (files, turns, more?) => (await play(files, turns, more)).said;
const on = (kind, more = {}) => ({ trigger: { kind, ...more } });

it('runs the topics for an unknown message by priority, until one clears the queue', async () => {
  const stop = {
    kind: 'ConditionGroup',
    conditions: [{ condition: '=System.Activity.Text = "known"', actions: [{ kind: 'EndDialog' }] }],
  };
  const files = [
    topic('Fallback', [say('miss {System.FallbackCount}')], on('OnUnknownIntent')),
    topic('Search', [say('search'), stop], on('OnUnknownIntent', { priority: -1 })),
    topic('T', [begin('Search'), say('back')]),
  ];
  expect(await said(files, ['a', 'known', 'b', '#T', 'c'])).toEqual([
    'search|miss 1',
    'search',
    'search|miss 2',
    'search|back',
    'search|miss 1',
  ]);
});

it('runs a topic for every message before the intent, and one that runs once only once', async () => {
  const files = [
    topic('A', [say('a')]),
    topic('First', [say('first')], on('OnActivity', { type: 'Message', runOnce: true })),
    topic('Fallback', [say('miss')], on('OnUnknownIntent')),
  ];
  expect(await said(files, ['#A', '#A', 'x'])).toEqual(['first|a', 'a', 'miss']);
});

it('starts a topic by an event, with its value, and the error topic by a failure', async () => {
  const files = [
    topic(
      'Ping',
      [say('{1 / Value(System.Activity.Value.n)}')],
      on('OnEventActivity', { eventName: 'ping' }),
    ),
    topic('OnError', [say('sorry')], on('OnError')),
  ];
  const turns = [4, 0].map((n) => ({ event: 'ping', value: { n } }));
  expect(await said(files, turns)).toEqual(['0.25', 'sorry|!']);
});

it("fills a topic's inputs from the message, by a default, or by asking", async () => {
  const input = (propertyName, more) => ({
    kind: 'AutomaticTaskInput',
    propertyName,
    entity: 'NumberPrebuiltEntity',
    ...more,
  });
  const inputs = [input('a', {}), input('b', { shouldPromptUser: false, defaultValue: 10 }), input('c', {})];
  const files = [topic('T', [say('{Topic.a + Topic.b + Topic.c}')], { inputs })];
  expect(await said(files, [{ user: 'sum', intent: 'T', entities: { a: 1 } }, '100'])).toEqual([
    'What is the c?',
    '111',
  ]);
});

it('gives the model the instructions, the tools and only the visible variables', async () => {
  const global = (name, aIVisibility) =>
    component(`variables/${name}`, { kind: 'Variable', name, defaultValue: `${name}!`, aIVisibility });
  const inputs = [
    { kind: 'AutomaticTaskInput', propertyName: 'city' },
    { kind: 'ManualTaskInput', propertyName: 'units', value: 'metric' },
  ];
  const files = [
    component('agent', { instructions: "Use {System.Bot.Components.Actions.'a_b.action.W'.DisplayName}." }),
    component('actions/W', {
      kind: 'TaskDialog',
      modelDisplayName: 'Weather',
      inputs,
      action: { kind: 'InvokeConnectorTaskAction' },
    }),
    global('Shown', 'UseInAIContext'),
    global('Kept', 'Hidden'),
    topic('T', [store('Global.Kept', 'x')]),
  ];
  const { traces } = await play(files, [
    { user: 'rain?', model: [{ tool: 'Weather', with: { city: 'Oslo' } }] },
  ]);
  expect(traces[0].prompt).toBe('Use Weather.\nShown: Shown!');
  expect(traces[0].calls).toEqual([{ action: 'Weather', inputs: { city: 'Oslo', units: 'metric' } }]);
});

it("gives a tool's own response its outputs", async () => {
  const tool = component('actions/W', {
    kind: 'TaskDialog',
    modelDisplayName: 'Weather',
    response: { activity: 'It is {Topic.Output.sky}.', mode: 'Strict' },
    outputs: [{ propertyName: 'sky' }],
    action: { kind: 'InvokeConnectorTaskAction' },
  });
  const turn = { user: 'rain?', model: [{ tool: 'Weather' }], actions: { Weather: { sky: 'grey' } } };
  const { said } = await play([component('agent', { instructions: 'Help.' }), tool], [turn]);
  expect(said).toEqual(['It is grey.']);
});
