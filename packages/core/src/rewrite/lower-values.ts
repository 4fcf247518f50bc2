import type { Rewrite, RewriteContext } from '../convert/context.ts';
import type { Bot } from '../model/bot.ts';
import { lowerCatches } from './coercions/catches.ts';
import { coerceOperators } from './coercions/coerce.ts';
import { declareResults } from './coercions/failing-actions.ts';
import { guardUnsetReads, makeStoresExplicit, simplifyExpressions } from './coercions/simplify.ts';
import { closeFunctions, inlineFunctions } from './helpers/functions.ts';
import { makeHelpers } from './helpers/helper-actions.ts';
import { promoteLocals } from './helpers/locals.ts';
import { leaveToPerson } from './helpers/manual.ts';
import {
  branchMessages,
  countThroughLists,
  guardsAsStatements,
  hoistConstants,
  plainExpressions,
  withoutClears,
} from './helpers/plain-forms.ts';
import { spillValues } from './helpers/spill.ts';
import { fitTypes } from './helpers/types.ts';
import { lowerComputedInitials } from './lifetimes/initial.ts';
import { encodeAsJson } from './records/json-text.ts';

export function inOrder(bot: Bot, context: RewriteContext, rewrites: Rewrite[]): Bot {
  return rewrites.reduce((result, rewrite) => rewrite(result, context), bot);
}

export const lowerCoercions: Rewrite = (bot, context) =>
  inOrder(bot, context, [
    declareResults,
    makeStoresExplicit,
    guardUnsetReads,
    inlineFunctions,
    countThroughLists,
    simplifyExpressions,
    lowerCatches,
    coerceOperators,
  ]);

export const lowerHelpers: Rewrite = (bot, context) =>
  inOrder(bot, context, [
    closeFunctions,
    guardsAsStatements,
    promoteLocals,
    withoutClears,
    plainExpressions,
    leaveToPerson,
    fitTypes,
    encodeAsJson,
    withoutClears,
    lowerComputedInitials,
    spillValues,
    branchMessages,
    makeHelpers,
    hoistConstants,
  ]);

/** Brings within the target's means what a later pass has added. What is within them already stays as it is. */
export const lowerValues: Rewrite = (bot, context) => lowerHelpers(lowerCoercions(bot, context), context);
