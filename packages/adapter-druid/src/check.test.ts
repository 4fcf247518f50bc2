import { expect, test } from 'vitest';
import { druid } from './index.ts';
import { documentOf, read } from './testing/play.ts';

const check = (step, more = {}) =>
  druid.check(read(documentOf([{ name: 'A', ...step }], more)).bot).map(({ code }) => code);

test.each([
  ['@n = 9\n@m = @n + 1', ['druid-local-as-number']],
  ['@n = 9\n@m = 10\n@less = @n < @m', ['druid-local-as-number']],
  ['@n = 9\n@less = @n < 10\n@m = Number(@n) + 1\n@text = @n + " days"', []],
  ['@ok = false\n@a = @ok ? 1 : 2', ['druid-local-as-boolean']],
  ['@ok = 1 > 2\n@a = @ok == true', ['druid-local-as-boolean']],
  ['@ok = false\n@a = @ok == "true"\n@name = "x"\n@b = @name ? 1 : 2', []],
  ['@a = [[Ordre]].Note', ['unknown-entity']],
  ['@a = [[Order]].Nte', ['unknown-field']],
  ['[[Order]].ShipTo.Cty = [[Order]].Lines[0].Cod', ['unknown-field', 'unknown-field']],
  ['@a = [[Order]].Id + [[Order]].Title_ro + [[Order]].Lines.Count + [[Order]].Note.length', []],
  ['@a = [[ChatUser]].FristName', ['druid-system-field']],
  ['@a = (function () { thisStep.Message = "Hi [[Order]].Note"; })()', ['druid-quoted-reference']],
])('%j gives %j', (setVariables, codes) => {
  expect(check({ setVariables })).toEqual(codes);
});

test('a message shows a field that its entity lacks', () => {
  expect(check({ message: '[[Order]].Totl and [[Order]].Note.txt' })).toEqual(['unknown-field']);
});

test('a message shows a local that nothing sets', () => {
  expect(check({ setVariables: '@total = 1', message: '@totl' })).toEqual(['druid-unset-local']);
});

test('an entity’s name is not valid, or is Druid’s own', () => {
  const entities = { 'My Order': { '1st': 'String' }, Role: { Name: 'String' } };
  expect(check({}, { entities, integrations: {} })).toEqual([
    'druid-bad-name',
    'druid-bad-name',
    'druid-system-name',
  ]);
});
