import type { Type } from '../../model/node.ts';
import type { Surroundings } from '../../runtime/engines.ts';
import { BotError, describeKind, type Value } from '../value.ts';

export interface BuiltInFunction {
  /** Any other argument, null included, makes the call fail. `unknown` takes anything, and may be left out. */
  parameters: Type['kind'][];
  returns: Type['kind'];
  /** It can fail even if each argument fits its parameter. */
  mayFail?: boolean;
  /** It can give null or unset. */
  nullable?: boolean;
  /** It reads the clock or draws a random number. */
  impure?: boolean;
  run(args: Value[], surroundings: Surroundings): Value;
}

export type Library = Record<string, BuiltInFunction>;

/** The longest text or list that one call may make. */
const MAX_SIZE = 10_000_000;

export function checkSize(size: number): void {
  if (size > MAX_SIZE) throw new BotError(`A text or list would be longer than ${MAX_SIZE}.`, 'limit');
}

export function unfit(name: string, wanted: string, value: Value): BotError {
  return new BotError(`${name} needs ${wanted}, not ${describeKind(value)}.`);
}

/** ECMAScript's `String`. */
export function asText(value: Value): string {
  if (typeof value !== 'object' || value === null) return String(value);
  return Array.isArray(value) ? joinItems(value, ',') : '[object Object]';
}

/** ECMAScript's `Number`. */
export function asNumber(value: Value): number {
  return Number(typeof value === 'object' && value !== null ? asText(value) : value);
}

/** For an argument whose absence means something else than zero. */
export function optionalNumber(value: Value): number | undefined {
  return value === undefined ? undefined : asNumber(value);
}

export function joinItems(items: Value[], separator: string): string {
  let size = 0;
  const texts = items.map((item) => {
    const text = asText(item ?? '');
    size += text.length + separator.length;
    checkSize(size);
    return text;
  });
  return texts.join(separator);
}
