import type { Value, ValueRecord } from '../../expression/value.ts';
import type { Expression } from '../../model/expression.ts';
import type { Node } from '../../model/node.ts';
import type { Ask, Statement } from '../../model/statement.ts';
import { startRewindable } from '../../runtime/conversation.ts';
import { resolveDecision } from '../../runtime/decisions.ts';
import type { Program } from '../../runtime/machine.ts';
import type { Snapshot } from '../../runtime/snapshot.ts';
import type { Trace } from '../../runtime/trace.ts';
import type { ModelView, Observer, World } from '../../runtime/world.ts';
import { DEFAULT_CLOCK } from '../../scenario/play.ts';
import type { Decision, Turn } from '../../scenario/scenario.ts';
import { scriptedActions, scriptedModel } from '../../scenario/script-world.ts';
import type { Dice } from './dice.ts';
import type { Drawer } from './draw.ts';
import { withoutFixedRoles } from './fixed-roles.ts';
import { FAILS } from './formula.ts';
import type { Goal } from './goals.ts';
import { gatherHints } from './hints.ts';
import { createImproviser, type Situation } from './improvise.ts';
import { createStandIns, type Lost } from './manual-steps.ts';
import { type Attempt, createPlanner, type Demand, emptyPlan, type Plan } from './plan.ts';
import { createProven } from './proven.ts';
import type { Step } from './step.ts';
import { type Site, scopesAt } from './survey.ts';
import type { Log, Tracker } from './tracker.ts';
import { boolean, type Wanted } from './wanted.ts';

export interface Errand {
  from: Step;
  /** Turns of an earlier conversation to begin with. */
  opening?: Turn[];
  /** What to plan for. Without it, the turns after the opening wander. */
  aim?: { site?: Site; demands: Demand[] };
  /** It ends soon after this is met. */
  goal?: Goal;
  /** It ends after the first turn for which this holds. */
  until?(): boolean;
  /** How many turns it makes up after the last that met any goal. */
  patience: number;
}

/** Where a conversation stands after a step. */
export interface Standing extends Pick<Situation, 'starting' | 'host'> {
  snapshot: Snapshot;
  /** The statement at which the bot waits. */
  waiting?: Statement;
  /** The last one that spoke to the user or the model. */
  latest?: Statement;
  /** The errand's `until` held. */
  arrived?: boolean;
  /** No turn can follow. */
  over?: boolean;
}

export interface Converser {
  root: Step;
  /** Plays one conversation on the source, and gives its last step. It stops once `work` has come to the limit. */
  converse(errand: Errand, limit: number): Promise<Step>;
  standing(step: Step): Standing;
  /** What it would take to meet demands, with the variables as they are after a step. */
  planAfter(step: Step, demands: Demand[]): Plan;
  /** Whether an expression has a wanted value after the turn that was played last. */
  holds(expression: Expression, wanted: Wanted): boolean;
  /** Plays a step again, to see all that it computes. */
  record(step: Step): Promise<Log>;
  /** Counted, never timed, so that a run is the same on any machine. A unit is a statement that runs. */
  work(): number;
}

const COST = {
  turn: 60,
  decision: 30,
  planStep: 3,
  countedLimit: 300,
  uncountedLimit: 400_000,
  variable: 1 / 50,
};
const MAX_TURNS = 2_000;

/** Statements that show whether the bot will be waiting when the turn ends. */
const TELLING = new Set<Statement['kind']>(['ask', 'wait', 'converse', 'say', 'end', 'goto']);

/** A repeated turn may hold a decision that the bot no longer allows, which would make the scenario itself faulty. */
function allowed(view: ModelView, decision: Decision | undefined): Decision | undefined {
  return decision && 'refused' in resolveDecision(view, decision) ? undefined : decision;
}

