import { nextRandom } from '../../runtime/random.ts';

export interface Dice {
  /** A whole number from 0 up to, but not including, the limit. */
  below(limit: number): number;
  chance(probability: number): boolean;
  pick<T>(items: readonly T[]): T | undefined;
}

export function createDice(seed: number): Dice {
  const state = { seed };
  const below = (limit: number): number => Math.floor(nextRandom(state) * limit);
  return {
    below,
    chance: (probability) => nextRandom(state) < probability,
    pick: (items) => items[below(items.length)],
  };
}
