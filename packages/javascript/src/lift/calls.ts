import {
  builtIn,
  conditional,
  type Expression,
  findBuiltIn,
  literal,
  literalText,
  local,
  member,
  parsePattern,
  type Statement,
  truthy,
} from '@botferry/core/adapter';
import type { AnyNode, CallExpression, MemberExpression } from 'acorn';
import { arithmetic, isUnset, order, toText } from '../forms.ts';
import { FUNCTIONS, METHODS } from '../methods.ts';
import { STANDARD_NAMES } from '../syntax/names.ts';
import { liftOver, liftReduction, liftSorted } from './callbacks.ts';
import {
  holdsDate,
  isDate,
  isDateMethod,
  liftData,
  liftDateGetter,
  liftDateSetter,
  liftNumeric,
  makeDate,
  momentOf,
  unlessDate,
} from './dates.ts';
import { lift, liftArguments, liftList } from './expression.ts';
import { applyFunction, functionOf } from './functions.ts';
import { applyGlobal } from './globals.ts';
import { liftLocaleCall } from './locales.ts';
import { constantValue, isFree, type Piece, positionOf, unliftable } from './piece.ts';
import { elementsOf, fixedKey, freePath, isBotGlobal, kindIn, repeatable } from './references.ts';

/** Calls a built-in, unless the code passes more than it takes. */
function call(name: string, args: Expression[]): Expression {
  const count = findBuiltIn(name)?.parameters.length ?? 0;
  if (args.length > count) unliftable(`${name} is given more than ${count} arguments`);
  return builtIn(name, ...args, ...Array.from({ length: count - args.length }, () => literal()));
}

function asText(piece: Piece, value: Expression): Expression {
  return kindIn(piece, value) === 'text' ? value : toText(unlessDate(piece, value));
}

/** The source and flags of a fixed regular expression, written in place or kept in a constant. */
export function patternOf(piece: Piece, written: AnyNode | undefined): [string, string] | undefined {
  const node = written && (constantValue(piece, written) ?? written);
  let pattern: [string, string] | undefined;
  if (node?.type === 'Literal' && node.regex) pattern = [node.regex.pattern, node.regex.flags];
  else if (node?.type === 'NewExpression' && isFree(piece, node.callee) && node.callee.name === 'RegExp') {
    const [source, flags = ''] = liftArguments(piece, node.arguments).map(
      (argument) => literalText(argument) ?? unliftable('a regular expression is computed'),
    );
    pattern = [source ?? '', flags];
  }
  if (pattern && !parsePattern(...pattern)) unliftable('a regular expression looks behind or refers back');
  return pattern;
}

function liftPatternMethod(
  piece: Piece,
  method: string,
  object: AnyNode,
  args: AnyNode[],
): Expression | undefined {
  const own = patternOf(piece, object);
  if (own && args[0] && (method === 'test' || method === 'exec')) {
    if (own[1].includes('g') && object.type === 'Identifier')
      unliftable('a regular expression keeps its position');
    const text = asText(piece, lift(piece, args[0]));
    return builtIn(
      method === 'test' ? 'matches' : 'match',
      text,
      literal(own[0]),
      literal(own[1].replace('g', '')),
    );
  }
  const given = patternOf(piece, args[0]);
  if (!given) return undefined;
  const replaces = method === 'replace' || (method === 'replaceAll' && given[1].includes('g'));
  if (!replaces && method !== 'match' && method !== 'split') return undefined;
  const name = replaces ? 'replacePattern' : method === 'split' ? 'splitPattern' : 'match';
  return call(name, [lift(piece, object), ...given.map(literal), ...liftArguments(piece, args.slice(1))]);
}

