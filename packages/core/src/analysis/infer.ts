import type { Bot, Flow, Role, Variable } from '../model/bot.ts';
import type { Expression } from '../model/expression.ts';
import type { Type } from '../model/node.ts';
import type { Statement } from '../model/statement.ts';
import { accessOf } from './access.ts';
import { type DeclaredTypes, declaredTypes } from './declared-types.ts';
import { flowEffects } from './flow-effects.ts';
import { functionKey, infer, returnKey, split } from './infer-expression.ts';
import { coercesAt, declaredTypeOf, failureKey, memberShape, sourceKey } from './infer-places.ts';
import { INSTRUCTIONS, inferBlock, leave, receiveMessage } from './infer-statement.ts';
import { ANY, joinShapes, Kind, NEVER, present, type Shape, UNSET, withKinds } from './shape.ts';
import {
  deadFacts,
  entryFacts,
  type Findings,
  forget,
  IDLE,
  isLocalKey,
  localKey,
  noFacts,
  reach,
  type Walk,
  widenRange,
} from './walk.ts';

/** What can happen in any run of a bot. Expressions and statements are known by identity. */
export interface Inference {
  declared: DeclaredTypes;
  /** The values that an expression can have where it stands. */
  of(expression: Expression): Shape;
  /** All that a variable ever holds. */
  variable(name: string): Shape;
  /** All that a place ever holds. */
  stored(place: Expression): Shape;
  /** All that a local of a flow, or of a function `name()`, ever holds. */
  local(container: string, name: string): Shape;
  returned(functionName: string): Shape;
  /** Whether it can fail in a way that a handler could catch, and none inside it does. */
  mayFail(node: Expression | Statement): boolean;
  /** Whether it can fail although all that it holds succeeds. */
  failsItself(node: Expression | Statement): boolean;
  /** False only if no run gets there. */
  reached(statement: Statement): boolean;
  /** The type that a place converts its values to, if it does. */
  coercion(place: Expression): Type | undefined;
  declaredType(place: Expression): Type | undefined;
}

const ROLE_KINDS: Partial<Record<Role, number>> = {
  confidence: Kind.finite,
  latitude: Kind.finite | Kind.text,
  longitude: Kind.finite | Kind.text,
  entities: Kind.record,
};

const noFindings = (): Findings => ({
  shapes: new Map(),
  failing: new Set(),
  failingItself: new Set(),
  reached: new Set(),
});

/** What a variable can hold without any statement having stored it. */
function startingShape(node: Variable, walk: Walk): Shape {
  const declared = walk.types.shape(node.type);
  const untyped = node.type.kind === 'unknown';
  if (node.role === 'language' && !node.bound && walk.bot.languages.length > 0) return { kinds: Kind.words };
  if (node.role && !node.bound && untyped)
    return { kinds: (ROLE_KINDS[node.role] ?? Kind.text) | Kind.absent };

  if (node.role || node.bound) return declared;
  // A scalar may hold any value of its type, so that the code stays sound when its maintainer stores another.
  const scalar =
    !untyped && node.type.kind !== 'record' && node.type.kind !== 'list' && !node.type.perLanguage;
  const sent = node.writers.includes('host')
    ? withKinds(declared, declared.kinds & ~Kind.null)
    : scalar
      ? present(declared)
      : NEVER;
  return node.initial ? sent : joinShapes(sent, UNSET);
}

function inferDeclarations(walk: Walk): void {
  walk.container = '';
  for (const node of walk.bot.variables) {
    for (const source of ['initial', 'computed', 'fallback'] as const) {
      const value = node[source];
      if (!value) continue;
      walk.facts = noFacts();
      walk.caught = deadFacts();
      const shape = infer(walk, value);
      const key = source === 'initial' ? node.name : sourceKey(node.name, source);
      widenRange(walk, key, shape);
      if (source === 'computed') widenRange(walk, node.name, present(shape));
      if (!walk.caught.dead) widenRange(walk, failureKey(key), ANY);
    }
  }
  walk.caught = undefined;
}

function enterByTriggers(walk: Walk, flow: Flow): void {
  walk.container = flow.name;
  for (const { on, condition } of flow.triggers) {
    const byMessage = on === 'message' || on === 'intent';
    walk.facts = byMessage ? entryFacts(walk, IDLE) : noFacts();
    forget(walk.facts, (key) => isLocalKey(key) || walk.shortLived.has(key));
    if (byMessage) receiveMessage(walk);
    reach(walk, flow.name, condition ? split(walk, condition.when)[0] : walk.facts);
  }
}

