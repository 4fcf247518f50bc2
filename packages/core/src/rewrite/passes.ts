/** Every pass of core, in the order in which they run. test/passes.test.ts holds the order, and each pass, to what is declared here. */

import type { Stage } from '../convert/context.ts';
import { leaveBehind } from '../convert/leave-behind.ts';
import { settleTimeAndLocale } from '../convert/time-and-locale.ts';
import { lowerCatches } from './coercions/catches.ts';
import { coerceOperators } from './coercions/coerce.ts';
import { reportErrorWording } from './coercions/error-wording.ts';
import { declareResults } from './coercions/failing-actions.ts';
import { storeNumerals } from './coercions/numerals.ts';
import {
  guardUnsetReads,
  makeStoresExplicit,
  simplifyExpressions,
  skipEmptyStores,
} from './coercions/simplify.ts';
import { checkTypedKeys } from './coercions/typed-keys.ts';
import { reportUnsetKeys } from './coercions/unset-keys.ts';
import { gatherInterruptions } from './control/handlers/interruptions.ts';
import { withoutEntityLooks } from './control/handlers/known.ts';
import { hideInterruptions, linkInterruptions } from './control/handlers/link-interruptions.ts';
import { lowerOffers } from './control/handlers/offers.ts';
import { lowerQuestions } from './control/handlers/questions.ts';
import { noteEchoes } from './control/note-echoes.ts';
import { unscopeActions } from './control/prepare/actions.ts';
import { lowerAsks } from './control/prepare/asks.ts';
import { lowerCallVariables, lowerResults } from './control/prepare/call-values.ts';
import { lowerCalls } from './control/prepare/calls.ts';
import { dropTriesAroundCalls, fitTriesToSteps } from './control/prepare/catching.ts';
import { lowerConverses } from './control/prepare/converses.ts';
import { lowerEndings } from './control/prepare/endings.ts';
import { splitEntities } from './control/prepare/entities.ts';
import { hoistFailingGuards } from './control/prepare/failing-guards.ts';
import { lowerFailure } from './control/prepare/failure.ts';
import { labelMainFlow } from './control/prepare/flow-graph.ts';
import { lowerGreeting } from './control/prepare/greetings.ts';
import { joinFlows } from './control/prepare/join-flows.ts';
import { promoteSpreadLocals } from './control/prepare/locals.ts';
import { cutsUp, lowerLoops } from './control/prepare/loops.ts';
import { listReplies, offerReplies } from './control/prepare/replies.ts';
import { fillRouter, withEmptyRouter } from './control/prepare/router.ts';
import { gatherSpokenLoops } from './control/prepare/spoken-loops.ts';
import { dropStrayPrompts, nameRestarts, splitCalls, withOwnNodes } from './control/prepare/tidy.ts';
import { dropTies, reportTies } from './control/prepare/ties.ts';
import { dropEvents, gatherMessages, mergeTriggers } from './control/prepare/triggers.ts';
import { lowerDistantReturns, lowerEndsOfFlows } from './control/prepare/unwinding.ts';
import { branchVariants } from './control/prepare/variants.ts';
import { shapeFlows } from './control/rewrite-control.ts';
import { reportLongTurns } from './control/shape/long-turns.ts';
import { dropUnreadStores } from './control/unread-stores.ts';
import type { Lack } from './forms.ts';
import { inlineFunctions, passReadVariables, passVariables } from './helpers/functions.ts';
import { listHelpers, makeHelpers } from './helpers/helper-actions.ts';
import { promoteLocals } from './helpers/locals.ts';
import { failLoudlyInHelpers, leaveRestToPerson, leaveToPerson } from './helpers/manual.ts';
import {
  branchMessages,
  checkWalkedLists,
  countThroughLists,
  guardsAsStatements,
  hoistConstants,
  plainExpressions,
  withoutClears,
} from './helpers/plain-forms.ts';
import { settleValues } from './helpers/settle-values.ts';
import { spillValues } from './helpers/spill.ts';
import { fitTypes, widenTypes } from './helpers/types.ts';
import { lowerComputed } from './lifetimes/computed.ts';
import { settleConfidence } from './lifetimes/confidence.ts';
import { lowerFallbacks } from './lifetimes/fallbacks.ts';
import { lowerBindings, lowerRequired } from './lifetimes/host.ts';
import { takeHostValuesAsText } from './lifetimes/host-text.ts';
import { lowerComputedInitials, lowerInitials } from './lifetimes/initial.ts';
import { chooseByLanguage, lowerTranslations } from './lifetimes/languages.ts';
import { typeFromParameters } from './lifetimes/model-types.ts';
import { rememberUsers } from './lifetimes/remember.ts';
import { lowerRoles } from './lifetimes/roles.ts';
import { lowerLifetimes } from './lifetimes/short-lived.ts';
import { reportTurnLanguage } from './lifetimes/turn-language.ts';
import { maskSecrets } from './masking/mask.ts';
import { nameSecretsInRequests } from './masking/request-secrets.ts';
import {
  holdSecretsInVariables,
  holdSensitiveConstants,
  spellOutSensitivePatterns,
} from './masking/secret-variables.ts';
import { fitAllNames } from './names/fit-names.ts';
import { noteHostChanges } from './names/host-notes.ts';
import { inContext, type PassEntry, pass } from './pass-entry.ts';
import { declareRecords } from './records/declare-records.ts';
import { flattenRecords } from './records/flatten.ts';
import { encodeAsJson } from './records/json-text.ts';
import { listCallouts, prepareRequests } from './requests/prepare-requests.ts';
import { bypassFailureFlow, withoutStatus } from './requests/without-status.ts';
import { makeStubs } from './stubs/make-stubs.ts';
import type { Workshop } from './workshop.ts';

