/** Removes the nesting of `if`s: an inner statement is guarded by the tests around it, or by a flag where those could change. */

import { accessOf } from '../../../analysis/access.ts';
import { findBuiltIn } from '../../../expression/builtins.ts';
import { not } from '../../../model/build.ts';
import {
  absorbing,
  bookkeeping,
  branch,
  choose,
  IMPLIED,
  set,
  setTo,
  when,
} from '../../../model/build-statement.ts';
import type { Expression } from '../../../model/expression.ts';
import type { Node } from '../../../model/node.ts';
import { RULES } from '../../../model/rules.ts';
import type { Branch, If, Statement } from '../../../model/statement.ts';
import { someExpression } from '../../../model/walk-expression.ts';
import { negated } from '../../expressions.ts';
import { BOOLEAN, type Workshop } from '../../workshop.ts';
import { neverEnds } from '../statements.ts';

/** A longer guard is harder to read than a flag. */
const LONGEST_GUARD = 3;
/** How many exclusive branches one test may rule out, so that no expression nests deeply. */
const MOST_EXCLUDED = 20;

/** Tests that all hold, and that nothing beneath them changes. `flags` is how many flags are in use around it. */
interface Guard {
  tests: Expression[];
  flags: number;
}

const bodiesOf = (node: If): Statement[][] => [
  ...node.branches.map(({ then }) => then),
  node.otherwise ?? [],
];
const isNested = (node: If): boolean => bodiesOf(node).some((body) => body.some(({ kind }) => kind === 'if'));

export function flagAt(index: number, shop: Workshop): Expression {
  return shop.shared(
    `branch_${index + 1}`,
    BOOLEAN,
    'Whether a branch with further conditions was taken',
    false,
  );
}

function allOf(tests: Expression[], { forms }: Workshop): Expression {
  return tests.reduce(forms.and);
}

/** Whether a test is short, and gives the same answer all through the statement. */
function staysTheSame(test: Expression, written: ReadonlySet<string>): boolean {
  const awkward = someExpression(
    test,
    (node) =>
      node.kind === 'logical' ||
      node.kind === 'conditional' ||
      (node.kind === 'builtIn' && findBuiltIn(node.name)?.impure === true) ||
      (node.kind === 'variable' && written.has(node.name)),
  );
  return !awkward;
}

/** Whether the branches compare one variable with different texts, so that at most one can hold. */
function areExclusive({ branches }: If): boolean {
  const keys = branches.map(({ when: test }) =>
    test.kind === 'equality' &&
    test.operator === '==' &&
    !RULES.equality[test.rule].countsText &&
    test.left.kind === 'variable' &&
    test.right.kind === 'literal' &&
    typeof test.right.value === 'string'
      ? { name: test.left.name, text: test.right.value }
      : undefined,
  );
  return (
    keys.every((key) => key && key.name === keys[0]?.name) &&
    new Set(keys.map((key) => key?.text)).size === keys.length
  );
}

/** The first statement that a branch turns into stands for its condition. */
function standingFor(arm: Branch, flat: Statement[], node?: If): Statement[] {
  const [first, ...rest] = flat;
  if (!first) return choose([{ ...arm, then: [] }]);
  const comments = [...(node?.comments ?? []), ...(arm.comments ?? []), ...(first.comments ?? [])];
  const [head, ...others] = first.kind === 'if' ? first.branches : [];
  const marked =
    first.kind === 'if' && head
      ? { ...first, branches: [absorbing(head, [arm]), ...others] }
      : absorbing(first, [arm]);
  return [comments.length > 0 ? { ...marked, comments } : marked, ...rest];
}

/** The statements after which a guard is tested again. `last` is set if no test follows the block. */
function beforeLastTest(block: Statement[], last: boolean): Statement[] {
  const final = last || neverEnds(block);
  const end = final ? block.findLastIndex(({ kind }) => kind === 'if') + 1 : block.length;
  return block.slice(0, end).flatMap((node, index) => {
    const closes = final && index === block.length - 1 && node.kind === 'if' && !isNested(node);
    return node.kind === 'if' ? bodiesOf(node).flatMap((body) => beforeLastTest(body, closes)) : node;
  });
}

