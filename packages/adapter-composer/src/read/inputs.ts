import {
  type Ask,
  BLANK_PRINT,
  builtIn,
  type Expression,
  literal,
  local,
  not,
  type Statement,
  truthy,
} from '@botferry/core';
import { field, type JsonNode, kindOf, listField, textField } from '../syntax/json.ts';
import { type Choices, readChoices, withChoices } from './choices.ts';
import { canBeInterrupted, interrupt, tracksInterruptions } from './dispatch.ts';
import { readTest } from './expressions.ts';
import {
  all,
  any,
  below,
  calculate,
  choose,
  equal,
  firstOf,
  isConstant,
  isPresent,
  isType,
  keep,
  list,
  orElse,
  record,
  text,
  when,
} from './forms.ts';
import { formula } from './functions.ts';
import { turnVariable } from './memory.ts';
import {
  expressionProperty,
  flagProperty,
  messageProperty,
  placeField,
  syntaxOf,
  valueProperty,
  within,
} from './properties.ts';
import { type ActionReader, type Block, claim, leaveBehind } from './reading.ts';
import { recognize } from './recognizers.ts';
import { native } from './special-functions.ts';
import { markNumber, negate } from './swallow.ts';
import { perLanguage } from './templates.ts';

interface Input {
  node: JsonNode;
  block: Block;
  kind: string;
  target?: Expression;
  choices?: Choices;
}

const EXPECTS: Record<string, Ask['expects']> = {
  NumberInput: 'number',
  ConfirmInput: 'boolean',
  ChoiceInput: 'choice',
  DateTimeInput: 'date',
};
/** The editor writes the largest 32-bit number for "no limit". */
const NO_LIMIT = 2_147_483_647;
const answer = (): Expression => ({ kind: 'given', name: 'answer' });
const filled = (value: Expression): Expression =>
  value.kind === 'literal' ? literal(Boolean(value.value)) : truthy(value, 'scalar');

/** The first that is filled. Composer counts 0, false and empty text as missing. */
function firstFilled(...values: (Expression | undefined)[]): Expression {
  const [first = literal(), ...rest] = values.filter((value) => value !== undefined);
  return rest.reduce(
    (left, right) => ({ kind: 'logical', operator: 'or', left, right, rule: 'scalar' }),
    first,
  );
}

/** The value that the input makes of a candidate, or null. */
function recognition({ node, block, kind, choices }: Input, raw: Expression): Expression {
  const isText = raw.kind === 'given';
  const words = isText ? raw : text([raw], BLANK_PRINT);
  const unless = (type: string, read: Expression): Expression =>
    isText ? read : choose(isType(raw, type), raw, read);
  const format = textField(node, 'outputFormat') && field(node, 'outputFormat');
  const formatted = (
    value: Expression,
    read = (scope: Block) => valueProperty(format || undefined, scope),
  ): Expression =>
    format ? choose(isPresent(value), read({ ...block, candidate: value }), literal(null)) : value;
  if (kind === 'NumberInput') {
    const number = markNumber(unless('number', native('number', [words], builtIn('readNumber', words))));
    return formatted(number, (scope) => expressionProperty(format || undefined, scope, number));
  }
  if (kind === 'DateTimeInput') {
    const date = builtIn('readDate', words);
    const nearest = choose(
      isPresent(date),
      list([
        record([
          ['timex', date],
          ['type', literal('date')],
          ['value', date],
        ]),
      ]),
      literal(null),
    );
    return formatted(native('dateTime', [words], nearest));
  }
  if (choices && kind === 'ConfirmInput')
    return formatted(
      unless('boolean', native('confirmation', [words, choices.all], builtIn('readBoolean', words))),
    );
  if (choices) {
    const value = native(
      'choice',
      [words, choices.all, choices.options],
      builtIn('readChoice', words, choices.values),
    );
    return textField(node, 'outputFormat')?.toLowerCase() === 'index'
      ? choose(isPresent(value), builtIn('indexOf', choices.values, value), literal(null))
      : value;
  }
  const shown = format
    ? formula(
        "if(core.trim(shown ?? '') == '', raw, shown)",
        { raw, shown: valueProperty(format, { ...block, candidate: raw }) },
        block,
      )
    : raw;
  return isText ? shown : choose(isType(raw, 'string'), shown, literal(null));
}

function validity({ node, block, kind }: Input, candidate: Expression): Expression {
  if (kind === 'NumberInput' && !textField(node, 'outputFormat')) markNumber(candidate);
  return all(
    ...listField(node, 'validations')
      .filter((rule) => rule.value !== '')
      .map((rule) => readTest(syntaxOf(rule), within(rule, { ...block, candidate }), 'scalar')),
  );
}

