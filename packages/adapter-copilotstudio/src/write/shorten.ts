/* Tests and stores that the author did not write are put as a maker would put them, in fewer nodes. */
import {
  type AdapterPass,
  absorbing,
  type Branch,
  blocksOf,
  conditional,
  copyOf,
  type Expression,
  type If,
  literal,
  mapBlocks,
  mapExpression,
  neverEnds,
  type Statement,
  sameTree,
  someStatement,
  storedBy,
  term,
  visitExpression,
  type Workshop,
} from '@botferry/core/adapter';
import { type Formulas, formulasOf } from './formulas.ts';

/** The types may decide a test that the source needed. */
function decided(node: If, formulas: Formulas, shop: Workshop): Statement[] {
  const branches: Branch[] = [];
  let otherwise = node.otherwise ?? [];
  for (const [index, branch] of node.branches.entries()) {
    const printed = branch.implied ? formulas.printer(() => undefined).formula(branch.when, 'condition') : {};
    const text = 'text' in printed ? printed.text : undefined;
    if (text !== 'true' && text !== 'false') branches.push(branch);
    else if (text === 'false') shop.foldAway([{ ...node, branches: [branch], otherwise: [] }]);
    else {
      shop.foldAway([{ ...node, branches: [{ ...branch, then: [] }, ...node.branches.slice(index + 1)] }]);
      otherwise = branch.then;
      break;
    }
  }
  if (branches.length === node.branches.length) return [node];
  return branches.length === 0 ? otherwise : [{ ...node, branches, otherwise }];
}

const isOwn = (node: If): boolean => node.branches.every(({ implied }) => implied);

/** A group that is all of another's `else`, or of its only branch, becomes part of that. */
function flattened(node: If): If {
  const alone = ([only, more]: Statement[] = []): If | undefined =>
    only?.kind === 'if' && !more && (isOwn(only) || isOwn(node)) ? only : undefined;
  const rest = alone(node.otherwise);
  if (rest)
    return absorbing({ ...node, branches: [...node.branches, ...rest.branches], otherwise: rest.otherwise }, [
      rest,
    ]);
  const [first, second] = node.branches;
  const inner = second || node.otherwise?.length ? undefined : alone(first?.then);
  const [test, more] = inner?.branches ?? [];
  if (!first || !inner || !test || more || inner.otherwise?.length) return node;
  const joined = { ...first, when: term`${first.when} && ${test.when}`, then: test.then };
  return { ...node, branches: [absorbing(joined, [inner, test])] };
}

/** `test ? then : otherwise`, or less where the test only asks whether a value is there. */
function choice(test: Expression, then: Expression, otherwise: Expression): Expression {
  const asks = (value: Expression, operator: string): boolean =>
    test.kind === 'equality' &&
    test.operator === operator &&
    sameTree(test.left, value) &&
    sameTree(test.right, literal(null));
  if (asks(then, '!=')) return term`${then} ?? ${otherwise}`;
  return asks(otherwise, '==') ? term`${otherwise} ?? ${then}` : conditional(test, then, otherwise);
}

/** A group whose branches only set one variable is one formula. */
function asFormula(node: If): Statement {
  const stores = blocksOf(node).flat();
  const [first] = stores;
  const name = first && storedBy(first);
  const isAlike = stores.every((one) => storedBy(one) === name && !one.comments);
  if ((first?.kind !== 'set' && first?.kind !== 'clear') || name === undefined || !isAlike) return node;
  if (
    blocksOf(node).some((block) => block.length > 1) ||
    !(isOwn(node) || stores.every(({ implied }) => implied))
  )
    return node;
  const valueIn = ([store]: Statement[] = []): Expression =>
    store ? (store.kind === 'set' ? store.value : literal(null)) : copyOf(first.target);
  const value = node.branches.reduceRight(
    (others, { when, then }) => choice(when, valueIn(then), others),
    valueIn(node.otherwise),
  );
  const implied = stores.every((one) => one.implied) || undefined;
  const made: Statement = { kind: 'set', target: first.target, value, at: first.at, implied };
  return absorbing(made, [node, ...node.branches, ...stores]);
}

