export interface Chooser {
  below(count: number): number;
  pick<T>(items: readonly T[]): T;
}

/** Seeded choices, for tests that generate their input. */
export function chooser(seed: number): Chooser {
  let state = seed;
  const below = (count: number): number => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((state / 2 ** 32) * count);
  };
  return { below, pick: <T>(items: readonly T[]) => items[below(items.length)] as T };
}

/** How many times more input a generating test tries than it does by default. */
export const EFFORT = Number(process.env.BOTFERRY_EFFORT ?? 1);
