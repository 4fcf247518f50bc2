import { type Expression, literal, not, type Statement, someExpression } from '@botferry/core/adapter';
import { field } from '../syntax/json.ts';
import { answerIn, attachedFiles, expectsOf, isAnswer, storedValue, understanding } from './answers.ts';
import { interrupt, tracksInterruptions } from './dispatch.ts';
import {
  all,
  any,
  below,
  calculate,
  choose,
  equal,
  firstOf,
  impliedSet,
  isConstant,
  orElse,
  when,
} from './forms.ts';
import {
  clearProperty,
  exhaustion,
  filled,
  firstFilled,
  type Input,
  offered,
  questionAfter,
  showsCount,
  temporary,
  tracksMessage,
  useUpMessage,
  validity,
} from './input-parts.ts';
import { lastMessage, turnCount, turnVariable } from './memory.ts';
import { flagProperty } from './properties.ts';
import { claim } from './reading.ts';
import { recognize } from './recognizers.ts';
import { negate } from './swallow.ts';

export const reads = (root: Expression, held: Expression): boolean =>
  someExpression(root, (node) => node.kind === 'local' && held.kind === 'local' && node.name === held.name);

/** Offers the message to the triggers, and gives the test of whether one used it up. */
function interruption(
  { node: { at }, block }: Input,
  allowed: Expression,
  interrupted: Expression,
): { offer: Statement[]; usedUp: Expression } {
  const { reading, dialog } = block;
  const marked = (): Expression => filled(orElse(turnVariable(reading, 'interrupted'), literal(true)));
  return {
    offer: [
      impliedSet(interrupted, literal(false), at),
      ...recognize(reading, dialog),
      ...when(allowed, interrupt(dialog, [impliedSet(interrupted, literal(true), at)]), [], at),
      ...(tracksInterruptions(reading) ? [impliedSet(interrupted, all(interrupted, marked()))] : []),
    ],
    usedUp: any(
      interrupted,
      tracksMessage(block)
        ? equal(turnVariable(reading, 'activityProcessed'), literal(true))
        : literal(false),
    ),
  };
}

/** Puts the question once. Afterwards `answer` holds what was understood, or null. */
function askOnce(input: Input, id: string, question: Expression, answer: Expression): Statement[] {
  const { node, kind, choices } = input;
  const { at } = node;
  const ask = { kind: 'ask', id, question, replies: input.replies, ...understanding(input), at } as const;
  if (kind === 'AttachmentInput') return [ask, impliedSet(answer, attachedFiles(input), at)];
  const once = expectsOf(input) !== 'text' && {
    attempts: 1,
    exhausted: [impliedSet(answer, literal(null), at)],
  };
  return [{ ...ask, target: answer, ...once, assumes: choices && ['text-channel'] }];
}

/** An input whose logic reads or steers Composer's own loop, as by `this.turnCount` or `turn.interrupted`, needs that loop. */
export function asLoop(
  input: Input,
  id: string,
  always: Expression,
  limit: Expression | undefined,
): Statement[] {
  const { node, block, kind, target, holdsAnswer } = input;
  const { reading, dialog } = block;
  const { at } = node;
  const [answer, known, missed, words, before] = ['answer', 'known', 'missed', 'words', 'before'].map(
    (wish) => temporary(input, wish),
  ) as [Expression, Expression, Expression, Expression, Expression];
  const [interrupted, asked] = ['interrupted', 'asked'].map(
    (wish): Expression => ({ kind: 'local', name: claim(block.taken, wish) }),
  ) as [Expression, Expression];
  const remembered = (): Expression => firstFilled(target, offered(input));
  const stored = storedValue(input, answer, [known]);
  const valid = validity(input, stored);
  const question = questionAfter(input, {
    answer: { isThere: isAnswer(input, answer), stored },
    missed: any(holdsAnswer ? literal(false) : filled(known), kind === 'TextInput' ? literal(false) : missed),
    words,
  });
  // The new message has not been looked at yet, so `this.value` is the answer before it.
  const allowed = flagProperty(field(node, 'allowInterruptions'), { ...block, candidate: before }, true);
  const [needsBefore, needsMissed] = [reads(allowed, before), reads(question, missed)];
  const needsWords = needsBefore || reads(question, words);
  const { offer, usedUp } = interruption(input, allowed, interrupted);
  const shown = showsCount(block) ? [impliedSet(turnCount(reading, dialog), asked, at)] : [];
  const counts = limit !== undefined || shown.length > 0;
  const only = (needed: boolean, make: () => Statement): Statement[] => (needed ? [make()] : []);
  const stop: Statement = { kind: 'break', at };
  const accept = {
    test: all(isAnswer(input, answer), valid),
    then: [...(target ? [impliedSet(target, stored, at)] : []), ...useUpMessage(input), stop],
    authored: isConstant(valid, true) ? undefined : field(node, 'validations')?.at,
  };
  const giveUp = limit
    ? [{ test: all(below(literal(0), asked), not(below(asked, limit))), then: [...exhaustion(input), stop] }]
    : [];
  const fromMemory = holdsAnswer ? remembered() : known;
  const hasText = (): Expression =>
    reading.takesCards && kind !== 'AttachmentInput' ? filled(lastMessage(reading)) : literal(true);
  const body: Statement[] = [
    ...when(filled(fromMemory), [impliedSet(answer, answerIn(input, fromMemory, answer), at)], [], at),
    ...clearProperty(input),
    ...shown,
    ...firstOf([accept, ...giveUp], [], at),
    ...(counts
      ? when(negate(interrupted), [impliedSet(asked, calculate(asked, '+', literal(1)), at)], [], at)
      : []),
    ...shown,
    ...only(needsBefore, () => impliedSet(before, choose(isAnswer(input, answer), stored, words), at)),
    ...askOnce(input, id, question, answer),
    ...offer,
    ...when(usedUp, [impliedSet(answer, literal(null), at)], [], at),
    ...only(needsMissed, () => impliedSet(missed, all(negate(usedUp), hasText()), at)),
    ...only(!holdsAnswer, () => impliedSet(known, remembered(), at)),
    ...only(needsWords, () =>
      impliedSet(words, firstFilled(fromMemory, choose(usedUp, literal(), lastMessage(reading))), at),
    ),
  ];
  return [
    ...(holdsAnswer
      ? when(always, clearProperty(input), [], at)
      : [impliedSet(known, choose(always, literal(), remembered()), at)]),
    impliedSet(answer, literal(null), at),
    ...only(needsMissed, () => impliedSet(missed, literal(false), at)),
    ...only(needsWords, () => impliedSet(words, fromMemory, at)),
    ...(counts ? [impliedSet(asked, literal(0), at), impliedSet(interrupted, literal(false), at)] : []),
    { kind: 'while', condition: { when: literal(true), at, implied: true }, body, at },
  ];
}
