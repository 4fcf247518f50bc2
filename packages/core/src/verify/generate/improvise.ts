/** Plays the user, the host, the actions and the language model as a plan suggests, and writes down what they did. */
import { withValueAt } from '../../expression/members.ts';
import { isAbsent, isRecord, own, put, type Value, type ValueRecord } from '../../expression/value.ts';
import { isNoIntent } from '../../journeys/entrances.ts';
import type { Action, Bot, Variable } from '../../model/bot.ts';
import { pathOf } from '../../model/build.ts';
import type { Json, Type } from '../../model/node.ts';
import type { Ask, Tool } from '../../model/statement.ts';
import type { ActionOutcome, ModelView } from '../../runtime/world.ts';
import type { Decision, JsonRecord, Turn } from '../../scenario/scenario.ts';
import { outcomeOf } from '../../scenario/script-world.ts';
import type { Dice } from './dice.ts';
import type { Drawer, Opening } from './draw.ts';
import { FIXED_ROLES } from './fixed-roles.ts';
import { FAILS, type FormulaFinder } from './formula.ts';
import type { HintFinder } from './hints.ts';
import { hostPathOf } from './inputs.ts';
import { ANY_ACTION, isExternal, type Plan } from './plan.ts';
import { answerFor } from './responses.ts';
import { resultOf, type Survey } from './survey.ts';
import { isPresent } from './wanted.ts';

export interface Stage {
  bot: Bot;
  survey: Survey;
  dice: Dice;
  drawer: Drawer;
  hintsOf: HintFinder;
  formulaOf: FormulaFinder;
  opensWithMessage?: boolean;
}

/** Where one conversation stands. */
export interface Situation {
  plan: Plan;
  /** Set if there is no goal, so that any choice is as good as another. */
  wandering: boolean;
  starting: boolean;
  /** How often in a turn the model may call one tool of the plan. */
  repeats: number;
  /** The host's data so far. */
  host: Value;
  /** The question that is waiting for its answer. */
  ask?: Ask;
  /** Those whose handlers are active where it waits. */
  scopes: string[];
  read(name: string): Value;
}

export interface Improviser {
  turn(situation: Situation): Turn;
  /** Adds the answer to the turn's `actions`. */
  answer(action: Action, turn: Turn, situation: Situation): ActionOutcome;
  call(tool: Tool, situation: Situation): Decision;
  decide(view: ModelView, made: Decision[], situation: Situation): Decision | undefined;
}

const TEXT: Type = { kind: 'text' };
const MISS = '?';
const SCORES = [0.95, 0.5, 0.05, 1];
const MAX_ANSWERS = 4;
const MAX_DECISIONS = 10;

