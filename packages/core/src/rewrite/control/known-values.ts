import { isEvidentlyBoolean, literal } from '../../model/build.ts';
import type { Expression } from '../../model/expression.ts';
import { oncePer } from '../../model/maps.ts';
import type { Node } from '../../model/node.ts';
import { RULES } from '../../model/rules.ts';
import { sameTree, treeKey } from '../../model/same-tree.ts';
import { mapOperands } from '../../model/walk-expression.ts';
import { testedForAbsence } from '../coercions/fold.ts';
import { asConstant, isHarmless, operandsOf } from '../expressions.ts';

interface Fact {
  /** A constant, or a variable that holds the same. */
  is: Expression;
  /** A store in one of these ends it. */
  restsOn: string[];
  /** It follows from a store or a test of the author's. */
  isAuthors?: boolean;
}

/** By a variable's name, or by the tree of a test. */
export type Facts = ReadonlyMap<string, Fact>;

export const NOTHING: Facts = new Map();
/** Only the latest facts are kept, so that the cost stays linear. */
const MOST_FACTS = 24;

export function withFact(facts: Facts, key: string, is: Expression, restsOn: string[], by: Node): Facts {
  const kept = new Map(facts);
  const [oldest = ''] = facts.keys();
  if (kept.size >= MOST_FACTS) kept.delete(oldest);
  return kept.set(key, { is, restsOn, isAuthors: !by.implied });
}

/** What holds on both of two paths. */
export function common(facts: Facts, others: Facts | undefined): Facts {
  return others ? new Map([...facts].filter(([key, fact]) => sameTree(others.get(key)?.is, fact.is))) : facts;
}

const isDenial = (test: Expression): boolean => test.kind === 'equality' && test.operator === '!=';
/** A test and its opposite have one key. */
const keyOf = oncePer((test: Expression): string =>
  treeKey(isDenial(test) ? { ...test, operator: '==' } : test),
);
const isTest = ({ kind }: Expression): boolean =>
  kind === 'equality' || kind === 'order' || kind === 'truthy';
const isNull = (node: Expression | undefined): boolean => node?.kind === 'literal' && node.value === null;

/** The outcome of a test, if the facts decide it. */
export function outcomeOf(test: Expression, facts: Facts): boolean | undefined {
  const known = test.kind === 'variable' ? facts.get(test.name)?.is : settled(test, facts);
  return known?.kind === 'literal' && typeof known.value === 'boolean' ? known.value : undefined;
}

function decided(test: Expression, facts: Facts): Expression {
  const known = facts.size > 0 ? facts.get(keyOf(test))?.is : undefined;
  if (known?.kind === 'literal') return literal(known.value !== isDenial(test));
  const fixed = mapOperands(test, (part) => (part.kind === 'variable' && facts.get(part.name)?.is) || part);
  return asConstant(fixed) ?? test;
}

/** Whether a test only compares a variable with texts, so that `guard`, which looks whether it is there, adds nothing. */
function impliesPresence(test: Expression, guard: Expression): boolean {
  if (test.kind === 'logical') return [test.left, test.right].every((part) => impliesPresence(part, guard));
  const isText =
    test.kind === 'equality' &&
    !isDenial(test) &&
    test.right.kind === 'literal' &&
    typeof test.right.value === 'string';
  return (
    isText && test.left.kind === 'variable' && isDenial(guard) && sameTree(testedForAbsence(guard), test.left)
  );
}

/** The expression without the parts that the facts decide. */
export function settled(root: Expression, facts: Facts): Expression {
  if (root.kind === 'over' || root.kind === 'unsupported') return root;
  const node = mapOperands(root, (part) => settled(part, facts));
  if (isTest(node)) return decided(node, facts);
  const truthOf = (part: Expression): boolean | undefined =>
    part.kind === 'literal' || part.kind === 'variable' ? outcomeOf(part, facts) : undefined;
  if (node.kind === 'not') return truthOf(node.value) === undefined ? node : literal(!truthOf(node.value));
  if (node.kind === 'logical') {
    const [left, right, decides] = [truthOf(node.left), truthOf(node.right), node.operator === 'or'];
    if (left !== undefined) return left === decides ? literal(left) : node.right;
    if (!decides && impliesPresence(node.right, node.left)) return node.right;
    if (right === undefined || !isEvidentlyBoolean(node.left)) return node;
    return right !== decides ? node.left : isHarmless(node.left) ? literal(right) : node;
  }
  if (node.kind !== 'conditional') return node;
  const holds = truthOf(node.test);
  if (holds !== undefined) return holds ? node.then : node.otherwise;
  // To give null for what is null changes nothing.
  const [absent, present] = isDenial(node.test) ? [node.otherwise, node.then] : [node.then, node.otherwise];
  const givesNull = isNull(absent.kind === 'variable' ? facts.get(absent.name)?.is : absent);
  return givesNull && present.kind === 'variable' && sameTree(testedForAbsence(node.test), present)
    ? present
    : node;
}

/** The facts on the path on which a test came out so. */
export function assuming(facts: Facts, test: Expression, holds: boolean, by: Node): Facts {
  if (test.kind === 'not') return assuming(facts, test.value, !holds, by);
  if (test.kind === 'logical')
    return holds === (test.operator === 'and')
      ? assuming(assuming(facts, test.left, holds, by), test.right, holds, by)
      : facts;
  const [subject, other] = isTest(test) ? operandsOf(test) : [];
  if (subject?.kind !== 'variable' || (other && other.kind !== 'literal')) return facts;
  const isEqual = holds !== isDenial(test);
  if (
    test.kind === 'equality' &&
    isEqual &&
    typeof other?.value === 'string' &&
    !RULES.equality[test.rule].countsText
  )
    return withFact(facts, subject.name, other, [subject.name], by);
  return withFact(facts, keyOf(test), literal(isEqual), [subject.name], by);
}