/** Repeats the tests in front of each inner statement, if that is safe and short. */
function byRepeating(node: If, guard: Guard, shop: Workshop): Statement[] | undefined {
  const alone = node.branches.length === 1 && !node.otherwise?.length;
  const { writes } = accessOf(bodiesOf(node).flatMap((body) => beforeLastTest(body, alone)));
  if (!node.branches.every((arm) => arm.then.length > 0 && staysTheSame(arm.when, writes))) return undefined;
  const exclusive = areExclusive(node);
  const passed: Expression[] = [];
  const guards = node.branches.map((arm) => {
    const tests = [...guard.tests, ...(exclusive ? [] : passed.slice(0, LONGEST_GUARD)), arm.when];
    if (!neverEnds(arm.then)) passed.push(negated(arm.when));
    return tests;
  });
  const last = node.otherwise?.length ? [...guard.tests, ...passed] : [];
  const isLong = (tests: Expression[]): boolean => tests.length > LONGEST_GUARD;
  if (guards.some(isLong) || (isLong(last) && (!exclusive || last.length > MOST_EXCLUDED))) return undefined;
  // Among many exclusive branches, only the `else` needs a flag.
  const flag = isLong(last) ? flagAt(guard.flags, shop) : undefined;
  const flags = guard.flags + (flag ? 1 : 0);
  return [
    ...(flag ? [decideFlag(flag, branch(allOf(last, shop), []), IMPLIED)] : []),
    ...node.branches.flatMap((arm, index) =>
      standingFor(
        arm,
        flatten(arm.then, { tests: guards[index] ?? [], flags }, shop),
        index === 0 ? node : undefined,
      ),
    ),
    ...flatten(node.otherwise ?? [], { tests: flag ? [flag] : last, flags }, shop),
  ];
}

/** An arm that does nothing only keeps the later ones from running, which their own tests can do. */
function withoutIdleArms(node: If): If {
  const { branches, otherwise = [], ...rest } = node;
  const [only, ...others] = branches;
  if (only?.then.length === 0 && others.length === 0 && otherwise.length > 0 && only.when.kind !== 'logical')
    return { ...rest, branches: [{ ...only, when: negated(only.when), then: otherwise }] };
  const [first, ...busy] = branches.filter(({ then }) => then.length > 0);
  if (!first || otherwise.length > 0 || !areExclusive(node)) return node;
  const idle = branches.filter(({ then }) => then.length === 0);
  return { ...rest, branches: [absorbing(first, idle), ...busy] };
}

function guardedChain(chain: If, { tests }: Guard, shop: Workshop): If {
  if (tests.length === 0) return chain;
  const node = withoutIdleArms(chain);
  const { otherwise, ...rest } = node;
  const branches = node.branches.map((arm) => ({ ...arm, when: allOf([...tests, arm.when], shop) }));
  return {
    ...rest,
    branches: otherwise?.length ? [...branches, branch(allOf(tests, shop), otherwise)] : branches,
  };
}

/** Stores whether a branch holds. A test of truth yields its operand on some platforms, so that one stays a test. */
export function decideFlag(flag: Expression, arm: Branch, node: Node): Statement {
  const yieldsBoolean = !someExpression(arm.when, ({ kind }) => kind === 'truthy');
  if (yieldsBoolean) return set(flag, arm.when, { ...bookkeeping(node), ...bookkeeping(arm) });
  const branches = [{ ...arm, then: [setTo(flag, true)] }];
  return { ...bookkeeping(node), kind: 'if', branches, otherwise: [setTo(flag, false)] };
}

