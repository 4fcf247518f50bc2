import { type Action, type Bot, linked, typedProgram, type WriterContext } from '@botferry/core/adapter';
import { printHelper } from './action-classes.ts';
import { printCallout } from './callouts/callout-class.ts';
import { printCalloutTest } from './callouts/callout-test.ts';
import type { Credentials } from './callouts/credentials.ts';
import { calloutFinder } from './callouts/index.ts';
import { builtInsOf, casesOfHelper } from './cases.ts';
import { warnOfGaps } from './gaps.ts';
import { printMemory, printMemoryTest } from './memory.ts';
import { classNameOf, printFields, type Signatures } from './parameters.ts';
import { printStub, printStubMethod } from './stubs.ts';
import { membersUsed, printSupport, printUntilSettled, withOwnSupport } from './support-class.ts';
import { printHelperTest, printSupportTest } from './test-classes.ts';
import { type ApexClass, createUnit } from './unit.ts';

/** The actions that need a class, by its name. One that the source names is in the org already. */
function actionsToWrite(bot: Bot, { source }: WriterContext): Map<string, Action> {
  const existing = new Set(
    source.actions
      .filter((action) => !action.function && !action.request)
      .map(({ target }) => classNameOf(target)),
  );
  const found = new Map<string, Action>();
  for (const action of bot.actions) {
    const name = classNameOf(action.target);
    if (name !== undefined && !existing.has(name) && !found.has(name)) found.set(name, action);
  }
  return found;
}

export function classesOf(
  bot: Bot,
  context: WriterContext,
  credentials: Credentials,
  signatures: Signatures,
): ApexClass[] {
  const actions = actionsToWrite(bot, context);
  const sourceTargets = new Map(context.source.actions.map(({ id, target }) => [id, target]));
  const encoded = new Map(
    context.correspondence.actions.map(({ target, inputs, outputs }) => [
      target,
      [...inputs, ...outputs].flatMap((link) => (link.encoding ? link.target.slice(0, 1) : [])),
    ]),
  );
  const calloutOf = calloutFinder(credentials, context);
  const entries = [...actions.values()].flatMap((action) =>
    action.stub || action.remembers ? [] : (action.function ?? []),
  );
  const program = typedProgram(bot, entries);
  const { project, written } = printUntilSettled(program, signatures, (project) => ({
    project,
    written: [...actions].map(([name, action]) => {
      const [source, callout] = [program.functions.get(action.function ?? ''), calloutOf(action, name)];
      const unit = createUnit(name, ['run', 'compute']);
      const lines = source
        ? printHelper(project, unit, action, source)
        : callout && printCallout(project, callout);
      return { name, action, unit, callout, lines };
    }),
  }));
  const classes = written.flatMap(({ name, action, unit, callout, lines }): ApexClass[] => {
    warnOfGaps(context, signatures, name, action, unit);
    if (action.remembers)
      return [
        { name, lines: printMemory(bot, signatures, name, action) },
        { name: `${name}Test`, lines: printMemoryTest(bot, signatures, name, action) },
      ];
    if (!lines) {
      const notes = {
        sourceTarget: action.id && sourceTargets.get(action.id),
        json: encoded.get(action.name) ?? [],
      };
      return [{ name, lines: linked(action, printStub(signatures, name, action, notes)), stub: true }];
    }
    const tests = callout
      ? printCalloutTest(signatures, callout)
      : printHelperTest(
          project,
          name,
          action,
          // Whether there is a test decides where the support stands, and one case settles that.
          casesOfHelper(bot, program, action, context.linksOnly ? 1 : undefined),
          builtInsOf(program, action),
        );
    return [
      { name, lines: linked(action, lines) },
      { name: `${name}Test`, lines: tests },
    ];
  });
  for (const [name, source] of project.stubs)
    classes.push({ name, lines: linked(source, printStubMethod(project, name, source)), stub: true });
  const { support } = project;
  const members = membersUsed(
    project,
    written.map(({ lines = [] }) => lines),
  );
  const supported = withOwnSupport(project, classes) ?? [
    ...classes,
    { name: support.name, lines: printSupport(project, members) },
    { name: `${support.name}Test`, lines: context.linksOnly ? [] : printSupportTest(bot, project, members) },
  ];
  for (const [name, record] of signatures.classes)
    supported.push({ name, lines: printFields(signatures, `public class ${name}`, record.fields) });
  return supported.filter(({ lines }) => lines.length > 0);
}
