/** Finds the ways in which one helper can serve code that is nearly the same. */
import { accessOf } from '../../analysis/access.ts';
import type { Bot } from '../../model/bot.ts';
import { isEvidentlyBoolean, local } from '../../model/build.ts';
import type { Equality, Expression, Order } from '../../model/expression.ts';
import { groupBy } from '../../model/maps.ts';
import { sameTree, treeKey } from '../../model/same-tree.ts';
import type { Statement } from '../../model/statement.ts';
import { mapOperands } from '../../model/walk-expression.ts';
import { visitBotStatements } from '../../model/walk-statement.ts';
import { isHarmless } from '../expressions.ts';
import type { NativeForms } from '../native-forms.ts';
import type { Means } from './computable.ts';

/** The constants in the tests that differ from another only by their constant. */
export function varyingConstants(bot: Bot): Set<Expression> {
  const tests: (Equality | Order)[] = [];
  visitBotStatements(bot, (node) => {
    const test = node.kind === 'set' ? node.value : undefined;
    if (test?.kind !== 'equality' && test?.kind !== 'order') return;
    const constant = test.right.kind === 'literal' && test.right.value;
    if (typeof constant === 'string' || Number.isInteger(constant)) tests.push(test);
  });
  const alike = [...groupBy(tests, (test) => treeKey({ ...test, right: undefined })).values()];
  const varying = alike.filter((some) => some.some(({ right }) => !sameTree(right, some[0]?.right)));
  return new Set(varying.flat().map(({ right }) => right));
}

const chooses = (node: Expression): boolean =>
  node.kind === 'conditional' || (node.kind === 'logical' && !isEvidentlyBoolean(node));

/** The one choice between variables that a lone assignment works on. The script makes it, so that one helper serves any value. */
export function onlyOperand([node, more]: Statement[], means: Means): Expression | undefined {
  if (more || node?.kind !== 'set' || node.target.kind !== 'variable') return undefined;
  const operands: Expression[] = [];
  const collect = (part: Expression): Expression => {
    const isChoice = chooses(part) && isHarmless(part) && means.computes(part);
    if (isChoice || part.kind === 'variable' || part.kind === 'given') operands.push(part);
    else mapOperands(part, collect);
    return part;
  };
  mapOperands(node.value, collect);
  const [first] = operands;
  const isOnly = !!first && chooses(first) && operands.every((other) => sameTree(other, first));
  return isOnly && accessOf(first).localReads.size === 0 && !accessOf(first).reads.has(node.target.name)
    ? first
    : undefined;
}

/** A lone test with a look at whether its input is there, which changes nothing for one that is. */
export function withGuard(
  [node, more]: Statement[],
  input: string,
  { and, isPresent }: NativeForms,
): Statement[] | undefined {
  return more || node?.kind !== 'set'
    ? undefined
    : [{ ...node, value: and(isPresent(local(input)), node.value) }];
}
