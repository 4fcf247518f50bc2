/** Moves what the target cannot compute into helper actions. Neighbouring statements share one. */

import { accessOf, onlyComputes } from '../../analysis/access.ts';
import { inferTypes } from '../../analysis/infer.ts';
import type { RewriteContext } from '../../convert/context.ts';
import type { Bot } from '../../model/bot.ts';
import type { Statement } from '../../model/statement.ts';
import {
  blocksOf,
  mapBlocks,
  mapBodies,
  mapStatements,
  visitBotStatements,
} from '../../model/walk-statement.ts';
import { playFromStore } from '../lifetimes/remember.ts';
import type { Pass } from '../workshop.ts';
import { varyingConstants } from './alike.ts';
import { meansOf, textsIn } from './computable.ts';
import { countReads, localNames } from './helper-function.ts';
import { type Helping, makeHelper } from './make-helper.ts';
import { unfinishedIn } from './manual.ts';
import { mapFlowsAndInstructions } from './map-bodies.ts';
import { finalNames, type Made, showsValue } from './naming.ts';

/** So many statements that need no helper may go into one, to join the two on either side of them. */
const MAX_GAP = 2;

/** Whether a failure can come after something was stored, which the source would keep. */
function failsAfterWriting({ inference, holdsUnfinished, isFleeting }: Helping, root: Statement[]): boolean {
  let found = false;
  const mayFail = (node: Statement): boolean => inference.mayFail(node) || holdsUnfinished([node]);
  /** Gives whether anything may have been stored by the block's end. */
  const scan = (block: Statement[], before: boolean): boolean =>
    block.reduce((written, node) => {
      const writes = ![...accessOf([node]).writes].every(isFleeting);
      const isOneStep = blocksOf(node).length === 0;
      if (node.kind === 'if' && !written && mayFail(node)) for (const way of blocksOf(node)) scan(way, false);
      else found ||= mayFail(node) && (written || (writes && !isOneStep));
      return written || writes;
    }, before);
  scan(root, false);
  return found;
}

/** The statements before a group that only give its temporaries their first values. Taken in, they spare it those inputs. */
function takeOpening({ temporaries }: Helping, before: Statement[], group: Statement[]): Statement[] {
  const { writes } = accessOf(group);
  const opens = (node: Statement): boolean =>
    node.kind === 'set' &&
    node.value.kind === 'literal' &&
    node.target.kind === 'variable' &&
    temporaries.has(node.target.name) &&
    writes.has(node.target.name);
  return before.splice(before.findLastIndex((node) => !opens(node)) + 1);
}

/** For each statement, the last one that shares a local with it or with one before it. */
function reachOfLocals(run: Statement[]): number[] {
  const names = run.map((node) => localNames([node]));
  const last = new Map<string, number>();
  for (const [index, own] of names.entries()) for (const name of own) last.set(name, index);
  let reach = 0;
  return names.map((own, index) => {
    for (const name of own) reach = Math.max(reach, last.get(name) ?? 0);
    return Math.max(reach, index);
  });
}

function lowerRun(helping: Helping, run: Statement[]): Statement[] {
  const { means } = helping;
  if (run.every(means.runs)) return run;
  const reach = reachOfLocals(run);
  const result: Statement[] = [];
  for (let start = 0; start < run.length; ) {
    const first = run[start] as Statement;
    let end = reach[start] ?? start;
    if (means.runs(first)) {
      result.push(first);
      start++;
      continue;
    }
    for (let next = end + 1; next < run.length && next - end <= MAX_GAP + 1; next++) {
      const until = reach[next] ?? next;
      if (!means.runs(run[next] as Statement)) end = until;
      next = until;
    }
    const group = run.slice(start, end + 1);
    const opens =
      group.length === 1 &&
      first.kind === 'if' &&
      !first.implied &&
      first.branches.every((branch) => means.computes(branch.when)) &&
      localNames(group).size === 0;
    if (opens) result.push(mapBlocks(first, (inner) => lowerBlock(helping, inner)));
    else if (group.every(showsValue))
      for (const node of group) result.push(...makeHelper(helping, [node], false));
    else {
      const opening = takeOpening(helping, result, group);
      result.push(
        ...makeHelper(helping, [...opening, ...group], failsAfterWriting(helping, group), opening.length),
      );
    }
    start = end + 1;
  }
  return result;
}

