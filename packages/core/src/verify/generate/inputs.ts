/** The places in a generated turn at which a value comes from outside, found again by the value. */
import { plainPath } from '../../expression/jsonata.ts';
import { valueAt, withValueAt } from '../../expression/members.ts';
import { isAbsent, isRecord, own, type Value } from '../../expression/value.ts';
import { isNoIntent } from '../../journeys/entrances.ts';
import type { Bot, Role, Variable } from '../../model/bot.ts';
import { groupBy } from '../../model/maps.ts';
import type { Field, Json, Type } from '../../model/node.ts';
import { scenarioName } from '../../request/seen-inputs.ts';
import { HOST_ROLES } from '../../runtime/outside.ts';
import { DEFAULT_CLOCK } from '../../scenario/play.ts';
import type { Turn } from '../../scenario/scenario.ts';
import { FIXED_ROLES } from './fixed-roles.ts';
import { type Step, stepsTo } from './step.ts';
import type { Survey } from './survey.ts';
import { SPELT } from './wanted.ts';

export interface Input {
  step: Step;
  /** Within the step's turn. */
  path: string[];
  value: Value;
  type: Type;
  /** In place of those of the type. */
  fields?: Field[];
  required?: boolean;
}

export interface Inputs {
  /** The latest inputs, up to a step, that a value may have come from. */
  holding(step: Step, value: Value): Input[];
  /** Where the platform or the host fills a variable from, whichever bot declares it. */
  filling(step: Step, variable: Variable): Input | undefined;
  /** Where the host could set a variable of the source's that holds `value`, although it has not so far. */
  unsent(step: Step, path: string[], value: Value): Input | undefined;
  /** The texts and numbers of the latest few turns. */
  recent(step: Step): Input[];
  /** The latest answer of an action, or its body. */
  answer(step: Step, action: string): Input | undefined;
  clock(step: Step): Input;
  /** Nothing if the declared type has no such part. */
  below(input: Input, key: string): Input | undefined;
}

const UNKNOWN: Type = { kind: 'unknown' };
const TEXT: Type = { kind: 'text' };
const MAX_BACK = 200;

const OF_ROLE: Partial<Record<Role, Pick<Input, 'path' | 'type' | 'required'>>> = {
  lastMessage: { path: ['user'], type: TEXT, required: true },
  intent: { path: ['intent'], type: TEXT },
  confidence: { path: ['confidence'], type: { kind: 'number' } },
  entities: { path: ['entities'], type: { kind: 'record' } },
};

/** The bot gets copies, converts them and adds to them, so a part in common is all that can be asked for. */
function resembles(seen: Value, given: Value): boolean {
  if (typeof seen !== 'object' || typeof given !== 'object')
    return String(seen) === String(given) && typeof seen !== 'object' && typeof given !== 'object';
  if (seen === given || !seen || !given || Array.isArray(seen) !== Array.isArray(given))
    return seen === given;
  const parts = Object.entries(given).filter(([, part]) => !isAbsent(part));
  if (parts.length === 0) return Object.values(seen).every(isAbsent);
  return parts.some(([key, part]) => resembles(valueAt(seen, [key]), part));
}

