import { type Finding, internalError, STATUSES, type Status } from '../finding.ts';
import type { Bot, Flow } from '../model/bot.ts';
import { counterpartsIn, type Entry, entriesWithin, type ItemKind } from '../model/items.ts';
import { remembered } from '../model/maps.ts';
import type { Field, Node, Position } from '../model/node.ts';
import { BOOKKEEPING, sameTree } from '../model/same-tree.ts';
import type { Branch, Statement, Tool } from '../model/statement.ts';
import type { Ledger, TrailEntry } from './ledger.ts';

export interface Item {
  id: string;
  kind: ItemKind;
  status: Status;
  /** How many items it counts as: a script counts as its statements. */
  weight: number;
  at?: Position;
  /** The assumptions that it rests on. */
  assumes: string[];
}

export type Summary = Record<Status, number>;

export function summarize(items: Item[]): Summary {
  const summary: Summary = { exact: 0, adapted: 0, approximate: 0, manual: 0, dropped: 0 };
  for (const { status, weight } of items) summary[status] += weight;
  return summary;
}

export function totalOf(summary: Summary): number {
  return STATUSES.reduce((total, status) => total + summary[status], 0);
}

/** Exact or adapted, as a fraction. A bot with no items is carried whole. */
export function carriedShare(summary: Summary): number {
  return totalOf(summary) === 0 ? 1 : (summary.exact + summary.adapted) / totalOf(summary);
}

/** What may change in an item that is still exact. */
const FORMALITIES = new Set([...BOOKKEEPING, 'own', 'rule', 'mustExist', 'coerces', 'checkpoint', 'writers']);
/** These hold items of their own. */
const NESTED = Object.fromEntries(
  ['then', 'body', 'exhausted', 'onMessage', 'guard', 'valid'].map((key) => [key, null]),
);

const sameForm = (left: Node, right: Node | undefined): boolean =>
  left === right || (!!right && sameTree({ ...left, ...NESTED }, { ...right, ...NESTED }, FORMALITIES));

function nodesWithin(node: Node): Node[] {
  const { body, then } = node as Partial<Flow & Tool & Branch>;
  const block = 'kind' in node ? [node as Statement] : (body ?? then ?? []);
  const guard = (node as Partial<Tool>).guard;
  const inner = entriesWithin(block).map((entry) => entry.node);
  return guard ? [guard, ...inner] : inner;
}

function worse(known: Status | undefined, status: Status): Status {
  return known !== undefined && STATUSES.indexOf(known) > STATUSES.indexOf(status) ? known : status;
}

type Losses = Map<string | undefined, Status>;

function ownLosses(findings: Finding[]): Losses {
  const lost: Losses = new Map();
  for (const { item, status } of findings)
    if (item !== undefined && status) lost.set(item, worse(lost.get(item), status));
  return lost;
}

/** The losses on each node, and on the constructs around it. */
function lossesWithin(findings: Finding[], { context }: Ledger): Losses {
  const own = ownLosses(findings);
  const lost = new Map(own);
  for (const [id, status] of own) {
    const node = context.sourceNode(id ?? '');
    for (const inner of node ? nodesWithin(node) : []) lost.set(inner.id, worse(lost.get(inner.id), status));
  }
  return lost;
}

/** Finds the pass that removed a node, and what that pass reported of it. */
function removals(ledger: Ledger): (id: string | undefined) => { pass: string; status?: Status } {
  const { trail, findings } = ledger;
  const [held, reported] = [new Map<Bot, Map<unknown, unknown>>(), new Map<number, Losses>()];
  return (id) => {
    let [before, after] = [0, trail.length - 1];
    while (after - before > 1) {
      const middle = (before + after) >> 1;
      const { bot } = trail[middle] as TrailEntry;
      if (remembered(held, bot, () => counterpartsIn(bot)).has(id)) before = middle;
      else after = middle;
    }
    const { pass, findings: end } = trail[after] as TrailEntry;
    const lost = remembered(reported, after, () =>
      lossesWithin(findings.slice(trail[before]?.findings, end), ledger),
    );
    return { pass, status: lost.get(id) };
  };
}

/** Gives each source item its status. One that is gone with no word from the pass that removed it is our fault. */
export function assessItems(sourceEntries: Entry[], result: Bot, ledger: Ledger): Item[] {
  const [kept, lost, removalOf] = [counterpartsIn(result), ownLosses(ledger.findings), removals(ledger)];
  const assumed = [...ledger.assumed];
  // A flattened record's type can stay in the result, though its fields are now variables.
  const movedKeys = new Set(
    ledger.context.correspondence.variables.flatMap(({ source, target }) => source.slice(target.length)),
  );

  const statusOf = ({ node, subject }: Entry): Status => {
    if (kept.has(node.id)) {
      const moved = subject.startsWith('field:') && movedKeys.has((node as Field).name);
      return lost.get(node.id) ?? (!moved && sameForm(node, kept.get(node.id)) ? 'exact' : 'adapted');
    }
    const { pass, status } = removalOf(node.id);
    if (status) return worse(lost.get(node.id), status);
    const message = `The pass "${pass}" removed ${subject.replace(':', ' ')} and did not report it.`;
    ledger.findings.push({ ...internalError(node.at, message), item: node.id });
    return 'dropped';
  };

  return sourceEntries.flatMap((entry): Item[] => {
    const { node, kind, weight } = entry;
    if (!kind) return [];
    const id = node.id ?? '';
    const assumes = [
      ...(node.assumes ?? []),
      ...assumed.filter(([, ids]) => ids.has(id)).map(([name]) => name),
    ];
    return [{ id, kind, status: statusOf(entry), weight, at: node.at, assumes }];
  });
}

/** The items that stand at a position, or else the last ones before it. */
function itemsAt(items: Item[], at: Position | undefined): Item[] {
  const order = (a: Position | undefined, b: Position | undefined): number =>
    (a?.line ?? 0) - (b?.line ?? 0) || (a?.column ?? 0) - (b?.column ?? 0);
  const inFile = items.filter((item) => item.at?.file === at?.file);
  const sorted = (inFile.length > 0 ? inFile : items).toSorted((a, b) => order(a.at, b.at));
  const nearest = sorted.findLast((item) => order(item.at, at) <= 0) ?? sorted[0];
  return nearest?.at ? sorted.filter((item) => order(item.at, nearest.at) === 0) : sorted.slice(0, 1);
}

/** An item is not carried if the result was seen to behave otherwise there. */
export function withDifferencesAt(items: Item[], positions: (Position | undefined)[]): Item[] {
  const differing = new Set(positions.flatMap((at) => itemsAt(items, at)));
  return items.map((item) =>
    differing.has(item) ? { ...item, status: worse(item.status, 'approximate') } : item,
  );
}
