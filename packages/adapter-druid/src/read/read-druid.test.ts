import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import example from '../../../../examples/car-hire.druid.yaml?raw';
import { druid } from '../index.ts';
import { play, read } from '../testing/play.ts';

const withStep = (lines) =>
  `platform: druid\nname: T\nentities:\n  Hire: { Days: Integer }\nflows:\n  - name: Main\n    steps:\n      - name: A\n${lines.map((line) => `        ${line}\n`).join('')}`;
const row = (value) => withStep(['setVariables:', '  - key: "@a"', `    value: ${value}`, 'message: "<@a>"']);
const complaint = (text) =>
  read(text)
    .findings.map((found) => `${found.line}: ${found.message} ${found.remedy}`)
    .join('\n');

describe('typed into YAML', () => {
  test.each([
    [withStep(['message: Hello #guest']), /^9: .*comment.*\|/s],
    [row("'Estate'"), /^11: YAML took the quotes/],
    [withStep(['inputMapping: [[Hire]].Days']), /^9: .*\|/s],
    [withStep(['setVariables:', '  - key: @n', '    value: 1']), /^10: .*\|/s],
    [row('true ? 1 : 2'), /^11: .*\|/s],
    [withStep(['mesage: Hi']), /^9: .*`message`/],
    [withStep(['type: Message', 'inputMapping: "@a"']), /^10: `inputMapping` has no effect/],
    [withStep(['next: [B]']), /^9: There is no step `B`/],
    [withStep(['next: B']), /^9: There is no step `B`/],
    [withStep(['preActions: [Book]']), /^9: There is no integration `Book`/],
    [withStep(['message: { fr: Salut }']), /^9: The agent has no language `fr`/],
    [withStep(['setVariables: |', '  total = 3']), /^10: This line is not a row/],
    [withStep(['setVariables: |', '  @a =']), /^10: `@a` is given no value/],
  ])('case %# is explained at its line', (text, expected) => {
    expect(complaint(text)).toMatch(expected);
  });

  test('curly quotes are named at their column', () => {
    expect(read(row('|\n              @b == “x”')).findings).toMatchObject([
      { line: 12, column: 21, message: expect.stringContaining('curly') },
    ]);
  });

  test.each([
    ['0', '<0>'],
    ['null', '<>'],
    ['1.10', '<1.1>'],
  ])('the value %s is the expression as typed', async (value, said) => {
    expect((await play(row(value)))[0].said).toEqual([said]);
  });

  test('types and keys may be spelt as people spell them', async () => {
    const text = example
      .replace('Entity List', 'entity list')
      .replace('type: Prompt', 'type: PROMPT')
      .replace('when:', 'condition:');
    expect((await play(text, ['hi', '3']))[1].variables.Hire.Total).toBe(135);
  });

  test('a byte-order mark, CRLF and trailing spaces change nothing', async () => {
    const saved = `\uFEFF${example.trimEnd().replaceAll('\n', '  \r\n')}`;
    expect(await play(saved, ['hi', '3'])).toEqual(await play(example, ['hi', '3']));
  });
});

test('a line that starts with a slot needs no semicolon above it', async () => {
  const rows = '@a = (function () {\n  [[Cart]].Note = "x"\n  [[Cart]].Total = 2\n  return 1\n})()';
  expect((await play(rows))[0].variables).toEqual({ a: '1', Cart: { Note: 'x', Total: 2 } });
});

describe('pasted rows', () => {
  const rows = { path: 'rows.txt', text: '\uFEFF// totals\r\n@n = 9\r\n[[Cart]].Total = @n * 2\r\n' };

  test('are detected by their content', () => {
    const files = [
      rows,
      { ...rows, path: 'MORE.TXT' },
      { path: 'LICENSE.txt', text: '@someone wrote this = fine' },
    ];
    expect(druid.detect(files).map(({ path }) => path)).toEqual(['rows.txt', 'MORE.TXT']);
  });

  test('need no entities', async () => {
    expect((await play(rows.text))[0].variables).toEqual({ n: '9', Cart: { Total: 18 } });
  });

  test('give an entity to a slot that they fill field by field, and to no other', () => {
    const text = `[[Staff]].Card.Due = '2031-02-03'\n[[Staff]].Copy = [[Whole]]\n[[Part]].A = [[Part]].B`;
    const { bot } = read(text, 'rows.txt');
    expect(bot.records.map(({ name, fields }) => [name, ...fields.map(({ type }) => type.kind)])).toEqual([
      ['Staff_Card', 'text'],
      ['Staff', 'record', 'unknown'],
    ]);
    expect(druid.check(bot)).toEqual([]);
  });
});

test('a mutated document never throws, and each finding lies in the file', () => {
  const pieces = fc.constantFrom(
    '',
    '[[',
    ']]',
    '@',
    '{{',
    '"',
    '(',
    '\n',
    ': ',
    '.',
    '=',
    '/*',
    '`',
    '- ',
    '[]',
  );
  const edit = fc.tuple(fc.nat(example.length), fc.nat(12), pieces);
  const property = fc.property(fc.array(edit, { minLength: 1, maxLength: 3 }), (edits) => {
    const text = edits.reduce(
      (all, [at, cut, piece]) => all.slice(0, at) + piece + all.slice(at + cut),
      example,
    );
    const { bot, findings } = read(text);
    for (const { line, column } of [...findings, ...(bot ? druid.check(bot) : [])]) {
      expect(column).toBeLessThanOrEqual(text.split('\n')[line - 1].length + 2);
    }
  });
  fc.assert(property, { seed: 7, numRuns: 400 });
});
