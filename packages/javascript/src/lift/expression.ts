import {
  builtIn,
  conditional,
  ECMASCRIPT_PRINT,
  type Expression,
  type Json,
  literal,
  literalText,
  type NamedValue,
  neverFails,
  not,
  someExpression,
  template,
  truthy,
} from '@botferry/core/adapter';
import type * as Js from 'acorn';
import { arithmetic, failure, identical, isNullish, logical, order } from '../forms.ts';
import { liftCall } from './calls.ts';
import { holdsDate, isDate, liftData, liftNumeric, localZone, momentOf, unlessDate } from './dates.ts';
import { asksForZone } from './locales.ts';
import { isFree, type Piece, unliftable } from './piece.ts';
import { elementsOf, freePath, kindIn, liftReference, repeatable, resolvePath } from './references.ts';

const CONSTANTS = new Map<string, () => Expression>([
  ['undefined', () => literal()],
  ['NaN', () => arithmetic('/', literal(0), literal(0))],
  ['Infinity', () => arithmetic('/', literal(1), literal(0))],
  ['Math.PI', () => literal(Math.PI)],
  ['Math.E', () => literal(Math.E)],
  ['Number.EPSILON', () => literal(Number.EPSILON)],
  ['Number.MAX_VALUE', () => literal(Number.MAX_VALUE)],
  ['Number.MAX_SAFE_INTEGER', () => literal(Number.MAX_SAFE_INTEGER)],
]);

export function lift(piece: Piece, node: Js.AnyNode): Expression {
  if (isDate(piece, node)) unliftable('a date is used as an object');
  if (asksForZone(piece, node)) return localZone();
  switch (node.type) {
    case 'Literal':
      if (node.regex || node.bigint || node.value === Infinity)
        unliftable(`${node.raw} is no value of the model`);
      return literal(node.value as Json);
    case 'TemplateLiteral':
      return liftTemplate(piece, node);
    case 'Identifier':
    case 'MemberExpression':
      return CONSTANTS.get(freePath(piece, node)?.join('.') ?? '')?.() ?? liftReference(piece, node, 'read');
    case 'ChainExpression':
      return liftChain(piece, node.expression);
    case 'ArrayExpression':
      return liftList(piece, node.elements);
    case 'ObjectExpression':
      return { kind: 'record', fields: node.properties.map((property) => liftField(piece, property)) };
    case 'UnaryExpression':
      return liftUnary(piece, node);
    case 'BinaryExpression':
      return liftBinary(piece, node.operator, node.left, node.right);
    case 'LogicalExpression':
      return combine(node.operator, lift(piece, node.left), lift(piece, node.right));
    case 'ConditionalExpression':
      return conditional(
        liftTest(piece, node.test),
        lift(piece, node.consequent),
        lift(piece, node.alternate),
      );
    case 'CallExpression':
      return liftCall(piece, node);
    default:
      return unliftable(`the model has no ${node.type} inside a value`);
  }
}

export function liftTest(piece: Piece, node: Js.AnyNode): Expression {
  return truthy(lift(piece, node), 'scalar');
}

export function liftArguments(piece: Piece, nodes: Js.AnyNode[]): Expression[] {
  return nodes.map((node) => lift(piece, node));
}

export function combine(operator: string, left: Expression, right: Expression): Expression {
  if (operator === '??') return { kind: 'coalesce', left, right };
  return logical(operator === '&&' ? 'and' : 'or', left, right);
}

function liftTemplate(piece: Piece, node: Js.TemplateLiteral): Expression {
  if (node.expressions.length === 0) return literal(node.quasis[0]?.value.cooked ?? '');
  const parts = node.quasis.flatMap((quasi, index) => {
    const value = node.expressions[index];
    const text = quasi.value.cooked ?? '';
    return value ? [text, unlessDate(piece, lift(piece, value))] : [text];
  });
  return template(parts, ECMASCRIPT_PRINT);
}

/** `?.` skips the whole rest of its chain, which one optional member says only if nothing follows it. */
function liftChain(piece: Piece, chain: Js.AnyNode): Expression {
  let value = lift(piece, chain);
  let guarded = true;
  for (let link = chain; link.type === 'MemberExpression' || link.type === 'CallExpression'; ) {
    if (link.type === 'CallExpression' && link.optional) unliftable('a call is optional');
    const below: Js.AnyNode = link.type === 'CallExpression' ? link.callee : link.object;
    const skipsKey =
      link.optional &&
      link.type === 'MemberExpression' &&
      link.computed &&
      mayFailAsKey(lift(piece, link.property));
    if (link.optional && (skipsKey || !(guarded && isOptionalMembers(value)))) {
      value = conditional(isNullish(repeatable(lift(piece, below))), literal(), value);
    }
    guarded &&= link.optional;
    link = below;
  }
  return value;
}

const mayFailAsKey = (key: Expression): boolean =>
  someExpression(key, (part) =>
    part.kind === 'member' ? !neverFails(part.rule) : /^(builtIn|apply)$/.test(part.kind),
  );

function isOptionalMembers(value: Expression): boolean {
  if (value.kind === 'builtIn' || value.kind === 'conditional' || value.kind === 'translation') return false;
  return value.kind !== 'member' || !neverFails(value.rule) || isOptionalMembers(value.object);
}