function byFlags(node: If, guard: Guard, shop: Workshop): Statement[] {
  const [only] = node.branches;
  if (only && node.branches.length === 1 && guard.tests.length < LONGEST_GUARD) {
    const [flag, flags] = [flagAt(guard.flags, shop), guard.flags + 1];
    const decide = decideFlag(flag, { ...only, when: allOf([...guard.tests, only.when], shop) }, node);
    const others = neverEnds(only.then) ? guard.tests : [...guard.tests, not(flag)];
    return [
      decide,
      ...flatten(only.then, { tests: [flag], flags }, shop),
      ...flatten(node.otherwise ?? [], { tests: others, flags }, shop),
    ];
  }
  // One branch at most runs, so the flat ones stay in the chain, and each of the others gets a flag.
  const deferred: { flag: Expression; body: Statement[] }[] = [];
  const inChain = (body: Statement[]): Statement[] => {
    if (!body.some(({ kind }) => kind === 'if')) return body;
    const flag = flagAt(guard.flags + deferred.length, shop);
    deferred.push({ flag, body });
    return [setTo(flag, true)];
  };
  const branches = node.branches.map((arm) => ({ ...arm, then: inChain(arm.then) }));
  const chain = guardedChain(
    { ...node, branches, ...(node.otherwise && { otherwise: inChain(node.otherwise) }) },
    guard,
    shop,
  );
  const flags = guard.flags + deferred.length;
  return [
    ...deferred.map(({ flag }) => setTo(flag, false)),
    chain,
    ...deferred.flatMap(({ flag, body }) => flatten(body, { tests: [flag], flags }, shop)),
  ];
}

/** An `else` that holds only an `if` continues the chain. */
function chained(node: If): If {
  const branches = [...node.branches];
  let { otherwise } = node;
  for (let inner = otherwise?.[0]; otherwise?.length === 1 && inner?.kind === 'if'; inner = otherwise?.[0]) {
    for (const [index, arm] of inner.branches.entries())
      branches.push(
        index === 0 && inner.comments
          ? { ...arm, comments: [...inner.comments, ...(arm.comments ?? [])] }
          : arm,
      );
    otherwise = inner.otherwise;
  }
  const { otherwise: _, ...rest } = node;
  return branches.length === node.branches.length
    ? node
    : { ...rest, branches, ...(otherwise && { otherwise }) };
}

/** A branch that always leaves needs no `else`: what follows it can stand on its own. */
function peeled(statement: Statement): Statement[] {
  if (statement.kind !== 'if' || !isNested(statement)) return [statement];
  const node = chained(statement);
  const { otherwise = [], ...bare } = node;
  const staying = node.branches.findIndex(({ then }) => !neverEnds(then));
  if (staying === 0) return [node];
  const leaving = (staying < 0 ? node.branches : node.branches.slice(0, staying)).map(
    (arm, index): Statement => ({ ...(index === 0 ? bare : IMPLIED), kind: 'if', branches: [arm] }),
  );
  return staying < 0
    ? [...leaving, ...otherwise.flatMap(peeled)]
    : [...leaving, ...choose(node.branches.slice(staying), otherwise)];
}

/** How many tests the statements would each repeat a guard in front of. */
function widthOf(block: Statement[]): number {
  return block.reduce(
    (width, node) =>
      width + (node.kind === 'if' ? bodiesOf(node).filter((body) => body.length > 0).length : 0),
    0,
  );
}

function flatten(original: Statement[], outer: Guard, shop: Workshop): Statement[] {
  const block = original.flatMap(peeled);
  if (outer.tests.length > 1 && widthOf(block) > LONGEST_GUARD) {
    const flag = flagAt(outer.flags, shop);
    const decide = decideFlag(flag, branch(allOf(outer.tests, shop), []), IMPLIED);
    return [decide, ...flatten(block, { tests: [flag], flags: outer.flags + 1 }, shop)];
  }
  const parts: Statement[][] = [];
  let run: Statement[] = [];
  const closeRun = (): void => {
    if (run.length > 0) parts.push(outer.tests.length > 0 ? [when(allOf(outer.tests, shop), run)] : run);
    run = [];
  };
  for (const node of block) {
    if (node.kind !== 'if') {
      run.push(node);
      continue;
    }
    closeRun();
    parts.push(
      isNested(node)
        ? (byRepeating(node, outer, shop) ?? byFlags(node, outer, shop))
        : [guardedChain(node, outer, shop)],
    );
  }
  closeRun();
  return parts.flat();
}

export function flattenIfs(block: Statement[], shop: Workshop): Statement[] {
  const nested = block.some((node) => node.kind === 'if' && isNested(node));
  return nested ? flatten(block, { tests: [], flags: 0 }, shop) : block;
}
