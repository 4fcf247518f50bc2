/** What Druid's documentation leaves open, and how this adapter settles it. */
export const ASSUMPTIONS = {
  'unset-is-null': 'A local or a field that was never set reads as null, and storing undefined stores null.',
  'empty-slot-reads-null':
    'A field of an entity slot that holds nothing reads as null; any deeper path through null is an error.',
  'stores-convert':
    'A value is converted to the type of the field that takes it, and one that does not fit is an error. An object or array can fill an entity or a collection, an Integer is rounded, and no number is held to a size.',
  'json-holds-anything': 'A JObject field holds any JSON value, and a JArray field is a JavaScript array.',
  'stores-copy':
    'Once a row or a Code Extension has ended, no two places in the context share an entity or a collection.',
  'locals-outlive-flows': 'A local keeps its value after its flow ends, and its name is case-sensitive.',
  'silent-keeps-going':
    'Under Silent, a failed row leaves its key as it was, what it had already done stays done, and later rows run.',
  'failed-condition-raises': 'A link condition that fails raises an exception, whatever the error severity.',
  'row-errors-are-other': 'A failed row or Code Extension has the ExceptionType OtherException.',
  'message-printing':
    'In a message, null prints as nothing, a whole Decimal prints as 135, and dates print in ISO form.',
  'reference-boundaries':
    'In a message, a path ends at a field that has no fields, and @ straight after a letter or digit is text.',
  'unknown-local-is-text': 'In a message, an @word that nothing ever sets stays as it was typed.',
  'text-is-not-expanded':
    'References inside a string literal, a stored value or a text given to thisStep.Message stay text.',
  'blank-translation':
    'A message, value or condition that is blank in one language uses the default language.',
  'clone-names': 'The clone of a multilingual field for en-US is called Field_en_US.',
  'response-replaces':
    'An integration replaces its response entity, but merges into one that is also its request entity.',
  'rest-connector':
    'A REST connector puts fields into its address, headers and body as they are, and sends a body as JSON unless a header says otherwise. A status outside 200 to 299 is a ConnectorError.',
  'skip-question-only':
    'Skip if known skips the message and the input, not the rows or actions; empty text is not known.',
  'retry-asks-again': 'After an answer that does not fit, the question is asked again and no row runs again.',
  'choice-needs-option': 'A step with choices or buttons asks again until the answer is one of them.',
  'choice-synonyms':
    'A step with choices can be taught other words for a caption, and then stores the caption. The documentation names no field for them.',
  'previous-flow-restarts': 'Returning to the previous flow starts it from its first step.',
  'match-is-this-turn':
    'The FlowName of [[Intent]].Match is the intent of the latest message, or null if it had none.',
  'filter-in-place': 'FilterEntityList replaces the list by the items that meet every condition.',
  'agent-arguments':
    'The handler of an agent’s function can copy each argument that the model supplied to a local or a field, or all of them to an entity.',
  'agent-results':
    'A handler can give the agent a text as its function’s result. The documentation says that results go back to Run agent, but not how.',
  'agent-instructions':
    'References in an Agent step’s instructions are filled in each time that the model is called.',
  'agent-links':
    'An Agent step’s branches can link to any step, and entering it again keeps the dialogue so far.',
} as const;

export type Assumption = keyof typeof ASSUMPTIONS;

/** The `assumes` of a node, with the names checked by the compiler. */
export function assuming(...names: Assumption[]): { assumes: string[] } {
  return { assumes: names };
}
