/** For a target without computed variables: each is worked out just before it is read. */
import { accessOf } from '../../analysis/access.ts';
import { inferTypes } from '../../analysis/infer.ts';
import { Kind, mayBe, type Shape } from '../../analysis/shape.ts';
import type { RewriteContext } from '../../convert/context.ts';
import type { Bot, Variable } from '../../model/bot.ts';
import { assign, literal, rootOf, variable } from '../../model/build.ts';
import { copyOf, serving } from '../../model/build-statement.ts';
import type { Expression } from '../../model/expression.ts';
import type { Statement } from '../../model/statement.ts';
import { mapExpression } from '../../model/walk-expression.ts';
import { mapBlocks, mapBodies, mapBotExpressions, mapStatements } from '../../model/walk-statement.ts';
import { asConstant, coalesce, isPure, isRepeatable, nodeCount } from '../expressions.ts';
import { expandBlock } from '../helpers/map-bodies.ts';
import { extractFrom, linearizer } from '../linearize.ts';
import type { Pass } from '../workshop.ts';
import { MAX_EXPANDED_NODES, markLazy, replaceReads } from './reads.ts';

/** What a computed variable gives: its value, else what was stored, else the value's own kind of nothing. */
function orStored(value: Expression, name: string, shape: Shape, { absentIsNull }: Bot): Expression {
  if (!mayBe(shape, Kind.absent)) return value;
  const kept = coalesce(value, variable(name));
  if (absentIsNull || !mayBe(shape, Kind.null)) return kept;
  return coalesce(kept, mayBe(shape, Kind.unset) && isRepeatable(value) ? copyOf(value) : literal(null));
}

const MAX_CHAIN = 100;

/** Gives a function that says how large a variable's value is with those that it reads written out. One that reads itself has no end. */
function expandedSizes(bot: Bot): (name: string) => number {
  const values = new Map(bot.variables.map(({ name, computed }) => [name, computed]));
  const sizes = new Map<string, number>();
  const size = (name: string, depth: number): number => {
    const value = values.get(name);
    if (!value || sizes.has(name)) return sizes.get(name) ?? 0;
    sizes.set(name, Infinity);
    if (depth < MAX_CHAIN)
      sizes.set(
        name,
        [...accessOf(value, bot).reads].reduce(
          (total, read) => total + size(read, depth + 1),
          nodeCount(value),
        ),
      );
    return sizes.get(name) ?? 0;
  };
  return (name) => size(name, 0);
}

function giveUp(node: Variable, context: RewriteContext): Expression {
  const reason = `${node.name} is computed from itself, or from too long a chain of other computed values.`;
  const remedy = 'Store one of the values in the chain by an assignment. Until then, reading it fails.';
  context.lose(node, {
    status: 'manual',
    code: 'computed-from-itself',
    message: reason,
    remedy,
    patch: { kind: 'fail' },
  });
  return { kind: 'unsupported', reason };
}

export const lowerComputed: Pass = (bot, shop) => {
  const { context } = shop;
  const computed = bot.variables.filter((node) => node.computed);
  const inference = inferTypes(bot);
  const constants = new Map<string, Expression>();
  const values = new Map<string, Expression>();
  const sizeFor = expandedSizes(bot);
  for (const node of computed) {
    const { name, computed: value = literal() } = node;
    const constant = asConstant(value);
    if (sizeFor(name) > MAX_EXPANDED_NODES) values.set(name, giveUp(node, context));
    else if (constant && constant.value !== null && constant.value !== undefined)
      constants.set(name, constant);
    else if (!constant) values.set(name, orStored(value, name, inference.of(value), bot));
  }
  const variables = bot.variables.map((node): Variable => {
    const constant = constants.get(node.name);
    return node.computed
      ? { ...node, computed: undefined, ...(constant && { initial: constant, writers: ['bot'] }) }
      : node;
  });
  // Nothing stored in a constant is ever read.
  const withoutIdleStores = (node: Statement): Statement | Statement[] => {
    const root = 'target' in node && node.target ? rootOf(node.target) : undefined;
    if (root?.kind !== 'variable' || !constants.has(root.name)) return node;
    if (node.kind === 'ask') return { ...node, target: undefined };
    if (node.kind !== 'set' || (isPure(node.value) && !inference.mayFail(node.value)))
      return shop.foldAway([node]);
    return { ...serving(node), kind: 'evaluate', value: node.value };
  };
  const readOnly = (node: Expression): Expression =>
    node.kind === 'script'
      ? {
          ...node,
          bindings: node.bindings.map((each) =>
            each.value.kind === 'variable' && constants.has(each.value.name)
              ? { ...each, writes: undefined }
              : each,
          ),
        }
      : node;
  const unwritten = mapBotExpressions({ ...bot, variables }, (root) => mapExpression(root, readOnly));
  const plain = mapBodies(unwritten, (block) => mapStatements(block, withoutIdleStores));
  const refreshing = new Set<string>();
  const done = new Set<Expression>();
  const extract = linearizer(plain, shop, {
    matches: (node) => node.kind === 'variable' && values.has(node.name) && !refreshing.has(node.name),
    expand: (node, before, owner) => {
      const { name } = node as { name: string };
      const isFresh = before.some(
        (each) =>
          each.kind === 'set' && done.has(each.target) && (each.target as { name: string }).name === name,
      );
      refreshing.add(name);
      const store = assign(
        variable(name),
        isFresh ? literal() : extract(copyOf(values.get(name) as Expression), before, 'value', owner),
        serving(owner),
      );
      refreshing.delete(name);
      done.add(store.target);
      if (!isFresh) before.push(store);
      return variable(name);
    },
  });
  const lower = (block: Statement[]): Statement[] =>
    expandBlock(block, (node) => extractFrom(mapBlocks(node, lower), extract));
  // Declarations have no room for a statement, so they get the value itself.
  const declared = replaceReads(
    plain,
    (name) => values.get(name),
    (owner) => 'lifetime' in owner,
  );
  markLazy(values.keys(), context);
  return mapBodies(declared, lower);
};
