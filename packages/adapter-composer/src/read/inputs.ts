import {
  type Ask,
  type Expression,
  literal,
  local,
  type Statement,
  sameTree,
  someExpression,
} from '@botferry/core/adapter';
import { dottedName } from '../syntax/expression.ts';
import { field, kindOf, textField } from '../syntax/json.ts';
import { ANSWER, answerIn, attachedFiles, storedValue, understanding } from './answers.ts';
import { readChoices } from './choices.ts';
import { canBeInterrupted, takesMessages } from './dispatch.ts';
import { entityType } from './entities.ts';
import { all, choose, impliedSet, isConstant, isType, when } from './forms.ts';
import { asLoop, reads } from './input-loop.ts';
import {
  askId,
  clearProperty,
  exhaustion,
  filled,
  firstFilled,
  type Input,
  offered,
  promptOf,
  showsCount,
  temporary,
  tracksMessage,
  useUpMessage,
  validity,
} from './input-parts.ts';
import { turnVariable } from './memory.ts';
import { expressionProperty, flagProperty, placeField, syntaxOf } from './properties.ts';
import { type ActionReader, claim } from './reading.ts';
import { hasPatterns, recognize } from './recognizers.ts';
import { repliesOf } from './replies.ts';
import { holdsOnlyAnswers, startsEmpty } from './stores.ts';

/** The editor writes the largest 32-bit number for "no limit". */
const NO_LIMIT = 2_147_483_647;

/** The input's settings, as expressions. */
interface Settings {
  always: Expression;
  /** When a trigger may interrupt it. Nothing if none ever can. */
  allowed?: Expression;
  attempts?: number;
}

/** The first that is filled, else null. */
const knownIn = (values: Expression[]): Expression =>
  values.reduceRight((others, value) => choose(filled(value), value, others), literal(null));

/** An input's `value` while it waits, when its property is empty. */
const without = (target: Expression | undefined, value: Expression): Expression =>
  value.kind === 'coalesce' && target && sameTree(value.right, target) ? value.left : value;

/** Whether the input's `value` is an entity that nothing finds in the message that answers. */
function staysEmpty(given: Expression, { block: { reading, dialog } }: Input): boolean {
  const isEntity = (node: Expression): boolean =>
    node.kind === 'coalesce' || (node.kind === 'variable' && entityType(reading, node.name) !== undefined);
  return (
    hasPatterns(reading) &&
    dialog.recognizers.length === 0 &&
    !someExpression(given, (node) => !isEntity(node))
  );
}

/** The dialog's patterns run on each answer. Where the message is always offered, that sees to it. */
function recognition(
  { block: { reading, dialog } }: Input,
  allowed: Expression | undefined,
): Statement[] | undefined {
  const isOffered = allowed && isConstant(allowed, true) && takesMessages(dialog);
  const isRead = dialog.recognizers.length > 0 && reading.facts.used.has('reads recognition');
  const statements = isRead && !isOffered ? recognize(reading, dialog) : [];
  return statements.length > 0 ? statements : undefined;
}

function asAsk(input: Input, id: string, { always, allowed, attempts }: Settings): Statement[] {
  const { node, block, kind, target, choices, holdsAnswer } = input;
  const { at } = node;
  const given = offered(input);
  const held = target && !startsEmpty(target, block) ? target : undefined;
  const clearing = held ? clearProperty(input) : [];
  const sources = [held, given].filter((source) => source !== undefined);
  const looks = sources.length > 0 && (allowed !== undefined || !isConstant(always, true));
  // Composer stores all that it reads in the words for a date, and the question clears the property that holds them.
  const words =
    kind === 'DateTimeInput' && held && !isConstant(always, true) ? temporary(input, 'words') : undefined;
  const stored = storedValue(
    input,
    ANSWER,
    [words, given].filter((source) => source !== undefined),
  );
  const isText = kind === 'TextInput';
  const prefers = isText && given && (allowed !== undefined || !staysEmpty(given, input));
  const authored = validity(input, stored);
  const mayBeNoText = prefers && !holdsAnswer ? isType(ANSWER, 'string') : literal(true);
  // A card's button sends a message without text.
  const mayBeBlank = isText && block.reading.takesCards;
  const valid = all(mayBeBlank ? filled(ANSWER) : literal(true), mayBeNoText, authored);
  const question = promptOf(input, literal(), 'prompt');
  const keys = ['unrecognizedPrompt', 'invalidPrompt'];
  const retry = promptOf(input, ANSWER, ...(isText ? keys.toReversed() : keys));
  const ask: Ask = {
    kind: 'ask',
    id,
    question,
    replies: input.replies,
    target,
    ...understanding(input, given),
    recognize: kind === 'AttachmentInput' ? attachedFiles(input) : undefined,
    preferred: prefers ? knownIn([without(target, given)]) : undefined,
    format: stored === ANSWER ? undefined : stored,
    retry: !isText || (looks && !holdsAnswer) ? retry : undefined,
    attempts,
    exhausted: attempts === undefined ? undefined : exhaustion(input),
    onMessage: recognition(input, allowed),
    interruption: allowed && { when: isConstant(allowed, true) ? undefined : allowed, spendsLast: true },
    at,
    assumes: choices ? ['text-channel'] : isText && !mayBeBlank ? ['no-empty-message'] : undefined,
  };
  if (!isConstant(valid, true)) {
    ask.valid = {
      when: valid,
      at: field(node, 'validations')?.at,
      implied: isConstant(authored, true) || undefined,
    };
    const shown = isConstant(mayBeNoText, true) ? stored : choose(mayBeNoText, stored, ANSWER);
    const invalid = promptOf(input, shown, ...keys.toReversed());
    ask.invalid =
      invalid && question && mayBeBlank
        ? choose(filled(ANSWER), invalid, question)
        : (invalid ?? (ask.retry && question));
  }
  // Any message answers such a question.
  if (isText && !ask.valid && attempts !== 1 && !ask.exhausted?.length)
    ask.attempts = ask.exhausted = undefined;
  if (!looks) return [...clearing, ask];
  // With nothing else to look at, an empty property is all that `alwaysPrompt` needs.
  const isCleared = isConstant(always, true) && !given;
  ask.known = {
    value: knownIn(sources),
    read: holdsAnswer ? undefined : answerIn(input, ANSWER),
    unless: isCleared || isConstant(always, false) ? undefined : always,
    clears: held && true,
  };
  return [...(words && held ? [impliedSet(words, held, at)] : []), ...(isCleared ? clearing : []), ask];
}

