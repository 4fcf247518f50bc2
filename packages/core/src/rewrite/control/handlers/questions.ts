/** Takes apart what a question does besides asking: the look at what is known, and being interrupted. */
import type { AskProfile, ControlProfile } from '../../../control-profile.ts';
import type { Bot } from '../../../model/bot.ts';
import { conditional, literal, not, pathOf } from '../../../model/build.ts';
import {
  absorbing,
  branch,
  choose,
  clear,
  copyOf,
  goToStep,
  serving,
  set,
  setTo,
  step,
} from '../../../model/build-statement.ts';
import type { Expression } from '../../../model/expression.ts';
import { sameTree } from '../../../model/same-tree.ts';
import type { Ask, Interruption, Known, Statement } from '../../../model/statement.ts';
import { given, isGiven, replaceGivenIn } from '../../given.ts';
import { UNKNOWN, type Workshop } from '../../workshop.ts';
import { cutsUp } from '../prepare/loops.ts';
import { sensitiveOrMaskedNames } from '../prepare/sensitive-names.ts';
import { mapFlowStatements } from '../statements.ts';
import { casesOf, filledTexts, isNothing, ownTest, withoutKindTests } from './known.ts';
import { type OwnParts, ownPartsFinder } from './own-parts.ts';

const PARTS = ['known', 'preferred', 'interruption'] as const;

const lacksParts = (node: Ask, ask: AskProfile | undefined): boolean =>
  PARTS.some((part) => node[part] && !ask?.features.includes(part));

/** Whether the question has a part that the target's own questions lack. */
export const hasForeignParts = (node: Ask, { ask }: ControlProfile): boolean =>
  lacksParts(
    { ...node, ...(ask?.skips && { known: undefined }), ...(ask?.interrupts && { interruption: undefined }) },
    ask,
  );

interface Site {
  shop: Workshop;
  flow: string;
  /** What the question is known by. */
  name: string;
  sensitive: boolean;
  isNeverEmptyText(name: string): boolean;
}

const seeing = (value: Expression, root: Expression): Expression =>
  replaceGivenIn(copyOf(root), 'answer', (key) => (key === undefined ? copyOf(value) : undefined));

function withoutPreferred({ preferred, ...node }: Ask, shop: Workshop): Ask {
  if (!preferred) return node;
  const answer = casesOf(preferred, shop).reduceRight(
    (others, { test, value }) => conditional(test, value, others),
    given('answer'),
  );
  return {
    ...node,
    valid: node.valid && { ...node.valid, when: seeing(answer, node.valid.when) },
    retry: node.retry && seeing(answer, node.retry),
    invalid: node.invalid && seeing(answer, node.invalid),
    format: seeing(answer, node.format ?? given('answer')),
  };
}

/** `exhausted` is for a question that has none. */
type Asking = (question: Expression | undefined, exhausted?: Statement[]) => Statement[];

function storing(node: Ask, answer: Expression): Statement[] {
  const value = seeing(answer, node.format ?? given('answer'));
  return !node.target || sameTree(value, node.target) ? [] : [set(copyOf(node.target), value, serving(node))];
}

/** The first text where the test holds, and else the other. */
function complaining(test: Expression, text?: Expression, otherwise?: Expression): Expression | undefined {
  return text && otherwise && !sameTree(text, otherwise)
    ? { kind: 'conditional', test, then: text, otherwise, implied: true }
    : otherwise;
}

/** Stores what is known, or else asks, with a complaint if that was no valid answer. */
function looking(node: Ask, { value, read, clears }: Known, asking: Asking, site: Site): Statement[] {
  const { shop, name, sensitive } = site;
  const { forms } = shop;
  const { target, valid, question, retry, invalid = retry } = node;
  const clearing = clears && target ? [clear(copyOf(target))] : [];
  if (isNothing(value)) return [...clearing, ...asking(question)];
  if (!valid && !read) {
    const cases = casesOf(value, shop).map((found) =>
      branch(found.test, storing(node, found.value), serving(node)),
    );
    const [only, more] = cases;
    const isEmpty =
      target?.kind === 'variable' && ownTest(value, target, shop) && site.isNeverEmptyText(target.name);
    const open = isEmpty
      ? asking(question, cutsUp(shop) ? undefined : clearing)
      : [...clearing, ...asking(question)];
    return only?.then.length === 0 && !more
      ? choose([branch(not(only.when), open, serving(node))])
      : choose(cases, open);
  }
  // Nothing waits between storing these and reading them, so questions share them where all that they hold is text.
  const isText = node.expects === 'choice' ? node.choices?.kind === 'list' : node.expects === 'text' && !read;
  const holder = (wish: string, description: string): Expression =>
    isText && !sensitive
      ? shop.shared(`${wish}_${node.expects}`, UNKNOWN, description)
      : shop.introduce(`${name}_${wish}`, UNKNOWN, { description, ...(sensitive && { sensitive }) });
  // The target needs no copy, unless a complaint tells what it held before it was cleared.
  const complains = [read && retry, valid && invalid].some((text) => text && !sameTree(text, question));
  const isFilled = target && !(clears && complains) ? ownTest(value, target, shop) : undefined;
  const found = (isFilled && target) || holder('known', 'What the bot has before it asks');
  const has = (held: Expression): Expression =>
    held === found && isFilled ? copyOf(isFilled) : forms.isPresent(copyOf(held));
  if (read && isNothing(read)) {
    const opening = complaining(has(found), retry && seeing(found, retry), question);
    const kept = opening === question || isFilled ? [] : [set(copyOf(found), value, serving(node))];
    return [...kept, ...clearing, ...asking(opening)];
  }
  const only =
    read?.kind === 'conditional' && isGiven(read.then, 'answer') && isNothing(read.otherwise) && read.test;
  const answer = read && !only ? holder('found', 'The answer in what the bot has before it asks') : found;
  const reading =
    read && !only
      ? [set(answer, conditional(has(found), seeing(found, read), literal(null)), serving(node))]
      : [];
  const isAnswer = (): Expression => (only ? forms.and(has(found), seeing(found, only)) : has(answer));
  const missed = complaining(has(found), read && retry && seeing(found, retry), question);
  const refused = valid && (invalid ? seeing(answer, invalid) : undefined);
  const isOneText = read && retry && refused && sameTree(refused, seeing(found, retry));
  const opening = isOneText ? missed : complaining(isAnswer(), refused, missed);
  const isValid = valid ? forms.and(isAnswer(), seeing(answer, valid.when)) : isAnswer();
  const [stores, test] = [storing(node, answer), absorbing(serving(valid ?? node), [node])];
  if (!isFilled)
    return [
      set(copyOf(found), value, serving(node)),
      ...clearing,
      ...reading,
      ...choose([branch(isValid, stores, test)], asking(opening)),
    ];
  const open = [...clearing, ...asking(opening)];
  return [
    ...reading,
    ...(stores.length > 0
      ? choose([branch(isValid, stores, test)], open)
      : choose([branch(not(isValid), open, test)])),
  ];
}

