import type { Bot, Json, TypeKind, Variable } from '@botferry/core';

const NAMESPACE = 'http://soap.sforce.com/2006/04/metadata';

export const API_VERSION = '66.0';

/** `lines` hold only names that Apex accepts, so nothing in them needs escaping. */
function metadata(root: string, lines: string[]): string {
  const inside = lines.map((line) => `    ${line}\n`).join('');
  return `<?xml version="1.0" encoding="UTF-8"?>\n<${root} xmlns="${NAMESPACE}">\n${inside}</${root}>\n`;
}

export const classMetadata = (): string =>
  metadata('ApexClass', [`<apiVersion>${API_VERSION}</apiVersion>`, '<status>Active</status>']);

export function permissionSet(name: string, classes: string[]): string {
  const accesses = classes
    .toSorted()
    .flatMap((one) => [
      '<classAccesses>',
      `    <apexClass>${one}</apexClass>`,
      '    <enabled>true</enabled>',
      '</classAccesses>',
    ]);
  return metadata('PermissionSet', [
    ...accesses,
    '<hasActivationRequired>false</hasActivationRequired>',
    `<label>${name}</label>`,
  ]);
}

const API_TYPES: Partial<Record<TypeKind, [string, Json]>> = {
  number: ['Number', 0],
  integer: ['Number', 0],
  boolean: ['Boolean', false],
  date: ['Date', '2031-02-03'],
  datetime: ['DateTime', '2031-02-03T10:30:00Z'],
  list: ['List', []],
  record: ['Json', {}],
};

export function externalVariables(bot: Bot): Variable[] {
  return bot.variables.filter(
    ({ bound, builtIn, writers }) => !bound && !builtIn && writers.includes('host'),
  );
}

/** The `variables` of an Agent API request. The values are placeholders, never the bot's own. */
export function agentApiPayload(variables: Variable[]): string {
  const entries = variables.map(({ name, type: { kind } }) => {
    const [type, value] = API_TYPES[kind] ?? ['Text', ''];
    return { name, type, value };
  });
  return `${JSON.stringify({ variables: entries }, null, 2)}\n`;
}

export interface Deployment {
  agent: string;
  folder: string;
  stubs: string[];
  tests: string[];
  permissions?: string;
  payload?: string;
}

export function deploymentGuide({ agent, folder, stubs, tests, permissions, payload }: Deployment): string {
  const commands = (...lines: string[]): string =>
    `\n\n   \`\`\`sh\n${lines.map((line) => `   ${line}\n`).join('')}   \`\`\``;
  const steps = [
    stubs.length > 0 &&
      `Fill in the actions to connect. Each throws until you do, and needs a test of its own before it can go to production:\n\n${stubs
        .map((name) => `   - \`${folder}/classes/${name}.cls\``)
        .join('\n')}`,
    `Choose the org. Use a sandbox first.${commands('sf org login web --set-default')}`,
    permissions &&
      `Deploy the Apex, and let the agent's user run it.${commands(
        `sf project deploy start --source-dir ${folder}/classes --source-dir ${folder}/permissionsets`,
        `sf org assign permset --name ${permissions} --on-behalf-of AGENT_USER_NAME`,
      )}`,
    tests.length > 0 &&
      `Run the tests. They show whether the Apex gives the source's results in your org.${commands(
        `sf apex run test --wait 10 --code-coverage ${tests.map((name) => `--class-names ${name}`).join(' ')}`,
      )}`,
    `Publish the agent. If \`${agent}.agent\` has a \`default_agent_user\`, as a service agent does, first make that a user of this org.${commands(
      `sf agent validate authoring-bundle --api-name ${agent}`,
      `sf agent publish authoring-bundle --api-name ${agent}`,
      `sf agent activate --api-name ${agent}`,
    )}`,
    payload &&
      `Send the variables in \`${payload}\`, with your own values, when you start an Agent API session or send a message.`,
  ].filter(Boolean);
  const list = steps.map((step, index) => `${index + 1}. ${step}`).join('\n\n');
  return `# Deploy ${agent}\n\nNothing in this folder has run in a Salesforce org. Run these commands from this folder.\n\n${list}\n`;
}
