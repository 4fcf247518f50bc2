import type { Adapter, SourceFile } from '../adapter.ts';
import { readBot } from '../convert/read-bot.ts';
import { printDocument } from '../document/print-document.ts';
import { readDocument } from '../document/read-document.ts';
import { isRecord, type Value } from '../expression/value.ts';
import { fileNameFor } from '../file-name.ts';
import { type Finding, finding, hasErrors } from '../finding.ts';
import type { Bot } from '../model/bot.ts';
import type { Json } from '../model/node.ts';
import type { ExportData } from './export-data.ts';
import { findLostReferences } from './lost-references.ts';
import { createRecordTracer } from './trace-record.ts';

export interface MappedBot {
  adapter: Adapter;
  /** The platform's document that the mapping made. */
  file: SourceFile;
  bot?: Bot;
  findings: Finding[];
}

function pointAtExport(findings: Finding[], file: SourceFile, exported: ExportData): Finding[] {
  const root = hasErrors(findings) ? readDocument(file).root : undefined;
  if (!root) return findings;
  const trace = createRecordTracer(exported, root);
  return findings.map((found) => {
    const record = found.severity === 'error' && found.file === file.path ? trace(found.line) : undefined;
    if (!record) return found;
    return {
      ...found,
      ...exported.locate(record),
      message: `In what the mapping made of the record ${exported.describe(record)}: ${found.message}`,
    };
  });
}

/**
 * Reads what a mapping gave for an export: one document, or a list of them.
 * `from` is the platform of a document that names none.
 */
export function readMapped(
  mapped: Value,
  exported: ExportData,
  adapters: Adapter[],
  from?: Adapter,
): { bots: MappedBot[]; findings: Finding[] } {
  const documents = (Array.isArray(mapped) ? mapped : [mapped]) as Json[];
  const bots: MappedBot[] = [];
  for (const document of documents) {
    const adapter = from ?? adapters.find(({ name }) => isRecord(document) && name === document.platform);
    if (!isRecord(document) || !adapter) {
      const message = isRecord(document)
        ? 'The mapped document names no known `platform`.'
        : 'The mapping gave no document.';
      const remedy = 'It must give an object such as { "platform": "…", "name": …, "flows": […] }.';
      return { bots: [], findings: [finding('error', 'bad-mapping', undefined, message, remedy)] };
    }
    const name = fileNameFor(typeof document.name === 'string' ? document.name : 'mapped');
    const file = {
      path: `${name}.${adapter.name}.yaml`,
      text: printDocument({ platform: adapter.name, ...document }),
    };
    const { bot, findings } = readBot(adapter, [file]);
    bots.push({ adapter, file, bot, findings: pointAtExport(findings, file, exported) });
  }
  const [first] = bots;
  if (first) first.findings = first.findings.concat(findLostReferences(exported, documents, first.adapter));
  return {
    bots,
    findings: first ? [] : [finding('error', 'bad-mapping', undefined, 'The mapping gave an empty list.')],
  };
}
