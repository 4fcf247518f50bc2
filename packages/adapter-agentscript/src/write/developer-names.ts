import { MAX_NAME } from '../vocabulary.ts';

export function wordsOf(name: string): string[] {
  const words =
    name
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? [];
  return words.map((word) => word.charAt(0).toUpperCase() + word.slice(1));
}

/** The agent's name in Salesforce, which its folder and files have too. */
export function developerNameOf(name: string): string {
  if (name.length <= MAX_NAME && /^[A-Za-z](_?[A-Za-z0-9])*$/.test(name)) return name;
  const joined = wordsOf(name).join('');
  return (/^[A-Za-z]/.test(joined) ? joined : `Agent${joined}`).slice(0, MAX_NAME);
}
