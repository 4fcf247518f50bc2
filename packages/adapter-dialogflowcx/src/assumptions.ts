/** What Google's documentation leaves open, and how this adapter settles it. */
export const ASSUMPTIONS = {
  'webhook-contract':
    'A standard webhook reads and sets session parameters, and may say one text. It keeps each to the kind that the agent gives it, unsets none, and names no page to go to.',
  'webhook-inputs':
    'A webhook whose fulfilment clears action-result or helper-result reads only the input- parameters that are preset there, and sets only that result.',
  presets:
    'Presets apply in their order and before the messages. One that names an unset parameter unsets its own, and no value is searched for references.',
  handover:
    'After a handoff signal with the metadata botferryHandover, the channel sends the messages to a person.',
  comparison:
    "A text, a number or a boolean equals no list or record. On a list, the operator : looks for an element, as Google's prebuilt components use it.",
  'function-failure': 'A system function gives null for an argument that does not suit it.',
  playbook:
    "A playbook's model sees its goal, its steps and its inputs, and keeps the conversation until it calls a flow or finishes.",
};
