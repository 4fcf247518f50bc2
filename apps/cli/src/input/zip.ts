import { readFileSync, statSync } from 'node:fs';
import { unzipSync } from 'fflate';
import { UsageError } from '../usage-error.ts';
import { addBytes, addProblem, type FileFilter, type FileSet, isSkipped } from './file-set.ts';
import { INPUT_LIMITS, inMegabytes } from './limits.ts';

/** Entries are only ever held in memory, but their names reach reports, so they are made plainly relative. */
const plainName = (name: string): string[] => name.split(/[\\/]/).filter((part) => !/^\.{0,2}$/.test(part));

/** fflate unpacks an entry into a buffer of its declared size, so the declared sizes bound the memory. */
export function readZip(path: string, wanted: FileFilter): FileSet {
  if (statSync(path).size > INPUT_LIMITS.zipBytes)
    throw new UsageError(`${path} is larger than ${inMegabytes(INPUT_LIMITS.zipBytes)}.`, path);
  const set: FileSet = { root: path, files: [], problems: new Map() };
  let unpacked = 0;
  const filter = ({ name, originalSize }: { name: string; originalSize: number }): boolean => {
    const parts = plainName(name);
    if (name.endsWith('/') || parts.some(isSkipped) || !wanted(parts.join('/'))) return false;
    if (originalSize > INPUT_LIMITS.fileBytes) {
      addProblem(set, parts.join('/'), `it is larger than ${inMegabytes(INPUT_LIMITS.fileBytes)}`);
      return false;
    }
    unpacked += originalSize;
    if (unpacked > INPUT_LIMITS.unpackedBytes)
      throw new UsageError(`${path} unpacks to more than ${inMegabytes(INPUT_LIMITS.unpackedBytes)}.`, path);
    return true;
  };
  try {
    const entries = Object.entries(unzipSync(readFileSync(path), { filter })).sort(([a], [b]) =>
      a < b ? -1 : 1,
    );
    for (const [name, bytes] of entries) addBytes(set, plainName(name).join('/'), bytes);
  } catch (error) {
    throw error instanceof UsageError
      ? error
      : new UsageError(`Cannot unpack ${path}: ${(error as Error).message}.`, path);
  }
  return set;
}
