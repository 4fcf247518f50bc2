import type { Node } from '../../model/node.ts';
import { someExpression } from '../../model/walk-expression.ts';
import type { Program } from '../../runtime/machine.ts';
import { widthOf } from '../width.ts';
import { createConverser } from './converse.ts';
import { createDice } from './dice.ts';
import { createDrawer } from './draw.ts';
import { finishJourney, type Unfinished } from './finish-journeys.ts';
import type { Goal, Tier } from './goals.ts';
import { findImpossible } from './impossible.ts';
import { createInputs } from './inputs.ts';
import type { Lost } from './manual-steps.ts';
import { createQueue, type Queue } from './queue.ts';
import { type Step, turnsTo } from './step.ts';
import type { Subject } from './subject.ts';
import { firstSeen } from './survey.ts';
import { createTactics, type Stage, type Tactics } from './tactics.ts';
import type { Tracker } from './tracker.ts';

export interface ExploreOptions {
  /** The source, compiled for its tracker. */
  program: Program;
  result: Subject;
  lost: Lost;
  /** The parts of the result that are not as they were written. */
  edited: Set<Node>;
  /** The result greets with the first message, so no conversation opens with an event. */
  opensWithMessage?: boolean;
  seed: number;
  /** Scales the budget, the tries at each goal and the number of aimless conversations. */
  effort: number;
  /** The work that `compare` has done so far, which counts against the budget too. */
  spent(): number;
  unfinished(): Unfinished[];
  /** Sees the last step of each conversation that is worth comparing. It gives false to stop. */
  compare(last: Step): Promise<boolean>;
}

/** The last three are goals in the result. */
type Kind = Tier | 'edited' | 'suspect' | 'result';

/**
 * `share` is that of the work, while goals of several kinds wait. The `urgent` first tries go ahead of that.
 * A path gets more tries for as long as tries open paths.
 */
const KINDS: Record<Kind, { tries: number; share: number; urgent: number }> = {
  edited: { tries: 12, share: 8, urgent: 2 },
  path: { tries: 14, share: 4, urgent: 2 },
  value: { tries: 3, share: 1, urgent: 0 },
  suspect: { tries: 8, share: 2, urgent: 1 },
  result: { tries: 2, share: 0.5, urgent: 0 },
  edge: { tries: 2, share: 0.5, urgent: 0 },
};
const IMPLIED_TRIES = 4;
/** The share of the budget after which it is likely to run out. */
const CROWDED = 0.4;
const AWKWARDNESS = [0, 0.5, 0.2, 0];
const MAX_WANDERS = 24;
const MAX_IDLE = 2;
const ENCORES = 10;
const REVISITS = 3;
const MAX_REVISITED = 100;
const REPEATS = 5;
const JOURNEY_TRIES = 16;
/** How often the inputs of a part are changed at random. The suspect parts may add a `share` to the work. */
const STIRS = { edited: 60, suspect: 12, share: 0.08 };
/** After this many misses and no hit, a variable is taken never to have a certain kind of value. */
const MAX_MISSES = 2;
/** Comparing the first turn of a bot with more values than this costs more than several later turns. */
const WIDE = 100;

/** Most of a result's own branches are guards that no input trips, so they get a part of the work and no more. */
const RESULT_WORK = { base: 5_000, share: 0.12 };

const SUSPECT_HEAD_START = 0.1;

/** It grows in step with the bot, up to a cap. */
const BUDGET = { base: 2_000_000, perStatement: 4_000, most: 60_000_000 };

/**
 * Makes up conversations that lead both bots down every path, and to the values at which their behaviour turns.
 * It gives the tier of each goal that got no try before the budget ran out.
 */
