import { Ajv } from 'ajv';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readDocument } from './read-document.ts';

const text = { type: 'string' };
const validate = new Ajv({ allErrors: true, verbose: true }).compile({
  type: 'object',
  additionalProperties: false,
  properties: {
    prompt: text,
    value: text,
    type: { enum: ['Entity List', 'Prompt'] },
    names: { type: 'array', items: text },
    field: {
      anyOf: [
        text,
        { type: 'object', required: ['kind'], additionalProperties: false, properties: { kind: text } },
      ],
    },
  },
});
const read = (text: string) => readDocument({ path: 'a.yaml', text });
const check = (text: string) => readDocument({ path: 'a.yaml', text }, validate);

describe('what people type into YAML', () => {
  it.each(['prompt: Hello #guest_name', 'prompt: #guest_name is here'])(
    'reports the comment in %s',
    (line) => {
      const { root, findings } = check(`value: 1\n${line}`);
      root?.get('prompt').prose();
      expect(findings).toMatchObject([{ code: 'yaml-comment', line: 2 }]);
      expect(findings[0]?.remedy).toContain(`prompt: |\n  ${line.slice(8)}`);
    },
  );

  it.each([
    ['prompt:\n  #guest_name is here\nvalue: a', 'yaml-comment'],
    ['prompt: &more tea', 'yaml-misread'],
    ['field: { kind: Ask #guest }\nvalue: a', 'yaml-misread'],
  ])('loses no text in %j', (text, code) => {
    const { root, findings } = check(text);
    root?.get('prompt').prose();
    expect(findings).toMatchObject([{ code, line: 1 }]);
  });

  it('takes the other names that it is given, where the schema knows their own', () => {
    const synonyms = { prompt: ['text'], Prompt: ['Question'], absent: ['value'] };
    const { root } = readDocument(
      { path: 'a', text: 'text: a\ntype: question\nvalue: b' },
      validate,
      synonyms,
    );
    expect(root?.data).toEqual({ prompt: 'a', type: 'Prompt', value: 'b' });
  });

  it('leaves a real comment alone', () => {
    const { root, findings } = check('prompt: Hello # a greeting');
    expect([root?.get('prompt').prose(), findings]).toEqual(['Hello', []]);
  });

  it.each([
    "'Estate'",
    '"Two words."',
    "''",
    "'01067'",
    "'2024-05-05'",
    "'+4912'",
    "'1/2'",
    "'1.10'",
    "'en-US'",
  ])('says that YAML took the quotes of %s', (value) => {
    const { root, findings } = check(`value: ${value}`);
    root?.get('value').code();
    expect(findings).toMatchObject([{ code: 'yaml-took-quotes', column: 8 }]);
  });

  it.each([`"'Estate'"`, '"%ok"', '"null"', '"a.b + 1"', '"known"', '"-2.5"', '"1 / 2"'])(
    'accepts the code %s',
    (value) => {
      const { root, findings } = check(`value: ${value}`);
      root?.get('value').code((name) => name === 'known');
      expect(findings).toEqual([]);
    },
  );

  it.each([
    '[[Hire]].Days',
    '[[Hire]]',
    '@n',
    '%Name',
    'a ? 1 : 2',
    '!done',
    "'a' + b",
    '{{a}} b',
    '*bold*',
    "'open",
  ])('gives the cause and the bar form for %s', (value) => {
    const { findings } = check(`prompt: a\nvalue: ${value}\ntype: Prompt`);
    expect(findings).toMatchObject([{ code: 'yaml-misread', line: 2, column: 8 }]);
    expect(findings[0]?.remedy).toContain(`value: |\n  ${value}`);
  });

  it.each(['0', 'null', '1.10', 'true', '01067'])('keeps %s as typed', (value) => {
    expect(check(`value: ${value}`).root?.data).toEqual({ value });
  });

  it('forgives spelling, an empty key and a list of one', () => {
    expect(check('type: entity_list\nprompt:\nnames: 7').root?.data).toEqual({
      type: 'Entity List',
      names: ['7'],
    });
  });

  it('suggests the key or the value that was meant', () => {
    expect(check('promt: a\ntype: Prompy\nfield: { knid: a }').findings).toMatchObject([
      { code: 'unknown-key', line: 1, remedy: 'Did you mean `prompt`?' },
      { code: 'unknown-value', line: 2, remedy: 'Did you mean `Prompt`?' },
      { code: 'unknown-key', line: 3, column: 10, remedy: 'Did you mean `kind`?' },
    ]);
  });
});

