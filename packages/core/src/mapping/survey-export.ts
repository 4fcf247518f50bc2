import type { Adapter } from '../adapter.ts';
import { addTo } from '../model/maps.ts';
import { type ExportData, formatPath, visitJson } from './export-data.ts';

export interface ExportSurvey {
  variables: { name: string; type: 'unknown'; builtIn: boolean; paths: string[] }[];
  /** Each path of the export, with `[]` for any index. `references` counts the strings there that hold some. */
  outline: { path: string; kind: string; count: number; references: number }[];
}

/** Sizes an export without a mapping, from the references in its strings. */
export function surveyExport({ data }: ExportData, adapter: Adapter): ExportSurvey {
  const builtIns = new Set(Object.values(adapter.profile.variables.builtIns).map(({ name }) => name));
  const mentions = new Map<string, string[]>();
  const outline = new Map<string, ExportSurvey['outline'][number]>();
  visitJson(data, (value, keys) => {
    const exact = formatPath(keys);
    const path = exact.replace(/\[\d+\]/g, '[]');
    const kind = value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value;
    const row = outline.get(path) ?? { path, kind, count: 0, references: 0 };
    outline.set(path, row);
    row.count++;
    if (row.kind === 'null') row.kind = kind;
    const names = new Set(
      typeof value === 'string' ? adapter.findReferences?.(value).map(({ name }) => name) : [],
    );
    if (names.size > 0) row.references++;
    for (const name of names) addTo(mentions, name, exact);
  });
  return {
    variables: [...mentions].map(([name, paths]) => ({
      name,
      type: 'unknown',
      builtIn: builtIns.has(name),
      paths,
    })),
    outline: [...outline.values()],
  };
}
