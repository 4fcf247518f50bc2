/** Shows what the command is at, and for how long. A thread of its own draws it, since the work never yields. */
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { printable } from './style.ts';
import { CLEAR_LINE, ROUND, type Tick, whileLocked } from './ticker-state.ts';

let ticker: { worker: Worker; state: Int32Array } | undefined;

function startTicker(): NonNullable<typeof ticker> {
  const state = new Int32Array(new SharedArrayBuffer(8));
  const worker = new Worker(join(import.meta.dirname, 'ticker.js'), { workerData: state });
  worker.unref();
  return { worker, state };
}

/** Nothing may be printed during the work. */
export async function withProgress<T>(label: string, work: () => Promise<T>): Promise<T> {
  if (!process.stderr.isTTY) return work();
  ticker ??= startTicker();
  const { worker, state } = ticker;
  const text = printable(label)
    .replace(/\s/g, ' ')
    .slice(-Math.max(20, process.stderr.columns - 10));
  worker.postMessage({ text, since: Date.now(), round: Atomics.load(state, ROUND) } satisfies Tick);
  try {
    return await work();
  } finally {
    whileLocked(state, () => {
      Atomics.add(state, ROUND, 1);
      process.stderr.write(CLEAR_LINE);
    });
  }
}
