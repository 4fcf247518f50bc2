import { describe, expect, it } from 'vitest';
import type { Bot, Variable } from '../../model/bot.ts';
import { builtIn, declare, local, member, variable } from '../../model/build.ts';
import type { Statement } from '../../model/statement.ts';
import type { Profile } from '../../profile.ts';
import { startConversation } from '../../runtime/conversation.ts';
import { compileBot } from '../../runtime/program.ts';
import { botOf, rewriteFor } from '../testing/convert.ts';
import { attempt, compare, output, own, sent, set } from '../testing/notation.ts';
import { PROFILES } from '../testing/profiles.ts';

const SECRET = 'Q7x-4471';
const prompting = (...prepare: Statement[]): Statement => ({ kind: 'converse', prepare, tools: [] });
const relayed = (profile: Profile): Profile => ({ ...profile, text: { ...profile.text, relayed: true } });

async function played(pin: Partial<Variable>, body: Statement[], profile: Profile, more: Partial<Bot> = {}) {
  const { bot, findings } = rewriteFor(
    botOf([sent('pin', 'text', pin), own('copy', 'unknown'), ...(more.variables ?? [])], body, {
      records: more.records ?? [],
      functions: more.functions ?? [],
    }),
    profile,
  );
  const trace = await startConversation(compileBot(bot), { variables: { pin: SECRET } }).send('hello');
  return { ...trace, bot, codes: findings.map(({ code }) => code) };
}

describe('a sensitive value', () => {
  it('reaches no prompt, through a function and a record', async () => {
    const functions = [
      {
        name: 'shout',
        parameters: [{ name: 'text', type: { kind: 'text' as const } }],
        body: [{ kind: 'return' as const, value: builtIn('lower', local('text')) }],
      },
    ];
    const part = (key: string) => member(variable('copy'), key, 'optional');
    const body = [
      set(part('code'), { kind: 'apply', name: 'shout', args: [variable('pin')] }),
      set(part('town'), 'Cluj'),
      prompting(output('prompt', part('code'), ' in ', part('town'), ' ', '$copy')),
    ];
    const { prompt, codes } = await played({ sensitive: true }, body, PROFILES.strict, { functions });
    expect(prompt).toBe('[hidden] in Cluj [hidden]');
    expect(codes).toEqual(expect.arrayContaining(['sensitive-in-prompt', 'sensitive-mark-lost']));
  });

  it('reaches no prompt through the message of an error', async () => {
    const handler = [set('$copy', member({ kind: 'given', name: 'error' }, 'message', 'optional'))];
    const body = [
      attempt([{ kind: 'fail', message: variable('pin') }], handler),
      prompting(output('prompt', '$copy')),
    ];
    expect((await played({ sensitive: true }, body, PROFILES.scripted)).prompt).toBe('[hidden]');
  });

  it('may be tested, and said where the bot itself speaks', async () => {
    const { prompt, said } = await played(
      { sensitive: true },
      [output('say', '$pin'), prompting(output('prompt', compare('$pin', '>', '')))],
      PROFILES.typed,
    );
    expect([said, prompt]).toEqual([[SECRET], 'true']);
  });

  it('is left out of a message that the model would relay', async () => {
    const { said, codes } = await played(
      { sensitive: true },
      [set('$copy', '$pin'), output('say', 'Yours is ', '$copy')],
      relayed(PROFILES.strict),
    );
    expect(said).toEqual(['Yours is [hidden]']);
    expect(codes).toContain('sensitive-in-message');
  });

  it('is relayed as a substitute where the platform puts it back', async () => {
    const { said, bot } = await played(
      { sensitive: true },
      [output('say', 'Yours is ', '$pin')],
      relayed(PROFILES.flat),
    );
    expect(said).toEqual([`Yours is ${bot.variables.find(({ substitute }) => substitute)?.substitute}`]);
  });

  it('cannot be asked for through the model, though the other fields of its record can', async () => {
    const records = [
      {
        name: 'Card',
        fields: [
          { name: 'Pin', type: { kind: 'text' as const }, sensitive: true },
          { name: 'Name', type: { kind: 'text' as const } },
        ],
      },
    ];
    const asks = async (key: string): Promise<boolean> => {
      const ask: Statement = {
        kind: 'ask',
        expects: 'text',
        target: member(variable('card'), key, 'optional'),
      };
      const more = {
        records: structuredClone(records),
        variables: [declare('card', { kind: 'record', record: 'Card' })],
      };
      return (await played({}, [ask], relayed(PROFILES.scripted), more)).codes.includes('sensitive-answer');
    };
    expect([await asks('Pin'), await asks('Name')]).toEqual([true, false]);
  });
});

describe('a masked value', () => {
  it('shows as its substitute on a target that has none', async () => {
    const { prompt, codes } = await played(
      { substitute: 'Zorvel' },
      [prompting(output('prompt', 'Greet ', '$pin'))],
      PROFILES.scripted,
    );
    expect(prompt).toBe('Greet Zorvel');
    expect(codes).toEqual(['substitute-not-restored', 'substitute-lost']);
  });
});
