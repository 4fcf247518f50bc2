import {
  builtIn,
  type Expression,
  literal,
  local,
  mapExpression,
  member,
  type Position,
  type Statement,
  someExpression,
  visitExpression,
} from '@botferry/core/adapter';
import { parseExpression } from '../syntax/expression.ts';
import { defineDotnetHelpers, defineDotnetLibrary, onDotnet } from './dotnet.ts';
import { readExpression } from './expressions.ts';
import { branchesOf, impliedSet, isConstant, sizeOf } from './forms.ts';
import { type Definition, defineHelpers, defineLibrary } from './library.ts';
import { claim, type Reading, remember, type Scope } from './reading.ts';
import { guardsOf, markNumber, markSafe } from './swallow.ts';

/** An LG template or a library function. */
export interface Routine {
  wish: string;
  parameters: string[];
  /** Absent while it is being read, which is how a recursive call finds it. */
  body?: Expression;
  /** Set once some call needs it as a function. */
  name?: string;
  at?: Position;
  comments?: string[];
}

function addFunction(
  reading: Reading,
  { name = '', parameters, at, comments }: Routine,
  body: Statement[],
): void {
  const fields = parameters.map((parameter) => ({ name: parameter, type: { kind: 'unknown' } as const }));
  reading.bot.functions.push({ name, parameters: fields, body, at, comments, implied: true });
}

function emit(reading: Reading, routine: Routine): void {
  if (routine.name && routine.body)
    addFunction(
      reading,
      routine,
      branchesOf(routine.body, (value) => [{ kind: 'return', value, at: routine.at, implied: true }]),
    );
}

export function defineRoutine(
  reading: Reading,
  key: string,
  routine: Routine,
  read: () => Expression,
): Routine {
  const known = remember(reading, key, () => routine);
  if (known !== routine) return known;
  routine.body = read();
  emit(reading, routine);
  return routine;
}

const isPlain = (value: Expression): boolean =>
  ['literal', 'variable', 'local', 'given'].includes(value.kind);

/** Inlining must neither repeat nor skip an argument's work, nor let an iteration variable capture a local. */
function canInline({ parameters }: Routine, body: Expression, args: Expression[], limit: number): boolean {
  if (sizeOf(body) > limit) return false;
  const uses = new Map<string, number>();
  let iterates = false;
  let branches = false;
  visitExpression(body, (node) => {
    if (node.kind === 'local') uses.set(node.name, (uses.get(node.name) ?? 0) + 1);
    iterates ||= node.kind === 'over';
    branches ||=
      node.kind === 'conditional' ||
      node.kind === 'logical' ||
      (node.kind === 'coalesce' && node.right.kind !== 'literal');
  });
  if (iterates && args.some((arg) => someExpression(arg, (node) => node.kind === 'local'))) return false;
  return args.every(
    (arg, index) => isPlain(arg) || (!iterates && !branches && uses.get(parameters[index] ?? '') === 1),
  );
}

/** The routine's body in place if it has at most `limit` nodes, else a call of it as a function. */
export function callRoutine(
  reading: Reading,
  routine: Routine,
  args: Expression[],
  limit: number,
): Expression {
  const { body, parameters } = routine;
  if (body && canInline(routine, body, args, limit)) {
    return mapExpression(body, (node) =>
      node.kind === 'local' ? (args[parameters.indexOf(node.name)] ?? node) : node,
    );
  }
  if (!routine.name) {
    routine.name = claim(reading.names, routine.wish);
    emit(reading, routine);
  }
  return { kind: 'apply', name: routine.name, args };
}

let tables: Record<'library' | 'helpers' | 'dotnet', Map<string, Definition | string>> | undefined;
const PARAMETERS = ['a', 'b', 'c', 'd'];
const MAX_INLINE_SIZE = 6;

/** Reads a formula of the reader's own, in which the names of `values` stand for them. */
export function formula(source: string, values: Record<string, Expression>, scope: Scope): Expression {
  const { reading, dialog, activityType } = scope;
  const at = scope.locate(0);
  const inner = {
    reading,
    dialog,
    activityType,
    locate: () => at,
    locals: new Map(Object.entries(values)),
    trusted: true,
  };
  return readExpression(parseExpression(source), inner);
}

/** A call of one of Composer's functions, or nothing if it is not among them. */
export function callLibrary(name: string, args: Expression[], scope: Scope): Expression | undefined {
  tables ??= {
    library: defineLibrary(),
    helpers: new Map([...defineHelpers(), ...defineDotnetHelpers()]),
    dotnet: defineDotnetLibrary(),
  };
  const key = `${name}/${args.length}`;
  const usual = tables.library.get(key) ?? (scope.trusted ? tables.helpers.get(key) : undefined);
  if (!usual) return undefined;
  if (onDotnet(scope) && name === 'trim') scope.reading.bot.assumes = ['usual-spaces'];
  const found = (onDotnet(scope) && tables.dotnet.get(key)) || usual;
  const { body, safe, number }: Definition = typeof found === 'string' ? { body: found } : found;
  const parameters = PARAMETERS.slice(0, args.length);
  const bind = (values: Expression[]): Record<string, Expression> =>
    Object.fromEntries(values.map((value, index) => [parameters[index], value]));
  const routine = defineRoutine(scope.reading, key, { wish: name, parameters }, () =>
    formula(body, bind(parameters.map(local)), scope),
  );
  const call = { ...callRoutine(scope.reading, routine, args, MAX_INLINE_SIZE) };
  const guards = safe && !scope.trusted ? guardsOf(args) : undefined;
  if (safe && guards) {
    const test = formula(safe, bind(args), scope);
    markSafe(call, isConstant(test, true) ? guards : [...guards, test]);
  }
  return number ? markNumber(call) : call;
}

export function callHelper(name: string, args: Expression[], scope: Scope): Expression {
  const call = callLibrary(name, args, { ...scope, trusted: true }) ?? literal();
  const guards = /Entit/.test(name) ? guardsOf(args) : undefined;
  return guards ? markSafe(call, guards) : call;
}

/** `setProperty` and its kin change a copy, which takes a statement. */
export function withProperty(args: Expression[], { reading }: Scope): Expression {
  const [wish, parameters] =
    args.length === 3 ? ['setProperty', ['record', 'key', 'value']] : ['removeProperty', ['record', 'key']];
  const name = remember(reading, wish, () => {
    const target = member(local('record'), local('key'), 'open');
    const routine = { wish, parameters, name: claim(reading.names, wish) };
    addFunction(reading, routine, [
      args.length === 3 ? impliedSet(target, local('value')) : { kind: 'clear', target, implied: true },
      { kind: 'return', value: local('record'), implied: true },
    ]);
    return routine.name;
  });
  return { kind: 'apply', name, args };
}

/** `core.name(…)` in a formula. `divide` is division without Composer's flooring. */
export function callCore(name: string, args: Expression[]): Expression {
  const [left, right] = args;
  return name === 'divide' && left && right
    ? { kind: 'arithmetic', operator: '/', left, right, rule: 'strict' }
    : builtIn(name, ...args);
}
