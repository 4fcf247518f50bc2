import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { type Json, LIMITS, type Position, type Value } from '@botferry/core';

const MEMORY_MEGABYTES = 1024;

export type MappingOutcome = { value: Value } | { message: string; at?: Position };

/** In a worker, because only that can stop a backtracking pattern or a runaway allocation. */
export function runMapping(mapping: string, data: Json): Promise<MappingOutcome> {
  const worker = new Worker(join(import.meta.dirname, 'mapping-worker.js'), {
    workerData: { mapping, data },
    resourceLimits: { maxOldGenerationSizeMb: MEMORY_MEGABYTES },
  });
  const outcome = new Promise<MappingOutcome>((settle) => {
    const tooSlow = {
      message: `The mapping ran for more than ${LIMITS.jsonataMilliseconds / 1000} seconds.`,
    };
    AbortSignal.timeout(LIMITS.jsonataMilliseconds).addEventListener('abort', () => settle(tooSlow));
    worker.on('message', settle);
    worker.on('error', (error: NodeJS.ErrnoException) =>
      settle({
        message:
          error.code === 'ERR_WORKER_OUT_OF_MEMORY'
            ? `The mapping needs more than ${MEMORY_MEGABYTES} MB.`
            : error.message,
      }),
    );
  });
  return outcome.finally(() => worker.terminate());
}
