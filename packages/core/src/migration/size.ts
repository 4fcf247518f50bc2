import { isSetupSheet } from '../document/setup-sheet.ts';
import type { Migration } from './migrate.ts';

/** What there is to maintain. */
export interface Size {
  files: number;
  lines: number;
  /** A record counts as its fields. */
  variables: number;
  /** Functions that the conversion added, and actions that only compute. */
  helpers: number;
}

/** A set-up sheet and deployment notes are instructions, and no part of the bot. */
export function sizeOf({ conversion, result = conversion.bot }: Migration): Size {
  const files = conversion.files.filter(({ path }) => !isSetupSheet(path) && !path.endsWith('.md'));
  const { actions, functions } = conversion.bot;
  const computing = new Set(actions.flatMap((action) => action.function ?? []));
  const fields = new Map<string | undefined, number>(
    result.records.map((record) => [record.name, record.fields.length]),
  );
  const declared = result.variables.filter(({ builtIn, implied }) => !builtIn && !implied);
  return {
    files: files.length,
    lines: files.reduce((total, { text }) => total + text.trimEnd().split('\n').length, 0),
    variables: declared.reduce((total, { type }) => total + (fields.get(type.record) ?? 1), 0),
    helpers: computing.size || functions.filter(({ id }) => id === undefined).length,
  };
}
