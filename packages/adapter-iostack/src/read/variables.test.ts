import { describe, expect, it } from 'vitest';
import { iostack, renderPrompt, restoreSubstitutes, startSession, withDefaults } from '../index.ts';
import { codesOf, play, read } from '../testing/agent.ts';

const stage = (prompt: string, ...variablesToUpdate: string[]) => [
  { name: 'Only', prompt, variablesToUpdate },
];

describe('a definition', () => {
  it('keeps the name and the purpose that the model reads', () => {
    const { bot } = read({ variables: [{ name: 'seat row', type: 'Number', purpose: 'Where to sit.' }] });
    expect(bot?.variables).toMatchObject([
      { name: 'seat row', type: { kind: 'number' }, description: 'Where to sit.' },
    ]);
  });

  it('must exist before a stage updates or shows the variable', () => {
    expect(read({ variables: { seat: 'text' }, stages: stage('#sear', 'saet') }).findings).toMatchObject([
      { code: 'undefined-variable', severity: 'warning', remedy: 'Did you mean `seat`?' },
      { code: 'undefined-variable', severity: 'error', remedy: 'Did you mean `seat`?' },
    ]);
  });

  it('has a type that governs what the model extracts and what integrations receive', async () => {
    const onEntry = [{ function: 'Send', inputs: { n: 'n', zip: 'zip' } }];
    const stages = [
      { ...stage('', 'n', 'zip')[0], transitions: [{ to: 'Done', reason: 'Always.' }] },
      { name: 'Done', onEntry },
    ];
    const agent = {
      variables: { n: 'number', zip: 'text' },
      customFunctions: { Send: { inputs: ['n', 'zip'] } },
      stages,
    };
    const [trace] = await play(agent, [[{ set: { n: '4', zip: 1067 } }, { go: 'Done' }]]);
    expect(trace.calls).toEqual([{ action: 'Send', inputs: { n: 4, zip: '1067' } }]);
  });

  it('needs a purpose if the model updates it', () => {
    expect(codesOf({ variables: { n: 'number' }, stages: stage('#n', 'n') })).toContain('no-purpose');
  });
});

describe('a default', () => {
  const variables = { n: { type: 'number', defaultValue: 2 } };

  it('applies before a value is set and after it is cleared, but not in place of zero', async () => {
    const traces = await play({ variables, stages: stage('#n', 'n') }, [
      [],
      [{ set: { n: 0 } }],
      [{ clear: ['n'] }],
    ]);
    expect(traces.map(({ prompt }) => prompt)).toEqual(['2', '0', '2']);
    expect([{}, { n: 0 }, { n: null }].map((values) => withDefaults(variables, values).n)).toEqual([2, 0, 2]);
  });

  it('of text is taken as it was typed', () => {
    const text = 'name: A\nvariables:\n  zip: { type: text, defaultValue: 01067 }\nstages: [{ name: Only }]';
    expect(iostack.read([{ path: 'a', text }]).bot?.variables[0]?.fallback).toMatchObject({ value: '01067' });
  });

  it('must fit the type', () => {
    expect(codesOf({ variables: { n: { type: 'number', defaultValue: 'many' } } })).toContain('wrong-type');
  });
});

describe('an externally initialised variable', () => {
  const variables = { region: { externallyInitialized: true, sandboxValue: 'Test', defaultValue: 'None' } };
  const agent = { variables, stages: stage('#region') };

  it('comes from the front end', async () => {
    expect(await play(agent, [[]], { variables: { region: 'North' } })).toMatchObject([{ prompt: 'North' }]);
    expect(startSession(variables, { region: 'North' }, { sandbox: true }).values).toEqual({
      region: 'North',
    });
  });

  it('stops the start by name if it is missing, whatever its default and sandbox value', async () => {
    expect(await play(agent)).toMatchObject([{ prompt: '', errors: [expect.stringContaining('region')] }]);
    expect(startSession(variables)).toEqual({ missing: ['region'] });
  });

  it('takes its sandbox value in a run that asks for it', async () => {
    expect(await play(agent, [[]], { sandbox: true })).toMatchObject([{ prompt: 'Test', errors: [] }]);
    expect(startSession(variables, {}, { sandbox: true }).values).toEqual({ region: 'Test' });
  });
});

describe('a substitute', () => {
  const variables = {
    who: { defaultValue: 'Ida $& Vorn', substituteValue: 'Quill' },
    town: { defaultValue: 'Quill', substituteValue: 'Vorn' },
  };
  const [values, words] = [withDefaults(variables, {}), { who: 'Quill', town: 'Vorn' }];

  it('is all that the model sees, in every prompt', async () => {
    const [{ prompt }] = await play({
      variables,
      common: { prefixPrompt: '#who', suffixPrompt: '#who.' },
      stages: stage('#who of #town'),
    });
    expect(prompt).toBe('Quill\nQuill of Vorn\nQuill.');
    expect(renderPrompt('#who of #town', values, words)).toBe('Quill of Vorn');
  });

  it('turns back into the value in a reply, as a whole word and once', async () => {
    const [reply, restored] = ["Quill's Quills, Quillé, Vorn.", "Ida $& Vorn's Quills, Quillé, Quill."];
    expect(await play({ variables }, [[{ reply }]])).toMatchObject([{ said: [restored] }]);
    expect(restoreSubstitutes(reply, values, words)).toBe(restored);
  });

  it('is one word that no other variable has', () => {
    expect(codesOf({ variables: { a: { substituteValue: 'Two words' } } })).toContain(
      'substitute-not-one-word',
    );
    expect(
      codesOf({ variables: { a: { substituteValue: 'Quill' }, b: { substituteValue: 'Quill' } } }),
    ).toContain('substitute-shared');
  });

  it('should be no word of the prompts, and no ground for a transition', () => {
    const stages = [
      {
        name: 'Only',
        prompt: 'Write with a Quill.',
        transitions: [{ to: 'Only', reason: '#who is an adult.' }],
      },
    ];
    expect(codesOf({ variables, stages })).toEqual(
      expect.arrayContaining(['substitute-in-text', 'masked-in-reason']),
    );
  });
});

it.each([
  ['# Heading, #42, a#n.', '# Heading, #42, a1.'],
  ['#n_max #n #nothing', '9 1 #nothing'],
  ['#seat row, #seat rows', 'B, A rows'],
  ['#typed', '#n'],
])('fills in the references of %s', async (prompt, shown) => {
  const values = { n: '1', n_max: '9', seat: 'A', 'seat row': 'B', typed: '#n' };
  const variables = Object.entries(values).map(([name, defaultValue]) => ({ name, defaultValue }));
  expect(await play({ variables, stages: stage(prompt) })).toMatchObject([{ prompt: shown }]);
  expect(renderPrompt(prompt, values)).toBe(shown);
});
