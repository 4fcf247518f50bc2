import { describe, expect, it } from 'vitest';
import { builtIn, literal } from '../model/build.ts';
import type { Json } from '../model/node.ts';
import { evaluate } from './evaluate.ts';
import { BotError } from './value.ts';

function call(name: string, ...args: (Json | undefined)[]) {
  try {
    return evaluate(builtIn(name, ...args.map((value) => literal(value))));
  } catch (error) {
    if (error instanceof BotError) return `fails: ${error.cause}`;
    throw error;
  }
}

it.each<[string, (Json | undefined)[], unknown]>([
  ['length', ['😀é'], 2],
  ['size', ['😀é'], 3],
  ['length', [{ a: 1 }], 1],
  ['length', [null], 'fails: expression'],
  ['min', [[3, true, 2]], true],
  ['max', [['a', 'b']], 'b'],
  ['max', [[1, '2']], 'fails: expression'],
  ['min', [[]], 'fails: expression'],
  ['repeat', ['ab', 1e9], 'fails: limit'],
  ['padStart', ['', 1e9, 'x'], 'fails: limit'],
  ['parseDate', ['1970-01-02 00:00'], 86_400_000],
  ['parseDate', ['1970-01-01T02:00+02:00'], 0],
  ['parseDate', ['2/3/2031'], NaN],
  ['formatNumber', [1234567.891, '#,#0.00'], '1,234,567.89'],
  ['formatNumber', [1.005, '0.00'], '1.01'],
  ['formatNumber', [-2.5, '0'], '-3'],
  ['formatNumber', [-0.001, '0.00'], '0.00'],
  ['formatNumber', [100, '0.##'], '100'],
  ['formatNumber', [0.5, '#.0#'], '.5'],
  ['formatNumber', ['7', '000'], '007'],
  ['formatNumber', [0.256, '0.0%'], '25.6%'],
  ['formatNumber', [-1234, "#,##0 'EUR';(#,##0)"], '(1,234)'],
  ['formatNumber', [1234.5, 'N2'], '1,234.50'],
  ['formatNumber', [null, '0.00'], ''],
  ['formatNumber', [1, '(###) ###'], 'fails: unsupported'],
  ['formatDate', ['2031-02-03', 'yyMMdd'], '310203'],
  ['formatDate', ['2031-02-03T00:05:06+02:00', 'yyyy-dd-MM HH:mm:ss'], '2031-03-02 00:05:06'],
  ['formatDate', ['2031-02-03T12:05:06.78', "dddd d MMM 'at' h:mm:ss.f tt"], 'Monday 3 Feb at 12:05:06.7 PM'],
  ['formatDate', ['17:30', 'h tt'], '5 PM'],
  ['formatDate', [null, 'dd-MM-yyyy'], ''],
  ['formatBoolean', [false, 'da/nu'], 'nu'],
  ['formatBoolean', ['true', 'yes/no'], 'yes'],
  ['readNumber', ['about -1,200.5 euros'], -1200.5],
  ['readNumber', ['0'], 0],
  ['readNumber', ['1,5'], null],
  ['readNumber', ['.5'], null],
  ['readNumber', ['3 or 4'], null],
  ['readInteger', ['for 3 days.'], 3],
  ['readInteger', ['2.5'], null],
  ['readBoolean', ['Yes, please'], true],
  ['readBoolean', ['no thanks'], false],
  ['readBoolean', ['no idea'], null],
  ['readDate', ['on 3.2.2031'], '2031-02-03'],
  ['readDate', ['2031-02-30'], null],
  ['readDate', ['3/4/2031'], null],
  ['readChoice', [' estate ', ['Van', 'Estate']], 'Estate'],
  ['readChoice', ['1', ['Van', 'Estate']], 'Van'],
  ['readChoice', ['1', ['2', '1']], '1'],
  ['readChoice', ['0', ['Van']], null],
])('%s of %j is %j', (name, args, wanted) => {
  expect(call(name, ...args)).toEqual(wanted);
});

describe('regular expressions', () => {
  it("give the host engine's results on generated patterns", () => {
    let state = 1;
    const pick = <T>(...options: T[]): T => {
      state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
      return options[(state >>> 8) % options.length] as T;
    };
    const part = (depth: number): string => {
      const atom = pick(
        'a',
        'b',
        '.',
        '[ab]',
        '[^a]',
        '\\s',
        '\\w',
        '😀',
        '^',
        '$',
        '\\b',
        '',
        '(',
        '{',
        '\\1',
      );
      const inner = (): string => part(depth - 1) + pick('', '|', '') + part(depth - 1);
      const body =
        depth > 0 && pick(true, false) ? `${pick('(', '(', '(?:', '(?=', '(?!')}${inner()})` : atom;
      return body + pick('', '', '', '*', '+', '?', '*?', '{2}', '{1,2}?');
    };
    let compared = 0;
    for (let round = 0; round < 4000; round++) {
      const [source, flags] = [part(2) + part(2), pick('', 'g', 'gi', 'gm', 's', 'gu')];
      const text = Array.from({ length: pick(0, 3, 6) }, () =>
        pick('a', 'a', 'b', 'A', ' ', '\n', '😀'),
      ).join('');
      const found = call('match', text, source, flags);
      if (typeof found === 'string') continue;
      const pattern = new RegExp(source, flags);
      const wanted = text.match(pattern);
      const results = [
        found,
        call('replacePattern', text, source, flags, '<$1$&$10>'),
        call('splitPattern', text, source, flags),
      ];
      expect(results, `${pattern} on ${text}`).toEqual([
        wanted && [...wanted],
        text.replace(pattern, '<$1$&$10>'),
        text.split(pattern),
      ]);
      compared++;
    }
    expect(compared).toBeGreaterThan(800);
  });

  it('end in a limit error where they would backtrack for ever', () => {
    expect(call('matches', `${'a'.repeat(60)}b`, '^(a+)+$', '')).toBe('fails: limit');
    expect(call('matches', 'x', '((){1000}){1000000}', '')).toBe('fails: limit');
  });

  it('cover a long text', () => {
    expect(call('matches', 'a'.repeat(200_000), '^.*$', '')).toBe(true);
  });
});
