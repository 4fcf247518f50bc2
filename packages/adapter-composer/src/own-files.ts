import {
  type Bot,
  finding,
  keepFiles,
  keptFiles,
  keptFilesBelow,
  matchesKeptFiles,
  type ReadResult,
  type RewriteContext,
  type SourceFile,
} from '@botferry/core/adapter';
import { baseName, isTestScript } from './read/detect.ts';
import { read } from './read/read.ts';
import { stillMatchesFiles } from './upgrade/matches-files.ts';
import { upgradeRequests } from './upgrade/requests.ts';

// The model has no place for cards, recognisers and the designer's own data.
// So the project's files ride along, and come back for as long as the model still says what they say.

export function readKeepingFiles(files: SourceFile[]): ReadResult {
  const result = read(files);
  if (!result.bot || files.some(({ path }) => isTestScript(path))) return result;
  keepFiles(result.bot, files, (path) => baseName(path) === 'appsettings.json');
  return result;
}

/** A stored model that still holds the logic of its files is read afresh from them, and so can come back as those files. */
export function upgrade(bot: Bot): Bot {
  const again = read(keptFiles(bot)).bot;
  const upgraded = upgradeRequests(bot, () => again);
  return again && stillMatchesFiles(upgraded, again)
    ? { ...again, own: { ...bot.own, upgraded: true } }
    : upgraded;
}

export const isUnedited = (bot: Bot): boolean => matchesKeptFiles(bot, read);

/** The files as they came, below the root dialog's folder. */
export function ownFiles(bot: Bot, context: RewriteContext): SourceFile[] {
  if (bot.own?.upgraded) {
    const message = 'This model of version 1 shows no edit, so the project files that it holds are written.';
    const remedy =
      "An edit of an input's or a request's logic, or a test added to a condition, would not show. Redo it in Composer.";
    context.note(finding('warning', 'files-from-model', bot.at, message, remedy));
  }
  return keptFilesBelow(bot, bot.at?.file.replace(/[^/]*$/, '') ?? '');
}
