import { nextRandom } from '@botferry/core/adapter';
import { expect, it } from 'vitest';
import { evaluateExpression, parseExpression, printExpression } from '../standalone.ts';

const expand = (text: string) => text.replace(/\b[a-d]\b/g, '@variables.$&');
const reworded = (text: string) => printExpression(parseExpression(text).expression);

it.each([
  ['not (a and b)', 'not a or not b'],
  ['(a or b) and (c or d)', '(a or b) and True and (c or d)'],
  ['-(a + 1)', '0 - (a + 1)'],
  ['(a + 1) > (2)', 'a + 1 > 2'],
  ['(0 if a is None else a) <= 30', 'a is None or a <= 30'],
  ['(1 if a else 2) if b else 3', '3 if not b else 1 if a else 2'],
  ['("x" if a else "y") + (b if c else d)', '"" + ("x" if a else "y") + (b if c else d)'],
  ['1 if a else 1 if b else 2', '1 if a or b else 2'],
  ['(a or b).name', 'a.name if a else b.name'],
  ['a - (b - 1)', 'a - (b - 1)'],
  ['a["length"] + a["class"] + a["name"]', 'a["length"] + a["class"] + a.name'],
  ['"see @variables.x"', '"see @" + "variables.x"'],
  ['100000000000000000000000 + 0.00000001', '100000000000000000000000 + 0.00000001'],
])('writes %s as %s', (source, expected) => {
  expect(reworded(expand(source))).toBe(expand(expected));
});

it('keeps the meaning of generated expressions, in a stable form that the compiler gets right', () => {
  const state = { seed: 1 };
  const pick = <T>(items: T[]) => items[Math.floor(nextRandom(state) * items.length)] as T;
  const generate = (depth: number): string => {
    if (depth === 0) return pick(['a', 'b', 'c', '1', '"x"', 'None', 'True']);
    const operand = () => `(${generate(pick([0, depth - 1, depth - 1]))})`;
    const form = pick([
      '_ and _',
      '_ or _',
      'not _',
      '_ + _',
      '_ - _',
      '-_',
      '_ == _',
      '_ < _',
      '_ if _ else _',
    ]);
    return form.replaceAll('_', operand);
  };
  for (let round = 0; round < 400; round++) {
    const source = expand(generate(3));
    const written = reworded(source);
    expect([parseExpression(written).findings, reworded(written)], source).toEqual([[], written]);
    for (let sample = 0; sample < 6; sample++) {
      const values = Object.fromEntries(
        [...'abc'].map((name) => [name, pick([0, 1, 2, '', 'x', null, true])]),
      );
      const result = (text: string) => JSON.stringify(evaluateExpression(text, values).value);
      expect(result(written), source).toBe(result(source));
    }
  }
});

it('gives up on nested choices before their rewording grows without end', () => {
  const nested = Array.from({ length: 40 }).reduce<string>((inner) => `((${inner} or b) == c or d)`, 'a');
  expect(reworded(expand(nested)).length).toBeLessThan(5000);
});
