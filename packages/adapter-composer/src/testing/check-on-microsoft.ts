import {
  type Adapter,
  type Bot,
  convertBot,
  describeDifference,
  readBot,
  type Scenario,
  verifyBots,
} from '@botferry/core';
import { composer } from '../adapter.ts';
import { startWritten } from './replay-on-microsoft.ts';

/**
 * Converts a bot, and plays the scenario on the source with our runtime and on the result with Microsoft's.
 * Gives each difference that the conversion did not report, and what it did report.
 */
export async function checkOnMicrosoft(
  source: Bot,
  adapter: Adapter,
  scenario: Scenario,
): Promise<{ differences: string[]; lost: string[] }> {
  const { files, correspondence, findings } = convertBot(source, composer);
  const { bot: result } = readBot(composer, files);
  if (!result) return { differences: ['The result cannot be read.'], lost: [] };
  // Every activity has a channel.
  const conversations = scenario.conversations.map((script) => ({
    ...script,
    host: { channel: 'test', ...script.host },
  }));
  const sourceEngines = await adapter.engines?.(source);
  const { differences } = await verifyBots(
    {
      source,
      result,
      correspondence,
      findings,
      sourceEngines,
      resultStart: (options) => startWritten(files, result, options),
    },
    {
      scenarios: [adapter.adaptScenario?.({ conversations }, source) ?? { conversations }],
      generate: false,
      maxDifferences: 1,
    },
  );
  return {
    differences: differences.map(describeDifference),
    lost: findings.filter(({ patch }) => patch).map(({ message }) => message),
  };
}
