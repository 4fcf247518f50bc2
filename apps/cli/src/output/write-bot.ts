import { existsSync, lstatSync, mkdirSync, readFileSync, realpathSync, rmdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import {
  fileNameFor,
  MANIFEST_FILE,
  type Manifest,
  type OutputFile,
  printManifest,
  readManifest,
} from '@botferry/core';
import { systemCause, UsageError } from '../usage-error.ts';
import { hashText } from './hash.ts';
import { withLock } from './lock.ts';
import { recoverFolder, swapFolder } from './swap-folder.ts';

export interface WriteRequest {
  out: string;
  files: OutputFile[];
  manifest: Manifest;
  force: boolean;
}

function manifestIn(folder: string): Manifest | undefined {
  const path = join(folder, MANIFEST_FILE);
  return existsSync(path) ? readManifest({ path, text: readFileSync(path, 'utf8') }).manifest : undefined;
}

function sameConversion(earlier: Manifest | undefined, { source, target }: Manifest): boolean {
  return earlier?.target === target && earlier.source.path === source.path;
}

/** The folder that holds this conversion already, else the first of `Name`, `Name-2`… that holds no other. */
function chooseFolder({ out, manifest }: WriteRequest): string {
  for (let count = 1; ; count++) {
    const folder = join(out, fileNameFor(manifest.source.name) + (count > 1 ? `-${count}` : ''));
    recoverFolder(folder);
    const earlier = manifestIn(folder);
    if (!earlier || sameConversion(earlier, manifest)) return folder;
  }
}

/** Paths come from adapters, and from a manifest that anyone can edit. */
function assertInside(folder: string, path: string): void {
  const parts = path.split('/');
  if (/[\\:\0]/.test(path) || parts.some((part) => /^\.{0,2}$/.test(part)))
    throw new UsageError(`"${path}" would lie outside ${folder}, so nothing was written.`);
  for (let length = 1; length < parts.length; length++) {
    const parent = join(folder, ...parts.slice(0, length));
    if (lstatSync(parent, { throwIfNoEntry: false })?.isSymbolicLink())
      throw new UsageError(`${parent} is a link out of the folder, so nothing was written.`, parent);
  }
}

function writeInto(folder: string, { files, manifest, force }: WriteRequest): void {
  const earlier = manifestIn(folder);
  const recorded = new Map(earlier?.files.map((file) => [file.path, file]));
  for (const path of [...recorded.keys(), ...files.map((file) => file.path)]) assertInside(folder, path);
  const hashOnDisk = (path: string): string | undefined =>
    existsSync(join(folder, path)) ? hashText(readFileSync(join(folder, path), 'utf8')) : undefined;

  const write: OutputFile[] = [];
  const conflicts = !earlier && existsSync(join(folder, MANIFEST_FILE)) ? [MANIFEST_FILE] : [];
  for (const [index, file] of files.entries()) {
    const found = hashOnDisk(file.path);
    if (found === manifest.files[index]?.sha256) continue;
    const foreign = found !== undefined && found !== recorded.get(file.path)?.sha256;
    // A stub that a person has filled in is theirs, even under --force.
    if (foreign && file.stub) continue;
    if (foreign) conflicts.push(file.path);
    write.push(file);
  }
  if (conflicts.length > 0 && !force) {
    const what = `${conflicts.join(', ')} ${conflicts.length > 1 ? 'were' : 'was'} edited, or not written by Botferry`;
    throw new UsageError(
      `Nothing was written to ${folder}: ${what}. Use another --out, or --force to overwrite.`,
      join(folder, conflicts[0] ?? ''),
    );
  }
  const current = new Set(files.map((file) => file.path));
  const obsolete = [...recorded.values()].filter(
    ({ path, sha256 }) => !current.has(path) && hashOnDisk(path) === sha256,
  );
  write.push({ path: MANIFEST_FILE, text: printManifest(manifest) });
  swapFolder(
    existsSync(folder) ? realpathSync(folder) : folder,
    write,
    obsolete.map(({ path }) => path),
  );
}

function removeEmpty(folder: string, upTo: string): void {
  try {
    for (let current = resolve(folder); current.length >= resolve(upTo).length; current = dirname(current))
      rmdirSync(current);
  } catch {
    // Another run has written there meanwhile.
  }
}

/** Writes one bot's folder, whole or not at all, and gives its path. */
export async function writeBot(request: WriteRequest): Promise<string> {
  const { out, manifest } = request;
  let created: string | undefined;
  try {
    created = mkdirSync(out, { recursive: true });
    const isOwnFolder = sameConversion(manifestIn(out), manifest);
    return await withLock(isOwnFolder ? dirname(resolve(out)) : out, () => {
      const folder = isOwnFolder ? out : chooseFolder(request);
      writeInto(folder, request);
      return folder;
    });
  } catch (error) {
    if (created !== undefined) removeEmpty(out, created);
    const cause = systemCause(error);
    throw cause === undefined ? error : new UsageError(`Nothing was written to ${out}: ${cause}.`, out);
  }
}
