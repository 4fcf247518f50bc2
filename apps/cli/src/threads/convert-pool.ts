import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { Worker } from 'node:worker_threads';
import type { SourceFile } from '@botferry/core';
import type { ConvertJob } from '../commands/convert-one.ts';
import type { Account } from '../commands/for-each-bot.ts';
import type { FoundBot } from '../input/find-bots.ts';
import { hasColours } from '../terminal/style.ts';
import { abandon, convertNext, createQueue, type Queue } from './queue.ts';

/** What a thread is started with. Adapters and scenarios hold code, so it loads them itself. */
export interface Assignment {
  queue: Queue;
  bots: (Omit<FoundBot, 'adapter' | 'read'> & { adapter?: string; known?: ReturnType<FoundBot['read']> })[];
  job: Pick<ConvertJob, 'options' | 'config'>;
  scenarios: SourceFile[];
  hasColours: boolean;
}

export interface Pool {
  accountAt(index: number): Promise<Account>;
  close(): void;
}

/** As deep as the main thread's, so that a bot is too deep on all of them or on none. */
const STACK_MEGABYTES = 1.15;

/** With every core at work, V8's optimiser has none to itself. This waits until the threads have loaded their bytecode. */
function optimiseLess(): void {
  // Later releases of V8 lack the flag, and would say so.
  if (process.versions.v8.startsWith('11.3.')) setFlagsFromString('--interrupt-budget=500000');
}

function assignmentOf(
  queue: Queue,
  bots: FoundBot[],
  { options, config, scenarios }: ConvertJob,
): Assignment {
  const plain = bots.map(({ adapter, read, ...bot }) =>
    // What needs no adapter to be read, or was read by a mapping, is known already.
    adapter && !bot.skipped && !bot.exported
      ? { ...bot, adapter: adapter.name }
      : { ...bot, adapter: adapter?.name, known: read() },
  );
  return {
    queue,
    bots: plain,
    job: { options, config },
    scenarios: scenarios.map(({ file }) => file),
    hasColours: hasColours(),
  };
}

/** This thread works too, whenever the account that is to be printed next is not there yet. */
export function convertOnEveryCore(bots: FoundBot[], job: ConvertJob): Pool {
  const queue = createQueue(bots.length);
  const accounts = new Map<number, Account>();
  let arrived = (): void => {};
  const others = Math.min(availableParallelism(), bots.length) - 1;
  const workerData = others > 0 && assignmentOf(queue, bots, job);
  const workers = Array.from({ length: others }, () => {
    const resourceLimits = { stackSizeMb: STACK_MEGABYTES };
    const worker = new Worker(join(import.meta.dirname, 'botferry.js'), {
      workerData,
      resourceLimits,
    });
    worker.once('message', optimiseLess);
    return worker.on('message', (text: string) => {
      accounts.set(...(JSON.parse(text) as [number, Account]));
      arrived();
    });
  });
  const failure = new Promise<never>((_, fail) => {
    for (const worker of workers) worker.on('error', fail);
  });
  return {
    async accountAt(index) {
      for (;;) {
        // Lets the other threads' messages in.
        if (workers.length > 0) await Promise.race([failure, setImmediate()]);
        const account = accounts.get(index);
        accounts.delete(index);
        if (account) return account;
        const arrival = new Promise<void>((settle) => {
          arrived = settle;
        });
        const own = await Promise.race([failure, convertNext(queue, bots, job)]);
        if (own) accounts.set(...own);
        else await Promise.race([failure, arrival]);
      }
    },
    close() {
      abandon(queue);
      for (const worker of workers) worker.terminate();
    },
  };
}
