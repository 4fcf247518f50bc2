/** Walks a whole bot, from its ways in, until nothing more is learnt. */
import type { Bot, Flow, Role, Variable } from '../model/bot.ts';
import type { Statement } from '../model/statement.ts';
import { accessOf } from './access.ts';
import { declaredTypes } from './declared-types.ts';
import { deadFacts, forget, noFacts } from './facts.ts';
import { flowEffects } from './flow-effects.ts';
import { split } from './infer-condition.ts';
import { functionKey, infer } from './infer-expression.ts';
import { failureKey, sourceKey } from './infer-places.ts';
import { INSTRUCTIONS, inferBlock, leave, receiveMessage, TEXT } from './infer-statement.ts';
import { ANY, joinShapes, Kind, NEVER, present, type Shape, UNSET, withKinds } from './shape.ts';
import {
  entryFacts,
  IDLE,
  isLocalKey,
  learn,
  type Observations,
  reach,
  type Walk,
  widenRange,
} from './walk.ts';

export interface Walked {
  /** Of each body. */
  found: Observations[];
  ranges: Walk['ranges'];
}

const ROLE_KINDS: Partial<Record<Role, number>> = {
  confidence: Kind.finite,
  latitude: Kind.finite | Kind.text,
  longitude: Kind.finite | Kind.text,
  entities: Kind.record,
  entity: ANY.kinds,
};

const noObservations = (): Observations => ({
  shapes: new Map(),
  failing: [],
  failingItself: [],
  reached: [],
  belowNothing: [],
  belowScalar: [],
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
  for (const { on, condition, offered } of flow.triggers) {
    const byMessage = on === 'message' || on === 'intent';
    walk.facts = byMessage ? entryFacts(walk, IDLE) : noFacts();
    forget(walk.facts, (key) => isLocalKey(key) || walk.shortLived.has(key));
    if (offered) forget(walk.facts, (key) => walk.effects.volatile.has(key));
    else if (byMessage) receiveMessage(walk);
    for (const name of byMessage && !offered ? walk.openingMessages : []) learn(walk, name, TEXT);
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

const DECLARATIONS = '\0declarations';
const TRIGGERS = '\0triggers';

function inferWaysIn(walk: Walk): void {
  const { flows, failure } = walk.bot;
  const greets = flows.some(({ triggers }) =>
    triggers.some(({ on, condition }) => on === 'greeting' && !condition),
  );
  // Even after a greeting that never ends, the other flows are to be converted.
  if (!greets || (walk.walksDead && !walk.entries.has(IDLE))) reach(walk, IDLE, noFacts());
  if (failure?.flow !== undefined) reach(walk, failure.flow, noFacts());
  for (const flow of flows) enterByTriggers(walk, flow);
}

/** Walks each body until nothing that it reads grows any more, and gives what the last walk of each found. */
function settle(walk: Walk): Observations[] {
  const { bot } = walk;
  const bodies = new Map([
    ...bot.flows.map(({ name, body }) => [name, body] as const),
    ...bot.functions.map(({ name, body }) => [functionKey(name), body] as const),
    [INSTRUCTIONS, bot.instructions ?? []],
  ]);
  const [found, passes] = [new Map<string, Observations>(), new Map<string, number>()];
  const drain = (units: Iterable<string>): void => {
    for (const unit of units) walk.pending.add(unit);
    // Iterating a set takes in what is added to it meanwhile.
    for (const unit of walk.pending) {
      walk.pending.delete(unit);
      walk.skipped.delete(unit);
      walk.unit = unit;
      walk.pass = (passes.get(unit) ?? 0) + 1;
      walk.found = noObservations();
      passes.set(unit, walk.pass);
      found.set(unit, walk.found);
      const body = bodies.get(unit);
      if (body) inferBody(walk, unit, body);
      else if (unit === TRIGGERS) inferWaysIn(walk);
      else inferDeclarations(walk);
    }
  };
  drain([DECLARATIONS, TRIGGERS, ...bodies.keys()]);
  if (walk.outcomeOf) return [...found.values()];
  walk.walksDead = true;
  drain(walk.entries.has(IDLE) ? [...walk.skipped] : [TRIGGERS, ...walk.skipped]);
  return [...found.values()];
}

export function walkBot(bot: Bot, cannotFail: Walk['cannotFail'], start?: (walk: Walk) => void): Walked {
  const named = (test: (node: Variable) => boolean): string[] =>
    bot.variables.filter(test).map(({ name }) => name);
  const actions = bot.actions.map(
    (action) => [action.flow ? `${action.flow}\n${action.name}` : action.name, action] as const,
  );
  const walk: Walk = {
    found: noObservations(),
    bot,
    types: declaredTypes(bot.records),
    effects: flowEffects(bot),
    variables: new Map(bot.variables.map((node) => [node.name, node])),
    actions: new Map([...bot.actions.map((action) => [action.name, action] as const).reverse(), ...actions]),
    lastMessages: named(({ role, bound }) => role === 'lastMessage' && !bound),
    openingMessages: named(({ role, bound }) => role === 'intentMessage' && !bound),
    shortLived: new Set(named(({ lifetime }) => lifetime === 'call' || lifetime === 'pass')),
    writtenByInstructions: accessOf(bot.instructions ?? [], bot).writes,
    ranges: new Map(),
    subjects: new Map(),
    givens: new Map(),
    entries: new Map(),
    readers: new Map(),
    pending: new Set(),
    unit: '',
    cannotFail,
    pass: 0,
    walksDead: false,
    skipped: new Set(),
    container: '',
    facts: noFacts(),
    failures: 0,
    caught: undefined,
    outcomeOf: undefined,
    loop: undefined,
  };
  for (const node of bot.variables) walk.ranges.set(node.name, startingShape(node, walk));
  start?.(walk);
  return { found: settle(walk), ranges: walk.ranges };
}
