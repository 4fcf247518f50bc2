import type { Rewrite, RewriteContext } from '../convert/context.ts';
import type { Bot } from '../model/bot.ts';
import type { Expression } from '../model/expression.ts';
import type { Statement } from '../model/statement.ts';
import { visitExpression } from '../model/walk-expression.ts';
import { visitBotExpressions, visitBotStatements } from '../model/walk-statement.ts';

/** A kind of statement or expression, or a read that must find its variable set. */
type Construct = Statement['kind'] | Expression['kind'] | 'mustExist';

/** A rewrite, and the constructs without which it has nothing to do. */
export type Pass = Rewrite | [Rewrite, ...Construct[]];

const found = new WeakMap<Bot['flows'], { bot: Bot; constructs: Set<Construct> }>();

/** Most bots lack most constructs, and one walk to find out saves each pass its own. */
function constructsOf(bot: Bot): Set<Construct> {
  const known = found.get(bot.flows);
  const isSame =
    known &&
    (['variables', 'functions', 'instructions'] as const).every((part) => known.bot[part] === bot[part]);
  if (known && isSame) return known.constructs;
  const constructs = new Set<Construct>();
  const note = (node: Expression): unknown =>
    constructs.add(node.kind === 'variable' && node.mustExist ? 'mustExist' : node.kind);
  visitBotStatements(bot, ({ kind }) => constructs.add(kind));
  visitBotExpressions(bot, (root) => visitExpression(root, note));
  found.set(bot.flows, { bot, constructs });
  return constructs;
}

export function inOrder(original: Bot, context: RewriteContext, passes: Pass[]): Bot {
  return passes.reduce((bot, pass) => {
    const [rewrite, ...needed] = typeof pass === 'function' ? [pass] : pass;
    return needed.length === 0 || needed.some((construct) => constructsOf(bot).has(construct))
      ? rewrite(bot, context)
      : bot;
  }, original);
}
