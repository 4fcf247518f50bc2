import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { UsageError } from '../usage-error.ts';
import { type FileFilter, type FileSet, readFolder, readSingle } from './file-set.ts';

export interface OpenedInput extends FileSet {
  /** Set if the input is one file, to its path in `files`. */
  chosen?: string;
}

/** `excluded` is a folder inside the input that is not to be searched, such as `--out`. */
export async function openInput(path: string, wanted: FileFilter, excluded?: string): Promise<OpenedInput> {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new UsageError(`${path} does not exist.`, path);
  if (stats.isDirectory()) return readFolder(path, wanted, excluded && resolve(excluded));
  if (!stats.isFile()) throw new UsageError(`${path} is neither a file nor a folder.`, path);
  if (/\.zip$/i.test(path)) return (await import('./zip.ts')).readZip(path, wanted);
  const set = readSingle(path);
  return { ...set, chosen: set.files[0]?.path };
}
