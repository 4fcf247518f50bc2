/** The last resort: what a target cannot compute is left to a person, and fails loudly until then. */

import { accessOf } from '../../analysis/access.ts';
import type { RewriteContext } from '../../convert/context.ts';
import type { Bot } from '../../model/bot.ts';
import { builtIn, literal, member } from '../../model/build.ts';
import { IMPLIED, unfinished, when } from '../../model/build-statement.ts';
import type { Expression } from '../../model/expression.ts';
import type { Node } from '../../model/node.ts';
import type { Statement } from '../../model/statement.ts';
import { mapShared, someExpression, withChanges } from '../../model/walk-expression.ts';
import {
  type BlockMapper,
  mapBodies,
  mapOwnExpressions,
  mapStatements,
  type Use,
} from '../../model/walk-statement.ts';
import { finalMeans, misfitIn } from '../conformance.ts';
import { failure, operandsOf } from '../expressions.ts';
import { given } from '../given.ts';
import { usesIn } from '../stubs/uses.ts';
import type { Pass } from '../workshop.ts';
import { describeExpression, firstForeign, type Means, meansOf, textsIn } from './computable.ts';
import { formulasIn } from './formulas.ts';
import { handsFailureBack, mapLeaves } from './helper-function.ts';
import { mapScript } from './map-bodies.ts';

/** Says what a whole expression holds that has to be left to a person. */
type Objection = (root: Expression, use: Use, owner: Node) => string | undefined;

function leaving(
  bot: Bot,
  context: RewriteContext,
  objection: Objection,
  has: Means['hasStatement'],
): BlockMapper {
  const giveUp = (node: Node, what: string): string => {
    const message = `${context.title} has no way to compute ${what}.`;
    const remedy = 'Write it by hand. Until then the bot fails there.';
    context.lose(node, {
      status: 'manual',
      code: 'cannot-compute',
      message,
      remedy,
      patch: { kind: 'fail' },
    });
    return message;
  };
  const change = (node: Statement): Statement => {
    let whole = has(node) ? undefined : giveUp(node, `this (${node.kind})`);
    const changed = mapOwnExpressions(node, (root, use, owner) => {
      const what = objection(root, use, owner);
      if (what === undefined) return root;
      const reason = giveUp(owner, what);
      if (owner === node) whole ??= reason;
      return { kind: 'unsupported', reason, uses: { ...usesIn([root], bot), writes: [] } };
    });
    return whole === undefined ? changed : unfinished(node, whole, usesIn(node, bot));
  };
  return (block) => mapStatements(block, change);
}

/** Runs before types are fitted, so that they are those of the code that is left. */
export const leaveToPerson: Pass = (bot, { context }) => {
  const { emulates, builtIns, functions } = context.profile.compute;
  if (functions === 'code' && emulates && builtIns === 'all') return bot;
  // A helper can be written in another language, but not from a script.
  const script: Objection = (root) =>
    someExpression(root, ({ kind }) => kind === 'script') ? 'a JavaScript script' : undefined;
  if (functions === 'helpers')
    return mapBodies(
      bot,
      leaving(bot, context, script, () => true),
    );
  const means = meansOf(context, textsIn(bot), formulasIn(bot, context));
  const foreignIn: Objection = (root, use, owner) => {
    if (use === 'text' && (root.kind === 'template' || root.kind === 'localized'))
      return operandsOf(root)
        .map((part) => foreignIn(part, root.kind === 'localized' ? use : 'value', owner))
        .find(Boolean);
    const foreign = firstForeign(root, means);
    return foreign && describeExpression(foreign);
  };
  return mapBodies(bot, leaving(bot, context, foreignIn, means.hasStatement));
};

/** What the passes since then could not move to where the target can compute it costs its own item, and never reaches a writer. */
export const leaveRestToPerson: Pass = (bot, { context }) => {
  const means = finalMeans(bot, context);
  const objection: Objection = (root, use, owner) => misfitIn(root, use, owner, means, context)?.problem;
  return mapScript(bot, context, leaving(bot, context, objection, means.hasStatement));
};

const TODO = 'TODO: ';
const loud = (node: Expression): Expression =>
  node.kind === 'unsupported' ? failure(TODO + node.reason) : node;

/** Gives a test of whether a block, or a function that it calls, holds something that is left to a person. */
export function unfinishedIn(bot: Bot): (block: Statement[]) => boolean {
  const holds = (block: Statement[]): boolean => mapLeaves(block, loud) !== block;
  const functions = bot.functions.filter(({ body }) => holds(body));
  return (block) => holds(block) || functions.some(({ name }) => accessOf(block, bot).functions.has(name));
}

/**
 * In a helper, an unfinished part is an error like any other, so that what was stored before it is handed back with its message.
 * The author's handlers pass it on, since it must not go unnoticed.
 */
export const failLoudlyInHelpers: Pass = (bot) => {
  const isUnfinished = unfinishedIn(bot);
  const passOn = (node: Statement): Statement => {
    if (node.kind !== 'try' || handsFailureBack(node) || !isUnfinished(node.body)) return node;
    const message = (): Expression => member(given('error'), 'message', 'optional');
    const again = when(builtIn('startsWith', message(), literal(TODO)), [
      { ...IMPLIED, kind: 'fail', message: message() },
    ]);
    return { ...node, handler: [again, ...node.handler] };
  };
  const functions = mapShared(bot.functions, (node) =>
    withChanges(node, { body: mapLeaves(mapStatements(node.body, passOn), loud) }),
  );
  return withChanges(bot, { functions });
};
