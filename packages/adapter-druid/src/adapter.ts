import { type Adapter, CONTRACT_VERSION, DOCUMENT_EXTENSIONS, detectDocuments } from '@botferry/core/adapter';
import { scriptEngines } from '@botferry/javascript';
import { ASSUMPTIONS } from './assumptions.ts';
import { checkDruid } from './check.ts';
import { adaptScenario } from './entity-values.ts';
import { profile } from './profile.ts';
import { looksLikeRows, PLATFORM, readDruid } from './read/read-druid.ts';
import { findReferences, referencePath } from './syntax/references.ts';
import { linkEntities } from './write/calls.ts';
import { askAnewWhereTextsChange } from './write/fresh-questions.ts';
import { reportUnknownLanguages } from './write/languages.ts';
import { writeDruid } from './write/write-druid.ts';

export const druid: Adapter = {
  name: PLATFORM,
  title: 'Druid',
  contract: CONTRACT_VERSION,
  extensions: DOCUMENT_EXTENSIONS,
  profile,
  assumptions: ASSUMPTIONS,
  detect: (files) => [
    ...detectDocuments(files, PLATFORM),
    ...files
      .filter(({ path, text }) => /\.txt$/i.test(path) && looksLikeRows(text))
      .map((file) => ({ path: file.path, files: [file] })),
  ],
  read: readDruid,
  passes: {
    start: (bot, context) => askAnewWhereTextsChange(reportUnknownLanguages(bot, context), context),
    names: linkEntities,
  },
  write: writeDruid,
  findReferences: (text) =>
    findReferences(text).map((found) => ({ name: referencePath(found), start: found.start, end: found.end })),
  check: checkDruid,
  engines: scriptEngines,
  adaptScenario,
};
