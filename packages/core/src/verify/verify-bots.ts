import type { Correspondence } from '../convert/correspondence.ts';
import { follow, linkFinder } from '../convert/relink.ts';
import type { Value } from '../expression/value.ts';
import type { Finding } from '../finding.ts';
import type { Bot } from '../model/bot.ts';
import { assignIds } from '../model/items.ts';
import { visitExpression } from '../model/walk-expression.ts';
import { visitBotExpressions } from '../model/walk-statement.ts';
import type { Engines } from '../runtime/engines.ts';
import { compileBot } from '../runtime/program.ts';
import type { Scenario, ScenarioConversation } from '../scenario/scenario.ts';
import { applyPatches } from './apply-patches.ts';
import { nested } from './carry.ts';
import { createComparer, type Mismatch, type PlayedTurn } from './compare.ts';
import { createCoverage } from './coverage.ts';
import { type Comparison, explain } from './explain.ts';
import { explore } from './generate/explore.ts';
import { studyBot } from './generate/study.ts';
import { locate, type Side } from './locate.ts';
import { createSourcePlayer, type Player } from './player.ts';
import { createPlayer, withoutLoneGreeting } from './replay.ts';
import type { Difference, ReportedDifference, Unchecked, Verification } from './verification.ts';

export interface BotPair {
  source: Bot;
  /** As read back from the written files. */
  result: Bot;
  correspondence: Correspondence;
  /** The conversion's findings, whose patches say which differences were reported. */
  findings: Finding[];
  sourceEngines?: Engines;
  resultEngines?: Engines;
}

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
const MAX_REPEATS = 200;

function literalsOf(bot: Bot): Set<Value> {
  const literals = new Set<Value>();
  visitBotExpressions(bot, (expression, use) => {
    if (use === 'text') return;
    visitExpression(expression, (node) => {
      if (node.kind === 'literal' && ['string', 'number'].includes(typeof node.value))
        literals.add(node.value);
    });
  });
  return literals;
}

function sourceSide(bot: Bot, engines: Engines | undefined): Side {
  let player: Player | undefined;
  return {
    bot,
    play: (script, options) => {
      player ??= createSourcePlayer(compileBot(bot, { engines }));
      return player(script, options);
    },
    variable: (path) => path,
    names: (_kind, source) => [source],
  };
}

