import { LIMITS } from '../limits.ts';
import { BotError, type Value } from './value.ts';

/** Lists share structure, so a few statements can build a value far too large to walk. Call this before walking one. */
export function assertWalkable(root: Value): void {
  let budget: number = LIMITS.valueNodes;
  const visit = (value: Value, depth: number): void => {
    if (--budget < 0) throw new BotError(`A value holds more than ${LIMITS.valueNodes} parts.`, 'limit');
    if (typeof value !== 'object' || value === null) return;
    if (depth > LIMITS.valueDepth)
      throw new BotError(`A value nests deeper than ${LIMITS.valueDepth} levels.`, 'limit');
    if (Array.isArray(value)) for (const inner of value) visit(inner, depth + 1);
    else for (const key in value) visit(value[key], depth + 1);
  };
  visit(root, 0);
}

export function limitLength<T extends string | Value[]>(value: T): T {
  const limit = typeof value === 'string' ? LIMITS.textLength : LIMITS.valueNodes;
  if (value.length > limit) throw new BotError(`A text or list grew past a length of ${limit}.`, 'limit');
  return value;
}
