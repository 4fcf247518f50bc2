import { type Expression, literal, type Position } from '@botferry/core/adapter';
import { fromDotnet } from './dotnet-patterns.ts';
import { type Reading, warn } from './reading.ts';

export interface Pattern {
  source: string;
  flags: string;
  /** The number of each named group. */
  groups: Map<string, number>;
}

/** The model's patterns have no named groups: this gives the pattern without the names, and the number of each. */
function numberGroups(pattern: string): Omit<Pattern, 'flags'> {
  const groups = new Map<string, number>();
  let count = 0;
  const source = pattern.replace(
    /\\k<(\w+)>|\\.|\[(?:\\.|[^\]\\])*\]|\(\?<(\w+)>|\((?!\?)/g,
    (token, reference, name) => {
      if (reference) return `\\${groups.get(reference)}`;
      if (!token.startsWith('(')) return token;
      count++;
      if (name) groups.set(name, count);
      return '(';
    },
  );
  return { source, groups };
}

/** Composer writes a pattern's flags in front of it. With the flag g, the whole match counts, and else only the named groups. */
export function readPattern(written: string, given: string, reading: Reading, at: Position): Pattern {
  const [prefix = '', own = ''] = /^\(\?([ims]+)\)/.exec(written) ?? [];
  const { source, groups } = numberGroups(written.slice(prefix.length));
  const flags = [...new Set(given + own)].join('');
  if (!reading.project.onDotnet) return { source, flags, groups };
  const { inexact, ...respelt } = fromDotnet(source, flags, flags.includes('g') ? [0] : [...groups.values()]);
  if (inexact)
    warn(
      reading,
      'run-differs',
      at,
      `.NET's ${inexact} knows the letters of every script. In this pattern, Botferry takes only those of ASCII.`,
      'Check the result with accented letters.',
    );
  return { ...respelt, groups };
}

/** The arguments that the model's functions take for a pattern. */
export const spelt = ({ source, flags }: Pattern, more = ''): Expression[] => [
  literal(source),
  literal(more + flags),
];
