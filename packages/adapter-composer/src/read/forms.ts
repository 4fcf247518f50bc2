import {
  builtIn,
  type Expression,
  type Json,
  listOf,
  literal,
  type Position,
  type PrintRule,
  recordOf,
  type Statement,
  template,
  visitExpression,
} from '@botferry/core/adapter';

// Short ways to build model nodes under Composer's rules. Those that test fold constants away.

export function equal(left: Expression, right: Expression, operator: '==' | '!=' = '=='): Expression {
  if (left.kind === 'literal' && right.kind === 'literal' && typeof left.value === 'string') {
    return literal((left.value === right.value) === (operator === '=='));
  }
  return { kind: 'equality', operator, left, right, rule: 'near' };
}

export const isPresent = (value: Expression): Expression => equal(value, literal(null), '!=');
export const isType = (value: Expression, name: string): Expression =>
  equal(builtIn('typeOf', value), literal(name));
export const isConstant = (value: Expression, constant: Json): boolean =>
  value.kind === 'literal' && value.value === constant;

function joinTests(operator: 'and' | 'or', tests: Expression[]): Expression {
  const neutral = operator === 'and';
  if (tests.some((test) => isConstant(test, !neutral))) return literal(!neutral);
  const [first = literal(neutral), ...rest] = tests.filter((test) => !isConstant(test, neutral));
  return rest.reduce((left, right) => ({ kind: 'logical', operator, left, right, rule: 'absent' }), first);
}

export const all = (...tests: Expression[]): Expression => joinTests('and', tests);
export const any = (...tests: Expression[]): Expression => joinTests('or', tests);

/** `authored`: the author wrote this choice, so verification counts its branches. */
export function choose(
  test: Expression,
  then: Expression,
  otherwise: Expression,
  authored = false,
): Expression {
  if (test.kind === 'literal') return test.value ? then : otherwise;
  return { kind: 'conditional', test, then, otherwise, implied: !authored || undefined };
}

export function orElse(left: Expression, right: Expression): Expression {
  if (left.kind === 'literal') return left.value === undefined || left.value === null ? right : left;
  return left.kind === 'template' ? left : { kind: 'coalesce', left, right };
}

export function calculate(left: Expression, operator: '+' | '*', right: Expression): Expression {
  return { kind: 'arithmetic', operator, left, right, rule: 'whole' };
}

export function below(left: Expression, right: Expression): Expression {
  return { kind: 'order', operator: '<', left, right, rule: 'lenient' };
}

/** A function that only Composer has, with what stands in for it elsewhere. */
export function native(
  name: string,
  args: Expression[],
  standIn?: { nearest: Expression; differs: string },
): Expression {
  return { kind: 'native', name, args, ...standIn };
}

export function constant(value: Json): Expression {
  if (Array.isArray(value)) return listOf(value.map(constant));
  if (typeof value !== 'object' || value === null) return literal(value);
  return recordOf(Object.entries(value).map(([key, child]) => [key, constant(child)]));
}

/** Joined text, with fixed text and inner templates merged in. */
export function text(parts: (string | Expression)[], rule: PrintRule): Expression {
  const flat = parts.flatMap((part) => {
    if (typeof part === 'string') return [part];
    if (part.kind === 'literal' && typeof part.value === 'string') return [part.value];
    return part.kind === 'template' && part.rule === rule ? part.parts : [part];
  });
  const joined = template(flat, rule);
  return joined.parts.every((part) => typeof part === 'string') ? literal(joined.parts.join('')) : joined;
}

/** An `if` that the author did not write. */
export function when(
  test: Expression,
  then: Statement[],
  otherwise: Statement[] = [],
  at?: Position,
): Statement[] {
  return firstOf([{ test, then }], otherwise, at);
}

export function firstOf(
  cases: { test: Expression; then: Statement[]; authored?: Position }[],
  otherwise: Statement[],
  at?: Position,
): Statement[] {
  const possible = cases.filter(({ test, authored }) => authored || !isConstant(test, false));
  const certain = possible.findIndex(({ test, authored }) => !authored && isConstant(test, true));
  const rest = possible[certain]?.then ?? otherwise;
  const open = certain < 0 ? possible : possible.slice(0, certain);
  if (rest.length === 0 && open.every(({ then, authored }) => then.length === 0 && !authored)) return [];
  if (open.length === 0) return rest;
  const branches = open.map(({ test, then, authored }) =>
    authored ? { when: test, then, at: authored } : { when: test, then, at, implied: true },
  );
  return [{ kind: 'if', branches, otherwise: rest.length > 0 ? rest : undefined, at }];
}

const written = new WeakMap<Expression, Position>();

/** Records that a test is a branch of a template, which the author wrote. */
export function markWritten(test: Expression, at: Position): Expression {
  written.set(test, at);
  return test;
}

/** A template's branches as statements, where they are items and verification can steer toward them. */
export function branchesOf(
  value: Expression,
  finish: (value: Expression, isFirst: boolean) => Statement[],
): Statement[] {
  const cases: Parameters<typeof firstOf>[0] = [];
  let rest = value;
  for (; rest.kind === 'conditional' && written.has(rest.test); rest = rest.otherwise) {
    cases.push({
      test: rest.test,
      then: finish(rest.then, cases.length === 0),
      authored: written.get(rest.test),
    });
  }
  return firstOf(cases, finish(rest, cases.length === 0), cases[0]?.authored);
}

/** An assignment that the author did not write. */
export function impliedSet(target: Expression, value: Expression, at?: Position): Statement {
  return { kind: 'set', target, value, at, implied: true };
}

/** The count of nodes, with long text counting as several. */
export function sizeOf(expression: Expression): number {
  let size = 0;
  visitExpression(expression, (node) => {
    const parts = node.kind === 'template' ? node.parts : node.kind === 'literal' ? [node.value] : [];
    size += parts.reduce((sum: number, part) => sum + (typeof part === 'string' ? part.length >> 7 : 0), 1);
  });
  return size;
}