function liftMethod(piece: Piece, callee: MemberExpression, nodes: AnyNode[]): Expression {
  const method = fixedKey(callee) ?? unliftable('the name of a method is computed');
  const formatted = liftLocaleCall(piece, method, callee.object, nodes);
  if (formatted) return formatted;
  if (isDate(piece, callee.object)) {
    const time = liftNumeric(piece, callee.object);
    // Only a date that nothing else holds may change inside a value.
    const sets = method.startsWith('set') && callee.object.type === 'NewExpression';
    return sets ? liftDateSetter(piece, time, method, nodes) : liftDateGetter(time, method);
  }
  const matched = liftPatternMethod(piece, method, callee.object, nodes);
  if (matched) return matched;
  const object = lift(piece, callee.object);
  if ((isDateMethod(method) || method === 'valueOf') && holdsDate(piece, object))
    return liftDateGetter(momentOf(piece, object), method);
  unlessDate(piece, object);
  const [callback, start] = nodes;
  if (/^(map|filter|find|findIndex|some|every)$/.test(method) && callback && !start)
    return liftOver(piece, method, object, callback);
  if (method === 'toSorted' || (method === 'sort' && isFreshList(object)))
    return liftSorted(piece, uncopied(object), callback);
  if (method === 'reduce' && callback && start) return liftReduction(piece, object, callback, start);

  const args = liftArguments(piece, nodes);
  const [first] = args;
  if (method === 'concat' && args.length < 50)
    return args.reduce(
      (joined, part) => builtIn('concat', joined, part),
      first ? object : call('slice', [object]),
    );
  if (method === 'toString' && !first)
    return toText(kindIn(piece, object) ? object : builtIn('required', object));
  if (method === 'hasOwnProperty' && first) return builtIn('has', object, first);
  if (method === 'toReversed' || (method === 'reverse' && isFreshList(object)))
    return builtIn('reverse', uncopied(object));
  if (method === 'pop' && isFreshList(object)) return member(builtIn('reverse', object), 0, 'open');
  if (method === 'at' && first?.kind === 'literal' && Number.isInteger(first.value))
    return elementAt(object, first.value as number);
  if (method === 'substr' && first)
    return call('substring', [call('slice', [object, first]), literal(0), ...args.slice(1)]);
  return call(METHODS.get(method) ?? unliftable(`the model has no method ${method}`), [object, ...args]);
}

function elementAt(object: Expression, index: number): Expression {
  if (index >= 0) return member(call('slice', [object, literal(index)]), 0, 'open');
  const size = builtIn('size', call('slice', [repeatable(object)]));
  return member(object, arithmetic('-', size, literal(-index)), 'open');
}

/** The list that a bare `slice()` copies. */
function uncopied(value: Expression): Expression {
  const copies = value.kind === 'builtIn' && value.name === 'slice' && value.args.slice(1).every(isUnset);
  return copies ? (value.args[0] as Expression) : value;
}

/** A list that nothing else can see, so that changing it is as good as making another. */
function isFreshList(value: Expression): boolean {
  if (value.kind === 'over') return value.operation !== 'find';
  if (value.kind === 'builtIn')
    return /^(split|splitPattern|slice|concat|elements|keys|match|sortBy|reverse)$/.test(value.name);
  return value.kind === 'list';
}

function liftExtreme(piece: Piece, name: string, nodes: AnyNode[]): Expression {
  if (nodes.some((node) => node.type === 'SpreadElement')) {
    const list = liftList(piece, nodes);
    const limit = arithmetic('/', literal(name === 'smaller' ? 1 : -1), literal(0));
    const item = piece.freshLocal('item');
    const numbers: Expression = {
      kind: 'over',
      operation: 'map',
      list,
      item,
      body: builtIn('toNumber', local(item)),
    };
    const faulty: Expression = {
      kind: 'over',
      operation: 'some',
      list: repeatable(numbers),
      item,
      body: builtIn('isNaN', local(item)),
    };
    const best = builtIn(name === 'smaller' ? 'min' : 'max', builtIn('concat', numbers, limit));
    return conditional(faulty, arithmetic('/', literal(0), literal(0)), best);
  }
  if (nodes.length < 2 || nodes.length > 50) unliftable('an extreme is taken of too few or too many values');
  return nodes.map((node) => liftNumeric(piece, node)).reduce((best, value) => builtIn(name, best, value));
}

