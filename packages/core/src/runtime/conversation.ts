import type { BotError, Value, ValueRecord } from '../expression/value.ts';
import { isOwnToTurn } from '../model/build.ts';
import type { Node } from '../model/node.ts';
import type { Outside, Turn } from '../scenario/scenario.ts';
import { takeCheckpoint } from './checkpoint.ts';
import { asBotError, failTurn, recordError, runFlows } from './execute.ts';
import { findEntrance, pushFrame } from './frames.ts';
import type { Machine, Program } from './machine.ts';
import { andThen, recover } from './maybe.ts';
import {
  applyMessage,
  applyOutside,
  assertRequired,
  fillRole,
  readBindings,
  sandboxValues,
} from './outside.ts';
import { nextRandom } from './random.ts';
import { restoreMachine, type SavedConversation, saveMachine } from './saved.ts';
import { peekSlot, showPaths, showVariables } from './show.ts';
import { changedPaths, restoreSnapshot, type Snapshot, takeSnapshot } from './snapshot.ts';
import type { Trace } from './trace.ts';
import { resetSlots } from './variables.ts';
import type { MaybePromise, Observer, World } from './world.ts';

export interface ConversationOptions extends Omit<Outside, 'actions'> {
  seed?: number;
  /** An IANA name, in place of the bot's own zone. A restored conversation needs it again. */
  timeZone?: string;
  /** Use the bot's sandbox values for what the host does not supply. */
  sandbox?: boolean;
  /** `false` starts the conversation without its greeting. */
  greeting?: boolean;
  observer?: Observer;
  /** Lets the host set any variable. A scenario replayed on a converted bot needs it for values that it only seeds. */
  trustHost?: boolean;
  /** `false` leaves each trace's `variables` empty, for callers that `read` the few they need. */
  traceVariables?: boolean;
}

export interface Conversation {
  /** Plays one turn. Wait for it before sending the next. */
  send(turn: string | Turn, world?: World): MaybePromise<Trace>;
  /** A variable's value as the bot holds it, without the effects of a read. */
  read(name: string): Value;
  /** The unhandled error that ended the last turn, if one did. */
  failure(): BotError | undefined;
  save(): SavedConversation;
}

/** A conversation that can go on from any state that it has been in, as verification does. */
export interface RewindableConversation extends Conversation {
  snapshot(): Snapshot;
  rewind(snapshot: Snapshot): void;
  /** The statement at which a flow waits for the next message, if one does. */
  waitingAt(): Node | undefined;
  /** How many steps the last turn took. */
  steps(): number;
  /** The paths of a trace's `variables` that may differ between two states. */
  changed(before: Snapshot, after: Snapshot): string[][];
  /** The part of a trace's `variables` that holds these paths. It throws a `BotError` where a turn would record one. */
  show(paths: string[][]): ValueRecord;
}

function emptyTrace(): Trace {
  return { said: [], prompt: '', tools: [], calls: [], variables: {}, errors: [], logs: [], status: 'open' };
}

export function createMachine(program: Program, options: ConversationOptions): Machine {
  const languageSlot = program.byRole.get('language')?.[0];
  const machine: Machine = {
    program,
    values: new Array<Value>(program.slots.length).fill(undefined),
    locals: [],
    steps: 0,
    surroundings: {
      now: () => machine.clock ?? Date.now(),
      random: () => nextRandom(machine),
      timeZone: () => options.timeZone ?? program.bot.timeZone,
      language: () => {
        const stored = languageSlot && machine.values[languageSlot.index];
        return typeof stored === 'string' ? stored : machine.language;
      },
    },
    frames: [],
    unshared: [],
    givens: {},
    host: {},
    language: program.bot.languages[0] ?? '',
    clock: undefined,
    seed: options.seed ?? 1,
    started: false,
    owesGreeting: false,
    status: 'open',
    observer: options.observer,
    world: {},
    trace: emptyTrace(),
    message: undefined,
    intent: undefined,
    understood: undefined,
    manual: [],
    unread: false,
    running: false,
    transitions: 0,
    computing: 0,
    failed: undefined,
    checkpoint: undefined,
    node: undefined,
    returned: undefined,
    answer: undefined,
    promptLines: [],
    view: undefined,
    postponed: undefined,
  };
  return machine;
}

function openTurn(machine: Machine, turn: Turn, world: World): void {
  machine.world = world;
  machine.trace = emptyTrace();
  machine.message = turn.user;
  machine.intent = turn.intent;
  machine.understood = turn.answer;
  machine.manual = [...(turn.manual ?? [])];
  machine.steps = machine.transitions = 0;
  machine.unread = false;
  machine.running = true;
  machine.failed = machine.node = machine.postponed = undefined;
  if (turn.event !== undefined) machine.givens.event = turn.value;
  else if (machine.givens.event !== undefined) machine.givens.event = undefined;
}

const eventKeys = (event: string): string[] => [`event:${event}`, 'event'];

