/** The constants that a bot's logic stores in, or compares with, what is sensitive. They belong in the bot's own files alone. */

import { traceSecrets } from '../analysis/secrets.ts';
import type { Bot, Variable } from '../model/bot.ts';
import { literal, member } from '../model/build.ts';
import type { Expression } from '../model/expression.ts';
import { oncePer } from '../model/maps.ts';
import type { Field } from '../model/node.ts';
import { hasStandIn } from '../model/stand-in.ts';
import { someExpression } from '../model/walk-expression.ts';
import { isFiller, isSensitiveName, isWord } from './names.ts';
import { type Constant, constantFinder, ITS_KEYS, type Located, logicOf, nameOfPlace } from './stores.ts';

/** What a variable starts as or is reset to gives nothing away. */
const isBlank = (text: string): boolean => isFiller(text) || text === '0';
const SEARCHES = new Set([
  'includes',
  'startsWith',
  'endsWith',
  'indexOf',
  'lastIndexOf',
  'has',
  'localeCompare',
]);

const isMarked = ({ sensitive, substitute }: Pick<Variable, 'sensitive' | 'substitute'>): boolean =>
  sensitive === true || substitute !== undefined;
const markedAmong = (slots: (Variable | Field)[]): Set<string> =>
  new Set(slots.filter(isMarked).map(({ name }) => name));
const fieldsOf = ({ records }: Bot): Field[] => records.flatMap(({ fields }) => fields);

export const sensitiveNames = (bot: Bot): Set<string> => markedAmong([...bot.variables, ...fieldsOf(bot)]);

/** Whether the author marked the place, or a record around it. */
export function sensitivePlaces(bot: Bot): (place: Expression) => boolean {
  const [names, fields] = [markedAmong(bot.variables), markedAmong(fieldsOf(bot))];
  const isSensitive = (place: Expression): boolean => {
    if (place.kind === 'variable') return names.has(place.name);
    if (place.kind === 'translation') return isSensitive(place.value);
    if (place.kind !== 'member') return false;
    return (place.key.kind === 'literal' && fields.has(String(place.key.value))) || isSensitive(place.object);
  };
  return isSensitive;
}

/** `pin - 1234 == 0` compares the pin with the number. */
const sidesOf = (node: Expression): Expression[] =>
  node.kind === 'arithmetic' && node.operator === '-' ? [node.left, node.right] : [node];

/** A pattern that only spells words out, as `^(open|sesame)$` does. One that describes a form gives nothing away. */
export function spelledWords(
  pattern: Expression | undefined,
): { word: string; opens: boolean; closes: boolean }[] {
  const source = pattern?.kind === 'literal' ? String(pattern.value) : '';
  const [, start, group, body, end] =
    /^(\^?)(\((?:\?:)?)?((?:[^\\^$.*+?()[\]{}]|\\[^\w|])+)\)?(\$?)$/.exec(source) ?? [];
  return (body?.split('|') ?? []).map((word, index, all) => ({
    word: word.replace(/\\(\W)/g, '$1'),
    // Without a group, each anchor belongs to the word beside it.
    opens: start === '^' && (group !== undefined || index === 0),
    closes: end === '$' && (group !== undefined || index === all.length - 1),
  }));
}

