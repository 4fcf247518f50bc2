import { describe, expect, it } from 'vitest';
import { checkConformance } from './conformance.ts';
import { botOf, tryRewrite } from './testing/convert.ts';
import { calculate, own, set } from './testing/notation.ts';
import { PROFILES } from './testing/profiles.ts';
import { randomValues } from './testing/random-values.ts';

const SEEDS = Array.from({ length: 12 }, (_, index) => index * 7919 + 1);

describe.each(Object.entries(PROFILES))('seeded bots on the %s profile', (_, profile) => {
  it('conform to it, and behave as the source and the findings say', async () => {
    for (const seed of SEEDS)
      expect((await tryRewrite(randomValues(seed), profile)).problems, `seed ${seed}`).toEqual([]);
  }, 60_000);
});

describe('the check against a profile', () => {
  it('names what has not been rewritten', () => {
    const bot = botOf([own('class', 'number', { lifetime: 'turn' })], [set('$class', calculate(2, '*', 3))]);
    expect(checkConformance(bot, PROFILES.strict).map(({ problem }) => problem)).toEqual([
      'the form "lifetime"',
      '"*" under the rule "coerce"',
      'the name class',
    ]);
  });
});
