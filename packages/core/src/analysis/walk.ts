/** The state of inference. Each variable and local has a *range*, all that it ever holds. Facts narrow it at one point of the bot. */
import type { Action, Bot, Variable } from '../model/bot.ts';
import type { Apply, Expression } from '../model/expression.ts';
import { oncePerText } from '../model/maps.ts';
import type { CallAction, Statement } from '../model/statement.ts';
import type { DeclaredTypes } from './declared-types.ts';
import { copyFacts, deadFacts, type Facts, factAbout, mergeFacts, type Subject, withFact } from './facts.ts';
import type { FlowEffects } from './flow-effects.ts';
import { joinShapes, Kind, limitDepth, NEVER, type Shape } from './shape.ts';

/** What the last walk through one body found. */
export interface Observations {
  shapes: Map<Expression, Shape>;
  failing: (Expression | Statement)[];
  /** Those that can fail although all that they hold succeeds. */
  failingItself: (Expression | Statement)[];
  reached: Statement[];
  /** The places whose record may be absent. */
  belowNothing: Expression[];
  /** The places whose parent may be a scalar. */
  belowScalar: Expression[];
}

export interface Walk {
  /** Of the body at hand. */
  found: Observations;
  bot: Bot;
  types: DeclaredTypes;
  effects: FlowEffects;
  cannotFail: ((call: CallAction) => boolean) | undefined;
  variables: ReadonlyMap<string, Variable>;
  actions: ReadonlyMap<string, Action>;
  /** The variables that hold the user's message. */
  lastMessages: string[];
  /** Those that hold the message which started the flows. */
  openingMessages: string[];
  /** The variables that start afresh with a flow. */
  shortLived: ReadonlySet<string>;
  writtenByInstructions: ReadonlySet<string>;
  ranges: Map<string, Shape>;
  subjects: Map<string, Subject>;
  /** What the enclosing constructs hand over, the innermost last. */
  givens: Map<string, Shape[]>;
  /** The facts with which a flow, a step, a function or a loop is entered. */
  entries: Map<unknown, Facts>;
  /** For each range and entry, the bodies that have read it. When it grows, they are walked again. */
  readers: Map<unknown, string[]>;
  /** The bodies that wait to be walked, in order. */
  pending: Set<string>;
  /** The body at hand, and how often it has been walked. */
  unit: string;
  pass: number;
  /** Code that no run reaches is walked last, so that it blurs the rest as little as possible. */
  walksDead: boolean;
  /** The bodies with such code that has yet to be walked. */
  skipped: Set<string>;
  /** The flow or function being walked. */
  container: string;
  facts: Facts;
  failures: number;
  /** Collects the facts at each failure, inside a `try`. */
  caught?: Facts;
  /** Says what a call gives, where functions are inferred apart for each call. */
  outcomeOf?(call: Apply, args: Shape[]): { shape: Shape; fails: boolean };
  loop?: { exit: Facts; continued: Facts };
}

/** After so many walks through one body, entries give up their facts, and later ranges their bounds. Real bots take three or four. */
const PASSES_FOR_FACTS = 16;
const PASSES_FOR_RANGES = 60;

/** A text that is put together anew has to be hashed anew, at each look into a map. */
const keysIn = oncePerText((container) => oncePerText((name) => `\0${container}\0${name}`));

/** A key that no variable's name can equal. */
export const localKey = (container: string, name: string): string => keysIn(container)(name);
export const givenKey = (container: string, name: string): string => localKey(container, `\0${name}`);
export const isGivenKey = (key: string): boolean => key.includes('\0\0', 1);
export const isLocalKey = (key: string): boolean => key.startsWith('\0');

function consult(walk: Walk, key: unknown): void {
  const readers = walk.readers.get(key);
  if (!readers) walk.readers.set(key, [walk.unit]);
  else if (readers[readers.length - 1] !== walk.unit) readers.push(walk.unit);
}

function wake(walk: Walk, key: unknown): void {
  const readers = walk.readers.get(key);
  if (!readers) return;
  for (const unit of readers) walk.pending.add(unit);
  readers.length = 0;
}

export function rangeOf(walk: Walk, key: string): Shape {
  consult(walk, key);
  return walk.ranges.get(key) ?? NEVER;
}

export function widenRange(walk: Walk, key: string, shape: Shape): void {
  const before = walk.ranges.get(key) ?? NEVER;
  const after = joinShapes(before, limitDepth(shape));
  if (after === before) return;
  walk.ranges.set(key, walk.pass > PASSES_FOR_RANGES ? { kinds: Kind.any } : after);
  wake(walk, key);
}

/** What the facts at hand say of a variable or a local. */
export function knownOf(walk: Walk, key: string): Shape | undefined {
  const subject = walk.subjects.get(key);
  return subject && factAbout(walk.facts, subject);
}

export function learn(walk: Walk, key: string, shape: Shape): void {
  let subject = walk.subjects.get(key);
  if (!subject) {
    subject = { key };
    walk.subjects.set(key, subject);
  }
  walk.facts.known = withFact(walk.facts.known, { subject, shape });
}

export function store(walk: Walk, key: string, shape: Shape): void {
  const limited = limitDepth(shape);
  widenRange(walk, key, limited);
  learn(walk, key, limited);
}

/** Records that control can reach an entry with these facts. */
export function reach(walk: Walk, entry: unknown, facts: Facts): void {
  if (facts.dead) return;
  let known = walk.entries.get(entry);
  if (!known) {
    known = deadFacts();
    walk.entries.set(entry, known);
  }
  if (!mergeFacts(known, facts)) return;
  if (walk.pass > PASSES_FOR_FACTS) known.known = [];
  wake(walk, entry);
}

export function entryFacts(walk: Walk, entry: unknown): Facts {
  consult(walk, entry);
  return copyFacts(walk.entries.get(entry) ?? deadFacts());
}

/** Goes on from a point that control also comes back to. */
export function passThrough(walk: Walk, entry: unknown): void {
  reach(walk, entry, walk.facts);
  walk.facts = entryFacts(walk, entry);
}

/** The entry for a message that finds no flow running. */
export const IDLE = Symbol('idle');

/** Records that the bot can fail here. */
export function raise(walk: Walk, node?: Expression | Statement): void {
  walk.failures++;
  if (node) walk.found.failingItself.push(node);
  if (walk.caught) mergeFacts(walk.caught, walk.facts);
  else reach(walk, IDLE, walk.facts);
}

/** Walks one of several ways from the given facts, and gives the facts at its end. */
export function follow(walk: Walk, facts: Facts, visit: () => void): Facts {
  const { failures } = walk;
  walk.facts = facts;
  const dead = facts.dead;
  visit();
  if (dead) walk.failures = failures;
  return walk.facts;
}
