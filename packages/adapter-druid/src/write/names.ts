/** Hands out names that differ from one another in more than case. */
export class Names {
  private readonly taken = new Set<string>();
  private readonly counts = new Map<string, number>();

  constructor(taken: Iterable<string> = []) {
    for (const name of taken) this.taken.add(name.toLowerCase());
  }

  fresh(wish: string): string {
    let count = this.counts.get(wish) ?? 1;
    let name = wish;
    while (this.taken.has(name.toLowerCase())) name = `${wish}${/\d$/.test(wish) ? '_' : ''}${++count}`;
    this.counts.set(wish, count);
    this.taken.add(name.toLowerCase());
    return name;
  }
}

/** Any name as one that an entity can have. */
export function entityName(name: string): string {
  const words = name.normalize('NFD').match(/[A-Za-z0-9]+/g) ?? [];
  const joined = words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join('');
  return /^[A-Z]/.test(joined) ? joined : `Action${joined}`;
}
