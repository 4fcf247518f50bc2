import type { Correspondence } from '../convert/correspondence.ts';
import { follow, linkFinder } from '../convert/relink.ts';
import { BotError } from '../expression/value.ts';
import type { Finding } from '../finding.ts';
import type { Bot } from '../model/bot.ts';
import { lazy } from '../model/maps.ts';
import type { Position } from '../model/node.ts';
import { sameTree } from '../model/same-tree.ts';
import { ERROR_WORDING } from '../rewrite/coercions/error-wording.ts';
import type { Engines } from '../runtime/engines.ts';
import type { Program } from '../runtime/machine.ts';
import { compileBot } from '../runtime/program.ts';
import type { MaybePromise, Observer } from '../runtime/world.ts';
import type { ScenarioConversation, Turn } from '../scenario/scenario.ts';
import { losingReplies, quotesAnError, resultComparer, untilStub } from './allowances.ts';
import { withAnswers } from './answers.ts';
import { applyPatches, unfinishedItemIn } from './apply-patches.ts';
import { type Comparer, createComparer, type Mismatch, type PlayedTurn } from './compare.ts';
import { compareDeclarations } from './declarations.ts';
import type { Written } from './edits.ts';
import { type Comparison, explain } from './explain.ts';
import type { Lost } from './generate/manual-steps.ts';
import type { Tracker } from './generate/tracker.ts';
import { locate, type Side } from './locate.ts';
import { isOnlySlower } from './long-loop.ts';
import { type Opener, type PlayOptions, playerOf, sourceOpener } from './player.ts';
import { type Converted, resultOpener } from './replay.ts';
import { leakFinder } from './secrets.ts';
import { outlasts, unheard, withoutNewId } from './unheard.ts';
import type { Difference, ReportedDifference } from './verification.ts';
import { type JourneyWatch, type Played, watchJourneys } from './watch-journeys.ts';
import { widthOf } from './width.ts';

export interface BotPair {
  source: Bot;
  /** As read back from the written files. */
  result: Bot;
  correspondence: Correspondence;
  /** The conversion's findings, whose patches say which differences were reported. */
  findings: Finding[];
  sourceEngines?: Engines;
  resultEngines?: Engines;
  /** Plays the result on another runtime, such as its vendor's. */
  resultStart?: Converted['start'];
  /** What the result was when it was written. With it, verification aims at what was edited since. */
  written?: Written;
  /** The manual items whose stubs are finished. */
  finishedAt?: Position[];
}

export interface Hearing {
  script: ScenarioConversation;
  /** Tells a value that may be somebody's secret from one that was made up. */
  isReal(secret: string): boolean;
  trustHost?: boolean;
}

/** `faithful`: the result does as the source does, though a finding feared otherwise. `over`: no later turn can be compared. */
export type Verdict = 'alike' | 'faithful' | 'over';

/** Compares the three bots on one conversation after another, and keeps what it finds. */
export interface Judge {
  pair: BotPair;
  /** `patched` is the source with the findings' patches, or the source itself. */
  sides: Record<'source' | 'patched' | 'result', Side>;
  trackers: Record<'source' | 'result', Tracker>;
  /** The patched source against the result, and the source against the patched source. */
  compare: Comparer;
  compareSources: Comparer;
  /** Notes a difference between those two, and gives false if the conversation has to be heard to find its place. */
  noteReported(mismatch: Mismatch): boolean;
  /** Whether the patched source and the result stepped over the same manual items in a turn. */
  stepAlike(expected: PlayedTurn | undefined, actual: PlayedTurn | undefined): boolean;
  /** Plays a whole conversation. */
  hear(hearing: Hearing): Promise<Verdict>;
  journeys: JourneyWatch;
  reported: Map<string, ReportedDifference>;
  unreported: Map<string, Difference>;
  /** Ids of manual items at which the result no longer fails, because somebody has finished them. */
  finished: Set<string>;
  /** The like, for those that the source cannot run either, by place. */
  handWritten: Map<string, BotError>;
  /** The limits that the source ran into, one for each place. */
  limits: Map<string, BotError>;
  /** How many conversations showed an unreported difference, and the work that no tracker has counted. */
  counts: { differing: number; work: number };
  counter: Observer;
}

/** What a judge is given besides the bots. */
export interface Brief extends Pick<Judge, 'trackers'> {
  /** The source, compiled for its tracker. */
  program: Program;
  lost: Lost;
  isEdited: boolean;
}

function sourceSide(bot: Bot, open: Opener): Side {
  return { bot, open, play: playerOf(open), variable: (path) => path, names: (_kind, source) => [source] };
}

