import type { Finding, InputFile, SourceFile, Trace } from '@botferry/core';

/** What the page shows and the user has chosen. */
export interface Workspace {
  files: SourceFile[];
  /** Empty to detect it. */
  from: string;
  to: string;
  /** The path of the chosen bot, where the files hold several. */
  bot: string;
}

export interface ConvertReply {
  status: string;
  failed: boolean;
  bots: string[];
  /** The paths of the chosen bot's own files. */
  sourcePaths: string[];
  findings: Finding[];
  files: SourceFile[];
  /** The path of the result's main file. */
  main?: string;
  report?: string;
  intents: string[];
}

export interface ChatTurn {
  user: string;
  intent?: string;
  /** `detail` is a reply's text, or YAML for a tool's arguments or for the variables to set. */
  model: { kind: 'reply' | 'set' | 'tool'; tool?: string; detail: string }[];
}

export interface ChatReply {
  problem?: string;
  sides: { title: string; turns: Trace[] }[];
}

/** What the worker can be asked. Each request carries all that it needs, so that a stuck worker can simply be replaced. */
export interface Service {
  platforms(): { name: string; title: string }[];
  open(dropped: File[]): Promise<InputFile[]>;
  convert(workspace: Workspace, verify: boolean): Promise<ConvertReply>;
  chat(workspace: Workspace, outside: string, turns: ChatTurn[]): Promise<ChatReply>;
  /** The part of a scenario's first conversation that lies outside the bot, as YAML. */
  outsideOf(scenario: SourceFile): string;
  pack(workspace: Workspace): Promise<{ name: string; bytes: Uint8Array<ArrayBuffer> }>;
}
