import {
  assign,
  builtIn,
  type Expression,
  literal,
  local,
  mapExpression,
  not,
  type Over,
  type Statement,
  truthy,
} from '@botferry/core/adapter';
import type { AnyNode } from 'acorn';
import { toText } from '../forms.ts';
import { STANDARD_NAMES } from '../syntax/names.ts';
import type { Declaration } from '../syntax/scopes.ts';
import { callStandard } from './calls.ts';
import { lift } from './expression.ts';
import {
  addFunction,
  applyFunction,
  type Callable,
  capturedValues,
  functionOf,
  inFrame,
  inlineFunction,
  isLocal,
  parametersOf,
} from './functions.ts';
import { applyGlobal } from './globals.ts';
import { localName, type Piece, unliftable } from './piece.ts';
import { freePath, repeatable } from './references.ts';
import { discard, implied, type Store, withoutReturns } from './returns.ts';
import { annotate } from './statements.ts';

/** The result of a function that does nothing but return it. */
function soleResult(node: Callable): AnyNode | undefined {
  if (node.body.type !== 'BlockStatement') return node.body;
  const [only, more] = node.body.body;
  return only?.type === 'ReturnStatement' && !more ? (only.argument ?? undefined) : undefined;
}

/** A callback of one element, as an expression over a local. */
function liftCallback(piece: Piece, callback: AnyNode): { item: string; body: Expression } {
  const called = functionOf(piece, callback);
  const result = called && called === callback && called.params.length === 1 ? soleResult(called) : undefined;
  if (called && result) {
    piece.frame.owners.add(called);
    return { item: parametersOf(piece, called)[0] as string, body: lift(piece, result) };
  }
  const item = piece.freshLocal('item');
  if (called && called.params.length < 2)
    return {
      item,
      body: applyFunction(
        piece,
        called,
        called.params.map(() => local(item)),
        callback,
      ),
    };
  const global = applyGlobal(piece, callback, () => [local(item)], true);
  if (global) return { item, body: global };
  const name = freePath(piece, callback)?.join('.') ?? '';
  if (!STANDARD_NAMES.has(name) || name === 'parseInt') unliftable('a callback takes more than the element');
  return { item, body: callStandard(piece, name, [local(item)]) };
}

export function liftForEach(piece: Piece, list: Expression, callback: AnyNode): Statement {
  const called = functionOf(piece, callback);
  if (!called || called !== callback) {
    const { item, body } = liftCallback(piece, callback);
    return { kind: 'each', list, item, body: discard(body) };
  }
  const { parameters, body } = inlineFunction(piece, asCommand(called));
  const [item = piece.freshLocal('item'), index, more] = parameters;
  if (more) unliftable('a callback takes the whole list');
  const plain = withoutReturns(body, discard) ?? unliftable('a callback returns from deep inside');
  return { kind: 'each', list, item, ...(index && { index }), body: plain };
}

/** Makes the value of a short arrow function, which nothing takes, a statement. */
function asCommand(node: Callable): Callable {
  const { body } = node;
  if (body.type === 'BlockStatement') return node;
  const { start, end } = body;
  node.body = {
    type: 'BlockStatement',
    start,
    end,
    body: [{ type: 'ExpressionStatement', start, end, expression: body }],
  };
  return node;
}

/** What a loop does round a callback: before, with each result, and at the end. */
interface LoopPlan {
  /** A first parameter of the callback that carries a value from round to round. */
  carries?: Expression;
  make(names: { item: Expression; index: Expression; carried: Expression }): {
    before: Statement[];
    take: Store;
    result: Expression;
  };
}

