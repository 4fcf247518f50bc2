import type { Apply, BuiltIn, Expression, Over, Template } from '../model/expression.ts';
import { oncePerText } from '../model/maps.ts';
import { RULES } from '../model/rules.ts';
import { functionsByName } from './access.ts';
import { copyFacts, type Facts, forget, mergeFacts } from './facts.ts';
import { acceptedKinds, builtInResult } from './infer-built-in.ts';
import { narrowed, shapeSeen, split } from './infer-condition.ts';
import {
  asRead,
  assignPlace,
  convertedShape,
  declaredTypeOf,
  failureKey,
  held,
  keyOf,
  memberShape,
  narrowPlace,
  readVariable,
} from './infer-places.ts';
import { behaviourOf } from './samples.ts';
import {
  ANY,
  anyFieldOf,
  elementOf,
  isOnly,
  joinShapes,
  Kind,
  listShape,
  mayBe,
  NEVER,
  present,
  type Shape,
  shapeOfValue,
  UNSET,
} from './shape.ts';
import {
  follow,
  IDLE,
  isLocalKey,
  learn,
  localKey,
  raise,
  rangeOf,
  reach,
  type Walk,
  widenRange,
} from './walk.ts';

export const functionKey = oncePerText((name) => `${name}()`);
export const returnKey = (container: string): string => localKey(container, '\0returned');

/** Walks each way from its own facts, and joins the values of those that a run can take. */
function either(walk: Walk, ways: [Facts, () => Shape][]): Shape {
  const allDead = ways.every(([facts]) => facts.dead);
  let shape = NEVER;
  let after: Facts | undefined;
  for (const [facts, visit] of ways) {
    const counts = allDead || !facts.dead;
    const end = follow(walk, facts, () => {
      const value = visit();
      if (counts) shape = joinShapes(shape, value);
    });
    if (after) mergeFacts(after, end);
    after ??= end;
  }
  walk.facts = after ?? walk.facts;
  return shape;
}

function inferOperator(walk: Walk, node: Expression, operands: Expression[]): Shape {
  const [left = NEVER, right = UNSET] = operands.map((operand) => infer(walk, operand));
  const { kinds: seen, fails, succeeds } = behaviourOf(node, left.kinds, right.kinds);
  const overflows = node.kind === 'arithmetic' && node.operator === '**' && node.right.kind !== 'literal';
  const kinds = overflows && seen & Kind.finite ? seen | Kind.notFinite : seen;
  if (fails) {
    raise(walk, node);
    for (const [index, operand] of operands.entries()) narrowPlace(walk, operand, succeeds[index] as number);
  }
  return kinds & Kind.filledList
    ? { kinds, element: joinShapes(elementOf(left), elementOf(right)) }
    : { kinds };
}

function inferTemplate(walk: Walk, { parts }: Template): Shape {
  const shapes = parts.map((part) => (typeof part === 'string' ? shapeOfValue(part) : infer(walk, part)));
  const [first] = shapes;
  if (shapes.length === 1 && first && isOnly(first, Kind.text)) return first;
  const filled = shapes.some((shape) => isOnly(shape, Kind.filledText | Kind.number));
  return { kinds: filled ? Kind.filledText : Kind.text };
}

/** Walks a call of one of the bot's functions, whose body is walked on its own. */
export function callFunction(walk: Walk, name: string, args: Shape[], by?: Apply): Shape {
  const container = functionKey(name);
  const { parameters = [], stub, returns } = functionsByName(walk.bot).get(name) ?? {};
  const outer = walk.facts;
  walk.facts = copyFacts(outer);
  forget(walk.facts, isLocalKey);
  for (const [index, parameter] of parameters.entries()) {
    const key = localKey(container, parameter.name);
    widenRange(walk, key, args[index] ?? UNSET);
    learn(walk, key, args[index] ?? UNSET);
  }
  reach(walk, container, walk.facts);
  walk.facts = outer;
  const writes = walk.effects.ofFunction(name);
  if (writes.size > 0) forget(outer, (key) => writes.has(key));
  if (stub || rangeOf(walk, failureKey(container)).kinds !== 0) raise(walk, by);
  // The code after a stub has to be right for whatever a person makes it give.
  if (stub) return returns ? walk.types.shape(returns) : walk.types.fieldsShape(stub.outputs);
  return rangeOf(walk, returnKey(container));
}

function inferOver(walk: Walk, node: Over): Shape {
  const list = infer(walk, node.list);
  if (!isOnly(list, Kind.list)) raise(walk, node);
  const key = localKey(walk.container, node.item);
  const element = mayBe(list, Kind.filledList) ? elementOf(list) : ANY;
  const outer = copyFacts(walk.facts);
  widenRange(walk, key, element);
  learn(walk, key, element);
  const body = infer(walk, node.body);
  mergeFacts(walk.facts, outer);
  if (node.operation === 'some' || node.operation === 'every') return { kinds: Kind.boolean };
  // A list may only be found to have elements on a later walk, and what is stored by then is never taken back.
  if (!mayBe(list, Kind.filledList)) return node.operation === 'find' ? UNSET : { kinds: Kind.emptyList };
  if (node.operation === 'find') return joinShapes(element, UNSET);
  if (node.operation === 'filter') return { kinds: Kind.list, element };
  return { kinds: node.list.kind === 'list' ? list.kinds : Kind.list, element: body };
}

