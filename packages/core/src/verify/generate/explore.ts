import type { Value } from '../../expression/value.ts';
import { member, variable } from '../../model/build.ts';
import type { Expression } from '../../model/expression.ts';
import type { Condition } from '../../model/statement.ts';
import { someExpression } from '../../model/walk-expression.ts';
import type { Engines } from '../../runtime/engines.ts';
import type { ScenarioConversation, Turn } from '../../scenario/scenario.ts';

import { createConverser, type Errand, type Trail } from './converse.ts';

import { createDice } from './dice.ts';
import { createDrawer } from './draw.ts';
import { type Goal, setGoals, type Tier } from './goals.ts';
import type { Study } from './study.ts';
import type { Site } from './survey.ts';
import { around, exactly } from './wanted.ts';

/** A value that is worth giving to a variable, though the bot itself never singles it out. */
export interface Suspicion {
  path: string[];
  value: Value;
}

export interface ExploreOptions {
  engines?: Engines;
  seed: number;
  /** Scales the budget, the tries at each goal and the number of aimless conversations. */
  effort: number;
  suspicions: Suspicion[];
  /** Aim only at the branches for which this gives true. */
  onlyBranches?(condition: Condition, taken: boolean): boolean;
  /** The work that `found` has done so far, which counts against the budget too. */
  spent?(): number;
  /** Sees each conversation that brought about something new. It gives false to stop. */
  found(script: ScenarioConversation): Promise<boolean>;
}

/** A tier stands for one try at each of its goals that is still open. `onward` wanders on from where others got to. */
const ROUNDS: (Tier | 'onward')[] = [
  'path',
  'path',
  'value',
  'onward',
  'path',
  'edge',
  'value',
  'path',
  'edge',
  'value',
  'path',
  'value',
  'path',
];
const AWKWARDNESS = [0, 0.5, 0.2, 0];
const MAX_WANDERS = 24;
const MAX_IDLE = 2;
const REVISITS = 3;
const REPEATS = 5;
/** After this many misses and no hit, a variable is taken never to have a certain kind of value. */
const MAX_MISSES = 2;

/** It grows in step with the bot, up to a cap. No single round may take more than its share of what is left. */
const BUDGET = { base: 1_300_000, perStatement: 400, most: 6_000_000, perCompared: 1 / 3, share: 0.7 };

/**
 * Makes up conversations that lead a bot down every path, and to the values at which its behaviour turns.
 * It gives the tier of each goal that got no try before the budget ran out.
 */
