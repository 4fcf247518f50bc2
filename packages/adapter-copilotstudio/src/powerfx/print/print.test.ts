import {
  assign,
  BLANK_PRINT,
  builtIn,
  line,
  literal,
  local,
  member,
  template,
  term,
  variable,
} from '@botferry/core/adapter';
import { expect, test } from 'vitest';
import { compilePowerFx } from '../evaluate.ts';
import { comparable, FAILS, printedCases, printerFor, TYPES } from '../testing/random-expressions.ts';

const [s, t, i, n, lines, u] = ['s', 't', 'i', 'n', 'lines', 'u'].map((name) => variable(`Topic.${name}`));
const printed = (node, functions) => printerFor(node, functions).formula(node);

test.each([
  [term`${s} || 'none'`, 'Coalesce(Topic.s, "none")'],
  [
    term`${i} + 1 > 3 ? 'many' : ${i} === 1 ? 'one' : 'few'`,
    'If(Topic.i + 1 > 3, "many", Topic.i = 1, "one", "few")',
  ],
  [
    term`includes(lower(${s} ?? ''), 'a') && ${t} != null`,
    '"a" exactin Lower(Topic.s & "") && Topic.t <> Blank()',
  ],
  [template(['Hi ', s, ', "', i, '"'], BLANK_PRINT), '$"Hi {Topic.s}, ""{Topic.i}"""'],
  [term`map(${lines} ?? [], line => line?.['name'])`, 'ForAll(Coalesce(Topic.lines, []) As line, line.name)'],
  [member(member(u, 'a', 'optional'), 'b c', 'optional'), "IfError(Topic.u.a.'b c', Blank())"],
  [term`0 < ${i}`, 'Topic.i > 0'],
  [term`concat([], [${i}])`, '[Topic.i]'],
  [
    term`join(map(${lines} ?? [], line => String('* ', line?.['name'] ?? '')), ', ')`,
    'Concat(Coalesce(Topic.lines, []) As line, "* " & line.name, ", ")',
  ],
  [
    term`slice('abc', 0, ${i})`,
    'With({ end: Coalesce(Topic.i, 0) }, Left("abc", If(end < 0, Max(Len("abc") + end, 0), end)))',
  ],
  [
    term`${i} != null && ${i} >= 0 ? slice('abc', 0, ${i} + 1) : ''`,
    'If(!IsBlank(Topic.i) && Topic.i >= 0, Left("abc", Topic.i + 1), "")',
  ],
  [literal('a\nb'), '"a" & Char(10) & "b"'],
])('prints example %#', (node, text) => expect(printed(node)).toMatchObject({ text, differences: [] }));

test('a function without loops is a formula, and one with a loop is told', () => {
  const parameters = [{ name: 'count', type: { kind: 'number' } }];
  const fee = {
    name: 'fee',
    parameters,
    body: [assign(local('net'), term`count * 3`), line`net > 9 -> net - 1`, line`net`],
  };
  const call = { kind: 'apply', name: 'fee', args: [i] };
  expect(printed(call, [fee]).text).toBe('With({ net: Topic.i * 3 }, If(net > 9, net - 1, net))');
  expect(printed(call, [{ ...fee, body: [line`for one of [1]: count = one`, line`count`] }]).lacks).toContain(
    'fee',
  );
});

test('what differs or is missing is told', () => {
  expect(printed(term`${n} + 0.1`).differences).toMatchObject([
    { code: 'decimal-arithmetic', to: { rule: 'decimal' } },
  ]);
  expect(printed(term`${s} < ${t}`).lacks).toBe('the order of two texts');
  expect(printed(builtIn('sqrt', n)).lacks).toBe('the function sqrt');
});

test("a message keeps the user's braces and a leading = as text", () => {
  const node = template(['={a} ', s], BLANK_PRINT);
  expect(printerFor(node).template(node).text).toBe('{"="}{"{"}a{"}"} {Topic.s}');
});

test('printed formulas are well typed, and give what the model gives', () => {
  const cases = printedCases(1, 300, 4).filter(({ formula }) => formula !== undefined);
  expect(cases.length).toBeGreaterThan(270);
  for (const { formula, samples, expected } of cases) {
    const { evaluate } = compilePowerFx(formula, TYPES);
    const got = samples.map((values) => {
      try {
        const text = comparable(evaluate(values));
        return text.includes('PowerFxError') ? FAILS : text;
      } catch {
        return FAILS;
      }
    });
    expect(got, formula).toEqual(expected);
  }
});

// Microsoft's interpreter throws where JSON meets a null inside an untyped value, and on a blank table after `in`.
test.each([
  [term`${u} || 2`, 'IfError(Text(Topic.u), "{", JSON(Topic.u))'],
  [term`typeOf(${u}) === 'string'`, 'IfError(Text(Topic.u), "{", JSON(Topic.u))'],
  [term`${u} === 5`, 'IfError(Text(Topic.u), "{", JSON(Topic.u))'],
  [term`isList(${u})`, 'CountRows(Topic.u)'],
  [member(u, 'Id', 'caseless'), 'Coalesce(LookUp(ColumnNames(Topic.u), Value = "Id").Value,'],
])('a test of an untyped value does not take it apart, %#', (node, part) =>
  expect(printed(node)).toMatchObject({ text: expect.stringContaining(part), assumes: [] }),
);

test('text is ordered against fixed text by a pattern', () =>
  expect(printed(term`(${s} ?? '') > '3'`).text).toContain('IsMatch(Topic.s & "", "^(?:[^\\x00-3]|3.)"'));

test('a field of a value that fails still fails', () => {
  const { text } = printed(member(builtIn('required', u), 'Id', 'caseless'));
  expect(text).toContain('IsError(');
});

test('a blank on the left of a comparison does not hide that its right side fails', () => {
  const node = { kind: 'order', operator: '>=', left: i, right: builtIn('required', n), rule: 'strict' };
  expect(() => compilePowerFx(printed(node).text, TYPES).evaluate({})).toThrow('A value is missing.');
});

test('JSON of an untyped value rests on an assumption', () => {
  expect(printed(term`toJson(${u})`).assumes).toEqual(['json-nulls']);
  expect(printed(term`toJson(${lines})`).assumes).toEqual([]);
});

test('a blank from AsType does not go straight into If', () =>
  expect(printerFor(u).formula(term`${i} > 1 ? ${u} : 'a'`, { kind: 'text' }).text).toBe(
    'If(Topic.i > 1, Text(AsType(Topic.u, Text)), "a")',
  ));

test('a formula over 20 calls deep rests on an assumption', () => {
  const nested = (times) => (times === 0 ? literal('a') : builtIn('trim', nested(times - 1)));
  const within = (times) => printed(term`map(${lines} ?? [], line => ${nested(times)})`);
  expect(within(3).assumes).not.toContain('call-depth');
  expect(within(21).assumes).toContain('call-depth');
});

test.each(['decimal', 'whole'])(
  'an untyped number is not taken for a whole one, under the rule %s',
  (rule) => {
    const product = { kind: 'arithmetic', operator: '*', left: u, right: literal(3), rule };
    const { evaluate } = compilePowerFx(printed(builtIn('floor', product)).text, TYPES);
    expect(evaluate({ 'Topic.u': 2.5 })).toBe(7);
  },
);
