import {
  type Ask,
  accessOf,
  BLANK_PRINT,
  conditional,
  copyOf,
  type Expression,
  empties,
  given,
  literal,
  type Output,
  type Printable,
  type Statement,
  sameTree,
  someExpression,
  storedBy,
  template,
  term,
} from '@botferry/core/adapter';
import { BOOLEAN, type FxType, NUMBER, TEXT } from '../powerfx/types.ts';
import type { Place } from './formulas.ts';
import {
  activity,
  conditionGroup,
  formula,
  type Line,
  node,
  place,
  property,
  type Sheet,
  setVariable,
} from './nodes.ts';
import { fixedCaptions, onlyBlanks } from './wrapped.ts';

const ENTITIES: Record<Exclude<Ask['expects'], 'choice'>, [string, FxType]> = {
  text: ['StringPrebuiltEntity', TEXT],
  number: ['NumberPrebuiltEntity', NUMBER],
  integer: ['NumberPrebuiltEntity', NUMBER],
  boolean: ['BooleanPrebuiltEntity', BOOLEAN],
  date: ['DatePrebuiltEntity', { kind: 'date' }],
};

/** A question has a limit, and this one stands for none. */
const ENDLESS = 1000;

const MESSAGE: Place = { text: 'System.Activity.Text', type: TEXT };

/** The entity, and the answer as it is read from the question's variable. */
function entityOf(sheet: Sheet, ask: Ask): { entity: Printable; answerIn(variable: string): Place } {
  const { expects, choices = literal([]), synonyms = [] } = ask;
  if (expects !== 'choice') {
    const [entity, type] = ENTITIES[expects];
    return { entity, answerIn: (text) => ({ text, type }) };
  }
  const captions = fixedCaptions(choices);
  if (captions) {
    const items = captions.map((id) => ({
      id,
      displayName: id,
      synonyms: synonyms.find(({ choice }) => choice === id)?.words,
    }));
    return {
      entity: { kind: 'EmbeddedEntity', definition: { kind: 'ClosedListEntity', items } },
      answerIn: (variable) => ({ text: `Text(${variable})`, type: TEXT }),
    };
  }
  const caption = template([{ kind: 'local', name: 'caption' }], BLANK_PRINT);
  const items = formula(sheet, ask, {
    kind: 'over',
    operation: 'map',
    list: choices,
    item: 'caption',
    body: caption,
  });
  return {
    entity: { kind: 'DynamicClosedListEntity', items },
    answerIn: (variable) => ({ text: variable, type: TEXT }),
  };
}

const quotesAnswer = (text: Expression | undefined): boolean =>
  !!text && someExpression(text, (part) => part.kind === 'given' && part.name === 'answer');

/** What the node itself does when the attempts run out, if it can do all of it: it says something, and stores a value. */
function defaultOf({ exhausted = [], target }: Ask): { said?: Output; store: Statement } | undefined {
  const [store, said, more] = exhausted.toReversed();
  const stores = store && target?.kind === 'variable' && storedBy(store) === target.name;
  if (!stores || more || (said && said.kind !== 'say')) return undefined;
  return { said, store };
}

/** The node keeps an answer that it refuses in its variable while it asks again. Nothing else sees that of a topic's own. */
function isUnseen(ask: Ask, name: string, { formulas }: Sheet): boolean {
  return formulas.spelt(name).startsWith('Topic.') && !accessOf([{ ...ask, exhausted: [] }]).reads.has(name);
}

/** A topic that only passes a message on must not interrupt, so then the others are named. */
function policyOf({ interruption }: Ask, { interrupters, prefix }: Sheet): Printable {
  if (!interruption) return { allowInterruption: false };
  const allowedInterruptTopics = interrupters?.map((topic) => `${prefix}.topic.${topic}`);
  return {
    allowInterruption: true,
    interruptionTopicListFilter: allowedInterruptTopics && {
      kind: 'IncludeSelectedTopics',
      allowedInterruptTopics,
    },
  };
}

