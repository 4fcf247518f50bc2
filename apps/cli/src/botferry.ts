import { createRedactor, redactFindings } from '@botferry/core';
import { CommanderError } from 'commander';
import { SideFileError } from './commands/side-files.ts';
import { findingOf } from './failure.ts';
import { createProgram } from './program.ts';
import { formatFindings } from './terminal/findings.ts';
import { hasPrintedJson, printJson } from './terminal/json.ts';
import { printable } from './terminal/style.ts';

export const convertAssigned = async (): Promise<void> =>
  (await import('./threads/convert-worker.ts')).convertAssigned();

function refuse(error: unknown, wantsJson: boolean): void {
  if (error instanceof CommanderError && error.exitCode === 0) return;
  process.exitCode = 2;
  const findings = redactFindings(
    error instanceof SideFileError ? error.findings : [findingOf(error)],
    createRedactor(),
  );
  if (error instanceof SideFileError)
    console.error(
      [error.message, ...formatFindings(findings, [error.file], 20, createRedactor())].join('\n'),
    );
  else if (!(error instanceof CommanderError))
    for (const { message, remedy } of findings)
      console.error(`error: ${printable(remedy ? `${message}\n${remedy}` : message)}`);
  if (wantsJson && !hasPrintedJson())
    printJson([{ path: findings[0]?.file ?? '', platform: null, findings }]);
}

// A reader such as `head` may close the pipe, which must not stop the files from being written.
process.stdout.on('error', () => {});

export async function runCommand(args: string[]): Promise<void> {
  await createProgram((exit) => {
    process.exitCode = exit;
  })
    .parseAsync(args, { from: 'user' })
    .catch((error) => refuse(error, args.includes('--json')));
}
