import type { Goal } from './goals.ts';

/** The goals that wait for a try, those with the fewest tries first. */
export interface Queue {
  add(goal: Goal): void;
  /** The next that `isOpen`, which stays in the queue until it is taken. */
  peek(): Goal | undefined;
  take(): void;
  /** Counts closed goals too, until they come up. */
  size(): number;
  untried(): Goal[];
  /** The work that its goals have had. */
  spent: number;
}

export function createQueue(isOpen: (goal: Goal) => boolean): Queue {
  const rounds: { goals: Goal[]; next: number }[] = [];
  let size = 0;
  const current = (): (typeof rounds)[number] | undefined =>
    rounds.find((round) => round && round.next < round.goals.length);
  const take = (): void => {
    const round = current();
    if (round) [round.next, size] = [round.next + 1, size - 1];
  };
  return {
    add: (goal) => {
      rounds[goal.tries] ??= { goals: [], next: 0 };
      rounds[goal.tries]?.goals.push(goal);
      size++;
    },
    peek: () => {
      for (let round = current(); round; round = current()) {
        const goal = round.goals[round.next] as Goal;
        if (isOpen(goal)) return goal;
        take();
      }
      return undefined;
    },
    take,
    size: () => size,
    untried: () => rounds[0]?.goals.slice(rounds[0].next).filter((goal) => !goal.met && isOpen(goal)) ?? [],
    spent: 0,
  };
}
