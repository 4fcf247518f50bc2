import { accessOf } from '../../../analysis/access.ts';
import { asksBeforeReads } from '../../../analysis/message-reads.ts';
import type { AskFeature, AskProfile, ControlProfile } from '../../../control-profile.ts';
import type { Bot } from '../../../model/bot.ts';
import { builtIn, literal, not, pathOf } from '../../../model/build.ts';
import {
  absorbing,
  bookkeeping,
  branch,
  choose,
  clear,
  copyOf,
  goToStep,
  IMPLIED,
  serving,
  set,
  setTo,
  step,
  when,
} from '../../../model/build-statement.ts';
import type { Expression } from '../../../model/expression.ts';
import { lazy } from '../../../model/maps.ts';
import type { Type } from '../../../model/node.ts';
import type { Ask, Statement } from '../../../model/statement.ts';
import { someExpression } from '../../../model/walk-expression.ts';
import { visitBotStatements, visitStatements } from '../../../model/walk-statement.ts';
import { recognitionOf } from '../../../runtime/understand.ts';
import { asConstant } from '../../expressions.ts';
import { isGiven, replaceGivenIn } from '../../given.ts';
import { TEXT, UNKNOWN, type Workshop } from '../../workshop.ts';
import { listening } from '../introduced.ts';
import { mapFlowStatements } from '../statements.ts';
import { OBEDIENT_MODEL } from '../wording.ts';
import { fixedCaptions, spellOutChoices } from './choices.ts';
import { cutsUp } from './loops.ts';
import { askThroughModel, changingTopic, counterFor, topicChange } from './model-asks.ts';
import { callRouter, hasIntents } from './router.ts';
import { sensitiveOrMaskedNames } from './sensitive-names.ts';
import { reportStandIn } from './stand-in.ts';

const FEATURES: AskFeature[] = [
  'recognize',
  'valid',
  'retry',
  'invalid',
  'attempts',
  'switchesIntent',
  'onMessage',
  'onMiss',
  'failures',
  'format',
];

function has(node: Ask, feature: AskFeature): boolean {
  const value = node[feature];
  return Array.isArray(value) ? value.length > 0 : value !== undefined && value !== false;
}

function takesKind({ expects, choices }: Ask, ask: AskProfile): boolean {
  const isOpen = expects === 'choice' && ask.fixedChoices && choices && !asConstant(choices);
  return ask.expects.includes(expects) && !isOpen;
}

export const hasUnsupported = (text: Expression | undefined): boolean =>
  !!text && someExpression(text, ({ kind }) => kind === 'unsupported');

/** Whether the target can ask this question by itself. */
export function isNativeAsk(node: Ask, { ask, triggers }: ControlProfile): boolean {
  if (!ask || !takesKind(node, ask) || (node.switchesIntent && !triggers?.includes('intent'))) return false;
  if ((node.attempts ?? 0) > (ask.mostAttempts ?? Infinity)) return false;
  // The source's platform may refuse a text, and no other's question for text does.
  if (node.expects === 'text' && node.standIn) return false;
  // A stub runs before its question, so a manual complaint would stop those who answer well too.
  if ([node.retry, node.invalid].some(hasUnsupported)) return false;
  return FEATURES.every((feature) => !has(node, feature) || ask.features.includes(feature));
}

const PLAIN = new Set<Expression['kind']>(['literal', 'variable', 'template', 'localized']);

/** Whether a wording is computed from what the host may change. The target may have to compute it once, before it asks. */
function goesStale({ question, retry = question, invalid }: Ask, bot: Bot): boolean {
  const computed = [retry, invalid].flatMap((text) =>
    text && someExpression(text, ({ kind }) => !PLAIN.has(kind)) ? [...accessOf(text, bot).reads] : [],
  );
  return (
    computed.length > 0 &&
    bot.variables.some(
      ({ name, writers, role }) => !role && writers.includes('host') && computed.includes(name),
    )
  );
}