/** Passes that run before values are lowered may write any code, and need not fit names or the shape of flows. */
const CODE: Lack[] = ['type', 'expression', 'statement', 'part of a text', 'name', 'shape'];
/** Later ones write only code that the target has. */
const SCAFFOLD: Lack[] = ['type', 'name', 'shape'];

const elsewhere = ({ context }: Workshop): boolean => !context.samePlatform;
const takesTurns = ({ control }: Workshop): boolean => control.style === 'turns';
const hasHelpers = ({ context }: Workshop): boolean => context.profile.compute.functions === 'helpers';
const needsOutputs = (shop: Workshop): boolean =>
  elsewhere(shop) && shop.context.profile.variables.records !== 'fields';
const catchesInSteps = ({ control, context }: Workshop): boolean =>
  control.style === 'steps' && context.profile.compute.catches === 'anything';
const sharesValues = ({ control, context }: Workshop): boolean =>
  control.calls !== 'full' || !context.profile.variables.lifetimes.includes('call');

/** Replaces what the target cannot do by simpler statements. Blocks stay nested, since types are inferred more sharply there. */
// biome-ignore format: a table, with one pass to a line
const FLOW_PASSES: PassEntry[] = [
  pass({ withoutEntityLooks }, { concerns: ['ask'], when: (shop) => elsewhere(shop) && shop.context.profile.variables.hostSetsOnce === true }),
  pass({ lowerQuestions }, { removes: ['part of a question'], concerns: ['ask'], introduces: [...CODE, 'question', 'handler', 'variable of a call'] }),
  pass({ gatherInterruptions }, { concerns: ['handler'], introduces: [...CODE, 'handler', 'call of a flow', 'lifetime', 'initial value', 'trigger condition', 'end of flows'], when: takesTurns }),
  pass({ lowerOffers }, { removes: ['handler'], introduces: [...CODE, 'call of a flow', 'variable of a call', 'lifetime'] }),
  pass({ unscopeActions }, { removes: ['action of one flow'], introduces: ['name'] }),
  pass({ dropEvents }, { removes: ['event trigger'] }),
  pass({ dropTriesAroundCalls }, { concerns: ['try'], introduces: ['shape'], when: ({ control }) => !control.calls }),
  pass({ nameRestarts }, { concerns: ['goto'], introduces: ['shape'] }),
  pass({ dropStrayPrompts }, { concerns: ['prompt'], introduces: ['shape'] }),
  pass({ labelMainFlow }, { introduces: ['shape'] }),
  pass({ lowerEndings }, { removes: ['ending'], introduces: ['shape'] }),
  pass({ hoistFailingGuards }, { concerns: ['failure flow'], introduces: CODE, when: ({ control }) => control.model?.guards === true }),
  pass({ lowerConverses }, { removes: ['turn of a model', 'tool guard', 'tool confirmation'], concerns: ['converse', 'prompt'], introduces: [...CODE, 'question'] }),
  pass({ gatherSpokenLoops }, { concerns: ['each', 'while'], introduces: CODE, when: ({ relayed }) => relayed }),
  pass({ splitCalls }, { concerns: ['call'], introduces: CODE, when: cutsUp }),
  pass({ lowerLoops }, { concerns: ['each', 'while'], introduces: [...CODE, 'variable of a call'] }),
  pass({ lowerAsks }, { removes: ['question'], concerns: ['ask'], introduces: [...CODE, 'variable of a call', 'lifetime', 'call of a flow', 'end of flows'] }),
  pass({ offerReplies }, { concerns: ['say'], introduces: [...CODE, 'choice by language'], when: takesTurns }),
  pass({ branchVariants }, { concerns: ['list'], introduces: CODE, when: (shop) => shop.relayed && hasHelpers(shop) }),
  pass({ fitTriesToSteps }, { concerns: ['try'], introduces: CODE, when: catchesInSteps }),
  pass({ promoteSpreadLocals }, { concerns: ['local'], introduces: [...CODE, 'variable of a call'], when: cutsUp }),
  pass({ gatherMessages }, { introduces: [...CODE, 'call of a flow', 'end of flows'] }),
  pass({ mergeTriggers }, { introduces: CODE }),
  pass({ joinFlows }, { concerns: ['callFlow', 'goto'], introduces: ['shape'], when: ({ control }) => control.calls === 'plain' }),
  pass({ passReadVariables }, { concerns: ['apply'], when: (shop) => hasHelpers(shop) && shop.context.profile.variables.lifetimes.includes('call') }),
  pass({ hideInterruptions }, { concerns: ['call of a flow'], introduces: CODE, when: takesTurns }),
  pass({ lowerResults }, { removes: ['returned value'], concerns: ['scoped variable'], introduces: CODE, when: sharesValues }),
  pass({ lowerDistantReturns }, { removes: ['distant return'], concerns: ['scoped variable'], introduces: [...CODE, 'variable of a call'], when: sharesValues }),
  pass({ lowerGreeting }, { introduces: [...CODE, 'lifetime', 'call of a flow', 'distant return'] }),
  pass({ withEmptyRouter }, { introduces: ['name', 'shape'] }),
  pass({ lowerDistantReturns }, { removes: ['distant return'], concerns: ['scoped variable'], introduces: [...CODE, 'variable of a call'], when: sharesValues }),
  pass({ lowerCallVariables }, { removes: ['argument', 'variable of a call'], concerns: ['scoped variable'], introduces: CODE, when: sharesValues }),
  pass({ lowerCalls }, { removes: ['call of a flow'], introduces: CODE }),
  pass({ linkInterruptions }, { concerns: ['goto'], introduces: CODE, when: takesTurns }),
  pass({ fillRouter }, { removes: ['intent trigger', 'trigger condition'], always: true, introduces: [...CODE, 'lifetime', 'end of flows'] }),
  pass({ lowerFailure }, { removes: ['failure flow'], always: true, introduces: [...CODE, 'lifetime', 'end of flows'] }),
  pass({ lowerEndsOfFlows }, { removes: ['end of flows'], introduces: CODE }),
  pass({ withOwnNodes }),
].map((entry) => ({ ...entry, serves: (shop) => !shop.keepsFlows && entry.serves(shop) }));