export function printAsk(
  ask: Ask,
  sheet: Sheet,
  linesOf: (block: Statement[], sheet: Sheet) => Line[],
  /** The message before a question that has no words of its own. */
  opening?: Output,
): Line[] {
  const {
    expects,
    target,
    valid,
    attempts,
    question = opening?.text,
    retry = question,
    invalid = retry,
  } = ask;
  const name = target?.kind === 'variable' ? target.name : undefined;
  const { entity, answerIn } = entityOf(sheet, ask);
  const canFail = expects !== 'text' || valid !== undefined;
  const isLimited = canFail && attempts !== undefined;
  const wanted = name === undefined ? undefined : sheet.formulas.variable(name);
  const isDirect =
    name !== undefined &&
    (expects !== 'choice' ||
      !fixedCaptions(ask.choices ?? literal([])) ||
      sheet.formulas.holdsChoice(name)) &&
    wanted?.kind === answerIn('').type.kind &&
    (!isLimited || defaultOf(ask) !== undefined) &&
    ((expects === 'integer' ? isLimited : !valid) || isUnseen(ask, name, sheet));
  const { said, store: fallback } = (isDirect && isLimited && defaultOf(ask)) || {};
  const holder = name && sheet.formulas.spelt(name);
  const wish = name?.replace(/^.*\.|Answer$/g, '') ?? 'Last';
  const variable = isDirect && holder ? holder : `Topic.${sheet.fresh(`${wish}Reply`)}`;
  const seeing = (answer: Place): Sheet => ({
    ...sheet,
    givens: new Map([...sheet.givens, ['answer', answer]]),
  });
  const [answered, typed] = [seeing(answerIn(variable)), seeing(MESSAGE)];
  const say = (text: Expression | undefined, where: Sheet): Printable =>
    text ? activity(where, ask, text, text === question ? (ask.replies ?? opening?.replies) : undefined) : '';

  // No entity takes only whole numbers, so a fraction is refused as no answer.
  const isWhole = (): Expression => term`isInteger(${given('answer')})`;
  const test =
    expects === 'integer' ? (valid ? term`${isWhole()} && ${valid.when}` : isWhole()) : valid?.when;
  const asTyped = quotesAnswer(retry) ? question : retry;
  const refusal =
    expects !== 'integer' || !asTyped
      ? invalid
      : valid && invalid && invalid !== retry
        ? conditional(isWhole(), invalid, copyOf(asTyped))
        : retry;
  const repeats = Math.min(attempts ?? Infinity, ENDLESS + 1) - 1;
  if (ask.known) sheet.context.assume('skipping', ask);
  if (ask.interruption) sheet.context.assume('interruptions', ask);
  if (!question) sheet.context.assume('empty-prompt', ask);
  if (canFail && repeats > 2) sheet.context.assume('repeat-count', ask);
  const asked = node(
    sheet,
    opening ? { ...ask, comments: opening.comments } : ask,
    'Question',
    holder ?? '',
    {
      interruptionPolicy: policyOf(ask, sheet),
      alwaysPrompt: ask.known ? undefined : true,
      skipQuestionMode: ask.known && 'AlwaysSkipIfVariableHasValue',
      variable: place(sheet, variable),
      prompt: say(question, sheet),
      entity,
      repeatCount: canFail ? (repeats > 2 ? `=${repeats}` : repeats) : undefined,
      unrecognizedPrompt:
        expects !== 'text' && repeats > 0 && !sameTree(retry, question) ? say(retry, typed) : undefined,
      validation: test && formula(answered, valid ?? ask, test, 'condition'),
      invalidPrompt: test && repeats > 0 ? say(refusal, answered) : undefined,
      defaultValueResponse: said && activity(sheet, said, said.text, said.replies),
      defaultValue:
        fallback?.kind === 'set' && !empties(fallback)
          ? property(sheet, fallback, fallback.value, wanted)
          : canFail
            ? '=Blank()'
            : undefined,
    },
  );
  if (isDirect) return [asked];
  const store = (): Line[] =>
    holder === undefined
      ? []
      : [
          setVariable(
            sheet,
            { ...ask, comments: undefined },
            holder,
            formula(answered, ask, given('answer'), wanted),
          ),
        ];
  if (!isLimited || (onlyBlanks(ask) && wanted?.kind === answerIn('').type.kind)) return [asked, ...store()];
  if (!ask.exhausted?.length) {
    const given = { from: {}, condition: `=!IsBlank(${variable})`, actions: store };
    return holder ? [asked, conditionGroup(sheet, {}, [given])] : [asked];
  }
  const exhausted = {
    from: {},
    condition: `=IsBlank(${variable})`,
    actions: () => linesOf(ask.exhausted ?? [], sheet),
  };
  return [asked, conditionGroup(sheet, {}, [exhausted], store)];
}
