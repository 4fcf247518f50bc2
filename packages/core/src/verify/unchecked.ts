/** Counts the branches that were taken, and lists all that verification did not get to. */
import type { Node } from '../model/node.ts';
import type { Branch } from './generate/goals.ts';
import type { Tracker } from './generate/tracker.ts';
import type { Judge } from './judge.ts';
import { uncheckedRequests } from './unseen-requests.ts';
import type { BranchOutcome, Unchecked, Verification } from './verification.ts';

const describe = ({ goal, at, taken }: Branch): BranchOutcome => ({ item: goal.owner.id, at, taken });

function sortOut({ goals, study }: Tracker): { covered: number; open: Branch[]; dead: Branch[] } {
  const sorted: ReturnType<typeof sortOut> = { covered: 0, open: [], dead: [] };
  for (const copies of new Set(goals.branches.map((branch) => branch.copies))) {
    if (copies.some(({ goal }) => goal.shown)) sorted.covered++;
    else {
      const possible = copies.find(({ test, taken }) => study.deadBranches().isPossible(test, taken));
      sorted[possible ? 'open' : 'dead'].push(possible ?? (copies[0] as Branch));
    }
  }
  return sorted;
}

/** One line of a result may hold many branches, and whoever reads the list can tell them apart only by their place. */
function distinct(parts: Unchecked[]): Unchecked[] {
  return [
    ...new Map(
      parts.map((part) => [`${part.at?.file}:${part.at?.line}:${part.at?.column} ${part.what}`, part]),
    ).values(),
  ];
}

function inResult({ pair, trackers: { result } }: Judge, edited: Set<Node>): Unchecked[] {
  const helping = new Set<object>(pair.correspondence.helpers.functions);
  const branches = sortOut(result).open.filter(({ goal }) => !helping.has(goal.site.scope));
  // A part of a condition that never decided it was not run either.
  const undecided = new Set(
    edited.size === 0
      ? []
      : [...result.goals.checks.values()]
          .flat()
          .flatMap(({ tier, shown, check, owner }) =>
            tier === 'value' && !shown && check?.node === check?.subject ? owner : [],
          ),
  );
  const listed = new Set(branches.map(({ goal }) => goal.owner));
  const edits = [...edited].flatMap((node): Unchecked[] => {
    const { at } = node;
    if ('inputs' in node && 'outputs' in node)
      return [{ kind: 'edit', what: 'This action was edited, and its code cannot run here.', at }];
    if (!result.study.survey.sites.has(node)) return [];
    if (!result.ran(node))
      return [{ kind: 'edit', what: 'This was edited, and no conversation ran it.', at }];
    const what = 'This was edited, and a test in it went the same way in every conversation.';
    return undecided.has(node) && !listed.has(node) ? [{ kind: 'edit', what, at }] : [];
  });
  return distinct([
    ...edits,
    ...branches.map(
      ({ at, taken }): Unchecked => ({
        kind: 'result-branch',
        what: `No conversation made this condition of the result ${taken}.`,
        at,
      }),
    ),
  ]);
}

export function takeStock(
  judge: Judge,
  edited: Set<Node>,
  stop: string | undefined,
): Pick<Verification, 'branches' | 'deadBranches' | 'uncheckedParts'> {
  const { source, result, correspondence } = judge.pair;
  const { covered, open, dead } = sortOut(judge.trackers.source);
  const places = new Map(result.actions.map(({ name, at }) => [name, at]));
  const stubs = new Set(correspondence.helpers.functions.map(({ stub }) => stub?.name));
  const uncheckedParts: Unchecked[] = [
    ...correspondence.helpers.actions
      .filter((helper) => !stubs.has(helper.function))
      .map(({ name }): Unchecked => {
        const what = `The helper action ${name} was played from its model, since its code cannot run here.`;
        return { kind: 'helper', what, at: places.get(name) };
      }),
    ...uncheckedRequests(source, result, correspondence),
    ...open.map(
      ({ at, taken }): Unchecked => ({
        kind: 'branch',
        what: `No conversation made this condition ${taken}.`,
        at,
      }),
    ),
    ...inResult(judge, edited),
    ...[...judge.handWritten.values()].map(({ at }): Unchecked => {
      const what =
        'This manual item seems to be finished. The source cannot run it, so the turn was not compared.';
      return { kind: 'manual', what, at };
    }),
    ...[...judge.limits.values()].map(
      ({ message, at }): Unchecked => ({
        kind: 'limit',
        what: `A turn that ran into a limit was not compared: ${message}`,
        at,
      }),
    ),
    ...(stop ? [{ kind: 'budget' as const, what: stop, at: source.at }] : []),
  ];
  return {
    branches: { covered, total: covered + open.length, dead: dead.length },
    deadBranches: dead.map(describe),
    uncheckedParts,
  };
}
