import { accessOf, type Bot, type JsonRecord, type RewriteContext } from '@botferry/core';
import { action, set } from './actions.ts';

// Composer forgets `turn.locale` with each turn, so a language that the bot chose is kept in the conversation.

export const LOCALE = 'turn.locale';
const CHOSEN = 'conversation.chosenLocale';

export function choosesLanguage(bot: Bot, source: Bot): boolean {
  const lasts = source.variables.some(({ role, lifetime }) => role === 'language' && lifetime !== 'turn');
  return lasts && bot.flows.some(({ body }) => accessOf(body).writes.has(LOCALE));
}

export const keepLanguage = (): JsonRecord => set(CHOSEN, `=${LOCALE}`);

/** Gives what runs first whenever an activity arrives. The host switches language by setting the same property. */
export function restoreLanguage({ correspondence }: RewriteContext): JsonRecord[] {
  correspondence.host.push({ source: { language: true }, target: { variable: [CHOSEN] } });
  correspondence.introduced.variables.push(CHOSEN);
  return [action('IfCondition', { condition: `${CHOSEN} != null`, actions: [set(LOCALE, `=${CHOSEN}`)] })];
}
