/* A function without loops is one expression, in which a list of one gives a name to each value. */
import {
  absorbing,
  type Bot,
  type BotFunction,
  builtIn,
  conditional,
  copyOf,
  type Expression,
  literal,
  local,
  mapBodies,
  mapBotExpressions,
  mapExpression,
  mapOperands,
  mapOwnExpressions,
  mapStatements,
  namer,
  remembered,
  type Statement,
  someExpression,
  term,
  visitBotExpressions,
  visitExpression,
  visitStatements,
} from '@botferry/core/adapter';
import { catching, named } from '../read/reading.ts';

/** What follows an `if` is repeated in each of its branches, so there is a limit. */
const MAX_STATEMENTS = 200;

/** The natives that stand for `try`. They never run: the printer takes them. */
const IF_ERROR = 'IfError';
export const IS_ERROR = 'IsError';

export const isCatching = (node: Expression): boolean =>
  node.kind === 'native' && (node.name === IF_ERROR || node.name === IS_ERROR);

/** Power Fx's `^` gives a Float, so only a power that is known can be stated. */
function withFixedPower(node: Expression): Expression {
  if (node.kind !== 'arithmetic' || node.operator !== '**') return node;
  const [base, exponent] = [node.left, node.right].map((side) =>
    side.kind === 'literal' && Number.isInteger(side.value) ? (side.value as number) : NaN,
  ) as [number, number];
  return exponent >= 0 && Number.isSafeInteger(base ** exponent) && !Number.isNaN(base)
    ? literal(base ** exponent)
    : node;
}

/** The value of a call, with a name from `fresh` for each local. Gives nothing if the function loops or assigns a variable. */
export function valueOfCall(
  { parameters, body }: BotFunction,
  args: Expression[],
  fresh: (wish: string) => string,
): Expression | undefined {
  type Names = ReadonlyMap<string, Expression>;
  let budget = MAX_STATEMENTS;
  const renamed = (node: Expression, names: Names): Expression => {
    if (node.kind === 'local') return copyOf(names.get(node.name) ?? literal());
    if (node.kind !== 'over') return withFixedPower(mapOperands(node, (operand) => renamed(operand, names)));
    const item = fresh(node.item);
    return {
      ...node,
      item,
      list: renamed(node.list, names),
      body: renamed(node.body, new Map([...names, [node.item, local(item)]])),
    };
  };
  const binding = (
    name: string,
    value: Expression,
    names: Names,
    rest: (names: Names) => Expression | undefined,
  ): Expression | undefined => {
    const isPlain = value.kind === 'local' || (value.kind === 'literal' && typeof value.value !== 'object');
    if (isPlain) return rest(new Map([...names, [name, value]]));
    const item = fresh(name);
    const inner = rest(new Map([...names, [name, local(item)]]));
    return inner && named(item, value, inner);
  };
  function valueIn([first, ...rest]: Statement[], names: Names): Expression | undefined {
    if (!first) return literal();
    if (budget-- < 0) return undefined;
    const own = (node: Expression): Expression => renamed(copyOf(node), names);
    switch (first.kind) {
      case 'return':
        return first.value ? own(first.value) : literal();
      case 'fail':
        return builtIn('fail', own(first.message));
      case 'set':
        return first.target.kind === 'local'
          ? binding(first.target.name, own(first.value), names, (known) => valueIn(rest, known))
          : undefined;
      case 'if':
        return first.branches.reduceRight(
          (otherwise: Expression | undefined, { when, then }) => {
            const taken = otherwise && valueIn([...then, ...rest], names);
            return taken && otherwise && conditional(own(when), taken, otherwise);
          },
          valueIn([...(first.otherwise ?? []), ...rest], names),
        );
      case 'try': {
        const [only, more] = first.body;
        const handled = more ? undefined : valueIn([...first.handler, ...rest], names);
        if (!handled || someExpression(handled, ({ kind }) => kind === 'given')) return undefined;
        const done =
          only?.kind === 'return' || only?.kind === 'set' ? valueIn([only, ...rest], names) : undefined;
        if (!done || only?.kind !== 'set')
          return done && { kind: 'native', name: IF_ERROR, args: [done, handled] };
        return conditional({ kind: 'native', name: IS_ERROR, args: [own(only.value)] }, handled, done);
      }
      default:
        return undefined;
    }
  }
  const from = (index: number, names: Names): Expression | undefined => {
    const parameter = parameters[index];
    return parameter
      ? binding(parameter.name, args[index] ?? literal(), names, (known) => from(index + 1, known))
      : valueIn(body, names);
  };
  return from(0, new Map());
}

