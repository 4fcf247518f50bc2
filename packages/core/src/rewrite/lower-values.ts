import type { Rewrite } from '../convert/context.ts';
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
import { inOrder } from './sequence.ts';

export const lowerCoercions: Rewrite = (bot, context) =>
  inOrder(bot, context, [
    declareResults,
    makeStoresExplicit,
    [guardUnsetReads, 'mustExist'],
    inlineFunctions,
    [countThroughLists, 'each'],
    [simplifyExpressions, 'convert', 'coalesce', 'builtIn'],
    [lowerCatches, 'try'],
    coerceOperators,
  ]);

export const lowerHelpers: Rewrite = (bot, context) =>
  inOrder(bot, context, [
    closeFunctions,
    guardsAsStatements,
    [promoteLocals, 'local', 'each'],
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
