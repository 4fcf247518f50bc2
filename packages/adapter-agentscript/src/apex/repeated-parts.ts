/** What a helper would spell out several times becomes a method of its class. A call is evaluated just where the part was. */
import {
  accessOf,
  type Expression,
  groupBy,
  joinShapes,
  local,
  mapOperands,
  mapOwnExpressions,
  mapStatements,
  NEVER,
  namer,
  remembered,
  type Shape,
  someExpression,
  subjectOf,
  type TypedFunction,
  type TypedProgram,
  treeKey,
  visitExpression,
} from '@botferry/core/adapter';
import { visitReads } from './functions.ts';

/** A part with fewer calls reads as well in place, and one with more nodes is rarely repeated. */
const [LEAST_CALLS, MOST_NODES] = [2, 80];

function nodesOf(root: Expression): Expression[] {
  const nodes: Expression[] = [];
  visitExpression(root, (node) => nodes.push(node));
  return nodes;
}

function isWorthAName(root: Expression): boolean {
  const nodes = nodesOf(root);
  const calls = nodes.filter(
    (node) => (node.kind === 'apply' && !node.name.startsWith('$readJson')) || node.kind === 'builtIn',
  );
  const staysInPlace = (node: Expression): boolean =>
    node.kind === 'given' || (node.kind === 'builtIn' && node.name === 'fail');
  return calls.length >= LEAST_CALLS && nodes.length <= MOST_NODES && !someExpression(root, staysInPlace);
}

export function withoutRepeats(program: TypedProgram): TypedProgram {
  const shapes = new Map<Expression, Shape>();
  const of = (node: Expression): Shape => shapes.get(node) ?? program.of(node);
  const shaped = <T extends Expression>(node: T, shape: Shape): T => shapes.set(node, shape) && node;
  const fresh = namer(program.functions.keys());
  const functions = new Map(program.functions);

  function methodOf(part: Expression): TypedFunction {
    const names = [...accessOf(part).localReads];
    const shapeOf = (name: string): Shape =>
      nodesOf(part)
        .filter((node) => node.kind === 'local' && node.name === name)
        .map(of)
        .reduce(joinShapes, NEVER);
    const method: TypedFunction = {
      name: fresh(`${names[0] ?? subjectOf(part) ?? 'shared'}_value`),
      parameters: names.map((name) => ({ name, type: { kind: 'unknown' } })),
      body: [{ kind: 'return', value: part }],
      takes: names.map(shapeOf),
      gives: of(part),
    };
    functions.set(method.name, method);
    return method;
  }

  for (const source of program.functions.values()) {
    const parts: Expression[] = [];
    if (!source.name.startsWith('$'))
      visitReads(source.body, (node) => isWorthAName(node) && parts.push(node));
    // Code is printed for the kinds of value that reach it, so those have to be alike too.
    const groups = groupBy(parts, (part) => treeKey([part, nodesOf(part).map((node) => of(node).kinds)]));
    const repeats = [...groups.values()].filter((alike) => alike.length > 1);
    if (repeats.length === 0) continue;
    const firstOf = new Map(repeats.flatMap((alike) => alike.map((part) => [part, alike[0]] as const)));
    const methods = new Map<Expression, TypedFunction>();
    const change = (node: Expression): Expression => {
      const first = firstOf.get(node);
      if (!first) return shaped(mapOperands(node, change), of(node));
      const { name, parameters, takes } = remembered(methods, first, () => methodOf(first));
      const args = parameters.map((one, index) => shaped(local(one.name), takes[index] ?? NEVER));
      return shaped({ kind: 'apply', name, args }, of(node));
    };
    const body = mapStatements(source.body, (node) =>
      mapOwnExpressions(node, (root, use) => (use === 'place' ? root : change(root))),
    );
    functions.set(source.name, { ...source, body });
  }
  return { ...program, functions, of };
}
