/** Brings the bot's functions within a target that has none of its own, or whose functions cannot reach its variables. */
import { accessOf, functionsByName } from '../../analysis/access.ts';
import { inferTypes } from '../../analysis/infer.ts';
import type { Bot, BotFunction } from '../../model/bot.ts';
import { assign, conditional, literal, local, not, variable } from '../../model/build.ts';
import { copyOf, serving, when } from '../../model/build-statement.ts';
import type { Apply, Expression } from '../../model/expression.ts';
import { namer } from '../../model/namer.ts';
import type { Node } from '../../model/node.ts';
import { RULES } from '../../model/rules.ts';
import type { Statement } from '../../model/statement.ts';
import {
  mapExpression,
  mapShared,
  someExpression,
  visitExpression,
  withChanges,
} from '../../model/walk-expression.ts';
import {
  mapBlocks,
  mapBotExpressions,
  someStatement,
  visitBotExpressions,
  visitStatements,
} from '../../model/walk-statement.ts';
import { isPure, isRepeatable, nodeCount } from '../expressions.ts';
import { extractFrom, linearizer } from '../linearize.ts';
import type { Pass, Workshop } from '../workshop.ts';
import { formulasIn } from './formulas.ts';
import { exposedReads, localNames, mapLeaves, renameLocals } from './helper-function.ts';
import { expandBlock, mapFlowsAndInstructions } from './map-bodies.ts';
import { asLoop } from './walks.ts';

/** A formula reads better as a call unless it is this small. */
const MAX_INLINED_FORMULA = 16;
/** Inlining stops at these sizes, so that functions which call one another many times cannot make it grow exponentially. */
const MAX_INLINED_NODES = 200;
const MAX_INLINED_STATEMENTS = 50_000;

/** The value of a body that only chooses what to return. */
export function asExpression(block: Statement[]): Expression | undefined {
  const [first, ...rest] = block;
  if (first?.kind === 'return') return first.value ?? literal();
  if (first?.kind !== 'if') return undefined;
  const ways = first.branches.map(({ then }) => asExpression(then));
  const otherwise = first.otherwise
    ? asExpression(first.otherwise)
    : rest.length > 0
      ? asExpression(rest)
      : literal();
  if (!otherwise || ways.includes(undefined)) return undefined;
  return first.branches.reduceRight(
    (last, branch, index) => conditional(branch.when, ways[index] as Expression, last),
    otherwise,
  );
}

/** A function that a reader made to catch the failure of some values is no more than its result, if they cannot fail. */
function withoutIdleCatch(node: BotFunction, bot: Bot): BotFunction {
  const [first, last, more] = node.body;
  if (!node.implied || first?.kind !== 'try' || last?.kind !== 'return' || more) return node;
  const values = new Map<string, Expression>();
  for (const inner of first.body) {
    if (inner.kind !== 'set' || inner.target.kind !== 'local' || !isPure(inner.value)) return node;
    const isSafe = inferTypes(bot).reached(inner) && !inferTypes(bot).mayFail(inner);
    if (!isSafe || [...accessOf(inner.value).localReads].some((name) => values.has(name))) return node;
    values.set(inner.target.name, inner.value);
  }
  return {
    ...node,
    body: mapLeaves([last], (part) => (part.kind === 'local' ? copyOf(values.get(part.name) ?? part) : part)),
  };
}

/** Puts the value of each small function in place of its calls. */
function inlineExpressions(bot: Bot, isFormula: (name: string) => boolean): Bot {
  const functions = functionsByName(bot);
  const values = new Map<string, Expression | undefined>();
  const valueFor = (name: string): Expression | undefined => {
    if (values.has(name)) return values.get(name);
    values.set(name, undefined);
    const plain = asExpression(functions.get(name)?.body ?? []);
    const value = plain && mapExpression(plain, inline);
    const binds = value && someExpression(value, ({ kind }) => kind === 'over' || kind === 'script');
    const most = isFormula(name) ? MAX_INLINED_FORMULA : MAX_INLINED_NODES;
    if (value && !binds && nodeCount(value) <= most) values.set(name, value);
    return values.get(name);
  };
  const isPlain = (arg: Expression): boolean =>
    arg.kind === 'literal' || arg.kind === 'local' || (arg.kind === 'variable' && !arg.mustExist);
  const inline = (node: Expression): Expression => {
    const value = node.kind === 'apply' ? valueFor(node.name) : undefined;
    if (!value || node.kind !== 'apply') return node;
    const safe = (arg: Expression): boolean =>
      isPlain(arg) ||
      (arg.kind === 'member' &&
        !RULES.member[arg.rule].needsParent &&
        isRepeatable(arg) &&
        typeof (arg.key.kind === 'literal' && arg.key.value) === 'string' &&
        safe(arg.object));
    if (!node.args.every(safe) || (!isPure(value) && node.args.some((arg) => arg.kind !== 'literal')))
      return node;
    const args = new Map(
      functions.get(node.name)?.parameters.map(({ name }, index) => [name, node.args[index]]),
    );
    return mapExpression(copyOf(value), (part) =>
      part.kind === 'local' ? copyOf(args.get(part.name) ?? literal()) : part,
    );
  };
  return mapBotExpressions(bot, (root) => mapExpression(root, inline));
}

