import {
  type Bot,
  type Expression,
  findBuiltIn,
  mapBotExpressions,
  mapExpression,
  type Variable,
  visitBotExpressions,
  visitBotStatements,
  visitExpression,
} from '@botferry/core/adapter';
import { AI_AGENT_PREFIX } from '../statics.ts';
import { kindOf, type Scope } from './scope.ts';

function mayBeUnset(value: Expression): boolean {
  switch (value.kind) {
    case 'literal':
      return value.value === undefined;
    case 'conditional':
      return mayBeUnset(value.then) || mayBeUnset(value.otherwise);
    case 'logical':
      return mayBeUnset(value.right) || (value.operator === 'and' && mayBeUnset(value.left));
    case 'coalesce':
      return mayBeUnset(value.right);
    case 'builtIn':
      return findBuiltIn(value.name)?.nullable === true;
    case 'variable':
    case 'local':
    case 'member':
    case 'apply':
    case 'over':
    case 'script':
      return true;
    default:
      return false;
  }
}

/**
 * Reading a global that nothing has assigned is an error, but reading one that was assigned `undefined` is not.
 * The model cannot tell the two apart, so where the second can happen, a read never fails.
 */
function relaxReads(bot: Bot): Bot {
  const relaxed = new Set<string>();
  const add = (place: Expression): unknown => place.kind === 'variable' && relaxed.add(place.name);
  visitBotStatements(bot, (node) => {
    if (node.kind === 'clear' || (node.kind === 'set' && mayBeUnset(node.value))) add(node.target);
  });
  visitBotExpressions(bot, (root) =>
    visitExpression(root, (node) => {
      if (node.kind === 'script') for (const { value, writes } of node.bindings) if (writes) add(value);
    }),
  );
  // The model may leave a tool's argument out.
  for (const { name, writers } of bot.variables) if (writers.includes('model')) relaxed.add(name);
  if (relaxed.size === 0) return bot;
  return mapBotExpressions(bot, (root) =>
    mapExpression(root, (node) =>
      node.kind === 'variable' && node.mustExist && relaxed.has(node.name)
        ? { ...node, mustExist: undefined }
        : node,
    ),
  );
}

function comesFromOutside(node: Variable): boolean {
  if (node.builtIn) return node.name === 'SentimentScore' || node.name.startsWith(AI_AGENT_PREFIX);
  return kindOf(node) === 'custom' || (kindOf(node) === 'dynamic' && !node.computed);
}

/** Says of each variable what only the whole project shows. */
export function settleVariables(bot: Bot, scope: Scope): Bot {
  const variables = [...scope.variables.values()].map((node): Variable => {
    if (scope.assigned.has(node.name)) return node;
    if (comesFromOutside(node)) return { ...node, writers: ['host'] };
    const read = node.computed?.kind === 'variable' ? scope.variables.get(node.computed.name) : undefined;
    // A Value that only reads the incoming message follows it.
    return read?.bound
      ? {
          ...node,
          computed: undefined,
          bound: { ...read.bound },
          type: { ...read.type },
          writers: [],
          assumes: ['knovvu-activity'],
        }
      : node;
  });
  const read = new Set<string>();
  const settled = { ...bot, variables };
  visitBotExpressions(settled, (root) =>
    visitExpression(root, (node) => node.kind === 'variable' && read.add(node.name)),
  );
  return relaxReads({
    ...settled,
    variables: variables.filter((node) => kindOf(node) !== 'activity' || read.has(node.name)),
  });
}
