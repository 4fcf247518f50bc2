/** Chooses the cases for tests, and runs the model's functions on them. */
import {
  type Action,
  assign,
  type Bot,
  BotError,
  type BotFunction,
  compileBot,
  convertValue,
  declare,
  type Expression,
  emptyBot,
  functionsByName,
  indexRecordTypes,
  isRecord,
  type Json,
  Kind,
  literal,
  mapExpression,
  mapOwnExpressions,
  mapStatements,
  mayBe,
  member,
  own,
  startConversation,
  type TypedProgram,
  type Value,
  type ValueRecord,
  variable,
  visitStatements,
} from '@botferry/core/adapter';
import { visitReads } from './functions.ts';
import { constantsOf, samplesOfJson, samplesOfShape, samplesOfType } from './samples.ts';
import type { Project } from './unit.ts';

/** One call, and what the model makes of it. Without `outputs`, it fails. */
export interface Case {
  inputs: Value[];
  outputs?: Value[];
}

export const CLOCK = Date.UTC(2031, 1, 3, 4, 5, 6);
export const RANDOM = 0.5;
/** Stands for the text of a caught error, which Apex words in its own way. */
export const ERROR_MARK = '<the error>';
const [CANDIDATES, LEAST, MOST] = [60, 2, 20];

/** The function, and those that it calls. */
function calledFrom(name: string, find: (name: string) => BotFunction | undefined): BotFunction[] {
  const names = new Set([name]);
  for (const one of names)
    visitReads(find(one)?.body ?? [], (node) => node.kind === 'apply' && names.add(node.name));
  return [...names].flatMap((one) => find(one) ?? []);
}

/** What a person will write in a stub is not known, so no case may reach one. */
function predictable({ name, parameters, body, stub }: BotFunction): BotFunction {
  if (stub)
    return {
      name,
      parameters,
      body: [{ kind: 'evaluate', value: { kind: 'unsupported', reason: stub.reason } }],
    };
  const fix = (node: Expression): Expression => {
    if (node.kind === 'builtIn' && node.name === 'random') return literal(RANDOM);
    return node.kind === 'given' && node.name === 'error' ? literal({ message: ERROR_MARK }) : node;
  };
  return {
    name,
    parameters,
    body: mapStatements(body, (node) => mapOwnExpressions(node, (root) => mapExpression(root, fix))),
  };
}

/** `ways` names each outcome of a test that the run took. Past one of our limits, the model says nothing. */
type Run = (inputs: Value[]) => { value?: Value; failed: boolean; ways: string[] } | undefined;

/** Runs the first of the functions. */
function runner(bot: Bot, functions: BotFunction[]): Run {
  const { name = '', parameters = [] } = functions[0] ?? {};
  // Each value travels in a list, so that one that is unset stays so.
  const args = parameters.map((_, index) => member(member(variable('inputs'), index, 'open'), 0, 'open'));
  const body = [assign(variable('outputs'), { kind: 'list', items: [{ kind: 'apply', name, args }] })];
  const fixed = functions.map(predictable);
  const program = compileBot({
    ...emptyBot(bot.name),
    absentIsNull: bot.absentIsNull,
    functions: fixed,
    records: bot.records,
    variables: ['inputs', 'outputs'].map((one) =>
      declare(one, { kind: 'unknown' }, { writers: ['bot', 'host'] }),
    ),
    flows: [{ name: 'main', triggers: [{ on: 'message' }], body }],
  });
  const places = new Map<unknown, string>();
  for (const one of fixed)
    visitStatements(one.body, (node) => {
      for (const test of node.kind === 'if' ? node.branches : node.kind === 'while' ? [node.condition] : [])
        places.set(test, `${one.name} ${places.size}`);
    });
  return (inputs) => {
    const ways: string[] = [];
    const conversation = startConversation(program, {
      variables: { inputs: inputs.map((value) => (value === undefined ? [] : [value as Json])) },
      clock: new Date(CLOCK).toISOString(),
      traceVariables: false,
      observer: { branch: (test, taken) => ways.push(`${places.get(test)} ${taken}`) },
    });
    conversation.send('');
    const failure = conversation.failure();
    if (failure && failure.cause !== 'expression' && failure.cause !== 'raised') return undefined;
    return {
      value: failure ? undefined : (conversation.read('outputs') as Value[])[0],
      failed: !!failure,
      ways,
    };
  };
}

