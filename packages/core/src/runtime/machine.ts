import type { RecordTypes } from '../expression/convert.ts';
import type { Compiled, Scope } from '../expression/scope.ts';
import type { BotError, Value, ValueRecord } from '../expression/value.ts';
import type { Action, Bot, Flow, Role, Trigger, Variable } from '../model/bot.ts';
import type { Expression } from '../model/expression.ts';
import type { Node } from '../model/node.ts';
import type { Decision, JsonRecord, ManualStep } from '../scenario/scenario.ts';
import type { Checkpoint } from './checkpoint.ts';
import type { Engines } from './engines.ts';
import type { ConversationStatus, Trace } from './trace.ts';
import type { MaybePromise, ModelView, Observer, World } from './world.ts';

/** A position in a routine, known once the routine is compiled. */
export interface Label {
  pc: number;
}

export interface Instruction {
  /** Gives a promise if the world is asked and answers later. */
  run(machine: Machine, frame: Frame): unknown;
  node: Node;
  /** Set on the first instruction of a statement. */
  opens: boolean;
  handler?: Label & { recorded: boolean };
}

/** A flow, a function or the bot's instructions as a flat list, so that a run can stop and be saved anywhere. */
export interface Routine {
  name: string;
  flow?: Flow;
  code: Instruction[];
  localSlots: Map<string, number>;
  steps: Map<string, Label>;
  /** Where a run can rest between turns, by a name that outlasts changes to this compiler. */
  restingPoints: Map<string, number>;
  /** The variables that are fresh in each run. */
  fresh: Slot[];
}

export interface Frame {
  routine: Routine;
  pc: number;
  locals: Value[];
  /** What the routine's fresh variables held before this run. */
  hidden: Value[];
}

export interface Slot {
  variable: Variable;
  index: number;
  initial?: Compiled<Machine>;
  fallback?: Compiled<Machine>;
  computed?: Compiled<Machine>;
  bound?: (host: Value) => MaybePromise<Value>;
}

export interface Entrance {
  trigger: Trigger;
  routine: Routine;
  holds(machine: Machine): boolean;
}

export interface ProgramOptions {
  engines?: Engines;
  /** The greeting waits for the first message. Verification uses it for a finding that says so. */
  greetsLate?: boolean;
  /** How a prompt spells a tool's name. Verification uses it to compare prompts in the source's names. */
  toolName?(name: string): string;
  /** Gives what to run in place of an expression's node. Verification uses it to see each value. */
  watch?(node: Expression, run: Compiled<Machine>): Compiled<Machine>;
}

/** A bot compiled once, for any number of conversations. */
export interface Program {
  bot: Bot;
  options: ProgramOptions;
  records: RecordTypes;
  slots: Slot[];
  slotByName: Map<string, Slot>;
  /** The slots that a path of a trace leads to, or through. */
  slotsAt(path: string[]): Slot[];
  /** The slots that need attention at some point of a turn, so that no turn walks them all. */
  byRole: Map<Role, Slot[]>;
  perTurn: Slot[];
  perPass: Slot[];
  bound: Slot[];
  masked: Slot[];
  flows: Map<string, Routine>;
  functions: Map<string, Routine>;
  instructions?: Routine;
  actions: Map<string, Action[]>;
  /** By `on`, or by `on:name` for intents and events. */
  entrances: Map<string, Entrance[]>;
  /** The handlers of each scope. */
  scopes: Map<string, Entrance[]>;
}

/** All state of one conversation. */
export interface Machine extends Scope {
  program: Program;
  frames: Frame[];
  /** By slot: its record, while nothing else holds that. A read of the whole variable ends this. */
  unshared: (Value | undefined)[];
  /** The latest of each given, for code outside the construct that hands it over. */
  givens: ValueRecord;
  host: JsonRecord;
  language: string;
  clock: number | undefined;
  seed: number;
  started: boolean;
  /** The conversation has started, but its greeting waits for a message. */
  owesGreeting: boolean;
  status: ConversationStatus;
  observer?: Observer;

  // What follows lasts for one turn.
  world: World;
  trace: Trace;
  message: string | undefined;
  intent: string | undefined;
  /** The turn's `answer`. */
  understood: Value;
  /** What is left of the turn's `manual`. */
  manual: ManualStep[];
  /** No `wait` has taken this turn's message yet. */
  unread: boolean;
  running: boolean;
  transitions: number;
  /** How many computed variables are being evaluated inside one another. */
  computing: number;
  failed?: BotError;
  checkpoint?: Checkpoint;
  /** The statement that is running. */
  node?: Node;
  /** What a returning routine or the world has just handed over. */
  returned: Value;
  answer: unknown;
  promptLines: string[];
  view?: ModelView;
  /** The rest of a decision that one tool could not carry out alone. */
  postponed?: Decision;
}
