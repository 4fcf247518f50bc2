import { type Bot, finding, linked, type WriterContext } from '@botferry/core/adapter';
import { quote } from '../syntax/print-term.ts';
import { developerNameOf } from './developer-names.ts';
import { printVariable } from './print-declarations.ts';
import { isGreeting, printSubagents } from './print-subagents.ts';
import { printTextField, printWording } from './print-text.ts';
import { block, commentsOf, keptLines, ownData, type Printing, startPrinting } from './printing.ts';
import { settleKind } from './settle-kind.ts';

/** The locales that compiler 2.41.1 takes without a warning. The first for a language stands for it alone. */
const LOCALES = `ar bg ca cs da de el en_US en_AU en_GB es es_MX et fi fr fr_CA hi hr hu in it iw ja ko lt lv ms
nl_NL no pl pt_BR pt_PT ro ru sk sr sv th tl tr uk vi zh_CN zh_TW`;

const OLD_CODES = new Map([
  ['he', 'iw'],
  ['id', 'in'],
  ['nb', 'no'],
]);

/** Prints the `.agent` file of a bot that has been through the rewrites for this platform. */
export function printAgent(bot: Bot, context: WriterContext): string {
  const printing = startPrinting(bot, context);
  const own = ownData(printing, bot);
  const variables = bot.variables.filter(({ name }) => !printing.undeclared.has(name));
  const { config, kept } = settleKind(bot, context);
  const sections = [
    [...commentsOf(bot), ...block('config:', [...printNaming(printing), ...keptLines(printing, config)])],
    block('system:', printSystem(printing)),
    block('language:', [...printLocales(bot, context), ...keptLines(printing, own.language)]),
    block(
      'variables:',
      variables.flatMap((variable) => linked(variable, printVariable(printing, variable))),
    ),
    ...kept.map((text) => keptLines(printing, [text])),
    ...printSubagents(printing),
    commentsOf({ comments: own.footer }),
  ];
  return sections
    .filter((lines) => lines.length > 0)
    .map((lines) => `${lines.join('\n')}\n`)
    .join('\n');
}

function printNaming(printing: Printing): string[] {
  const { bot } = printing;
  const own = ownData(printing, bot);
  return [
    `${own.nameKey ?? 'developer_name'}: ${quote(developerNameOf(bot.name))}`,
    ...printWording('agent_label', bot.label),
    ...printWording(own.descriptionKey ?? 'description', bot.description),
  ];
}

function printSystem(printing: Printing): string[] {
  const { bot } = printing;
  const own = ownData(printing, bot);
  const greeting = bot.flows.find(isGreeting);
  const messages = [
    ...(greeting?.body.length
      ? [...commentsOf(greeting), ...printTextField(printing, 'welcome', greeting.body)]
      : []),
    ...keptLines(printing, own.messages),
  ];
  if (messages.length > 0 && !messages.some((line) => /^error\s*:/.test(line))) {
    messages.push('error: "Sorry, something went wrong. Please try again."');
  }
  return [
    ...(bot.instructions?.length ? printTextField(printing, 'instructions', bot.instructions) : []),
    ...block('messages:', messages),
    ...keptLines(printing, own.system),
  ];
}

function printLocales(bot: Bot, context: WriterContext): string[] {
  const locales = bot.languages.flatMap((language) => {
    const locale = context.samePlatform ? language.replaceAll('-', '_') : nearestLocale(language);
    if (locale !== undefined) return [locale];
    const message = `Agent Script lists no locale for \`${language}\`, so the \`language\` block leaves it out.`;
    const remedy = 'Its texts are still there. Check that Agentforce supports the language.';
    context.note(finding('warning', 'unlisted-locale', bot.at, message, remedy));
    return [];
  });
  const [first, ...others] = new Set(locales);
  return [
    ...printWording('default_locale', first),
    ...printWording('additional_locales', others.join(',') || undefined),
  ];
}

function nearestLocale(language: string): string | undefined {
  const [code = '', region = ''] = language.toLowerCase().split(/[-_]/);
  const base = OLD_CODES.get(code) ?? code;
  const options = LOCALES.split(/\s/).filter((locale) => locale.split('_')[0] === base);
  return options.find((locale) => locale === `${base}_${region.toUpperCase()}`) ?? options[0];
}
