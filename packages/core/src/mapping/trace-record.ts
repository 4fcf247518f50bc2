import type { DocumentNode } from '../document/document-node.ts';
import { addTo } from '../model/maps.ts';
import { type ExportData, type JsonPath, visitJson } from './export-data.ts';

/** A value that stands in more places than this says nothing about where a record came from. */
const MOST_PLACES = 200;

/** The maps around a line of the document, innermost first. */
function mapsAround(root: DocumentNode, line: number): DocumentNode[] {
  const maps: DocumentNode[] = [];
  for (let node: DocumentNode | undefined = root; node; ) {
    if (node.kind === 'map') maps.unshift(node);
    const children: readonly DocumentNode[] = node.kind === 'map' ? [...node.entries.values()] : node.items;
    const inMap: boolean = node.kind === 'map';
    node = children.findLast((child) => (inMap ? child.keyAt : child.at).line <= line);
  }
  return maps;
}

/**
 * JSONata keeps no trace of where a value came from. So the record behind a line of the mapped document is taken to be
 * the one that shares the most, and the rarest, keys and values with the map around that line.
 */
export function createRecordTracer(
  exported: ExportData,
  root: DocumentNode,
): (line: number) => JsonPath | undefined {
  const holders = new Map<string, JsonPath[]>();
  visitJson(exported.data, (value, path) => {
    if (typeof value !== 'object') addTo(holders, String(value).trim(), path.slice(0, -1));
  });
  return (line) => {
    for (const map of mapsAround(root, line)) {
      const near = [...map.entries].filter(([, child]) => child.keyAt.line === line).map(([key]) => key);
      const votes = new Map<string, { path: JsonPath; score: number }>();
      for (const text of [...near, ...[...map.entries.values()].map((child) => child.text)]) {
        const places = (text !== undefined && holders.get(text.trim())) || [];
        for (const path of places.length > MOST_PLACES ? [] : places) {
          const key = JSON.stringify(path);
          votes.set(key, { path, score: (votes.get(key)?.score ?? 0) + 1 / places.length });
        }
      }
      const [best] = [...votes.values()].sort((a, b) => b.score - a.score);
      if (best) return best.path;
    }
    return undefined;
  };
}
