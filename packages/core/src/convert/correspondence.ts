import type { Binding, BotFunction } from '../model/bot.ts';

/** A variable's name, then keys below it. */
export type Path = string[];

/** What a source path is called in the result. A link covers all that lies below it, unless a longer one does. */
export interface Link {
  source: Path;
  target: Path;
}

export interface ActionLink {
  source: string;
  target: string;
  /** Paths within the inputs and the result. Without a link, a field keeps its name. */
  inputs: Link[];
  outputs: Link[];
  /** The result cannot catch a failure, so the action reports one by filling this output with its message. */
  failureOutput?: string;
}

export interface ToolLink {
  source: string;
  /** Absent if no tool is left, because the model sets the variables directly. */
  target?: string;
  /** Source parameter to the result's parameter or, if `throughVariables`, to the variable that the model sets first. */
  parameters: { source: string; target: string }[];
  throughVariables?: boolean;
}

/** How the result gets a value that the source took from its host. */
export interface HostLink {
  /** The source's binding or host-written variable. With `language`, the conversation's language. */
  source: { binding: Binding } | { variable: Path } | { language: true };
  /** A variable that the host sets, or a path in the host's data. */
  target: { variable: Path } | { host: Path };
}

/** An intent that the result leaves to the language model, which calls this tool with these arguments. */
export interface IntentLink {
  source: string;
  tool: string;
  with?: Record<string, string>;
}

/** Everything needed to play a scenario written for the source on the result. Each rewrite keeps it true. */
export interface Correspondence {
  /** Starts as one link for each source variable, to itself. */
  variables: Link[];
  /** Keys of records that were renamed wherever they stand, also inside lists. */
  fields: { source: string; target: string }[];
  actions: ActionLink[];
  /** A tool name has one counterpart throughout the bot. */
  tools: ToolLink[];
  /** Flows and steps that a `go` decision can name. */
  states: { source: string; target: string }[];
  host: HostLink[];
  intents: IntentLink[];
  /** What the conversion added, in the result's names. */
  introduced: { variables: string[]; tools: string[] };
  /** Actions of the result whose code cannot run here, and the functions that they are played from. */
  helpers: { actions: { name: string; function: string }[]; functions: BotFunction[] };
  /** The result has prompts that an obedient model must follow. */
  obedient?: boolean;
}
