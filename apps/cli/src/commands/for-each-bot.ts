import { isAbsolute, join } from 'node:path';
import {
  type Adapter,
  type Bot,
  createRedactor,
  type Finding,
  redactFindings,
  type SourceFile,
} from '@botferry/core';
import type { IndexEntry } from '@botferry/report';
import { findingOf } from '../failure.ts';
import type { FoundBot } from '../input/find-bots.ts';
import { formatFindings } from '../terminal/findings.ts';
import { type JsonEntry, printJson } from '../terminal/json.ts';
import { withProgress } from '../terminal/progress.ts';
import { paint, printable } from '../terminal/style.ts';

export type ExitCode = 0 | 1 | 2;

export interface CommonOptions {
  json?: boolean;
  from?: string;
  map?: string;
  adapter?: string[];
}

export interface ReadBot extends FoundBot {
  adapter: Adapter;
  bot: Bot;
  findings: Finding[];
}

/** What a command makes of one bot. */
export interface Outcome {
  /** With paths relative to the bot's root. */
  findings: Finding[];
  /** With paths as the user would write them. */
  elsewhere?: Finding[];
  /** Further files that findings point into, with such paths. */
  quoted?: SourceFile[];
  /** The bot that those files hold, whose secrets are hidden too. */
  result?: Bot;
  /** Further keys of the bot's JSON. */
  data?: Record<string, unknown>;
  /** For the terminal: after the bot's name, and below its findings. */
  headline?: string;
  lines?: string[];
  /** What the index of a folder shows. */
  listed?: IndexEntry['converted'];
  /** Raises the exit code above what the findings give. */
  exit?: ExitCode;
}

export interface Job {
  /** How many findings the terminal shows for each bot. */
  most?: number;
  run(bot: ReadBot): Outcome | Promise<Outcome>;
}

const needsAttention = (found: Finding): boolean =>
  found.severity === 'error' || (found.status === 'manual' && found.accepted === undefined);

async function attempt(found: FoundBot, job: Job): Promise<Outcome & { bot?: Bot }> {
  try {
    const { bot, findings } = found.read();
    if (!bot || !found.adapter) return { findings, bot, exit: found.skipped ? 0 : 2 };
    return { ...(await job.run({ ...found, adapter: found.adapter, bot, findings })), bot };
  } catch (error) {
    return { findings: [], elsewhere: [findingOf(error, join(found.root, found.path))], exit: 2 };
  }
}

/** All that is printed of one bot. It is plain JSON, so that another thread can make it. */
export interface Account {
  /** Absent for a bot that was skipped. */
  exit?: ExitCode;
  entry?: JsonEntry;
  text?: string;
  isRefused: boolean;
  listed?: Outcome['listed'];
}

const locate = ({ root }: FoundBot, path: string): string => (isAbsolute(path) ? path : join(root, path));
const pathOf = (found: FoundBot): string => locate(found, found.converted?.folder ?? found.path);

export async function accountOf(found: FoundBot, options: CommonOptions, job: Job): Promise<Account> {
  const path = pathOf(found);
  const outcome = await attempt(found, job);
  const redact = createRedactor(...[outcome.bot, outcome.result].flatMap((bot) => bot ?? []));
  const findings = redactFindings(
    outcome.findings
      .map((fault) => ({ ...fault, file: locate(found, fault.file) }))
      .concat(outcome.elsewhere ?? []),
    redact,
  ).map((fault) => ({ ...fault, patch: undefined }));
  const exit = Math.max(outcome.exit ?? 0, findings.some(needsAttention) ? 1 : 0) as ExitCode;
  const account = { exit: found.skipped ? undefined : exit, isRefused: exit === 2, listed: outcome.listed };
  if (options.json)
    return { ...account, entry: { path, platform: found.adapter?.name ?? null, findings, ...outcome.data } };
  const files = [...found.files, ...(found.exported ?? [])]
    .map((file) => ({ ...file, path: locate(found, file.path) }))
    .concat(outcome.quoted ?? []);
  const title = `${paint('bold', printable(path))}${found.adapter ? ` (${found.adapter.title})` : ''}${outcome.headline ? `: ${printable(outcome.headline)}` : ''}`;
  const lines = [
    title,
    ...formatFindings(findings, files, job.most ?? 200, redact),
    ...(outcome.lines ?? []).map((line) => `  ${printable(line)}`),
  ];
  return { ...account, text: `${lines.join('\n')}\n` };
}

/** Prints each bot's account, in their order. Among several, a bot that cannot be used is an error, not the end. */
export async function printAccounts(
  bots: FoundBot[],
  options: CommonOptions,
  accountAt: (index: number, found: FoundBot) => Promise<Account>,
): Promise<ExitCode> {
  const entries: JsonEntry[] = [];
  const exits: ExitCode[] = [];
  for (const [index, found] of bots.entries()) {
    const count = bots.length > 1 ? `[${index + 1}/${bots.length}] ` : '';
    const { exit, entry, text, isRefused } = await withProgress(count + pathOf(found), () =>
      accountAt(index, found),
    );
    if (exit !== undefined) exits.push(exit);
    if (entry) entries.push(entry);
    if (text !== undefined) (isRefused ? process.stderr : process.stdout).write(text);
  }
  if (options.json) printJson(entries);
  return exits.every((exit) => exit === 2) ? 2 : exits.some((exit) => exit > 0) ? 1 : 0;
}

export function forEachBot(bots: FoundBot[], options: CommonOptions, job: Job): Promise<ExitCode> {
  return printAccounts(bots, options, (_, found) => accountOf(found, options, job));
}