function resultSide(
  { result: bot, correspondence, resultStart: start }: BotPair,
  { engines, watch }: Tracker,
  deaf: (open: Opener) => Opener,
): Side {
  const open = deaf(resultOpener({ bot, correspondence, engines, start }, watch));
  return {
    bot,
    open,
    play: playerOf(open),
    variable: (path) => {
      const link = linkFinder(correspondence.variables, 'source')(path);
      return link ? follow(link, path) : path;
    },
    names: (kind, name) => [
      name,
      ...correspondence[kind].flatMap(({ source, target }) => (source === name && target) || []),
    ],
  };
}

/** Finding where a reported difference lies takes another play, and its finding has a position anyway. */
const MAX_LOCATED = 12;

const keyOf = ({ aspect, subject }: Mismatch): string =>
  `${aspect} ${subject.filter((key) => !/^\d+$/.test(key))}`;

export function createJudge(pair: BotPair, { program, trackers, lost, isEdited }: Brief): Judge {
  const { correspondence, sourceEngines: engines } = pair;
  const journeys = watchJourneys(pair.source, pair.findings, (original, actual) => compare(original, actual));
  const source = sourceSide(pair.source, journeys.watching(sourceOpener(program)));
  const { bot, uncompared, greetsLate } = applyPatches(source.bot, pair.findings);
  const deaf = unheard(source.bot, bot);
  const opener = lazy(() => deaf(sourceOpener(compileBot(bot, { engines, greetsLate }))));
  const patched =
    bot === source.bot && !greetsLate
      ? source
      : sourceSide(bot, (script, options) => opener()(script, options));
  const { compare, unlinked } = resultComparer(pair, bot, uncompared);
  const compareSources = createComparer(source.bot, new Set());
  const wordsErrors = pair.findings.some(({ code }) => code === ERROR_WORDING);
  const findLeak = leakFinder(source.bot);
  const [reported, unreported] = [new Map<string, ReportedDifference>(), new Map<string, Difference>()];
  const finished = new Set<string>();
  const handWritten = new Map<string, BotError>();
  /** Passes over each turn that differs only in the words of an error. */
  const compareFrom = (start: number, expected: PlayedTurn[], actual: PlayedTurn[]): Mismatch | undefined => {
    const found = compare(expected.slice(start), actual.slice(start));
    const mismatch = found && { ...found, turn: start + found.turn };
    if (!mismatch || !wordsErrors || !quotesAnError(mismatch, expected)) return mismatch;
    reported.set(keyOf(mismatch), { aspect: mismatch.aspect, subject: mismatch.subject.join('.') });
    return compareFrom(mismatch.turn + 1, expected, actual);
  };
  const comparison: Comparison = {
    source: patched,
    correspondence,
    result: resultSide(
      { ...pair, result: losingReplies(pair.result, source.bot, bot) },
      trackers.result,
      deaf,
    ),
    compare: (expected, actual, script) =>
      findLeak(expected, actual, script) ?? compareFrom(0, expected, actual),
  };
  const stepAlike: Judge['stepAlike'] = (expected, actual) => {
    const items = (expected?.steppedOver ?? []).map((error) => unfinishedItemIn([error]));
    // A helper may work out a text that it then does not use, and so meet an item once more.
    const meetsMore = actual?.unsupported && !expected?.unsupported;
    return (
      !meetsMore &&
      items.length === (actual?.steppedOver?.length ?? 0) &&
      items.every((id) => id === undefined || lost.items.has(id))
    );
  };

  const counts = { differing: 0, work: 0 };
  const counter: Observer = { reached: () => counts.work++ };
  // Each value is traced on every bot, and then translated or compared.
  const perTurn = 2 * (widthOf(source.bot) * (patched === source ? 1 : 2) + widthOf(pair.result));
  const limits = new Map<string, BotError>();
  const explained = new Set<string>();
  for (const { name, at } of unlinked.filter(({ builtIn, implied }) => !builtIn && !implied)) {
    unreported.set(name, {
      aspect: 'variable',
      subject: name,
      sourceAt: at,
      expected: 'a variable',
      actual: null,
    });
  }

  for (const found of compareDeclarations(pair, bot))
    unreported.set(`${found.aspect} ${found.subject}`, found);

  const hear = async (hearing: Hearing): Promise<Verdict> => {
    const { script: whole, isReal, trustHost } = hearing;
    counts.work += whole.turns.length * perTurn;
    const original = await source.play(whole, { observer: trackers.source.observer });
    const cut = original.findIndex(({ limit }) => limit);
    const limit = original[cut]?.limit;
    if (limit) limits.set(JSON.stringify(limit.at), limit);
    const script = limit ? { ...whole, turns: whole.turns.slice(0, cut) } : whole;
    const expected = patched === source ? original : await patched.play(script, { observer: counter });
    const hearWith = (index: number, change: (turn: Turn) => Turn): Promise<Verdict> => {
      const turns = whole.turns.map((turn, at) => (at === index ? change(turn) : turn));
      return hear({ ...hearing, script: { ...whole, turns } });
    };
    const renamed = script.turns.findIndex(
      (turn, at) => outlasts(original[at - 1], expected[at - 1]) && withoutNewId(turn) !== turn,
    );
    if (renamed >= 0) return hearWith(renamed, withoutNewId);
    const playResult = (
      like: PlayedTurn[],
      watch: PlayOptions = { observer: trackers.result.observer },
    ): MaybePromise<PlayedTurn[]> => {
      const given = { ...script, turns: script.turns.slice(0, like.length) };
      return comparison.result.play(withAnswers(given, like, correspondence), { trustHost, ...watch });
    };
    const actual = await playResult(expected);
    // Unless both step over the same items, both are held to failing at the first.
    const uneven = script.turns.findIndex(
      ({ manual }, turn) => manual && !stepAlike(expected[turn], actual[turn]),
    );
    if (uneven >= 0) return hearWith(uneven, (turn) => ({ ...turn, manual: undefined }));
    const played = script.turns.map(
      (turn, at) => ({ turn, original: original[at], expected: expected[at], actual: actual[at] }) as Played,
    );
    journeys.hear(played);
    const mismatch = comparison.compare(expected, actual, script);
    const excused = patched === source ? undefined : compareSources(original, expected);
    if (!mismatch) {
      if (!excused || reported.has(keyOf(excused))) return 'alike';
      const sourceAt =
        reported.size < MAX_LOCATED ? await locate(source, script, excused, excused.expected, {}) : undefined;
      reported.set(keyOf(excused), { aspect: excused.aspect, subject: excused.subject.join('.'), sourceAt });
      return 'alike';
    }
    const [before, after] = [expected[mismatch.turn], actual[mismatch.turn]];
    const replay = (watch: PlayOptions): unknown => playResult(expected.slice(0, mismatch.turn + 1), watch);
    if (before && after && (await isOnlySlower(before, after, replay))) {
      limits.set(
        '',
        new BotError('A long loop of the source takes more steps in the result than a turn may.', 'limit'),
      );
      return 'over';
    }
    const cutShort = before && after && untilStub(bot, before, after);
    if (cutShort && !compare([before], [cutShort])) return 'over';
    // The result may get past a finished stub, and then fail at the next open one.
    const isPassed =
      after?.errors.length === 0 || pair.finishedAt?.some((at) => sameTree(at, before?.unsupported?.at));
    const stop = isPassed ? before?.unsupported : undefined;
    const item = stop && unfinishedItemIn([stop.message]);
    if (item !== undefined) finished.add(item);
    // Only an edit can have finished it. In a result that is as it was written, the item has been lost.
    else if (stop && isEdited) handWritten.set(JSON.stringify(stop.at), stop);
    if (item !== undefined || (stop && isEdited)) return 'over';
    // A result that does just as the source does needs no excuse, whatever the findings feared.
    const understoodAlike = original.every(({ answer }, turn) => answer === expected[turn]?.answer);
    const unexcused = excused && (understoodAlike ? actual : await playResult(original));
    if (unexcused && !comparison.compare(original, unexcused, script)) return 'faithful';

    counts.differing++;
    journeys.hear(played, mismatch.turn);
    const key =
      keyOf(mismatch) + JSON.stringify(await locate(patched, script, mismatch, mismatch.expected, {}));
    if (explained.has(key)) return 'over';
    explained.add(key);
    // Shrinking has a limit of its own, and takes nothing from the search.
    const { work } = trackers.result;
    const difference = await explain(comparison, script, mismatch, { trustHost }, isReal);
    trackers.result.work = work;
    const place = keyOf(mismatch) + JSON.stringify(difference.sourceAt);
    if (!unreported.has(place)) unreported.set(place, difference);
    return 'over';
  };
  const sides = { source, patched, result: comparison.result };
  const noteReported = (mismatch: Mismatch): boolean => {
    const key = keyOf(mismatch);
    if (!reported.has(key) && reported.size >= MAX_LOCATED)
      reported.set(key, { aspect: mismatch.aspect, subject: mismatch.subject.join('.') });
    return reported.has(key);
  };
  const kept = { journeys, reported, unreported, finished, handWritten, limits, counts, counter };
  return { pair, sides, trackers, compare, compareSources, noteReported, stepAlike, hear, ...kept };
}
