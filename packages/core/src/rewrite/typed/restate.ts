/*
 * Restates code in the forms that a language with static types has. In these each operand is of one kind, and is there:
 * arithmetic on numbers, order on two numbers or two texts, logic on booleans, a template of texts, numbers and booleans,
 * and the built-ins on what restate-built-in.ts lists. These also take null: `==` on values of one kind, the truth of a text or a
 * boolean, a record's member by a text, `??`, tests of a value's kind, and `toJson`.
 */

import { kindTestOf } from '../../analysis/infer-condition.ts';
import { fixedKey } from '../../analysis/infer-places.ts';
import { elementOf, isOnly, Kind, mayBe, type Shape } from '../../analysis/shape.ts';
import { linked } from '../../document/linked.ts';
import type { Lowering } from '../../expression/definitions/lowering.ts';
import { member as readingBy, storedMember } from '../../expression/definitions/operators.ts';
import { join, term } from '../../expression/notation.ts';
import { assign, builtIn, conditional, literal, local, not, truthy } from '../../model/build.ts';
import type { Equality, Expression, Logical, Member, Template } from '../../model/expression.ts';
import { isPrimitive, RULES } from '../../model/rules.ts';
import { sameTree } from '../../model/same-tree.ts';
import type { Statement } from '../../model/statement.ts';
import { mapExpression, mapOperands, mapShared, withChanges } from '../../model/walk-expression.ts';
import { testedForAbsence } from '../coercions/fold.ts';
import { caseMatters } from '../coercions/members.ts';
import { coalesce, isCall, isPure, nodeCount } from '../expressions.ts';
import * as by from './dispatch.ts';
import { asNumber, asTest, needing, type Restating, restateBuiltIn } from './restate-built-in.ts';

const SCALARS = [Kind.text, Kind.number, Kind.boolean];

/** Whether it costs nothing to write twice. */
export const isCheap = (node: Expression): boolean => nodeCount(node) <= 4 && isPure(node);

/** `[value].map(item => body)[0]`, which gives a name to a value. */
export function bindingOf(
  node: Expression,
): { value: Expression; item: string; body: Expression } | undefined {
  const over = node.kind === 'member' && fixedKey(node) === '0' ? node.object : undefined;
  if (over?.kind !== 'over' || over.operation !== 'map' || over.list.kind !== 'list') return undefined;
  const [value, more] = over.list.items;
  return value && !more ? { value, item: over.item, body: over.body } : undefined;
}

function restateEquality(at: Restating, node: Equality): Expression {
  if (testedForAbsence(node)) return node;
  const [left, right] = [at.of(node.left), at.of(node.right)];
  const { nullIsUnset, countsText, tolerance } = RULES.equality[node.rule];
  const kinds = left.kinds | right.kinds;
  if (node.left.kind === 'literal' && node.right.kind !== 'literal')
    return { ...node, left: node.right, right: node.left };
  if (node.right.kind === 'literal' && node.right.value == null) return node;
  const blurs =
    !nullIsUnset &&
    mayBe(left, Kind.absent) &&
    mayBe(right, Kind.absent) &&
    (kinds & Kind.absent) === Kind.absent;
  const isExact = !tolerance || !(kinds & Kind.fraction);
  if (!blurs && isExact && SCALARS.some((kind) => isOnly({ kinds }, kind | Kind.absent))) return node;
  if (!countsText && isOnly(right, Kind.text)) return node;
  if (!isPrimitive(node)) return at.lowering.lower(node);
  const same = (countsText ? by.isAlike : by.isSame)(at.lowering.define)(node.left, node.right);
  return node.operator === '==' ? same : not(same);
}

