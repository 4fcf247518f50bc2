import {
  builtIn,
  type Expression,
  finding,
  listOf,
  literal,
  local,
  member,
  recordOf,
  type Statement,
} from '@botferry/core/adapter';
import { field, type JsonNode, kindOf, listField, textField } from '../syntax/json.ts';
import { entityVariable, hasPlainEntities, suppliedEntity } from './entities.ts';
import { choose, equal, firstOf, impliedSet, isPresent, native, orElse, when } from './forms.ts';
import { lastMessage, roleVariable, turnVariable } from './memory.ts';
import { type Pattern, readPattern, spelt } from './patterns.ts';
import { type Dialog, leaveBehind, type Reading, remember, report, slipOf, unsupported } from './reading.ts';
import { priorityOf } from './triggers.ts';

type Part = 'intent' | 'score' | 'entities';

const isRegex = (recognizer: JsonNode): boolean => kindOf(recognizer) === 'RegexRecognizer';
export const isTrained = (recognizer: JsonNode): boolean =>
  !isRegex(recognizer) && !kindOf(recognizer).endsWith('EntityRecognizer');

export const recognizesEntities = (recognizer: JsonNode): boolean =>
  kindOf(recognizer).endsWith('EntityRecognizer') || listField(recognizer, 'entities').length > 0;

/** Without patterns anywhere, what the platform recognised is used as it comes. */
export function hasPatterns(reading: Reading): boolean {
  return remember(reading, 'has patterns', () =>
    [...reading.dialogs.values()].some((dialog) => !dialog.recognizers.every(isTrained)),
  );
}

function supplied(reading: Reading, part: Part): Expression {
  return roleVariable(
    reading,
    hasPatterns(reading) ? `turn.supplied.${part}` : `turn.recognized.${part}`,
    part === 'score' ? 'confidence' : part,
  );
}

function latest(reading: Reading, part: Part): Expression {
  reading.facts.used.add(`recognized ${part}`);
  return hasPatterns(reading) ? turnVariable(reading, `recognized.${part}`) : supplied(reading, part);
}

/** What triggers test. It is absent where Composer says `None`. */
export const latestIntent = (reading: Reading): Expression => latest(reading, 'intent');

/** The result of the latest recognition in this turn, for the author's logic. */
export function recognized(reading: Reading, part: Part): Expression {
  reading.facts.used.add('reads recognition');
  return latest(reading, part);
}

type IntentPattern = Pattern & { intent: string };

const patternNodes = ({ recognizers }: Dialog): JsonNode[] =>
  recognizers.filter(isRegex).flatMap((recognizer) => listField(recognizer, 'intents'));

function faultOf(reading: Reading, node: JsonNode): string | undefined {
  try {
    new RegExp(textField(node, 'pattern')?.replace(/^\(\?i\)/, '') ?? '');
    return undefined;
  } catch (error) {
    const reason = `${(error as Error).message}.`;
    const remedy = 'Write the pattern as JavaScript reads it.';
    report(reading, finding('error', 'syntax-error', field(node, 'pattern')?.at, reason, remedy));
    return reason;
  }
}

/** A pattern that cannot be parsed matches nothing, and is a manual item in the trigger that it leads to. */
export function faultyPatterns(reading: Reading, dialog: Dialog, event: string): Statement[] {
  return patternNodes(dialog).flatMap((node) => {
    const reason = event === `intent:${textField(node, 'intent')}` && faultOf(reading, node);
    return reason ? slipOf({ ...node, slip: { reason, at: field(node, 'pattern')?.at ?? node.at } }) : [];
  });
}

