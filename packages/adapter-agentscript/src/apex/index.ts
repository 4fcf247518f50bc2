import {
  type Action,
  type Bot,
  type BotFunction,
  type Field,
  finding,
  mapOwnExpressions,
  type OutputFile,
  type RewriteContext,
  someExpression,
  someStatement,
} from '@botferry/core';
import { printHelper, printStub } from './action-classes.ts';
import { casesOf } from './cases.ts';
import {
  agentApiPayload,
  classMetadata,
  deploymentGuide,
  externalVariables,
  permissionSet,
} from './deployment.ts';
import { classNameOf, createSignatures, printFields, type Signatures } from './parameters.ts';
import { createProject, printSupport } from './support-class.ts';
import { printHelperTest, printSupportTest } from './test-classes.ts';
import { createUnit, type Unit } from './unit.ts';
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

function drawsRandom({ body }: BotFunction): boolean {
  return someStatement(body, (statement) => {
    let found = false;
    mapOwnExpressions(statement, (root) => {
      found ||= someExpression(root, (node) => node.kind === 'builtIn' && node.name === 'random');
      return root;
    });
    return found;
  });
}

function warnOfGaps(
  context: RewriteContext,
  signatures: Signatures,
  name: string,
  action: Action,
  unit?: Unit,
): void {
  for (const field of [...action.inputs, ...action.outputs]) {
    if (signatures.typeOf(field.type)) continue;
    const message = `Apex cannot declare ${field.name} of ${name}, whose fields are unknown or have names that it reserves. The class takes it as JSON text.`;
    const remedy =
      'Give it an Apex class with the real fields, and name that class in complex_data_type_name.';
    context.note(finding('warning', 'apex-untyped-parameter', field.at ?? action.at, message, remedy));
  }
  for (const gap of unit?.gaps ?? []) {
    const message = `${name} needs ${gap}, which has no form in Apex.`;
    context.note(
      finding(
        'error',
        'apex-unfinished',
        action.at,
        message,
        `Write it by hand at the TODO in ${name}.cls. Until then it throws.`,
      ),
    );
  }
}

/** The Apex behind a converted agent's actions, and what it takes to deploy them. `agent` is the agent's developer name. */
export function writeApex(
  bot: Bot,
  context: RewriteContext,
  { folder, agent }: { folder: string; agent: string },
): OutputFile[] {
  const signatures = signaturesOf(bot);
  const files: OutputFile[] = [];
  const classes: string[] = [];
  const stubs: string[] = [];
  const tests: string[] = [];
  const add = (name: string, lines: string[], stub = false): void => {
    files.push({
      path: `${folder}/classes/${name}.cls`,
      text: `${lines.map(wrap).join('\n')}\n`,
      ...(stub && { stub }),
    });
    files.push({ path: `${folder}/classes/${name}.cls-meta.xml`, text: classMetadata() });
    (lines.includes('@IsTest') ? tests : classes).push(name);
    if (stub) stubs.push(name);
  };

  // A class that the source names is in the org already.
  const done = new Set(
    context.source.actions.filter((action) => !action.function).map(({ target }) => classNameOf(target)),
  );
  const sourceTargets = new Map(context.source.actions.map(({ id, target }) => [id, target]));
  const encoded = new Map(
    context.correspondence.actions.map(({ target, inputs, outputs }) => [
      target,
      [...inputs, ...outputs].flatMap((link) => (link.encoding ? link.target.slice(0, 1) : [])),
    ]),
  );
  const functions = new Map(bot.functions.map((one) => [one.name, one]));
  const project = bot.actions.some((action) => action.function)
    ? createProject(bot, signatures.nameClass('Values'))
    : undefined;
  for (const action of bot.actions) {
    const name = classNameOf(action.target);
    if (name === undefined || done.has(name)) continue;
    done.add(name);
    const source = functions.get(action.function ?? '');
    const unit = source && createUnit(name, ['run', 'compute']);
    if (project && source && unit) {
      add(name, printHelper(project, signatures, unit, action, source));
      const called = [source, ...[...unit.functions.values()].map((one) => one.source)];
      add(
        `${name}Test`,
        printHelperTest(
          project,
          signatures,
          name,
          action,
          casesOf(bot, action, called),
          called.some(drawsRandom),
        ),
      );
    } else
      add(
        name,
        printStub(signatures, name, action, {
          sourceTarget: action.id && sourceTargets.get(action.id),
          json: encoded.get(action.name) ?? [],
        }),
        true,
      );
    warnOfGaps(context, signatures, name, action, unit);
  }
  if (project?.used.size || project?.support.functions.size) {
    if (project.specimens.size > 0) add(`${project.support.name}Test`, printSupportTest(project));
    add(project.support.name, printSupport(project));
  }
  for (const [name, record] of signatures.classes)
    add(name, printFields(signatures, `public class ${name}`, record.fields));

  const permissions = classes.length > 0 ? `${agent.slice(0, 72).replace(/_$/, '')}_Actions` : undefined;
  if (permissions) {
    files.push({
      path: `${folder}/permissionsets/${permissions}.permissionset-meta.xml`,
      text: permissionSet(permissions, classes),
    });
    const message = 'The Apex classes have not run in a Salesforce org.';
    context.note(
      finding(
        'info',
        'apex-not-run',
        bot.at,
        message,
        'Deploy them to a sandbox and run their tests, as DEPLOY.md says.',
      ),
    );
  }
  const external = externalVariables(bot);
  const payload = external.length > 0 ? PAYLOAD : undefined;
  if (payload) files.push({ path: payload, text: agentApiPayload(external) });
  return [
    ...files,
    { path: 'DEPLOY.md', text: deploymentGuide({ agent, folder, stubs, tests, permissions, payload }) },
  ];
}
