import type { Service } from './protocol.ts';

const PATIENCE_SECONDS = 60;

const waiting = new Map<number, (reply: { value?: unknown; error?: string }) => void>();
let worker: Worker | undefined;
let requests = 0;

function abandon(error: string): void {
  worker?.terminate();
  worker = undefined;
  for (const settle of waiting.values()) settle({ error });
}

function start(): Worker {
  const started = new Worker('worker.js', { type: 'module' });
  started.addEventListener('message', ({ data }) => waiting.get(data.id)?.(data));
  started.addEventListener('error', ({ message }) =>
    abandon(message ?? 'The converter could not be loaded.'),
  );
  return started;
}

/** Calls the worker. One that takes too long is replaced, so that no bot can freeze the page. */
export function askWorker<M extends keyof Service>(
  method: M,
  ...args: Parameters<Service[M]>
): Promise<Awaited<ReturnType<Service[M]>>> {
  return new Promise((resolve, reject) => {
    const id = ++requests;
    const timer = setTimeout(
      abandon,
      PATIENCE_SECONDS * 1000,
      `That took more than ${PATIENCE_SECONDS} seconds. Use the command line for a bot this large.`,
    );
    waiting.set(id, ({ value, error }) => {
      clearTimeout(timer);
      waiting.delete(id);
      if (error === undefined) resolve(value as Awaited<ReturnType<Service[M]>>);
      else reject(new Error(error));
    });
    worker ??= start();
    worker.postMessage({ id, method, args });
  });
}
