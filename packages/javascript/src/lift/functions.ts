import { assign, type Expression, literal, local, type Statement } from '@botferry/core/adapter';
import type { AnyNode, Function as FunctionNode } from 'acorn';
import { type Declaration, isFunction } from '../syntax/scopes.ts';
import { liftStored } from './dates.ts';
import { lift } from './expression.ts';
import {
  constantValue,
  type Frame,
  type LiftedFunction,
  localName,
  type Piece,
  positionOf,
  takeComments,
  unliftable,
  useLocal,
} from './piece.ts';
import { implied } from './returns.ts';
import { liftBlock } from './statements.ts';

export type Callable = AnyNode & FunctionNode;

/** The function that a node is, or that a constant names. */
export function functionOf(piece: Piece, node: AnyNode): Callable | undefined {
  const value = constantValue(piece, node) ?? node;
  if (!isFunction(value)) return undefined;
  return value.async || value.generator ? unliftable('a function is asynchronous') : value;
}

export function parametersOf(piece: Piece, node: Callable): string[] {
  return node.params.map((parameter) => {
    const declaration = parameter.type === 'Identifier' && piece.scopes.of.get(parameter);
    if (!declaration) return unliftable('a parameter is more than a name');
    const name = localName(piece, declaration);
    piece.kinds.set(name, undefined);
    return name;
  });
}

/** Only the outermost function hands its result to the bot, where a date may become text. */
function liftBody(piece: Piece, node: Callable): Statement[] {
  if (node.body.type === 'BlockStatement') return liftBlock(piece, node.body);
  return [{ kind: 'return', value: liftResult(piece, node.body), at: positionOf(piece, node.body) }];
}

export function liftResult(piece: Piece, node: AnyNode): Expression {
  const { root, frame } = piece;
  const outermost =
    frame.owners.has(root) || (root.type === 'CallExpression' && frame.owners.has(root.callee));
  return outermost ? liftStored(piece, node) : lift(piece, node);
}

export function inFrame<T>(piece: Piece, frame: Frame, work: () => T): T {
  const outer = { frame: piece.frame, kinds: piece.kinds };
  piece.frame = frame;
  piece.kinds = new Map();
  const result = work();
  Object.assign(piece, outer);
  return result;
}

export function addFunction(
  piece: Piece,
  node: AnyNode,
  name: string,
  parameters: string[],
  body: Statement[],
): void {
  const comments = takeComments(piece, node.start, node.end);
  piece.functions.push({
    name,
    parameters: parameters.map((parameter) => ({ name: parameter, type: { kind: 'unknown' } })),
    body,
    at: positionOf(piece, node),
    ...(comments.length > 0 && { comments }),
  });
}

const MAX_CALL_DEPTH = 100;

export function liftFunction(piece: Piece, node: Callable, name: string): LiftedFunction {
  const captures = new Set<Declaration>();
  const lifted = { name, parameters: node.params.length, captures, done: false };
  piece.lifted.set(node, lifted);
  if (piece.lifted.size - piece.functions.length > MAX_CALL_DEPTH) unliftable('calls are nested too deeply');
  inFrame(piece, { owners: new Set([node]), captures }, () => {
    const parameters = parametersOf(piece, node);
    const body = liftBody(piece, node);
    const more = [...captures].map((declaration) => localName(piece, declaration));
    addFunction(piece, node, lifted.name, [...parameters, ...more], body);
  });
  lifted.done = true;
  return lifted;
}

export function capturedValues(piece: Piece, captures: Set<Declaration>): Expression[] {
  return [...captures].map((declaration) => {
    const { start, end } = declaration.owner;
    const inside = [...piece.frame.owners].some((owner) => owner.start >= start && owner.end <= end);
    return inside ? useLocal(piece, declaration, 'read') : unliftable('functions share an undeclared name');
  });
}

/** What a function reads of the code around it is passed to it, after its own arguments. */
export function applyFunction(piece: Piece, node: Callable, args: Expression[], callee: AnyNode): Expression {
  const wish = callee.type === 'Identifier' ? callee.name : (node.id?.name ?? piece.name);
  const lifted = piece.lifted.get(node) ?? liftFunction(piece, node, piece.nameFunction(wish));
  if (!lifted.done) lifted.capturesAtRecursion ??= lifted.captures.size;
  else if ((lifted.capturesAtRecursion ?? lifted.captures.size) !== lifted.captures.size)
    unliftable('a recursive function reads the code around it');
  if (args.length > lifted.parameters) unliftable('a function is given more than it takes');
  const own = Array.from({ length: lifted.parameters }, (_, index) => args[index] ?? literal());
  return { kind: 'apply', name: lifted.name, args: [...own, ...capturedValues(piece, lifted.captures)] };
}

/** Takes a function's locals into the running frame, and gives its parameters and body. */
export function inlineFunction(piece: Piece, node: Callable): { parameters: string[]; body: Statement[] } {
  if (node.id && piece.scopes.of.get(node.id)?.uses.length !== 1)
    unliftable('an inline function calls itself');
  piece.frame.owners.add(node);
  const parameters = parametersOf(piece, node);
  return { parameters, body: [...resetHoisted(piece, node, () => liftBody(piece, node))] };
}

/** A `var` or an undeclared name must not see what an earlier run of the same code left in its local. */
export function resetHoisted(piece: Piece, owner: AnyNode, work: () => Statement[]): Statement[] {
  const body = work();
  const resets: Statement[] = [];
  for (const [declaration, name] of piece.localNames) {
    const { kind, init, block, uses, ready, writes } = declaration;
    if (declaration.owner !== owner || piece.given.has(name) || (kind !== 'var' && kind !== 'undeclared'))
      continue;
    const [first] = writes;
    const assignedFirst =
      kind === 'var'
        ? init && block && uses.slice(1).every(({ start }) => start >= ready && start < block.end)
        : first?.start === uses[0]?.start &&
          body.some((one) => one.kind === 'set' && isLocal(one.target, name));
    if (!assignedFirst)
      resets.push(implied(assign(local(name), literal(), { at: positionOf(piece, owner) })));
  }
  return [...resets, ...body];
}

export function isLocal(node: Expression, name: string): boolean {
  return node.kind === 'local' && node.name === name;
}