/** An escape, a class or a count; else a run of plain characters, less one that is repeated. */
const PATTERN_PART =
  /\\(?:[pPu]\{[^}]*\}|u....|x..|.)|\[(?:\\.|[^\]\\])*\]|\{[\d,]*\}|([\p{L}\d_]{3,})(?![*+?{])/gu;

/** The words within any pattern, such as `VIP` in `^VIP\d{4}$`. Every engine spells them alike. */
export function wordsInPattern(pattern: Expression | undefined): { word: string; start: number }[] {
  const source = pattern?.kind === 'literal' ? String(pattern.value) : '';
  return [...source.matchAll(PATTERN_PART)].flatMap(({ 1: word, index }) =>
    word ? { word, start: index } : [],
  );
}

function comparedIn(node: Expression, tests: ReadonlySet<string>): Expression[] {
  if (node.kind === 'equality' || node.kind === 'order') return [node.left, node.right].flatMap(sidesOf);
  if (node.kind === 'builtIn' && /^match(?:es)?$/.test(node.name)) {
    const spelled = spelledWords(node.args[1]);
    const words = spelled.length > 0 ? spelled : wordsInPattern(node.args[1]);
    return [...node.args.slice(0, 1), ...words.map(({ word }) => literal(word))];
  }
  if (node.kind === 'apply' && tests.has(node.name)) return node.args;
  if (node.kind === 'builtIn' && SEARCHES.has(node.name)) return node.args.slice(0, 2);
  return node.kind === 'native' ? node.args : [];
}

/** A variable called `password` is as good as marked, on a platform that has no marks. */
export function withEvidentMarks(bot: Bot): Bot {
  const marked = <T extends { name: string; sensitive?: boolean }>(slot: T): T =>
    isSensitiveName(slot.name) ? { ...slot, sensitive: true } : slot;
  return {
    ...bot,
    variables: bot.variables.map(marked),
    records: bot.records.map((record) => ({ ...record, fields: record.fields.map(marked) })),
  };
}

function find(plain: Bot): Constant[] {
  const bot = withEvidentMarks(plain);
  const slots = [...bot.variables, ...fieldsOf(bot), ...bot.actions.flatMap(({ outputs }) => outputs)];
  const fields = markedAmong(slots);
  if (fields.size === 0) return [];
  const logic = logicOf(bot);
  const isSensitive = sensitivePlaces(bot);
  const { shows } = traceSecrets(bot, ['sensitive', 'substitute']);
  const tests = new Set(
    bot.functions.flatMap(({ name, returns }) => (returns?.kind === 'boolean' ? name : [])),
  );
  const starts: Located[] = [];
  for (const { name, sandbox, at } of bot.variables)
    if (isSensitive({ kind: 'variable', name })) starts.push({ value: literal(sandbox), container: '', at });
  for (const located of logic.expressions) {
    const { value: node } = located;
    const add = (value: Expression): unknown => starts.push({ ...located, value });
    const compared = comparedIn(node, tests);
    const isSecret = (side: Expression): boolean => shows(side) || isSensitiveName(nameOfPlace(side));
    if (compared.some(isSecret))
      for (const side of compared) if (!shows(side) || isSensitive(side)) add(side);
    const [table, key] =
      node.kind === 'member'
        ? [node.object, node.key]
        : node.kind === 'builtIn' && node.name === 'has'
          ? node.args
          : [];
    // Much is made from a secret without being one, and a table's keys are everyday words.
    const namesSecret = (part: Expression): boolean =>
      isSensitive(part) || isSensitiveName(nameOfPlace(part));
    if (table && key && isSecret(key) && someExpression(key, namesSecret))
      add(member(table, ITS_KEYS, 'open'));
    if (node.kind === 'record') for (const { name, value } of node.fields) if (fields.has(name)) add(value);
    if (node.kind === 'script' && shows(node)) add({ ...node, bindings: [] });
  }
  const library = new Set(bot.functions.flatMap(({ name, implied }) => (implied ? `${name}()` : [])));
  const constantsOf = constantFinder(logic);
  const compared = starts.flatMap(constantsOf);
  // A name alone is too little reason to hide each word that a shared function or table might pass on to it.
  const hasMark = sensitivePlaces(plain);
  const stored = logic.stores
    .filter(({ place }) => isSensitive(place))
    .flatMap((store) =>
      constantsOf(store).filter(
        ({ value, isGuess }) => !isGuess || hasMark(store.place) || !isWord(String(value)),
      ),
    );
  return [...stored, ...compared].filter(({ value, container, isGuess }) => {
    const text = String(value).trim();
    return !isBlank(text) && !hasStandIn(text) && !(isShort(text) && (isGuess || library.has(container)));
  });
}

/** Such a value stands all over a page, so it is hidden only near the name of what is sensitive. */
export const isShort = (value: string | number): boolean => String(value).trim().length < 3;

/** The last word of each name that is marked, or as good as marked. */
export const sensitiveWords = (bot: Bot): string[] =>
  [...sensitiveNames(withEvidentMarks(bot))].map((name) => name.replace(/.*\./, ''));

export const sensitiveConstants = oncePer(find);