function restateLogical(at: Restating, node: Logical): Expression {
  const { left, right, operator, rule } = node;
  const isBoolean = (part: Expression): boolean => isOnly(at.of(part), Kind.boolean);
  if (isBoolean(left) && isBoolean(right)) return node;
  const isOr = operator === 'or';
  if (isBoolean(left))
    return isOr ? conditional(left, literal(true), right) : conditional(left, right, literal(false));
  const parsed = right.kind === 'conditional' && isCall(right.then, 'toNumber') ? right.otherwise : right;
  if (!isOr && isCall(parsed, 'fromJson') && sameTree(parsed.args[0], left) && RULES.truth[rule].blankIsFalse)
    return by.readJson(
      at.lowering.define,
      parsed === right
        ? term`fromJson(text)`
        : mapExpression(right, (part) => (sameTree(part, left) ? local('text') : part)),
    )(left);
  // Where all that is false but nothing equals the default, `||` is `??`.
  const blank = isOr && right.kind === 'literal' && { '': Kind.text, '0': Kind.finite }[String(right.value)];
  if (blank && isOnly(at.of(right), blank & Kind.single) && isOnly(at.of(left), blank | Kind.absent))
    return coalesce(left, right);
  const choose = (first: Expression): Expression =>
    conditional(truthy(first, rule), isOr ? first : right, isOr ? right : first);
  if (isCheap(left)) return choose(left);
  // No author's local has a space in its name.
  const item = `first ${nodeCount(node)}`;
  return term`${{ kind: 'over', operation: 'map', list: term`[${left}]`, item, body: choose({ kind: 'local', name: item }) }}[0]`;
}

const namesNoItem = (node: Member, key: Shape): boolean =>
  node.key.kind === 'literal' ? isOnly(key, Kind.text & ~Kind.digits) && node.key.value !== 'length' : false;

function restateMember(at: Restating, node: Member): Expression {
  if (bindingOf(node)) return node;
  const { define } = at.lowering;
  const [object, key] = [at.of(node.object), at.of(node.key)];
  const rule = RULES.member[node.rule];
  if (isOnly(object, Kind.record | Kind.absent) && isOnly(key, Kind.text)) {
    const isDeclared = object.record !== undefined && object.fields?.has(fixedKey(node) ?? '');
    if (rule.ignoresCase ? !caseMatters(object, node) : !rule.needsKey || isDeclared) return node;
  }
  const isIndex = isOnly(key, Kind.integer);
  const isCounted = !rule.fromEnd || (node.key.kind === 'literal' && Number(node.key.value) >= 0);
  if (
    rule.needsIndex &&
    isIndex &&
    isCounted &&
    isOnly(object, Kind.list) &&
    !mayBe(elementOf(object), Kind.unset)
  )
    return by.elementAt(define)(node.object, node.key);
  if (
    fixedKey(node) === 'length' &&
    rule.keys === 'loose' &&
    rule.needsParent &&
    isOnly(object, Kind.text | Kind.list | Kind.absent)
  )
    return builtIn('size', node.object);
  const keys = isIndex ? 'index' : namesNoItem(node, key) ? 'name' : 'any';
  const read = rule.primitive
    ? by.looseMember(define, node.rule, keys, at.absentIsNull)
    : readingBy(define, node.rule, at.absentIsNull, by.elementAt(define));
  return read(node.object, node.key);
}

function restateTemplate(at: Restating, node: Template): Expression {
  const [only, more] = node.parts;
  if (typeof only === 'object' && !more && isOnly(at.of(only), Kind.text)) return only;
  if (typeof only !== 'object' && !more) return literal(only ?? '');
  const lowered = at.lowering.lower(node);
  if (lowered !== node) return lowered;
  const parts = mapShared<Template['parts'][number]>(node.parts, (part) =>
    typeof part === 'string' || SCALARS.some((kind) => isOnly(at.of(part), kind))
      ? part
      : by.toText(at.lowering.define)(part),
  );
  return withChanges(node, { parts });
}

/** `x == null ? y : x` is `x ?? y`, and with a failure for `y` it is `required(x)`. */
function restateChoice(at: Restating, node: Expression & { kind: 'conditional' }): Expression {
  const tested = testedForAbsence(node.test);
  const ways =
    node.test.kind === 'equality' && node.test.operator === '=='
      ? [node.otherwise, node.then]
      : [node.then, node.otherwise];
  const [present, absent] = ways as [Expression, Expression];
  if (!tested || !isPure(tested) || !sameTree(tested, present))
    return withChanges(node, { test: asTest(at, node.test) });
  if (sameTree(absent, tested)) return tested;
  return isCall(absent, 'fail') ? builtIn('required', tested) : coalesce(tested, absent);
}

