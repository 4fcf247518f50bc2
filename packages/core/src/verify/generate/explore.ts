import type { Value } from '../../expression/value.ts';
import type { Node } from '../../model/node.ts';
import type { Ask, Condition, Statement, Tool } from '../../model/statement.ts';
import { startConversation } from '../../runtime/conversation.ts';
import type { Engines } from '../../runtime/engines.ts';
import { compileBot } from '../../runtime/program.ts';
import type { Observer, World } from '../../runtime/world.ts';
import { DEFAULT_CLOCK } from '../../scenario/play.ts';
import type { Decision, ScenarioConversation, Turn } from '../../scenario/scenario.ts';
import type { Look, PlayedTurn } from '../compare.ts';
import type { Outcome } from './dead-branches.ts';
import { createDice } from './dice.ts';
import { createDrawer } from './draw.ts';
import { FAILS } from './formula.ts';
import { type Goal, PROBE, setGoals, type Tier } from './goals.ts';
import { gatherHints } from './hints.ts';
import { createImproviser, type Situation } from './improvise.ts';
import { type Attempt, createPlanner, type Demand } from './plan.ts';
import type { Study } from './study.ts';

export interface ExploreOptions {
  engines?: Engines;
  seed: number;
  /** Scales the budget, the tries at each goal and the number of aimless conversations. */
  effort: number;
  /** Literals that any value may take, such as those that only the result has. */
  literals?: Value[];
  /** Aim only at the branches for which this gives true. */
  onlyBranches?(condition: Condition, taken: boolean): boolean;
  /** Sees each conversation that brought about something new. It gives false to stop. */
  found(script: ScenarioConversation, turns: PlayedTurn[]): Promise<boolean>;
}

export interface Exploration {
  taken: Outcome[];
  /** How many goals got no try before the budget ran out. */
  untried: number;
}

/** Each entry is one try at every goal of that tier that is still open. */
const ROUNDS: Tier[] = ['path', 'path', 'value', 'edge', 'path', 'value', 'path', 'path', 'path'];
const AWKWARDNESS = [0, 0.2, 0, 0.5];
const MAX_TURNS = 200;

/**
 * Work is counted, never timed, so that a run gives the same result on any machine. One unit is a statement that runs
 * or a variable that a trace shows. The budget grows in step with the bot.
 */
const BUDGET = { base: 400_000, perStatement: 300, perTurn: 60, perDecision: 30, perPlanStep: 3 };

const isStatement = (node: Node): node is Statement => 'kind' in node;