/** `x = x ?? []`, just before the only read of `x` in the next value for it, goes into that value. */
function merged(first: Statement | undefined, second: Statement): Statement | undefined {
  const name = storedBy(second);
  if (first?.kind !== 'set' || second.kind !== 'set' || !first.implied || storedBy(first) !== name)
    return undefined;
  const { value } = first;
  const isRead = (part: Expression): boolean => part.kind === 'variable' && part.name === name;
  if (value.kind !== 'coalesce' || !isRead(value.left) || !sameTree(value.right, { kind: 'list', items: [] }))
    return undefined;
  let reads = 0;
  visitExpression(second.value, (part) => isRead(part) && reads++);
  if (reads > 2) return undefined;
  return absorbing(
    { ...second, value: mapExpression(second.value, (part) => (isRead(part) ? copyOf(value) : part)) },
    [first],
  );
}

/** Where several branches end in one added jump, it moves below the group, and what stood there into the way that goes on. */
function withOneJump(node: Statement | undefined, rest: Statement[]): Statement[] | undefined {
  if (node?.kind !== 'if' || rest.length > 1 || !neverEnds(rest)) return undefined;
  const leaves = (block: Statement[] = []): Statement[][] => {
    const last = block.at(-1);
    return last?.kind === 'if'
      ? [...last.branches.flatMap(({ then }) => leaves(then)), ...leaves(last.otherwise)]
      : [block];
  };
  const ends = leaves([node]);
  const jumps = ends
    .flatMap((block) => block.slice(-1))
    .filter((last) => last.kind === 'goto' && last.implied);
  const [jump] = jumps;
  const isShared = (last: Statement | undefined): boolean => !!last?.implied && sameTree(last, jump);
  if (!jump || jumps.filter(isShared).length < 2 || ends.filter((block) => !neverEnds(block)).length > 1)
    return undefined;
  if (ends.every(neverEnds) || rest.some(({ kind }) => kind !== 'goto' && kind !== 'return'))
    return undefined;
  const change = (block: Statement[] = []): Statement[] => {
    const last = block.at(-1);
    if (last?.kind === 'if')
      return [...block.slice(0, -1), mapBlocks({ ...last, otherwise: last.otherwise ?? [] }, change)];
    return isShared(last) ? block.slice(0, -1) : neverEnds(block) ? block : [...block, ...rest];
  };
  return [...change([node]), absorbing(jump, jumps.filter(isShared))];
}

export const shorten: AdapterPass = (bot, _context, shop) => {
  const formulas = formulasOf(bot);
  const visit = (block: Statement[]): Statement[] => {
    const made: Statement[] = [];
    const add = (node: Statement): void => {
      const joined = merged(made.at(-1), node);
      const isUnreached =
        neverEnds(made) &&
        !someStatement([node], ({ kind, implied }) => kind === 'step' || !(implied || kind === 'end'));
      const isIdle = node.kind === 'set' && node.implied && sameTree(node.target, node.value);
      if (joined) made[made.length - 1] = joined;
      else made.push(...(isUnreached || isIdle ? shop.foldAway([node]) : [node]));
    };
    for (const given of block) {
      const node = mapBlocks(given, visit);
      const [only, ...more] = node.kind === 'if' ? decided(node, formulas, shop) : [node];
      if (only?.kind === 'if' && more.length === 0) add(asFormula(flattened(only)));
      else if (only) [only, ...more].forEach(add);
    }
    const shared = withOneJump(made.at(-2), made.slice(-1));
    return shared ? [...made.slice(0, -2), ...shared] : made;
  };
  return { ...bot, flows: bot.flows.map((flow) => ({ ...flow, body: visit(flow.body) })) };
};
