import { readFileSync } from 'node:fs';
import { agentscript } from '@botferry/adapter-agentscript';
import { copilotstudio } from '@botferry/adapter-copilotstudio';
import { druid } from '@botferry/adapter-druid';
import { knovvu } from '@botferry/adapter-knovvu';
import { readBot, readScenario, rewriteBot, tryConversion } from '@botferry/core/adapter';
import { expect, test } from 'vitest';
import { playerOf } from '../packages/core/src/verify/player.ts';
import { resultOpener } from '../packages/core/src/verify/replay.ts';

const example = (path) => ({
  path,
  text: readFileSync(new URL(`../examples/${path}`, import.meta.url), 'utf8'),
});

/** How many transitions each turn of the example's scenario takes on Agent Script. */
async function transitionsOf(name, adapter) {
  const source = readBot(adapter, [example(`${name}.${adapter.name}.yaml`)]).bot;
  const { bot, correspondence } = rewriteBot(source, agentscript);
  const counts = [];
  let last = {};
  const reached = (node) => {
    // A turn may come back to the start.
    if (node === bot.flows[0].body[0] && last.kind !== 'goto') counts.push(0);
    last = node;
    if (node.kind === 'goto') counts[counts.length - 1]++;
  };
  const play = playerOf(resultOpener({ bot, correspondence }));
  for (const conversation of readScenario(example(`${name}.scenario.yaml`)).scenario.conversations)
    await play(conversation, { observer: { reached } });
  return counts;
}

test.each([
  ['car-hire', druid],
  ['power-desk', druid],
  ['parcel-desk', knovvu],
  ['mobile-care', knovvu],
])(
  'nine turns in ten of %s take at most two transitions, and none more than three',
  async (name, adapter) => {
    const counts = await transitionsOf(name, adapter);
    expect(counts.filter((count) => count <= 2).length / counts.length).toBeGreaterThanOrEqual(0.9);
    expect(Math.max(...counts)).toBeLessThanOrEqual(3);
  },
);

test('a router that first has a greeting to say offers its tools only until one is chosen', async () => {
  const files = Object.entries({
    'agent.mcs.yml': 'kind: GptComponentMetadata\ninstructions: Help the user.\n',
    'settings.mcs.yml': 'schemaName: desk\nconfiguration:\n  settings:\n    GenerativeActionsEnabled: true\n',
    'topics/Start.mcs.yml':
      'kind: AdaptiveDialog\nbeginDialog:\n  kind: OnConversationStart\n  id: main\n  actions:\n    - { kind: SetVariable, id: count, variable: Global.Visits, value: 1 }\n    - { kind: SendActivity, id: hello, activity: "Visit {Global.Visits}." }\n',
    'agents/Billing/agent.mcs.yml':
      'kind: AgentDialog\nbeginDialog:\n  kind: OnToolSelected\n  id: main\n  description: Knows about bills.\nsettings:\n  instructions: Explain the bill.\n',
  }).map(([path, text]) => ({ path, text }));
  const { problems, conversion } = await tryConversion(copilotstudio, files, agentscript);
  expect(problems).toEqual([]);
  expect(conversion.files[0].text).toMatch(
    /Billing: @utils.setVariables\n.*\n +available when @variables.step == ""/,
  );
});