/** Makes up conversations that lead a bot down every path, and to the values at which its behaviour turns. */
export async function explore(study: Study, options: ExploreOptions): Promise<Exploration> {
  const { bot, survey, formulaOf, deadBranches } = study;
  const { engines, effort, onlyBranches } = options;
  const goals = setGoals(bot, survey, onlyBranches !== undefined);
  const dice = createDice(options.seed);
  const drawer = createDrawer(dice, bot.records, options.literals ?? []);
  const improviser = createImproviser({ bot, survey, dice, drawer, formulaOf, hintsOf: gatherHints(survey) });
  const makePlan = createPlanner(study);
  const original = <T extends Node>(node: T): T => (goals.originals.get(node) ?? node) as T;
  const everReached = new Set<Node>(bot.variables);
  let budget =
    effort * (BUDGET.base + BUDGET.perStatement * (survey.statements.length + bot.variables.length));
  let read: (name: string) => Value = () => undefined;
  let novel = false;
  let count = 0;

  const holds = ({ expression, wanted }: Demand): boolean => {
    const formula = formulaOf(expression);
    const value = formula ? formula.run(read) : FAILS;
    return !formula || (value !== FAILS && wanted.accepts(value));
  };
  const meet = (goal: Goal | undefined): void => {
    if (!goal || goal.met) return;
    // Reading a computed variable for a proviso runs probes again.
    goal.met = true;
    goal.met = goal.provisos.every(holds);
    novel ||= goal.met;
  };
  const probe = ([value, index]: Value[]): Value => {
    meet(goals.probes[index as number]?.(value));
    return value;
  };
  const program = compileBot(goals.probed, {
    engines: { ...engines, natives: { ...engines?.natives, [PROBE]: probe } },
  });
  const initially = (name: string): Value => {
    const { initial, fallback } = survey.variables.get(name) ?? {};
    const start = initial ?? fallback;
    const value = start && formulaOf(start)?.run(() => undefined);
    return value === FAILS ? undefined : (value ?? undefined);
  };

  /** One conversation, which ends soon after it meets the goal or once it has stopped getting anywhere. */
  const converse = async (goal: Goal | undefined, patience: number): Promise<boolean> => {
    const seen = new Set<Node>();
    const attempt: Attempt = { dice, choices: new Map(), read: (name) => read(name) };
    let ask: Ask | undefined;
    let waiting = false;
    let stale = false;
    const replan = (): Situation['plan'] => {
      stale = false;
      const aim = goal?.met ? undefined : goal;
      const site = ask?.valid && survey.sites.get(ask.valid);
      const validity = ask?.valid && site && aim?.owner !== ask.valid && !dice.chance(drawer.awkwardness);
      const answerable =
        validity && ask?.valid
          ? [{ site, expression: ask.valid.when, wanted: { accepts: Boolean, candidates: [true] } }]
          : [];
      const plan = makePlan(aim?.site, [...(aim?.demands ?? []), ...answerable], attempt);
      budget -= plan.cost * BUDGET.perPlanStep;
      return plan;
    };
    read = initially;
    const situation: Situation = {
      plan: replan(),
      wandering: !goal,
      starting: true,
      host: {},
      read: attempt.read,
    };
    // The planner may be mistaken, so a path gets a first try all the same.
    if (situation.plan.hopeless && (goal?.tier !== 'path' || goal.tries > 1)) return true;

    const observer: Observer = {
      wrote: (name, _by, before, after) => {
        stale ||= before !== after && situation.plan.reads.has(name);
      },
      branch: (condition, taken) => {
        const node = original(condition);
        everReached.add(node);
        meet(goals.branches.get(node)?.[taken ? 0 : 1]);
      },
      reached: (reached) => {
        const node = original(reached);
        budget--;
        seen.add(node);
        everReached.add(node);
        goals.arrivals.get(node)?.forEach(meet);
        if (!isStatement(node) || !['ask', 'wait', 'converse', 'say', 'end', 'goto'].includes(node.kind))
          return;
        ask = node.kind === 'ask' ? node : undefined;
        waiting =
          node.kind === 'ask' || node.kind === 'wait' || (node.kind === 'converse' && node.stays === true);
      },
    };
    const script: ScenarioConversation = { name: `generated ${++count}`, turns: [] };
    const conversation = startConversation(program, { clock: DEFAULT_CLOCK, observer });
    const played: PlayedTurn[] = [];
    novel = false;
    const drawnBefore = drawer.drawn;
    let stalls = 0;
    let done = false;
    while (stalls <= patience && played.length < MAX_TURNS && budget > 0) {
      const known = seen.size;
      const turn: Turn = improviser.turn(situation);
      if (goal?.language && situation.starting) turn.language = goal.language;
      const decisions: Decision[] = [];
      const looks: Look[] = [];
      const world: World = {
        act: (action) => improviser.answer(action, turn, situation),
        decide: (view) => {
          budget -= BUDGET.perDecision;
          if (goal && (stale || goal.met)) situation.plan = replan();
          const tools = view.tools.map((tool): Tool => original(tool));
          const barred = goal?.trespass;
          const trespasses =
            barred && !goal.met && original(view.statement).tools.includes(barred) && !tools.includes(barred);
          if (trespasses) meet(goal);
          const decision = trespasses
            ? improviser.call(barred, situation)
            : improviser.decide(view, tools, decisions, situation);
          decisions.push(decision ?? { reply: '' });
          looks.push({ prompt: view.prompt, tools: tools.map(({ name }) => name) });
          return decision;
        },
      };
      read = conversation.read;
      const trace = await conversation.send(turn, world);
      while (decisions.at(-1)?.reply === '') decisions.pop();
      script.turns.push(decisions.length > 0 ? { ...turn, model: decisions } : turn);
      played.push({ ...trace, looks: looks.slice(0, decisions.length) });
      budget -= BUDGET.perTurn + bot.variables.length + drawer.drawn - drawnBefore;
      // A bot that waits gets one more turn, which shows whether it goes on from the right place.
      if (
        done ||
        (goal?.met && (!waiting || goal.trespass)) ||
        (trace.status === 'handedOver' && (goal || stalls > 0))
      )
        break;
      done = goal?.met ?? false;
      stalls += seen.size === known ? 1 : 0;
      const plan = stale || done || ask?.valid || situation.ask?.valid ? replan() : situation.plan;
      Object.assign(situation, { plan, starting: trace.status === 'ended', ask });
    }
    return goal && !novel ? true : options.found(script, played);
  };

  let going = true;
  const wanders = onlyBranches ? 0 : Math.ceil(effort * Math.min(4 + survey.statements.length / 8, 24));
  for (let index = 0; index < wanders && going; index++) {
    drawer.awkwardness = AWKWARDNESS[index % AWKWARDNESS.length] ?? 0;
    // Aimless conversations may take no more than a small share of the budget.
    if (index < 2 || budget > effort * BUDGET.base * 0.75) going = await converse(undefined, 2);
  }

  const outcomes = (met: boolean): Outcome[] =>
    [...goals.branches].flatMap(([condition, pair]) =>
      pair.flatMap((goal, index) => (goal.met === met ? { condition, taken: index === 0 } : [])),
    );
  const skipped = new Set(
    outcomes(false)
      .filter(
        ({ condition, taken }) =>
          onlyBranches?.(condition, taken) === false || !deadBranches().isPossible(condition, taken),
      )
      .map(({ condition, taken }) => goals.branches.get(condition)?.[taken ? 0 : 1]),
  );
  const worthTrying = (goal: Goal): boolean =>
    !goal.met &&
    !skipped.has(goal) &&
    (goal.tier === 'path' ? deadBranches().reaches(goal.owner) : everReached.has(goal.owner));
  for (let round = 0; round < ROUNDS.length * Math.ceil(effort); round++) {
    for (const goal of goals.all) {
      if (goal.tier !== ROUNDS[round % ROUNDS.length] || !going || budget <= 0 || !worthTrying(goal))
        continue;
      drawer.awkwardness = goal.tries % 4 === 3 ? 0.2 : 0;
      going = await converse(goal, Math.min(goal.tries++ * 2, 10) + (goal.tier === 'edge' ? 0 : 1));
    }
  }
  return {
    taken: outcomes(true),
    untried: going
      ? goals.all.filter((goal) => goal.tries === 0 && worthTrying(goal) && budget <= 0).length
      : 0,
  };
}
