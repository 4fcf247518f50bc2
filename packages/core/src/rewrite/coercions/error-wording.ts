import type { Rewrite } from '../../convert/context.ts';
import { rootOf } from '../../model/build.ts';
import type { Expression } from '../../model/expression.ts';
import { visitBotStatements } from '../../model/walk-statement.ts';
import { operandsOf } from '../expressions.ts';
import { isGiven } from '../given.ts';
import { markLazy } from '../lifetimes/reads.ts';

function readsMessage(node: Expression): boolean {
  if (node.kind === 'member' && isGiven(node.object, 'error'))
    return node.key.kind !== 'literal' || node.key.value === 'message';
  return isGiven(node, 'error') || operandsOf(node).some(readsMessage);
}

/** A guard fails where the source's operator did, but in other words. So what the author keeps of them is not compared. */
export const reportErrorWording: Rewrite = (bot, context) => {
  const keepers = new Set<string>();
  visitBotStatements(bot, (node) => {
    if (context.samePlatform || node.kind !== 'set' || node.id === undefined || !readsMessage(node.value))
      return;
    const root = rootOf(node.target);
    if (root === node.target && root.kind === 'variable') keepers.add(root.name);
    if (node.implied) return;
    context.lose(node, {
      status: 'approximate',
      code: 'error-wording',
      message: `This keeps the text of an error, and ${context.title} words its errors otherwise.`,
      remedy: 'Do not let the bot depend on the exact words.',
      patch: { kind: 'substitute' },
    });
  });
  if (keepers.size > 0) markLazy(keepers, context);
  return bot;
};
