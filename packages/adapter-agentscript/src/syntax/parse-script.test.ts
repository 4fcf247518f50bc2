import { describe, expect, it } from 'vitest';
import { parseScript } from './parse-script.ts';
import { type Line, subterms, type Term } from './tree.ts';

const outline = (lines: Line[]): unknown[] =>
  lines.flatMap(({ content, children }) => [
    content.kind === 'field' ? content.key : content.kind,
    ...(children.length > 0 ? [outline(children)] : []),
  ]);

function shape(term: Term): string {
  if (term.kind === 'literal') return JSON.stringify(term.value);
  if (term.kind === 'word' || term.kind === 'reference') return term.name;
  return `(${'operator' in term ? term.operator : term.kind} ${subterms(term).map(shape).join(' ')})`;
}

const textOf = (source: string) => {
  const content = parseScript(source).lines[0]?.content;
  return content?.kind === 'prompt'
    ? content.text.parts.map((p) => (typeof p === 'string' ? p : [shape(p)]))
    : [];
};

describe('blocks', () => {
  it('nests by any deeper indent, and counts a tab as three spaces', () => {
    expect(outline(parseScript('a:\n\tb:\n    c: 1\n   d: 2\ne f:').lines)).toEqual([
      'a',
      ['b', ['c'], 'd'],
      'e',
    ]);
  });

  it('puts a line that steps back to between two levels on the outer one', () => {
    expect(outline(parseScript('a:\n   b:\n      c: 1\n    d: 2').lines)).toEqual(['a', ['b', ['c'], 'd']]);
  });

  it('reads clauses on the line of their statement as if they were indented', () => {
    const { lines } = parseScript('go: @utils.transition to @subagent.b\nrun @actions.a with x = 1, y = ...');
    expect(outline(lines)).toEqual(['go', ['to'], 'run', ['with']]);
  });

  it('gives each comment to the line that it stands above or beside', () => {
    const { lines, comments } = parseScript('# above\na: "#1" # beside\n# last');
    expect([lines[0]?.comments, comments]).toEqual([['above', 'beside'], ['last']]);
  });

  it('reads a file as people save it', () => {
    const clean = 'a: 1\n| one\n  two\n';
    expect(parseScript('\ufeffa: 1 \r\n| one  \r\n  two').lines.map((l) => l.content)).toEqual(
      parseScript(clean).lines.map((l) => l.content),
    );
  });
});

it.each([
  ['a or b and not c == 1', '(or a (and b (not (== c 1))))'],
  ['a - b - -1', '(- (- a b) (- 1))'],
  ['a if b else c if d else None', '(conditional a b (conditional c d null))'],
  ['a is not None', '(is not a null)'],
  ['len(@variables.rows[0].data) > .5', '(> (call len (member (index rows 0))) 0.5)'],
  ['[1,\n  "a\\n" # two\n]', '(list 1 "a\\n")'],
  ['a \\\n  + @outputs["b c"]', '(+ a b c)'],
  ['a[1:]', '(slice a 1)'],
])('parses %j', (source, expected) => {
  const { lines, problems } = parseScript(`set x = ${source}`);
  const content = lines[0]?.content;
  expect([content?.kind === 'set' && shape(content.value), problems]).toEqual([expected, []]);
});

describe('text', () => {
  it('takes its margin from the text beside the bar, and keeps # and blank lines', () => {
    expect(textOf('| one\n    two\n\n # three\n# comment\n| next')).toEqual(['one\n  two\n\n# three']);
  });

  it('takes its margin from the least indented line when the bar stands alone', () => {
    expect(textOf('|\n      one\n    two')).toEqual(['  one\ntwo']);
  });

  it('ends a reference at its own closing brace', () => {
    expect(textOf('| {!@variables.n}kg {!"}"} @variables.n')).toEqual([
      ['n'],
      'kg ',
      ['"}"'],
      ' @variables.n',
    ]);
  });
});

describe('faults', () => {
  it.each([
    ['if a && b:', 6, 'Write `and` or `or`.'],
    ['if a = 1:', 6, 'Write `==` to compare.'],
    ['set a += 1', 7, 'Write `set @variables.n = @variables.n + 1`.'],
    ['set a = ”New”', 9, 'Use straight double quotes (").'],
    ['set a = "open', 9, 'Close it on the same line, or use the `|` form.'],
    ['set a = (1', 11, 'Close the bracket.'],
    ['elif a:', 6, 'Write `else if`.'],
    ['Greet the customer', 1, 'Start text for the model with `|`, and a comment with `#`.'],
  ])('explains %j once, and reads on', (source, column, remedy) => {
    const { lines, problems } = parseScript(`${source}\nnext: 1`);
    expect(problems).toMatchObject([{ line: 1, column, remedy }]);
    expect(lines[1]).toMatchObject({ line: 2, faulty: false, content: { key: 'next' } });
  });

  it.each([
    `set a = ${'('.repeat(50_000)}`,
    `set a = ${'1 + '.repeat(50_000)}1`,
    `set a = b${'.c'.repeat(50_000)}`,
    Array.from({ length: 200 }, (_, depth) => `${' '.repeat(depth)}a:`).join('\n'),
  ])('refuses nesting past its limit (%#)', (source) => {
    expect(parseScript(source).problems).toMatchObject([{ message: expect.stringContaining('deep') }]);
  });
});
