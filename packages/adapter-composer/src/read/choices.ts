import {
  type Ask,
  BLANK_PRINT,
  builtIn,
  type Expression,
  evaluate,
  isRecord,
  type Json,
  literal,
  literalText,
  local,
  recordOf,
  type Statement,
  type Value,
} from '@botferry/core/adapter';
import { parseChoiceSet, titleOf, valueOfChoice } from '../engines/choices.ts';
import { field, type JsonNode, kindOf, plain, textField } from '../syntax/json.ts';
import { parseLgText } from '../syntax/lg-text.ts';
import { choose, constant, equal, impliedSet, native, text } from './forms.ts';
import { callHelper, formula } from './functions.ts';
import { perLanguage } from './generators.ts';
import { expressionProperty, within } from './properties.ts';
import { type Block, claim, type Scope, unsupported } from './reading.ts';
import { readText } from './templates.ts';

/** By language: yes, no, "or", and the comma. */
const WORDS = new Map([
  ['en', ['Yes', 'No', 'or', ',']],
  ['es', ['Sí', 'No', 'o', ',']],
  ['nl', ['Ja', 'Nee', 'of', ',']],
  ['fr', ['Oui', 'Non', 'ou', ',']],
  ['de', ['Ja', 'Nein', 'oder', ',']],
  ['ja', ['はい', 'いいえ', 'または', '、']],
  ['pt', ['Sim', 'Não', 'ou', ',']],
  ['zh', ['是的', '不', '要么', '，']],
]);
const STYLES = ['none', 'auto', 'inline', 'list', 'suggestedaction', 'herocard'];

const wordsOf = (language = ''): string[] => WORDS.get(language.slice(0, 2)) ?? WORDS.get('en') ?? [];
const isTemplated = (node: JsonNode | undefined): node is JsonNode & { value: string } =>
  typeof node?.value === 'string' && node.value.trimStart().startsWith('${');
const generated = (node: JsonNode, scope: Scope): Expression =>
  readText(parseLgText(String(node.value)), within(node, scope));

function plainIfFixed(value: Expression): Json[] | Expression {
  const captions = value.kind === 'list' ? value.items.map(literalText) : [undefined];
  return captions.every((caption) => caption !== undefined) ? captions : value;
}

/** An input's choices in one language: plain data where they are fixed. */
function choicesIn(input: JsonNode, scope: Scope): Json[] | Expression {
  const isConfirm = kindOf(input) === 'ConfirmInput';
  const node = field(input, isConfirm ? 'confirmChoices' : 'choices');
  if (isTemplated(node)) {
    const value = generated(node, scope);
    return value.kind === 'literal' && value.value !== undefined
      ? (parseChoiceSet(value.value) as Json[])
      : value.kind === 'list'
        ? plainIfFixed(value)
        : native('choiceSet', [value], {
            nearest: value,
            differs:
              'The result needs the template to give a list. Composer also splits text at each | and parses JSON text.',
          });
  }
  if (textField(input, isConfirm ? 'confirmChoices' : 'choices'))
    return plainIfFixed(expressionProperty(node, scope, literal()));
  const fixed = node && plain(node);
  return Array.isArray(fixed) ? fixed : isConfirm ? wordsOf(scope.language).slice(0, 2) : [];
}

function optionsIn(input: JsonNode, scope: Scope): Record<string, Value> | undefined {
  const node = field(input, 'choiceOptions');
  const [, , or, comma] = wordsOf(node ? 'en' : scope.language);
  const usual = {
    inlineSeparator: `${comma} `,
    inlineOr: ` ${or} `,
    inlineOrMore: `${comma} ${or} `,
    includeNumbers: true,
  };
  if (!isTemplated(node))
    return typeof node?.value === 'string' ? undefined : { ...usual, ...(node && (plain(node) as object)) };
  const value = generated(node, scope);
  if (value.kind !== 'literal') return undefined;
  const [inlineSeparator, inlineOr, inlineOrMore, includeNumbers = true] = parseChoiceSet(value.value);
  return { inlineSeparator, inlineOr, inlineOrMore, includeNumbers };
}

const INLINE =
  "core.join(foreach(foreach(core.keys(titles), key, core.toNumber(key)), i, `${if(i == 0, ' ', if(i < core.size(titles) - 1, separator, if(i == 1, either, last)))}${if(numbered, `(${i + 1}) `, '')}${titles[i]}`), '')";
const LISTED =
  "`\n${core.join(foreach(foreach(core.keys(titles), key, core.toNumber(key)), i, `\n   ${if(numbered, `${i + 1}. `, '- ')}${titles[i]}`), '')}`";
const FITS = 'core.size(titles) <= 3 && all(titles, title, core.size(title) <= 20)';

export interface Choices {
  /** Computes those that are not fixed, once for the whole input. */
  prepare: Statement[];
  all: Expression;
  values: Expression;
  synonyms: NonNullable<Ask['synonyms']>;
  /** Whether the prompts show them in their text. */
  isListed: boolean;
  /** What follows the prompt, in the scope's language. */
  suffix(scope: Scope): Expression;
  options: Expression;
}

