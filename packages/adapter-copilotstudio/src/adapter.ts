import {
  type Adapter,
  CONTRACT_VERSION,
  keepFiles,
  keptFiles,
  keptFilesBelow,
  matchesKeptFiles,
  type ReadResult,
  type SourceFile,
} from '@botferry/core/adapter';
import { ASSUMPTIONS, WRITING_ASSUMPTIONS } from './assumptions.ts';
import { FORMULA_NATIVES } from './powerfx/natives/index.ts';
import { FORMULA_ASSUMPTIONS } from './powerfx/read/read.ts';
import { profile } from './profile.ts';
import { ATTACHMENTS, detect, detectFile, EXTENSIONS, rootFolder } from './read/detect.ts';
import { NAME, read } from './read/read.ts';
import { withoutCredentials, withoutOverridden } from './read/settings.ts';
import { SYSTEM_NATIVES } from './read/system.ts';
import { passes } from './write/passes.ts';
import { write } from './write/write.ts';

/** The files ride along, since the model has no place for card layout, knowledge and much else. */
export function readCopilotStudio(given: SourceFile[]): ReadResult {
  const files = given.map(withoutCredentials);
  const { bot: plain, findings } = read(files);
  if (!plain) return { findings };
  const bot = { ...plain };
  keepFiles(
    bot,
    files.map((file) => withoutOverridden(file, plain)),
  );
  return { bot, findings };
}

export const copilotstudio: Adapter = {
  name: NAME,
  title: 'Copilot Studio',
  contract: CONTRACT_VERSION,
  extensions: EXTENSIONS,
  attachments: ATTACHMENTS,
  profile,
  assumptions: { ...ASSUMPTIONS, ...FORMULA_ASSUMPTIONS, ...WRITING_ASSUMPTIONS },
  detect,
  detectFile,
  read: readCopilotStudio,
  keeps: (bot) => matchesKeptFiles(bot, read),
  write: (bot, context) =>
    context.kept ? keptFilesBelow(bot, rootFolder(keptFiles(bot))) : write(bot, context),
  passes,
  engines: () => ({ natives: { ...FORMULA_NATIVES, ...SYSTEM_NATIVES } }),
};