/** Whether the target's own question would miss what the host sends between its attempts, or lose what giving up stores for the turn. */
export function missesTurns(node: Ask, bot: Bot, { ask }: ControlProfile): boolean {
  const { expects, attempts, exhausted = [], target } = node;
  if (expects === 'text' || ask?.features.includes('onMessage')) return false;
  if (attempts !== 1 && goesStale(node, bot)) return true;
  const { writes } = accessOf(exhausted, bot);
  if (target?.kind === 'variable') writes.delete(target.name);
  return bot.variables.some(
    ({ name, lifetime, writers, role }) =>
      lifetime === 'turn' && !role && (writes.has(name) || (attempts !== 1 && writers.includes('host'))),
  );
}

function answerType({ expects, recognize }: Ask): Type {
  if (recognize) return UNKNOWN;
  return expects === 'choice' ? TEXT : { kind: expects };
}

const seeing = (value: Expression, root: Expression): Expression =>
  replaceGivenIn(root, 'answer', (key) => (key === undefined ? value : undefined));
const quotesAnswer = (text: Expression | undefined): boolean =>
  !!text && someExpression(text, (part) => isGiven(part, 'answer'));

interface Site {
  flow: string;
  /** What the question is known by. */
  name: string;
  sensitive: boolean;
  /** The target's own question makes out the answer. */
  typed: boolean;
}

function holder(shop: Workshop, site: Site, wish: string, type: Type, description: string): Expression {
  if (site.sensitive) return shop.introduce(`${site.name}_${wish}`, type, { description, sensitive: true });
  if (type.kind === 'unknown') return shop.declare(`${site.name}_answer`, type, description);
  return shop.shared(wish, type, description);
}

/** Where recognising takes a helper, fixed captions go through a variable, so that one helper serves every question. */
function recognising(node: Ask, store: (reading: Expression) => Statement, shop: Workshop): Statement[] {
  const helped =
    shop.context.profile.compute.functions === 'helpers' && node.expects === 'choice' && !node.recognize;
  const captions = helped && node.choices && fixedCaptions(node.choices, '|');
  if (!captions) return [store(recognitionOf(node))];
  const holder = shop.shared('captions', TEXT, 'The choices that the answer is matched against');
  return [
    set(holder, captions),
    store(recognitionOf({ ...node, choices: builtIn('split', holder, literal('|')) })),
  ];
}

/** Whether the target's own question can make out the answer, one message at a time, and leave the rest to logic. */
function canUnderstand(node: Ask, shop: Workshop): boolean {
  const { ask } = shop.control;
  const { expects, recognize, question, retry } = node;
  if (expects === 'text' || recognize || !question || !ask || !takesKind(node, ask)) return false;
  // Such a question does not keep the words that it could not make out, though the platform may.
  const hasWords = !cutsUp(shop) && shop.context.profile.variables.builtIns.lastMessage !== undefined;
  return ask.features.includes('attempts') && (hasWords || !quotesAnswer(retry));
}

/** The target's own question takes the answer, and what is made of that is stored after it. */
function thenFormatted(
  { format, target, exhausted = [], ...node }: Ask,
  site: Site,
  shop: Workshop,
): Statement[] {
  if (!target || !format) return [{ ...node, exhausted }];
  const { name, flow, sensitive } = site;
  const more = { lifetime: 'call', flow, ...(sensitive && { sensitive }) } as const;
  const reply = shop.introduce(`${name}_reply`, answerType(node), more);
  const store = set(target, seeing(reply, format), serving(node));
  if (node.attempts === undefined) return [{ ...node, target: reply }, store];
  return [
    { ...node, target: reply, exhausted: [clear(copyOf(reply))] },
    when(shop.forms.isPresent(copyOf(reply)), [store], exhausted),
  ];
}