function patternsOf(reading: Reading, dialog: Dialog): IntentPattern[] {
  const patterns = patternNodes(dialog).flatMap((node): IntentPattern[] => {
    const intent = textField(node, 'intent')?.replace(/^#/, '').replaceAll(' ', '_');
    const source = textField(node, 'pattern')?.replace(/^\(\?i\)/, '');
    if (!intent || !source || faultOf(reading, node)) return [];
    return [{ intent, ...readPattern(source, 'i', reading, field(node, 'pattern')?.at ?? node.at) }];
  });
  // All matches score alike, so the priority of the intent's trigger decides, and then the order.
  const rank = ({ intent }: IntentPattern): number =>
    priorityOf(dialog.triggers.get(`intent:${intent}`)?.[0]?.node) ?? 0;
  return patterns.sort((a, b) => rank(a) - rank(b));
}

function entitiesOf(reading: Reading, dialog: Dialog, patterns: Pattern[]): Map<string, Expression> {
  const { used } = reading.facts;
  const message = orElse(lastMessage(reading), literal(''));
  const found = new Map<string, Expression>();
  for (const pattern of patterns) {
    const group = (text: Expression, index: number): Expression =>
      member(builtIn('match', text, ...spelt(pattern)), index, 'optional');
    for (const [name, index] of pattern.groups) {
      const before = found.get(name);
      if (used.has(`@@${name.toLowerCase()}`) || used.has('@*')) {
        const matches = orElse(builtIn('match', message, ...spelt(pattern, 'g')), listOf([]));
        const values: Expression = {
          kind: 'over',
          operation: 'map',
          list: matches,
          item: 'found',
          body: group(local('found'), index),
        };
        const present: Expression = {
          kind: 'over',
          operation: 'filter',
          list: values,
          item: 'found',
          body: isPresent(local('found')),
        };
        const joined = before ? builtIn('concat', orElse(before, listOf([])), present) : present;
        found.set(name, choose(equal(joined, listOf([])), literal(), joined));
      } else if (used.has(`@${name.toLowerCase()}`))
        found.set(name, before ? orElse(before, group(message, index)) : group(message, index));
    }
  }
  for (const node of dialog.recognizers.flatMap((recognizer) => [
    recognizer,
    ...listField(recognizer, 'entities'),
  ])) {
    const name = /^(\w+)EntityRecognizer$/.exec(kindOf(node))?.[1]?.toLowerCase();
    const entity = name === 'regex' ? textField(node, 'name') : name;
    if (!entity || ![...used].some((key) => key.startsWith(`@${entity.toLowerCase()}`))) continue;
    found.set(
      entity,
      name === 'number'
        ? native('numberEntities', [message])
        : unsupported(reading, node.at, `${kindOf(node)} is not modelled.`),
    );
  }
  return found;
}

/** Runs the dialog's recogniser on the latest message, as far as anything reads its result. */
export function recognize(reading: Reading, dialog: Dialog): Statement[] {
  const trained = dialog.recognizers.find(isTrained);
  if (trained) leaveBehind(reading, 'A trained recogniser', trained.at);
  if (!hasPatterns(reading)) return [];
  const { at } = dialog.node;
  const parts = (['intent', 'score', 'entities'] as const).filter(
    (part) =>
      reading.facts.used.has(`recognized ${part}`) && !(part === 'entities' && hasPlainEntities(reading)),
  );
  const store = (part: Part, value: Expression): Statement[] => [
    impliedSet(latest(reading, part), value, at),
  ];
  const patterns = patternsOf(reading, dialog);
  const message = (): Expression => orElse(lastMessage(reading), literal(''));
  const matched = parts.flatMap((part) => {
    const fallback = store(part, trained ? supplied(reading, part) : literal());
    if (part === 'entities' && (patterns.length > 0 || !trained))
      return store(part, recordOf([...entitiesOf(reading, dialog, patterns)]));
    if (part !== 'intent') return fallback;
    const cases = patterns
      .filter(({ intent }) => intent !== 'None')
      .map((pattern) => ({
        test: builtIn('matches', message(), ...spelt(pattern)),
        then: store(part, literal(pattern.intent)),
      }));
    return firstOf(cases, fallback, at);
  });
  const names = hasPlainEntities(reading) ? [...(reading.facts.keys.get('@')?.values() ?? [])] : [];
  const storeEntities = (valueFor: (name: string) => Expression): Statement[] =>
    names.map((name) => impliedSet(entityVariable(reading, name), valueFor(name), at));
  const found = new Map(
    [...entitiesOf(reading, dialog, patterns)].map(([name, value]) => [name.toLowerCase(), value]),
  );
  const own = (name: string): Expression => {
    const value = found.get(name.toLowerCase()) ?? literal();
    return value.kind === 'native' ? member(value, 0, 'optional') : value;
  };
  const fromPlatform = (name: string): Expression => suppliedEntity(reading, name);
  matched.push(...storeEntities(patterns.length > 0 || !trained ? own : fromPlatform));
  if (!reading.takesCards || trained || !field(dialog.node, 'recognizer')?.value) return matched;
  return when(
    equal(message(), literal('')),
    [...parts.flatMap((part) => store(part, supplied(reading, part))), ...storeEntities(fromPlatform)],
    matched,
    at,
  );
}
