import type { Action, Field, OutputFile } from '@botferry/core/adapter';
import { ERROR, HANDOVER, HELPERS, INPUT, PACKAGE, RESULTS } from '../conventions.ts';

const RESTORE = [
  '**Restoring replaces the whole agent**, so make a new, empty one in the same default language, or export yours first.',
  `Zip the contents of \`${PACKAGE}\`, with \`agent.json\` at the top. In the console, choose Restore for the agent, and upload the zip.`,
];
const SECRETS =
  'Enter each credential where its stand-in, `__secret_<name>__`, stands. The report lists them.';

const page = (steps: string[], more: string[] = []): OutputFile => ({
  path: 'RESTORE.md',
  text: `${['# Restoring this agent', steps.map((step, index) => `${index + 1}. ${step}`).join('\n'), ...more].join('\n\n')}\n`,
});

export const keptRestoreGuide = (): OutputFile => page([...RESTORE, SECRETS]);

const listed = (fields: Field[], prefix: string): string =>
  fields.map(({ name, type }) => `\`${prefix}${name}\` (${type.kind})`).join(', ') || 'nothing';

function actionsToConnect(actions: Action[]): string[] {
  if (actions.length === 0) return [];
  return [
    '## Webhooks to connect',
    `Each is a standard webhook. It finds its inputs in \`sessionInfo.parameters\`, where one without a value is missing. It answers \`{"sessionInfo": {"parameters": {"${RESULTS.action}": {…}}}}\` with its outputs, and sets nothing else. One that has an \`error\` output reports a failure there.`,
    [
      '| Webhook | Takes | Gives |',
      '| --- | --- | --- |',
      ...actions.map(
        ({ name, inputs, outputs }) => `| ${name} | ${listed(inputs, INPUT)} | ${listed(outputs, '')} |`,
      ),
    ].join('\n'),
  ];
}

export function restoreGuide(actions: Action[], hasHelpers: boolean, events: string[]): OutputFile {
  const steps = [
    ...RESTORE,
    hasHelpers &&
      `Run \`npm test\` in \`webhook/\`, and deploy that folder as a Cloud Run function with the entry point \`helpers\`. Let only the Dialogflow service agent call it, and enter its address in the webhook ${HELPERS}.`,
    actions.length > 0 && 'Enter the address of each webhook below.',
    `${SECRETS} Webhooks and the caller of the API see every session parameter, so move credentials into your webhooks.`,
    'Give phrases to each intent that has none. The entity type `yes_or_no`, if there is one, has only English words.',
  ];
  return page(
    steps.filter((step) => typeof step === 'string'),
    [
      ...actionsToConnect(actions),
      '## The channel',
      [
        '- It sets variables through `queryParams.parameters`.',
        ...events.map((name) => `- It sends the event \`${name}\` through \`queryInput.event\`.`),
        '- Choices come as chips for Dialogflow Messenger. Any other channel has to show them itself.',
        `- A custom payload with \`${ERROR}\` reports an error or an unfinished item, whose route's description starts with TODO. The next message starts afresh.`,
        `- After a handoff signal with \`${HANDOVER}\`, it sends the messages to a person.`,
      ].join('\n'),
    ],
  );
}
