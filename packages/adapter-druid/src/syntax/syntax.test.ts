import { expect, test } from 'vitest';
import { findReferences, parseMessage, parseSetVariables, referencePath } from '../index.ts';

const rowsOf = (text) => parseSetVariables(text).rows.map(({ key, value }) => [key.text, value.text]);

test.each([
  ['Hi [[Guest]].Name, room @room.', ['Guest.Name', 'room']],
  ['[[OrderList]][0].Code and [[A]].B.C.', ['OrderList.0.Code', 'A.B.C']],
  ['write to x@y.org, or @ once, [a] [[1]]', []],
  ['@a@b [[[A]].x]', ['a', 'b', 'A.x']],
])('finds the references in %j', (text, paths) => {
  expect(findReferences(text).map(referencePath)).toEqual(paths);
});

test('a formatter is one part, with straight or curly quotes, and other braces are text', () => {
  const parts = parseMessage('{{a}} {{FormatDecimal [[B]].T format=“0.0”}}!');
  expect(parts).toMatchObject([
    '{{a}} ',
    { name: 'FormatDecimal', format: '0.0', value: { name: 'B' } },
    '!',
  ]);
});

test('a value runs over lines until the next row', () => {
  const text = '@a = (function () {\n  [[X]].y = ")";\n  @b = /[(]/;\n})()\n@c = 1 +\n  2\n@d =\n  @e == 3';
  expect(rowsOf(text)).toEqual([
    ['@a', '(function () {\n  [[X]].y = ")";\n  @b = /[(]/;\n})()'],
    ['@c', '1 +\n  2'],
    ['@d', '@e == 3'],
  ]);
});

test('two columns copied from a table are a row', () => {
  expect(rowsOf('[[A]].b\t"x"\n@c\t-2')).toEqual([
    ['[[A]].b', '"x"'],
    ['@c', '-2'],
  ]);
});

test('a comment belongs to the row below it', () => {
  const { rows } = parseSetVariables("// first\n@a = 1\n// it's the second\n@b = 2");
  expect(rows.map(({ comments }) => comments)).toEqual([['first'], ["it's the second"]]);
});

test('a line that is no row is set aside', () => {
  expect(parseSetVariables('total = 3\n@a = 1').strays).toEqual([{ text: 'total = 3', start: 0 }]);
});
