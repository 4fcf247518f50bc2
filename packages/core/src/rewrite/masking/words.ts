const OPENINGS = ['Zor', 'Quil', 'Vex', 'Myr', 'Thal', 'Krin', 'Oss', 'Jev'];
const ENDINGS = ['vane', 'drix', 'mund', 'thea', 'quor', 'lith', 'bask', 'wyn'];

/** Gives a new word each time. A substitute is found again by its spelling, so it must be no word that anyone would write. */
export function substituteWords(taken: Iterable<string>): () => string {
  const used = new Set(taken);
  let count = 0;
  return () => {
    for (;;) {
      let word = OPENINGS[count % OPENINGS.length] as string;
      let rest = Math.floor(count++ / OPENINGS.length);
      do {
        word += ENDINGS[rest % ENDINGS.length];
        rest = Math.floor(rest / ENDINGS.length);
      } while (rest > 0);
      if (!used.has(word)) return word;
    }
  };
}