/** A button's title names its choice too. */
function otherWords(choice: Json): string[] {
  const synonyms = isRecord(choice) && Array.isArray(choice.synonyms) ? choice.synonyms.map(String) : [];
  return [titleOf(choice), ...synonyms].filter((word) => word !== valueOfChoice(choice));
}

export function readChoices(input: JsonNode, block: Block): Choices {
  let isFixed = true;
  const inEach = (shape: (choices: Json[]) => Json): Expression =>
    perLanguage(block, (scope) => {
      const choices = choicesIn(input, scope);
      isFixed &&= Array.isArray(choices);
      return Array.isArray(choices) ? constant(shape(choices)) : choices;
    });
  const synonyms = new Map<string, string[]>();
  const source = inEach((choices) => {
    for (const choice of choices) {
      const words = new Set([...(synonyms.get(valueOfChoice(choice)) ?? []), ...otherWords(choice)]);
      if (words.size > 0) synonyms.set(valueOfChoice(choice), [...words]);
    }
    return choices;
  });
  const held = isFixed ? source : local(claim(block.taken, 'choices'));
  const named = field(input, 'style')?.value ?? 'auto';
  const style = typeof named === 'number' ? STYLES[named] : String(named).toLowerCase();
  const isListed = style === 'auto' || style === 'inline' || style === 'list';
  const recognizerOptions = field(input, 'recognizerOptions');
  const choices: Choices = {
    prepare: isFixed ? [] : [impliedSet(held, source, input.at)],
    all: held,
    values: isFixed
      ? inEach((choices) => choices.map(valueOfChoice))
      : callHelper('choiceValues', [held], block),
    synonyms: [...synonyms].map(([choice, words]) => ({ choice, words })),
    isListed,
    options: expressionProperty(recognizerOptions, block, recordOf([])),
    suffix(scope) {
      const options = optionsIn(input, scope);
      if (!options || !STYLES.includes(style ?? ''))
        return unsupported(block.reading, input.at, 'A computed style or choiceOptions is not modelled.');
      if (!isListed) return literal('');
      const choices = choicesIn(input, scope);
      const word = (key: string): Expression => literal(String(options[key] ?? ''));
      const titles = Array.isArray(choices)
        ? constant(choices.map(titleOf))
        : callHelper('choiceTitles', [held], scope);
      const values = {
        titles,
        separator: word('inlineSeparator'),
        either: word('inlineOr'),
        last: word('inlineOrMore'),
        numbered: literal(Boolean(options.includeNumbers)),
      };
      const suffix = formula(
        style === 'auto' ? `if(${FITS}, ${INLINE}, ${LISTED})` : style === 'list' ? LISTED : INLINE,
        values,
        scope,
      );
      return Array.isArray(choices) ? literal(String(evaluate(suffix, {}))) : suffix;
    },
  };
  return kindOf(input) === 'ChoiceInput' && choices.values.kind === 'localized'
    ? asOffered(choices, input, block)
    : choices;
}

/** A `ChoiceInput` keeps the choices that it began with, also when the language changes. */
function asOffered(choices: Choices, { at }: JsonNode, block: Block): Choices {
  const [values, listing] = [local(claim(block.taken, 'choices')), local(claim(block.taken, 'listing'))];
  const inEach = (value: Expression): Expression[] =>
    value.kind === 'localized' ? value.options.map((option) => option.value) : [];
  const captions = inEach(choices.values);
  const all = inEach(choices.all).reduceRight((others, own, index) =>
    choose(equal(values, captions[index] ?? own), own, others),
  );
  return {
    ...choices,
    prepare: [
      impliedSet(values, choices.values, at),
      ...(choices.isListed ? [impliedSet(listing, perLanguage(block, choices.suffix), at)] : []),
    ],
    all,
    values,
    suffix: (scope) => (choices.isListed ? listing : choices.suffix(scope)),
  };
}

/** Whether the text is sure to have no blank at either end. */
function isTrim(value: Expression): boolean {
  if (value.kind === 'literal') return typeof value.value === 'string' && value.value === value.value.trim();
  if (value.kind === 'conditional') return isTrim(value.then) && isTrim(value.otherwise);
  if (value.kind === 'member') return value.object.kind === 'list' && value.object.items.every(isTrim);
  const [only, more] = value.kind === 'template' ? value.parts : [];
  return typeof only === 'object' && more === undefined && isTrim(only);
}

/** The prompt without the blanks at its ends, then the choices. */
export function withChoices(prompt: Expression, suffix: Expression): Expression {
  if (prompt.kind === 'literal') return text([String(prompt.value ?? '').trim(), suffix], BLANK_PRINT);
  const last = prompt.kind === 'template' ? prompt.parts.at(-1) : undefined;
  const needsNone = (typeof last === 'string' && /\S$/.test(last)) || isTrim(prompt);
  return text([needsNone ? prompt : builtIn('trim', prompt), suffix], BLANK_PRINT);
}
