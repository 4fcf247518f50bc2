import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { findReferences, renderMentions, scanMentions } from './index.ts';
import { code, codesOf, say, talk } from './testing/project.ts';

const values = {
  name: 'Ada',
  cart: { lines: [{ sku: 'K7' }] },
  date: 'today',
  zero: 0,
  typed: '%name',
  müşteri: 'Can',
};

describe('a mention', () => {
  it.each([
    ['Bye %name.', 'Bye Ada.'],
    ['%cart.lines[0].sku!', 'K7!'],
    ['%name%zero', 'Ada0'],
    ['%name[x]', 'Ada[x]'],
    ['%müşteri', 'Can'],
    ['%nameさん', 'Adaさん'],
    ['50% off, a%20b, 100%', '50% off, a%20b, 100%'],
    ['caf%C3%A9 %date', 'caf%C3%A9 today'],
    ['[%missing][%cart.nothing.here]', '[][]'],
    ['%cart.lines', '[{"sku":"K7"}]'],
    ['%typed', '%name'],
    ['[%constructor]', '[]'],
  ])('renders %s, alone and in a Say node', async (text, rendered) => {
    expect(renderMentions(text, values)).toBe(rendered);
    const assignments = Object.entries(values).map(([name, value]) => `${name} = ${JSON.stringify(value)};`);
    expect(await talk([code(assignments.join('\n')), say(text)])).toEqual([rendered]);
  });

  it('holds 36 characters, its path included', () => {
    const name = 'a'.repeat(34);
    expect(codesOf([code(`${name} = {}`), say(`%${name}.b`)])).toEqual([]);
    expect(codesOf([code(`${name} = {}`), say(`%${name}.bc`)])).toEqual(['mention-too-long']);
  });

  it('has no underscore, and is never read as the part before one', () => {
    expect(codesOf([code('order_id = 1'), say('%order_id')])).toEqual(['mention-alphabet']);
    expect(codesOf([code('order_id = 1; n = %order_id'), say('%n')])).toEqual(['mention-alphabet']);
    expect(renderMentions('%order_id', { order: 1 })).toBe('%order_id');
  });

  it('is a modulo where code expects an operator', async () => {
    expect(await talk([code('n = 7; size = 4; a = n%size; b = %n % %size'), say('%a %b')])).toEqual(['3 3']);
  });

  it('is not looked for in what the customer typed', async () => {
    expect(await talk([code("secret = 'x'"), say('%LastUserInput')], {}, ['%secret'])).toEqual(['%secret']);
  });

  it('is found inside any text, and in order', () => {
    const text = fc.array(fc.constantFrom(...'%%ab_.[]0 é')).map((parts) => parts.join(''));
    const inOrder = (typed: string) =>
      scanMentions(typed).every(
        ({ start, end }, index, all) =>
          typed[start] === '%' && end <= (all[index + 1]?.start ?? typed.length),
      );
    fc.assert(fc.property(text, inOrder), { seed: 1, numRuns: 500 });
  });
});

it('finds the references in the strings of an unknown export', () => {
  const names = (text: string) => findReferences(text).map(({ name }) => name);
  expect(names('Hi %user.first, 5% off')).toEqual(['user']);
  expect(names("x = n%size + context.dynamic.Tier + context.dynamic['a-b'];")).toEqual(['Tier', 'a-b']);
});
