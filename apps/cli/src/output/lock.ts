import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';

/** Writing takes moments, so a lock this old was left by a run that died, whatever now has its process id. */
const STALE_MILLISECONDS = 60_000;

function isAbandoned(lock: string): boolean {
  try {
    if (Date.now() - statSync(lock).mtimeMs > STALE_MILLISECONDS) return true;
    const owner = Number(readFileSync(lock, 'utf8'));
    if (owner > 0) process.kill(owner, 0);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}

/** Lets one run at a time write into a folder. */
export async function withLock<T>(folder: string, work: () => T): Promise<T> {
  const lock = join(folder, '.botferry-lock');
  for (;;) {
    try {
      writeFileSync(lock, String(process.pid), { flag: 'wx' });
      break;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') {
        rmSync(lock, { force: true });
        throw error;
      }
      if (isAbandoned(lock)) rmSync(lock, { force: true });
      else await setTimeout(20);
    }
  }
  try {
    return work();
  } finally {
    rmSync(lock, { force: true });
  }
}
