import type { Finding } from '@botferry/core';

let printedJson = false;

/** Standard output holds one JSON document, even if something fails after it was printed. */
export const hasPrintedJson = (): boolean => printedJson;

export interface JsonEntry {
  path: string;
  platform: string | null;
  findings: Finding[];
}

/** A tool that shows only `message` should still tell its user what to do. */
function withRemedyInMessage(found: Finding): Finding {
  return found.remedy === undefined ? found : { ...found, message: `${found.message} ${found.remedy}` };
}

export function printJson(entries: JsonEntry[]): void {
  printedJson = true;
  const bots = entries.map((entry) => ({ ...entry, findings: entry.findings.map(withRemedyInMessage) }));
  process.stdout.write(`${JSON.stringify({ bots }, null, process.stdout.isTTY ? 2 : undefined)}\n`);
}