/** A call of a new function that loops over the list, with the callback as the loop's body. */
function liftAsLoop(
  piece: Piece,
  wish: string,
  list: Expression,
  callback: AnyNode,
  plan: LoopPlan,
): Expression {
  const called = functionOf(piece, callback);
  if (called !== callback || !called)
    return unliftable('a callback is named, and takes more than the element');
  const name = piece.nameFunction(wish);
  const captures = new Set<Declaration>();
  inFrame(piece, { owners: new Set(), captures }, () => {
    const { parameters, body } = inlineFunction(piece, called);
    const carried = (plan.carries && parameters.shift()) ?? piece.freshLocal('results');
    const [item = piece.freshLocal('item'), given, more] = parameters;
    const index = given ?? (wish === 'findIndex' ? piece.freshLocal('index') : undefined);
    const { before, take, result } = plan.make({
      item: local(item),
      index: local(index ?? ''),
      carried: local(carried),
    });
    const step = more ? undefined : withoutReturns(body, take);
    if (!step) return unliftable('a callback takes the whole list, or returns from deep inside');
    const items = piece.freshLocal('items');
    const loop: Statement = { kind: 'each', list: local(items), item, ...(index && { index }), body: step };
    const passed = [...captures].map((declaration) => localName(piece, declaration));
    const whole = annotate(
      piece,
      [...before.map(implied), loop, implied({ kind: 'return', value: result })],
      called,
    );
    return addFunction(piece, called, name, [items, ...(plan.carries ? [carried] : []), ...passed], whole);
  });
  return {
    kind: 'apply',
    name,
    args: [list, ...(plan.carries ? [plan.carries] : []), ...capturedValues(piece, captures)],
  };
}

export function liftReduction(piece: Piece, list: Expression, callback: AnyNode, start: AnyNode): Expression {
  return liftAsLoop(piece, 'reduce', list, callback, {
    carries: lift(piece, start),
    make: ({ carried }) => ({
      before: [],
      take: (value) => [assign(structuredClone(carried), value)],
      result: carried,
    }),
  });
}

/** `map`, `filter`, `find`, `findIndex`, `some` and `every`. */
export function liftOver(piece: Piece, method: string, list: Expression, callback: AnyNode): Expression {
  if (method !== 'findIndex' && (functionOf(piece, callback)?.params.length ?? 0) < 2) {
    const { item, body } = liftCallback(piece, callback);
    const operation = method as Over['operation'];
    return { kind: 'over', operation, list, item, body: method === 'map' ? body : truthy(body, 'scalar') };
  }
  const make: LoopPlan['make'] = ({ item, index, carried }) => {
    const collects = method === 'map' || method === 'filter';
    const append = (value: Expression): Statement => ({
      kind: 'editList',
      target: carried,
      operation: 'append',
      value,
    });
    const found = { find: item, findIndex: index }[method] ?? literal(method === 'some');
    const missed = method === 'find' ? literal() : literal(method === 'findIndex' ? -1 : method === 'every');
    const take: Store = (value) => {
      const test = truthy(value, 'scalar');
      const then = [implied(collects ? append(item) : { kind: 'return', value: found })];
      return structuredClone([
        method === 'map'
          ? append(value)
          : { kind: 'if', branches: [{ when: method === 'every' ? not(test) : test, then }] },
      ]);
    };
    return {
      before: collects ? [assign(structuredClone(carried), { kind: 'list', items: [] })] : [],
      take,
      result: collects ? carried : missed,
    };
  };
  return liftAsLoop(piece, method === 'findIndex' ? method : `${method}Items`, list, callback, { make });
}

/** `sort()`, and `sort((a, b) => key(a) - key(b))` either way round, as a new list. */
export function liftSorted(piece: Piece, list: Expression, comparison: AnyNode | undefined): Expression {
  let item = piece.freshLocal('item');
  let key = toText(local(item));
  if (comparison) {
    const called = functionOf(piece, comparison);
    const result = called === comparison && called?.params.length === 2 ? soleResult(called) : undefined;
    if (!called || !result) return unliftable('a sort does more than subtract two keys');
    piece.frame.owners.add(called);
    const [first = '', second = ''] = parametersOf(piece, called);
    const difference = lift(piece, result);
    const keyOf = (side: Expression, name: string): string =>
      JSON.stringify(
        mapExpression(side, (node) => (isLocal(node, name) ? local('') : node)),
        (field, value) => (field === 'at' ? undefined : value),
      );
    if (difference.kind !== 'arithmetic' || difference.operator !== '-')
      return unliftable('a sort does more than subtract two keys');
    const { left, right } = difference;
    const rises = keyOf(left, first) === keyOf(right, second);
    if (!rises && keyOf(left, second) !== keyOf(right, first))
      unliftable('a sort does more than subtract two keys');
    item = rises ? first : second;
    key = rises
      ? builtIn('toNumber', repeatable(left))
      : { kind: 'negate', value: repeatable(left), rule: 'coerce' };
  }
  return builtIn('sortBy', list, { kind: 'over', operation: 'map', list: repeatable(list), item, body: key });
}
