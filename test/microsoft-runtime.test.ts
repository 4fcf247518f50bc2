import { readFileSync } from 'node:fs';
import { druid } from '@botferry/adapter-druid';
import { knovvu } from '@botferry/adapter-knovvu';
import { botOf, CASES, scenarioOf } from '@botferry/conformance';
import { createModelAdapter, readBot, readScenario } from '@botferry/core';
import { expect, test, vi } from 'vitest';
import { checkOnMicrosoft } from '../packages/adapter-composer/src/testing/check-on-microsoft.ts';

// Microsoft's runtime warns each time a template is given a value that is unset.
vi.spyOn(console, 'warn').mockImplementation(() => {});

const example = (name) => ({
  path: name,
  text: readFileSync(new URL(`../examples/${name}`, import.meta.url), 'utf8'),
});

test.each([
  ['car-hire', druid],
  ['power-desk', druid],
  ['room-booking', druid],
  ['parcel-desk', knovvu],
  ['library-helper', knovvu],
  ['mobile-care', knovvu],
])(
  "%s does on Microsoft's runtime what it does on ours",
  async (name, adapter) => {
    const { bot } = readBot(adapter, [example(`${name}.${adapter.name}.yaml`)]);
    const { scenario } = readScenario(example(`${name}.scenario.yaml`));
    const { differences } = await checkOnMicrosoft(bot, adapter, scenario);
    expect(differences).toEqual([]);
  },
  600_000,
);

test.each(Object.values(CASES).flat())("on Microsoft's runtime: $name", async (sample) => {
  expect(
    (await checkOnMicrosoft(botOf(sample), createModelAdapter(), scenarioOf(sample))).differences,
  ).toEqual([]);
});