function lowerAsk(node: Ask, site: Site, shop: Workshop, routing: () => Statement[]): Statement[] {
  const { forms } = shop;
  const { typed } = site;
  const asksForText = shop.control.ask?.expects.includes('text') === true;
  const type = answerType(node);
  const holdAnswer = (): Expression =>
    holder(shop, site, `${type.kind}_answer`, type, 'The answer, if it was recognised');
  const holdWords = (): Expression =>
    asksForText
      ? holder(shop, site, 'message', TEXT, 'The answer as it was typed')
      : shop.role('lastMessage', 'user_message');
  const message = typed ? holdAnswer() : holdWords();
  const takesAnything = node.expects === 'text' && !node.recognize && !node.standIn;
  const answer = takesAnything || typed ? message : holdAnswer();
  const speech = absorbing({ ...IMPLIED, ...(node.at && { at: node.at }) }, [node]);
  const replies = node.replies && { replies: node.replies };
  const choices = (typed || shop.control.ask?.offers) && node.question ? node.choices : undefined;
  const repeats = asksForText && !node.retry && !node.invalid;
  // Where choices are offered, each complaint is a question of its own, so that it offers them again.
  const asksAgain =
    (typed || choices !== undefined || (!cutsUp(shop) && asksForText && !!node.question)) && !repeats;
  const ask = (question: Expression | undefined): Statement => ({
    ...speech,
    kind: 'ask',
    expects: typed ? node.expects : 'text',
    target: message,
    ...(typed && { attempts: 1, exhausted: [setTo(answer, null)] }),
    ...(typed && node.synonyms && { synonyms: node.synonyms }),
    ...(question && { question, ...replies }),
    ...(choices && { choices: copyOf(choices) }),
  });
  const say = (text: Expression | undefined): Statement[] =>
    text ? [asksAgain ? ask(text) : { ...speech, kind: 'say', text, ...replies }] : [];

  const wait: Statement = asksForText
    ? ask(repeats ? node.question : undefined)
    : { ...speech, kind: 'wait' };
  const waiting = step(shop.stepName(`${site.name}_wait`), asksAgain ? [] : [wait]);
  const opening = [...(repeats ? [] : say(node.question)), waiting, ...(node.onMessage ?? [])];
  const store = node.target
    ? [set(node.target, node.format ? seeing(answer, node.format) : answer, bookkeeping(node))]
    : [];
  if (takesAnything && !node.valid) {
    shop.foldAway([...(node.onMiss ?? []), ...(node.exhausted ?? [])]);
    return [...opening, ...store];
  }

  if (!takesAnything && !typed) reportStandIn(node, shop.context);
  const unrecognised = forms.isAbsent(answer);
  const recognise =
    takesAnything || typed
      ? []
      : recognising(node, (reading) => set(answer, seeing(message, reading), speech), shop);
  const switching = [...(!takesAnything && node.switchesIntent ? routing() : []), ...(node.onMiss ?? [])];
  // Without a validation, an answer fails only by not being recognised, so one test serves both.
  if (node.valid && switching.length > 0) recognise.push(when(unrecognised, switching));
  const onFailure = (then: Statement[]): Statement[] => (node.valid ? then : [...switching, ...then]);

  const words = typed && quotesAnswer(node.retry) ? shop.role('lastMessage', 'user_message') : message;
  const latest: Expression = takesAnything ? message : { kind: 'coalesce', left: answer, right: words };
  const retry = node.retry ? seeing(latest, node.retry) : node.question;
  const invalid = node.valid && node.invalid && seeing(answer, node.invalid);
  const complaint =
    !invalid || takesAnything
      ? say(invalid ?? retry)
      : retry && !cutsUp(shop)
        ? say({ kind: 'conditional', test: unrecognised, then: retry, otherwise: invalid, implied: true })
        : [when(unrecognised, say(retry), say(invalid))];
  const again = [...(repeats ? [] : complaint), goToStep(waiting.name)];

  const rejected = node.valid && not(seeing(answer, node.valid.when));
  const failed = rejected && !takesAnything ? forms.or(unrecognised, rejected) : (rejected ?? unrecognised);
  const test = node.valid ? bookkeeping(node.valid) : IMPLIED;
  if (node.attempts === undefined && !node.failures)
    return [...opening, ...recognise, ...choose([branch(failed, onFailure(again), test)]), ...store];

  if (node.attempts === 1 && !node.failures && !shop.relayed)
    return [
      ...opening,
      ...recognise,
      ...choose([branch(failed, onFailure(node.exhausted ?? []), test)], store),
    ];

  const failures = node.failures ?? counterFor(node, site, shop);
  const count = set(failures, forms.add(failures, literal(1)));
  const rest = [
    ...(node.attempts === undefined ? again : [when(forms.less(failures, literal(node.attempts)), again)]),
    ...(node.exhausted ?? []),
  ];
  // Counted first, the attempt shares the code that recognised the answer.
  const counted = node.onMiss ? onFailure([count, ...rest]) : [count, ...onFailure(rest)];
  return [
    ...(node.failures ? [] : [setTo(failures, 0)]),
    ...opening,
    ...recognise,
    ...choose([branch(failed, counted, test)], store),
  ];
}

