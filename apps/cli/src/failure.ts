import { type Finding, finding } from '@botferry/core';
import { CommanderError } from 'commander';
import { startOf } from './input/find-bots.ts';
import { systemCause, UsageError } from './usage-error.ts';

/** Explains what was thrown, while Botferry was at the bot of this path or at none. */
export function findingOf(error: unknown, bot = ''): Finding {
  const { message, path = bot } = error as NodeJS.ErrnoException;
  if (error instanceof UsageError || error instanceof CommanderError)
    return finding('error', 'unusable', startOf(('file' in error && error.file) || bot), message);
  const cause = systemCause(error);
  if (cause !== undefined)
    return finding('error', 'unusable', startOf(path), `Cannot use ${path}: ${cause}.`);
  if (process.env.BOTFERRY_DEBUG) throw error;
  return error instanceof RangeError
    ? finding(
        'error',
        'too-deep',
        startOf(bot),
        `The input is too large or nests too deeply (${message}).`,
        'Split the deepest expression or block.',
      )
    : finding(
        'error',
        'internal-error',
        startOf(bot),
        `Botferry failed: ${message}`,
        'Please report it. BOTFERRY_DEBUG=1 shows where.',
      );
}
