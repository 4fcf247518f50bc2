import {
  andThen,
  assign,
  type Bot,
  compileBot,
  emptyBot,
  type Finding,
  hasErrors,
  type Json,
  type JsonRecord,
  type MaybePromise,
  type Statement,
  startConversation,
  variable,
} from '@botferry/core/adapter';
import { createLifter, type Lifter, scriptEngines, sourceAt } from '@botferry/javascript';
import { sourceOfValue } from './read/read-dynamic.ts';
import { addVariable, createScope, kindOf, knovvuDialect } from './read/scope.ts';
import { settleVariables } from './read/settle-variables.ts';
import { declareStatic, isStatic } from './statics.ts';

/** A conversation's context, as one node sees it. */
export interface NodeContext {
  /** Each dynamic variable's Value, by Key. */
  dynamic?: Record<string, string>;
  /** What the variables of every kind hold. */
  variables?: JsonRecord;
  /** The incoming message. */
  activity?: Json;
}

export interface NodeOutcome {
  /** What the variables hold afterwards. Pass it on to the next node, or to `renderMentions`. */
  variables: JsonRecord;
  /** What stopped the code, if anything did. */
  errors: string[];
  findings: Finding[];
}

const RESULT = 'the result';

function run(context: NodeContext, lift: (lifter: Lifter) => Statement[]): MaybePromise<NodeOutcome> {
  const scope = createScope();
  const lifter = createLifter(knovvuDialect(scope));
  const dynamic = Object.entries(context.dynamic ?? {}).map(
    ([key, value]) => [addVariable(scope, key, 'dynamic', {}), value] as const,
  );
  for (const [declared, value] of dynamic)
    Object.assign(declared, sourceOfValue(lifter.expression(sourceAt(value))));
  const body = lift(lifter);
  addVariable(scope, RESULT, 'custom', {});
  const flows: Bot['flows'] = [{ name: 'Main', triggers: [{ on: 'event' }], body }];
  const bot = settleVariables(
    { ...emptyBot('node', 'knovvu'), hostSetsAny: true, functions: lifter.functions, flows },
    scope,
  );
  const given = context.variables ?? {};
  const findings = [...scope.findings.values(), ...lifter.findings];
  if (hasErrors(findings))
    return { variables: given, errors: findings.map(({ message }) => message), findings };

  return andThen(scriptEngines(bot), (engines) => {
    const conversation = startConversation(compileBot(bot, { engines }), {
      variables: given,
      host: { activity: context.activity ?? null },
    });
    return andThen(conversation.send({ event: 'node' }), ({ errors }) => {
      const held = bot.variables
        .filter((node) => kindOf(node) !== 'activity')
        .map(({ name }) => [name, conversation.read(name)]);
      const entries = Object.entries({ ...given, ...Object.fromEntries(held) }).filter(
        ([, value]) => value !== undefined,
      );
      return { variables: Object.fromEntries(entries) as JsonRecord, errors, findings };
    });
  });
}

/** Runs a Code node. It is synchronous unless the code needs the sandbox. */
export function runCode(code: string, context: NodeContext = {}): MaybePromise<NodeOutcome> {
  return run(context, (lifter) => lifter.statements(sourceAt(code)));
}

/** Runs a Variable node's Operation. */
export function runOperation(operation: string, context: NodeContext = {}): MaybePromise<NodeOutcome> {
  return run(context, (lifter) => lifter.statements(sourceAt(operation), { global: true }));
}

/** Works out a dynamic variable's Value or a Condition's test. */
export function evaluateValue(
  expression: string,
  context: NodeContext = {},
): MaybePromise<NodeOutcome & { value: Json | undefined }> {
  const outcome = run(context, (lifter) => [
    assign(variable(RESULT), lifter.expression(sourceAt(expression))),
  ]);
  return andThen(outcome, ({ variables: { [RESULT]: value, ...variables }, ...rest }) => ({
    ...rest,
    variables,
    value,
  }));
}

/** What is left of the variables when the conversation returns to the start of Main. */
export function restartMain(variables: JsonRecord, intentEntities: string[] = []): JsonRecord {
  const entities = new Set(intentEntities);
  const lasts = (name: string): boolean =>
    !entities.has(name) && !(isStatic(name) && declareStatic(name).lifetime === 'pass');
  return Object.fromEntries(Object.entries(variables).filter(([name]) => lasts(name)));
}