/** A standard function, with arguments that are lifted already. */
export function callStandard(piece: Piece, name: string, args: Expression[]): Expression {
  const [first, second] = args;
  const known = FUNCTIONS.get(name.replace(/^Number\.parse/, 'parse'));
  if (known === 'makeDate' && first) return makeDate(args);
  if (known && (first || known !== 'toNumber')) return call(known, args);
  if (!first) return unliftable(`${name} is given no argument`);
  if (second) {
    if (name === 'Math.pow') return arithmetic('**', first, second);
    return name === 'Object.hasOwn' ? call('has', args) : unliftable(`the model has no ${name}`);
  }
  switch (name) {
    case 'String':
      return asText(piece, first);
    case 'Boolean':
      return truthy(first, 'scalar');
    case 'isNaN':
    case 'isFinite':
      return builtIn(name, kindIn(piece, first) === 'number' ? first : builtIn('toNumber', first));
    case 'Date.parse':
      return momentOf(piece, asText(piece, first));
    case 'Math.sign':
      return conditional(
        order('>', repeatable(first), literal(0)),
        literal(1),
        conditional(order('<', repeatable(first), literal(0)), literal(-1), builtIn('toNumber', first)),
      );
    case 'Array.from':
      return kindIn(piece, first, true)
        ? builtIn('elements', elementsOf(piece, first))
        : unliftable('a list is made of anything');
    case 'Object.values':
    case 'Object.entries': {
      const item = piece.freshLocal('key');
      const value = member(repeatable(first), local(item), 'open');
      const body: Expression =
        name === 'Object.values' ? value : { kind: 'list', items: [local(item), value] };
      return { kind: 'over', operation: 'map', list: builtIn('keys', first), item, body };
    }
    default:
      return unliftable(`the model has no ${name}`);
  }
}

/** The platform's own meaning of a call, if it has one. */
export function liftDialectCall(piece: Piece, node: CallExpression): Expression | Statement[] | undefined {
  const path = freePath(piece, node.callee);
  if (!piece.dialect.call || !path || STANDARD_NAMES.has(path[0] as string)) return undefined;
  const at = positionOf(piece, node);
  // Arguments such as callbacks cannot be lifted alone, so first find out whether the dialect wants them.
  const plain = node.arguments.map((argument) =>
    argument.type === 'Literal' && !argument.regex ? lift(piece, argument) : local(''),
  );
  const trial = piece.dialect.call(path, plain, at);
  if (!trial || plain.every(({ kind }) => kind === 'literal')) return trial;
  return piece.dialect.call(path, liftArguments(piece, node.arguments), at);
}

export function liftCall(piece: Piece, node: CallExpression): Expression {
  const { callee, arguments: nodes } = node;
  const own = liftDialectCall(piece, node);
  if (own) return Array.isArray(own) ? unliftable('a command is used as a value') : own;
  const called = functionOf(piece, callee);
  const passed = (): Expression[] => liftArguments(piece, nodes).map((value) => unlessDate(piece, value));
  if (called) return applyFunction(piece, called, passed(), callee);
  const global = applyGlobal(piece, callee, passed);
  if (global) return global;
  const path = freePath(piece, callee);
  if (path && STANDARD_NAMES.has(path[0] as string) && !isBotGlobal(piece, path)) {
    const name = path.join('.');
    if (/^Math\.m(in|ax)$/.test(name)) return liftExtreme(piece, FUNCTIONS.get(name) as string, nodes);
    if (name === 'Object.prototype.hasOwnProperty.call') return call('has', liftArguments(piece, nodes));
    if (name === 'JSON.stringify')
      return callStandard(
        piece,
        name,
        nodes.map((one) => liftData(piece, one)),
      );
    const numeric = /^(Math\.\w+|Number|isNaN|isFinite)$/.test(name);
    return callStandard(
      piece,
      name,
      numeric ? nodes.map((one) => liftNumeric(piece, one)) : liftArguments(piece, nodes),
    );
  }
  return callee.type === 'MemberExpression'
    ? liftMethod(piece, callee, nodes)
    : unliftable('an unknown function is called');
}
