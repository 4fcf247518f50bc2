import { type PatternNode, parsePattern } from '../../expression/builtins/parse-pattern.ts';

const PLAIN = [...'aB7z0 _-.@'];
const MAX_LENGTH = 200;

function sampleAtom(source: string, flags: string): string {
  if (/^(\^|\$|\\[bB])$/.test(source)) return '';
  // One character against one class cannot backtrack.
  const atom = new RegExp(`^${source}$`, flags.replace('g', ''));
  return [...PLAIN, ...source, '\n', '\t'].find((character) => atom.test(character)) ?? '';
}

/** Texts that probably match a regular expression: the shortest, and a longer one by other alternatives. */
export function samplePattern(source: string, flags: string): string[] {
  const pattern = parsePattern(source, flags);
  if (!pattern) return [];
  const sample = (node: PatternNode, longer: boolean): string => {
    if (node.kind === 'atom') return sampleAtom(node.source, flags);
    if (node.kind === 'repeat') {
      const count = Math.min(node.min + (longer ? 2 : 0), node.max, MAX_LENGTH);
      return sample(node.body, longer).repeat(count).slice(0, MAX_LENGTH);
    }
    const option = node.look ? [] : (node.options.at(longer ? -1 : 0) ?? []);
    return option.map((part) => sample(part, longer)).join('');
  };
  try {
    return [sample(pattern.root, false), sample(pattern.root, true)];
  } catch {
    // An atom such as a lone brace is valid only inside its pattern.
    return [];
  }
}
