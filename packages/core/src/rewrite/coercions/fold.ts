/** Works out now the tests whose outcome the types decide. */
import { type Inference, inferTypes } from '../../analysis/infer.ts';
import { kindTestOf, typeTestOf } from '../../analysis/infer-condition.ts';
import { isOnly, Kind, mayBe, type Shape, shapeOfValue } from '../../analysis/shape.ts';
import type { Bot } from '../../model/bot.ts';
import { literal } from '../../model/build.ts';
import type { Conditional, Equality, Expression, Logical } from '../../model/expression.ts';
import { RULES } from '../../model/rules.ts';
import { sameTree } from '../../model/same-tree.ts';
import {
  type ExpressionMapper,
  mapOperands,
  someExpression,
  withChanges,
} from '../../model/walk-expression.ts';
import { mapBotExpressions } from '../../model/walk-statement.ts';
import { isCall, isPure, negated, operandsOf } from '../expressions.ts';

/** What is known of a node and its operands while a tree is rewritten. */
export interface Known {
  of(node: Expression): Shape;
  /** Whether leaving it out changes nothing but the value. */
  isIdle(node: Expression): boolean;
}

/** Like `mapOperands`, but the `typeOf` in a test of a value's kind is part of that test. */
export function mapTested(node: Expression, change: ExpressionMapper): Expression {
  return node.kind === 'equality' && typeTestOf(node)
    ? withChanges(node, { left: mapOperands(node.left, change) })
    : mapOperands(node, change);
}

/** Rewrites a tree from its leaves up. What takes a node's place is known to give the same. */
export function rewriteKnown(
  root: Expression,
  inference: Inference,
  hasEffects: (node: Expression) => boolean,
  change: (node: Expression, known: Known) => Expression,
): Expression {
  const originals = new Map<Expression, Expression>();
  const original = (node: Expression): Expression => originals.get(node) ?? node;
  const known: Known = {
    of: (node) => (node.kind === 'literal' ? shapeOfValue(node.value) : inference.of(original(node))),
    isIdle: (node) => node.kind === 'literal' || !(inference.mayFail(original(node)) || hasEffects(node)),
  };
  const visit = (node: Expression): Expression => {
    const inner = mapTested(node, visit);
    originals.set(inner, node);
    const result = change(inner, known);
    if (!originals.has(result)) originals.set(result, node);
    return result;
  };
  return visit(root);
}

const absenceTest = (value: Expression, operator: '==' | '!='): Expression => ({
  kind: 'equality',
  operator,
  left: value,
  right: literal(null),
  rule: 'coerce',
});

/** For `x == null` and its opposite, where unset counts too: `x`. */
export const testedForAbsence = (node: Expression): Expression | undefined =>
  node.kind === 'equality' &&
  RULES.equality[node.rule].nullIsUnset &&
  node.right.kind === 'literal' &&
  node.right.value == null
    ? node.left
    : undefined;

const truthOf = (node: Expression): boolean | undefined =>
  node.kind === 'literal' && typeof node.value === 'boolean' ? node.value : undefined;

const both = (left: Expression, operator: Logical['operator'], right: Expression): Expression => ({
  kind: 'logical',
  operator,
  left,
  right,
  rule: 'scalar',
});

function foldKindTest(node: Expression, value: Expression, kinds: number, known: Known): Expression {
  const shape = known.of(value);
  const [some, all] = [mayBe(shape, kinds), isOnly(shape, kinds)];
  if (!some || all) return known.isIdle(value) ? literal(some) : node;
  const held = shape.kinds & kinds;
  if (held === (shape.kinds & ~Kind.absent)) return absenceTest(value, '!=');
  return held === (shape.kinds & Kind.absent) ? absenceTest(value, '==') : node;
}

function foldEquality(node: Equality, known: Known): Expression {
  const { right, operator, rule } = node;
  const { nullIsUnset, countsText } = RULES.equality[rule];
  if (right.kind !== 'literal' || right.value != null) return countsText ? node : foldOutcome(node, known);
  const kinds = nullIsUnset ? Kind.absent : known.of(right).kinds;
  const folded = foldKindTest(node, node.left, operator === '==' ? kinds : ~kinds, known);
  return nullIsUnset && folded.kind === 'equality' ? node : folded;
}

