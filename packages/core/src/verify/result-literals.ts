import type { Correspondence } from '../convert/correspondence.ts';
import { linkFinder } from '../convert/relink.ts';
import type { Value } from '../expression/value.ts';
import type { Bot } from '../model/bot.ts';
import { pathOf } from '../model/build.ts';
import { visitExpression } from '../model/walk-expression.ts';
import { visitBotExpressions } from '../model/walk-statement.ts';
import type { Suspicion } from './generate/explore.ts';

/** The texts and numbers in a bot's logic. */
export function literalsOf(bot: Bot): Set<Value> {
  const literals = new Set<Value>();
  visitBotExpressions(bot, (expression, use) => {
    if (use === 'text') return;
    visitExpression(expression, (node) => {
      if (node.kind === 'literal' && ['string', 'number'].includes(typeof node.value))
        literals.add(node.value);
    });
  });
  return literals;
}

/** Where the result compares a source's variable with a value that the source never names, as an edit might make it. */
export function suspicionsOf(result: Bot, { variables }: Correspondence, known: Set<Value>): Suspicion[] {
  const linkOf = linkFinder(variables, 'target');
  const found = new Map<string, Suspicion>();
  visitBotExpressions(result, (expression) => {
    visitExpression(expression, (node) => {
      if (node.kind !== 'equality' && node.kind !== 'order') return;
      const [read, constant] =
        node.left.kind === 'literal' ? [node.right, node.left] : [node.left, node.right];
      const value = constant.kind === 'literal' ? constant.value : undefined;
      // Guards against nothing, zero and empty text are the conversion's own, and those values are tried anyway.
      if (!value || value === true || known.has(value)) return;
      const target = pathOf(read.kind === 'coalesce' ? read.left : read) ?? [];
      const link = linkOf(target);
      const path = link && [...link.source, ...target.slice(link.target.length)];
      if (path) found.set(`${path} ${value}`, { path, value });
    });
  });
  return [...found.values()];
}
