import { describe, expect, it } from 'vitest';
import type { Bot } from '../../model/bot.ts';
import { builtIn, declare, literal, member, variable } from '../../model/build.ts';
import type { Expression } from '../../model/expression.ts';
import type { MemberRule } from '../../model/rules.ts';
import type { Statement } from '../../model/statement.ts';
import { botOf, rewriteFor, tryRewrite } from '../testing/convert.ts';
import { branch, compare, namesOf, output, own, sent, set } from '../testing/notation.ts';
import { PROFILES } from '../testing/profiles.ts';

const RECORDS: Bot['records'] = [
  { name: 'Place', fields: [{ name: 'Town', type: { kind: 'text' } }] },
  {
    name: 'Trip',
    fields: [
      { name: 'Title', type: { kind: 'text', perLanguage: true } },
      { name: 'To', type: { kind: 'record', record: 'Place' } },
    ],
  },
];
const to = (rule: MemberRule = 'optional'): Expression => member(variable('Trip'), 'To', rule);
const town = (rule: MemberRule = 'optional'): Expression => member(to(rule), 'Town', rule);

async function flattened(body: Statement[], more: Partial<Bot> = {}): Promise<Bot> {
  const variables = [
    sent('n', 'number'),
    declare('Trip', { kind: 'record', record: 'Trip' }, { coerces: true }),
  ];
  const source = botOf(variables, body, {
    records: structuredClone(RECORDS),
    languages: ['en', 'ro'],
    absentIsNull: true,
    ...more,
  });
  const { problems, bot } = await tryRewrite(source, PROFILES.strict);
  expect(problems).toEqual([]);
  return bot;
}

describe('records', () => {
  it('get a variable for each field and language, and no flag that nothing needs', async () => {
    const bot = await flattened([set(town(), 'Cluj'), output('say', town('open'))]);
    expect(namesOf(bot.variables)).toEqual(['n', 'Trip_Title_en', 'Trip_Title_ro', 'Trip_To_Town']);
  });

  it('still fail where the source reads through one that is not there', async () => {
    const bot = await flattened([
      branch(compare('$n', '>', 0), [set(town(), null)]),
      output('say', town('open')),
    ]);
    expect(namesOf(bot.variables)).toContain('Trip_To_exists');
  });

  it('stay whole if their keys can be seen', async () => {
    const bot = await flattened([set(town(), 'Cluj'), output('say', builtIn('toJson', variable('Trip')))]);
    expect(namesOf(bot.variables)).toContain('Trip');
  });

  it('store and read the part of the current language', async () => {
    const title = (): Expression => ({
      kind: 'translation',
      value: member(variable('Trip'), 'Title', 'optional'),
    });
    expect(namesOf((await flattened([output('say', title()), set(title(), '$n')])).variables)).toContain(
      'language_code',
    );
  });

  it('are spread over the inputs and outputs of an action', async () => {
    const place = [{ name: 'To', type: { kind: 'record' as const, record: 'Place' } }];
    const call: Statement = {
      kind: 'call',
      action: 'Plan',
      inputs: [{ name: 'To', value: to() }],
      then: [set('$Trip', { kind: 'given', name: 'result' })],
    };
    const [action] = (
      await flattened([set(town(), 'Cluj'), call], {
        actions: [{ name: 'Plan', inputs: place, outputs: structuredClone(place) }],
      })
    ).actions;
    expect([namesOf(action?.inputs ?? []), namesOf(action?.outputs ?? [])]).toEqual([
      ['To_Town'],
      ['To_Town'],
    ]);
  });

  it('that hold one another do not multiply', () => {
    const records = Array.from({ length: 12 }, (_, depth) => ({
      name: `R${depth}`,
      fields: Array.from({ length: 12 }, (__, index) => ({
        name: `f${index}`,
        type: { kind: 'record' as const, record: `R${(depth + 1) % 12}` },
      })),
    }));
    const { bot } = rewriteFor(
      botOf([declare('r', { kind: 'record', record: 'R0' })], [], { records }),
      PROFILES.strict,
    );
    expect(bot.variables.length).toBeLessThan(500);
  });
});

describe('a list on a target of scalars', () => {
  it('is held as JSON text', async () => {
    const body: Statement[] = [
      { kind: 'editList', operation: 'append', target: variable('all'), value: variable('word') },
      output('say', member(variable('all'), 0, 'open')),
    ];
    const { problems, bot } = await tryRewrite(
      botOf([sent('word', 'text'), own('all', 'list', { initial: literal([]) })], body),
      PROFILES.flat,
    );
    expect(problems).toEqual([]);
    expect(bot.variables[1]?.type).toEqual({ kind: 'text' });
  });
});
