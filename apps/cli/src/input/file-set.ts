import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { SourceFile } from '@botferry/core';
import { systemCause, UsageError } from '../usage-error.ts';
import { INPUT_LIMITS, inMegabytes } from './limits.ts';

/** The files of one input, by paths relative to `root`, so that nothing we write depends on where they lie. */
export interface FileSet {
  /** The folder or zip, as the user wrote it. */
  root: string;
  files: SourceFile[];
  /** Why a file could not be read. It is in `files` all the same, so that it is reported only if it is part of a bot. */
  problems: Map<string, string>;
}

export type FileFilter = (path: string) => boolean;

const SKIPPED_FOLDERS = new Set(['node_modules', '__MACOSX']);
const decoder = new TextDecoder('utf-8', { fatal: true });

export const isSkipped = (name: string): boolean => name.startsWith('.') || SKIPPED_FOLDERS.has(name);

export function addBytes(set: FileSet, path: string, bytes: Uint8Array): void {
  if (set.files.length >= INPUT_LIMITS.files)
    throw new UsageError(`${set.root} holds more than ${INPUT_LIMITS.files} files that could be bots.`);
  try {
    set.files.push({ path, text: decoder.decode(bytes) });
  } catch {
    addProblem(set, path, 'it is not UTF-8 text. Save it with the encoding UTF-8');
  }
}

export function addProblem(set: FileSet, path: string, problem: string): void {
  set.files.push({ path, text: '' });
  set.problems.set(path, problem);
}

export function addFromDisk(set: FileSet, path: string): void {
  const full = join(set.root, path);
  try {
    if (statSync(full).size > INPUT_LIMITS.fileBytes)
      addProblem(set, path, `it is larger than ${inMegabytes(INPUT_LIMITS.fileBytes)}`);
    else addBytes(set, path, readFileSync(full));
  } catch (error) {
    const cause = systemCause(error);
    if (cause === undefined) throw error;
    addProblem(set, path, cause);
  }
}

export function readFolder(root: string, wanted: FileFilter, excluded?: string): FileSet {
  const set: FileSet = { root, files: [], problems: new Map() };
  const visited = new Set<string>();
  const walk = (prefix: string): void => {
    const folder = join(root, prefix);
    // Links may lead in a circle.
    const real = realpathSync(folder);
    if (visited.has(real) || (prefix !== '' && resolve(folder) === excluded)) return;
    visited.add(real);
    for (const entry of readdirSync(folder, { withFileTypes: true }).sort((a, b) =>
      a.name < b.name ? -1 : 1,
    )) {
      if (isSkipped(entry.name)) continue;
      const path = prefix + entry.name;
      const kind = entry.isSymbolicLink() ? statSync(join(root, path), { throwIfNoEntry: false }) : entry;
      if (kind?.isDirectory()) walk(`${path}/`);
      else if (kind?.isFile() && wanted(path)) addFromDisk(set, path);
    }
  };
  walk('');
  return set;
}

export function readSingle(path: string): FileSet {
  const set: FileSet = { root: dirname(path), files: [], problems: new Map() };
  addFromDisk(set, basename(path));
  return set;
}

/** A file that an option names. Its path stays as the user wrote it. */
export function readNamedFile(path: string): SourceFile {
  const { files, problems } = readSingle(path);
  const [problem] = problems.values();
  if (problem !== undefined) throw new UsageError(`Cannot read ${path}: ${problem}.`, path);
  return { path, text: files[0]?.text ?? '' };
}