function withoutPrompt(input: Input, always: Expression): Statement[] {
  const { node, target } = input;
  const message = literal('Call to onRenderPrompt() returned a null activity for state missing.');
  const known = choose(always, literal(), firstFilled(target, offered(input)));
  const store = target ? [impliedSet(target, storedValue(input, answerIn(input, known), [known]))] : [];
  return when(filled(known), store, [{ kind: 'fail', message, at: node.at }], node.at);
}

/** An `outputFormat` that may give nothing. */
function mayGiveNothing({ node, kind }: Input): boolean {
  const format = textField(node, 'outputFormat');
  if (
    !format ||
    !/^(?:Number|Confirm|DateTime)Input$/.test(kind) ||
    (kind !== 'NumberInput' && format[0] !== '=')
  )
    return false;
  const tree = syntaxOf({ ...node, value: format });
  if (tree.kind === 'call') return /^(?:if|coalesce|\?\?|first|last|getProperty)$/.test(tree.name);
  if (tree.kind === 'constant') return tree.value === undefined || tree.value === null;
  return /^(?:name|member|index)$/.test(tree.kind) && dottedName(tree) !== 'this.value';
}

export const readInput: ActionReader = (node, block) => {
  const { reading, dialog } = block;
  const kind = kindOf(node);
  const target = placeField(node, 'property', block);
  if (target?.kind === 'unsupported') return [{ kind: 'evaluate', value: target, at: node.at }];
  const choices = kind === 'ChoiceInput' || kind === 'ConfirmInput' ? readChoices(node, block) : undefined;
  const sources = [target, offered({ node, block })].filter((source) => source !== undefined);
  const holdsAnswer = holdsOnlyAnswers(node, sources, choices, block);
  // A choice input offers its choices.
  const replies = kind === 'ChoiceInput' ? undefined : repliesOf(field(node, 'prompt'), block);
  const input = { node, block, kind, target, choices, replies, holdsAnswer };
  const always = flagProperty(field(node, 'alwaysPrompt'), block, false);
  if (!field(node, 'prompt')?.value) return withoutPrompt(input, always);
  const before = local('(answer before)');
  const flag = flagProperty(field(node, 'allowInterruptions'), { ...block, candidate: before }, true);
  const allowed = !isConstant(flag, false) && canBeInterrupted(dialog) ? flag : undefined;
  const most = expressionProperty(field(node, 'maxTurnCount'), block, literal(NO_LIMIT));
  const fixed = most.kind === 'literal' ? Math.max(1, Number(most.value) || 0) : undefined;
  const attempts = fixed !== undefined && fixed < NO_LIMIT ? fixed : undefined;
  const needsLoop =
    fixed === undefined || showsCount(block) || (allowed && (tracksMessage(block) || reads(allowed, before)));
  // Stored conversations and settings know these questions by this name.
  const takesMessage =
    allowed ||
    kind === 'AttachmentInput' ||
    mayGiveNothing(input) ||
    (kind === 'TextInput' && reading.takesCards);
  const id = askId(input, needsLoop || takesMessage ? claim(block.taken, 'message') : target);
  // The first pass must see all that the input can read.
  const settings = { always, allowed: reading.final ? allowed : flag, attempts };
  const body = needsLoop
    ? asLoop(
        input,
        id,
        always,
        fixed === undefined ? most : attempts === undefined ? undefined : literal(attempts),
      )
    : [...asAsk(input, id, settings), ...useUpMessage(input)];
  const last =
    target && reading.facts.used.has('turn.lastresult')
      ? [impliedSet(turnVariable(reading, 'lastResult'), target)]
      : [];
  return [...(choices?.prepare ?? []), ...body, ...last];
};
