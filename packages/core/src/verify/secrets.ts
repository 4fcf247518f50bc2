/** Keeps sensitive values out of what verification shows and saves. */

import { valueAt } from '../expression/members.ts';
import { isRecord, type Value } from '../expression/value.ts';
import type { Bot } from '../model/bot.ts';
import { escapePattern } from '../model/escape-pattern.ts';
import type { Field } from '../model/node.ts';
import type { Observer } from '../runtime/world.ts';
import type { Outside, ScenarioConversation, Turn } from '../scenario/scenario.ts';
import type { Mismatch, PlayedTurn } from './compare.ts';

export const HIDDEN = '[sensitive]';

/** Shorter values are too common to look for inside other text. */
const MIN_PART = 3;

type Marked = Pick<Field, 'name' | 'type' | 'sensitive' | 'hidden'> & { substitute?: string };

export const isSecret = ({ sensitive, hidden, substitute }: Marked): boolean =>
  sensitive === true || hidden === true || substitute !== undefined;

export function mapLeaves(value: Value, change: (leaf: string | number) => Value): Value {
  if (typeof value === 'string' || typeof value === 'number') return change(value);
  if (Array.isArray(value)) return value.map((item) => mapLeaves(item, change));
  return isRecord(value)
    ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapLeaves(item, change)]))
    : value;
}

export function hasSecrets({ variables, records, actions }: Bot): boolean {
  return [
    ...variables,
    ...records.flatMap(({ fields }) => fields),
    ...actions.flatMap(({ inputs, outputs }) => [...inputs, ...outputs]),
  ].some(isSecret);
}

export interface SecretFinder {
  /** Sees values that do not last until a turn's end. */
  observer: Observer;
  /** Gives, as text, every value that stood in a sensitive place while the conversation was played. */
  found(script: ScenarioConversation, turns: Pick<PlayedTurn, 'calls' | 'variables'>[]): string[];
}

export function createSecretFinder(bot: Bot): SecretFinder {
  const secrets = new Set<string>();
  const records = new Map(bot.records.map(({ name, fields }) => [name, fields]));
  const variables = new Map(bot.variables.map((variable) => [variable.name, variable]));
  const within = (record: Value, fields: Marked[] = []): void => {
    if (Array.isArray(record)) for (const item of record) within(item, fields);
    else if (isRecord(record))
      for (const field of fields) note(valueAt(record, field.name.split('.')), field);
  };
  const note = (value: Value, field: Marked | undefined): void => {
    if (field && isSecret(field)) mapLeaves(value, (leaf) => void secrets.add(String(leaf).trim()));
    else if (field) within(value, records.get((field.type.of ?? field.type).record ?? ''));
  };
  return {
    observer: { wrote: (name, _by, _before, after) => note(after, variables.get(name)) },
    found: (script, turns) => {
      for (const { name, outputs, inputs } of bot.actions) {
        for (const { actions } of [script, ...script.turns]) {
          const answer = valueAt(actions, [name]);
          within(valueAt(answer, ['$sequence']) ?? answer, outputs);
        }
        for (const call of turns.flatMap(({ calls }) => calls))
          if (call.action === name) within(call.inputs, inputs);
      }
      for (const turn of turns) within(turn.variables, bot.variables);
      secrets.delete('');
      return [...secrets];
    },
  };
}

/** A quick look, turn by turn, for what may be a leak. `leakFinder` decides. */
export interface LeakWatch {
  /** The latest secrets of a conversation, after a turn whose `variables` hold those that changed. */
  held(before: string[], turn: Turn, played: PlayedTurn): string[];
  shows(secrets: string[], actual: PlayedTurn): boolean;
}

const MAX_HELD = 50;

export function createLeakWatch(bot: Bot): LeakWatch | undefined {
  if (!hasSecrets(bot)) return undefined;
  const mayHold = (field: Marked): boolean =>
    isSecret(field) || (field.type.of ?? field.type).record !== undefined;
  const guarded = {
    ...bot,
    variables: bot.variables.filter(mayHold),
    actions: bot.actions.filter(({ inputs, outputs }) => [...inputs, ...outputs].some(mayHold)),
  };
  return {
    held: (before, turn, played) => {
      const found = createSecretFinder(guarded).found({ name: '', turns: [turn] }, [played]);
      return [...new Set([...before, ...found.filter((secret) => secret.length > MIN_PART)])].slice(
        -MAX_HELD,
      );
    },
    shows: (secrets, { relayed = [] }) =>
      secrets.length > 0 &&
      relayed.some((lines) => lines().some((line) => secrets.some((secret) => line.includes(secret)))),
  };
}

