import type { ValueRecord } from '../expression/value.ts';

export type ConversationStatus = 'open' | 'ended' | 'handedOver';

export interface Call {
  action: string;
  inputs: ValueRecord;
}

/** All that one turn did. Unset values show as null. */
export interface Trace {
  said: string[];
  /** What the language model last saw in this turn, instructions included. Empty if it had no part. */
  prompt: string;
  tools: string[];
  calls: Call[];
  variables: ValueRecord;
  errors: string[];
  /** How many of the errors the bot's own handlers took. */
  handled?: number;
  logs: string[];
  status: ConversationStatus;
}