export function createConverser(
  tracker: Tracker,
  { program, lost, opensWithMessage }: { program: Program; lost: Lost; opensWithMessage?: boolean },
  dice: Dice,
  drawer: Drawer,
): Converser {
  const { bot, survey, formulaOf } = tracker.study;
  const hintsOf = gatherHints(tracker.study);
  const improviser = createImproviser({ bot, survey, dice, drawer, formulaOf, hintsOf, opensWithMessage });
  const makePlan = createPlanner(tracker.study);
  const proven = createProven(dice);
  const midway = withoutFixedRoles(bot);
  let latest: Statement | undefined;
  let work = 0;

  const standIns = createStandIns(survey, lost, (name) => conversation.read(name), dice);
  const observer: Observer = Object.assign(Object.create(tracker.observer), {
    reached: (node: Statement) => {
      tracker.observer.reached?.(node);
      standIns.reached(node);
      if (TELLING.has(node.kind)) latest = node;
    },
    branch: (condition: Node & { when: Expression }, taken: boolean) => {
      tracker.observer.branch?.(condition, taken);
      standIns.tested(condition, taken);
    },
  });
  const conversation = startRewindable(program, { clock: DEFAULT_CLOCK, observer, traceVariables: false });
  const root: Step = { turn: {}, depth: 0 };
  const standings = new WeakMap<Step, Standing>([
    [root, { snapshot: conversation.snapshot(), starting: true, host: {} }],
  ]);
  const standing = (step: Step): Standing => standings.get(step) as Standing;
  const initially = (name: string): Value => {
    const { initial, fallback } = survey.variables.get(name) ?? {};
    const start = initial ?? fallback;
    const value = start && formulaOf(start)?.run(() => undefined);
    return value === FAILS ? undefined : value;
  };

  /** Plays a turn as it was written down, or else makes one up. Either way the step gets what really happened. */
  const play = async (
    step: Step,
    earlier: Turn | undefined,
    situation: Situation,
    decide: (view: ModelView, made: Decision[]) => Decision | undefined,
  ): Promise<Trace> => {
    const { model: decisions, manual: _, actions: answers, ...outside } = earlier ?? step.turn;
    const turn: Turn = answers ? { ...outside, actions: { ...answers } } : outside;
    const [actions, model, made] = [scriptedActions(), scriptedModel(decisions), [] as Decision[]];
    const scripted = new Set(Object.keys(answers ?? {}));
    actions.add(answers);
    const world: World = {
      act: (action, inputs) => {
        const { name } = action;
        const isFirst = !scripted.has(name) && !Object.hasOwn(turn.actions ?? {}, name);
        const kept = isFirst && situation.plan.failing.size === 0 ? proven.reuse(name) : undefined;
        if (kept !== undefined) {
          turn.actions = { ...turn.actions, [name]: kept };
          actions.add({ [name]: kept });
          scripted.add(name);
        }
        return scripted.has(name) ? actions.answer(name, inputs) : improviser.answer(action, turn, situation);
      },
      decide: (view) => {
        const decision = earlier ? allowed(view, model.decide(view)) : decide(view, made);
        work += COST.decision;
        made.push(decision ?? { reply: '' });
        return decision;
      },
      manual: standIns.stepOver,
    };
    standIns.begin(earlier?.manual);
    latest = standing(step.parent as Step).waiting;
    const trace = await conversation.send(turn, world);
    // Earlier silences stay, so that what the model saw there is compared too.
    if (made.at(-1)?.reply === '') made.pop();
    const manual = standIns.finish();
    step.turn = Object.assign(turn, made.length > 0 && { model: made }, manual.length > 0 && { manual });
    work += COST.turn + bot.variables.length * COST.variable * (situation.starting ? 10 : 1);
    return trace;
  };
  const situationAt = (step: Step): Situation => {
    const { starting, host, waiting } = standing(step);
    const ask: Ask | undefined = waiting?.kind === 'ask' ? waiting : undefined;
    const site = waiting && (!ask || ask.interruption) && survey.sites.get(waiting);
    return {
      plan: emptyPlan(),
      wandering: false,
      repeats: 1,
      starting,
      host,
      ask,
      scopes: site ? scopesAt(site) : [],
      read: starting ? initially : conversation.read,
    };
  };

  const converse: Converser['converse'] = async (
    { from, opening = [], aim, goal, until, patience },
    limit,
  ) => {
    let step = from;
    let situation = situationAt(step);
    const attempt: Attempt = { dice, choices: new Map(), read: (name) => situation.read(name) };
    const replan = (at: Statement | undefined): Plan => {
      const { ask } = situation;
      const valid = goal?.owner === ask?.valid || dice.chance(drawer.awkwardness) ? undefined : ask?.valid;
      const site = valid && survey.sites.get(valid);
      const answerable = valid && site ? [{ site, expression: valid.when, wanted: boolean(true) }] : [];
      const open = isMet() ? undefined : aim;
      attempt.here = at && survey.sites.get(at);
      const plan = makePlan(open?.site, [...(open?.demands ?? []), ...answerable], attempt);
      work += plan.cost * COST.planStep;
      return plan;
    };
    const isMet = (): boolean => Boolean(goal && (goal.met || (goal.after && tracker.trailOf(goal.owner))));
    const decide = (view: ModelView, made: Decision[]): Decision | undefined => {
      const barred = isMet() ? undefined : goal?.trespass;
      if (goal && barred && view.statement.tools.includes(barred) && !view.tools.includes(barred)) {
        tracker.meet(goal);
        return improviser.call(barred, situation);
      }
      situation.read = conversation.read;
      if (aim) situation.plan = replan(view.statement);
      return improviser.decide(view, made, situation);
    };

    conversation.rewind(standing(from).snapshot);
    for (let idle = 0, done = false; !standing(step).over && step.depth < MAX_TURNS && total() < limit; ) {
      const given = opening[step.depth - from.depth];
      const earlier = given && !standing(step).starting ? midway(given) : given;
      if (!earlier && idle++ >= patience) break;
      situation = {
        ...situationAt(step),
        wandering: !aim && !earlier,
        repeats: Math.min(goal?.tries ?? 1, 3),
      };
      if (earlier) situation.host = { ...(situation.host as ValueRecord), ...earlier.host };
      else situation.plan = replan(standing(step).waiting);
      // The planner may be mistaken, so a path gets its first tries all the same.
      const { hopeless, contradictory } = situation.plan;
      if (
        step === from &&
        ((hopeless && (goal?.tier !== 'path' || goal.tries > 4)) || (contradictory && goal?.tier === 'edge'))
      )
        break;

      const [news, before] = [{ ...tracker.news }, tracker.work];
      step = { parent: step, turn: earlier ?? improviser.turn(situation), depth: step.depth + 1 };
      if (goal?.language && !earlier) step.turn.language = goal.language;
      tracker.playing = { step, read: conversation.read };
      const trace = await play(step, earlier, situation, decide);
      tracker.playing = undefined;

      const failure = conversation.failure();
      proven.note(
        step.turn,
        failure?.cause === 'expression' || failure?.cause === 'raised',
        tracker.news.paths > news.paths,
      );
      const ran = tracker.work - before;
      // A limit that was reached in few statements was reached inside one, by work that nothing here counted.
      if (failure?.cause === 'limit' && ran < COST.countedLimit) work += COST.uncountedLimit;
      const snapshot = conversation.snapshot();
      const refused = situation.starting && !snapshot.rest.started && trace.status !== 'ended';
      const trespassed = goal?.trespass && goal.met;
      const over =
        failure?.cause === 'limit' ||
        refused ||
        trespassed ||
        (snapshot.rest.status === 'handedOver' &&
          standing(step.parent as Step).snapshot.rest.status === 'handedOver');
      const arrived = until?.();
      const waiting = snapshot.rest.frames?.length ? latest : undefined;
      standings.set(step, {
        snapshot,
        starting: trace.status === 'ended',
        host: situation.host,
        waiting,
        latest,
        arrived,
        over,
      });
      if (arrived) break;

      if (tracker.news.all > news.all && !aim) idle = 0;
      if (step.depth - from.depth < opening.length) continue;
      // One more turn after a new path or a wait shows whether the bot goes on from the right place.
      if (done || (isMet() && !waiting && goal?.tier !== 'path')) break;
      done = isMet();
      if (done) idle = patience - 1;
    }
    return step;
  };
  const total = (): number => work + tracker.work + drawer.drawn;

  return {
    root,
    converse,
    standing,
    planAfter: (step, demands) => {
      conversation.rewind(standing(step).snapshot);
      const plan = makePlan(undefined, demands, { dice, choices: new Map(), read: conversation.read });
      work += plan.cost * COST.planStep;
      return plan;
    },
    holds: (expression, wanted) => {
      const value = formulaOf(expression)?.run(conversation.read);
      return value !== FAILS && wanted.accepts(value);
    },
    record: (step) =>
      tracker.record(step, () => {
        const parent = step.parent as Step;
        conversation.rewind(standing(parent).snapshot);
        return play({ ...step }, step.turn, situationAt(parent), () => undefined);
      }),
    work: total,
  };
}