/** The text of the first of these prompts that the input has, with its choices. An empty one gives way to the question. */
function promptOf(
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

/** The question as it is put after `raw` was made into `value`. */
function questionAfter(input: Input, raw: Expression, value: Expression): Expression {
  const candidate = orElse(value, raw);
  const question = promptOf(input, candidate, 'prompt') ?? literal('');
  const unrecognized = promptOf(input, raw, 'unrecognizedPrompt', 'invalidPrompt');
  const invalid = promptOf(input, value, 'invalidPrompt', 'unrecognizedPrompt');
  if (!unrecognized && !invalid) return question;
  const again =
    input.kind === 'TextInput'
      ? (promptOf(input, candidate, 'invalidPrompt', 'unrecognizedPrompt') ?? question)
      : choose(isPresent(value), invalid ?? question, unrecognized ?? question);
  return choose(filled(raw), again, question);
}

function exhaustion({ node, block, target }: Input): Statement[] {
  const value = field(node, 'defaultValue');
  if (!value || !target) return [];
  const response = field(node, 'defaultValueResponse');
  const said: Statement[] = response?.value
    ? [{ kind: 'say', text: messageProperty(response, block), at: response.at }]
    : [];
  return [...said, { kind: 'set', target, value: valueProperty(value, block, false), at: value.at }];
}

const clear = ({ target, node }: Input): Statement[] =>
  target ? [{ kind: 'clear', target, at: node.at, implied: true }] : [];
const offered = ({ node, block }: Input): Expression | undefined =>
  (field(node, 'value')?.value ?? '') === '' ? undefined : valueProperty(field(node, 'value'), block, false);
const temporary = ({ block }: Input, wish: string): Expression => local(claim(block.taken, wish));
const tracksMessage = ({ reading }: Block): boolean =>
  tracksInterruptions(reading) || reading.facts.used.has('turn.activityprocessed');
const useUpMessage = ({ block }: Input): Statement[] =>
  tracksMessage(block) ? [keep(turnVariable(block.reading, 'activityProcessed'), literal(true))] : [];

/** An input that nothing can interrupt is the model's `ask`, after a look at what is known already. */
function asAsk(input: Input, always: Expression, limit: number | undefined): Statement[] {
  const { node, block, kind, target, choices } = input;
  const { at } = node;
  const given = offered(input);
  const recognized = recognition(input, given ? firstFilled(given, answer()) : answer());
  const valid = validity(input, answer());
  const onMessage = recognize(block.reading, block.dialog);
  const ask: Ask = {
    kind: 'ask',
    question: promptOf(input, literal(), 'prompt'),
    target,
    expects: EXPECTS[kind] ?? 'text',
    choices: kind === 'ChoiceInput' ? choices?.values : undefined,
    recognize: recognized.kind === 'given' ? undefined : recognized,
    valid: isConstant(valid, true) ? undefined : { when: valid, at: field(node, 'validations')?.at },
    retry: promptOf(input, answer(), 'unrecognizedPrompt', 'invalidPrompt'),
    attempts: limit,
    exhausted: limit === undefined ? undefined : exhaustion(input),
    onMessage: onMessage.length > 0 && block.reading.facts.used.has('@') ? onMessage : undefined,
    at,
    assumes: choices ? ['text-channel'] : undefined,
  };
  if (ask.valid)
    ask.invalid =
      promptOf(input, answer(), 'invalidPrompt', 'unrecognizedPrompt') ?? (ask.retry && ask.question);
  if (isConstant(always, true) || !target) return [...clear(input), ask];
  const isPlainText = kind === 'TextInput' && !given && !ask.recognize && !ask.valid && !ask.retry;
  if (isPlainText)
    return when(
      any(always, not(isType(target, 'string')), equal(target, literal(''))),
      [...clear(input), ask],
      [],
      at,
    );
  const [raw, value] = [temporary(input, 'known'), temporary(input, 'value')];
  const question = questionAfter(input, raw, value);
  // Without a retry text the model repeats the question, which here may be one for the value that was known.
  const retry = ask.retry ?? (question.kind === 'conditional' ? ask.question : undefined);
  return [
    keep(raw, choose(always, literal(), firstFilled(target, given)), at),
    ...clear(input),
    keep(value, choose(filled(raw), recognition(input, raw), literal(null)), at),
    ...when(
      all(isPresent(value), validity(input, value)),
      [keep(target, value, at)],
      [{ ...ask, question, retry }],
      at,
    ),
  ];
}

/** An input that triggers can interrupt keeps its own count, since an interruption uses up no attempt. */
function asLoop(
  input: Input,
  always: Expression,
  limit: Expression | undefined,
  allowed: Expression,
): Statement[] {
  const { node, block, target } = input;
  const { reading, dialog } = block;
  const { at } = node;
  const [raw, value, message, interrupted, asked] = [
    'candidate',
    'value',
    'message',
    'interrupted',
    'asked',
  ].map((wish) => temporary(input, wish)) as [Expression, Expression, Expression, Expression, Expression];
  const stop: Statement = { kind: 'break', at };
  const valid = validity(input, value);
  const accept = {
    test: all(isPresent(value), valid),
    then: [...(target ? [keep(target, value, at)] : []), ...useUpMessage(input), stop],
    authored: isConstant(valid, true) ? undefined : field(node, 'validations')?.at,
  };
  const giveUp = limit
    ? [{ test: all(below(literal(0), asked), not(below(asked, limit))), then: [...exhaustion(input), stop] }]
    : [];
  const tracked = tracksInterruptions(reading)
    ? [
        keep(
          interrupted,
          all(interrupted, filled(orElse(turnVariable(reading, 'interrupted'), literal(true)))),
        ),
      ]
    : [];
  const usedUp = any(
    interrupted,
    tracksMessage(block) ? equal(turnVariable(reading, 'activityProcessed'), literal(true)) : literal(false),
  );
  const body: Statement[] = [
    ...clear(input),
    {
      kind: 'set',
      target: value,
      value: choose(filled(raw), recognition(input, raw), literal(null)),
      at,
      assumes: input.choices ? ['text-channel'] : undefined,
    },
    ...firstOf([accept, ...giveUp], [], at),
    ...(limit ? when(negate(interrupted), [keep(asked, calculate(asked, '+', literal(1)), at)], [], at) : []),
    {
      kind: 'ask',
      question: questionAfter(input, raw, value),
      target: message,
      expects: 'text',
      at,
      implied: true,
    },
    keep(interrupted, literal(false), at),
    ...recognize(reading, dialog),
    ...when(allowed, interrupt(reading, dialog, interrupted), [], at),
    ...tracked,
    keep(raw, firstFilled(target, offered(input), choose(usedUp, literal(), message)), at),
  ];
  return [
    keep(raw, choose(always, literal(), firstFilled(target, offered(input))), at),
    ...(limit ? [keep(asked, literal(0), at), keep(interrupted, literal(false), at)] : []),
    { kind: 'while', condition: { when: literal(true), at, implied: true }, body, at },
  ];
}

export const readInput: ActionReader = (node, block) => {
  const { reading, dialog } = block;
  const kind = kindOf(node);
  const target = placeField(node, 'property', block);
  if (target?.kind === 'unsupported') return [{ kind: 'evaluate', value: target, at: node.at }];
  const choices = kind === 'ChoiceInput' || kind === 'ConfirmInput' ? readChoices(node, block) : undefined;
  const input = { node, block, kind, target, choices };
  const always = flagProperty(field(node, 'alwaysPrompt'), block, false);
  if (!field(node, 'prompt')?.value) {
    const fail: Statement = {
      kind: 'fail',
      message: literal('Call to onRenderPrompt() returned a null activity for state missing.'),
      at: node.at,
    };
    const known = choose(always, literal(), firstFilled(target, offered(input)));
    return when(filled(known), target ? [keep(target, recognition(input, known))] : [], [fail], node.at);
  }
  const allowed = flagProperty(field(node, 'allowInterruptions'), block, true);
  const most = expressionProperty(field(node, 'maxTurnCount'), block, literal(NO_LIMIT));
  const fixed = most.kind === 'literal' ? Math.max(1, Number(most.value)) : undefined;
  const isSimple =
    reading.final && fixed !== undefined && (isConstant(allowed, false) || !canBeInterrupted(dialog));
  const body = isSimple
    ? [...asAsk(input, always, fixed < NO_LIMIT ? fixed : undefined), ...useUpMessage(input)]
    : asLoop(input, always, fixed === undefined || fixed < NO_LIMIT ? most : undefined, allowed);
  const last =
    target && reading.facts.used.has('turn.lastresult')
      ? [keep(turnVariable(reading, 'lastResult'), target)]
      : [];
  return [...(choices?.prepare ?? []), ...body, ...last];
};
