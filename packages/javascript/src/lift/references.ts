import {
  builtIn,
  type Expression,
  evidentKind,
  findBuiltIn,
  finding,
  literal,
  literalText,
  local,
  member,
  someExpression,
  type TypeKind,
} from '@botferry/core/adapter';
import type { AnyNode, Identifier, MemberExpression } from 'acorn';
import { failure, isPlace } from '../forms.ts';
import { STANDARD_NAMES } from '../syntax/names.ts';
import { isFunction } from '../syntax/scopes.ts';
import { isDate } from './dates.ts';
import { lift } from './expression.ts';
import { isGlobalFunction, readByKey } from './globals.ts';
import { isFixedFormat } from './locales.ts';
import { constantValue, isFree, type Piece, positionOf, unliftable, useLocal } from './piece.ts';

export type Use = 'read' | 'write';

export function fixedKey(node: MemberExpression): string | undefined {
  if (!node.computed) return node.property.type === 'Identifier' ? node.property.name : undefined;
  return node.property.type === 'Literal' && typeof node.property.value === 'string'
    ? node.property.value
    : undefined;
}

/** A free name and the fixed keys after it. */
export function freePath(piece: Piece, node: AnyNode): string[] | undefined {
  if (node.type !== 'MemberExpression') return isFree(piece, node) ? [node.name] : undefined;
  const constant = node.computed && piece.dialect.globals ? constantValue(piece, node.property) : undefined;
  const key = fixedKey(constant ? ({ ...node, property: constant } as MemberExpression) : node);
  const path = key === undefined ? undefined : freePath(piece, node.object);
  path?.push(key as string);
  return path;
}

export interface Resolved {
  value: Expression;
  /** The part of the chain that `value` stands for. */
  node: AnyNode;
}

/** A path through `globalThis`, where globals are the bot's variables. */
export function isBotGlobal(piece: Piece, [first, second]: string[]): boolean {
  return !!piece.dialect.globals && first === 'globalThis' && !STANDARD_NAMES.has(second ?? 'globalThis');
}

/** Asks the dialect about a free name with its keys. */
export function resolvePath(piece: Piece, node: AnyNode, use: Use): Resolved | undefined {
  const path = freePath(piece, node);
  if (!path || (STANDARD_NAMES.has(path[0] as string) && !isBotGlobal(piece, path))) return undefined;
  const found = piece.dialect.resolve(path, use, positionOf(piece, node));
  if (!found) return undefined;
  let covered = node;
  for (let rest = path.length - found.length; rest > 0; rest--)
    covered = (covered as MemberExpression).object;
  return { value: found.value, node: covered };
}

export function liftName(piece: Piece, node: Identifier, use: Use): Expression {
  const declared = piece.scopes.of.get(node);
  if (declared) {
    if (isFunction(declared.init)) unliftable('a function is used as a value');
    if (declared.init && declared.writes.length === 0 && isFixedFormat(piece, declared.init))
      unliftable('a format is used for more than formatting');
    if (declared.kind === 'catch') unliftable('an error is used for more than its message');
    const early = declared.kind !== 'var' && node.start < declared.ready && !declared.captured;
    if (early && node !== declared.uses[0]) unliftable('a name is used before it is declared');
    if (declared.kind === 'const' && declared.writes.length > 0) unliftable('a constant is assigned');
    if (early && use === 'read') unliftable('a name is used before it is declared');
    return useLocal(piece, declared, use);
  }
  const free = piece.scopes.free.get(node.name);
  if (piece.given.has(node.name)) {
    if (!free) return local(node.name);
    free.owner = piece.root;
    return useLocal(piece, free, use);
  }
  if (STANDARD_NAMES.has(node.name)) unliftable(`${node.name} is used in a way that the model lacks`);
  if (free?.writes.length) return useLocal(piece, free, use);
  if (use === 'write') unliftable(`${node.name} is not defined`);
  const message = `${node.name} is not defined, so this code fails when it is reached.`;
  const remedy = 'Correct the name, or put it in quotes if it is meant as text.';
  piece.findings.push(finding('warning', 'undefined-name', positionOf(piece, node), message, remedy));
  return failure(`${node.name} is not defined`);
}

function liftKey(piece: Piece, node: MemberExpression): Expression {
  const key = fixedKey(node);
  return key === undefined ? lift(piece, node.property) : literal(key);
}

