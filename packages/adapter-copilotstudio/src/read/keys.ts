import type { KeyRules } from '@botferry/core/adapter';

const setOf = (words: string): Set<string> => new Set(words.split(' '));

/** Held against Microsoft's schema: `others` are all its keys that lie near one of `read`. */
export const KEYS: KeyRules = {
  read: setOf(
    'actionId actions activity allowInterruption alwaysPrompt assignments beginDialog binding body changeType condition conditions content contentType defaultValue dialog elseActions entity errorHandling flowId headers input instructions intent interruptionPolicy invalidPrompt itemsVariable kind method output prompt repeatCount response responseSchema triggerQueries unrecognizedPrompt validation value variable',
  ),
  others: setOf(
    'action activities activityId changedTime connection consent context entityId entityKey graders inputs intents options outputs variables',
  ),
  free: setOf(
    'binding headers properties value defaultValue content card cardContent data mcs.metadata connectionProperties knowledgeSources',
  ),
  isLogic: ({ items }) =>
    items.some((item) =>
      /^(?:SendActivity|Set\w*Variable|Question|ConditionGroup|BeginDialog|HttpRequestAction)$/.test(
        item.get('kind').text ?? '',
      ),
    ),
};
