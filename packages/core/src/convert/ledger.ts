import type { Adapter } from '../adapter.ts';
import { type Finding, finding, internalError } from '../finding.ts';
import type { Bot } from '../model/bot.ts';
import { originsOf } from '../model/build.ts';
import type { Entry } from '../model/items.ts';
import { namer } from '../model/namer.ts';
import type { Node } from '../model/node.ts';
import type { Config } from './config.ts';
import type { Loss, RewriteContext, WriterContext } from './context.ts';
import { identityCorrespondence } from './correspondence.ts';
import { chosenSettings } from './settings.ts';

/** The bot as a pass left it. */
export interface TrailEntry {
  pass: string;
  bot: Bot;
  /** How many findings there were by then. */
  findings: number;
}

/** What the rewrites and the writer have reported so far. */
export interface Ledger {
  context: RewriteContext;
  findings: Finding[];
  /** The ids of the source items that rest on each of the target's assumptions. */
  assumed: Map<string, Set<string>>;
  /** Starts with the source. */
  trail: TrailEntry[];
  /** Adds what a pass gave to the trail, and gives it back. */
  record(pass: string, bot: Bot): Bot;
}

function lossFinding({ status, code, message, remedy, patch }: Loss, at: Node['at'], item?: string): Finding {
  const base = { ...finding('warning', code, at, message, remedy), status, patch };
  return item === undefined ? base : { ...base, item };
}

export function openLedger(source: Bot, entries: Entry[], target: Adapter, config: Config): Ledger {
  const nodes = new Map(entries.map(({ node }) => [node.id, node]));
  const findings: Finding[] = [];
  const reported = new Set<string>();
  const assumed = new Map<string, Set<string>>();
  const builtIns = Object.values(target.profile.variables.builtIns);
  const freshName = namer([...source.variables, ...builtIns].map(({ name }) => name));
  const correspondence = identityCorrespondence(source);

  const context: RewriteContext = {
    source,
    target: target.name,
    title: target.title,
    profile: target.profile,
    samePlatform: source.platform === target.name,
    correspondence,
    safeHelpers: new Set(),
    chosenNames: new Map(Object.entries(config.names ?? {})),
    settings: chosenSettings(config, target, findings),
    lose: (node, loss) => {
      const isWhole = 'flows' in node;
      const ids = isWhole ? [] : originsOf(node).filter((id) => nodes.has(id));
      for (const id of ids.length > 0 ? ids : [undefined]) {
        const key = `${loss.code}\n${id}\n${loss.message}`;
        if (reported.has(key)) continue;
        reported.add(key);
        const at = nodes.get(id)?.at ?? node.at ?? source.at;
        findings.push(lossFinding(loss, at, id));
        if (id === undefined && !isWhole)
          findings.push(
            internalError(at, `The loss ${loss.code} was reported on nothing that the source has.`),
          );
      }
    },
    note: (found) => {
      findings.push(found);
    },
    assume: (name, node) => {
      const items = assumed.get(name) ?? new Set();
      assumed.set(name, items);
      for (const id of node ? originsOf(node) : []) items.add(id);
    },
    sourceNode: (id) => nodes.get(id),
    freshVariable: (wish) => {
      const name = freshName(wish);
      correspondence.introduced.variables.push(name);
      return name;
    },
  };
  const trail: TrailEntry[] = [{ pass: 'reading', bot: source, findings: 0 }];
  const record: Ledger['record'] = (pass, bot) => {
    // A copy, since analyses are kept for as long as their bot is.
    trail.push({ pass, bot: { ...bot }, findings: findings.length });
    return bot;
  };
  return { context, findings, assumed, trail, record };
}

function frozenCopy<T>(value: T): T {
  if (typeof value !== 'object' || value === null) return value;
  const copy = Array.isArray(value)
    ? value.map(frozenCopy)
    : Object.fromEntries(Object.entries(value).map(([key, part]) => [key, frozenCopy(part)]));
  return Object.freeze(copy) as T;
}

export const forWriter = (context: RewriteContext): WriterContext => ({
  ...context,
  correspondence: frozenCopy(context.correspondence),
});