export async function explore(source: Tracker, options: ExploreOptions): Promise<Tier[]> {
  const { bot, survey } = source.study;
  const { effort, edited, result } = options;
  const dice = createDice(options.seed);
  const drawer = createDrawer(dice, bot.records);
  const converser = createConverser(source, options, dice, drawer);
  const size = survey.statements.length + survey.conditions.length + bot.variables.length;
  const budget = effort * Math.min(BUDGET.base + BUDGET.perStatement * size, BUDGET.most);
  const before = converser.work() + options.spent();
  const work = (): number => converser.work() + options.spent() - before;
  const isWide = widthOf(bot) > WIDE;
  let hub = converser.root;
  let stopped = false;
  const going = (): boolean => !stopped && work() < budget;

  const run: Stage['run'] = async (errand, always) => {
    const news = source.news.all;
    const last = await converser.converse(errand, converser.work() + budget - work());
    if (stopped || last === errand.from || (!always && source.news.all === news)) return last;
    stage.compared.push(last);
    stopped = !(await options.compare(last));
    for (let step: Step | undefined = last; isWide && !hub.parent && step?.parent; step = step.parent) {
      const { waiting, starting, over } = converser.standing(step);
      if (step.depth === 1 && waiting?.kind !== 'ask' && !starting && !over) hub = step;
    }
    return last;
  };
  const stage: Stage = {
    source,
    converser,
    inputs: createInputs(bot, survey),
    dice,
    drawer,
    run,
    compared: [],
    hub: () => hub,
  };
  const ofSource = createTactics(stage, {
    tracker: source,
    record: converser.record,
    snapshotAfter: (step) => converser.standing(step).snapshot,
  });
  const ofResult = createTactics(stage, result);

  const wanders = Math.min(4 + survey.statements.length / 8, MAX_WANDERS) * effort;
  for (let index = 0, idle = 0; index < wanders && idle < MAX_IDLE * effort && going(); index++) {
    const news = source.news.all;
    drawer.awkwardness = AWKWARDNESS[index % AWKWARDNESS.length] ?? 0;
    await run({ from: index < 4 ? converser.root : hub, patience: 2 }, true);
    idle = source.news.all > news ? 0 : idle + 1;
  }

  // A start without a required value is refused, which a result may have to spell out.
  const [opening] = stage.compared[0] ? turnsTo(stage.compared[0]) : [];
  for (const { name } of bot.variables.filter(({ required }) => required).slice(0, MAX_WANDERS)) {
    const { [name]: _, ...variables } = opening?.variables ?? {};
    const turn = name in (opening?.variables ?? {}) ? { ...opening, variables } : { user: 'hello' };
    if (going()) await run({ from: converser.root, opening: [turn], patience: 0 }, true);
  }

  const misses = new Map<string | undefined, number>();
  const branches = new Map(source.goals.branches.map((branch) => [branch.goal, branch]));
  const impossible = { source: findImpossible(source), result: findImpossible(result.tracker) };
  let fruitless = 0;
  const hasTries = (kind: Kind, goal: Goal): boolean => {
    const { owner, tries, likeness, check, tier } = goal;
    // Only a limit is hard to hit. Any other value that a plan and a variation both missed is hardly ever found.
    const most =
      tier === 'value' && kind !== 'edited' && !check?.other
        ? 2
        : KINDS[kind === 'suspect' && tier !== 'path' ? tier : kind].tries;
    const isSpent = tries >= most * effort;
    if (kind !== 'path') return !isSpent && (misses.get(likeness) ?? 0) < MAX_MISSES * effort;
    // What lies behind a reader's own test is sought by its own goals.
    if (owner.implied && check && tries >= IMPLIED_TRIES * effort) return false;
    // Where the budget is short, the author's branches get the later tries.
    if (!branches.has(goal) && tries >= KINDS.path.urgent * effort && work() > CROWDED * budget) return false;
    if (tries >= effort && branches.get(goal)?.copies.some((copy) => copy.goal.met)) return false;
    return !isSpent || fruitless <= KINDS.path.tries * effort * (queues.path.size() - 1);
  };
  const isOpen = (kind: Kind, goal: Goal): boolean => {
    if (goal.met) return Boolean(goal.encores);
    if (goal.after && source.trailOf(goal.owner)) return false;
    return hasTries(kind, goal) && !impossible[kind === goal.tier ? 'source' : 'result'](goal);
  };
  const queues = Object.fromEntries(
    Object.keys(KINDS).map((kind) => [kind, createQueue((goal) => isOpen(kind as Kind, goal))]),
  ) as Record<Kind, Queue>;
  for (const flow of bot.flows) {
    const owner = flow.body[0] && firstSeen(flow.body[0]);
    const site = owner && survey.sites.get(owner);
    if (site && (flow.triggers.length > 0 || flow.name === bot.failure?.flow))
      queues.path.add({ tier: 'path', owner, site, demands: [], after: flow, tries: 0 });
    for (const { condition } of flow.triggers)
      for (const goal of (condition && !source.trailOf(condition) && source.goals.outcomes.get(condition)) ||
        [])
        queues.path.add(goal);
  }

  const attempt = async (
    goal: Goal,
    { plan, graft, resume, vary, shake }: Tactics,
    kind: Kind,
  ): Promise<void> => {
    const turn = ++goal.tries;
    const shakes = kind === 'path' || (kind === 'edited' && goal.tier !== 'edge');
    const others =
      kind !== 'path' ? [] : turn % 4 === 3 ? [resume, graft] : turn % 8 === 5 ? [graft, resume] : [];
    for (const tactic of others) if (await tactic(goal)) return;
    if (shakes && turn % 4 === 0 && (await shake(goal))) return;
    if (!goal.demands) {
      if (!(await vary(goal)) && shakes) await shake(goal);
    } else if (turn % 2 === 1 || !(await vary(goal))) await plan(goal);
  };
  const kindOf = ({ owner, check, tier, site }: Goal): Kind => {
    if (edited.has(owner)) return 'edited';
    // The way back from inside a function to an input is long, and is worth it only for a branch.
    const isWorthIt = tier === 'path' || (tier === 'value' && !('parameters' in site.scope));
    return check &&
      isWorthIt &&
      someExpression(check.node, (node) => result.tracker.suspect?.(node, owner) === true)
      ? 'suspect'
      : 'result';
  };
  const next = (): Kind | undefined => {
    for (const goal of source.ready.splice(0)) if (!goal.met) queues[goal.tier].add(goal);
    for (const goal of result.tracker.ready.splice(0).filter(({ met }) => !met)) {
      const kind = kindOf(goal);
      // A rare branch of the result's own may do harm only in some states, so it is taken in several.
      if (goal.tier === 'path' && kind !== 'result') goal.encores = ENCORES;
      queues[kind].add(goal);
    }
    const allowance = effort * RESULT_WORK.base + RESULT_WORK.share * work();
    const waiting = (Object.keys(KINDS) as Kind[]).filter(
      (kind) => (kind !== 'result' || queues.result.spent < allowance) && queues[kind].peek(),
    );
    // Where nearly all of a result is unlike its source, no part stands out, and none may take the source's time.
    const isUrgent = (kind: Kind): boolean =>
      (queues[kind].peek()?.tries ?? 0) < KINDS[kind].urgent &&
      (kind !== 'suspect' || queues.suspect.spent < SUSPECT_HEAD_START * budget);
    const urgent = waiting.find(isUrgent);
    return (
      urgent ?? waiting.sort((a, b) => queues[a].spent / KINDS[a].share - queues[b].spent / KINDS[b].share)[0]
    );
  };
  const pursueAll = async (): Promise<void> => {
    for (let kind = next(); kind && going(); kind = next()) {
      const queue = queues[kind];
      const goal = queue.peek() as Goal;
      const [start, paths] = [work(), source.news.paths];
      queue.take();
      if (goal.met && goal.encores) Object.assign(goal, { met: false, tries: 2, encores: goal.encores - 1 });
      result.tracker.sought = kind !== goal.tier;
      await attempt(goal, result.tracker.sought ? ofResult : ofSource, kind);
      result.tracker.sought = false;
      if (goal.tries > 2 || kind !== 'path') queue.spent += work() - start;
      fruitless = source.news.paths > paths ? 0 : fruitless + Number(kind === 'path');
      if (goal.likeness)
        misses.set(goal.likeness, goal.met ? -Infinity : (misses.get(goal.likeness) ?? 0) + 1);
      queue.add(goal);
    }
  };
  await pursueAll();

  // A slip need not add a branch, and may show only with values that no goal asks for.
  const stirred = result.tracker.study.survey.expressions.filter(
    ({ owner, use }) => use !== 'place' && (edited.has(owner) || result.tracker.goals.suspects.has(owner)),
  );
  const stirring = work() * (1 + STIRS.share);
  for (let round = 0; round < STIRS.edited * effort; round++)
    for (const { expression, owner } of stirred)
      if (going() && (edited.has(owner) || (round < STIRS.suspect * effort && work() < stirring)))
        await ofResult.stir(expression, owner);

  // Sums and questions carry state from turn to turn, so a slip in one may show only later, or with other values.
  const sums = survey.expressions.filter(({ expression }) =>
    someExpression(expression, ({ kind }) => kind === 'arithmetic'),
  );
  const starts = [
    ...new Set(sums.flatMap(({ owner, site }) => (owner.implied || 'parameters' in site.scope ? [] : owner))),
    ...survey.statements.filter(({ kind }) => kind === 'ask'),
  ];
  for (let round = 0; round < REVISITS * effort; round++) {
    for (const owner of starts.filter(() => dice.chance(MAX_REVISITED / starts.length))) {
      const step = source.trailOf(owner)?.first;
      if (!step?.parent || !going()) continue;
      drawer.awkwardness = round === 2 ? 0.2 : 0;
      // The first visit repeats the turn that got there, which drives a counter over its limit.
      if (round === 0) await run({ from: step, opening: Array(REPEATS).fill(step.turn), patience: 0 }, true);
      else await run({ from: step.depth > 1 && dice.chance(0.5) ? step.parent : step, patience: 3 }, true);
    }
  }
  for (let round = 0; round < JOURNEY_TRIES * effort; round++)
    for (const journey of options.unfinished()) if (going()) await finishJourney(stage, journey);
  await pursueAll();

  const { result: _, ...owed } = queues;
  return stopped ? [] : Object.values(owed).flatMap((queue) => queue.untried().map(({ tier }) => tier));
}
