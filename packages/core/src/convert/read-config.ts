import type { SourceFile } from '../adapter.ts';
import { readDocument } from '../document/read-document.ts';
import type { Finding } from '../finding.ts';
import { validate } from '../generated/validate-config.ts';
import type { ConfigFile } from './config.ts';

export function readConfig(file: SourceFile): { config?: ConfigFile; findings: Finding[] } {
  if (file.text.replace(/#.*/g, '').trim() === '') return { config: {}, findings: [] };
  const { root, findings } = readDocument(file, validate);
  return { config: root?.data as ConfigFile | undefined, findings };
}
