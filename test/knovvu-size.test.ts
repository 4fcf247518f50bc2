import { druid } from '@botferry/adapter-druid';
import { knovvu } from '@botferry/adapter-knovvu';
import { convertBot, declare, emptyBot, literal, readBot, readDocument, variable } from '@botferry/core';
import { expect, test } from 'vitest';
import { exampleText } from './support/command.ts';

test('power-desk stays within the nodes that have been reached on Knovvu', () => {
  const path = 'power-desk.druid.yaml';
  const { files } = convertBot(readBot(druid, [{ path, text: exampleText(path) }]).bot, knovvu);
  const { flows } = readDocument(files.find((file) => file.path.endsWith('.knovvu.yaml'))).root.data;
  expect(flows.flatMap(({ nodes }) => nodes).length).toBeLessThanOrEqual(367);
});

test("an added node's name does not count those of other flows", () => {
  const flows = ['Buy', 'Sell'].map((name) => ({
    name,
    triggers: [{ on: 'intent', name }],
    body: [
      {
        kind: 'ask',
        expects: 'number',
        question: literal('How many?'),
        target: variable('count'),
        attempts: 2,
      },
    ],
  }));
  const bot = { ...emptyBot('Shop'), variables: [declare('count', { kind: 'number' })], flows };
  const { text } = convertBot(bot, knovvu).files.find((file) => file.path.endsWith('.knovvu.yaml'));
  expect(text.match(/name: count_wait$/gm)).toHaveLength(2);
});
