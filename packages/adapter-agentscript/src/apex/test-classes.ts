import { type Action, type Bot, isRecord, type Value } from '@botferry/core/adapter';
import { type Case, CLOCK, casesOfDefinition, ERROR_MARK, RANDOM } from './cases.ts';
import { printMethod, printMethodCall } from './methods.ts';
import { supportMembers } from './support/members.ts';
import { block, decimal, numeral, quote, spaced } from './syntax.ts';
import { declared, elementType, isClass, LIST, MAP } from './types.ts';
import { createMethod, createUnit, type Project, typeHolding } from './unit.ts';

/** A constant of that type. Without a type, it is JSON text. */
export function printValue(type: string | undefined, value: Value): string {
  if (value == null) return 'null';
  if (type === undefined) return quote(JSON.stringify(value));
  const element = elementType(type);
  if (isClass(element ?? type))
    return `(${type}) JSON.deserialize(${quote(JSON.stringify(value))}, ${type}.class)`;
  const filled = (made: string, parts: string[]): string =>
    `new ${made}${parts.length > 0 ? `{ ${parts.join(', ')} }` : '()'}`;
  if (Array.isArray(value))
    return filled(
      element ? type : LIST,
      value.map((item) => printValue(element ?? 'Object', item)),
    );
  if (isRecord(value))
    return filled(
      MAP,
      Object.entries(value).map(([key, field]) => `${quote(key)} => ${printValue('Object', field)}`),
    );
  if (typeof value === 'string') return type === 'Date' ? `Date.valueOf(${quote(value)})` : quote(value);
  return typeof value === 'boolean' || type === 'Integer'
    ? String(value)
    : type === 'Decimal'
      ? decimal(value)
      : numeral(value);
}

export const test = (name: string, lines: string[]): string[] =>
  lines.length > 0 ? ['@IsTest', ...block(`static void ${name}()`, lines)] : [];

/** No `catch` stops a failed assertion. */
export const expectFailure = (call: string, reason = 'The source fails on this input.'): string[] => [
  'try {',
  `    ${call};`,
  `    Assert.fail(${quote(reason)});`,
  '} catch (Exception expected) {',
  '}',
];

export function printCheck(type: string | undefined, wanted: Value, given: string): string {
  if (JSON.stringify(wanted)?.includes(ERROR_MARK)) return `Assert.isNotNull(${given});`;
  if (wanted == null) return `Assert.isNull(${given});`;
  if (type === 'Decimal') return `Assert.areEqual(${numeral(Number(wanted))}, ${given}.doubleValue());`;
  const sides = [printValue(type, wanted), given];
  const hasNoEquals = type !== undefined && isClass(elementType(type) ?? type);
  return `Assert.areEqual(${sides.map((side) => (hasNoEquals ? `JSON.serialize(${side}, true)` : side)).join(', ')});`;
}

/** Lines that fix the clock and the random numbers, where this code draws on them. */
function printFixing(project: Project, uses: ReadonlySet<string>): string[] {
  const { name } = project.support;
  return [
    ...(uses.has('now') ? [`${name}.fixedClock = ${numeral(CLOCK)};`] : []),
    ...(uses.has('random') ? [`${name}.fixedRandom = ${numeral(RANDOM)};`] : []),
  ];
}

/** `builtIns` are those that the helper calls. */
export function printHelperTest(
  project: Project,
  name: string,
  action: Action,
  cases: Case[],
  builtIns: ReadonlySet<string>,
): string[] {
  if (cases.length === 0) return [];
  const { typeOf } = project.signatures;
  const call = ({ inputs }: Case): string =>
    printMethodCall(
      'run',
      action.inputs.map(({ type }, index) => printValue(typeOf(type), inputs[index])),
    );
  const passing = cases
    .filter(({ outputs }) => outputs)
    .flatMap((one, number) => {
      const isAlone = action.outputs.length === 1;
      const checks = action.outputs.map((field, index) =>
        printCheck(
          typeOf(field.type),
          one.outputs?.[index],
          `${isAlone ? call(one) : 'result'}.${field.name}`,
        ),
      );
      return isAlone ? checks : [`${number ? '' : `${name}.Result `}result = ${call(one)};`, ...checks];
    });
  const failing = cases.filter(({ outputs }) => !outputs).flatMap((one) => expectFailure(call(one)));
  const method = createMethod(project, createUnit(name, []), ['request']);
  const names = action.inputs.map((field) => method.nameLocal(field.name));
  const takes = names.length > 0;
  const run = printMethod(
    method,
    `private static ${name}.Result run`,
    action.inputs.map(({ type }, index) => `${typeOf(type) ?? 'String'} ${names[index]}`),
    [
      ...printFixing(project, builtIns),
      ...(takes ? [`${name}.Request request = new ${name}.Request();`] : []),
      ...action.inputs.map((field, index) => `request.${field.name} = ${names[index]};`),
      `return ${name}.run(${takes ? `new List<${name}.Request>{ request }` : ''})[0];`,
    ],
  );
  const members = [test('givesWhatTheSourceGives', passing), test('failsWhereTheSourceFails', failing), run];
  return [
    "// The expected values come from running the source's logic.",
    '@IsTest',
    ...block(`private class ${name}Test`, spaced(members)),
  ];
}

/** Tries the examples of these members, which the class of that name holds. */
export function testOfMembers(holder: string, names: Iterable<string>): string[] {
  const examples = [...names].flatMap((name) => supportMembers().get(name)?.examples ?? []);
  return test(
    'standardFunctions',
    examples.flatMap(([call, gives]) =>
      gives === 'fails'
        ? expectFailure(`${holder}.${call}`)
        : `Assert.areEqual(${gives}, ${holder}.${call});`,
    ),
  );
}

/** Shows at once if an org's Apex differs from the model. Gives nothing if the helpers' own tests are all that it takes. */
export function printSupportTest(
  bot: Bot,
  project: Project,
  members: ReadonlyMap<string, unknown>,
): string[] {
  const { support, program, marksUnset } = project;
  const defined = [...support.functions].map(([name, spelt]) => {
    const typeOf = (local: string): string => declared(typeHolding(project, name, local));
    const printed = (type: string, value: Value): string =>
      value === undefined && marksUnset && type === 'Object' && members.has('UNSET')
        ? `${support.name}.UNSET`
        : printValue(type, value);
    const types = program.functions.get(name)?.parameters.map((parameter) => typeOf(parameter.name)) ?? [];
    const lines = casesOfDefinition(bot, project, name).flatMap(({ inputs, outputs }) => {
      const call = printMethodCall(
        `${support.name}.${spelt}`,
        types.map((type, index) => printed(type, inputs[index])),
      );
      return outputs ? `Assert.areEqual(${printed(typeOf(''), outputs[0])}, ${call});` : expectFailure(call);
    });
    return test(spelt, lines);
  });
  const tests = spaced([...defined, testOfMembers(support.name, members.keys())]);
  return tests.length > 0 ? ['@IsTest', ...block(`private class ${support.name}Test`, tests)] : [];
}