/** Brings in all that comes from outside, before any flow runs. */
function receive(machine: Machine, turn: Turn, options: ConversationOptions): MaybePromise<unknown> {
  const { program } = machine;
  const starting = !machine.started;
  const trusted = options.trustHost === true;
  if (starting) {
    const again = machine.status === 'ended';
    const host = machine.host;
    resetSlots(
      machine,
      again ? program.slots.filter(({ variable }) => variable.lifetime !== 'user') : program.slots,
    );
    if (machine.language !== '') fillRole(machine, 'language', machine.language);
    if (options.sandbox) applyOutside(machine, { variables: sandboxValues(machine) }, true);
    // The clock does not go back when a conversation starts anew.
    applyOutside(machine, again ? { ...options, clock: undefined } : options, trusted);
    applyOutside(machine, { host }, trusted);
  } else if (turn.event === undefined || eventKeys(turn.event).some((key) => program.entrances.has(key))) {
    // An event that no trigger takes never reaches the bot, so it ends no lifetime.
    resetSlots(machine, program.perTurn);
    if (program.byRole.get('language')?.[0]?.variable.lifetime === 'turn')
      fillRole(machine, 'language', machine.language);
    if (machine.frames.length === 0) resetSlots(machine, program.perPass);
  }
  applyMessage(machine, turn);
  applyOutside(machine, turn, trusted);
  return andThen(readBindings(machine, starting), () => starting && assertRequired(machine));
}

function enter(machine: Machine, keys: string[]): MaybePromise<void> {
  try {
    machine.running = true;
    for (const key of keys) {
      const routine = findEntrance(machine, key);
      if (!routine) continue;
      pushFrame(machine, routine);
      return runFlows(machine);
    }
    return undefined;
  } catch (thrown) {
    return failTurn(machine, asBotError(thrown)) ? runFlows(machine) : undefined;
  }
}

function dispatch(machine: Machine, { event, intent }: Turn): MaybePromise<void> {
  if (event === 'greeting') return undefined;
  takeCheckpoint(machine);
  if (event !== undefined) return enter(machine, eventKeys(event));
  if (machine.frames.length === 0)
    return enter(machine, intent === undefined ? ['message'] : [`intent:${intent}`, 'message']);
  machine.unread = true;
  return runFlows(machine);
}

function respond(machine: Machine, turn: Turn, options: ConversationOptions): MaybePromise<void> {
  if (machine.started && !machine.owesGreeting) return dispatch(machine, turn);
  machine.started = true;
  machine.status = 'open';
  machine.owesGreeting = machine.program.options.greetsLate === true && turn.event !== undefined;
  if (machine.owesGreeting) return dispatch(machine, turn);
  takeCheckpoint(machine);
  return andThen(enter(machine, options.greeting === false ? [] : ['greeting']), () => {
    const done = machine.frames.length === 0 && machine.status === 'open' && !machine.failed;
    if (!done || turn.event === 'greeting') return undefined;
    // On a platform the greeting is a turn of its own, also where a scenario opens with a message.
    resetSlots(
      machine,
      machine.program.perTurn.filter(({ variable }) => isOwnToTurn(variable)),
    );
    return dispatch(machine, turn);
  });
}

function closeTurn(machine: Machine, options: ConversationOptions): Trace {
  const { trace } = machine;
  trace.status = machine.status;
  if (machine.status === 'ended') machine.started = false;
  try {
    if (options.traceVariables !== false) trace.variables = showVariables(machine);
  } catch (thrown) {
    recordError(machine, asBotError(thrown));
  }
  return trace;
}

function playTurn(
  machine: Machine,
  turn: Turn,
  world: World,
  options: ConversationOptions,
): MaybePromise<Trace> {
  openTurn(machine, turn, world);
  if (machine.status === 'handedOver') return closeTurn(machine, options);
  const received = recover(
    () => andThen(receive(machine, turn, options), () => true),
    (thrown) => {
      machine.failed = asBotError(thrown);
      recordError(machine, machine.failed);
      return false;
    },
  );
  const responded = andThen(received, (ready) => (ready ? respond(machine, turn, options) : undefined));
  return andThen(responded, () => closeTurn(machine, options));
}

function wrap(machine: Machine, options: ConversationOptions): Conversation {
  return {
    send: (turn, world = {}) =>
      playTurn(machine, typeof turn === 'string' ? { user: turn } : turn, world, options),
    read: (name) => {
      const slot = machine.program.slotByName.get(name);
      return slot && peekSlot(machine, slot);
    },
    failure: () => machine.failed,
    save: () => saveMachine(machine),
  };
}

/** For core's own use. Callers get the one in secrets/sealed-conversation.ts, whose saved form is encrypted. */
export function startConversation(program: Program, options: ConversationOptions = {}): Conversation {
  return wrap(createMachine(program, options), options);
}

export function startRewindable(program: Program, options: ConversationOptions = {}): RewindableConversation {
  const machine = createMachine(program, options);
  // What these give can change though nothing was stored in them.
  const shifting = program.bot.variables
    .filter(({ computed, fallback }) => computed || (fallback && fallback.kind !== 'literal'))
    .map(({ name }) => name.split('.'));
  let last: Snapshot | undefined;
  return {
    ...wrap(machine, options),
    snapshot: () => {
      last = takeSnapshot(machine, last);
      return last;
    },
    rewind: (snapshot) => {
      last = snapshot;
      restoreSnapshot(machine, snapshot);
    },
    steps: () => machine.steps,
    waitingAt: () => {
      const frame = machine.frames.at(-1);
      return frame?.routine.code[frame.pc - 1]?.node;
    },
    changed: (before, after) => [...shifting, ...changedPaths(machine, before, after)],
    show: (paths) => showPaths(machine, paths),
  };
}

/** Throws if the bot has changed so that the conversation has no place in it. */
export function restoreConversation(
  program: Program,
  saved: SavedConversation,
  options: ConversationOptions = {},
): Conversation {
  const machine = createMachine(program, options);
  restoreMachine(machine, program.options.engines?.fitSaved?.(saved) ?? saved);
  return wrap(machine, options);
}