function inferBody(walk: Walk, container: string, body: Statement[]): void {
  const isFunction = container.endsWith('()');
  walk.container = container;
  walk.facts = entryFacts(walk, container);
  walk.caught = isFunction ? deadFacts() : undefined;
  const { failures } = walk;
  inferBlock(walk, body);
  if (isFunction && walk.failures > failures) widenRange(walk, failureKey(container), ANY);
  walk.caught = undefined;
  if (container !== INSTRUCTIONS) leave(walk, UNSET);
}

/** Walks each body once, those first that are known to be reached, so that few passes are needed. */
function runPass(walk: Walk): void {
  const { bot } = walk;
  Object.assign(walk, noFindings(), { changed: false, skippedDead: false, consulted: new Set() });
  walk.pass++;
  inferDeclarations(walk);
  const bodies = new Map<unknown, Statement[]>([
    ...bot.flows.map(({ name, body }) => [name, body] as const),
    ...bot.functions.map(({ name, body }) => [functionKey(name), body] as const),
    [INSTRUCTIONS, bot.instructions ?? []],
  ]);
  const visit = (container: unknown): void => {
    const body = bodies.get(container);
    bodies.delete(container);
    if (body) inferBody(walk, container as string, body);
  };
  const greets = (flow: Flow): boolean =>
    flow.triggers.some(({ on, condition }) => on === 'greeting' && !condition);
  const greeting = bot.flows.find(greets);
  if (greeting) {
    reach(walk, greeting.name, noFacts());
    visit(greeting.name);
  } else reach(walk, IDLE, noFacts());
  if (bot.failure?.flow !== undefined) reach(walk, bot.failure.flow, noFacts());
  // A greeting that never ends is still followed by other flows, for all that the host can tell.
  if (!walk.entries.has(IDLE) && walk.walksDead) reach(walk, IDLE, noFacts());
  for (const flow of bot.flows) enterByTriggers(walk, flow);
  for (const entry of walk.discovered) visit(entry);
  for (const container of [...bodies.keys()]) visit(container);
}

function walkBot(bot: Bot): Walk {
  const named = (test: (node: Variable) => boolean): string[] =>
    bot.variables.filter(test).map(({ name }) => name);
  const actions = bot.actions.map(
    (action) => [action.flow ? `${action.flow}\n${action.name}` : action.name, action] as const,
  );
  const walk: Walk = {
    ...noFindings(),
    bot,
    types: declaredTypes(bot.records),
    effects: flowEffects(bot),
    variables: new Map(bot.variables.map((node) => [node.name, node])),
    actions: new Map([...bot.actions.map((action) => [action.name, action] as const).reverse(), ...actions]),
    lastMessages: named(({ role, bound }) => role === 'lastMessage' && !bound),
    shortLived: new Set(named(({ lifetime }) => lifetime === 'call' || lifetime === 'pass')),
    writtenByInstructions: accessOf(bot.instructions ?? [], bot).writes,
    ranges: new Map(),
    givens: new Map(),
    entries: new Map(),
    consulted: new Set(),
    discovered: [],
    changed: false,
    pass: 0,
    walksDead: false,
    skippedDead: false,
    container: '',
    facts: noFacts(),
    failures: 0,
  };
  for (const node of bot.variables) walk.ranges.set(node.name, startingShape(node, walk));
  do runPass(walk);
  while (walk.changed);
  if (!walk.skippedDead && walk.entries.has(IDLE)) return walk;
  walk.walksDead = true;
  do runPass(walk);
  while (walk.changed);
  return walk;
}

const inferences = new WeakMap<Bot, Inference>();

/** The result is kept for as long as the bot is, which must not change afterwards. */
export function inferTypes(bot: Bot): Inference {
  const known = inferences.get(bot);
  if (known) return known;
  const { shapes, failing, failingItself, reached, ranges, types, variables } = walkBot(bot);
  const stored = (place: Expression): Shape => {
    if (place.kind === 'member') return memberShape(stored(place.object), place, ANY).shape;
    return (place.kind === 'variable' && ranges.get(place.name)) || ANY;
  };
  const inference: Inference = {
    stored,
    declared: types,
    of: (expression) => shapes.get(expression) ?? ANY,
    variable: (name) => ranges.get(name) ?? ANY,
    local: (container, name) => ranges.get(localKey(container, name)) ?? UNSET,
    returned: (name) => ranges.get(returnKey(functionKey(name))) ?? NEVER,
    mayFail: (node) => failing.has(node),
    failsItself: (node) => failingItself.has(node),
    reached: (statement) => reached.has(statement),
    coercion: (place) =>
      coercesAt({ variables }, place) ? declaredTypeOf({ variables, types }, place) : undefined,
    declaredType: (place) => declaredTypeOf({ variables, types }, place),
  };
  inferences.set(bot, inference);
  return inference;
}
