import { createRedactor } from '@botferry/core';
import { type IndexEntry, renderIndex } from '@botferry/report';
import { createRegistry } from '../adapters.ts';
import { adaptersOf, type FoundBot, findBots, withoutConverted } from '../input/find-bots.ts';
import { writeIndex } from '../output/write-index.ts';
import { printable } from '../terminal/style.ts';
import { convertOnEveryCore } from '../threads/convert-pool.ts';
import { UsageError } from '../usage-error.ts';
import type { ConvertOptions } from './convert-one.ts';
import { type ExitCode, printAccounts } from './for-each-bot.ts';
import { loadConfig, loadScenario } from './side-files.ts';

function indexEntryOf({ path, read }: FoundBot, converted: IndexEntry['converted']): IndexEntry {
  if (converted) return { path, converted };
  const error = read().findings.find(({ severity }) => severity === 'error');
  return { path, problem: createRedactor()(error?.message ?? 'Nothing was written for it.') };
}

export async function convert(input: string, options: ConvertOptions): Promise<ExitCode> {
  const registry = await createRegistry(options.adapter);
  const target = await registry.get(options.to);
  if (!target.write) throw new UsageError(`The ${target.name} adapter can only read.`);
  const bots = withoutConverted(await findBots(input, options, registry));
  const scenarios = (options.scenario ?? []).map((path) => loadScenario(path, adaptersOf(bots)));
  const { config } = loadConfig(input, options.config);

  const pool = convertOnEveryCore(bots, { options, target, scenarios, config });
  const listed = new Map<FoundBot, IndexEntry['converted']>();
  const exit = await printAccounts(bots, options, async (index, bot) => {
    const account = await pool.accountAt(index);
    if (account.listed) listed.set(bot, account.listed);
    return account;
  }).finally(pool.close);

  const entries = bots.filter(({ skipped }) => !skipped);
  if (options.out === undefined || entries.length < 2 || listed.size === 0) return exit;
  const page = renderIndex(
    entries.map((bot) => indexEntryOf(bot, listed.get(bot))),
    target.title,
  );
  const index = await writeIndex(options.out, page, options.force === true).catch((error) => {
    if (!(error instanceof UsageError)) throw error;
    console.error(`error: ${printable(error.message)}`);
  });
  // The bots' own folders are written, and exit 2 would say that nothing is.
  if (index === undefined) return 1;
  if (!options.json)
    console.log(
      `Converted ${listed.size} of ${entries.length} bots. They are ranked by remaining work in ${index}`,
    );
  return exit;
}
