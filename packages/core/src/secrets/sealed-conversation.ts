/** Conversations whose saved form shows no sensitive value. */

import type { Bot } from '../model/bot.ts';
import { oncePer } from '../model/maps.ts';
import * as runtime from '../runtime/conversation.ts';
import type { Program } from '../runtime/machine.ts';
import type { SavedConversation } from '../runtime/saved.ts';
import { decrypt, encrypt } from '../scenario/encrypt.ts';
import { concealSecrets } from './conceal.ts';
import { sensitiveWords } from './sensitive-constants.ts';

export interface ConversationOptions extends runtime.ConversationOptions {
  /** 32 secret bytes, with which the conversation is encrypted when it is saved, and which restoring it needs. */
  key?: Uint8Array;
}

const holdsSecrets = oncePer(
  (bot: Bot): boolean =>
    sensitiveWords(bot).length > 0 ||
    bot.actions.some(({ outputs }) => outputs.some(({ hidden, sensitive }) => hidden || sensitive)) ||
    concealSecrets(bot).bot.credentials !== undefined,
);

/** All values are sealed together, since a sensitive one is also in the last message, in locals and in copies. */
function sealing(
  conversation: runtime.Conversation,
  { bot }: Program,
  key?: Uint8Array,
): runtime.Conversation {
  const save = (): SavedConversation => {
    const saved = conversation.save();
    if (!key && !holdsSecrets(bot)) return saved;
    const { variables, givens, flows, host, shared, ...open } = saved;
    const sealed = encrypt({ variables, givens, flows, host, shared }, key);
    return { ...open, variables: {}, givens: {}, flows: [], host: {}, sealed };
  };
  return { ...conversation, save };
}

function unsealed({ sealed, ...saved }: SavedConversation, key?: Uint8Array): SavedConversation {
  if (sealed === undefined) return saved;
  const values = decrypt(sealed, key) ?? decrypt(sealed);
  if (!values) throw new Error('The saved conversation is damaged, or was saved with another `key`.');
  return { ...saved, ...values };
}

/** Nothing runs until the first turn is sent. */
export function startConversation(program: Program, options: ConversationOptions = {}): runtime.Conversation {
  return sealing(runtime.startConversation(program, options), program, options.key);
}

/** Throws if the bot has changed so that the conversation has no place in it. */
export function restoreConversation(
  program: Program,
  saved: SavedConversation,
  options: ConversationOptions = {},
): runtime.Conversation {
  return sealing(
    runtime.restoreConversation(program, unsealed(saved, options.key), options),
    program,
    options.key,
  );
}
