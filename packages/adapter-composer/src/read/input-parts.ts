import {
  type Expression,
  literal,
  local,
  pathOf,
  rootOf,
  type Statement,
  truthy,
  type Wording,
} from '@botferry/core/adapter';
import { field, type JsonNode, listField } from '../syntax/json.ts';
import { type Choices, withChoices } from './choices.ts';
import { tracksInterruptions } from './dispatch.ts';
import { readTest } from './expressions.ts';
import { all, choose, impliedSet, isConstant, orElse } from './forms.ts';
import { perLanguage } from './generators.ts';
import { turnVariable } from './memory.ts';
import { checkValidation } from './mistakes.ts';
import { emptyTestHolds, messageProperty, syntaxOf, valueProperty, within } from './properties.ts';
import { type Block, claim, leaveBehind, remember } from './reading.ts';

export interface Input {
  node: JsonNode;
  block: Block;
  kind: string;
  target?: Expression;
  choices?: Choices;
  replies?: Wording[];
  /** Whatever it finds in memory is an answer as it stands. */
  holdsAnswer: boolean;
}

export const filled = (value: Expression): Expression =>
  value.kind === 'literal' ? literal(Boolean(value.value)) : truthy(value, 'scalar');

/** The first that is filled. Composer counts 0, false and empty text as missing. */
export function firstFilled(...values: (Expression | undefined)[]): Expression {
  const [first = literal(), ...rest] = values.filter((value) => value !== undefined);
  return rest.reduce(
    (left, right) => ({ kind: 'logical', operator: 'or', left, right, rule: 'scalar' }),
    first,
  );
}

export const clearProperty = ({ target, node }: Input): Statement[] =>
  target ? [{ kind: 'clear', target, at: node.at, implied: true }] : [];
export const offered = ({ node, block }: Pick<Input, 'node' | 'block'>): Expression | undefined =>
  (field(node, 'value')?.value ?? '') === '' ? undefined : valueProperty(field(node, 'value'), block, false);
export const tracksMessage = ({ reading }: Block): boolean =>
  tracksInterruptions(reading) || reading.facts.used.has('turn.activityprocessed');
export const showsCount = ({ reading, dialog }: Block): boolean =>
  reading.facts.used.has(`turn count ${dialog.name}`);
export const useUpMessage = ({ block }: Input): Statement[] =>
  tracksMessage(block) ? [impliedSet(turnVariable(block.reading, 'activityProcessed'), literal(true))] : [];

function nameOf(place: Expression): string {
  const root = rootOf(place);
  return pathOf(place)?.join('.') ?? ('name' in root ? root.name : '');
}

/** A local that is named after the input's property. */
export function temporary({ block, target }: Input, wish: string): Expression {
  const subject = target && nameOf(target).split('.').at(-1);
  return local(claim(block.taken, subject ? `${subject}_${wish}` : wish));
}

/** A saved conversation names the question that it waits at, so the id must not depend on the local that takes the answer. */
export function askId({ block }: Input, subject: Expression | string | undefined): string {
  const name = typeof subject === 'object' ? nameOf(subject) : subject;
  const base = `${block.flow}/ask${name === undefined ? '' : `:${name}`}`;
  const uses = remember(block.reading, `id ${base}`, () => ({ count: 0 }));
  return ++uses.count === 1 ? base : `${base}#${uses.count}`;
}

export function validity({ node, block, target }: Input, candidate: Expression): Expression {
  return all(
    ...listField(node, 'validations').map((rule) => {
      if (rule.value === '' || rule.value === '=') return literal(emptyTestHolds(rule, block));
      const test = readTest(syntaxOf(rule), within(rule, { ...block, candidate }), 'scalar');
      checkValidation(test, target, block, rule.at);
      return test;
    }),
  );
}

/** The text of the first of these prompts that the input has, with its choices. An empty one gives way to the question. */
export function promptOf(
  { node, block, choices }: Input,
  candidate: Expression,
  ...keys: string[]
): Expression | undefined {
  const source = keys.map((key) => field(node, key)).find((found) => found !== undefined);
  if (!source?.value) return undefined;
  return perLanguage({ ...block, candidate }, (scope) => {
    const prompt = messageProperty(source, scope);
    if (prompt.kind === 'literal' && prompt.value === undefined)
      leaveBehind(block.reading, 'A prompt that is only a card', source.at);
    return choices ? withChoices(prompt, choices.suffix(scope)) : orElse(prompt, literal(''));
  });
}

/** What came of the latest look at memory or at a message. */
interface Attempt {
  answer: { isThere: Expression; stored: Expression };
  /** Where there is no answer: whether there was something to make out, and what it was. */
  missed: Expression;
  words: Expression;
}

/** The question as it is put after an attempt that gave no valid answer. */
export function questionAfter(input: Input, { answer, missed, words }: Attempt): Expression {
  const mayBeInvalid = !isConstant(validity(input, answer.stored), true);
  const candidate = mayBeInvalid ? choose(answer.isThere, answer.stored, words) : words;
  const question = promptOf(input, candidate, 'prompt') ?? literal('');
  const keys = ['invalidPrompt', 'unrecognizedPrompt'];
  const invalid = mayBeInvalid ? promptOf(input, answer.stored, ...keys) : undefined;
  // What is no text is an invalid text.
  const unrecognized = promptOf(input, words, ...(input.kind === 'TextInput' ? keys : [...keys].reverse()));
  if (!unrecognized && !invalid) return question;
  const unanswered = unrecognized ? choose(missed, unrecognized, question) : question;
  return mayBeInvalid ? choose(answer.isThere, invalid ?? question, unanswered) : unanswered;
}

export function exhaustion({ node, block, target }: Input): Statement[] {
  const value = field(node, 'defaultValue');
  if (!value || !target) return [];
  const response = field(node, 'defaultValueResponse');
  const said: Statement[] = response?.value
    ? [{ kind: 'say', text: messageProperty(response, block), at: response.at }]
    : [];
  return [...said, { kind: 'set', target, value: valueProperty(value, block, false), at: value.at }];
}
