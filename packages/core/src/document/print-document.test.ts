import fc from 'fast-check';
import { load } from 'js-yaml';
import { expect, it } from 'vitest';
import { block, codeText, commented, inline, printDocument } from './print-document.ts';
import { readDocument } from './read-document.ts';
import { printSetupSheet } from './setup-sheet.ts';

const pieces = [
  ...'\n\n\t\r  :-#,[]{}"\'&*!|>%@\\?.+~01ae\u0085\u2028\uFEFF\u00a0\ud800',
  '😀',
  'null',
  '<<',
  '---',
  '...',
];
const awkward = fc.array(fc.constantFrom(...pieces), { maxLength: 6 }).map((parts) => parts.join(''));
const options = { seed: 1, numRuns: 2000 };

it('prints comments, blocks and inline values', () => {
  const node = {
    name: 'A',
    code: codeText("'a'"),
    value: codeText('null'),
    skip: undefined,
    to: inline({ a: ['b, c'] }),
  };
  expect(printDocument({ nodes: [commented(node, ['why'])], none: [] }, ['Header'])).toBe(
    `# Header\nnodes:\n  # why\n  - name: A\n    code: |\n      'a'\n    value: null\n    to: { a: ["b, c"] }\nnone: []\n`,
  );
});

it('prints any text so that it reads back the same', () => {
  fc.assert(
    fc.property(awkward, (text) => {
      const data = { [text]: [text, [text], { a: text }] };
      expect(load(printDocument({ ...data, z: inline(data) }, [text]))).toEqual({ ...data, z: data });
      const { root } = readDocument({ path: 'a', text: printDocument([text, block(text), codeText(text)]) });
      expect(root?.items.map((item) => item.text)).toEqual([text, text, text]);
    }),
    options,
  );
});

it("keeps a bot's text as text in a set-up sheet, with a button on each value to type", () => {
  const text = '</code><script>alert(1)</script>';
  const fields = [
    { label: text, value: text },
    { label: 'Next', value: 'B', choose: true },
    { label: 'None', value: undefined },
  ];
  const page = printSetupSheet({
    title: text,
    notes: [text],
    sections: [{ title: text, entries: [{ title: text, fields }] }],
  });
  expect(page).not.toContain('<script>alert');
  expect(page.match(/<button/g)).toHaveLength(1);
  expect(page).not.toContain('None');
});
