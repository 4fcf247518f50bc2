/** Takes out the bookkeeping, such as that of the source's engine, which nothing goes on to read. Each would cost a step. */
import { mapKnowing, storedBy } from '../../analysis/held-values.ts';
import type { Bot } from '../../model/bot.ts';
import type { Statement } from '../../model/statement.ts';
import { isHarmless } from '../expressions.ts';
import type { Workshop } from '../workshop.ts';
import { compareThroughUses, unobserved, withoutUnusedVariables } from './script/dead-stores.ts';

/** A store that goes can leave unread the one whose value it copied. */
const ROUNDS = 2;

const cannotFail = (node: Statement): boolean =>
  node.kind === 'clear' ||
  (node.kind === 'set' &&
    (node.value.kind === 'record' ? node.value.fields : [node]).every(({ value }) => isHarmless(value)));

export function dropUnreadStores(given: Bot, shop: Workshop): Bot {
  const hidden = unobserved(given, shop);
  const stale = new Set<string>();
  let bot = given;
  for (let round = 0; round < ROUNDS && hidden.size > 0 && (round === 0 || stale.size > 0); round++) {
    bot = mapKnowing(bot, (node, { mayRead }) => {
      const name = storedBy(node) ?? '';
      if (!node.implied || !hidden.has(name) || !cannotFail(node) || mayRead(name, node)) return node;
      stale.add(name);
      return shop.foldAway([node]);
    });
  }
  compareThroughUses(stale, shop);
  return stale.size > 0 ? withoutUnusedVariables(bot, shop) : given;
}
