import {
  type Bot,
  fileNameFor,
  type Json,
  type JsonRecord,
  type OutputFile,
  printJson,
} from '@botferry/core/adapter';
import { claim } from '../read/reading.ts';
import { action } from './actions.ts';

// The files around the dialogs, as the designer and the runtimes look for them.

export const json = (path: string, value: Json): OutputFile => ({
  path,
  text: printJson(value),
});

/** The designer finds a language's files by its very spelling. */
const localeOf = (language: string): string => fileNameFor(language.toLowerCase());

/** The designer takes only such names for a dialog, and the root is named after the bot. */
export function projectName({ name, flows }: Bot): string {
  const plain = fileNameFor(
    name
      .normalize('NFD')
      .replace(/\p{M}/gu, '')
      .replace(/[^\w-]+/g, '_'),
  );
  const taken = new Set(['common', 'calc', ...flows.map((flow) => flow.name.toLowerCase())]);
  return claim(taken, /^[A-Za-z]/.test(plain) ? plain : `Bot_${plain}`);
}

export function lgFile(folder: string, name: string, language: string, texts: string[]): OutputFile {
  const locale = localeOf(language);
  const imports = `[import](common.lg)\n${texts.some((text) => text.includes('calc.')) ? '[calc](calc.lg) as calc\n' : ''}`;
  return {
    path: `${folder}language-generation/${locale}/${name}.${locale}.lg`,
    text: name === 'common' ? '> Templates that all dialogs share.\n' : [imports, ...texts].join('\n'),
  };
}

/** Braces would mark an entity, and can be escaped. Brackets and bars would make a pattern or a link to a file, and cannot. */
const utterance = (text: string): string =>
  text
    .replace(/[\s[\]|\\]+/g, ' ')
    .replace(/[{}]/g, '\\$&')
    .trim();

/** The designer adds no trigger of any kind to a dialog that lacks this file. */
export function luFile(
  folder: string,
  name: string,
  language: string,
  intents = new Map<string, string[]>(),
): OutputFile {
  const locale = localeOf(language);
  const path = `${folder}language-understanding/${locale}/${name}.${locale}.lu`;
  if (intents.size === 0) return { path, text: '> This dialog has no intents.\n' };
  const sections = [...intents].map(([intent, phrases]) => {
    const lines = phrases.map(utterance).flatMap((text) => (text ? [`- ${text}\n`] : []));
    return `# ${intent.replace(/\s/g, ' ')}\n${lines.join('') || '> Add training phrases here.\n'}`;
  });
  const isBlank = [...intents.values()].every((phrases) => phrases.length === 0);
  return { path, text: sections.join('\n'), ...(isBlank && { stub: true }) };
}

export const recognizerFile = (name: string): OutputFile => ({
  ...json(`recognizers/${name}.lu.qna.dialog`, action('CrossTrainedRecognizerSet', { recognizers: [] })),
  stub: true,
});

export function settingsFile(name: string, languages: string[], own: JsonRecord): OutputFile {
  const locales = languages.map(localeOf);
  const [first = ''] = locales;
  const settings = {
    // Without this key the designer migrates the project, and keeps only the settings that it knows.
    runtime: {
      key: 'adaptive-runtime-dotnet-webapp',
      customRuntime: true,
      path: '../',
      command: `dotnet run --project ${name}.csproj`,
    },
    defaultRootDialog: `${name}.dialog`,
    // The designer reads the one, and the runtimes the other.
    defaultLanguage: first,
    defaultLocale: first,
    languages: locales,
    // The designer takes these for granted, or writes the file again to add them.
    customFunctions: [],
    luis: { name, endpoint: '', authoringEndpoint: '', defaultLanguage: first, environment: 'composer' },
    qna: {},
    publishTargets: [],
    skillConfiguration: {},
    ...own,
  };
  return { ...json('settings/appsettings.json', settings), stub: true };
}