type LeakFinder = (
  expected: PlayedTurn[],
  actual: PlayedTurn[],
  script: ScenarioConversation,
) => Mismatch | undefined;

/** Finds a sensitive value or a hidden one in the lines that the conversion added to a prompt, where the source has none to compare it with. */
export function leakFinder(bot: Bot): LeakFinder {
  if (!hasSecrets(bot)) return () => undefined;
  const fixedText = JSON.stringify(bot);
  // A scenario answers an action by its name, so an output that one of its definitions shows is no leak.
  const shown = new Set(
    bot.actions.flatMap(({ name, outputs }) =>
      outputs.flatMap((field) => (isSecret(field) ? [] : `${name}.${field.name}`)),
    ),
  );
  const actions = bot.actions.map((action) => ({
    ...action,
    outputs: action.outputs.filter((field) => !isSecret(field) || !shown.has(`${action.name}.${field.name}`)),
  }));
  return (expected, actual, script) => {
    if (!actual.some(({ relayed }) => relayed?.length)) return undefined;
    const supplied = JSON.stringify(script);
    const added = actual.map(({ relayed = [] }) => relayed.flatMap((lines) => lines()));
    for (const secret of createSecretFinder({ ...bot, actions }).found(script, expected)) {
      const turn = added.findIndex((lines) => lines.some((line) => line.includes(secret)));
      // Only a value that came in once, and is no word of the bot's own, must have come from the sensitive place.
      if (
        turn < 0 ||
        secret.length <= MIN_PART ||
        fixedText.includes(secret) ||
        supplied.split(secret).length !== 2
      )
        continue;
      // It may have been copied there from a variable that is free to be shown.
      if (
        bot.variables.some(
          (node) => !isSecret(node) && valueAt(expected[turn]?.variables, [node.name]) === secret,
        )
      )
        continue;
      const line = added[turn]?.find((text) => text.includes(secret));
      return { turn, aspect: 'prompt', subject: [], expected: undefined, actual: line };
    }
    return undefined;
  };
}

/** Gives a copy of a value with each secret in it replaced, whatever its case. */
export function replaceSecrets(
  value: Value,
  secrets: string[],
  replacement: (secret: string) => string,
): Value {
  const parts = secrets.filter((secret) => secret.length >= MIN_PART).sort((a, b) => b.length - a.length);
  const pattern = new RegExp(parts.map(escapePattern).join('|'), 'giu');
  return mapLeaves(value, (leaf) => {
    const text = String(leaf);
    const whole = secrets.includes(text.trim());
    const replaced = whole ? replacement(text) : parts.length > 0 ? text.replace(pattern, replacement) : text;
    return replaced === text
      ? leaf
      : typeof leaf === 'number' && !Number.isNaN(Number(replaced))
        ? Number(replaced)
        : replaced;
  });
}

/** Text of the same form, which passes the same checks of length and pattern. */
function standIn(secret: string): string {
  if (/^\d{4}-\d\d-\d\d/.test(secret))
    return `${secret.startsWith('2001') ? '2002' : '2001'}-01-01${secret.slice(10)}`;
  const masked = (digit: string, letter: string): string =>
    secret.replace(/[\p{L}\p{N}]/gu, (character) =>
      /\p{N}/u.test(character)
        ? digit
        : character === character.toLowerCase()
          ? letter
          : letter.toUpperCase(),
    );
  return masked('1', 'x') === secret ? masked('2', 'y') : masked('1', 'x');
}

/** The conversation with a stand-in for each secret. Names of tools, intents and the like are left alone. */
export const disguise = (script: ScenarioConversation, secrets: string[]): ScenarioConversation =>
  mapScripted(script, (value) => disguiseValue(value, secrets));

export const disguiseValue = (value: Value, secrets: string[]): Value =>
  replaceSecrets(value, secrets, standIn);

/** Changes all that the user, the host, the actions and the language model supply. */
export function mapScripted(
  script: ScenarioConversation,
  change: (value: Value) => Value,
): ScenarioConversation {
  const within = <T extends object>(node: T, keys: (keyof T)[]): T => ({
    ...node,
    ...Object.fromEntries(keys.filter((key) => key in node).map((key) => [key, change(node[key] as Value)])),
  });
  const outside: (keyof Outside)[] = ['host', 'variables', 'actions'];
  const turns = script.turns.map((turn) => ({
    ...within(turn, [...outside, 'user', 'value', 'entities', 'answer']),
    ...(turn.model && { model: turn.model.map((decision) => within(decision, ['set', 'with', 'reply'])) }),
  }));
  return { ...within(script, [...outside, 'name']), turns };
}
