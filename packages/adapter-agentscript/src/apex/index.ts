import {
  type Bot,
  type Field,
  finding,
  type OutputFile,
  relinked,
  type WriterContext,
} from '@botferry/core/adapter';
import { MAX_NAME } from '../vocabulary.ts';
import { agentApiPayload, isExternal } from './agent-api.ts';
import { credentialFiles } from './callouts/credential-files.ts';
import { PRINCIPAL, planCredentials } from './callouts/credentials.ts';
import { reportCallouts } from './callouts/index.ts';
import { classesOf } from './classes.ts';
import { type Deployment, deploymentGuide } from './deployment.ts';
import { reportOddNumbers } from './gaps.ts';
import { MEMORY_FIELDS, memoryFiles, memoryOf } from './memory.ts';
import { classMetadata, permissionSet } from './metadata.ts';
import { createSignatures, type Signatures } from './parameters.ts';
import { todayFlow } from './today-flow.ts';
import type { ApexClass } from './unit.ts';
import { wrap } from './wrap.ts';

const PAYLOAD = 'agent-api-variables.json';

const known = new WeakMap<Bot, Signatures>();

function signaturesOf(bot: Bot): Signatures {
  const signatures = known.get(bot) ?? createSignatures(bot);
  known.set(bot, signatures);
  return signatures;
}

/** The `complex_data_type_name` of a parameter whose records have an Apex class here. */
export function complexTypeName(bot: Bot, field: Field): string | undefined {
  const name = signaturesOf(bot).classOf(field.type);
  return name && `@apexClassType/c__${name}`;
}

/** The Apex behind a converted agent's actions, and what it takes to deploy them. `agent` is the agent's developer name. */
export function writeApex(
  bot: Bot,
  context: WriterContext,
  place: Pick<Deployment, 'folder' | 'agent' | 'type' | 'user' | 'lacksRoute'>,
): OutputFile[] {
  const { folder, agent, type } = place;
  const credentials = planCredentials(bot);
  const classes = classesOf(bot, context, credentials, signaturesOf(bot));
  reportCallouts(bot, credentials, context);
  if (!context.linksOnly) reportOddNumbers(bot, context);
  const files: OutputFile[] = classes.flatMap(({ name, lines, stub }) => [
    {
      path: `classes/${name}.cls`,
      text: `${lines.map((line) => relinked(line, wrap)).join('\n')}\n`,
      ...(stub && { stub }),
    },
    { path: `classes/${name}.cls-meta.xml`, text: classMetadata() },
  ]);
  const memory = memoryOf(bot);
  files.push(...credentialFiles(credentials), ...(memory ? memoryFiles(memory) : []));
  const flow = todayFlow(bot);
  if (flow) files.push({ path: flow.path, text: flow.text });
  const parts = [...new Set(files.map(({ path }) => path.slice(0, path.indexOf('/'))))];
  if (classes.length > 0) {
    const remedy = 'Deploy them to a sandbox and run their tests, as DEPLOY.md says.';
    context.note(
      finding('info', 'apex-not-run', bot.at, 'The Apex classes have not run in a Salesforce org.', remedy),
    );
  }

  const namesOf = (test: (one: ApexClass) => unknown): string[] =>
    classes.filter(test).map(({ name }) => name);
  const isTest = ({ lines }: ApexClass): boolean => lines.includes('@IsTest');
  const permissions =
    classes.length > 0 || flow || type === 'employee'
      ? `${agent.slice(0, MAX_NAME - '_Actions'.length).replace(/_$/, '')}_Actions`
      : undefined;
  if (permissions) {
    const text = permissionSet(permissions, {
      agent: type === 'employee' ? agent : undefined,
      classes: namesOf((one) => !isTest(one)),
      flow: flow?.name,
      object: memory ? { name: memory, fields: Object.keys(MEMORY_FIELDS) } : undefined,
      principal: credentials.named.length > 0 ? `${credentials.external}-${PRINCIPAL}` : undefined,
    });
    files.push({ path: `permissionsets/${permissions}.permissionset-meta.xml`, text });
  }
  const external = bot.variables.filter(isExternal);
  const [stubs, tests] = [namesOf(({ stub }) => stub), namesOf(isTest)];
  return [
    ...files.map((file) => ({ ...file, path: `${folder}/${file.path}` })),
    ...(external.length > 0 ? [{ path: PAYLOAD, text: agentApiPayload(external) }] : []),
    {
      path: 'DEPLOY.md',
      text: deploymentGuide({
        ...place,
        parts,
        stubs,
        tests,
        permissions,
        credentials,
        payload: PAYLOAD,
        external,
      }),
    },
  ];
}
