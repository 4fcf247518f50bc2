/** What Composer's documentation leaves open, and how this adapter settles it. */
export const ASSUMPTIONS = {
  'no-empty-message':
    'A message always has text. An input would put its question again after one that has none.',
  'greeting-arrives': 'The channel sends a conversation update before the first message.',
  'end-of-conversation': 'After an endOfConversation activity, the channel starts a new conversation.',
  'usual-spaces':
    "No text that is trimmed begins or ends with U+0085 or U+FEFF, which .NET's trim takes otherwise.",
  'key-case': 'No key that the bot reads differs only in case from one that a record has.',
  'timestamp-spelling':
    'Nothing depends on how a timestamp in a response is spelt. On .NET it keeps only its instant.',
  'text-channel': 'The channel has no buttons, so a prompt lists its choices in its text.',
  'http-outcome':
    "As on Microsoft's JavaScript runtime, getting no response is the status 404, and a missing value is left out of a body. As on .NET, a body that is a list is sent as a list.",
  'custom-action': "A component's action takes its properties as inputs, stores its result and says nothing.",
  handoff: 'After a handoff activity, the channel sends the messages to a person and no longer to the bot.',
};
