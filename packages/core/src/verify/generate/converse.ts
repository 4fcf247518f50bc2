import type { Value, ValueRecord } from '../../expression/value.ts';
import type { Node } from '../../model/node.ts';
import type { Ask, Statement, Tool } from '../../model/statement.ts';
import { startConversation } from '../../runtime/conversation.ts';
import { resolveDecision } from '../../runtime/decisions.ts';
import type { Engines } from '../../runtime/engines.ts';
import { compileBot } from '../../runtime/program.ts';
import type { Trace } from '../../runtime/trace.ts';
import type { ModelView, Observer, World } from '../../runtime/world.ts';
import { DEFAULT_CLOCK } from '../../scenario/play.ts';
import type { Decision, Turn } from '../../scenario/scenario.ts';
import { scriptedActions, scriptedModel } from '../../scenario/script-world.ts';
import { widthsOf } from '../width.ts';
import type { Dice } from './dice.ts';
import type { Drawer } from './draw.ts';
import { FAILS } from './formula.ts';
import { type Goal, type Goals, PROBE } from './goals.ts';
import { gatherHints } from './hints.ts';
import { createImproviser, type Situation } from './improvise.ts';
import { type Attempt, createPlanner, type Demand, type Plan } from './plan.ts';
import type { Study } from './study.ts';
import { boolean } from './wanted.ts';

/** How a point was first reached: in the turn with this index, of these turns. */
export interface Trail {
  turns: Turn[];
  index: number;
}

export interface Errand {
  /** Without it, the conversation wanders. */
  goal?: Goal;
  /** How many turns that reach nothing new it puts up with. */
  patience: number;
  /** Turns of an earlier conversation to begin with. */
  opening?: Turn[];
  /** Demands that hold throughout. */
  standing?: Demand[];
  /** It stops once `work` has come this far. */
  limit: number;
}

export interface Conversed {
  turns: Turn[];
  /** It met a goal that no conversation had met. */
  novel: boolean;
}

export interface Converser {
  /** One conversation, which ends soon after it meets its goal or once it has stopped getting anywhere. */
  converse(errand: Errand): Promise<Conversed>;
  /** By statement, condition, tool, region or goal. */
  trails: Map<object, Trail>;
  /** Counted, never timed, so that a run is the same on any machine. A unit is a statement that runs, or a value that is made. */
  work(): number;
}

const COST = {
  turn: 60,
  decision: 30,
  planStep: 3,
  countedLimit: 1_000,
  uncountedLimit: 400_000,
  variableAtStart: 1 / 8,
};
const MAX_TURNS = 200;

/** Statements that show whether the bot will be waiting when the turn ends. */
const TELLING = new Set<Statement['kind']>(['ask', 'wait', 'converse', 'say', 'end', 'goto']);

/** A repeated turn may hold a decision that the bot no longer allows, which would make the scenario itself faulty. */
function allowed(view: ModelView, decision: Decision | undefined): Decision | undefined {
  return decision && 'refused' in resolveDecision(view, decision) ? undefined : decision;
}