export function liftList(piece: Piece, elements: (Js.AnyNode | null)[]): Expression {
  const parts: Expression[] = [];
  let open: Expression[] | undefined;
  for (const element of elements) {
    if (!element) return unliftable('a list has a hole');
    if (element.type === 'SpreadElement') {
      parts.push(elementsOf(piece, lift(piece, element.argument)));
      open = undefined;
      continue;
    }
    if (!open) {
      open = [];
      parts.push({ kind: 'list', items: open });
    }
    open.push(liftData(piece, element));
  }
  const [first = { kind: 'list', items: [] }, ...rest] = parts;
  if (rest.length > 50) unliftable('a list has too many spread parts');
  // A lone spread makes a new list, which matters to the search for aliases.
  if (rest.length === 0 && !open && elements.length > 0 && first.kind !== 'builtIn')
    return builtIn('elements', first);
  return rest.reduce((list, part) => builtIn('concat', list, part), first);
}

function liftField(piece: Piece, property: Js.Property | Js.SpreadElement): NamedValue {
  if (property.type === 'SpreadElement' || property.kind !== 'init')
    return unliftable('a record is not plain');
  const { key } = property;
  const plain = key.type === 'Identifier' && !property.computed ? key.name : undefined;
  const name = key.type === 'Literal' ? String(key.value) : (plain ?? unliftable('a key is computed'));
  if (name === '__proto__' && !property.computed) unliftable('a prototype is set');
  return { name, value: liftData(piece, property.value) };
}

/** The operand of `typeof`, which may be a name that does not exist. */
function liftProbed(piece: Piece, node: Js.AnyNode): Expression {
  const resolved = resolvePath(piece, node, 'read');
  if (resolved?.node === node && resolved.value.kind === 'variable') {
    const { mustExist: _, ...read } = resolved.value;
    return read;
  }
  const findings = piece.findings.length;
  const value = lift(piece, node);
  if (!isFree(piece, node) || piece.findings.length === findings) return value;
  piece.findings.length = findings;
  return literal();
}

function liftUnary(piece: Piece, { operator, argument }: Js.UnaryExpression): Expression {
  if (operator === '!') return not(liftTest(piece, argument));
  if (operator === 'typeof') return builtIn('typeOf', liftProbed(piece, argument));
  if (operator === 'void' && argument.type === 'Literal') return literal();
  if (operator !== '+' && operator !== '-') return unliftable(`the model has no ${operator}`);
  const value = liftNumeric(piece, argument);
  if (operator === '+') return kindIn(piece, value) === 'number' ? value : builtIn('toNumber', value);
  const constant = value.kind === 'literal' && typeof value.value === 'number' ? value.value : 0;
  return constant ? literal(-constant) : { kind: 'negate', value, rule: 'coerce' };
}

function liftEquality(operator: string, left: Expression, right: Expression): Expression {
  const sign = operator.startsWith('=') ? '==' : '!=';
  if (left.kind === 'builtIn' && left.name === 'typeOf' && left.args[0] && literalText(right) === 'undefined')
    return identical(left.args[0], literal(), sign);
  return {
    kind: 'equality',
    operator: sign,
    left,
    right,
    rule: operator.length === 3 ? 'identical' : 'coerce',
  };
}

function liftComparands(piece: Piece, nodes: [Js.AnyNode, Js.AnyNode]): [Expression, Expression] {
  if (nodes.some((node) => isDate(piece, node)))
    return [liftNumeric(piece, nodes[0]), liftNumeric(piece, nodes[1])];
  const [left, right] = [lift(piece, nodes[0]), lift(piece, nodes[1])];
  const isMoment = (value: Expression): boolean =>
    holdsDate(piece, value) || kindIn(piece, value) === 'number';
  return [left, right].every(isMoment) && [left, right].some((value) => holdsDate(piece, value))
    ? ([left, right].map((value) => (holdsDate(piece, value) ? momentOf(piece, value) : value)) as [
        Expression,
        Expression,
      ])
    : [left, right];
}

export function liftBinary(piece: Piece, operator: string, left: Js.AnyNode, right: Js.AnyNode): Expression {
  switch (operator) {
    case '+':
      return arithmetic(
        operator,
        unlessDate(piece, lift(piece, left)),
        unlessDate(piece, lift(piece, right)),
      );
    case '-':
    case '*':
    case '/':
    case '%':
    case '**':
      return arithmetic(operator, liftNumeric(piece, left), liftNumeric(piece, right));
    case '<':
    case '<=':
    case '>':
    case '>=':
      return order(operator, ...liftComparands(piece, [left, right]));
    case '==':
    case '!=':
    case '===':
    case '!==':
      return liftEquality(operator, lift(piece, left), lift(piece, right));
    case 'in': {
      const object = lift(piece, right);
      const has = builtIn('has', object, lift(piece, left));
      if (kindIn(piece, object, true) === 'record') return has;
      const isObject = identical(builtIn('typeOf', repeatable(object)), literal('object'));
      return conditional(isObject, has, failure('Only a record or a list has keys.'));
    }
    default:
      return unliftable(`the model has no ${operator}`);
  }
}
