import { type Adapter, CONTRACT_VERSION, type RewriteContext } from '@botferry/core/adapter';
import { ASSUMPTIONS } from './assumptions.ts';
import { engines } from './engines/engines.ts';
import { isUnedited, ownFiles, readKeepingFiles, upgrade } from './own-files.ts';
import { profile } from './profile.ts';
import { detect, detectFile } from './read/detect.ts';
import { withPlainMeasures } from './read/entities.ts';
import { answerLookUps } from './read/knowledge.ts';
import { readScenario } from './test-script.ts';
import { passes } from './write/passes.ts';
import { write } from './write/write.ts';

export const composer: Adapter = {
  name: 'composer',
  title: 'Bot Framework Composer',
  contract: CONTRACT_VERSION,
  extensions: ['.dialog', '.lg', '.lu', '.botproj', 'appsettings.json'],
  profile,
  assumptions: ASSUMPTIONS,
  detect,
  detectFile,
  read: readKeepingFiles,
  upgrade,
  keeps: isUnedited,
  write: (bot, context: RewriteContext) => (context.kept ? ownFiles(bot, context) : write(bot, context)),
  passes,
  engines,
  adaptScenario: (scenario, bot) => withPlainMeasures(answerLookUps(scenario, bot), bot),
  readScenario,
};