function offering({ when }: Interruption, then: Statement[], node: Ask): Statement[] {
  const offer: Statement[] = [{ ...serving(node), kind: 'offer', then }];
  return when ? choose([branch(when, offer, serving(node))]) : offer;
}

function lowerQuestion({ known, interruption, ...node }: Ask, site: Site, kept: OwnParts): Statement[] {
  const { shop, name, flow } = site;
  const plain = withoutPreferred(node, shop);
  const opened = (ask: Ask, question: Expression | undefined): Ask =>
    question === ask.question
      ? ask
      : { ...ask, question, retry: ask.retry ?? (ask.question && copyOf(ask.question)) };
  if (!interruption || kept.interruption) {
    const whole = { ...plain, ...kept };
    if (!known || kept.known) return [whole];
    const value = known.unless ? conditional(known.unless, literal(null), known.value) : known.value;
    const blanks = node.attempts !== undefined && !node.exhausted?.length && !interruption;
    const asking: Asking = (question, exhausted) => [
      opened(blanks && exhausted ? { ...whole, exhausted } : whole, question),
    ];
    return looking(node, { ...known, value }, asking, site);
  }

  const { attempts = Infinity } = node;
  const canFail = node.expects !== 'text' || Boolean(node.valid ?? node.recognize ?? node.standIn);
  const counter = (): Expression => shop.temporary(`${name}_failures`, { kind: 'integer' }, flow);
  const own = !node.failures && canFail && attempts > 1 && attempts < Infinity ? counter() : undefined;
  const failures = node.failures ?? own;
  // The only attempt is spent by the first interruption.
  const resumed = interruption.spendsLast && attempts === 1 ? counter() : undefined;
  const spent = resumed ?? (interruption.spendsLast && attempts < Infinity ? failures : undefined);
  const again = shop.stepName(`${name}_again`);
  const hook = interruption.late ? 'onMiss' : 'onMessage';
  const resume = [...(resumed ? [setTo(copyOf(resumed), 1)] : []), goToStep(again)];
  const ask: Ask = {
    ...plain,
    failures,
    [hook]: [...(node[hook] ?? []), ...offering(interruption, resume, node)],
  };
  const asking: Asking = (question) => {
    if (!spent) return [opened(ask, question)];
    const givingUp = step(shop.stepName(`${name}_given_up`), node.exhausted ?? []);
    const isOpen = shop.forms.less(copyOf(spent), literal(Math.max(1, attempts - 1)));
    return choose(
      [branch(isOpen, [{ ...opened(ask, question), exhausted: [goToStep(givingUp.name)] }])],
      [givingUp],
    );
  };
  const starts = [own, resumed].flatMap((count) => (count ? [setTo(copyOf(count), 0)] : []));
  if (!known) return [...starts, step(again), ...asking(node.question)];
  if (!known.unless) return [...starts, step(again), ...looking(node, known, asking, site)];
  const skips = shop.temporary(`${name}_unlooked`, { kind: 'boolean' }, flow);
  const value = conditional(skips, literal(null), known.value);
  resume.unshift(setTo(copyOf(skips), false));
  return [
    ...starts,
    set(copyOf(skips), known.unless),
    step(again),
    ...looking(node, { ...known, value }, asking, site),
  ];
}

export function lowerQuestions(bot: Bot, shop: Workshop): Bot {
  const secret = shop.marksSensitive ? sensitiveOrMaskedNames(bot) : new Set<string>();
  const isNeverEmptyText = filledTexts(bot);
  const [taken, ownPartsOf] = [new Set<string>(), ownPartsFinder(bot, shop)];
  return mapFlowStatements(bot, (node, flow) => {
    if (node.kind !== 'ask' || !lacksParts(node, shop.control.ask)) return node;
    const path = (node.target && pathOf(node.target)) ?? [];
    const wish = path.at(-1)?.split('.').at(-1) ?? flow.name;
    const name = taken.has(wish) ? `${flow.name}_${wish}` : wish;
    taken.add(wish);
    const site = {
      shop,
      isNeverEmptyText,
      flow: flow.name,
      name,
      sensitive: path.some((key) => secret.has(key)),
    };
    const plain = withoutKindTests(node, bot);
    return lowerQuestion(plain, site, ownPartsOf(plain, flow));
  });
}