export function createImproviser({
  bot,
  survey,
  dice,
  drawer,
  hintsOf,
  formulaOf,
  opensWithMessage,
}: Stage): Improviser {
  const external = bot.variables.filter(isExternal);
  // What the host sends for one turn is gone by the next, so a goal that keeps being missed may be lacking it.
  const fleeting = external.filter(({ lifetime, role, bound }) => lifetime === 'turn' && !role && !bound);
  const named = survey.triggers.filter(({ on, offered }) => on === 'intent' || (on === 'event' && !offered));
  const intents = named.filter(({ on }) => on === 'intent').map(({ name }) => name);
  const [message, intent] = (['lastMessage', 'intent'] as const).map((name) =>
    bot.variables.find(({ role }) => role === name),
  );
  // Requests that are answered under one name are still surveyed apart.
  const declaredNames = new Map(
    bot.actions.flatMap(({ request, name }) => (request ? [[request as unknown, name]] : [])),
  );
  // A reader that tests for an empty message says that its platform gives one where the user stays silent.
  const hearsSilence =
    message &&
    survey.conditions.some(
      ({ implied, when }) =>
        implied &&
        when.kind === 'equality' &&
        pathOf(when.left)?.[0] === message.name &&
        when.right.kind === 'literal' &&
        when.right.value === '',
    );
  const substitutes = bot.variables.flatMap(({ substitute }) => substitute ?? []);
  const draw = (
    source: object | string,
    type: Type,
    { plan }: Situation,
    more: Partial<Opening> = {},
  ): Value => drawer.draw({ type, hints: hintsOf(source), wishes: plan.wishes.get(source) ?? [], ...more });

  const reply = (ask: Ask, situation: Situation): string => {
    if (situation.plan.exhausting.has(ask) || dice.chance(drawer.awkwardness / 2)) return MISS;
    const captions = ask.choices && formulaOf(ask.choices)?.run(situation.read);
    const wishes = situation.plan.wishes.get(ask) ?? [];
    if (captions !== FAILS && Array.isArray(captions)) {
      const fitting = captions.filter((caption) => wishes.every(({ wanted }) => wanted.accepts(caption)));
      return String(dice.pick(fitting) ?? dice.pick(captions));
    }
    if (ask.expects === 'choice' && dice.chance(0.5)) return String(1 + dice.below(2));
    const value = draw(ask, ask.expects === 'choice' ? TEXT : { kind: ask.expects }, situation, {
      required: true,
    });
    return typeof value === 'boolean' ? (value ? 'yes' : 'no') : String(value);
  };
  const speak = (situation: Situation): string => {
    const { ask, plan } = situation;
    const wanted = message && plan.wishes.get(message)?.[0]?.wanted;
    if (hearsSilence && wanted?.accepts('') && !wanted.accepts('hello')) return '';
    const wished = message && plan.unmet.has(message) && (!ask || dice.chance(0.5));
    const text =
      ask && !wished
        ? reply(ask, situation)
        : draw(message ?? 'message', TEXT, situation, { required: true });
    // No channel delivers an empty message.
    return String(text).trim() === '' ? 'hello' : String(text);
  };
  const open = (situation: Situation): Turn => {
    const { plan, ask, wandering } = situation;
    const free = !ask || dice.chance(wandering ? 0.15 : 0.05);
    const handler = situation.scopes.map((scope) => plan.interrupting.get(scope)).find(Boolean);
    const trigger =
      handler ?? (!free ? undefined : wandering && dice.chance(0.7) ? dice.pick(named) : plan.trigger);
    if (trigger?.on === 'event' && !(opensWithMessage && situation.starting)) {
      const value = draw('event', { kind: 'unknown' }, situation) as Json | undefined;
      const event = trigger.name ?? 'any';
      return value === undefined ? { event } : { event, value };
    }
    const turn: Turn = { user: speak(situation) };
    if (turn.user === '') return turn;
    // Any words would do for a text, unless the platform makes nothing of them.
    if (ask?.standIn && turn.user === MISS) turn.answer = null;
    // A score comes only with an intent.
    const isScored = [...plan.unmet].some(({ role }) => role === 'confidence');
    if (trigger?.on === 'intent') turn.intent = trigger.name;
    else if (intent && (plan.unmet.has(intent) || isScored || (wandering && free))) {
      const known = hintsOf(intent).literals.filter((name) => typeof name === 'string');
      const accepted = (name: string | undefined): boolean =>
        plan.wishes.get(intent)?.[0]?.wanted.accepts(name) ?? true;
      const wished = plan.wishes
        .get(intent)
        ?.flatMap(({ wanted }) => wanted.candidates.filter((name) => typeof name === 'string'));
      const name = dice.pick(
        [...known, ...intents, ...(wished ?? []), 'Unheard'].filter(
          (text) => !isNoIntent(text) && accepted(text),
        ),
      );
      if (name) turn.intent = name;
    }
    return turn;
  };

  const supply = (variable: Variable, turn: Turn, situation: Situation): void => {
    const { role, name, type, required } = variable;
    if (role && FIXED_ROLES.includes(role) && !situation.starting) return;
    const hostPath = hostPathOf(variable);
    const value = draw(variable, type, situation, { required: required && dice.chance(0.95) });
    if (hostPath) {
      const [key = ''] = hostPath;
      // Another binding may have put something that is no record on the way.
      const fits =
        hostPath.length === 1 ||
        isAbsent(own(situation.host as ValueRecord, key)) ||
        isRecord(own(situation.host as ValueRecord, key));
      if (!fits || (value === undefined && situation.starting)) return;
      situation.host = withValueAt(situation.host, hostPath, value);
      turn.host = { ...turn.host, [key]: (own(situation.host as ValueRecord, key) ?? null) as Json };
    } else if (role === 'language') {
      const wanted = situation.plan.wishes.get(variable)?.[0]?.wanted;
      turn.language =
        dice.pick(bot.languages.filter((language) => wanted?.accepts(language))) ?? turn.language;
    } else if (role === 'confidence') {
      const wanted = situation.plan.wishes.get(variable)?.[0]?.wanted;
      const scores = [value, ...SCORES].filter(
        (score): score is number => typeof score === 'number' && score >= 0 && score <= 1,
      );
      if (turn.intent) turn.confidence = scores.find((score) => wanted?.accepts(score)) ?? scores[0];
    } else if (role === 'entities') {
      if (isRecord(value)) turn.entities = value as JsonRecord;
    } else if (role === 'entity') {
      if (!isAbsent(value)) turn.entities = { ...turn.entities, [variable.entity ?? '']: value as Json };
    } else if (variable.writers.includes('host') && (value !== undefined || !situation.starting)) {
      turn.variables ??= {};
      put(turn.variables, name, (value ?? null) as Json);
    }
  };

  const call = (tool: Tool, situation: Situation): Decision => {
    const decision: Decision = { tool: tool.name };
    if (tool.parameters.length > 0)
      decision.with = draw(tool, { kind: 'record' }, situation, { fields: tool.parameters }) as JsonRecord;
    if (tool.confirm && dice.chance(situation.wandering ? 0.4 : 0.1)) decision.confirmed = false;
    return decision;
  };
  const update = (variable: Variable, situation: Situation): Decision => {
    const value = draw(variable, variable.type, situation);
    return isAbsent(value)
      ? { clear: [variable.name] }
      : { set: Object.fromEntries([[variable.name, value as Json]]) };
  };

  return {
    call,
    turn: (situation) => {
      const turn = open(situation);
      const { plan, starting, wandering } = situation;
      if (bot.languages.length > 1 && dice.chance(starting ? 0.6 : wandering ? 0.1 : 0))
        turn.language = dice.pick(bot.languages);
      const others = starting
        ? external
        : wandering && dice.chance(0.3)
          ? [dice.pick(external) ?? []].flat()
          : situation.repeats > 2 && dice.chance(0.5)
            ? fleeting
            : [];
      // What has a value of its own is sometimes left with it, so that the value shows.
      const chosen = others.filter(
        (variable) => !(variable.initial || variable.fallback) || variable.required || dice.chance(0.5),
      );
      for (const variable of new Set([...chosen, ...plan.unmet]))
        if (isExternal(variable)) supply(variable, turn, situation);
      return turn;
    },

    answer: (action, turn, situation) => {
      turn.actions ??= {};
      const earlier = own(turn.actions, action.name);
      const answers =
        earlier === undefined
          ? []
          : isRecord(earlier) && Array.isArray(earlier.$sequence)
            ? earlier.$sequence
            : [earlier];
      if (answers.length < MAX_ANSWERS) {
        const { failing, wishes } = situation.plan;
        const name = declaredNames.get(action.request) ?? action.name;
        const source = resultOf(name);
        const fails =
          failing.has(name) ||
          failing.has(ANY_ACTION) ||
          (situation.wandering && dice.chance(drawer.awkwardness / 3));
        const { parts, kinds, samples } = hintsOf(source);
        const used = parts.size + kinds.length + samples.length > 0 || wishes.has(source);
        const result = draw(
          source,
          { kind: used && action.outputs.length === 0 ? 'unknown' : 'record' },
          situation,
          {
            fields: action.outputs,
          },
        );
        const drawn = action.request ? answerFor(action.request, result, dice, wishes.has(source)) : result;
        answers.push(fails ? { $fail: 'The service is down.' } : ((drawn ?? null) as Json));
        put(turn.actions, action.name, answers.length === 1 ? (answers[0] as Json) : { $sequence: answers });
      }
      return outcomeOf(answers.at(-1) as Json, {}, 0) as ActionOutcome;
    },

    decide: (view, made, situation) => {
      const { tools } = view;
      const { plan, wandering } = situation;
      if (made.length >= MAX_DECISIONS || made.at(-1)?.reply) return undefined;
      const unmet = [...plan.unmet].find(
        ({ name }) =>
          view.updates.includes(name) &&
          !made.some(({ set, clear }) => own(set ?? {}, name) !== undefined || clear?.includes(name)),
      );
      if (unmet) return update(unmet, situation);
      const planned = tools.filter(
        (tool) =>
          plan.tools.has(tool) &&
          made.filter((earlier) => earlier.tool === tool.name).length < situation.repeats,
      );
      const rank = (tool: Tool): number => plan.tools.get(tool) ?? 0;
      const best = dice.chance(0.1) ? dice.pick(planned) : planned.sort((a, b) => rank(b) - rank(a))[0];
      if (best) return call(best, situation);

      const lost = plan.tools.size > 0 && view.statement.stays && made.length === 0;
      if (dice.chance(wandering ? 0.7 : lost ? 0.8 : 0)) {
        const variable = survey.variables.get(dice.pick(view.updates) ?? '');
        const tool = dice.pick(tools);
        if (variable && !lost && (!tool || dice.chance(0.5))) return update(variable, situation);
        if (tool) return call(tool, situation);
      }
      const words = substitutes.filter(isPresent).slice(0, 8);
      return wandering && dice.chance(0.4) ? { reply: ['Very well', ...words].join(', ') } : undefined;
    },
  };
}