/** The name of the author's step that holds each ask, by the ask's id. */
function stepsOfAsks(bot: Bot): Map<string | undefined, string> {
  const names = new Map<string | undefined, string>();
  visitBotStatements(bot, (node) => {
    if (node.kind !== 'step' || node.implied) return;
    visitStatements(
      node.body,
      ({ kind, id }) => kind === 'ask' && id !== undefined && names.set(id, node.name),
    );
  });
  return names;
}

/** Whether the bot reads the message that answers a question, which on this target only a question for text gives it. */
function needsTypedText(bot: Bot, { context }: Workshop): (node: Ask) => boolean {
  const { lastMessage, intentMessage } = context.profile.variables.builtIns;
  const holders = bot.variables.filter(({ role, bound }) => role === 'lastMessage' && !bound);
  if (lastMessage || !intentMessage || holders.length === 0) return () => false;
  return asksBeforeReads(
    bot,
    holders.map(({ name }) => name),
  );
}

/** Where the target lacks something that a question needs, asks once for the answer or for text, or just waits, and does the rest by logic. */
export function lowerAsks(bot: Bot, shop: Workshop): Bot {
  const sensitive = shop.marksSensitive ? sensitiveOrMaskedNames(bot) : new Set<string>();
  const [byId, routes] = [stepsOfAsks(bot), hasIntents(bot)];
  const textOnly = needsTypedText(bot, shop);
  const fits = (node: Ask): boolean =>
    node.expects === 'text' || !(textOnly(node) || missesTurns(node, bot, shop.control));
  // A question is judged before anything can renew these for the message that answers it.
  const brief = new Set(bot.variables.flatMap(({ name, lifetime }) => (lifetime === 'turn' ? name : [])));
  const readsTurn = ({ valid, retry, invalid }: Ask): boolean =>
    [valid?.when, retry, invalid].some(
      (part) => part && [...accessOf(part, bot).reads].some((name) => brief.has(name)),
    );
  const change = lazy(() => topicChange(bot));
  const routing = (node: Ask) => (): Statement[] => {
    if (shop.control.style !== 'turns' || change() !== 'tool') return routes ? [callRouter(shop)] : [];
    return [absorbing(listening(shop, [changingTopic(shop)]), [node])];
  };
  return mapFlowStatements(bot, (node, flow) => {
    if (node.kind !== 'ask') return node;
    if (isNativeAsk(node, shop.control) && fits(node)) return node;
    const path = (node.target && pathOf(node.target)) ?? [];
    const name = byId.get(node.id) ?? path.at(-1)?.split('.').at(-1) ?? flow.name;
    const typed = !textOnly(node) && canUnderstand(node, shop);
    const site = { flow: flow.name, name, sensitive: path.some((key) => sensitive.has(key)), typed };
    const lacksOnlyFormat = isNativeAsk({ ...node, format: undefined }, shop.control) && fits(node);
    if (lacksOnlyFormat && !cutsUp(shop) && (node.interruption || !readsTurn(node)))
      return thenFormatted(node, site, shop);
    if (shop.relayed) shop.context.assume(OBEDIENT_MODEL, node);
    if (shop.relayed && !node.recognize) return askThroughModel(node, site, change(), shop);
    const isOffered = typed || shop.relayed || (shop.control.ask?.offers && node.question);
    const needsList = node.expects === 'choice' && !node.recognize && !isOffered && !node.listsChoices;
    return lowerAsk(needsList ? spellOutChoices(node, shop) : node, site, shop, routing(node));
  });
}
