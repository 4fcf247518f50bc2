import type { Condition } from '../model/statement.ts';
import type { Observer } from '../runtime/world.ts';
import type { Outcome } from './generate/dead-branches.ts';
import type { Study } from './generate/study.ts';
import type { BranchOutcome, Verification } from './verification.ts';

export interface Coverage {
  observer: Observer;

  has(condition: Condition, taken: boolean): boolean;
  /** Whether every branch that is not provably dead was taken. */
  isComplete(): boolean;
  result(): Pick<Verification, 'branches' | 'deadBranches'> & { uncovered: BranchOutcome[] };
}

const describe = ({ condition: { id, at }, taken }: Outcome): BranchOutcome => ({ item: id, at, taken });

/** Keeps count of the outcomes of the conditions that the bot's author wrote. */
export function createCoverage({ survey, deadBranches }: Study): Coverage {
  const seen = [new Set<Condition>(), new Set<Condition>()];
  const note = (condition: Condition, taken: boolean): void => void seen[Number(taken)]?.add(condition);
  const has = (condition: Condition, taken: boolean): boolean => seen[Number(taken)]?.has(condition) ?? false;
  const all = survey.conditions
    .filter(({ implied }) => !implied)
    .flatMap((condition) => [true, false].map((taken) => ({ condition, taken })));
  const result: Coverage['result'] = () => {
    const open = all.filter(({ condition, taken }) => !has(condition, taken));
    const dead = open.filter(({ condition, taken }) => !deadBranches().isPossible(condition, taken));
    const uncovered = open.filter(({ condition, taken }) => deadBranches().isPossible(condition, taken));
    return {
      branches: { covered: all.length - open.length, total: all.length - dead.length, dead: dead.length },
      deadBranches: dead.map(describe),
      uncovered: uncovered.map(describe),
    };
  };
  return {
    observer: { branch: note },

    has,
    isComplete: () => result().uncovered.length === 0,
    result,
  };
}
