import { LIMITS } from '../limits.ts';
import type { MaybePromise } from '../runtime/world.ts';
import { BotError, isRecord, own, type Value } from './value.ts';

const STEP = /([A-Za-z_]\w*)|`([^`]*)`/g;
const PLAIN_PATH = /^(?:[A-Za-z_]\w*|`[^`]*`)(?:\.(?:[A-Za-z_]\w*|`[^`]*`))*$/;
const KEYWORD = /^(true|false|null|and|or|in|function)$/;

/** The keys of a JSONata expression that is nothing but a path. */
export function plainPath(source: string): string[] | undefined {
  if (!PLAIN_PATH.test(source)) return undefined;
  const steps = [...source.matchAll(STEP)];
  return steps.some(([, word]) => KEYWORD.test(word ?? ''))
    ? undefined
    : steps.map(([, word, quoted]) => word ?? quoted ?? '');
}

/** The JSONata for a path of keys. */
export function jsonataPath(keys: string[]): string {
  return keys.map((key) => (/^[A-Za-z_]\w*$/.test(key) && !KEYWORD.test(key) ? key : `\`${key}\``)).join('.');
}

async function evaluateFully(source: string, input: Value): Promise<Value> {
  const { default: jsonata } = await import('jsonata');
  try {
    const limits = { timeout: LIMITS.jsonataMilliseconds, stack: 1_000, sequence: LIMITS.valueNodes };
    const result: unknown = await jsonata(source, limits).evaluate(input);
    // Sequences carry extra properties, and records have no prototype.
    return result === undefined ? undefined : JSON.parse(JSON.stringify(result));
  } catch (error) {
    const { message, position } = error as { message?: string; position?: number };
    const failure = new BotError(`JSONata: ${message ?? String(error)}`);
    const lines = source.slice(0, position ?? 0).split('\n');
    if (position !== undefined)
      failure.at = { file: '', line: lines.length, column: Math.max(1, lines.at(-1)?.length ?? 1) };
    throw failure;
  }
}

/** A plain path is followed at once; JSONata itself is loaded only for anything more. It fails with a `BotError`. */
export function compileJsonata(source: string): (input: Value) => MaybePromise<Value> {
  const path = plainPath(source);
  if (!path) return (input) => evaluateFully(source, input);
  return (input) => {
    let current = input;
    for (const key of path) {
      if (Array.isArray(current)) return evaluateFully(source, input);
      current = isRecord(current) ? own(current, key) : undefined;
    }
    return current;
  };
}
