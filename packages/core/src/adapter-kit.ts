// `@botferry/core/adapter`: all that an adapter's author needs, so that an adapter imports from one place.

export type { AdapterPass } from './adapter.ts';
export { functionsByName } from './analysis/access.ts';
export { kindsOfType } from './analysis/declared-types.ts';
export { empties, mapKnowing, storedBy, type Values, wholeVariable } from './analysis/held-values.ts';
export { samplesOf } from './analysis/samples.ts';
export { elementOf, fieldOf, hasOddPart, isOnly, type Shape, shapeOfValue } from './analysis/shape.ts';
export type { HostLink, Link, Path, Rename } from './convert/correspondence.ts';
export { keepFiles, keptFiles, keptFilesBelow, matchesKeptFiles } from './convert/own-files.ts';
export { actionLink, findActionLink } from './convert/relink.ts';
export type { Synonyms } from './document/complaints.ts';
export { chooseDocument } from './document/detect-documents.ts';
export { linked, printJson, relinked, unlinked } from './document/linked.ts';
export { type KeyRules, mendKeys } from './document/mend-keys.ts';
export { pascalCase } from './document/pascal-case.ts';
export { codeText } from './document/print-document.ts';
export { readBotDocument } from './document/read-document.ts';
export {
  phraseFields,
  sheetFile,
} from './document/setup-sheet.ts';
export { matchSpelling, suggest } from './document/suggest.ts';
export { isNotUnderstood, notUnderstood, takeUnread, withUnread } from './document/unread.ts';
export { ISO_DATE } from './expression/builtins/dates.ts';
export { localesOf } from './expression/builtins/locales.ts';
export { type PatternNode, type PatternRepeat, parsePattern } from './expression/builtins/parse-pattern.ts';
export { timeZoneNamed } from './expression/builtins/zones.ts';
export { builtInFunctions } from './expression/builtins.ts';
export { convertValue, fitsKind, indexRecordTypes } from './expression/convert.ts';
export { createLowering, definedBuiltIns, type Lowering } from './expression/definitions/lowering.ts';
export { evaluate } from './expression/evaluate.ts';
export { evidentKind } from './expression/evident-kind.ts';
export { jsonataPath, plainPath } from './expression/jsonata.ts';
export { memberOf, valueAt, withValueAt } from './expression/members.ts';
export { line, term } from './expression/notation.ts';
export { type Precedence, type Printed, precedence, within } from './expression/precedence.ts';
export { printValue } from './expression/print.ts';
export { own, put, type ValueRecord } from './expression/value.ts';
export * from './index.ts';
export { rewriteBot } from './migration/convert-bot.ts';
export { readBack } from './migration/migrate.ts';
export { positionsOf } from './migration/positions.ts';
export {
  ECMASCRIPT_PRINT,
  isEvidentlyBoolean,
  listOf,
  literalText,
  local,
  originsOf,
  PYTHON_PRINT,
  pathOf,
  recordOf,
  rootOf,
  writtenOut,
} from './model/build.ts';
export {
  absorbing,
  bookkeeping,
  clear,
  copyOf,
  END_FLOWS,
  goToFlow,
  goToStep,
  IMPLIED,
  serving,
  set,
  step,
  unfinished,
  when,
} from './model/build-statement.ts';
export { digest } from './model/digest.ts';
export { isHandler, listensTo, offers } from './model/handlers.ts';
export { assignIds, entriesOf, type ItemKind } from './model/items.ts';
export { addTo, lazy, oncePer, remembered } from './model/maps.ts';
export { namer } from './model/namer.ts';
export {
  type PhraseLists,
  phraseLists,
  phrasesByIntent,
  phrasesByLanguage,
  readPhrases,
} from './model/phrases.ts';
export { isPrimitive, neverFails, RULES } from './model/rules.ts';
export { sameTree, treeKey } from './model/same-tree.ts';
export { holdsSecret, splitAtSecrets } from './model/stand-in.ts';
export type { Stub } from './model/stub.ts';
export {
  type ExpressionMapper,
  mapExpression,
  mapOperands,
  someExpression,
  visitExpression,
} from './model/walk-expression.ts';
export {
  blocksOf,
  mapBlocks,
  mapBodies,
  mapBotExpressions,
  mapOwnExpressions,
  mapStatements,
  someStatement,
  visitBotExpressions,
  visitStatements,
} from './model/walk-statement.ts';
export { ECMASCRIPT_COMPUTE, FORMULA_EXPRESSIONS } from './profile.ts';
export {
  assembleRequest,
  isContentType,
  JSON_TYPE,
  parseJson,
  type SentRequest,
  withoutCharset,
} from './request/assemble.ts';
export {
  type BuiltRequest,
  buildRequest,
  joinFixed,
  type RequestDeclarer,
  requestDeclarer,
  type WrittenRequest,
} from './request/build-request.ts';
export { compareRequests } from './request/compare-requests.ts';
export {
  inlineRequest,
  isInput,
  jsonBodyText,
  mapRequest,
  namesInRequest,
  renameRequestInputs,
} from './request/parts.ts';
export { type ResultLayout, reasonFor, responseOf, resultLayout, settle } from './request/response.ts';
export { scenarioName } from './request/seen-inputs.ts';
export { outputsThroughVariables } from './rewrite/control/call-results.ts';
export { withoutReads } from './rewrite/control/handlers/known.ts';
export { knownIntents } from './rewrite/control/intents.ts';
export { sketchOf } from './rewrite/control/introduced.ts';
export { withoutModel } from './rewrite/control/prepare/converses.ts';
export { joinFlows } from './rewrite/control/prepare/join-flows.ts';
export { noteResult } from './rewrite/control/prepare/tools.ts';
export { dropEvents } from './rewrite/control/prepare/triggers.ts';
export { variantsOf } from './rewrite/control/prepare/variants.ts';
export { mergePrompts } from './rewrite/control/prompts.ts';
export { TODAY_TARGET } from './rewrite/control/script/today.ts';
export { isCode, neverEnds } from './rewrite/control/statements.ts';
export { inWords, REFUSED, RESULT } from './rewrite/control/wording.ts';
export { dropLogs } from './rewrite/drop-logs.ts';
export { asConstant, negated, operandsOf } from './rewrite/expressions.ts';
export { given, replaceGiven } from './rewrite/given.ts';
export { renameVariables } from './rewrite/names/rename-variables.ts';
export { type TextHazards, textSeparator } from './rewrite/separate-text.ts';
export { stubComment, stubEnd, stubFailure } from './rewrite/stubs/wording.ts';
export { bindingOf } from './rewrite/typed/restate.ts';
export { type TypedFunction, type TypedProgram, typedProgram } from './rewrite/typed/typed-program.ts';
export type { Workshop } from './rewrite/workshop.ts';
export type { ScriptOutcome, Surroundings, WatchedScript } from './runtime/engines.ts';
export { compileInBot } from './runtime/lone-expression.ts';
export { andThen } from './runtime/maybe.ts';
export { nextRandom } from './runtime/random.ts';
export type { SavedConversation } from './runtime/saved.ts';
export { unmetExpectations } from './scenario/expect.ts';
export { scriptedActions, scriptedModel } from './scenario/script-world.ts';
export { isCredentialName } from './secrets/names.ts';
export { noteWritten } from './verify/edits.ts';
export type { Converted } from './verify/replay.ts';
