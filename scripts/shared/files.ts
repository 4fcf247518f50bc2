import { readdirSync, readFileSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import type { SourceFile } from '@botferry/core';

export const ROOT = resolve(import.meta.dirname, '../..');

/** npm runs scripts from the root, so a relative argument is taken from where it was typed. */
export const fromCaller = (path: string): string => resolve(process.env.INIT_CWD ?? '.', path);

export function readTree(folder: string, wanted: RegExp = /./): SourceFile[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && wanted.test(entry.name))
    .map((entry) => join(entry.parentPath, entry.name))
    .sort()
    .map((path) => ({ path: relative(folder, path).split(sep).join('/'), text: readFileSync(path, 'utf8') }));
}