/** One step, at the root. Gives the same node if that is a typed form. */
export function restate(at: Restating, node: Expression): Expression {
  const { define, lower } = at.lowering;
  const are = (kinds: number, ...parts: Expression[]): boolean =>
    parts.every((part) => isOnly(at.of(part), kinds));
  if (kindTestOf(node)) return node;
  switch (node.kind) {
    case 'arithmetic':
    case 'negate': {
      if (!isPrimitive(node)) return lower(node);
      const joins = node.kind === 'arithmetic' && node.operator === '+';
      if (joins && (are(Kind.text, node.left) || are(Kind.text, node.right)))
        return join(node.left, node.right);
      if (joins && !are(Kind.number | Kind.boolean | Kind.absent, node.left, node.right))
        return by.plus(define)(node.left, node.right);
      return mapOperands(node, (operand) => asNumber(at, operand));
    }
    case 'order':
      if (are(Kind.text, node.left, node.right) || are(Kind.finite, node.left, node.right)) return node;
      if (!isPrimitive(node)) return lower(node);
      return are(Kind.number, node.left) || are(Kind.number, node.right)
        ? mapOperands(node, (operand) => asNumber(at, operand))
        : by.ordered(define, node.operator)(node.left, node.right);
    case 'equality':
      return restateEquality(at, node);
    case 'truthy':
      if (are(Kind.boolean | Kind.absent, node.value)) return node;
      if (RULES.truth[node.rule].blankIsFalse && are(Kind.text | Kind.absent, node.value)) return node;
      return isPrimitive(node) ? by.isTruthy(define)(node.value) : lower(node);
    case 'not':
      return withChanges(node, { value: asTest(at, node.value) });
    case 'logical':
      return restateLogical(at, node);
    case 'conditional':
      return restateChoice(at, node);
    case 'coalesce': {
      const isIdle =
        node.right.kind === 'literal' && !mayBe(at.of(node.left), Kind.absent & ~at.of(node.right).kinds);
      return isIdle ? node.left : node;
    }
    case 'member':
      return restateMember(at, node);
    case 'template':
      return restateTemplate(at, node);
    case 'convert':
      return lower(node);
    case 'builtIn':
      return restateBuiltIn(at, node);
    case 'over': {
      if (
        node.operation === 'map' &&
        node.body.kind === 'local' &&
        node.body.name === node.item &&
        node.list.kind !== 'list'
      )
        return needing(at, node.list, 'List');
      const body = node.operation === 'map' ? node.body : asTest(at, node.body);
      return withChanges(node, { list: needing(at, node.list, 'List'), body });
    }
    case 'apply': {
      if (!/^\$(append|insert|removeAt)$/.test(node.name)) return node;
      const args = node.args.map((arg, index) =>
        index === 0
          ? needing(at, arg, 'List')
          : index === 1 && node.name !== '$append'
            ? needing(at, arg, 'Integer')
            : arg,
      );
      return args.every((arg, index) => arg === node.args[index]) ? node : { ...node, args };
    }
    default:
      return node;
  }
}

/** The statement as an assignment to a whole local, if it changes a part of one. */
export function asWholeStore({ define }: Lowering, node: Statement): Statement {
  const { comments } = node;
  // Unlike a read, looking for what is written into fails only where the rule needs a parent.
  const stored = (place: Expression): Expression => {
    if (place.kind !== 'member') return place;
    const [object, { ignoresCase, needsParent }] = [stored(place.object), RULES.member[place.rule]];
    return ignoresCase
      ? storedMember(define)(object, place.key)
      : { ...place, object, rule: needsParent ? 'open' : 'optional' };
  };
  const store = (place: Expression, value: Expression): Statement => {
    if (place.kind !== 'member') return linked(node, assign(place, value, { comments }));
    const byName = place.key.kind === 'literal' && !/^\d+$/.test(String(place.key.value));
    return store(
      place.object,
      by.withMember(define, place.rule, byName)(stored(place.object), place.key, value),
    );
  };
  if (node.kind === 'set' || node.kind === 'clear')
    return store(node.target, node.kind === 'set' ? node.value : literal());
  if (node.kind !== 'editList') return node;
  const operands = [node.index, node.value].filter((operand) => operand !== undefined);
  return store(node.target, by.edited(define, node.operation)(stored(node.target), ...operands));
}