const returns = (node: Statement): boolean => someStatement([node], ({ kind }) => kind === 'return');
const alwaysReturns = (block: Statement[]): boolean => {
  const last = block.at(-1);
  if (last?.kind === 'if')
    return (
      !!last.otherwise &&
      alwaysReturns(last.otherwise) &&
      last.branches.every(({ then }) => alwaysReturns(then))
    );
  return last?.kind === 'return' || last?.kind === 'fail';
};

/** The block with a store in place of each `return`. Where `if` alone cannot skip the rest, the local `done` does. */
function withoutReturns(
  block: Statement[],
  result: string,
  done: string,
  place: 'last' | 'inner' | 'loop',
): Statement[] {
  const index = block.findIndex(returns);
  const node = block[index];
  if (!node) return block;
  const [before, rest] = [block.slice(0, index), block.slice(index + 1)];
  if (node.kind === 'return') {
    const { kind: _, value, from: __, ...item } = node;
    const leave: Statement[] =
      place === 'last' ? [] : [assign(local(done), literal(true), { implied: true })];
    return [
      ...before,
      assign(local(result), value ?? literal(), item),
      ...leave,
      ...(place === 'loop' ? [{ kind: 'break', implied: true } as const] : []),
    ];
  }
  if (node.kind === 'if' && (rest.length === 0 || node.branches.every(({ then }) => alwaysReturns(then)))) {
    const whole = { ...node, otherwise: [...(node.otherwise ?? []), ...rest] };
    return [...before, mapBlocks(whole, (inner) => withoutReturns(inner, result, done, place))];
  }
  const loops = node.kind === 'while' || node.kind === 'each';
  const inner = mapBlocks(node, (each) =>
    withoutReturns(each, result, done, loops || place === 'loop' ? 'loop' : 'inner'),
  );
  const after = withoutReturns(rest, result, done, place);
  if (place === 'loop')
    return [
      ...before,
      inner,
      ...(loops ? [when(local(done), [{ kind: 'break', implied: true }])] : []),
      ...after,
    ];
  return [...before, inner, ...(after.length > 0 ? [when(not(local(done)), after)] : [])];
}

function inlineCall(
  node: Apply,
  callee: BotFunction,
  before: Statement[],
  owner: Node,
  fresh: (wish: string) => string,
): Expression {
  const names = new Map<string, string>();
  const rename = (name: string): string =>
    names.get(name) ?? (names.set(name, fresh(name)).get(name) as string);
  const [result, done] = [fresh(`${callee.name.replace(/\W/g, '_')}_result`), fresh('returned')];
  const body = withoutReturns(renameLocals(copyOf(callee.body), rename), result, done, 'last');
  const stores = callee.parameters.map(({ name }, index) =>
    assign(local(rename(name)), node.args[index] ?? literal(), serving(owner)),
  );
  // Each call starts with its locals unset, also in a loop.
  const [assigned, exposed] = [new Set<string>(), new Set<string>()];
  exposedReads(
    [...stores.map((store) => ({ ...store, value: literal() })), ...body],
    'local',
    assigned,
    exposed,
  );
  if (!assigned.has(result)) exposed.add(result);
  const resets = [...exposed].map((name) =>
    assign(local(name), name === done ? literal(false) : literal(), serving(owner)),
  );
  for (const statement of [...stores, ...resets, ...body]) before.push(statement);
  return local(result);
}