function inferBuiltIn(walk: Walk, node: BuiltIn): Shape {
  const { shape, fails } = builtInResult(
    node,
    node.args.map((arg) => infer(walk, arg)),
  );
  if (!fails) return shape;
  raise(walk, node);
  walk.facts.dead ||= node.name === 'fail';
  const needsValue = node.name === 'required' || node.name === 'length' || node.name === 'size';
  for (const [index, arg] of node.args.entries())
    narrowPlace(walk, arg, needsValue ? ~Kind.absent : acceptedKinds(node.name, index));
  return shape;
}

const all = (walk: Walk, nodes: Expression[]): Shape[] => nodes.map((each) => infer(walk, each));
const way = (walk: Walk, facts: Facts, value: Expression): [Facts, () => Shape] => [
  facts,
  () => infer(walk, value),
];

function inferNode(walk: Walk, node: Expression): Shape {
  switch (node.kind) {
    case 'literal':
      return shapeOfValue(node.value);
    case 'variable':
      return readVariable(walk, node);
    case 'local':
    case 'given':
      return held(walk, keyOf(walk, node) as string);
    case 'member': {
      const object = infer(walk, node.object);
      const { shape, fails } = memberShape(object, node, infer(walk, node.key));
      if (fails) raise(walk, node);
      if (RULES.member[node.rule].needsParent) narrowPlace(walk, node.object, ~Kind.absent);
      const staysUnset = RULES.member[node.rule].sloppy && mayBe(object, ~(Kind.record | Kind.absent));
      if (!staysUnset) return asRead(walk, shape);
      return mayBe(object, Kind.record) ? joinShapes(shape, asRead(walk, shape)) : shape;
    }
    case 'translation': {
      const parts = infer(walk, node.value);
      return asRead(
        walk,
        joinShapes(anyFieldOf(parts), { kinds: (parts.kinds & ~Kind.record) | Kind.unset }),
      );
    }
    case 'localized':
      return either(
        walk,
        node.options.map((option) => way(walk, copyFacts(walk.facts), option.value)),
      );
    case 'list':
      return listShape(all(walk, node.items));
    case 'record': {
      const fields = new Map(node.fields.map((field) => [field.name, infer(walk, field.value)]));
      return { kinds: Kind.record, fields, record: node.record };
    }
    case 'arithmetic':
    case 'order':
    case 'equality':
      return inferOperator(walk, node, [node.left, node.right]);
    case 'negate':
    case 'truthy':
      return inferOperator(walk, node, [node.value]);
    case 'not':
    case 'logical': {
      const [holds, fails] = split(walk, node, node.kind === 'logical' ? node.rule : undefined);
      mergeFacts(holds, fails);
      walk.facts = holds;
      return shapeSeen(walk, node);
    }
    case 'coalesce': {
      const left = infer(walk, node.left);
      const { facts } = walk;
      return either(walk, [
        [narrowed(walk, copyFacts(facts), [[node.left, ~Kind.absent]]), () => present(left)],
        way(walk, narrowed(walk, facts, [[node.left, Kind.absent]]), node.right),
      ]);
    }
    case 'conditional': {
      const [holds, fails] = split(walk, node.test);
      return either(walk, [way(walk, holds, node.then), way(walk, fails, node.otherwise)]);
    }
    case 'template':
      return inferTemplate(walk, node);
    case 'convert': {
      const { shape, fails } = convertedShape(walk, infer(walk, node.value), node.to);
      if (fails) raise(walk, node);
      return shape;
    }
    case 'builtIn':
      return inferBuiltIn(walk, node);
    case 'apply': {
      const args = all(walk, node.args);
      const outcome = walk.outcomeOf?.(node, args);
      if (outcome?.fails) raise(walk, node);
      return outcome?.shape ?? callFunction(walk, node.name, args, node);
    }
    case 'over':
      return inferOver(walk, node);
    case 'toolName':
      return { kinds: Kind.words };
    case 'native':
      all(walk, node.args);
      raise(walk, node);
      return ANY;
    case 'script':
      all(
        walk,
        node.bindings.map((binding) => binding.value),
      );
      for (const { value, writes } of node.bindings) if (writes) assignPlace(walk, value, ANY, node);
      raise(walk, node);
      return ANY;
    case 'unsupported':
      // Nothing catches it, but the flows are dropped. The code below is still to be converted for a value.
      reach(walk, IDLE, walk.facts);
      for (const place of node.uses?.writes ?? [])
        assignPlace(walk, place, walk.types.shape(declaredTypeOf(walk, place) ?? { kind: 'unknown' }), node);
      return NEVER;
  }
}

export function record(walk: Walk, node: Expression, shape: Shape): void {
  const before = walk.found.shapes.get(node);
  walk.found.shapes.set(node, before ? joinShapes(before, shape) : shape);
}

/** Walks an expression from the current facts, and gives its values. */
export function infer(walk: Walk, node: Expression): Shape {
  const { failures } = walk;
  const shape = inferNode(walk, node);
  record(walk, node, shape);
  if (walk.failures > failures) walk.found.failing.push(node);
  return shape;
}