/** A step that is only reached from the one above hands it its opening statements, if one helper can then serve both. */
function joinAcrossSteps({ means, targets }: Helping, block: Statement[]): Statement[] {
  const needsHelper = (node: Statement | undefined): boolean =>
    !!node && onlyComputes(node) && !means.runs(node);
  const joined: Statement[] = [];
  let open: Statement[] | undefined;
  for (const node of block) {
    const isNext = node.kind === 'step' && !targets.has(node.name) && needsHelper(open?.at(-1));
    const count = isNext
      ? node.body.findIndex((inner) => !needsHelper(inner) || (inner.kind === 'set' && showsValue(inner)))
      : 0;
    const moved = node.kind === 'step' ? node.body.slice(0, count < 0 ? undefined : count) : [];
    for (const inner of moved) open?.push(inner);
    const rest = node.kind === 'step' ? node.body.slice(moved.length) : undefined;
    if (rest?.length !== 0) open = rest;
    joined.push(
      node.kind === 'step' && rest && (moved.length > 0 || needsHelper(rest.at(-1)))
        ? { ...node, body: rest }
        : node,
    );
  }
  return joined;
}

/** A statement that is left to a person stays in the script, where that person looks for it. */
const isUnfinished = (node: Statement): boolean =>
  (node.kind === 'evaluate' || (node.kind === 'set' && node.target.kind === 'variable')) &&
  node.value.kind === 'unsupported';

function lowerBlock(helping: Helping, block: Statement[]): Statement[] {
  const result: Statement[] = [];
  let run: Statement[] = [];
  const flush = (): void => {
    for (const node of lowerRun(helping, run)) result.push(node);
    run = [];
  };
  for (const node of joinAcrossSteps(helping, block)) {
    if (onlyComputes(node) && !isUnfinished(node)) run.push(node);
    else {
      flush();
      const place = node.kind === 'step' && !node.implied ? node.name : helping.place;
      const isTool = (inner: Statement[]): boolean =>
        node.kind === 'converse' && inner !== node.prepare && inner !== node.instructions;
      result.push(
        mapBlocks(node, (inner) =>
          lowerBlock({ ...helping, place, inTool: helping.inTool || isTool(inner) }, inner),
        ),
      );
    }
  }
  flush();
  return result.length === block.length && result.every((node, index) => node === block[index])
    ? block
    : result;
}

function temporariesOf(bot: Bot, { correspondence }: RewriteContext): Map<string, number> {
  const counts = new Map<string, number>();
  mapBodies(bot, (block) => countReads(block, counts) && block);
  const outside = [
    ...bot.flows.flatMap(({ triggers }) => triggers.flatMap(({ condition }) => condition?.when ?? [])),
    ...bot.variables.flatMap(({ initial }) => initial ?? []),
  ];
  countReads(
    outside.map((value) => ({ kind: 'evaluate', value })),
    counts,
  );
  const introduced = new Set(correspondence.introduced.variables);
  const own = bot.variables.filter(({ name, writers }) => introduced.has(name) && writers.join() === 'bot');
  return new Map(own.map(({ name }) => [name, counts.get(name) ?? 0]));
}

export const makeHelpers: Pass = (bot, shop) => {
  const { context, added } = shop;
  const targets = new Set<string | undefined>();
  visitBotStatements(bot, (node) => node.kind === 'goto' && targets.add(node.step));
  const temporaries = temporariesOf(bot, context);
  const lasting = new Set(bot.variables.flatMap(({ name, initial }) => (initial ? name : [])));
  const helping = {
    bot,
    shop,
    targets,
    means: meansOf(context, textsIn(bot)),
    holdsUnfinished: unfinishedIn(bot),
    made: new Map<string, Made>(),
    temporaries,
    varying: varyingConstants(bot),
    failing: new Set<string>(),
    isFleeting: (name: string) => temporaries.has(name) && !lasting.has(name),
    inference: inferTypes(bot),
  };
  const lowered = mapFlowsAndInstructions(bot, (block, place) =>
    lowerBlock({ ...helping, place: place || 'instructions' }, block),
  );
  if (helping.made.size === 0) return bot;
  const taken = [...bot.actions, ...bot.functions].map(({ name }) => name);
  const names = new Map<string, string>();
  for (const [{ key, action, body }, name] of finalNames([...helping.made.values()], taken)) {
    names.set(key, name);
    if (!helping.failing.has(key)) context.safeHelpers.add(name);
    const { at, description, inputs } = action;
    added.functions.push({ name, implied: true, at, description, parameters: inputs, body });
    added.actions.push({ ...action, name, function: name });
  }
  return mapFlowsAndInstructions(lowered, (block) =>
    mapStatements(block, (node) =>
      node.kind === 'call' && names.has(node.action)
        ? { ...node, action: names.get(node.action) as string }
        : node,
    ),
  );
};

/** Says which actions are helpers, and what they are played from, now that their names are final. */
export const listHelpers: Pass = (bot, { context: { correspondence } }) => {
  const actions = bot.actions.flatMap(({ name, function: played }) =>
    played === undefined ? [] : [{ name, function: played }],
  );
  if (actions.length > 0) correspondence.helpers = { actions, functions: bot.functions };
  for (const action of bot.actions) if (action.remembers) playFromStore(action, correspondence);
  return bot;
};
