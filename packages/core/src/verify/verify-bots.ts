import type { Value } from '../expression/value.ts';
import { lazy } from '../model/maps.ts';
import type { Node } from '../model/node.ts';
import { compileBot } from '../runtime/program.ts';
import type { Scenario } from '../scenario/scenario.ts';
import { concealedPair, redactedVerification } from './concealed.ts';
import { findEdits } from './edits.ts';
import { createFollower } from './follow.ts';
import { explore } from './generate/explore.ts';
import { studyBot } from './generate/study.ts';
import { seenThrough } from './generate/subject.ts';
import { createTracker } from './generate/tracker.ts';
import { type BotPair, type Brief, createJudge, type Judge } from './judge.ts';
import { findLost } from './lost.ts';
import { withHelpers, withoutLoneGreeting } from './replay.ts';
import { suspecting, tokensOf, traitsOf } from './suspects.ts';
import { takeStock } from './unchecked.ts';
import { asVersion1SawIt } from './unseen-requests.ts';
import { STOPPED_EARLY, type Verification } from './verification.ts';

export interface VerifyOptions {
  scenarios?: Scenario[];
  /** `false` plays the given scenarios alone. */
  generate?: boolean;
  seed?: number;
  /** Multiplies the work spent on generated conversations. The default is 1. */
  effort?: number;
  /** Stop after this many unreported differences. */
  maxDifferences?: number;
}

const MAX_DIFFERENCES = 10;
/** A fault near the start shows in most conversations, so after this many the search for others ends. */
const MAX_DIFFERING = 200;
/** Finishing one manual item can open the way to the next, and each pass finds those that it can reach. */
const MAX_PASSES = 12;

/** Plays every conversation once, and says why if it had to stop before it was done. */
async function playAll(
  judge: Judge,
  { program, lost }: Brief,
  edited: Set<Node>,
  ofSource: Set<Value>,
  options: VerifyOptions,
): Promise<{ conversations: number; stop?: string }> {
  const { seed = 1, effort = 1, maxDifferences = MAX_DIFFERENCES } = options;
  const { pair, trackers } = judge;
  const going = (): boolean =>
    judge.unreported.size < maxDifferences && judge.counts.differing < MAX_DIFFERING;
  let conversations = 0;
  trackers.source.compared = true;
  for (const given of options.scenarios?.flatMap((scenario) => scenario.conversations) ?? []) {
    if (!going()) break;
    const zoned = pair.correspondence.fixesTimeZone ? { ...given, timeZone: undefined } : given;
    const script = withoutLoneGreeting(zoned, pair.correspondence);
    conversations++;
    await judge.hear({ script, isReal: () => true, trustHost: pair.source.hostSetsAny });
  }
  trackers.source.compared = false;

  let untried: string[] = [];
  if (options.generate !== false && going()) {
    const authored = lazy(
      () => new Set([...ofSource, ...traitsOf(pair.result)].map((value) => String(value).trim())),
    );
    const follower = createFollower(judge, (secret) => authored().has(secret));
    untried = await explore(trackers.source, {
      program,
      result: follower.result,
      lost,
      opensWithMessage: pair.correspondence.greetsLate,
      edited,
      seed,
      effort,
      spent: () => judge.counts.work + trackers.result.work,
      unfinished: follower.unfinished,
      compare: async (last) => {
        conversations++;
        await follower.follow(last);
        return going();
      },
    });
  }
  if (!going()) return { conversations, stop: STOPPED_EARLY };
  const paths = untried.filter((tier) => tier === 'path').length;
  const left = `${paths} paths and ${untried.length - paths} boundary or missing values`;
  return { conversations, stop: untried.length > 0 ? `The budget ran out with ${left} untried.` : undefined };
}

/** Where a host may set any variable, the result does not show which it sets. */
function sentToResult({ source, correspondence: { host, variables } }: BotPair): string[] {
  const external = new Set(
    source.variables.flatMap(({ name, writers }) => (writers.includes('host') ? name : [])),
  );
  return [
    ...host.flatMap(({ target }) => ('variable' in target ? [target.variable] : [])),
    ...variables.flatMap((link) => (external.has(link.source[0] ?? '') ? [link.target] : [])),
  ].flatMap((path) => path[0] ?? []);
}

async function compareBots(given: BotPair, options: VerifyOptions): Promise<Verification> {
  const { correspondence } = given;
  const { timeZone } = correspondence;
  const converted = asVersion1SawIt(given.source, correspondence);
  const pair = { ...given, source: timeZone === undefined ? converted : { ...converted, timeZone } };
  const studies = [
    studyBot(pair.source),
    studyBot(withHelpers({ bot: pair.result, correspondence }), sentToResult(pair)),
  ] as const;
  const edited = findEdits(pair.source, pair.result, pair.written);
  const ofSource = traitsOf(pair.source);
  const familiar = new Set([...ofSource, ...tokensOf(pair.result)]);
  let { findings } = pair;
  for (let pass = 1; ; pass++) {
    const source = createTracker(studies[0], pair.sourceEngines);
    const suspect = suspecting(familiar, edited, seenThrough(correspondence).inSource);
    const result = createTracker(studies[1], pair.resultEngines, suspect);
    result.compared = true;
    const brief: Brief = {
      trackers: { source, result },
      program: compileBot(pair.source, { engines: source.engines, watch: source.watch }),
      lost: findLost({ ...pair, findings }),
      isEdited: edited.size > 0,
    };
    const judge = createJudge({ ...pair, findings }, brief);
    const { conversations, stop } = await playAll(judge, brief, edited, ofSource, options);
    if (judge.finished.size > 0 && pass < MAX_PASSES) {
      // What a person has finished is held against the source itself.
      findings = findings.filter(
        ({ item = '', patch }) => patch?.kind !== 'fail' || !judge.finished.has(item),
      );
      continue;
    }
    const unheard = `${judge.finished.size} manual items seem to be finished, but were not compared.`;
    const { branches, ...lists } = takeStock(
      judge,
      edited,
      stop ?? (judge.finished.size > 0 ? unheard : undefined),
    );
    return {
      conversations,
      branches,
      reported: judge.reported.size,
      unreported: judge.unreported.size,
      unchecked: lists.uncheckedParts.length,
      journeys: judge.journeys.journeys(),
      differences: [...judge.unreported.values()],
      reportedDifferences: [...judge.reported.values()],
      ...lists,
    };
  }
}

/**
 * Plays the same conversations on the source, on the source with the findings' patches, and on the result.
 * Where the first two differ, the difference is reported; where the last two differ, it is not.
 */
export async function verifyBots(pair: BotPair, options: VerifyOptions = {}): Promise<Verification> {
  return redactedVerification(await compareBots(concealedPair(pair), options), pair);
}