function speltBy(text: Value): Value {
  try {
    return typeof text === 'string' && /^[[{]/.test(text) ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

/** The turn with another value at an input, or nothing if no user, recogniser or host could send that. */
export function withInput({ step, path }: Pick<Input, 'step' | 'path'>, value: Value): Turn | undefined {
  const { turn } = step;
  const [key] = path;
  const inText = path.indexOf(SPELT);
  if (inText >= 0) {
    const [outer, inner] = [path.slice(0, inText), path.slice(inText + 1)];
    const holder = {
      step: { ...step, turn: { value: speltBy(valueAt(turn as Value, outer)) as Json } },
      path: ['value', ...inner],
    };
    return withInput({ step, path: outer }, JSON.stringify(withInput(holder, value)?.value ?? null));
  }
  if (key === 'clock') {
    const moment = new Date(Number(value));
    return moment.getUTCFullYear() > 1970 && moment.getUTCFullYear() < 2200
      ? { ...turn, clock: moment.toISOString() }
      : undefined;
  }
  if (key && ['user', 'intent', 'confidence', 'entities'].includes(key) && turn.user === undefined)
    return undefined;
  if (
    (key === 'user' || key === 'intent') &&
    value !== undefined &&
    (isAbsent(value) || String(value).trim() === '')
  )
    return undefined;
  if (key === 'intent' && isNoIntent(value as string)) return undefined;
  if (key === 'confidence' && !(turn.intent && typeof value === 'number' && value >= 0 && value <= 1))
    return undefined;
  if (key === 'entities' && path.length === 1 && value === null) return undefined;
  // A model that sets nothing has made no decision.
  if (key === 'model' && path[2] === 'set' && path.length === 4 && value === undefined) return undefined;
  // What lies on the way and holds no parts gives way to what does.
  let root = turn as Value;
  for (let length = 1; length < path.length; length++) {
    const held = valueAt(root, path.slice(0, length));
    const indexed = /^\d+$/.test(path[length] as string);
    if (indexed ? !Array.isArray(held) : !isRecord(held))
      root = withValueAt(root, path.slice(0, length), indexed ? [] : {});
  }
  const inList = /^\d+$/.test(path.at(-1) as string);
  const sticks = path.length === 2 && (key === 'host' || key === 'variables' || key === 'actions');
  return withValueAt(root, path, value ?? (inList || sticks ? null : value)) as Turn;
}

export const hostPathOf = ({ bound, role }: Variable): string[] | undefined =>
  bound ? plainPath(bound.path) : role && HOST_ROLES.includes(role) ? [role] : undefined;

export function createInputs(bot: Bot, survey: Survey): Inputs {
  const records = new Map(bot.records.map(({ name, fields }) => [name, fields]));
  const actions = new Map(bot.actions.map((action) => [scenarioName(action), action]));
  const tools = groupBy(survey.tools, ({ name }) => name);
  const hosted = new Map(
    bot.variables.map((node) => [String(['host', ...(hostPathOf(node) ?? [])]), node.type]),
  );
  const known = new WeakMap<Step, Input[]>();

  const below: Inputs['below'] = (input, key) => {
    const { step, type } = input;
    if (key === SPELT) {
      const isText = !input.fields?.length && (type.kind === 'text' || type.kind === 'unknown');
      return isText
        ? { step, path: [...input.path, key], value: speltBy(input.value), type: UNKNOWN }
        : undefined;
    }
    const [path, value] = [
      [...input.path, key],
      typeof input.value === 'object' ? valueAt(input.value, [key]) : undefined,
    ];
    const declared = input.fields?.length ? input.fields : records.get(type.record ?? '');
    if (declared) {
      const field = declared.find(({ name }) => name === key);
      return field && !field.type.perLanguage
        ? { step, path, value, type: field.type, required: field.required }
        : undefined;
    }
    if (type.kind === 'list')
      return /^\d$/.test(key) ? { step, path, value, type: type.of ?? UNKNOWN, required: true } : undefined;
    const open = type.kind === 'unknown' ? !/^\d\d/.test(key) : type.kind === 'record' && !/^\d+$/.test(key);
    return open && !key.startsWith('$')
      ? { step, path, value, type: hosted.get(String(path)) ?? UNKNOWN }
      : undefined;
  };
  const inputsOf = (step: Step): Input[] => {
    const found: Input[] = [];
    const gather = (input: Input | undefined): void => {
      if (!input || input.value === undefined) return;
      found.push(input);
      if (typeof input.value === 'object') for (const key in input.value) gather(below(input, key));
      else if (typeof input.value === 'string' && /^[[{]/.test(input.value)) gather(below(input, SPELT));
    };
    const at = (path: string[], type: Type, more: Partial<Input> = {}): void =>
      gather({ step, path, value: valueAt(step.turn as Value, path), type, ...more });
    const variablesAt = (...path: string[]): void => {
      for (const name in valueAt(step.turn as Value, path) as object) {
        const { type, required } = survey.variables.get(name) ?? {};
        if (type) at([...path, name], type, { required });
      }
    };
    const answerAt = (path: string[], fields: Field[] | undefined): void => {
      const answer = valueAt(step.turn as Value, path);
      const [sequence, status, failure] = ['$sequence', '$status', '$fail'].map(
        (key) => isRecord(answer) && own(answer, key),
      );
      if (Array.isArray(sequence))
        for (const index in sequence) answerAt([...path, '$sequence', index], fields);
      else if (typeof status === 'number') at([...path, '$body'], UNKNOWN);
      else if (!failure)
        at(path, fields?.length ? { kind: 'record' } : UNKNOWN, {
          fields,
          required: Boolean(fields?.length),
        });
    };
    for (const name in step.turn.actions)
      answerAt(['actions', name], actions.get(name)?.request ? undefined : actions.get(name)?.outputs);
    for (const [index, decision] of (step.turn.model ?? []).entries()) {
      const given = Object.keys(decision.with ?? {});
      const tool = tools
        .get(decision.tool ?? '')
        ?.find(({ parameters }) => given.every((key) => parameters.some(({ name }) => name === key)));
      if (tool)
        at(['model', `${index}`, 'with'], { kind: 'record' }, { fields: tool.parameters, required: true });
      variablesAt('model', `${index}`, 'set');
    }
    for (const { path, type, required } of Object.values(OF_ROLE)) at(path, type, { required });
    at(['value'], UNKNOWN);
    for (const key in step.turn.host) at(['host', key], hosted.get(`host,${key}`) ?? UNKNOWN);
    variablesAt('variables');
    known.set(step, found);
    return found;
  };
  const latest = (step: Step, path: string[]): Step | undefined =>
    stepsTo(step).findLast(({ turn }) => valueAt(turn as Value, path) !== undefined);

  return {
    below,
    holding: (last, value) => {
      if (isAbsent(value)) return [];
      for (let step = last; step.parent && last.depth - step.depth < MAX_BACK; step = step.parent) {
        const inputs = known.get(step) ?? inputsOf(step);
        const same = inputs.filter((input) => input.value === value);
        const found = same.length > 0 ? same : inputs.filter((input) => resembles(value, input.value));
        if (found.length > 0) return found.slice(0, 3);
      }
      return [];
    },
    filling: (last, variable) => {
      const { role } = variable;
      const hostPath = hostPathOf(variable);
      const place = hostPath
        ? {
            path: ['host', ...hostPath],
            type: hosted.get(String(['host', ...hostPath])) ?? (variable.bound ? variable.type : TEXT),
          }
        : role === 'entity'
          ? { path: ['entities', variable.entity ?? ''], type: variable.type }
          : role && OF_ROLE[role];
      if (!place) return undefined;
      const fixed = (role && FIXED_ROLES.includes(role)) || variable.bound?.read === 'start';
      const step =
        (hostPath && latest(last, place.path.slice(0, 2))) ?? (fixed ? stepsTo(last)[0] : undefined) ?? last;
      return { ...place, step, value: valueAt(step.turn as Value, place.path) };
    },
    unsent: (last, [name = '', ...keys], value) => {
      const { writers, type, required } = survey.variables.get(name) ?? {};
      const [path, step] = [['variables', name], stepsTo(last)[0]];
      return step && type && keys.length === 0 && writers?.includes('host') && !latest(last, path)
        ? { step, path, value, type, required }
        : undefined;
    },
    recent: (last) =>
      stepsTo(last)
        .slice(-4)
        .flatMap((step) => known.get(step) ?? inputsOf(step))
        .filter(({ value }) => typeof value === 'string' || typeof value === 'number'),
    answer: (last, action) => {
      const step = latest(last, ['actions', action]);
      const given = step ? (known.get(step) ?? inputsOf(step)) : [];
      const isWhole = ({ path }: Input): boolean =>
        /^(\$sequence,\d+)?,?(\$body)?$/.test(String(path.slice(2)));
      return given.findLast(
        (input) => input.path[0] === 'actions' && input.path[1] === action && isWhole(input),
      );
    },
    clock: (step) => {
      const value = Date.parse(latest(step, ['clock'])?.turn.clock ?? DEFAULT_CLOCK);
      return { step, path: ['clock'], value, type: { kind: 'number' }, required: true };
    },
  };
}
