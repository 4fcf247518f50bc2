import { parentPort, workerData } from 'node:worker_threads';
import { createRegistry } from '../adapters.ts';
import { scenarioIn } from '../commands/side-files.ts';
import { adaptersOf, type FoundBot, readFound } from '../input/find-bots.ts';
import type { Assignment } from './convert-pool.ts';
import { convertNext } from './queue.ts';

/** What each thread but the main one does. */
export async function convertAssigned(): Promise<void> {
  const { queue, bots, job, scenarios: files }: Assignment = workerData;
  const registry = await createRegistry(job.options.adapter);
  const target = await registry.get(job.options.to);

  const found = await Promise.all(
    bots.map(async ({ known, ...bot }): Promise<FoundBot> => {
      const adapter = bot.adapter === undefined ? undefined : await registry.get(bot.adapter);
      return { ...bot, adapter, read: () => known ?? readFound(adapter, bot.files) };
    }),
  );

  const adapters = adaptersOf(found);
  const scenarios = files.map((file) => scenarioIn(file, adapters));

  for (;;) {
    const done = await convertNext(queue, found, { ...job, target, scenarios });
    if (!done) break;
    parentPort?.postMessage(JSON.stringify(done));
  }
}
