/**
 * For a platform whose reading cannot be undone: the source's files ride along in the model,
 * and come back for as long as the model still says what they say.
 */
import type { Adapter, SourceFile } from '../adapter.ts';
import { isRecord } from '../expression/value.ts';
import type { Bot } from '../model/bot.ts';
import type { Json } from '../model/node.ts';
import { concealSecrets } from '../secrets/conceal.ts';
import { concealSettings } from '../secrets/in-data.ts';

function concealedJson(text: string): string {
  try {
    return `${JSON.stringify(concealSettings(JSON.parse(text)), null, 2)}\n`;
  } catch {
    return '{}\n';
  }
}

/** Stores the files in the bot's `own` data. A file of settings is JSON, and is kept without its credentials. */
export function keepFiles(bot: Bot, files: SourceFile[], isSettings?: (path: string) => boolean): void {
  const kept = files.map(({ path, text }) => {
    const plain = text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
    return { path, text: isSettings?.(path) ? concealedJson(plain) : plain };
  });
  bot.own = { ...bot.own, files: kept };
}

export function keptFiles({ own }: Bot): SourceFile[] {
  const files: Json[] = Array.isArray(own?.files) ? own.files : [];
  return files.flatMap((file) =>
    isRecord(file) ? [{ path: String(file.path), text: String(file.text) }] : [],
  );
}

const INCIDENTAL = ['own', 'id', 'at', 'credentials'];

/** With keys in order, since a stored model may have them in any. */
const meaningOf = (part: unknown, ignored = INCIDENTAL): string =>
  JSON.stringify(part, (key, value) => {
    if (ignored.includes(key)) return undefined;
    if (!isRecord(value)) return value;
    // A literal's value is the author's data, so all of its keys count.
    const isLiteral = ignored === INCIDENTAL && value.kind === 'literal';
    const node = isLiteral ? { ...value, value: meaningOf(value.value, []) } : value;
    return Object.fromEntries(Object.entries(node).sort(([a], [b]) => (a < b ? -1 : 1)));
  });

/** Whether reading the kept files gives this very bot. It is the adapter's `keeps`. */
export function matchesKeptFiles(bot: Bot, read: Adapter['read']): boolean {
  const again = read(keptFiles(bot)).bot;
  return again !== undefined && meaningOf(concealSecrets(again).bot) === meaningOf(bot);
}

/** The kept files to write, with paths that start below `folder`, which ends in a slash, and that never lead out of the result. */
export function keptFilesBelow(bot: Bot, folder: string): SourceFile[] {
  return keptFiles(bot).map(({ path, text }) => ({
    path: path
      .slice(path.startsWith(folder) ? folder.length : 0)
      .split(/[/\\]/)
      .filter((part) => !/^\.{0,2}$|:/.test(part))
      .join('/'),
    text,
  }));
}