const INHERITED = /^(__proto__|constructor|prototype|toString|valueOf|hasOwnProperty)$/;

function liftMember(piece: Piece, object: Expression, node: MemberExpression, use: Use): Expression {
  const key = liftKey(piece, node);
  const name = literalText(key) ?? '';
  if (INHERITED.test(name)) unliftable(`${name} belongs to the prototype`);
  if (/^(index|input|groups)$/.test(name) && /\.(match|exec)\(/.test(piece.source.text))
    unliftable('it may read more of a match than its groups');
  const special = piece.dialect.member?.(object, key, use);
  if (special && special.kind !== 'member') return special;
  const counts = name === 'length' || (name === 'Count' && piece.dialect.collections);
  const plain = special ?? member(object, key, 'open');
  if (counts && !isDeclaredField(piece, object)) {
    if (use === 'write' && name === 'length') unliftable('a length is assigned');
    if (use === 'read') return name === 'length' ? builtIn('size', object) : countOf(piece, object, plain);
  }
  return node.optional && plain.kind === 'member' ? { ...plain, rule: 'optional' } : plain;
}

function isDeclaredField(piece: Piece, object: Expression): boolean {
  return kindIn(piece, object, true) === 'record';
}

/** A record may have a field called Count, so where the code has one the type must decide. */
function countOf(piece: Piece, object: Expression, field: Expression): Expression {
  if (kindIn(piece, object, true) === 'list' || !/\bCount\s*(:|[-+]?=[^=])/.test(piece.source.text))
    return builtIn('size', object);
  const test = builtIn('isList', repeatable(object));
  return { kind: 'conditional', test, then: builtIn('size', repeatable(object)), otherwise: field };
}

/** A name or a chain of members. `known` is what a part of the chain has already been lifted to. */
export function liftReference(piece: Piece, node: AnyNode, use: Use, known?: Resolved): Expression {
  const byKey = known ? undefined : readByKey(piece, node, use);
  if (byKey) return byKey;
  if (isGlobalFunction(piece, node)) unliftable('a function is used as a value');
  const resolved = known ?? resolvePath(piece, node, use);
  if (resolved?.node === node) return resolved.value;
  if (node.type === 'Identifier') return liftName(piece, node, use);
  if (node.type !== 'MemberExpression') {
    return use === 'read' ? lift(piece, node) : unliftable('what is assigned is not a variable');
  }
  const { object } = node;
  if (isGlobalFunction(piece, object)) unliftable('a function is used as a value');
  if (use === 'read' && object.type === 'Identifier' && fixedKey(node) === 'message') {
    const declared = piece.scopes.of.get(object);
    if (declared?.kind === 'catch') return useLocal(piece, declared, use);
  }
  if (isDate(piece, object)) unliftable('a member of a date is read');
  const parent =
    use === 'read' && !resolved ? lift(piece, object) : liftReference(piece, object, use, resolved);
  return liftMember(piece, parent, node, use);
}

export function liftPlace(piece: Piece, node: AnyNode): Expression {
  const place = liftReference(piece, node, 'write');
  return isPlace(place) ? place : unliftable('what is assigned is not a variable');
}

/** A copy of an expression that the model will evaluate more often than the code does. */
export function repeatable(value: Expression): Expression {
  let size = 0;
  const unfit = someExpression(
    value,
    (node) =>
      ++size > 200 ||
      node.kind === 'apply' ||
      node.kind === 'native' ||
      (node.kind === 'builtIn' && node.name !== 'now' && !!findBuiltIn(node.name)?.impure),
  );
  return unfit ? unliftable('a call would have to be repeated') : structuredClone(value);
}

/** With `declared`, a declared type counts too, although such a place may also hold nothing. */
export function kindIn(piece: Piece, value: Expression, declared = false): TypeKind | undefined {
  return evidentKind(value, (place) => {
    if (place.kind === 'local') return piece.kinds.get(place.name);
    return declared ? piece.dialect.typeOf?.(place)?.kind : undefined;
  });
}

/** What `for … of` and spreading walk. */
export function elementsOf(piece: Piece, value: Expression): Expression {
  return kindIn(piece, value, true) === 'list' ? value : builtIn('elements', value);
}
