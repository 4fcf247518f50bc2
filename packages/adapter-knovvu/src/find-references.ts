import { scanMentions } from './mentions.ts';

export interface Reference {
  /** The variable, without the keys below it. */
  name: string;
  start: number;
  end: number;
}

const DYNAMIC = /\bcontext\.dynamic(?:\.([\p{L}_$][\p{L}\p{N}_$]*)|\[(?:'([^'\n]+)'|"([^"\n]+)")\])/gu;

/** The variables that any string refers to: by mention, or through `context.dynamic`. */
export function findReferences(text: string): Reference[] {
  const isCode = /[=;]|\breturn\b/.test(text) && !text.includes('://');
  // In code, `n%size` is a modulo.
  const mentions = scanMentions(text).filter(
    ({ start }) => !(isCode && /[\w)\]]/.test(text[start - 1] ?? '')),
  );
  const dynamic = [...text.matchAll(DYNAMIC)].map((found) => ({
    name: found[1] ?? found[2] ?? found[3] ?? '',
    start: found.index,
    end: found.index + found[0].length,
  }));
  return [...mentions.map(({ name, start, end }) => ({ name, start, end })), ...dynamic].sort(
    (a, b) => a.start - b.start,
  );
}
