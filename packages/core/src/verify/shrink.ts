import { isRecord, type Value } from '../expression/value.ts';
import type { ScenarioConversation, Turn } from '../scenario/scenario.ts';

const MAX_REPLAYS = 600;

/** What says which kind of turn or decision this is, and so cannot go. */
const ESSENTIAL = new Set(['name', 'user', 'event', 'tool', 'go', 'set', 'clear', 'reply', '$sequence']);

/** The later turn, with what the earlier one set for the rest of the conversation. */
export function inheriting(earlier: Turn, later: Turn): Turn {
  const merged: Turn = { ...later };
  for (const key of ['host', 'variables', 'actions'] as const)
    if (earlier[key]) merged[key] = { ...earlier[key], ...later[key] };
  for (const key of ['language', 'clock'] as const) if (earlier[key]) merged[key] ??= earlier[key];
  return merged;
}

/** Runs of neighbours to leave out, from all of them down to each single one. */
function* gaps(length: number): Generator<[number, number]> {
  for (let size = length; size >= 1; size = size === 1 ? 0 : Math.ceil(size / 2)) {
    for (let start = 0; start < length; start += size) yield [start, size];
  }
}

function* fewerTurns(script: ScenarioConversation): Generator<ScenarioConversation> {
  const { turns } = script;
  for (const [start, size] of gaps(turns.length - 1)) {
    const end = Math.min(start + size, turns.length - 1);
    const joined = turns.slice(start, end + 1).reduce(inheriting);
    yield { ...script, turns: turns.toSpliced(start, end - start + 1, joined) };
  }
}

/** Copies with some keys, elements or text taken out, the largest cuts first. */
function* smaller(value: Value, key: string, scripted: boolean): Generator<Value> {
  if (key === 'user' && scripted && value !== 'hello') yield 'hello';
  if (Array.isArray(value)) {
    const least = key === 'turns' ? value.length : key === '$sequence' || key === 'clear' ? 1 : 0;
    for (const [start, size] of gaps(value.length))
      if (value.length - size >= least) yield value.toSpliced(start, size);
    for (const [index, item] of value.entries())
      for (const less of smaller(item, '', scripted)) yield value.with(index, less);
  } else if (isRecord(value)) {
    const entries = Object.entries(value);
    const inScript = scripted && key === '';
    const optional = entries
      .map(([name]) => name)
      .filter((name) => name !== 'turns' && !((inScript || name[0] === '$') && ESSENTIAL.has(name)));
    for (const [start, size] of gaps(optional.length)) {
      const gone = new Set(optional.slice(start, start + size));
      if (key !== 'set' || gone.size < entries.length)
        yield Object.fromEntries(entries.filter(([name]) => !gone.has(name)));
    }
    for (const [index, [name, item]] of entries.entries()) {
      const structural = inScript && ['turns', 'model', 'user'].includes(name);
      for (const less of smaller(item, name, structural))
        yield Object.fromEntries(entries.with(index, [name, less]));
    }
  }
}

/**
 * The shortest conversation that it finds to show the same thing. `showing` gives a conversation cut off after
 * the turn that shows it, or nothing if none does.
 */
export async function shrink(
  start: ScenarioConversation,
  showing: (script: ScenarioConversation) => Promise<ScenarioConversation | undefined>,
): Promise<ScenarioConversation> {
  let best = start;
  let replays = 0;
  const plainer = (script: ScenarioConversation) =>
    smaller(script as unknown as Value, '', true) as Generator<unknown> as Generator<ScenarioConversation>;
  for (let before: unknown; before !== best && replays < MAX_REPLAYS; ) {
    before = best;
    for (const candidates of [fewerTurns, plainer]) {
      // After a success the search goes on from the same place, since what failed before it will mostly fail again.
      for (let passed = 0, improved = true; improved; ) {
        improved = false;
        let index = 0;
        for (const candidate of candidates(best)) {
          if (index++ < passed) continue;
          const shown = replays++ < MAX_REPLAYS ? await showing(candidate) : undefined;
          if (shown) [best, improved] = [shown, true];
          if (shown || replays >= MAX_REPLAYS) break;
          passed++;
        }
      }
    }
  }
  return best;
}
