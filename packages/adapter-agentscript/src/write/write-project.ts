import { type Bot, finding, type OutputFile, type WriterContext } from '@botferry/core/adapter';
import { writeApex } from '../apex/index.ts';
import { API_VERSION } from '../apex/metadata.ts';
import { checkConfirmations } from '../check-publishing.ts';
import { developerNameOf } from './developer-names.ts';
import { printAgent } from './print-agent.ts';
import { kindToWrite } from './settle-kind.ts';

const FOLDER = 'force-app/main/default';

const BUNDLE_METADATA = `<?xml version="1.0" encoding="UTF-8"?>
<AiAuthoringBundle xmlns="http://soap.sforce.com/2006/04/metadata">
    <bundleType>AGENT</bundleType>
</AiAuthoringBundle>
`;

const MOST_LINES = 1600;

function warnOfLength(script: string, { samePlatform, source, note }: WriterContext): void {
  const lines = script.trimEnd().split('\n').length;
  if (samePlatform || lines <= MOST_LINES) return;
  const message = `The script has ${lines} lines. Past ${MOST_LINES} it is hard to maintain, and slow to compile.`;
  const remedy = 'Split the source into bots that each do one job, and convert those.';
  note(finding('warning', 'long-script', source.at, message, remedy));
}

/** Writes a Salesforce DX project. */
export function writeProject(bot: Bot, context: WriterContext): OutputFile[] {
  const name = developerNameOf(bot.name);
  checkConfirmations(bot).forEach(context.note);
  const bundle = `${FOLDER}/aiAuthoringBundles/${name}/${name}`;
  const project = {
    packageDirectories: [{ path: 'force-app', default: true }],
    name,
    sourceApiVersion: API_VERSION,
  };
  const script = printAgent(bot, context);
  warnOfLength(script, context);
  const lacksRoute = /^ +\w+: @utils\.escalate$/m.test(script) && !/^connections?\b/m.test(script);
  return [
    { path: `${bundle}.agent`, text: script },
    { path: `${bundle}.bundle-meta.xml`, text: BUNDLE_METADATA },
    { path: 'sfdx-project.json', text: `${JSON.stringify(project, null, 2)}\n` },
    ...writeApex(bot, context, { folder: FOLDER, agent: name, lacksRoute, ...kindToWrite(bot, context) }),
  ];
}