// biome-ignore format: a table, with one pass to a line
export const PASSES: Record<Stage | 'start' | 'end', PassEntry[]> = {
  start: [
    pass({ leaveBehind: inContext(leaveBehind) }, { introduces: CODE }),
    pass({ listReplies }, { concerns: ['say', 'ask'], introduces: [...CODE, 'choice by language'] }),
    pass({ dropTies }, { introduces: ['shape'], when: ({ relayed }) => relayed }),
    pass({ reportTies }, { when: elsewhere }),
    pass({ storeNumerals }, { concerns: ['ask'], when: (shop) => elsewhere(shop) && hasHelpers(shop) }),
    pass({ declareRecords }, { concerns: ['member'], introduces: ['type'], when: needsOutputs }),
    pass({ settleTimeAndLocale: inContext(settleTimeAndLocale) }, { introduces: CODE }),
  ],
  masking: [
    pass({ nameSecretsInRequests }, { concerns: ['secret'] }),
    pass({ bypassFailureFlow }, { concerns: ['call'] }),
    pass({ withoutStatus }, { concerns: ['call'], introduces: CODE }),
    pass({ prepareRequests }, { introduces: CODE, when: elsewhere }),
    pass({ holdSecretsInVariables }, { concerns: ['secret'], introduces: [...CODE, 'initial value'] }),
    pass({ maskSecrets }, { removes: ['privacy mark'], always: true, introduces: CODE, when: elsewhere }),
    pass({ spellOutSensitivePatterns }, { introduces: CODE, when: (shop) => shop.context.profile.compute.functions === 'inline' && elsewhere(shop) }),
    pass({ holdSensitiveConstants }, { introduces: [...CODE, 'initial value'], when: (shop) => hasHelpers(shop) && elsewhere(shop) }),
  ],
  lifetimes: [
    pass({ reportErrorWording }, { concerns: ['given'], when: elsewhere }),
    pass({ typeFromParameters }, { concerns: ['converse'], introduces: ['type'], when: elsewhere }),
    pass({ settleConfidence }, { concerns: ['built-in variable'], introduces: [...CODE, 'initial value', 'lifetime'], when: (shop) => elsewhere(shop) && shop.relayed }),
    pass({ splitEntities }, { concerns: ['built-in variable'], introduces: [...CODE, 'lifetime'], when: (shop) => elsewhere(shop) && takesTurns(shop) }),
    ...FLOW_PASSES,
    pass({ chooseByLanguage }, { removes: ['choice by language'], introduces: [...CODE, 'per-language value'] }),
    pass({ reportTurnLanguage }, { concerns: ['built-in variable'], when: elsewhere }),
    pass({ lowerRoles }, { concerns: ['built-in variable'], introduces: [...CODE, 'lifetime', 'binding', 'initial value'] }),
    pass({ lowerComputed }, { removes: ['computed value'], introduces: [...CODE, 'initial value'] }),
    pass({ lowerFallbacks }, { removes: ['fallback'], introduces: [...CODE, 'initial value', 'computed initial value'] }),
    pass({ lowerBindings }, { removes: ['binding'] }),
    pass({ takeHostValuesAsText }, { when: elsewhere }),
    pass({ lowerLifetimes }, { removes: ['lifetime', 'variable of a call'], introduces: CODE }),
    pass({ lowerComputedInitials }, { removes: ['computed initial value'], concerns: ['first value'], introduces: [...CODE, 'greeting trigger'] }),
    pass({ lowerRequired }, { removes: ['required value'], introduces: CODE }),
  ],
  records: [
    pass({ reportUnsetKeys }, { concerns: ['member'], introduces: CODE }),
    pass({ skipEmptyStores }, { concerns: ['member'], introduces: CODE, when: elsewhere }),
    pass({ flattenRecords }, { introduces: [...CODE, 'initial value'] }),
    pass({ lowerTranslations }, { removes: ['per-language value'], always: true, introduces: CODE }),
  ],
  coercions: [
    pass({ declareResults }, { concerns: ['given'], introduces: CODE, when: needsOutputs }),
    pass({ makeStoresExplicit }, { removes: ['converting store'], introduces: CODE }),
    pass({ guardUnsetReads }, { removes: ['read that must find a value'], introduces: CODE }),
    pass({ inlineFunctions }, { introduces: CODE }),
    pass({ checkWalkedLists }, { concerns: ['each'], introduces: CODE, when: (shop) => elsewhere(shop) && shop.context.profile.compute.functions === 'code' }),
    pass({ countThroughLists }, { concerns: ['each'], introduces: CODE }),
    pass({ simplifyExpressions }, { concerns: ['convert', 'coalesce', 'builtIn'], introduces: CODE }),
    pass({ checkTypedKeys }, { concerns: ['member'], introduces: CODE, when: elsewhere }),
    pass({ lowerCatches }, { concerns: ['try'], introduces: [...CODE, 'initial value'] }),
    pass({ coerceOperators }, { introduces: CODE }),
  ],
  helpers: [
    pass({ passVariables }, { concerns: ['apply'], when: hasHelpers }),
    pass({ guardsAsStatements }, { concerns: ['builtIn'], introduces: CODE }),
    pass({ promoteLocals }, { concerns: ['local', 'each'], introduces: CODE, when: (shop) => elsewhere(shop) || shop.context.profile.compute.functions === 'inline' }),
    pass({ withoutClears }, { concerns: ['clear'], introduces: CODE }),
    pass({ plainExpressions }, { concerns: ['coalesce', 'negate', 'list', 'record'], introduces: CODE }),
    pass({ settleValues }, { introduces: CODE, when: (shop) => elsewhere(shop) && takesTurns(shop) }),
    pass({ leaveToPerson }, { introduces: ['shape', 'part of a text'] }),
    pass({ fitTypes }, { introduces: CODE }),
    pass({ encodeAsJson }, { introduces: [...CODE, 'initial value', 'computed initial value'], when: elsewhere }),
    pass({ withoutClears }, { concerns: ['clear'], introduces: CODE }),
    pass({ lowerComputedInitials }, { removes: ['computed initial value'], concerns: ['first value'], introduces: [...CODE, 'greeting trigger'] }),
    pass({ makeStubs }, { concerns: ['unsupported'], introduces: CODE, when: (shop) => elsewhere(shop) && shop.context.profile.compute.stubs === true }),
    // A stub that stands in a function may take variables.
    pass({ passVariables }, { concerns: ['apply'], when: hasHelpers }),
    pass({ spillValues }, { introduces: CODE }),
    pass({ branchMessages }, { concerns: ['conditional'], introduces: CODE, when: (shop) => elsewhere(shop) && shop.relayed }),
    pass({ makeHelpers }, { introduces: SCAFFOLD, when: hasHelpers }),
    pass({ failLoudlyInHelpers }, { concerns: ['unsupported'], when: hasHelpers }),
    pass({ rememberUsers }, { introduces: [...SCAFFOLD, 'greeting trigger'] }),
    pass({ hoistConstants }, { introduces: [...SCAFFOLD, 'initial value'] }),
    pass({ lowerInitials }, { removes: ['initial value'], introduces: [...CODE, 'greeting trigger'] }),
    pass({ leaveRestToPerson }, { removes: ['expression', 'statement', 'part of a text'], introduces: ['shape'] }),
  ],
  control: [
    pass({ dropUnreadStores }, { when: (shop) => elsewhere(shop) && shop.control.style === 'steps' }),
    pass({ shapeFlows }, { removes: ['shape', 'greeting trigger'], introduces: ['type', 'name'], when: (shop) => elsewhere(shop) || !shop.control.keepsOwnForm }),
  ],
  names: [
    pass({ widenTypes }, { removes: ['type'], always: true }),
    pass({ fitAllNames }, { removes: ['name'] }),
    pass({ listHelpers }),
    pass({ listCallouts }),
    pass({ noteHostChanges }),
    pass({ reportLongTurns }, { when: ({ control, keepsFlows }) => control.style === 'turns' && keepsFlows }),
  ],
  end: [pass({ noteEchoes: inContext(noteEchoes) })],
};
