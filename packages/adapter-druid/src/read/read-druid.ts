import {
  type Bot,
  chooseDocument,
  type DocumentNode,
  emptyBot,
  type Finding,
  literal,
  type ReadResult,
  readBotDocument,
  readDocument,
  type SourceFile,
  withUnread,
} from '@botferry/core/adapter';
import { createLifter, sourceAt } from '@botferry/javascript';
import { assuming } from '../assumptions.ts';
import type { DruidDocument } from '../document.ts';
import { validate } from '../generated/validate-druid.ts';
import { fromField } from '../own-data.ts';
import { readRowText } from './code.ts';
import { declareUsed } from './declarations.ts';
import { currentMessage, druidDialect } from './dialect.ts';
import { bareName, readEntities } from './entities.ts';
import { readFlows } from './flows.ts';
import { guessEntities } from './guess-entities.ts';
import { readIntegration } from './integrations.ts';
import { type Reading, setAsideUnknown } from './reading.ts';
import { Slots } from './slots.ts';
import { resetStep } from './steps.ts';
import { SYNONYMS } from './synonyms.ts';

export const PLATFORM = 'druid';

const DEFAULT_LANGUAGE = 'en-US';

/** What pasted rows do not say themselves. */
export type RowSettings = Pick<
  DruidDocument,
  'entities' | 'slots' | 'languages' | 'setVariableErrorSeverity'
>;

function startReading(root: DocumentNode, findings: Finding[], text: string): Reading {
  const listed = root.get('languages').items.map((node) => node.text as string);
  const aliases = new Map([...root.get('slots').entries].map(([slot, node]) => [slot, bareName(node)]));
  const mentioned = new Map<string, boolean>();
  const reading: Reading = {
    root,
    findings,
    slots: new Slots(
      readEntities(root.get('entities')),
      aliases,
      listed.length > 0 ? listed : [DEFAULT_LANGUAGE],
    ),
    lifter: createLifter(druidDialect(() => reading)),
    silent: root.get('setVariableErrorSeverity').text !== 'Raise exception',
    hasIntents: false,
    readsDebugMessage: /\.DebugMessage(?!\s*=(?!=))/.test(text),
    actions: new Map(),
    flows: new Map(),
    extras: [],
    mentions(word) {
      if (!mentioned.has(word)) mentioned.set(word, text.includes(word));
      return mentioned.get(word) === true;
    },
    printedLocals: [],
    flow: '',
    step: {
      name: '',
      message: () => literal(''),
      actions: { PreActions: [], PostActions: [] },
      touched: new Set(),
    },
  };
  const hostEntity = root.get('hostEntity');
  const host = reading.slots.entities.get(bareName(hostEntity));
  if (host) reading.slots.declareHost(host);
  else if (hostEntity.exists) setAsideUnknown('entity', hostEntity, reading.slots.entities.keys());
  return reading;
}

function finish(reading: Reading, content: Pick<Bot, 'name' | 'flows'> & Partial<Bot>): ReadResult {
  const bot: Bot = {
    ...emptyBot(content.name, PLATFORM),
    languages: reading.slots.languages,
    absentIsNull: true,
    hostSetsAny: true,
    actions: [...reading.actions.values()],
    functions: reading.lifter.functions,
    own: {
      silent: reading.silent,
      notUnderstoodMessage: reading.root.get('notUnderstoodMessage').data ?? null,
    },
    ...assuming('unset-is-null', 'empty-slot-reads-null', 'stores-convert', 'stores-copy'),
    ...content,
  };
  if (reading.extras.length > 0) bot.extras = reading.extras;
  declareUsed(reading, bot);
  // A text is read once for each place that shows it, but its faults are reported once.
  const findings = [...reading.findings, ...reading.lifter.findings];
  const distinct = new Map(findings.map((item) => [`${item.line}:${item.column}:${item.message}`, item]));
  return {
    bot: withUnread(bot, reading.root),
    findings: [...distinct.values()].sort((a, b) => a.line - b.line || a.column - b.column),
  };
}

function readAgentDocument(file: SourceFile): ReadResult {
  const { root, findings } = readBotDocument(file, validate, SYNONYMS, { type: 'JObject' });
  if (!root) return { findings };
  const reading = startReading(root, findings, file.text);
  for (const [name, node] of root.get('integrations').entries) {
    reading.actions.set(name, readIntegration(reading, name, node));
  }
  const comments = [...root.comments];
  return finish(reading, {
    name: root.get('name').text as string,
    at: root.at,
    ...(comments.length > 0 && { comments }),
    ...(root.get('description').exists && { description: root.get('description').prose() }),
    ...readFlows(reading),
  });
}

/** Set Variables rows with no document around them, as a bot of one step that runs on every message. */
export function readPastedRows(file: SourceFile, settings: RowSettings = {}): ReadResult {
  const name = (file.path.split('/').at(-1) as string).replace(/\..*$/, '') || 'Rows';
  const wrapper = { path: file.path, text: JSON.stringify({ ...settings, name, flows: [] }) };
  const { root, findings } = readDocument(wrapper, validate, SYNONYMS);
  if (!root) return { findings };
  const text = file.text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  const at = { file: file.path, line: 1, column: 1 };
  const reading = startReading(root, findings, text);
  reading.flow = 'Main';
  reading.step.name = 'SetVariables';
  const rows = readRowText(reading, sourceAt(text, at));
  const body = [...resetStep(reading, at), ...rows];
  if (reading.step.touched.has('Message'))
    body.push(...fromField('content', [{ kind: 'say', at, implied: true, text: currentMessage(reading) }]));
  const step = {
    kind: 'step' as const,
    name: reading.step.name,
    at,
    body,
    own: { fields: { type: 'Action' } },
  };
  return finish(reading, {
    name,
    at,
    flows: [{ name: reading.flow, at, triggers: [{ on: 'message', at }], body: [step] }],
  });
}

/** Reads the rows once to see which fields they use, and again with entities of those fields. */
function readRowsAlone(file: SourceFile): ReadResult {
  const first = readPastedRows(file);
  if (!first.bot) return first;
  const { bot } = readPastedRows(file, { entities: guessEntities(first.bot) });
  // The guessed entities have no place in the file, and cannot be at fault.
  for (const record of bot?.records ?? []) {
    record.own = { ...record.own, guessed: true };
    for (const node of [record, ...record.fields]) node.at = bot?.at;
  }
  return { bot: bot ?? first.bot, findings: first.findings };
}

/** Whether a text starts with a row, comments aside. */
export function looksLikeRows(text: string): boolean {
  const first = text.slice(0, 10_000).match(/^(?![\s\uFEFF]*?(?:\/\/|$))[ \t\uFEFF]*(.*)/m)?.[1] ?? '';
  return /^(@[^\s=.]+|\[\[\w+\]\]\S*)(\s*=(?!=)|\t)/.test(first);
}

/** Reads a `*.druid.yaml` or `*.druid.json` document, or pasted Set Variables rows. */
export function readDruid(files: SourceFile[]): ReadResult {
  const file = chooseDocument(files, PLATFORM);
  const isText = /\.txt$/i.test(file.path) && !/^\s*\{|(^\uFEFF?|\n)(platform|flows):/.test(file.text);
  return isText || looksLikeRows(file.text) ? readRowsAlone(file) : readAgentDocument(file);
}
