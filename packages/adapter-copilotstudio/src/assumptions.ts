/** What the reader takes for true where Microsoft's documentation is silent. */
export const ASSUMPTIONS = {
  skipping:
    'A question that may be skipped takes a filled variable, or an entity of the latest message, on its first visit, and asks on later ones.',
  interruptions:
    'A message that answers a question starts no other topic, unless any words would be an answer. An interrupted question is put again, with no repeat used.',
  unanswered:
    'A question is repeated in its own words. When its repeats are used up, the Escalate topic runs; without one, a person takes over.',
  'day-only': 'The answer to a question for a date and time is a day, at midnight UTC.',
  'one-value': 'An answer holds one value of its entity, and nothing reads its metadata but that value.',
  survey: 'The satisfaction survey takes one message, which may be a rating from 1 to 5.',
  'card-inputs':
    'Asking for each input of a card in turn, and then for its button, stores what submitting the card would. No input is left empty.',
  'topic-inputs':
    "The orchestrator's value for a topic's input is an entity of that name. Its question for a missing one is put in fixed words.",
  'topic-queue':
    'Topics with the same trigger run in the order of their priorities, the lowest first, until one clears the queue.',
  'message-topics':
    'A topic that a message triggers runs before any intent is looked for. While a question waits, it runs only when an interruption could.',
  'platform-events':
    'What only Copilot Studio raises, such as signing in, inactivity or a generated response, arrives from the host as an event.',
  orchestration:
    'Choosing a topic is making out an intent. Any other message goes to a model that sees the instructions and the tools, and may pass it to the fallback topics.',
  replanning:
    'After each topic, the orchestrator reads the instructions and the conditions of topics anew, unless all topics were ended. Its plan completes once for each message.',
  'fallback-count':
    'System.FallbackCount is 1 in the first run of the last fallback topic, and returns to 0 when a topic with phrases or a description starts.',
  'host-supplies': 'The host supplies what Copilot Studio knows of the user, the activity and the channel.',
  'user-scope': 'A global variable whose scope is User outlasts the conversation.',
  clearing: 'A cleared variable is blank, also if it has a default value.',
  'table-edits': 'A blank table is edited as an empty one, and removing a row removes all that equal it.',
  'loop-index': "A loop's index starts at 0.",
  'end-of-conversation': 'After the conversation is ended, the next message starts a new one.',
  'http-outcome':
    'A response is stored only if its status is from 200 to 299, and otherwise only the status is. One that does not fit its schema is an error. So is getting none.',
  'connector-errors': "A connector's status is 200, or 500 if it fails.",
};

export type Assumption = keyof typeof ASSUMPTIONS;

/** What written agents rest on. None of it could be tried in a tenant. */
export const WRITING_ASSUMPTIONS = {
  'empty-prompt': 'A question whose prompt is empty sends nothing, and waits.',
  'repeat-count': 'A formula can set a question to repeat more than twice.',
  'selected-intent':
    'System.Recognizer.SelectedIntent holds the intent of each message, also of one that answers a question.',
};
