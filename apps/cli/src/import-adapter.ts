import { existsSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { moduleResolve } from 'import-meta-resolve';

/** Imports a file, a package's folder or an installed package, as a program in the working folder would. */
export async function importAdapter(specifier: string): Promise<Record<string, unknown>> {
  const isFolder = statSync(specifier, { throwIfNoEntry: false })?.isDirectory();
  if (existsSync(specifier) && !isFolder) return import(pathToFileURL(resolve(specifier)).href);
  // A package can import itself by name, so resolving from inside a folder follows its own `exports`.
  const manifest = isFolder ? JSON.parse(readFileSync(join(specifier, 'package.json'), 'utf8')) : undefined;
  const wanted: string = !manifest
    ? specifier
    : manifest.exports
      ? manifest.name
      : `./${manifest.main ?? 'index.js'}`;
  return import(
    moduleResolve(wanted, pathToFileURL(resolve(isFolder ? specifier : '.', 'package.json'))).href
  );
}