function resultSide({ result: bot, correspondence, resultEngines: engines }: BotPair): Side {
  return {
    bot,
    play: createPlayer({ bot, correspondence, engines }),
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

/** Variables that have neither a counterpart nor a finding, and the ids of all that lack a counterpart. */
function findUnlinked(
  { source, correspondence }: BotPair,
  excused: Set<string>,
): { lost: Difference[]; ids: string[] } {
  const linked = new Set(correspondence.variables.map((link) => link.source[0]));
  const unlinked = source.variables.filter(
    ({ name, id = '' }) => !linked.has(name) && !linked.has(nested([name])[0]) && !excused.has(id),
  );
  const lost = unlinked.filter(({ builtIn, implied }) => !builtIn && !implied);
  return {
    lost: lost.map(({ name, at }) => ({
      aspect: 'variable',
      subject: name,
      sourceAt: at,
      expected: 'a variable',
      actual: null,
    })),
    ids: unlinked.map(({ id = '' }) => id),
  };
}

const keyOf = ({ aspect, subject }: Mismatch): string =>
  `${aspect} ${subject.filter((key) => !/^\d+$/.test(key))}`;

/**
 * Plays the same conversations on the source, on the source with the findings' patches, and on the result.
 * Where the first two differ, the difference is reported; where the last two differ, it is not.
 */
export async function verifyBots(pair: BotPair, options: VerifyOptions = {}): Promise<Verification> {
  const { correspondence, sourceEngines: engines } = pair;
  const { seed = 1, effort = 1, maxDifferences = MAX_DIFFERENCES } = options;
  const source = sourceSide(assignIds(pair.source), engines);
  const { bot: patchedBot, uncompared } = applyPatches(source.bot, pair.findings);
  const patched = patchedBot === source.bot ? source : sourceSide(patchedBot, engines);
  const { lost, ids } = findUnlinked(pair, uncompared);
  const comparison: Comparison = {
    source: patched,
    result: resultSide(pair),
    compare: createComparer(source.bot, new Set([...uncompared, ...ids]), correspondence),
  };
  const compareSources = createComparer(source.bot, new Set());
  const study = studyBot(source.bot);
  const coverage = createCoverage(study);
  const [sourceLiterals, resultLiterals] = [literalsOf(source.bot), literalsOf(pair.result)];
  const literalTexts = new Set([...sourceLiterals, ...resultLiterals].map((value) => String(value).trim()));

  const reported = new Map<string, ReportedDifference>();
  const unreported = new Map<string, Difference>(lost.map((difference) => [difference.subject, difference]));
  const explained = new Set<string>();
  let conversations = 0;
  let repeats = 0;
  const going = (): boolean => unreported.size < maxDifferences && repeats < MAX_REPEATS;

  /** `known` holds the turns on whichever source has played them already. */
  const judge = async (
    script: ScenarioConversation,
    given: boolean,
    known?: [Side, PlayedTurn[]],
  ): Promise<boolean> => {
    conversations++;
    const playOptions = { trustHost: given && source.bot.hostSetsAny };
    const original =
      known?.[0] === source ? known[1] : await source.play(script, { observer: coverage.observer });
    const expected =
      patched === source ? original : known?.[0] === patched ? known[1] : await patched.play(script);
    const excused = patched === source ? undefined : compareSources(original, expected);
    if (excused && !reported.has(keyOf(excused))) {
      const sourceAt = await locate(source, script, excused, excused.expected, playOptions);
      reported.set(keyOf(excused), { aspect: excused.aspect, subject: excused.subject.join('.'), sourceAt });
    }
    const mismatch = comparison.compare(expected, await comparison.result.play(script, playOptions));
    if (!mismatch) return true;
    const key = `${keyOf(mismatch)} ${JSON.stringify(await locate(patched, script, mismatch, mismatch.expected, playOptions))}`;
    repeats++;
    if (explained.has(key)) return going();
    explained.add(key);
    const difference = await explain(
      comparison,
      script,
      mismatch,
      playOptions,
      (secret) => given || literalTexts.has(secret),
    );
    const place = `${keyOf(mismatch)} ${JSON.stringify(difference.sourceAt)}`;
    if (!unreported.has(place)) unreported.set(place, difference);
    return going();
  };

  for (const script of options.scenarios?.flatMap((scenario) => scenario.conversations) ?? []) {
    if (going()) await judge(withoutLoneGreeting(script, correspondence), true);
  }
  let untried = 0;
  if (options.generate !== false) {
    const literals = [...resultLiterals].filter(
      (value) => !sourceLiterals.has(value) && String(value).trim().length <= 40,
    );
    // The result is held against the patched source, so that one is explored in full.
    for (const side of new Set([patched, source])) {
      if (!going() || (side !== patched && coverage.isComplete())) break;
      const exploration = await explore(side === source ? study : studyBot(side.bot), {
        engines,
        seed,
        effort,
        literals,
        onlyBranches: side === patched ? undefined : (condition, taken) => !coverage.has(condition, taken),
        found: (script, turns) => judge(script, false, [side, turns]),
      });
      untried += exploration.untried;
      if (side === source) coverage.add(exploration.taken);
    }
  }

  const { branches, deadBranches, uncovered } = coverage.result();
  const uncheckedParts: Unchecked[] = correspondence.helpers.actions.map(({ name }) => ({
    kind: 'helper',
    what: `The helper action ${name} was played from its model, since its code cannot run here.`,
    at: pair.result.actions.find((action) => action.name === name)?.at,
  }));
  for (const { at, taken } of uncovered) {
    uncheckedParts.push({
      kind: 'branch',
      what: `No conversation made this condition ${taken ? 'hold' : 'fail to hold'}.`,
      at,
    });
  }
  const stop = !going()
    ? 'Verification stopped early, having found differences enough.'
    : untried > 0
      ? `The budget ran out with ${untried} branches and values untried.`
      : undefined;
  if (stop) uncheckedParts.push({ kind: 'budget', what: stop, at: source.bot.at });
  return {
    conversations,
    branches,
    reported: reported.size,
    unreported: unreported.size,
    unchecked: uncheckedParts.length,
    differences: [...unreported.values()],
    reportedDifferences: [...reported.values()],
    deadBranches,
    uncheckedParts,
  };
}
