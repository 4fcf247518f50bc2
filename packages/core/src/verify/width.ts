import type { Bot } from '../model/bot.ts';

/** How many values each variable holds, counting the fields of its record type. Tracing or copying it costs that much. */
export function widthsOf({ variables, records }: Bot): Map<string, number> {
  const sizes = new Map(records.map(({ name, fields }) => [name, fields.length]));
  return new Map(variables.map(({ name, type }) => [name, 1 + (sizes.get(type.record ?? '') ?? 0)]));
}

export function widthOf(bot: Bot): number {
  return [...widthsOf(bot).values()].reduce((sum, width) => sum + width, 0);
}
