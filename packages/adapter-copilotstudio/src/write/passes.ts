import {
  type Adapter,
  copyOf,
  type Expression,
  local,
  mapBotExpressions,
  mapExpression,
  mapOperands,
  namer,
  pascalCase,
  type Rewrite,
  renameVariables,
  someExpression,
  usesOf,
  type Variable,
  visitExpression,
} from '@botferry/core/adapter';
import {
  catchInFunctions,
  functionsAsFormulas,
  isCatching,
  valueOfCall,
} from '../powerfx/print/functions.ts';
import { someRoot } from '../powerfx/read/helpers.ts';
import { profile } from '../profile.ts';
import { splitDeepFormulas } from './deep-formulas.ts';
import { attempt, formulasOf, givenKey } from './formulas.ts';
import { loosenInputs } from './inputs.ts';
import { checkLists } from './loops.ts';
import { reportBlankFields, reportErrorCodes } from './losses.ts';
import { toOrchestrator } from './orchestration.ts';
import { fitToOrchestrator } from './orchestration-fit.ts';
import { linkTools, portOf } from './orchestration-tools.ts';
import { assignWhole, keepLocals } from './stores.ts';
import { tidy } from './tidy.ts';
import { isAuthored } from './unbuilt.ts';

const computesInBinary = (root: Expression): boolean =>
  someExpression(root, ({ kind }) => kind === 'arithmetic');

/** A maker writes `a + b`, so fractions are added in decimal, and the report says so. It runs first, as a patch names the source's trees. */
const inDecimal: Rewrite = (bot, context) => {
  const formulas = formulasOf(bot);
  const fresh = namer([], (wish, count) => `${wish}${count}`);
  const computing = new Map(
    bot.functions.flatMap((one) => (someRoot(one.body, computesInBinary) ? [[one.name, one]] : [])),
  );
  const spelt = (node: Expression): Expression => {
    const called = node.kind === 'apply' ? computing.get(node.name) : undefined;
    const value =
      called && node.kind === 'apply' && valueOfCall(called, node.args, (wish) => fresh(`own_${wish}`));
    return value && !someExpression(value, isCatching) ? value : node;
  };
  return mapBotExpressions(bot, (given, use, owner) => {
    const root = computing.size > 0 && isAuthored(owner, context) ? mapExpression(given, spelt) : given;
    const printed =
      use !== 'place' && computesInBinary(root) ? attempt(formulas, root, use, owner) : undefined;
    const differences = (printed && 'differences' in printed ? printed.differences : []).flatMap(
      ({ to, ...one }) =>
        one.code === 'decimal-arithmetic' && to && someExpression(root, (part) => part === one.node)
          ? { ...one, to }
          : [],
    );
    if (differences.length === 0) return given;
    const changes = new Map(differences.map(({ node, to }) => [node, to]));
    const change = (node: Expression): Expression => mapOperands(changes.get(node) ?? node, change);
    // A function serves other callers too, so its call is replaced.
    const patches =
      root === given
        ? differences
        : differences.slice(0, 1).map((one) => ({ ...one, node: given, to: change(root) }));
    for (const { node, code, message, to } of patches)
      context.lose(owner, {
        status: 'approximate',
        code,
        message,
        remedy: 'Nothing, unless something depends on the last digits.',
        patch: { kind: 'replaceOperator', from: node, to },
      });
    return copyOf(change(root));
  });
};

function isListed(root: Expression): boolean {
  const { expressions, builtIns, operators } = profile.compute;
  return !someExpression(root, (node) => {
    if (node.kind === 'builtIn') return !builtIns.includes(node.name);
    if (node.kind === 'arithmetic') return !operators.includes(node.operator) && node.operator !== '**';
    return !/^(literal|variable|local|convert)$/.test(node.kind) && !expressions.includes(node.kind);
  });
}

/** What no formula can state with these types becomes a function, of which core makes a flow. */
const leaveToFlows: Rewrite = (given) => {
  const bot = functionsAsFormulas(given, isListed);
  const formulas = formulasOf(bot);
  const fresh = namer([...bot.functions, ...bot.actions].map(({ name }) => name));
  const functions = [...bot.functions];
  const outside = mapBotExpressions({ ...bot, functions: [] }, (root, use, owner) => {
    const isOpen = someExpression(
      root,
      (node) => /^(apply|unsupported|script|native)$/.test(node.kind) && !isCatching(node),
    );
    if (use === 'place' || isOpen || hasFreeLocal(root)) return root;
    const printed = attempt(formulas, root, use, owner);
    if ('text' in printed && !printed.differences.some(({ code }) => code === 'decimal-arithmetic'))
      return root;
    const args: Expression[] = [];
    const take = (node: Expression): Expression =>
      givenKey(node) === undefined ? mapOperands(node, take) : local(`given${args.push(node)}`);
    const value = take(root);
    const name = fresh('compute');
    const parameters = args.map((_, index) => ({
      name: `given${index + 1}`,
      type: { kind: 'unknown' as const },
    }));
    functions.push({ name, implied: true, parameters, body: [{ kind: 'return', value, implied: true }] });
    return { kind: 'apply', name, args };
  });
  return { ...outside, functions };
};

function hasFreeLocal(root: Expression): boolean {
  const bound = new Set<string>();
  visitExpression(root, (node) => node.kind === 'over' && bound.add(node.item));
  return someExpression(root, (node) => node.kind === 'local' && !bound.has(node.name));
}

/** Names variables as the reader does: `Global.x`, or the topic's name before that of a variable of its own. */
const addScope: Rewrite = (bot, context) => {
  const uses = usesOf(bot);
  const isShared = ({ name, flow }: Variable): boolean => {
    const { reads = [], writes = [] } = uses.get(name) ?? {};
    return [...reads, ...writes].some(({ container }) => container !== flow);
  };
  const variables = bot.variables.map(
    (one): Variable =>
      one.flow && isShared(one) ? { ...one, lifetime: 'conversation', flow: undefined } : one,
  );
  const isNamed = ({ name, builtIn, role, flow }: Variable): boolean =>
    (!!builtIn && !!role) || name.startsWith(`${flow ?? 'Global'}.`);
  const fresh = namer(variables.filter(isNamed).map(({ name }) => name));
  const wish = (one: Variable): string => {
    const { name, flow, label = name } = one;
    const own = portOf(one)
      ? label.replace(/\W+/g, ' ').replace(/^(?! *[A-Za-z])/, 'value ')
      : flow && name.includes('.')
        ? name.slice(name.indexOf('.') + 1)
        : name;
    return `${flow ?? 'Global'}.${pascalCase(own).slice(0, 55)}`;
  };
  const names = variables.flatMap((one) => (isNamed(one) ? [] : [[one.name, fresh(wish(one))] as const]));
  return renameVariables({ ...bot, variables }, new Map(names), context);
};

export const passes: Adapter['passes'] = {
  start: (bot, context) =>
    [inDecimal, reportErrorCodes, reportBlankFields].reduce((made, pass) => pass(made, context), bot),
  masking: fitToOrchestrator,
  lifetimes: checkLists,
  records: assignWhole,
  coercions: (bot, context, shop) => leaveToFlows(shop.settle(keepLocals(bot, context, shop)), context),
  helpers: (bot) => loosenInputs(catchInFunctions(bot)),
  control: (bot, context, shop) =>
    [toOrchestrator, tidy, splitDeepFormulas].reduce((made, pass) => pass(made, context, shop), bot),
  names: (bot, context) => linkTools(addScope(bot, context), context),
};
