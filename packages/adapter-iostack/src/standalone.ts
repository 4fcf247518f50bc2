import {
  andThen,
  assign,
  type Bot,
  compileBot,
  declare,
  emptyBot,
  type Field,
  type Finding,
  type JsonRecord,
  literal,
  type MaybePromise,
  own,
  startConversation,
  variable,
} from '@botferry/core/adapter';
import { createLifter, scriptEngines, sourceAt } from '@botferry/javascript';
import type { CustomFunction, FunctionParameter, VariableDefinition } from './document.ts';

type Definitions = Record<string, VariableDefinition>;

/** Each defined variable's value, or its default wherever it is unset or cleared. Empty text, 0 and false stay. */
export function withDefaults(definitions: Definitions, values: JsonRecord): JsonRecord {
  return Object.fromEntries(
    Object.entries(definitions).map(([name, { defaultValue }]) => [
      name,
      own(values, name) ?? defaultValue ?? null,
    ]),
  );
}

export interface SessionStart {
  /** Absent if the session does not start. */
  values?: JsonRecord;
  /** The externally initialised variables that were not supplied. */
  missing: string[];
}

/** The values with which a session begins, given what the front end supplies. */
export function startSession(
  definitions: Definitions,
  supplied: JsonRecord = {},
  options: { sandbox?: boolean } = {},
): SessionStart {
  const external = Object.entries(definitions)
    .filter(([, definition]) => definition.externallyInitialized)
    .map(
      ([name, { sandboxValue }]) =>
        [name, own(supplied, name) ?? (options.sandbox ? sandboxValue : null) ?? null] as const,
    );
  const missing = external.filter(([, value]) => value === null).map(([name]) => name);
  return missing.length > 0
    ? { missing }
    : { values: withDefaults(definitions, Object.fromEntries(external)), missing };
}

export interface FunctionOutcome {
  /** Empty if the code failed. */
  outputs: JsonRecord;
  errors: string[];
  findings: Finding[];
}

const fieldsOf = (parameters: FunctionParameter[] = []): Field[] =>
  parameters.map((one) => ({ name: typeof one === 'string' ? one : one.name, type: { kind: 'unknown' } }));

/** Runs a Custom Function's code. It is synchronous unless the code needs the sandbox. */
export function runCustomFunction(
  definition: CustomFunction,
  inputs: JsonRecord = {},
): MaybePromise<FunctionOutcome> {
  const lifter = createLifter({ resolve: () => undefined });
  const signature = {
    name: 'run',
    inputs: fieldsOf(definition.inputs),
    outputs: fieldsOf(definition.outputs),
  };
  const { name } = lifter.function(sourceAt(definition.code ?? ''), signature);
  const args = signature.inputs.map((input) => literal(own(inputs, input.name)));
  const bot: Bot = {
    ...emptyBot('function', 'iostack'),
    variables: [declare('outputs', { kind: 'record' })],
    functions: lifter.functions,
    flows: [
      {
        name: 'run',
        triggers: [{ on: 'message' }],
        body: [assign(variable('outputs'), { kind: 'apply', name, args })],
      },
    ],
  };
  const trace = andThen(scriptEngines(bot), (engines) =>
    startConversation(compileBot(bot, { engines })).send(''),
  );
  return andThen(trace, ({ variables, errors }) => ({
    outputs: (variables.outputs ?? {}) as JsonRecord,
    errors,
    findings: lifter.findings,
  }));
}