function foldOutcome(node: Expression, known: Known): Expression {
  const { kinds } = known.of(node);
  const isFixed = (kinds === Kind.true || kinds === Kind.false) && operandsOf(node).every(known.isIdle);
  return isFixed ? literal(kinds === Kind.true) : node;
}

function foldLogical(node: Logical, known: Known): Expression {
  const { left, right } = node;
  const decides = node.operator === 'or';
  if (truthOf(left) !== undefined) return truthOf(left) === decides ? left : right;
  if (!isOnly(known.of(left), Kind.boolean) || truthOf(right) === undefined) return node;
  return truthOf(right) !== decides ? left : known.isIdle(left) ? right : node;
}

function foldConditional(node: Conditional, known: Known): Expression {
  const { test, then, otherwise } = node;
  if (truthOf(test) !== undefined) return truthOf(test) ? then : otherwise;
  // After a test of its kind, the same code can be another operation in each branch.
  const sorts = operandsOf(then).length > 0 && someExpression(test, (part) => !!kindTestOf(part));
  if (!sorts && sameTree(then, otherwise) && known.isIdle(test)) return then;
  if (![test, then, otherwise].every((part) => isOnly(known.of(part), Kind.boolean) && !isCall(part, 'fail')))
    return node;
  if (truthOf(then) !== undefined)
    return truthOf(then) ? both(test, 'or', otherwise) : both(negated(test), 'and', otherwise);
  if (truthOf(otherwise) === undefined) return node;
  return truthOf(otherwise) ? both(negated(test), 'or', then) : both(test, 'and', then);
}

/** For a search among the JSON texts of a list's elements: the list and the value, if those are texts already. */
function textsAsJson([list, wanted]: Expression[], known: Known): Expression[] {
  if (list?.kind !== 'over' || !wanted || !isCall(wanted, 'toJson') || !isCall(list.body, 'toJson'))
    return [];
  const parts = [...list.body.args, ...wanted.args];
  const [item, value] = parts;
  const isEach = list.operation === 'map' && item?.kind === 'local' && item.name === list.item;
  const areTexts =
    isOnly(known.of(list.list), Kind.list | Kind.absent) &&
    parts.every((part) => isOnly(known.of(part), Kind.text));
  return isEach && areTexts && value ? [list.list, value] : [];
}

/** One step, at the root. */
export function fold(node: Expression, known: Known): Expression {
  const test = kindTestOf(node);
  if (test) return foldKindTest(node, test.value, test.kinds, known);
  switch (node.kind) {
    case 'equality':
      return foldEquality(node, known);
    case 'truthy':
      return isOnly(known.of(node.value), Kind.boolean) ? node.value : foldOutcome(node, known);
    case 'not':
      if (truthOf(node.value) !== undefined) return literal(!truthOf(node.value));
      return node.value.kind === 'equality' ? negated(node.value) : node;
    case 'logical':
      return foldLogical(node, known);
    case 'conditional':
      return foldConditional(node, known);
    case 'coalesce':
      if (!mayBe(known.of(node.left), Kind.absent)) return node.left;
      return isOnly(known.of(node.left), Kind.absent) && known.isIdle(node.left) ? node.right : node;
    case 'builtIn': {
      const [value] = node.args;
      const [listed, wanted] = node.name === 'indexOf' ? textsAsJson(node.args, known) : [];
      if (listed && wanted) return { ...node, args: [listed, wanted] };
      if (value && node.name === 'required' && !mayBe(known.of(value), Kind.absent)) return value;
      const isNumber = value && node.name === 'isNaN' && !mayBe(known.of(value), Kind.notFinite);
      return isNumber && known.isIdle(value) ? literal(false) : node;
    }
    default:
      return node;
  }
}

const MAX_ROUNDS = 3;

/** Settles the tests of a value's kind, with the logic around them, so that what is left may need no helper. */
export function foldKindTests(bot: Bot): Bot {
  const open = new Set<Expression>();
  let current = bot;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const before = current;
    current = mapBotExpressions(before, (root, use) => {
      if (use === 'place' || !(open.has(root) || someExpression(root, (node) => !!kindTestOf(node))))
        return root;
      const inference = inferTypes(before);
      // Where no run gets, nothing is known.
      if (inference.of(root).kinds === 0) return root;
      const folded = rewriteKnown(root, inference, (node) => !isPure(node), fold);
      open.add(folded);
      return folded;
    });
    if (current === before) break;
  }
  return current;
}
