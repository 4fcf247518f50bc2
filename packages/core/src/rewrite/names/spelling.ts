import type { NamingRule } from '../../profile.ts';

/** Latin letters that are no plain letter with a mark. */
const LETTERS: Record<string, string> = {
  ß: 'ss',
  æ: 'ae',
  Æ: 'Ae',
  ø: 'o',
  Ø: 'O',
  œ: 'oe',
  Œ: 'Oe',
  ł: 'l',
  Ł: 'L',
  đ: 'd',
  Đ: 'D',
  ð: 'd',
  þ: 'th',
  ı: 'i',
};

function wordsOf(name: string): string[] {
  const plain = name
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .replace(/[^ -~]/g, (letter) => LETTERS[letter] ?? ' ');
  return plain.split(/[^A-Za-z0-9]+/).filter(Boolean);
}

function spell(words: string[], style: NamingRule['style']): string {
  if (style === 'snake') return words.join('_');
  return words
    .map((word, index) =>
      index === 0 && style === 'camel' ? word : word.charAt(0).toUpperCase() + word.slice(1),
    )
    .join('');
}

export interface Wish {
  name: string;
  /** The user's choice, which goes before all others. */
  chosen?: string;
  /** Something outside the bot knows the name, so it goes before those that nothing does. */
  known?: boolean;
  /** The conversion made it up, so it is spelt in the target's style even if it would do as it is. */
  invented?: boolean;
  /** It stays whatever the rule says. */
  fixed?: boolean;
}

export function nameChecker(rule: NamingRule): (name: string) => boolean {
  const pattern = new RegExp(`^(?:${rule.pattern})$`);
  const reserved = new Set(rule.reserved?.map((word) => (rule.caseless ? word.toLowerCase() : word)));
  return (name) =>
    name.length <= (rule.maxLength ?? Infinity) &&
    pattern.test(name) &&
    !reserved.has(rule.caseless ? name.toLowerCase() : name);
}

/** The new name for each one that has to change. `noun` says what is named, and helps out where a name alone will not do. */
export function fitNames(wishes: Wish[], rule: NamingRule, noun: string): Map<string, string> {
  const isValid = nameChecker(rule);
  const taken = new Set<string>();
  const names = new Map<string, string>();
  const keyOf = (name: string): string => (rule.caseless ? name.toLowerCase() : name);
  const claim = ({ name }: Wish, candidate: string | undefined, forced = false): boolean => {
    if (names.has(name)) return true;
    if (candidate === undefined || (!forced && (taken.has(keyOf(candidate)) || !isValid(candidate))))
      return false;
    taken.add(keyOf(candidate));
    names.set(name, candidate);
    return true;
  };
  for (const wish of wishes) claim(wish, wish.chosen);
  const chosen = new Set(taken);
  for (const wish of wishes) if (wish.fixed && !chosen.has(keyOf(wish.name))) claim(wish, wish.name, true);
  for (const wish of wishes) if (wish.known) claim(wish, wish.name);
  for (const wish of wishes) if (!wish.invented) claim(wish, wish.name);

  const counts = new Map<string, number>();
  const within = (words: string[], suffix: string[]): string => {
    const ending = spell(['x', ...suffix], rule.style).slice(1);
    return (
      spell(words, rule.style)
        .slice(0, (rule.maxLength ?? Infinity) - ending.length)
        .replace(/_$/, '') + ending
    );
  };
  for (const wish of wishes) {
    if (names.has(wish.name)) continue;
    const words = wordsOf(wish.chosen ?? wish.name);
    const forms = words.length === 0 ? [[noun]] : [words, [...words, noun], [noun, ...words]];
    const base = forms.find((form) => isValid(within(form, []))) ?? [noun];
    const key = keyOf(within(base, []));
    let count = counts.get(key) ?? 1;
    // A rule that no name can meet must not stop the conversion. The final check reports it.
    while (!claim(wish, within(base, count > 1 ? [String(count)] : []), count > wishes.length + 1000))
      count++;
    counts.set(key, count);
  }
  return new Map([...names].filter(([from, to]) => from !== to));
}
