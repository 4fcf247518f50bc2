import type { Bot } from '../../../model/bot.ts';

/** The names of the variables and fields that are sensitive or masked. */
export function sensitiveOrMaskedNames({ variables, records }: Bot): Set<string> {
  const secret = [
    ...variables.filter(({ sensitive, substitute }) => sensitive || substitute !== undefined),
    ...records.flatMap(({ fields }) => fields.filter(({ sensitive }) => sensitive)),
  ];
  return new Set(secret.map(({ name }) => name));
}
