import { assign, builtIn, declare, emptyBot, literal, member, tryConversion, variable } from '@botferry/core';
import { describe, expect, test } from 'vitest';
import { model, PLATFORMS } from '../scripts/shared/platforms.ts';

const SENT = ['{}', '{"inner":"hi"}', '"hi"', '5', 'null'];
/** Only a rule with typed keys refuses a list, and it also finds a key in another case. */
const conversationsFor = (rule) =>
  [...SENT, ...(rule === 'caseless' ? ['[]', '{"SEEN":1}'] : [])].map((user) => ({
    name: user,
    turns: [{ user }],
  }));

describe.each(PLATFORMS)('on $name', (target) => {
  test.each(['open', 'optional', 'caseless'])(
    'a write by the %s rule into what may be a text, a number or null has no unreported difference',
    async (rule) => {
      const body = [
        assign(variable('held'), builtIn('fromJson', variable('message'))),
        assign(member(variable('held'), 'seen', rule), literal(true)),
        assign(member(member(variable('held'), 'inner', rule), 'seen', rule), literal(true)),
      ];
      const bot = {
        ...emptyBot('Sample'),
        variables: [
          declare('held', { kind: 'unknown' }),
          declare('message', { kind: 'text' }, { role: 'lastMessage', builtIn: true, writers: [] }),
        ],
        flows: [{ name: 'Main', triggers: [{ on: 'message' }], body }],
      };
      const options = { scenarios: [{ conversations: conversationsFor(rule) }], generate: false };
      const { problems, conversion } = await tryConversion(model, bot, target, options);
      expect(problems).toEqual([]);
      // A rule with typed keys refuses a scalar in the result too.
      if (rule === 'caseless' && target.name === 'knovvu')
        expect(conversion.findings.map(({ code }) => code)).not.toContain('write-to-scalar');
    },
  );
});
