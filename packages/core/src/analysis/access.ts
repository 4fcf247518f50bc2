import type { Bot, BotFunction } from '../model/bot.ts';
import { pathOf } from '../model/build.ts';
import type { Expression } from '../model/expression.ts';
import type { Node, Position } from '../model/node.ts';
import type { Statement } from '../model/statement.ts';
import { mapOperands } from '../model/walk-expression.ts';
import {
  mapBlocks,
  mapOwnExpressions,
  mapVariableExpressions,
  type Use,
  visitStatements,
} from '../model/walk-statement.ts';

/** One read or write of a variable or a local. */
export interface Touch {
  kind: 'variable' | 'local';
  /** The name, then the fixed keys below it. */
  path: string[];
  writes: boolean;
  /** A write that replaces all that the variable held. */
  whole?: boolean;
  at?: Position;
}

export interface Listener {
  touch(touch: Touch): void;
  /** A call of one of the bot's functions. */
  apply?(name: string): void;
}

function walk(
  node: Expression,
  writes: boolean,
  listener: Listener,
  bound: string[],
  outer?: Expression,
): void {
  const read = (operand: Expression): Expression => {
    walk(operand, false, listener, bound);
    return operand;
  };
  if (node.kind === 'variable') {
    const path = (outer && pathOf(outer)) ?? [node.name];
    listener.touch({ kind: 'variable', path, writes, whole: writes && !outer, at: node.at });
  } else if (node.kind === 'local') {
    if (!bound.includes(node.name))
      listener.touch({ kind: 'local', path: [node.name], writes, whole: writes && !outer });
  } else if (node.kind === 'member') {
    const fixed = node.key.kind === 'literal';
    walk(node.object, writes, listener, bound, fixed ? (outer ?? node) : node.object);
    read(node.key);
  } else if (node.kind === 'translation') walk(node.value, writes, listener, bound, node.value);
  else if (node.kind === 'over') {
    read(node.list);
    walk(node.body, false, listener, [...bound, node.item]);
  } else {
    mapOperands(node, read);
    if (node.kind === 'apply') listener.apply?.(node.name);
    if (node.kind !== 'script') return;
    for (const { value, writes: stores } of node.bindings)
      if (stores) walk(value, true, listener, bound, value);
  }
}

export function touchExpression(expression: Expression, listener: Listener, use: Use = 'value'): void {
  walk(expression, use === 'place', listener, []);
}

/** Reports what a statement itself reads and writes, leaving out its blocks. */
export function touchStatement(statement: Statement, listener: Listener): void {
  const write = (kind: Touch['kind'], name: string | undefined): void => {
    if (name !== undefined) listener.touch({ kind, path: [name], writes: true, whole: true });
  };
  if (statement.kind === 'editList') touchExpression(statement.target, listener);
  mapOwnExpressions(statement, (expression, use) => {
    const partly = statement.kind === 'editList' ? expression : undefined;
    walk(expression, use === 'place', listener, [], use === 'place' ? partly : undefined);
    return expression;
  });
  if (statement.kind === 'each') for (const name of [statement.item, statement.index]) write('local', name);
  else if (statement.kind === 'callFlow')
    for (const { name } of statement.arguments ?? []) write('variable', name);
  else if (statement.kind === 'converse') {
    for (const name of statement.updates ?? []) write('variable', name);
    for (const tool of statement.tools) for (const { into } of tool.parameters) write('variable', into);
  }
}

export interface Access {
  reads: Set<string>;
  writes: Set<string>;
  localReads: Set<string>;
  localWrites: Set<string>;
  /** The bot's functions that it calls. */
  functions: Set<string>;
}

const functionIndexes = new WeakMap<BotFunction[], Map<string, BotFunction>>();

export function functionsByName(bot: Pick<Bot, 'functions'>): ReadonlyMap<string, BotFunction> {
  let index = functionIndexes.get(bot.functions);
  if (index?.size !== bot.functions.length) {
    index = new Map(bot.functions.map((node) => [node.name, node]));
    functionIndexes.set(bot.functions, index);
  }
  return index;
}

/** The variables and locals that code reads and writes. Given the bot, it follows calls of its functions. */
export function accessOf(code: Statement[] | Expression, bot?: Pick<Bot, 'functions'>): Access {
  const access: Access = {
    reads: new Set(),
    writes: new Set(),
    localReads: new Set(),
    localWrites: new Set(),
    functions: new Set(),
  };
  let inFunction = false;
  const listener: Listener = {
    touch({ kind, path: [name = ''], writes }) {
      if (kind === 'variable') (writes ? access.writes : access.reads).add(name);
      else if (!inFunction) (writes ? access.localWrites : access.localReads).add(name);
    },
    apply: (name) => access.functions.add(name),
  };
  const walkBlock = (block: Statement[]): void =>
    visitStatements(block, (node) => touchStatement(node, listener));
  if (Array.isArray(code)) walkBlock(code);
  else touchExpression(code, listener);
  inFunction = true;
  if (bot) for (const name of access.functions) walkBlock(functionsByName(bot).get(name)?.body ?? []);
  return access;
}

const COMPUTING = new Set<Statement['kind']>([
  'set',
  'clear',
  'editList',
  'evaluate',
  'if',
  'while',
  'each',
  'try',
  'fail',
]);

/** Whether a statement does nothing but work values out and store them, and then goes on below itself or fails. */
export function onlyComputes(statement: Statement, inLoop = false): boolean {
  if (statement.kind === 'break' || statement.kind === 'continue') return inLoop;
  if (!COMPUTING.has(statement.kind) || (statement.kind === 'try' && statement.recorded)) return false;
  const loops = inLoop || statement.kind === 'while' || statement.kind === 'each';
  let computes = true;
  mapBlocks(statement, (block) => {
    computes &&= block.every((inner) => onlyComputes(inner, loops));
    return block;
  });
  return computes;
}

export interface VariableUse {
  /** The statement, the trigger, or the variable whose value reads it. */
  node: Node;
  /** The flow or function that holds it. Empty in a declaration or in the bot's instructions. */
  container: string;
  path: string[];
  at?: Position;
}

export interface VariableUses {
  reads: VariableUse[];
  writes: VariableUse[];
}

/** Where each variable is read and written, in the order of the bot. Undeclared names have an entry too. */
export function usesOf(bot: Bot): Map<string, VariableUses> {
  const uses = new Map<string, VariableUses>(
    bot.variables.map(({ name }) => [name, { reads: [], writes: [] }]),
  );
  const listenerFor = (node: Node, container: string): Listener => ({
    touch({ kind, path, writes, at }) {
      if (kind !== 'variable') return;
      const name = path[0] as string;
      const found = uses.get(name) ?? { reads: [], writes: [] };
      uses.set(name, found);
      (writes ? found.writes : found.reads).push({ node, container, path, at: at ?? node.at });
    },
  });
  const walkBlock = (block: Statement[], container: string): void =>
    visitStatements(block, (node) => touchStatement(node, listenerFor(node, container)));
  for (const node of bot.variables) {
    mapVariableExpressions(node, (expression) => {
      touchExpression(expression, listenerFor(node, ''));
      return expression;
    });
  }
  walkBlock(bot.instructions ?? [], '');
  for (const { name, body } of bot.functions) walkBlock(body, `${name}()`);
  for (const { name, triggers, body } of bot.flows) {
    for (const { condition } of triggers)
      if (condition) touchExpression(condition.when, listenerFor(condition, name));
    walkBlock(body, name);
  }
  return uses;
}
