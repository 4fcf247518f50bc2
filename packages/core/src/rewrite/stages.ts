import type { Rewrite, Stage } from '../convert/context.ts';
import { reportErrorWording } from './coercions/error-wording.ts';
import { skipEmptyStores } from './coercions/simplify.ts';
import { prepareControl, rewriteControl } from './control/rewrite-control.ts';
import { widenTypes } from './helpers/types.ts';
import { lowerComputed } from './lifetimes/computed.ts';
import { lowerFallbacks } from './lifetimes/fallbacks.ts';
import { lowerBindings, lowerRequired } from './lifetimes/host.ts';
import { takeHostValuesAsText } from './lifetimes/host-text.ts';
import { lowerComputedInitials, lowerInitials } from './lifetimes/initial.ts';
import { chooseByLanguage, lowerTranslations } from './lifetimes/languages.ts';
import { typeFromParameters } from './lifetimes/model-types.ts';
import { lowerRoles } from './lifetimes/roles.ts';
import { lowerLifetimes } from './lifetimes/short-lived.ts';
import { lowerCoercions, lowerHelpers } from './lower-values.ts';
import { maskSecrets } from './masking/mask.ts';
import { fitAllNames } from './names/fit-names.ts';
import { noteHostChanges } from './names/host-notes.ts';
import { flattenRecords } from './records/flatten.ts';
import { inOrder } from './sequence.ts';

/** Says which actions are helpers, and what they are played from, now that their names are final. */
const listHelpers: Rewrite = (bot, { correspondence }) => {
  const actions = bot.actions.flatMap(({ name, function: played }) =>
    played === undefined ? [] : [{ name, function: played }],
  );
  if (actions.length > 0) correspondence.helpers = { actions, functions: bot.functions };
  return bot;
};

export const coreRewrites: Record<Stage, Rewrite> = {
  masking: maskSecrets,
  lifetimes: (bot, context) =>
    inOrder(bot, context, [
      [reportErrorWording, 'given'],
      typeFromParameters,
      prepareControl,
      [chooseByLanguage, 'localized', 'translation'],
      lowerRoles,
      lowerComputed,
      lowerFallbacks,
      lowerBindings,
      takeHostValuesAsText,
      lowerLifetimes,
      lowerComputedInitials,
      lowerRequired,
    ]),
  records: (bot, context) =>
    inOrder(bot, context, [[skipEmptyStores, 'member'], flattenRecords, lowerTranslations]),
  coercions: lowerCoercions,
  helpers: (bot, context) => inOrder(bot, context, [lowerHelpers, lowerInitials]),
  control: rewriteControl,
  names: (bot, context) => inOrder(bot, context, [widenTypes, fitAllNames, listHelpers, noteHostChanges]),
};
