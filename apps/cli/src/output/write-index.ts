import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { systemCause, UsageError } from '../usage-error.ts';
import { hashText } from './hash.ts';
import { withLock } from './lock.ts';

// No manifest lists the index, so it carries its own hash.
const SEAL = /<!-- botferry (\w+) -->\s*$/;

function isUnedited(text: string): boolean {
  return SEAL.exec(text)?.[1] === hashText(text.replace(SEAL, ''));
}

export function writeIndex(out: string, html: string, force: boolean): Promise<string> {
  const [path, staged] = [join(out, 'index.html'), join(out, '.index.html.botferry-new')];
  return withLock(out, () => {
    try {
      if (!force && existsSync(path) && !isUnedited(readFileSync(path, 'utf8'))) {
        throw new UsageError(
          `${path} was edited, or not written by Botferry, so it was left alone. Use --force to overwrite it.`,
          path,
        );
      }
      writeFileSync(staged, `${html}<!-- botferry ${hashText(html)} -->\n`);
      renameSync(staged, path);
      return path;
    } catch (error) {
      rmSync(staged, { force: true });
      const cause = systemCause(error);
      throw cause === undefined ? error : new UsageError(`Cannot write ${path}: ${cause}.`, path);
    }
  });
}
