import { namer } from '@botferry/core/adapter';

export type Namer = ReturnType<typeof namer>;

/** Druid's names count up without a separator, unless they end in a digit. */
export const druidNamer = (taken: Iterable<string> = []): Namer =>
  namer(taken, (wish, count) => `${wish}${/\d$/.test(wish) ? '_' : ''}${count}`);

/** Any name as one that an entity can have. */
export function entityName(name: string): string {
  const words =
    name
      .normalize('NFD')
      .replace(/\p{M}/gu, '')
      .match(/[A-Za-z0-9]+/g) ?? [];
  const joined = words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join('');
  return /^[A-Z]/.test(joined) ? joined : `Action${joined}`;
}
