/** Builds the statements that control rewrites add, and answers the questions that they ask of others. */
import { onlyComputes } from '../../analysis/access.ts';
import type { Bot, Flow } from '../../model/bot.ts';
import { assign, literal, originsOf } from '../../model/build.ts';
import type { Expression, Given } from '../../model/expression.ts';
import type { Json, Node } from '../../model/node.ts';
import type { Branch, Goto, If, Statement, Step } from '../../model/statement.ts';
import { mapOperands, mapShared, withChanges } from '../../model/walk-expression.ts';
import { mapBlocks, mapOwnExpressions, mapStatements, someStatement } from '../../model/walk-statement.ts';

export const IMPLIED: Node = { implied: true };
export const RETURN: Statement = { kind: 'return', implied: true };
export const END_FLOWS: Statement = { kind: 'end', what: 'flows', implied: true };

export function set(target: Expression, value: Expression, node: Node = IMPLIED): Statement {
  return assign(target, value, node);
}

export function setTo(target: Expression, value: Json): Statement {
  return set(target, literal(value));
}

export function clear(target: Expression): Statement {
  return { kind: 'clear', target, implied: true };
}

export function branch(test: Expression, then: Statement[], node: Node = IMPLIED): Branch {
  return { ...node, when: test, then };
}

export function choose(branches: Branch[], otherwise: Statement[] = []): Statement[] {
  if (branches.length === 0) return otherwise;
  const node: If = { kind: 'if', branches, implied: true };
  return [otherwise.length > 0 ? { ...node, otherwise } : node];
}

export function when(test: Expression, then: Statement[], otherwise: Statement[] = []): Statement {
  return choose([branch(test, then)], otherwise)[0] as Statement;
}

export function step(name: string, body: Statement[] = []): Step {
  return { kind: 'step', name, body, implied: true };
}

export function goToStep(name: string, node: Node = IMPLIED): Goto {
  return { ...node, kind: 'goto', step: name };
}

export function goToFlow(name: string, node: Node = IMPLIED): Goto {
  return { ...node, kind: 'goto', flow: name };
}

export function newFlow(name: string, description: string, body: Statement[]): Flow {
  return { name, description, triggers: [], body, implied: true };
}

/** A node's bookkeeping without its meaning, for the node that takes its place. */
export function bookkeeping({ id, at, comments, origins, implied, assumes, own }: Node): Node {
  const members = Object.entries({ id, at, comments, origins, implied, assumes, own });
  return Object.fromEntries(members.filter(([, value]) => value !== undefined));
}

/** The node, standing also for others that have folded into it. */
export function absorbing<T extends Node>(node: T, folded: Node[]): T {
  const origins = folded.flatMap(originsOf);
  return origins.length === 0
    ? node
    : { ...node, origins: [...new Set([...(node.origins ?? []), ...origins])] };
}

export function blocksOf(node: Statement): Statement[][] {
  const blocks: Statement[][] = [];
  mapBlocks(node, (block) => {
    blocks.push(block);
    return block;
  });
  return blocks;
}

/** Whether a statement has no effect on the conversation, so that a platform's code can hold it. */
export function isCode(node: Statement): boolean {
  if (node.kind === 'log' || node.kind === 'opaque' || onlyComputes(node)) return true;
  const silent = mapStatements([node], (inner) =>
    inner.kind === 'log' || inner.kind === 'opaque' ? [] : inner,
  );
  return silent.every((inner) => onlyComputes(inner));
}

export function hasKind(block: Statement[], ...kinds: Statement['kind'][]): boolean {
  return someStatement(block, (node) => kinds.includes(node.kind));
}

export function botHasKind(bot: Bot, ...kinds: Statement['kind'][]): boolean {
  return bot.flows.some(({ body }) => hasKind(body, ...kinds));
}

/** Whether a block's form shows that control never passes its end. */
export function neverEnds(block: Statement[]): boolean {
  const last = block.at(-1);
  switch (last?.kind) {
    case 'goto':
    case 'return':
    case 'end':
    case 'break':
    case 'continue':
      return true;
    case 'step':
      return neverEnds(last.body);
    case 'if':
      return last.branches.every(({ then }) => neverEnds(then)) && neverEnds(last.otherwise ?? []);
    default:
      return false;
  }
}

export function mapFlows(bot: Bot, change: (flow: Flow) => Statement[]): Bot {
  return withChanges(bot, {
    flows: mapShared(bot.flows, (flow) => withChanges(flow, { body: change(flow) })),
  });
}

/** Rewrites the statements of every flow, from the inside out. */
export function mapFlowStatements(
  bot: Bot,
  change: (node: Statement, flow: Flow) => Statement | Statement[],
): Bot {
  return mapFlows(bot, (flow) => mapStatements(flow.body, (node) => change(node, flow)));
}

/** What stands for a given value, or for one of its members. Without a key, the whole is wanted. */
export type GivenReplacer = (key: string | undefined) => Expression | undefined;

export function replaceGivenIn(root: Expression, name: Given['name'], replace: GivenReplacer): Expression {
  const isGiven = (node: Expression): boolean => node.kind === 'given' && node.name === name;
  const visit = (node: Expression): Expression => {
    if (isGiven(node)) return replace(undefined) ?? node;
    const fixed = node.kind === 'member' && isGiven(node.object) && node.key.kind === 'literal' && node.key;
    return (fixed ? replace(String(fixed.value)) : undefined) ?? mapOperands(node, visit);
  };
  return visit(root);
}

/** Whether `block`, which stands directly inside `node`, gets its own value under that name. */
function rebinds(node: Statement, block: Statement[], name: Given['name']): boolean {
  if (node.kind === 'call') return name === 'result';
  if (node.kind === 'try') return name === 'error' && block === node.handler;
  return node.kind === 'converse' && name === 'arguments' && node.tools.some(({ body }) => body === block);
}

export function replaceGiven(root: Statement[], name: Given['name'], replace: GivenReplacer): Statement[] {
  const visit = (block: Statement[]): Statement[] =>
    mapShared(block, (node) =>
      mapOwnExpressions(
        mapBlocks(node, (inner) => (rebinds(node, inner, name) ? inner : visit(inner))),
        (expression) => replaceGivenIn(expression, name, replace),
      ),
    );
  return visit(root);
}

export function usesGiven(block: Statement[], name: Given['name']): boolean {
  return replaceGiven(block, name, () => literal()) !== block;
}
