import type { Bot, BotFunction } from '../model/bot.ts';
import { emptyBot } from '../model/build.ts';
import type { Expression } from '../model/expression.ts';
import { lazy } from '../model/maps.ts';
import type { Type } from '../model/node.ts';
import type { CallAction, Statement } from '../model/statement.ts';
import { type DeclaredTypes, declaredTypes } from './declared-types.ts';
import { callFunction, functionKey, returnKey } from './infer-expression.ts';
import { coercesAt, declaredTypeOf, memberShape } from './infer-places.ts';
import { ANY, joinShapes, NEVER, type Shape, UNSET } from './shape.ts';
import { localKey, type Observations, type Walk } from './walk.ts';
import { type Walked, walkBot } from './walk-bot.ts';

/** What can happen in any run of a bot. Expressions and statements are known by identity. */
export interface Inference {
  declared: DeclaredTypes;
  /** The values that an expression can have where it stands. */
  of(expression: Expression): Shape;
  /** All that a variable ever holds. */
  variable(name: string): Shape;
  /** All that a place ever holds. */
  stored(place: Expression): Shape;
  /** All that a local of a flow, or of a function `name()`, ever holds. */
  local(container: string, name: string): Shape;
  returned(functionName: string): Shape;
  /** Whether it can fail in a way that a handler could catch, and none inside it does. */
  mayFail(node: Expression | Statement): boolean;
  /** Whether it can fail although all that it holds succeeds. */
  failsItself(node: Expression | Statement): boolean;
  /** False only if no run gets there. */
  reached(statement: Statement): boolean;
  /** Whether what the member is stored in may be absent. */
  mayLackParent(place: Expression): boolean;
  /** Whether what the member is stored in may be a text, a number or a boolean. */
  mayBeBelowScalar(place: Expression): boolean;
  /** The type that a place converts its values to, if it does. */
  coercion(place: Expression): Type | undefined;
  declaredType(place: Expression): Type | undefined;
}

/** All that the walks found of the expressions. One that stands in several bodies has the values of each. */
function shapesOf(found: Observations[]): Observations['shapes'] {
  const all: Observations['shapes'] = new Map();
  for (const { shapes } of found)
    shapes.forEach((shape, node) => {
      all.set(node, joinShapes(all.get(node) ?? NEVER, shape));
    });
  return all;
}

function inferenceOf(walked: () => Walked, bot: Bot): Inference {
  // Many passes ask nothing, and most ask one kind of question, so the walk and each index wait until they are needed.
  const among = (list: Exclude<keyof Observations, 'shapes'>): ((node: object) => boolean) => {
    const nodes = lazy(() => new Set(walked().found.flatMap((findings): object[] => findings[list])));
    return (node) => nodes().has(node);
  };
  const shapes = lazy(() => shapesOf(walked().found));
  const types = declaredTypes(bot.records);
  const variables = new Map(bot.variables.map((node) => [node.name, node]));
  const stored = (place: Expression): Shape => {
    if (place.kind === 'member') return memberShape(stored(place.object), place, ANY).shape;
    return (place.kind === 'variable' && walked().ranges.get(place.name)) || ANY;
  };
  return {
    of: (expression) => shapes().get(expression) ?? ANY,
    mayFail: among('failing'),
    failsItself: among('failingItself'),
    mayLackParent: among('belowNothing'),
    mayBeBelowScalar: among('belowScalar'),
    reached: among('reached'),
    stored,
    declared: types,
    variable: (name) => walked().ranges.get(name) ?? ANY,
    local: (container, name) => walked().ranges.get(localKey(container, name)) ?? UNSET,
    returned: (name) => walked().ranges.get(returnKey(functionKey(name))) ?? NEVER,
    coercion: (place) =>
      coercesAt({ variables }, place) ? declaredTypeOf({ variables, types }, place) : undefined,
    declaredType: (place) => declaredTypeOf({ variables, types }, place),
  };
}

const known = new WeakMap<Bot, { result: () => Walked; inference: Inference }>();

function remember(bot: Bot, result: () => Walked): Inference {
  const inference = inferenceOf(result, bot);
  known.set(bot, { result, inference });
  return inference;
}

/** The result is kept for as long as the bot is, which must not change afterwards. */
export function inferTypes(bot: Bot): Inference {
  return (
    known.get(bot)?.inference ??
    remember(
      bot,
      lazy(() => walkBot(bot, undefined)),
    )
  );
}

/** Like `inferTypes`, where these calls report a failure in an output, and so never fail. */
export function inferWithSafeCalls(bot: Bot, cannotFail: (call: CallAction) => boolean): Inference {
  return inferenceOf(
    lazy(() => walkBot(bot, cannotFail)),
    bot,
  );
}

/** One function, which touches no variable, for such arguments. Code that they cannot reach is not walked. */
export function inferFunction(
  { records, absentIsNull }: Pick<Bot, 'records' | 'absentIsNull'>,
  node: BotFunction,
  args: Shape[],
  outcomeOf: NonNullable<Walk['outcomeOf']>,
): Inference {
  const bot = { ...emptyBot(''), records, absentIsNull, functions: [node] };
  const result = walkBot(bot, undefined, (walk) => {
    walk.outcomeOf = outcomeOf;
    callFunction(walk, node.name, args);
  });
  return inferenceOf(() => result, bot);
}

/** Gives `changed`, which must run just as `bot` does and hold the very same code, without the cost of inferring it again. */
export function keepInference(bot: Bot, changed: Bot): Bot {
  const result = known.get(bot)?.result;
  if (result && changed !== bot) remember(changed, result);
  return changed;
}
