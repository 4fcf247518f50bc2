/** What a helper would spell out several times becomes a method of its class. A call is evaluated just where the part was. */
import {
  type Expression,
  groupBy,
  isOnly,
  joinShapes,
  Kind,
  local,
  mapOperands,
  mapOwnExpressions,
  mapStatements,
  NEVER,
  namer,
  RULES,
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

type ShapeOf = (node: Expression) => Shape;

function nodesOf(root: Expression): Expression[] {
  const nodes: Expression[] = [];
  visitExpression(root, (node) => nodes.push(node));
  return nodes;
}

const isCall = (node: Expression): boolean =>
  (node.kind === 'apply' && !node.name.startsWith('$readJson')) || node.kind === 'builtIn';

function isWorthAName(root: Expression): boolean {
  const nodes = nodesOf(root);
  const staysInPlace = (node: Expression): boolean =>
    node.kind === 'given' || (node.kind === 'builtIn' && node.name === 'fail');
  const isNamed = root.kind === 'apply' && !root.name.startsWith('$');
  return (
    !isNamed &&
    nodes.filter(isCall).length >= LEAST_CALLS &&
    nodes.length <= MOST_NODES &&
    !someExpression(root, staysInPlace)
  );
}

/** A part with its inputs taken out, so that two which differ only in those are one method. */
interface Form {
  /** Each input, with all the places at which the part reads it. */
  inputs: Expression[][];
  key: string;
}

function formOf(part: Expression, of: ShapeOf): Form {
  const nodes = nodesOf(part);
  const isAlwaysRecord = (name: string): boolean =>
    nodes.every((node) => node.kind !== 'local' || node.name !== name || isOnly(of(node), Kind.record));
  // A field can be read ahead of the call only where that cannot fail.
  const isInput = (node: Expression): boolean =>
    node.kind === 'local' ||
    (node.kind === 'member' &&
      node.key.kind === 'literal' &&
      node.object.kind === 'local' &&
      isAlwaysRecord(node.object.name) &&
      !RULES.member[node.rule].needsKey);
  const inputs = new Map<string, Expression[]>();
  // Code is printed for the kinds of value that reach it, so those have to be alike too.
  const kinds: unknown[] = [];
  const open = (node: Expression): Expression => {
    kinds.push(of(node).kinds, of(node).record, of(node).element?.kinds, of(node).element?.record);
    if (!isInput(node)) return mapOperands(node, open);
    remembered(inputs, treeKey(node), () => []).push(node);
    return local(String([...inputs.keys()].indexOf(treeKey(node))));
  };
  const key = treeKey([open(part), kinds]);
  return { inputs: [...inputs.values()], key };
}

const fieldOrName = (input: Expression): string | undefined =>
  input.kind === 'member' && input.key.kind === 'literal' ? String(input.key.value) : subjectOf(input);

/** After the inputs that it joins, or after what it does to its only one. */
function nameOf(part: Expression, inputs: string[]): string {
  if (inputs.length > 1) return inputs.join('_');
  const call = nodesOf(part.kind === 'conditional' ? part.then : part).find(isCall);
  const verb = call?.kind === 'apply' || call?.kind === 'builtIn' ? call.name.replace('$', '') : 'read';
  return `${verb}_${inputs[0] ?? 'value'}`;
}

export function withoutRepeats(program: TypedProgram): TypedProgram {
  const shapes = new Map<Expression, Shape>();
  const of: ShapeOf = (node) => shapes.get(node) ?? program.of(node);
  const shaped = <T extends Expression>(node: T, shape: Shape): T => shapes.set(node, shape) && node;
  const fresh = namer(program.functions.keys());
  const functions = new Map(program.functions);
  const forms = new Map<Expression, Form>();
  const inputsOf = (part: Expression): Expression[][] => (forms.get(part) as Form).inputs;
  const shapeOf = (reads: Expression[]): Shape => reads.map(of).reduce(joinShapes, NEVER);

  function methodOf(alike: Expression[]): TypedFunction {
    const [part] = alike as [Expression];
    const freshParameter = namer([]);
    const names = inputsOf(part).map((_, index) => {
      const subjects = new Set(alike.map((one) => fieldOrName(inputsOf(one)[index]?.[0] as Expression)));
      return freshParameter((subjects.size === 1 && [...subjects][0]) || 'value');
    });
    const nameAt = new Map(
      inputsOf(part).flatMap((reads, index) => reads.map((read) => [read, names[index]])),
    );
    const open = (node: Expression): Expression => {
      const name = nameAt.get(node);
      return shaped(name === undefined ? mapOperands(node, open) : local(name), of(node));
    };
    const method: TypedFunction = {
      name: fresh(nameOf(part, names)),
      parameters: names.map((name) => ({ name, type: { kind: 'unknown' } })),
      body: [{ kind: 'return', value: open(part) }],
      takes: names.map((_, index) => shapeOf(alike.flatMap((one) => inputsOf(one)[index] ?? []))),
      gives: shapeOf(alike),
    };
    functions.set(method.name, method);
    return method;
  }

  for (const source of program.functions.values()) {
    const parts: Expression[] = [];
    if (!source.name.startsWith('$'))
      visitReads(source.body, (node) => isWorthAName(node) && parts.push(node));
    const groups = groupBy(parts, (part) => remembered(forms, part, () => formOf(part, of)).key);
    const repeats = [...groups.values()].filter((alike) => alike.length > 1);
    if (repeats.length === 0) continue;
    const alikeOf = new Map(repeats.flatMap((alike) => alike.map((part) => [part, alike] as const)));
    const methods = new Map<Expression[], TypedFunction>();
    const change = (node: Expression): Expression => {
      const alike = alikeOf.get(node);
      if (!alike) return shaped(mapOperands(node, change), of(node));
      const { name } = remembered(methods, alike, () => methodOf(alike));
      const args = inputsOf(node).map((reads) => shaped({ ...(reads[0] as Expression) }, shapeOf(reads)));
      return shaped({ kind: 'apply', name, args }, of(node));
    };
    const body = mapStatements(source.body, (node) =>
      mapOwnExpressions(node, (root, use) => (use === 'place' ? root : change(root))),
    );
    functions.set(source.name, { ...source, body });
  }
  return { ...program, functions, of };
}