describe('positions and comments', () => {
  it.each([
    ['a: one X', 1, 8],
    ['a: "\\u00e9\\n\\" X"', 1, 16],
    ["a: 'it''s X'", 1, 11],
    ['a: |\n  one\n\n    X', 4, 5],
    ['a: >\n  one\n  two X', 3, 7],
    ['a: one\n  X', 2, 3],
  ])('finds a character of %j', (text, line, column) => {
    const node = read(text).root?.get('a');
    expect(node?.positionAt(node.text?.indexOf('X') ?? 0)).toMatchObject({ line, column });
  });

  it('gives each comment to its line', () => {
    const { root } = read('# one\n- a: | # two\n    # text\n  b: "#" # three\n# four\n- c');
    expect(root?.get(0).comments).toEqual(['one', 'two']);
    expect(root?.get(0).allComments).toEqual(['one', 'two', 'three']);
    expect(root?.get(1).comments).toEqual(['four']);
  });
});

describe('awkward files', () => {
  const clean = 'a:\n  - b: |\n      çay\n      two\n    c: 1\n';

  it.each([
    `\uFEFF${clean}`,
    clean.replaceAll('\n', '\r\n'),
    clean.replaceAll('\n', '  \n'),
    clean.replaceAll('  ', '\t'),
    clean.trimEnd(),
    JSON.stringify({ a: [{ b: 'çay\ntwo\n', c: 1 }] }, null, '\t'),
  ])('reads %j like the clean file', (text) => {
    expect(read(text).root?.data).toEqual({ a: [{ b: 'çay\ntwo\n', c: 1 }] });
  });

  it('expands aliases and merges', () => {
    expect(read('a: &x { k: 1, j: 1 }\nb: { <<: *x, j: 2 }').root?.get('b').data).toEqual({ k: 1, j: 2 });
  });

  it('keeps __proto__ as data', () => {
    expect(JSON.stringify(read('__proto__: { a: 1 }').root?.data)).toBe('{"__proto__":{"a":1}}');
  });

  const bomb = Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`).join('\n');
  it.each([
    ['limit-exceeded', `a0: &a0 x\n${bomb}`],
    ['limit-exceeded', '['.repeat(50_000)],
    ['duplicate-key', 'a: 1\na: 2'],
    ['document-empty', '# nothing'],
    ['document-syntax', 'a: 1\n---\nb: 2'],
    ['document-syntax', 'a: &a [*a]\n'.replace('a: ', '')],
    ['wrong-encoding', 'a\0:\0'],
  ])('refuses with %s', (code, text) => {
    expect(read(text)).toMatchObject({ findings: [{ code }] });
  });

  it('survives mutations, with every position inside the file', () => {
    const seed = 'prompt: |\n  a # b\nnames: [&x a, *x, "b\\n"]\nfield:\n  kind: \'c\' # d\n';
    const edit = fc.tuple(fc.nat(seed.length), fc.nat(3), fc.constantFrom(...'\n\t :-#[]{}"\'&*!|>%@\\', ''));
    fc.assert(
      fc.property(fc.array(edit, { maxLength: 4 }), (edits) => {
        const text = edits.reduce(
          (all, [at, cut, put]) => all.slice(0, at) + put + all.slice(at + cut),
          seed,
        );
        const { root, findings } = check(text);
        expect(root !== undefined || findings.length > 0).toBe(true);
        for (const { line, column } of findings) {
          expect(column).toBeLessThanOrEqual((text.split('\n')[line - 1]?.length ?? -1) + 1);
        }
      }),
      { seed: 1, numRuns: 1000 },
    );
  });
});

describe('a document that an editor or a web page has changed', () => {
  it('gives a tab the width at which the document is valid', () => {
    expect(check('field:\n\tkind: a\nprompt: b').root?.data).toEqual({ field: { kind: 'a' }, prompt: 'b' });
  });

  it('refuses a tab whose width would change the meaning', () => {
    expect(read('a:\n  b:\n\tc: 1').findings).toMatchObject([
      { code: 'tab-indent', severity: 'error', line: 3 },
    ]);
  });

  it.each([
    ['```yaml\nprompt: a\nvalue: b\n```', 'Markdown fence'],
    ['prompt:\u00a0a\nvalue: b', 'no-break space'],
  ])('names the cause in %j', (text, cause) => {
    expect(read(text).findings[0]?.message).toContain(cause);
  });
});
