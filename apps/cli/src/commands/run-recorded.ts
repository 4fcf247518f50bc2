import { createCredentialRedactor, finding, loadProgram, redactData, runScenario } from '@botferry/core';
import { plural } from '@botferry/report';
import { createRegistry } from '../adapters.ts';
import { findBots } from '../input/find-bots.ts';
import { UsageError } from '../usage-error.ts';
import { type ExitCode, forEachBot, type Outcome, type ReadBot } from './for-each-bot.ts';
import type { RunOptions } from './run.ts';

async function replay({ adapter, bot, files, findings }: ReadBot): Promise<Outcome> {
  const { conversations: scripts = [], findings: leftOut = [] } = adapter.recorded?.(files, bot) ?? {};
  const program = await loadProgram(bot, adapter);
  const results = [];
  for (const script of scripts) results.push(await runScenario(program, { conversations: [script] }));
  const conversations = results.flatMap((result) =>
    result.conversations.map((played) => ({ ...played, passed: result.findings.length === 0 })),
  );
  const passed = conversations.filter((played) => played.passed).length;
  const none = scripts.length + leftOut.length === 0;
  const remedy = 'Give your own with --scenario <file>.';
  return {
    findings: [
      ...findings,
      ...results.flatMap((result) => result.findings),
      ...leftOut,
      ...(none
        ? [finding('warning', 'no-recordings', bot.at, 'The export holds no recorded conversation.', remedy)]
        : []),
    ],
    data: { conversations: redactData(conversations, createCredentialRedactor(bot)) },
    headline: `${passed} of ${plural(scripts.length, 'recording')} reproduced, ${leftOut.length} left out`,
  };
}

export async function run(input: string, options: RunOptions): Promise<ExitCode> {
  const idle = (['scenario', 'config', 'sandbox', 'direct'] as const).find((name) => options[name]);
  if (idle) throw new UsageError(`Give either --recorded or --${idle}.`);
  const bots = await findBots(input, options, await createRegistry(options.adapter));
  return forEachBot(bots, options, { run: replay });
}
