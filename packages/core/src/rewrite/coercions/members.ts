import { fixedKey, memberShape } from '../../analysis/infer-places.ts';
import { fieldOf, isOnly, Kind, mayBe, present, type Shape } from '../../analysis/shape.ts';
import { conditional, literal } from '../../model/build.ts';
import { copyOf } from '../../model/build-statement.ts';
import type { Expression, Member } from '../../model/expression.ts';
import { type MemberRule, RULES } from '../../model/rules.ts';
import { isRepeatable } from '../expressions.ts';
import { type Coercion, shapeOf } from './coercion.ts';
import { ignoredByScalars, inSource, isChecked } from './typed-keys.ts';

/** Whether ignoring case could find another key than the one that is named. */
export function caseMatters(object: Shape, node: Member): boolean {
  const name = fixedKey(node);
  if (!mayBe(object, Kind.record) || (name !== undefined && name.toLowerCase() === name.toUpperCase()))
    return false;
  // Where more keys may be there, a field that was found in any case may be spelt otherwise.
  if (name === undefined || !object.fields || object.rest !== undefined) return true;
  if (!mayBe(fieldOf(object, name), Kind.unset)) return false;
  return [...object.fields.keys()].some((key) => key !== name && key.toLowerCase() === name.toLowerCase());
}

function readsAlike(object: Shape, key: Shape, node: Member, rule: MemberRule): boolean {
  if (rule === node.rule) return true;
  const name = fixedKey(node);
  const [ours, theirs] = [RULES.member[node.rule], RULES.member[rule]];
  const isCaseless = ours.ignoresCase || theirs.ignoresCase;
  if (isCaseless && !isOnly(key, Kind.number) && caseMatters(object, node)) return false;
  const indexes = name === undefined || /^-?\d+$/.test(name);
  const keys = mayBe(object, Kind.record) ? Kind.text : Kind.integer;
  const isMixed = mayBe(object, Kind.record) && mayBe(object, Kind.list);
  if (theirs.keys === 'typed' && indexes && (isMixed || !isOnly(key, keys))) return false;
  if (name === 'length' && mayBe(object, Kind.list | Kind.text))
    return ours.keys === 'loose' && theirs.keys === 'loose' && !mayBe(object, Kind.absent);
  if (ours.inText !== theirs.inText && indexes && mayBe(object, Kind.text)) return false;
  const missing = memberShape(present(object), { ...node, rule: 'strict' }, key).fails;
  if (mayBe(object, Kind.absent) && ours.needsParent !== theirs.needsParent) return false;
  if (missing && ours.needsKey !== theirs.needsKey) return false;
  return !(missing && indexes && mayBe(object, Kind.list) && ours.needsIndex !== theirs.needsIndex);
}

export function coerceMember(coercion: Coercion, node: Member): Expression {
  const rules = coercion.context.profile.rules.member;
  if (coercion.outside || rules.includes(node.rule)) return node;
  const [object, key] = [shapeOf(coercion, node.object), shapeOf(coercion, node.key)];
  const rule = rules.find((each) => readsAlike(object, key, node, each));
  if (rule) return { ...node, rule };
  // A declared field that an action left out is null to the model, but need not be a key on the target.
  const isThere = isOnly(object, Kind.record) && !coercion.inference.mayFail(node);
  if (isThere && RULES.member[node.rule].needsKey) return { ...node, rule: 'optional' };
  const unguarded =
    !RULES.member[node.rule].needsParent &&
    rules.find((each) => readsAlike(present(object), key, node, each));
  if (!unguarded || !isRepeatable(node.object)) return node;
  const nothing = literal(null);
  coercion.shapes.set(nothing, { kinds: Kind.unset });
  return coercion.blurs || coercion.context.profile.rules.absentIsNull
    ? conditional(coercion.forms.isAbsent(copyOf(node.object)), nothing, { ...node, rule: unguarded })
    : conditional(coercion.forms.isAbsent(copyOf(node.object)), literal(), { ...node, rule: unguarded });
}

/** `links` are the members of one place that may lie below a scalar, from its root down. One finding covers them all. */
function reportIgnoredWrite({ context, owner }: Coercion, links: Member[]): void {
  const stated = links.map((link) => inSource(owner, link, context));
  const ignoring = (link: Expression): Expression =>
    link.kind === 'member'
      ? { ...(stated.includes(link) ? ignoredByScalars(link) : link), object: ignoring(link.object) }
      : link;
  const from = stated.at(-1);
  if (!from) return;
  context.lose(owner, {
    status: 'approximate',
    code: 'write-to-scalar',
    message: `If what is written into here is a text, a number or a boolean, the source fails. ${context.title} ignores the write.`,
    remedy: 'Nothing, if it is always a record or a list.',
    patch: { kind: 'replaceOperator', from, to: ignoring(from) },
  });
}

type KeyCoercer = (key: Expression) => Expression;

/** In a place, a rule says whether a missing parent is created, whether case counts, and whether a scalar ignores the write. */
export function coercePlace(coercion: Coercion, place: Expression, coerceKey: KeyCoercer): Expression {
  const unseen: Member[] = [];
  const coerced = coerceLinks(coercion, place, coerceKey, unseen);
  reportIgnoredWrite(coercion, unseen);
  return coerced;
}

function coerceLinks(
  coercion: Coercion,
  place: Expression,
  coerceKey: KeyCoercer,
  unseen: Member[],
): Expression {
  if (place.kind !== 'member') return place;
  const rules = coercion.context.profile.rules.member;
  const [object, key] = [coerceLinks(coercion, place.object, coerceKey, unseen), coerceKey(place.key)];
  const ignores = (rule: MemberRule): boolean =>
    RULES.member[rule].keys === 'loose' && coercion.inference.mayBeBelowScalar(place);
  const alike = (rule: MemberRule): boolean =>
    (ignores(rule) || !ignores(place.rule)) &&
    RULES.member[rule].needsParent === RULES.member[place.rule].needsParent &&
    (RULES.member[rule].keys !== 'typed' || fixedKey(place) !== undefined) &&
    (!RULES.member[place.rule].ignoresCase || !caseMatters(coercion.inference.stored(place.object), place));
  const isUnseen = !ignores(place.rule) && rules.every(ignores);
  // A helper fails where the source does.
  const stays = coercion.outside || (isUnseen && coercion.context.profile.compute.functions === 'helpers');
  const rule = stays || rules.includes(place.rule) ? place.rule : (rules.find(alike) ?? place.rule);
  if (isUnseen && !stays && !isChecked(coercion.owner, place)) unseen.push(place);
  return object === place.object && key === place.key && rule === place.rule
    ? place
    : { ...place, object, key, rule };
}
