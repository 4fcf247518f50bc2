import { expect, it } from 'vitest';
import { carrier, openCarrier, overlay } from './carry.ts';

it('nests flattened fields again, and leaves out what has no link', () => {
  const links = [
    { source: ['Hire', 'Days'], target: ['Hire_Days'] },
    { source: ['Hire', 'Extras'], target: ['extras'], encoding: 'json' },
  ];
  const back = carrier(links, [{ source: 'unit_price', target: 'unitPrice' }], 'toSource');
  expect(back({ Hire_Days: 3, extras: '[{"unitPrice":7.5}]', reply: 'x' })).toEqual({
    Hire: { Days: 3, Extras: [{ unit_price: 7.5 }] },
  });
});

it("keeps the names of an action's fields that have no link", () => {
  const links = [{ source: ['car', 'size'], target: ['car_size'] }];
  expect(openCarrier(links, [], 'toSource')({ car_size: 2, days: 3 })).toEqual({ car: { size: 2 }, days: 3 });
});

it('carries all inputs as one JSON body', () => {
  const links = [{ source: [], target: ['body'], encoding: 'json' }];
  expect(openCarrier(links, [], 'toSource')({ body: '{"a":1}' })).toEqual({ a: 1 });
});

it('changes neither its input nor a prototype', () => {
  const base = { a: { b: 1 } };
  expect(
    overlay(base, [
      [['a', 'c'], 2],
      [['__proto__', 'x'], 3],
    ]).a,
  ).toEqual({ b: 1, c: 2 });
  expect([base, {}.x]).toEqual([{ a: { b: 1 } }, undefined]);
});