export function createConverser(
  study: Study,
  goals: Goals,
  dice: Dice,
  drawer: Drawer,
  engines: Engines | undefined,
): Converser {
  const { bot, survey, formulaOf } = study;
  const improviser = createImproviser({ bot, survey, dice, drawer, formulaOf, hintsOf: gatherHints(survey) });
  const makePlan = createPlanner(study);
  const widths = widthsOf(bot);
  const trails = new Map<object, Trail>();
  const original = <T extends Node>(node: T): T => (goals.originals.get(node) ?? node) as T;
  const initially = (name: string): Value => {
    const { initial, fallback } = survey.variables.get(name) ?? {};
    const start = initial ?? fallback;
    const value = start && formulaOf(start)?.run(() => undefined);
    return value === FAILS ? undefined : value;
  };
  let read = initially;
  let turns: Turn[] = [];
  let novel = false;
  let limited = false;
  let work = 0;

  const holds = ({ expression, wanted }: Demand): boolean => {
    const formula = formulaOf(expression);
    const value = formula ? formula.run(read) : FAILS;
    return !formula || (value !== FAILS && wanted.accepts(value));
  };
  const meet = (goal: Goal | undefined): void => {
    if (!goal || goal.met) return;
    // Set first, since reading a computed variable for a proviso runs probes again.
    goal.met = true;
    goal.met = goal.provisos.every(holds);
    novel ||= goal.met;
    if (goal.met) trails.set(goal, { turns, index: turns.length });
  };
  const probe = ([value, index]: Value[]): Value => {
    meet(goals.probes[index as number]?.(value));
    return value;
  };
  const program = compileBot(goals.probed, {
    engines: { ...engines, natives: { ...engines?.natives, [PROBE]: probe } },
  });

  const converse = async ({
    goal,
    patience,
    opening = [],
    standing = [],
    limit,
  }: Errand): Promise<Conversed> => {
    const seen = new Set<Node>();
    const attempt: Attempt = { dice, choices: new Map(), read: (name) => read(name) };
    let ask: Ask | undefined;
    let [waiting, stale, changes] = [false, false, 0];
    const replan = (): Plan => {
      const aim = goal?.met ? undefined : goal;
      const valid = aim?.owner === ask?.valid || dice.chance(drawer.awkwardness) ? undefined : ask?.valid;
      const site = valid && survey.sites.get(valid);
      const answerable = valid && site ? [{ site, expression: valid.when, wanted: boolean(true) }] : [];
      const plan = makePlan(aim?.site, [...(aim?.demands ?? []), ...standing, ...answerable], attempt);
      work += plan.cost * COST.planStep;
      stale = false;
      return plan;
    };
    [read, turns, novel] = [initially, [], false];
    const situation: Situation = {
      plan: replan(),
      wandering: !goal,
      repeats: Math.min(goal?.tries ?? 1, 3),
      starting: true,
      host: {},
      read: attempt.read,
    };
    // The planner may be mistaken, so a path gets its first two tries all the same.
    const { hopeless, contradictory } = situation.plan;
    if ((hopeless && (goal?.tier !== 'path' || goal.tries > 2)) || (contradictory && goal?.tier === 'edge'))
      return { turns, novel };

    const arrive = (node: Node): void => {
      seen.add(node);
      if (trails.has(node)) return;
      const trail = { turns, index: turns.length };
      const { region = node } = survey.sites.get(node) ?? {};
      trails.set(node, trail);
      if (!trails.has(region)) trails.set(region, trail);
    };
    const observer: Observer = {
      wrote: (name, _by, before, after) => {
        // Watching writes makes the runtime copy a record for each.
        work += (widths.get(name) ?? 0) >> 3;
        if (before === after || !situation.plan.reads.has(name)) return;
        stale = true;
        changes++;
      },
      branch: (condition, taken) => {
        arrive(original(condition));
        meet(goals.branches.get(original(condition))?.[taken ? 0 : 1]);
      },
      reached: (reached) => {
        const node = original(reached) as Statement;
        work++;
        arrive(node);
        goals.arrivals.get(node)?.forEach(meet);
        if (!TELLING.has(node.kind)) return;
        ask = node.kind === 'ask' ? node : undefined;
        waiting =
          node.kind === 'ask' || node.kind === 'wait' || (node.kind === 'converse' && node.stays === true);
      },
    };
    const conversation = startConversation(program, {
      clock: DEFAULT_CLOCK,
      observer,
      traceVariables: false,
    });
    read = conversation.read;

    const improvised = (view: ModelView, made: Decision[]): Decision | undefined => {
      if (goal && (stale || goal.met)) situation.plan = replan();
      return improviser.decide(
        view,
        view.tools.map((tool): Tool => original(tool)),
        made,
        situation,
      );
    };
    const trespassing = (view: ModelView): Decision | undefined => {
      const barred = goal?.met ? undefined : goal?.trespass;
      if (
        !barred ||
        !original(view.statement).tools.includes(barred) ||
        view.tools.some((tool) => original(tool) === barred)
      )
        return undefined;
      meet(goal);
      return improviser.call(barred, situation);
    };
    /** Plays a turn of the opening as it was written down, or else makes one up and writes it down. */
    const playTurn = async (earlier: Turn | undefined): Promise<Trace> => {
      const turn = earlier ?? improviser.turn(situation);
      if (goal?.language && !earlier) turn.language = goal.language;
      const [actions, model, made] = [scriptedActions(), scriptedModel(earlier?.model), [] as Decision[]];
      actions.add(earlier?.actions);
      if (earlier) situation.host = { ...(situation.host as ValueRecord), ...earlier.host };
      const world: World = {
        act: (action, inputs) =>
          earlier ? actions.answer(action.name, inputs) : improviser.answer(action, turn, situation),
        decide: (view) => {
          const decision =
            trespassing(view) ?? (earlier ? allowed(view, model.decide(view)) : improvised(view, made));
          work += COST.decision;
          made.push(decision ?? { reply: '' });

          return decision;
        },
      };
      const trace = await conversation.send(turn, world);
      // Earlier silences stay, so that what the model saw there is compared too.
      if (made.at(-1)?.reply === '') made.pop();
      const { model: _, ...outside } = turn;
      turns.push(made.length > 0 ? { ...outside, model: made } : outside);
      return trace;
    };

    const drawnBefore = drawer.drawn;
    work += bot.variables.length * COST.variableAtStart;
    for (let stalls = 0, done = false; stalls <= patience && turns.length < MAX_TURNS && work < limit; ) {
      const [known, earlier] = [seen.size, opening[turns.length]];
      const [workBefore, changesBefore] = [work, changes];
      const trace = await playTurn(earlier);
      // A start that was refused leaves no conversation to go on with.
      const refused = situation.starting && trace.errors.length > 0 && work === workBefore;

      if (conversation.failure()?.cause === 'limit') {
        // A limit that was reached in few statements was reached inside one, by work that nothing here counted.
        if (work - workBefore < COST.countedLimit) work += COST.uncountedLimit;
        novel ||= !limited;
        limited = true;
        break;
      }
      work += COST.turn + drawer.drawn - drawnBefore;
      // One more turn after a new path or a wait shows whether the bot goes on from the right place.
      if (
        done ||
        refused ||
        (goal?.met && ((!waiting && goal.tier !== 'path') || goal.trespass)) ||
        (trace.status === 'handedOver' && (goal || stalls > 0))
      )
        break;
      done = goal?.met ?? false;
      // Once at the goal's site, only a change to a variable that matters is progress.
      const arrived = goal !== undefined && goal.tier !== 'path' && seen.has(goal.owner);
      if (!earlier && (arrived || seen.size === known))
        stalls += arrived && changes === changesBefore ? 2 : 1;
      const outdated =
        turns.length >= opening.length && (stale || done || earlier || ask?.valid || situation.ask?.valid);
      Object.assign(situation, {
        plan: outdated ? replan() : situation.plan,
        starting: trace.status === 'ended',
        ask,
      });
    }
    return { turns, novel };
  };
  return { converse, trails, work: () => work };
}
