/** Reading lowers pages too far to raise them again, so an agent's files ride along, and come back while the model is unedited. */
import {
  type Bot,
  concealSecrets,
  concealSettings,
  isRecord,
  type Json,
  keepFiles,
  keptFilesBelow,
  matchesKeptFiles,
  type OutputFile,
  parseJson,
  printJson,
  type ReadResult,
  type SourceFile,
} from '@botferry/core/adapter';
import { PACKAGE } from './conventions.ts';
import { read } from './read/read.ts';
import { keptRestoreGuide } from './write/restore-guide.ts';

const HOLDS_CREDENTIALS = /(^|\/)(agent|webhooks\/[^/]+|tools\/[^/]+\/[^/]+)\.json$/;
const CREDENTIAL = /^(password|clientSecret|apiKey|token|accessToken)$/;

type Concealer = (name: string, value: string) => string;

function concealed(data: Json, conceal: Concealer, within = ''): Json {
  if (Array.isArray(data)) return data.map((item) => concealed(item, conceal, within));
  if (!isRecord(data)) return data;
  const entries = Object.entries(data).map(([key, value]) => {
    if (typeof value !== 'string') return [key, concealed(value as Json, conceal, key)];
    // An export lists headers as pairs, and the API as a record.
    if (within === 'requestHeaders')
      return [key, key === 'key' ? value : conceal(key === 'value' ? String(data.key) : key, value)];
    return [key, CREDENTIAL.test(key) ? conceal(key, value) : value];
  });
  return Object.fromEntries(entries);
}

/** Core takes a credential that the model holds too out of the files itself, under the name that it has there. */
function withoutCredentials(file: SourceFile, bot: Bot): SourceFile {
  if (!HOLDS_CREDENTIALS.test(file.path)) return file;
  const data = parseJson(file.text.replace(/^\uFEFF/, '')) as Json | undefined;
  // What cannot be parsed cannot be searched either.
  if (!isRecord(data)) return { ...file, text: '{\n' };
  const safe = concealed(data as Json, (name, value) => {
    const { standIns } = concealSecrets(bot);
    if (standIns.has(value) || standIns.has(value.replace(/^\S+ /, ''))) return value;
    const settings = concealSettings({ [`${data.displayName ?? 'agent'} ${name}`]: value });
    return Object.values(settings as Record<string, string>)[0] ?? '';
  });
  // With an export's escapes, core would take a placeholder such as <KEY> for a credential.
  const isSafe = JSON.stringify(safe) === JSON.stringify(data) && !file.text.includes('\\u00');
  return isSafe ? file : { ...file, text: printJson(safe) };
}

export function readKeepingFiles(files: SourceFile[]): ReadResult {
  const { bot: plain, findings } = read(files);
  if (!plain) return { findings };
  const bot = { ...plain };
  keepFiles(
    bot,
    files.map((file) => withoutCredentials(file, plain)),
  );
  return { bot, findings };
}

export const isUnedited = (bot: Bot): boolean => matchesKeptFiles(bot, read);

export function ownFiles(bot: Bot): OutputFile[] {
  const files = keptFilesBelow(bot, bot.at?.file.replace(/[^/]*$/, '') ?? '');
  return [...files.map(({ path, text }) => ({ path: PACKAGE + path, text })), keptRestoreGuide()];
}
