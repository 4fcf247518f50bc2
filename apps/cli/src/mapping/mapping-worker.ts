import { parentPort, workerData } from 'node:worker_threads';
import { type BotError, compileJsonata } from '@botferry/core';
import type { MappingOutcome } from './run-mapping.ts';

async function map(): Promise<MappingOutcome> {
  try {
    return { value: await compileJsonata(workerData.mapping, true)(workerData.data) };
  } catch (error) {
    const { message, at } = error as BotError;
    return { message, at };
  }
}

void map().then((outcome) => parentPort?.postMessage(outcome));
