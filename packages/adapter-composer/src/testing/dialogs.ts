import { type JsonRecord, loadProgram, readBot, type SourceFile, startConversation } from '@botferry/core';
import { composer } from '../adapter.ts';
import { action } from '../write/actions.ts';
import { startOnMicrosoft } from './microsoft-runtime.ts';

export { action };
export const say = (activity: string): JsonRecord => action('SendActivity', { activity });

export function dialogFile(id: string, triggers: JsonRecord[], more: JsonRecord = {}): SourceFile {
  const path = id === 'root' ? 'root.dialog' : `dialogs/${id}.dialog`;
  return { path, text: JSON.stringify(action('AdaptiveDialog', { id, triggers, ...more }), null, 2) };
}

/** What each message brings, on our runtime and on Microsoft's. Both stop at the first error, after which Microsoft's state is unsaved. */
export async function playOnBoth(
  files: SourceFile[],
  messages: string[],
  root = 'root.dialog',
): Promise<Record<'ours' | 'theirs', string[][]>> {
  const { bot, findings } = readBot(composer, files);
  if (!bot) throw new Error(findings[0]?.message);
  const conversation = startConversation(await loadProgram(bot, composer), { greeting: false });
  const send = startOnMicrosoft(files, root);
  const played = { ours: [] as string[][], theirs: [] as string[][] };
  const shown = ({ said, errors }: { said: string[]; errors: string[] }): string[] =>
    errors.length > 0 ? [...said, 'an error'] : said;
  for (const text of messages) {
    const [ours, theirs] = [await conversation.send(text), await send({ text })];
    if (conversation.failure()?.cause === 'unsupported') break;
    played.ours.push(shown(ours));
    played.theirs.push(shown(theirs));
    if (ours.errors.length + theirs.errors.length > 0) break;
  }
  return played;
}
