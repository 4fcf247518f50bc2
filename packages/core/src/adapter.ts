import type { RewriteContext, Stage, WriterContext } from './convert/context.ts';
import type { SetupSheet } from './document/setup-sheet.ts';
import type { Finding } from './finding.ts';
import type { Bot } from './model/bot.ts';
import type { Profile } from './profile.ts';
import type { Workshop } from './rewrite/workshop.ts';
import type { Engines } from './runtime/engines.ts';
import type { Scenario } from './scenario/scenario.ts';

export const CONTRACT_VERSION = 1;

/** Paths are relative and use forward slashes. */
export interface SourceFile {
  path: string;
  text: string;
  /** The content of an attached file, whose `text` only stands for it. */
  bytes?: Uint8Array;
}

export interface OutputFile extends SourceFile {
  /** For a person to fill in: written once, then left alone. */
  stub?: boolean;
  /** What a set-up sheet lists, from which a later conversion works out the changes. */
  sheet?: SetupSheet;
}

/** The files of one bot, as found by `detect`. */
export interface Detected {
  /** The file or folder that names the bot in reports. */
  path: string;
  files: SourceFile[];
  /** Set if it is recognised but should not be read, such as a published copy. */
  skipped?: string;
}

export interface ReadResult {
  /** Absent if too little could be understood. Readers never throw on bad input. */
  bot?: Bot;
  findings: Finding[];
}

/** A `Rewrite` that may also use the workshop of core's passes. What it declares there joins the bot when it returns. */
export type AdapterPass = (bot: Bot, context: RewriteContext, shop: Workshop) => Bot;

export interface Adapter {
  name: string;
  /** The platform's name as people write it. */
  title: string;
  contract: typeof CONTRACT_VERSION;
  /** Endings of the files that `detect` needs to see, such as `.bot.json`. */
  extensions: string[];
  /** The paths of files that are not read, and come back as they are. `detect` and `read` get a line of text for each. */
  attachments?: RegExp;
  profile: Profile;
  /** Stores any model as it is, so that no rewrite runs. */
  neutral?: boolean;
  /** Each undocumented behaviour that the adapter assumes, by name, in one sentence. */
  assumptions: Record<string, string>;
  /** What the configuration's `settings` can say about a result: each name, with its allowed values if they are few. */
  settings?: Record<string, { values?: string[] }>;
  /** Picks this platform's bots out of a set of files. */
  detect(files: SourceFile[]): Detected[];
  /** For a platform whose bots span files: the bot that one file stands for, given all files in and below its folder. */
  detectFile?(path: string, files: SourceFile[]): Detected | undefined;
  /** Takes a `Detected`'s files, or any one file that the user says is of this platform. */
  read(files: SourceFile[]): ReadResult;
  /** Brings a stored model of an earlier version, which this adapter read, to what it would read today. */
  upgrade?(bot: Bot, version: number): Bot;
  /** Whether a bot of this platform is still just what its `own` data says, so that it can be written back with no rewrite. */
  keeps?(bot: Bot): boolean;
  /** The writer prints nothing that only its own reader gives, so a bot of this platform that is not kept is rewritten like any other. */
  rewritesOwn?: boolean;
  /** Prints a model that conforms to the profile. */
  write?(bot: Bot, context: WriterContext): OutputFile[];
  /** The adapter's own rewrites. Each runs after core's stage of that name; `start` runs before them all. */
  passes?: Partial<Record<Stage | 'start', AdapterPass>>;
  /** Faults that only this platform knows of. */
  check?(bot: Bot): Finding[];
  /** Loads what the bot's scripts and native calls need. */
  engines?(bot: Bot): Engines | Promise<Engines>;
  /**
   * Turns the platform's own forms of values in a scenario into plain ones. For a converted folder, the bot has only
   * its variables' names, types, entities and sandbox values, and its actions' names and targets.
   */
  adaptScenario?(scenario: Scenario, bot: Bot): Scenario;
  /** The variables that a piece of text refers to, for sizing an export whose layout is unknown. */
  findReferences?(text: string): { name: string; start: number; end: number }[];
  /** The conversations that the platform itself recorded among a bot's files, each with a `check`. The findings name those left out. */
  recorded?(files: SourceFile[], bot: Bot): Scenario & { findings: Finding[] };
  /** Reads a file of the platform's own test format, or gives nothing if the file is not one. */
  readScenario?(file: SourceFile): { scenario?: Scenario; findings: Finding[] } | undefined;
}
