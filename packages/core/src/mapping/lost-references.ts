import type { Adapter } from '../adapter.ts';
import { type Finding, finding } from '../finding.ts';
import { addTo } from '../model/maps.ts';
import type { Json } from '../model/node.ts';
import { type ExportData, type JsonPath, visitJson } from './export-data.ts';

const plain = (text: string): string => text.replace(/\s+/g, ' ').trim();

/** Strings of the export that hold references, and that arrived in the document less often than they stand in the export. */
export function findLostReferences(
  exported: ExportData,
  documents: Json[],
  { findReferences }: Adapter,
): Finding[] {
  if (!findReferences) return [];
  const wanted = new Map<string, JsonPath[]>();
  visitJson(exported.data, (value, path) => {
    if (typeof value === 'string' && findReferences(value).length > 0) addTo(wanted, plain(value), [...path]);
  });
  const whole = new Map<string, number>();
  const mentioning = new Map<string, string[]>();
  visitJson(documents, (value) => {
    if (typeof value !== 'string') return;
    const text = plain(value);
    whole.set(text, (whole.get(text) ?? 0) + 1);
    for (const name of new Set(findReferences(value).map((reference) => reference.name)))
      addTo(mentioning, name, text);
  });

  return [...wanted].flatMap(([text, paths]) => {
    if ((whole.get(text) ?? 0) >= paths.length) return [];
    // A mapping may also have built a longer string around it.
    const names = [...new Set(findReferences(text).map((reference) => reference.name))];
    const [candidates = []] = names
      .map((name) => mentioning.get(name) ?? [])
      .sort((a, b) => a.length - b.length);
    const arrived = candidates.reduce((count, candidate) => count + candidate.split(text).length - 1, 0);
    if (arrived >= paths.length) return [];
    const remedy =
      'Extend the mapping, or accept the finding in the configuration if the text holds no logic.';
    const how =
      arrived === 0
        ? 'did not arrive in the mapped document'
        : `stands ${paths.length} times in the export but ${arrived} in the mapped document`;
    return paths.map((path) => ({
      ...finding(
        'warning',
        'unmapped-reference',
        exported.locate(path),
        `The text at ${exported.describe(path)} refers to ${names.join(', ')}, and ${how}.`,
        remedy,
      ),
      item: exported.describe(path),
    }));
  });
}
