const fold = (word: string): string => word.toLowerCase().replace(/[\s_-]/g, '');

/** The candidate that differs from the word at most in case, spaces, hyphens and underscores. */
export function matchSpelling<T extends string>(word: string, candidates: Iterable<T>): T | undefined {
  const folded = fold(word);
  let match: T | undefined;
  for (const candidate of candidates) {
    if (candidate === word) return candidate;
    if (match === undefined && fold(candidate) === folded) match = candidate;
  }
  return match;
}

/** Insertions, deletions, replacements and swaps of neighbours. It gives up past the limit. */
function editDistance(from: string, to: string, limit: number): number {
  let older: number[] = [];
  let above = Array.from({ length: to.length + 1 }, (_, index) => index);
  for (let i = 1; i <= from.length; i++) {
    const row = [i];
    for (let j = 1; j <= to.length; j++) {
      const swapped = from[i - 1] === to[j - 2] && from[i - 2] === to[j - 1];
      row[j] = Math.min(
        (above[j] ?? 0) + 1,
        (row[j - 1] ?? 0) + 1,
        (above[j - 1] ?? 0) + (from[i - 1] === to[j - 1] ? 0 : 1),
        swapped ? (older[j - 2] ?? 0) + 1 : Number.POSITIVE_INFINITY,
      );
    }
    if (Math.min(...row) > limit) return limit + 1;
    older = above;
    above = row;
  }
  return above[to.length] ?? 0;
}

/** Bounds on the work, so that a file with thousands of mistakes is still refused quickly. */
const MAX_WORD_LENGTH = 80;
const MAX_CANDIDATES = 500;

/** The candidate that the author most likely meant, if one is close. */
export function suggest(word: string, candidates: Iterable<string>): string | undefined {
  const folded = fold(word);
  if (folded.length > MAX_WORD_LENGTH) return undefined;
  let limit = Math.min(3, Math.max(1, Math.floor(folded.length / 3)), folded.length - 1);
  let best: string | undefined;
  let seen = 0;
  for (const candidate of candidates) {
    if (++seen > MAX_CANDIDATES) break;
    const other = fold(candidate);
    if (Math.abs(other.length - folded.length) > limit) continue;
    const distance = editDistance(folded, other, limit);
    if (distance > limit) continue;
    best = candidate;
    limit = distance - 1;
  }
  return best;
}

export function didYouMean(word: string, candidates: Iterable<string>): string | undefined {
  const meant = suggest(word, candidates);
  return meant === undefined ? undefined : `Did you mean \`${meant}\`?`;
}