const MAX_NODES = 2000;

const isUnset = (node: Expression): boolean => node.kind === 'literal' && node.value === undefined;

/** Power Fx has one blank. Where unset would give another result than null, core has written `x ?? undefined`, which stays. */
function withBlanks(node: Expression): Expression {
  const [first] = node.kind === 'builtIn' && node.name === 'toJson' ? node.args : [];
  if (first?.kind === 'coalesce' && isUnset(first.right))
    return named('data', withBlanks(first.left), term`data == null ? null : toJson(data)`);
  if (node.kind === 'coalesce' && isUnset(node.right)) return { ...node, left: withBlanks(node.left) };
  return isUnset(node) ? literal(null) : mapOperands(node, withBlanks);
}

/**
 * Puts the value of each function that a formula can state in place of its calls, if `fits` takes that value.
 * The functions stay declared, and core removes those that nothing calls.
 */
export function functionsAsFormulas(bot: Bot, fits: (value: Expression) => boolean): Bot {
  const functions = new Map(bot.functions.map((one) => [one.name, one]));
  const taken: string[] = [];
  visitBotExpressions(bot, (root) =>
    visitExpression(root, (node) => node.kind === 'local' && taken.push(node.name)),
  );
  const fresh = namer(taken, (wish, count) => `${wish}${count}`);
  const ready = new Map<string, BotFunction | undefined>();
  /** With the calls in its body replaced. A function that calls itself meets the empty entry. */
  const prepared = (name: string): BotFunction | undefined =>
    remembered(ready, name, () => {
      ready.set(name, undefined);
      const one = functions.get(name);
      const parameters = one?.parameters.map((parameter) => local(parameter.name)) ?? [];
      const plain = one && valueOfCall(one, parameters, fresh);
      const value = plain && mapExpression(plain, inline);
      let nodes = 0;
      const isLeft = (node: Expression): boolean =>
        ++nodes > MAX_NODES || node.kind === 'apply' || (node.kind === 'native' && !isCatching(node));
      return one && value && !someExpression(value, isLeft) && fits(value)
        ? { ...one, body: [{ kind: 'return', value }] }
        : undefined;
    });
  function inline(node: Expression): Expression {
    const one = node.kind === 'apply' ? prepared(node.name) : undefined;
    return (one && node.kind === 'apply' && valueOfCall(one, node.args, fresh)) || node;
  }
  /** A statement stands for those of the functions whose values it takes in. */
  const standingFor = (node: Statement): Statement => {
    const folded: Statement[] = [];
    mapOwnExpressions(node, (root) => {
      visitExpression(root, (part) => {
        if (part.kind !== 'apply' || !prepared(part.name)) return;
        visitStatements(
          functions.get(part.name)?.body ?? [],
          (one) => void (one.implied || folded.push(one)),
        );
      });
      return root;
    });
    return absorbing(node, folded);
  };
  const standing = mapBodies({ ...bot, functions: [] }, (block) => mapStatements(block, standingFor));
  const outside = mapBotExpressions(standing, (root, use) =>
    use === 'place' ? root : withBlanks(mapExpression(root, inline)),
  );
  return { ...outside, functions: bot.functions };
}

/** A formula that has ended up in a function is run and not printed, so it catches with `try` again. */
export function catchInFunctions(bot: Bot): Bot {
  const fresh = namer([...bot.functions, ...bot.actions].map(({ name }) => name));
  const added: BotFunction[] = [];
  const restore = (node: Expression): Expression => {
    if (node.kind !== 'native' || !isCatching(node)) return node;
    const [tried, handled] = node.args as [Expression, Expression?];
    const [made, call] = handled
      ? catching(fresh('orElse'), tried, handled)
      : catching(fresh('fails'), term`[${tried}, false][1]`, literal(true));
    added.push({ ...made, implied: true });
    return call;
  };
  const functions = bot.functions.map((one) => ({
    ...one,
    body: mapStatements(one.body, (node) => mapOwnExpressions(node, (root) => mapExpression(root, restore))),
  }));
  return added.length > 0 ? { ...bot, functions: [...functions, ...added] } : bot;
}
