import { type Finding, isSettingsFile, type Severity, type SourceFile } from '@botferry/core';
import { labelOf } from '@botferry/report';
import { paint, printable } from './style.ts';

const COLOURS = { error: 'red', warning: 'yellow', info: 'blue' } as const satisfies Record<Severity, string>;
const FRAME_WIDTH = 100;

function frame(text: string, line: number, column: number): string[] {
  const from = Math.max(0, column - 1 - FRAME_WIDTH / 2) * Number(column > FRAME_WIDTH);
  const shown = text.slice(from, from + FRAME_WIDTH).replaceAll('\t', ' ');
  const gutter = ' '.repeat(String(line).length);
  return [
    `    ${paint('dim', `${line} |`)} ${printable(shown)}`,
    `    ${paint('dim', `${gutter} |`)} ${' '.repeat(Math.max(0, column - 1 - from))}^`,
  ];
}

/** Errors first, each with the line that it is about. `redact` hides sensitive values in that line. */
export function formatFindings(
  findings: Finding[],
  files: SourceFile[],
  most: number,
  redact: (text: string) => string,
): string[] {
  const texts = new Map(
    files.filter(({ path }) => !isSettingsFile(path)).map(({ path, text }) => [path, text]),
  );
  const split = new Map<string, string[] | undefined>();
  const ordered = (['error', 'warning', 'info'] as const).flatMap((severity) =>
    findings.filter((found) => found.severity === severity),
  );
  const lines = ordered.slice(0, most).flatMap((found) => {
    const { severity, code, message, remedy, file, line, column } = found;
    if (!split.has(file)) split.set(file, texts.get(file)?.split(/\r\n?|\n/));
    const aboutWholeFile = line === 1 && column === 1 && severity !== 'error';
    const source = severity === 'info' || aboutWholeFile ? undefined : split.get(file)?.[line - 1];
    return [
      `  ${printable(file)}:${line}:${column} ${paint(COLOURS[severity], labelOf(found))} ${printable(message)} ${paint('dim', `[${code}]`)}`,
      ...(source?.trim() ? frame(redact(source), line, column) : []),
      ...(remedy && severity !== 'info' ? [`    ${printable(remedy).replaceAll('\n', '\n    ')}`] : []),
    ];
  });
  return ordered.length > most
    ? [...lines, `  … and ${ordered.length - most} more. --json lists them all.`]
    : lines;
}
