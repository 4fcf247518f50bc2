import { type Adapter, CONTRACT_VERSION } from '@botferry/core/adapter';
import { ASSUMPTIONS } from './assumptions.ts';
import { engines } from './engines.ts';
import { isUnedited, ownFiles, readKeepingFiles } from './own-files.ts';
import { detect, detectFile } from './package-files.ts';
import { profile } from './profile.ts';
import { NAME } from './read/read.ts';
import { recorded } from './recorded/replay.ts';
import { passes } from './write/passes.ts';
import { write } from './write/write.ts';

export const dialogflowcx: Adapter = {
  name: NAME,
  title: 'Dialogflow CX',
  contract: CONTRACT_VERSION,
  extensions: ['.json', 'schema.yaml'],
  profile,
  assumptions: ASSUMPTIONS,
  detect,
  detectFile,
  read: readKeepingFiles,
  keeps: isUnedited,
  rewritesOwn: true,
  write: (bot, context) => (context.kept ? ownFiles(bot) : write(bot, context)),
  passes,
  engines,
  recorded,
};