export async function explore(study: Study, options: ExploreOptions): Promise<Tier[]> {
  const { bot, survey, deadBranches } = study;
  const { effort, onlyBranches } = options;
  const goals = setGoals(bot, survey, onlyBranches !== undefined);
  const dice = createDice(options.seed);
  const drawer = createDrawer(dice, bot.records);
  const converser = createConverser(study, goals, dice, drawer, options.engines);
  const { converse, trails } = converser;
  const spentBefore = options.spent?.() ?? 0;
  const compared = (): number => ((options.spent?.() ?? 0) - spentBefore) * BUDGET.perCompared;
  const work = (): number => converser.work() + compared();
  const budget =
    effort *
    Math.min(
      BUDGET.base + BUDGET.perStatement * (survey.statements.length + bot.variables.length),
      BUDGET.most,
    );
  let limit = budget / 5;
  let going = true;
  let count = 0;

  const run = async (errand: Omit<Errand, 'limit'>, always = false): Promise<boolean> => {
    const { turns, novel } = await converse({ ...errand, limit: budget - compared() });
    if (!novel && !(always && turns.length > 0)) return false;

    going = await options.found({ name: `generated ${++count}`, turns });
    return novel;
  };
  const leadingTo = (trail: Trail | undefined, back: number): Turn[] | undefined =>
    trail?.turns.slice(0, Math.max(0, trail.index - back));
  /** It gives up early once conversations bring nothing new. */
  const wander = async (times: number, from: Trail[]): Promise<void> => {
    for (
      let index = 0, idle = 0;
      index < times * effort && idle < MAX_IDLE * effort && going && work() < limit;
      index++
    ) {
      drawer.awkwardness = AWKWARDNESS[index % AWKWARDNESS.length] ?? 0;
      const novel = await run({ patience: 1, opening: leadingTo(dice.pick(from), -1) }, from.length === 0);
      idle = novel ? 0 : idle + 1 / (1 + Math.log2(1 + from.length));
    }
  };
  if (!onlyBranches) await wander(Math.min(4 + survey.statements.length / 8, MAX_WANDERS), []);

  const site: Site = { region: { entries: [], depth: 0 }, scope: bot };
  for (const {
    path: [name = '', ...keys],
    value,
  } of options.suspicions.slice(0, MAX_WANDERS * effort)) {
    const expression = keys.reduce(
      (object: Expression, key) => member(object, key, 'optional'),
      variable(name),
    );
    drawer.awkwardness = 0;
    for (const near of around(value).slice(0, 3)) {
      if (going) await run({ patience: 2, standing: [{ site, expression, wanted: exactly(near) }] }, true);
    }
  }

  const skipped = new Set<Goal>();
  for (const [condition, pair] of goals.branches) {
    for (const [index, goal] of pair.entries()) {
      const isWanted = (taken: boolean): boolean =>
        onlyBranches?.(condition, taken) !== false && deadBranches().isPossible(condition, taken);
      if (!goal.met && !isWanted(index === 0)) skipped.add(goal);
    }
  }
  const misses = new Map<string | undefined, number>();
  const isOpen = (goal: Goal): boolean => {
    if (goal.met || skipped.has(goal)) return false;
    if (goal.tier === 'path') return deadBranches().reaches(goal.owner);
    return (
      (trails.has(goal.owner) || !survey.sites.has(goal.owner)) &&
      (misses.get(goal.likeness) ?? 0) < MAX_MISSES * effort
    );
  };
  const tryFor = async (goal: Goal): Promise<void> => {
    const earlier = goal.tries++;
    // Every other try sets out from where an earlier conversation came nearest.
    const nearest = earlier % 2 === 1 ? (trails.get(goal.owner) ?? trails.get(goal.site.region)) : undefined;
    const opening =
      goal.follows && earlier === 0
        ? leadingTo(trails.get(goal.follows), -1)
        : leadingTo(nearest, dice.below(2));
    drawer.awkwardness = earlier % 5 === 4 ? 0.2 : 0;
    await run({
      goal,
      patience: Math.min(earlier * 2, 10) + 1,
      opening,
    });
    if (goal.likeness) misses.set(goal.likeness, goal.met ? -Infinity : (misses.get(goal.likeness) ?? 0) + 1);
  };

  for (let round = 0; round < ROUNDS.length * Math.ceil(effort) && going; round++) {
    const tier = ROUNDS[round % ROUNDS.length];
    const open = goals.all.filter(
      (goal) => goal.tier === (tier === 'onward' ? 'path' : tier) && isOpen(goal),
    );
    limit = work() + (budget - work()) * BUDGET.share;
    if (tier === 'onward')
      await wander(Math.min(open.length, MAX_WANDERS * 4), [...new Set(trails.values())]);
    // Those that an earlier round did not get to come first.
    for (const goal of tier === 'onward' ? [] : open.sort((a, b) => a.tries - b.tries)) {
      if (going && work() < limit && isOpen(goal)) await tryFor(goal);
    }
  }
  for (const goal of goals.all)
    if (going && work() < budget && goal.tries === 0 && isOpen(goal)) await tryFor(goal);

  // Sums and questions carry state from turn to turn, so a slip in one may show only later, or with other values.
  const stateful = survey.expressions.filter(({ expression }) =>
    someExpression(expression, ({ kind }) => kind === 'arithmetic'),
  );
  const starts = [
    ...stateful.map(({ owner }) => owner),
    ...survey.statements.filter(({ kind }) => kind === 'ask'),
  ];
  for (const [index, owner] of (onlyBranches
    ? []
    : Array.from({ length: Math.ceil(REVISITS * effort) }, () => starts).flat()
  ).entries()) {
    const trail = trails.get(owner);
    if (!trail || !going || work() >= budget) continue;
    drawer.awkwardness = index % 3 === 2 ? 0.2 : 0;
    // The first visit repeats the turn that got there, which drives a counter over its limit.
    const again =
      index < starts.length ? Array<Turn>(REPEATS).fill(trail.turns[trail.index] as Turn) : undefined;
    const opening = again ? leadingTo(trail, 0)?.concat(again) : leadingTo(trail, dice.below(3) - 1);
    await run({ patience: again ? 1 : 3, opening }, true);
  }

  return goals.all
    .filter((goal) => work() >= budget && goal.tries === 0 && isOpen(goal))
    .map(({ tier }) => tier);
}