function inlineStatements(bot: Bot, shop: Workshop, wanted: (name: string) => boolean): Bot {
  const functions = functionsByName(bot);
  const isRecursive = (name: string): boolean =>
    accessOf(functions.get(name)?.body ?? [], bot).functions.has(name);
  const inlined = new Set(
    bot.functions.map(({ name }) => name).filter((name) => wanted(name) && !isRecursive(name)),
  );
  if (inlined.size === 0) return bot;
  const isCall = (node: Expression): boolean => node.kind === 'apply' && inlined.has(node.name);
  let budget = MAX_INLINED_STATEMENTS;
  return mapFlowsAndInstructions(bot, (root) => {
    const fresh = namer(localNames(root));
    const extract = linearizer(bot, shop, {
      matches: (node) =>
        budget > 0 && (isCall(node) || (node.kind === 'over' && someExpression(node.body, isCall))),
      expand: (node, before, owner) => {
        const own: Statement[] = [];
        const value =
          node.kind === 'over'
            ? asLoop(node, own, owner, fresh)
            : inlineCall(
                node as Apply,
                functions.get((node as Apply).name) as BotFunction,
                own,
                owner,
                fresh,
              );
        visitStatements(own, () => budget--);
        for (const statement of lower(own)) before.push(statement);
        return value;
      },
    });
    const lower = (block: Statement[]): Statement[] =>
      expandBlock(block, (node) =>
        extractFrom(mapBlocks(node, lower), extract).flatMap((each) =>
          each.kind === 'evaluate' && each.value.kind === 'local' ? shop.foldAway([each]) : [each],
        ),
      );
    return lower(root);
  });
}

/** Hands each function the variables that it reads, so that it can run outside the bot. */
export function passVariables(bot: Bot): Bot {
  const needs = new Map(bot.functions.map(({ name, body }) => [name, [...accessOf(body, bot).reads]]));
  if (![...needs.values()].some((names) => names.length > 0)) return bot;
  const counts = new Map(bot.functions.map(({ name, parameters }) => [name, parameters.length]));
  const passing = mapBotExpressions(bot, (root) =>
    mapExpression(root, (node) => {
      const extra = node.kind === 'apply' ? needs.get(node.name) : undefined;
      if (node.kind !== 'apply' || !extra?.length) return node;
      const own = Array.from(
        { length: counts.get(node.name) ?? 0 },
        (_, index) => node.args[index] ?? literal(),
      );
      return { ...node, args: [...own, ...extra.map(variable)] };
    }),
  );
  const types = new Map(bot.variables.map(({ name, type }) => [name, type]));
  const functions = passing.functions.map((node): BotFunction => {
    const fresh = namer([...localNames(node.body), ...node.parameters.map(({ name }) => name)]);
    const names = new Map(needs.get(node.name)?.map((name) => [name, fresh(name.replace(/\W/g, '_'))]));
    const extra = [...names].map(([from, name]) => ({
      name,
      type: types.get(from) ?? { kind: 'unknown' as const },
    }));
    const body = mapLeaves(node.body, (part) =>
      part.kind === 'variable' ? local(names.get(part.name) ?? part.name) : part,
    );
    return { ...node, parameters: [...node.parameters, ...extra], body };
  });
  return { ...passing, functions };
}

/** The same before calls of flows are lowered, so that a function's reading does not make a flow's own variable shared. */
export const passReadVariables = (bot: Bot): Bot =>
  bot.functions.some(({ body }) => accessOf(body).writes.size > 0) ? bot : passVariables(bot);

function withoutUnusedFunctions(bot: Bot, shop: Workshop): Bot {
  const used = new Set(bot.actions.flatMap((action) => action.function ?? []));
  visitBotExpressions({ ...bot, functions: [] }, (root) =>
    visitExpression(root, (node) => node.kind === 'apply' && used.add(node.name)),
  );
  for (const name of used)
    for (const inner of accessOf(functionsByName(bot).get(name)?.body ?? []).functions) used.add(inner);
  const functions = bot.functions.filter(({ name }) => used.has(name));
  for (const { name, body } of bot.functions) if (!used.has(name)) shop.foldAway(body);
  return functions.length === bot.functions.length ? bot : { ...bot, functions };
}

/** Runs before the coercions, so that each copy of a function gets the guards that its own arguments need. */
export const inlineFunctions: Pass = (bot, shop) => {
  const { context } = shop;
  const { functions } = context.profile.compute;
  const helpers = new Set(bot.actions.map((action) => action.function));
  if (functions === 'code' || bot.functions.every(({ name }) => helpers.has(name))) return bot;
  const plain = withChanges(bot, {
    functions: mapShared(bot.functions, (node) => withoutIdleCatch(node, bot)),
  });
  const isFormula = formulasIn(plain, context);
  const small = inlineExpressions(plain, isFormula);
  const writes = (name: string): boolean =>
    accessOf(functionsByName(small).get(name)?.body ?? [], small).writes.size > 0;
  const inlined = inlineStatements(small, shop, functions === 'inline' ? (name) => !isFormula(name) : writes);
  return withoutUnusedFunctions(inlined, shop);
};
