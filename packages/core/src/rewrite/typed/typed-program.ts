/** For a back end with static types: functions in which each operand's kinds are known, with only the cases that they reach. */
import { declaredTypes } from '../../analysis/declared-types.ts';
import {
  joinShapes,
  Kind,
  limitDepth,
  NEVER,
  type Shape,
  shapeOfValue,
  swapKind,
  UNSET,
} from '../../analysis/shape.ts';
import { createLowering } from '../../expression/definitions/lowering.ts';
import type { Bot, BotFunction } from '../../model/bot.ts';
import { when } from '../../model/build-statement.ts';
import type { Expression } from '../../model/expression.ts';
import type { Statement } from '../../model/statement.ts';
import { someExpression } from '../../model/walk-expression.ts';
import { mapOwnExpressions, mapStatements } from '../../model/walk-statement.ts';
import { mapTested } from '../coercions/fold.ts';
import { isCall, nodeCount } from '../expressions.ts';
import { PROVIDED } from './dispatch.ts';
import { createSpecialiser } from './specialise.ts';

export interface TypedFunction extends BotFunction {
  /** What each parameter can be given, by any call. */
  takes: Shape[];
  gives: Shape;
}

/** Its code holds only the forms that restate.ts lists, and every store is into a whole local. */
export interface TypedProgram {
  /** Those that the entries call too, under names that start with `$` if the bot has no such function. */
  functions: Map<string, TypedFunction>;
  of(node: Expression): Shape;
  /** The model of a function that the back end provides: `$elementAt`, `$put`, `$putAt`, `$without`, `$append`, `$insert`, `$removeAt`, or a stub. */
  provided(name: string): BotFunction | undefined;
}

/** A choice of more nodes is easier to read as an `if`. */
const MAX_CHOICE = 20;

/** A choice that loops, fails or is long, as statements. */
function opened(node: Statement): Statement {
  const { comments } = node;
  if ((node.kind !== 'set' && node.kind !== 'return') || !node.value) return node;
  const { value } = node;
  if (isCall(value, 'fail') && value.args[0]) return { kind: 'fail', message: value.args[0], comments };
  const isHeavy = (part: Expression): boolean => part.kind === 'over' || isCall(part, 'fail');
  if (value.kind !== 'conditional' || !(nodeCount(value) > MAX_CHOICE || someExpression(value, isHeavy)))
    return node;
  const way = (part: Expression): Statement[] => [opened({ ...node, value: part, comments: undefined })];
  return { ...when(value.test, way(value.then), way(value.otherwise)), comments };
}

/** The entries take any value of their parameters' types, or null. */
export function typedProgram(
  bot: Pick<Bot, 'functions' | 'records' | 'absentIsNull'>,
  entries: string[],
): TypedProgram {
  const lowering = createLowering(bot);
  const { specialise, callFor } = createSpecialiser(bot, lowering);
  const types = declaredTypes(bot.records);
  const shapes = new Map<Expression, Shape>();
  const [takes, pending] = [new Map<string, Shape[]>(), new Set<string>()];
  const functions = new Map<string, TypedFunction>();
  const of = (node: Expression): Shape =>
    node.kind === 'literal' ? shapeOfValue(node.value) : (shapes.get(node) ?? { kinds: Kind.any });

  const call = (name: string, args: Shape[]): void => {
    const source = lowering.find(name);
    if (!source || source.stub || PROVIDED.test(name)) return;
    const before = takes.get(name);
    const after = source.parameters.map((_, index) =>
      joinShapes(before?.[index] ?? NEVER, limitDepth(args[index] ?? UNSET)),
    );
    takes.set(name, after);
    if (!before || after.some((shape, index) => shape !== before[index])) pending.add(name);
  };
  for (const name of entries)
    call(
      name,
      lowering.find(name)?.parameters.map(({ type }) => swapKind(types.shape(type), Kind.unset, Kind.null)) ??
        [],
    );

  // Iterating a set takes in what is added to it meanwhile.
  for (const name of pending) {
    pending.delete(name);
    const [source, args] = [lowering.find(name) as BotFunction, takes.get(name) as Shape[]];
    const { body, inference, shape } = specialise(source, args);
    const link = (node: Expression): Expression => {
      const made = callFor(node, { of: inference.of, isIdle: () => false }) ?? node;
      const linked = mapTested(made, link);
      if (linked.kind === 'apply') call(linked.name, linked.args.map(of));
      shapes.set(linked, inference.of(node));
      return linked;
    };
    const linked = mapStatements(body, (node) =>
      opened(mapOwnExpressions(node, (root, use) => (use === 'place' ? root : link(root)))),
    );
    functions.set(name, { ...source, body: linked, takes: args, gives: shape });
  }
  return {
    functions,
    of,
    provided: (name) => (PROVIDED.test(name) || lowering.find(name)?.stub ? lowering.find(name) : undefined),
  };
}
