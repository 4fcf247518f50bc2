/** What Salesforce's documentation leaves open, and how this adapter settles it. */
export const ASSUMPTIONS = {
  'python-printing':
    'A value that is not text prints in a prompt as Python prints it (`True`, `None`), and a whole number without `.0`.',
  'missing-key-fails': 'Reading a key that an object lacks, or an index past the end of a list, is an error.',
  'same-user':
    'A person who comes back has the same `MessagingEndUserId`, or for an employee agent the same user. A visitor who is not signed in may get a new one.',
  'resumes-in-subagent':
    'While `collect` lacks an answer, or if `reset_to_initial_node` is False, the next message goes to the same subagent.',
} as const;

export type Assumption = keyof typeof ASSUMPTIONS;
