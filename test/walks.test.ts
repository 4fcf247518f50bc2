import { BLANK_PRINT, declare, emptyBot, literal, template, tryConversion, variable } from '@botferry/core';
import { expect, test } from 'vitest';
import { model, PLATFORMS } from '../scripts/shared/platforms.ts';

const item = { kind: 'local', name: 'item' };
const walker = (value) => ({
  ...emptyBot('Walker'),
  variables: [
    declare('items', { kind: 'unknown' }, { initial: literal(value) }),
    declare('last', { kind: 'unknown' }),
  ],
  flows: [
    {
      name: 'Main',
      triggers: [{ on: 'message' }],
      body: [
        {
          kind: 'each',
          list: variable('items'),
          item: 'item',
          index: 'place',
          body: [{ kind: 'set', target: variable('last'), value: item }],
        },
        { kind: 'say', text: template(['Last: ', variable('last')], BLANK_PRINT) },
      ],
    },
  ],
});

test.each(PLATFORMS.flatMap((to) => ['ab', '[1]', 7, { a: 1 }].map((value) => [to.name, value, to])))(
  'on %s, a walk through %j fails as it does in the source',
  async (_name, value, to) => {
    expect((await tryConversion(model, walker(value), to, { effort: 0.2 })).problems).toEqual([]);
  },
);
