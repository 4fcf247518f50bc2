import type { Adapter, ReadResult, SourceFile } from '../adapter.ts';
import { finding } from '../finding.ts';
import { assignIds } from '../model/items.ts';

/** Reads one bot's files and gives its items their ids. */
export function readBot(adapter: Adapter, files: SourceFile[]): ReadResult {
  const start = { file: files[0]?.path ?? '', line: 1, column: 1 };
  try {
    const { bot, findings } = adapter.read(files);
    for (const found of findings) found.file ||= start.file;
    if (!bot) return { findings };
    bot.at ??= start;
    return { bot: assignIds(bot), findings };
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    return {
      findings: [
        finding(
          'error',
          'too-deep',
          start,
          'The bot nests too deeply to be read.',
          'Split the deepest expression or block.',
        ),
      ],
    };
  }
}
