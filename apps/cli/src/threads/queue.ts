/** The bots of a folder, in memory that the threads share. Each takes the next bot when it is free. */
import { setTimeout } from 'node:timers/promises';
import { crc32 } from 'node:zlib';
import { fileNameFor } from '@botferry/core';
import { type ConvertJob, convertOne } from '../commands/convert-one.ts';
import { type Account, accountOf } from '../commands/for-each-bot.ts';
import type { FoundBot } from '../input/find-bots.ts';

export interface Queue {
  taken: Int32Array;
  /** For each bot: `UNREAD`, then the number of its folder's name, then `DONE`. */
  stages: Int32Array;
}

const UNREAD = 0;
const DONE = -1;

const shared = (length: number): Int32Array => new Int32Array(new SharedArrayBuffer(length * 4));
export const createQueue = (bots: number): Queue => ({ taken: shared(1), stages: shared(bots) });

/** Lets go of whoever waits for a thread that has failed. */
export function abandon({ taken, stages }: Queue): void {
  Atomics.store(taken, 0, stages.length);
  stages.fill(DONE);
}

/** The same for all names that can compete for a folder, on any file system. */
function folderNumber(name: string): number {
  const stem = fileNameFor(name)
    .toLowerCase()
    .replace(/(-\d+)+$/, '');
  return (crc32(stem) >>> 2) + 1;
}

/** Who gets `Name` and who `Name-2` must not depend on which thread is faster, so namesakes go in their order. */
async function awaitNamesakes({ stages }: Queue, index: number, name: string): Promise<void> {
  const folder = folderNumber(name);
  Atomics.store(stages, index, folder);
  for (let earlier = 0; earlier < index; earlier++)
    while ([UNREAD, folder].includes(Atomics.load(stages, earlier))) await setTimeout(1);
}

/** Converts the next bot that no thread has taken. Gives nothing if there is none. */
export async function convertNext(
  queue: Queue,
  bots: FoundBot[],
  job: ConvertJob,
): Promise<[index: number, Account] | undefined> {
  const index = Atomics.add(queue.taken, 0, 1);
  const found = bots[index];
  if (!found) return undefined;
  const account = await accountOf(found, job.options, {
    most: bots.length > 1 ? 3 : 10,
    run: async (source) => {
      if (job.options.out !== undefined) await awaitNamesakes(queue, index, source.bot.name);
      return convertOne(source, job);
    },
  });
  Atomics.store(queue.stages, index, DONE);
  return [index, account];
}