/** Keeps the candidates that take a way, or end in one, that none before did. */
function choose(
  samples: Value[][],
  [least, most]: [number, number],
  attempt: (inputs: Value[]) => [Case, string[]] | undefined,
): Case[] {
  const seen = new Set<string>();
  const cases = new Map<string, Case>();
  const rounds = Math.min(
    CANDIDATES,
    samples.reduce((count, { length }) => count * length, 1),
  );
  const longest = Math.max(...samples.map(({ length }) => length));
  for (let round = 0; round < rounds && cases.size < most; round++) {
    const inputs = samples.map(
      (options, index) => options[(round + index * Math.floor(round / longest)) % options.length],
    );
    const [found, ways = []] = attempt(inputs) ?? [];
    const passing = [...cases.values()].filter(({ outputs }) => outputs).length;
    if (found && (ways.some((way) => !seen.has(way)) || (found.outputs && passing < least)))
      cases.set(JSON.stringify(inputs), found);
    for (const way of ways) seen.add(way);
  }
  return [...cases.values()];
}

const typedFunction = (program: TypedProgram) => (name: string) =>
  program.functions.get(name) ?? program.provided(name);

/** The built-ins that a helper's printed code calls. */
export function builtInsOf(program: TypedProgram, action: Action): Set<string> {
  const names = new Set<string>();
  for (const { body } of calledFrom(action.function ?? '', typedFunction(program)))
    visitReads(body, (node) => node.kind === 'builtIn' && names.add(node.name));
  return names;
}

/** The expected values are those of the function that verification plays. The ways are those of the code that is printed. */
export function casesOfHelper(bot: Bot, program: TypedProgram, action: Action, most = MOST): Case[] {
  const functions = calledFrom(action.function ?? '', (name) => functionsByName(bot).get(name));
  const printed = calledFrom(action.function ?? '', typedFunction(program));
  const [expected, typed] = [runner(bot, functions), runner(bot, printed)];
  const [constants, encoded, types] = [
    constantsOf(functions),
    samplesOfJson(functions),
    indexRecordTypes(bot.records),
  ];
  const samples = action.inputs.map(({ type }, index) => [
    ...(encoded.get(functions[0]?.parameters[index]?.name ?? '') ??
      samplesOfType(type, constants, bot.records)),
    null,
  ]);
  return choose(samples, [LEAST, most], (inputs) => {
    const outcome = expected(inputs);
    if (!outcome) return undefined;
    const ways = (typed(inputs)?.ways ?? []).filter((way) => !way.startsWith('$'));
    if (outcome.failed) return [{ inputs }, ['fails', ...ways.map((way) => `fails ${way}`).slice(-1)]];
    try {
      const { value } = outcome;
      const outputs = action.outputs.map(({ name, type }) =>
        convertValue(isRecord(value) ? own(value, name) : null, type, types),
      );
      const isChanged = action.outputs.some(
        ({ name, type }, index) =>
          type.kind === 'text' &&
          typeof outputs[index] === 'string' &&
          typeof own(value as ValueRecord, name) !== 'string',
      );
      if (isChanged) return undefined;
      const sorts = outputs.map(
        (output, index) => `${index} ${typeof output === 'boolean' ? output : output == null}`,
      );
      return [{ inputs, outputs }, [...ways, ...sorts]];
    } catch (error) {
      // Such outputs come only from inputs that the agent never passes.
      if (error instanceof BotError) return undefined;
      throw error;
    }
  });
}

const isWritable = (value: Value): boolean =>
  typeof value === 'object' && value !== null
    ? Object.values(value).every((part) => part !== undefined && isWritable(part))
    : typeof value !== 'number' || (Number.isFinite(value) && !Object.is(value, -0));

/** For one of the source's operators or functions, on the kinds of value that the helpers give it. */
export function casesOfDefinition(bot: Bot, { program, marksUnset }: Project, name: string): Case[] {
  const functions = calledFrom(name, typedFunction(program));
  const run = runner(bot, functions);
  const samples = (program.functions.get(name)?.takes ?? []).map((shape, index) =>
    functions[0]?.parameters[index]?.name === 'zone'
      ? ['Europe/Berlin']
      : // Without the marker, no helper makes a value that is unset where it could also be null.
        samplesOfShape(shape).filter(
          (value) => value !== undefined || marksUnset || !mayBe(shape, Kind.null),
        ),
  );
  return choose(samples, [1, MOST], (inputs) => {
    const outcome = run(inputs);
    if (!outcome || !isWritable(outcome.value)) return undefined;
    const ways = outcome.ways.filter((way) => way.startsWith(`${name} `));
    return [{ inputs, outputs: outcome.failed ? undefined : [outcome.value] }, ways];
  });
}
