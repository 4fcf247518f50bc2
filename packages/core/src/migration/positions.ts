import type { Adapter } from '../adapter.ts';
import { forWriter } from '../convert/ledger.ts';
import { markedPart, marksIn, setMark } from '../document/linked.ts';
import type { Bot } from '../model/bot.ts';
import { originsOf } from '../model/build.ts';
import { entriesOf, entriesWithin } from '../model/items.ts';
import { remembered } from '../model/maps.ts';
import type { Node, Position } from '../model/node.ts';
import { visitExpression } from '../model/walk-expression.ts';
import { visitBotExpressions } from '../model/walk-statement.ts';
import type { Conversion } from './convert-bot.ts';

/** A place in the source, with the id of the item, flow, step or action that stands there. */
export interface Origin extends Position {
  id?: string;
}

/** Where one part of the result stands, and what it was made from. */
export interface Placement {
  /** The path of one of the conversion's files. */
  file: string;
  /** Runs of lines, in order and counted from 1. Lines that belong to a part within it are left out. */
  lines: [first: number, last: number][];
  /** Never empty. */
  sources: Origin[];
}

/** Lines with the same marks share a placement, so a helper that stands for many nodes costs no more than any other part. */
function placementsIn(file: string, lines: string[], origins: Origin[][]): Placement[] {
  const placements = new Map<string, Placement>();
  for (const [index, line] of lines.entries()) {
    const marks = markedPart(line);
    if (marks === '') continue;
    const place = (): Placement => {
      const sources = [...new Set(marksIn(marks))].flatMap((mark) => origins[mark] ?? []);
      return { file, lines: [], sources };
    };
    const runs = remembered(placements, marks, place).lines;
    const last = runs.at(-1);
    if (last && last[1] >= index) last[1] = index + 1;
    else runs.push([index + 1, index + 1]);
  }
  return [...placements.values()].filter(({ sources }) => sources.length > 0);
}

/** For a node of the source, the ids of the statements in those functions that it calls and the result spells out in place. */
function inlinedBy(source: Bot, result: Bot): (node: Node | undefined) => string[] {
  const kept = new Set(result.functions.map(({ id }) => id));
  const gone = new Map(
    source.functions.flatMap(({ id, name, body }) => (kept.has(id) ? [] : [[name, body]])),
  );
  const callers = new Map<Node | undefined, string[]>();
  if (gone.size > 0)
    visitBotExpressions(source, (root, _, owner) =>
      visitExpression(root, (node) => {
        for (const entry of node.kind === 'apply' ? entriesWithin(gone.get(node.name) ?? []) : [])
          if (entry.kind && entry.node.id) remembered(callers, owner, () => []).push(entry.node.id);
      }),
    );
  return (node) => callers.get(node) ?? [];
}

/** What the target's printer linked, in the order of the files and their lines. */
export function positionsOf({ bot, context, files }: Conversion, target: Adapter): Placement[] {
  const marked = structuredClone(bot);
  const origins: Origin[][] = [];
  const inlined = inlinedBy(context.source, bot);
  for (const { node } of entriesOf(marked)) {
    const ids = originsOf(node).flatMap((id) => [id, ...inlined(context.sourceNode(id))]);
    const sources = ids.flatMap((id): Origin[] => {
      const at = context.sourceNode(id)?.at;
      return at ? [{ id, ...at }] : [];
    });
    if (sources.length === 0 && node.at) sources.push(node.at);
    if (sources.length > 0) setMark(node, origins.push(sources) - 1);
  }
  const ignore = (): void => {};
  const quiet = { ...forWriter(context), lose: ignore, note: ignore, assume: ignore, linksOnly: true };
  const traced = new Map(target.write?.(marked, quiet).map(({ path, text }) => [path, text]));
  return files.flatMap(({ path, text }) => {
    const lines = path.endsWith('.html') ? [] : (traced.get(path)?.split('\n') ?? []);
    // If the marks moved a line, no position is better than a wrong one.
    return lines.length === text.split('\n').length ? placementsIn(path, lines, origins) : [];
  });
}
