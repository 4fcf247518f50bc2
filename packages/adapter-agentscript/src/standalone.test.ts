import { expect, it } from 'vitest';
import { evaluateExpression, renderTemplate } from './standalone.ts';

it.each([
  ['@variables.rows[-1].name', 'last'],
  ['@variables.rows.length + max(1, 2)', 4],
  ['@variables.unset is None and "none"', 'none'],
  ['1 == True and 1 is not True', true],
  ['[] or 0 or "" or "all false"', 'all false'],
  ['1 < 2 < 2', false],
  ['to_json(@variables.rows[1:])', '[{"name":"last"}]'],
])('evaluates %s', (text, value) => {
  expect(evaluateExpression(text, { rows: [{}, { name: 'last' }] }).value).toEqual(value);
});

it.each(['"a" + 1', '@variables.unset.name', '@variables.unset > 0', '1 +', '1\n2'])(
  'gives a finding for %j',
  (text) => {
    expect(evaluateExpression(text)).toEqual({ findings: [expect.objectContaining({ severity: 'error' })] });
  },
);

it('renders a template as Python prints, and never expands a value', () => {
  const values = { a: '{!@variables.b}', b: true };
  expect(renderTemplate('{!@variables.a}\n  {!@variables.b}, {!@variables.c}', values).text).toBe(
    '{!@variables.b}\n  True, None',
  );
});
