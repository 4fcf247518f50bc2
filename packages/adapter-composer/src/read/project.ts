import { type Detected, type Finding, finding, type Position, type SourceFile } from '@botferry/core';
import { field, type JsonNode, kindOf, parseJson, textField } from '../syntax/json.ts';
import { type LgFile, type LgTemplate, parseLg } from '../syntax/lg.ts';
import { positionsIn } from '../syntax/positions.ts';

export interface Generator extends LgFile {
  /** The file's name without its locale and `.lg`. */
  name: string;
  locale: string;
  byName: Map<string, LgTemplate>;
  locate(offset: number): Position;
}

/** Composer finds a file by its name alone, whatever its folder. Files are parsed when first needed. */
export interface Project {
  dialogNames: string[];
  dialog(name: string): JsonNode | undefined;
  generator(name: string, locale: string): Generator | undefined;
  /** The files that offer templates to all expressions. */
  exporters(): Generator[];
  locales: string[];
  settings?: JsonNode;
  /** Whether any file matches. */
  mentions(pattern: RegExp): boolean;
  /** Each text in a dialog that is one word. */
  wordsInDialogs(): string[];
  findings: Finding[];
}

export const isTestScript = (path: string): boolean => path.endsWith('.test.dialog');
export const baseName = (path: string): string => path.slice(path.search(/[^/\\]*$/));
const folderOf = (path: string): string => path.slice(0, path.lastIndexOf('/') + 1);

export function splitLgName(path: string): { name: string; locale: string } {
  const [, name = '', locale = ''] =
    /^(.*?)(?:\.([a-z]{2,3}(?:-[a-z0-9]+)*))?(?:\.lg)?$/.exec(
      baseName(path).toLowerCase().replace(/\.lg$/, ''),
    ) ?? [];
  return { name, locale };
}

function once<T>(make: () => T): () => T {
  let made: [T] | undefined;
  return () => {
    made ??= [make()];
    return made[0];
  };
}

function readGenerator(file: SourceFile, findings: Finding[]): Generator {
  const text = file.text.replace(/^\uFEFF/, '');
  const parsed = parseLg(text);
  const locate = positionsIn(file.path, text);
  for (const { message, offset } of parsed.faults) {
    findings.push(
      finding('error', 'syntax-error', locate(offset), message, 'Correct this line of the template.'),
    );
  }
  const byName = new Map(parsed.templates.map((template) => [template.name, template]));
  return { ...parsed, ...splitLgName(file.path), byName, locate };
}

export function loadProject(files: SourceFile[]): Project {
  const findings: Finding[] = [];
  const dialogs = new Map<string, () => JsonNode | undefined>();
  const generators = new Map<string, () => Generator>();
  const exporters: (() => Generator)[] = [];
  const locales = new Set<string>();
  let settings: JsonNode | undefined;
  for (const file of files) {
    if (file.path.endsWith('.lg')) {
      const { name, locale } = splitLgName(file.path);
      const generator = once(() => readGenerator(file, findings));
      generators.set(`${name}/${locale}`, generator);
      if (/@exports/i.test(file.text)) exporters.push(generator);
      if (locale) locales.add(locale);
    } else if (file.text.trim() === '' || isTestScript(file.path)) {
      // Composer leaves empty files behind, and a script is no part of the bot.
    } else if (file.path.endsWith('.dialog')) {
      dialogs.set(
        baseName(file.path).slice(0, -'.dialog'.length),
        once(() => parseJson(file, findings)),
      );
    } else if (baseName(file.path) === 'appsettings.json') settings = parseJson(file, findings);
  }
  const lowerNames = new Map([...dialogs].map(([name, load]) => [name.toLowerCase(), load]));
  return {
    dialogNames: [...dialogs.keys()].sort(),
    dialog(reference) {
      const name = reference.replace(/\.dialog$/, '');
      return (dialogs.get(name) ?? lowerNames.get(name.toLowerCase()))?.();
    },
    generator: (name, locale) => generators.get(`${name}/${locale}`)?.(),
    exporters: () => exporters.map((load) => load()),
    locales: [...locales].sort(),
    settings,
    wordsInDialogs: () =>
      files.flatMap(({ path, text }) =>
        path.endsWith('.dialog') ? (text.match(/(?<=["'])[\w.]+(?=["'])/g) ?? []) : [],
      ),
    mentions: (pattern) => files.some((file) => pattern.test(file.text)),
    findings,
  };
}

const isProjectFile = ({ path }: SourceFile): boolean =>
  /\.(dialog|lg|botproj)$/.test(path) || baseName(path) === 'appsettings.json';

const isAdaptive = (file: SourceFile): boolean =>
  file.path.endsWith('.dialog') &&
  !isTestScript(file.path) &&
  file.text.includes('"Microsoft.AdaptiveDialog"');

/** The root dialog lies highest. Among neighbours, it is the one that a project file names, or that no other calls. */
export function findRoot(files: SourceFile[]): SourceFile | undefined {
  const dialogs = files.filter(isAdaptive).sort((a, b) => (a.path < b.path ? -1 : 1));
  const depth = (file: SourceFile): number => file.path.split('/').length;
  const top = dialogs.reduce((least, file) => Math.min(least, depth(file)), Infinity);
  const highest = dialogs.filter((file) => depth(file) === top);
  const paths = new Set(files.map((file) => file.path));
  const called = new Set(
    dialogs.flatMap((file) =>
      [...file.text.matchAll(/"dialog"\s*:\s*"([^"]*)"/g)].map((match) => `${match[1]}.dialog`),
    ),
  );
  return (
    highest.find((file) => paths.has(file.path.replace(/dialog$/, 'botproj'))) ??
    highest.find((file) => !called.has(baseName(file.path))) ??
    highest[0]
  );
}

/**
 * A project is the highest folder that holds an adaptive dialog, with all below it.
 * A test script outside any project is a bot of its own, with the files in and below its folder.
 */
export function detect(files: SourceFile[]): Detected[] {
  const own = files.filter(isProjectFile);
  const scripts = own.filter((file) => isTestScript(file.path));
  const resources = own.filter((file) => !isTestScript(file.path));
  const below = (folder: string): SourceFile[] => resources.filter((file) => file.path.startsWith(folder));
  // Dialogs beside scripts that bring their own root are those scripts' parts.
  const standalone = scripts.filter((file) => /"dialog"\s*:\s*\{/.test(file.text));
  const scriptFolders = [...new Set(standalone.map((file) => folderOf(file.path)))];
  const projectFiles = new Set(
    resources.filter((file) => file.path.endsWith('.botproj')).map((file) => folderOf(file.path)),
  );
  const roots: string[] = [];
  for (const folder of [...new Set(resources.filter(isAdaptive).map((file) => folderOf(file.path)))].sort()) {
    if (roots.some((root) => folder.startsWith(root))) continue;
    if (projectFiles.has(folder) || !scriptFolders.some((outer) => folder.startsWith(outer)))
      roots.push(folder);
  }
  // Scripts share dialogs through neighbouring folders. Of two files with one name, the later counts.
  const around = (folder: string): SourceFile[] => [
    ...below(folderOf(folder.slice(0, -1))).filter(
      ({ path }) => path.endsWith('.dialog') && !path.startsWith(folder),
    ),
    ...below(folder),
  ];
  const loose = scripts.filter((file) => !roots.some((root) => file.path.startsWith(root)));
  return [
    ...roots.map((folder) => ({
      path: folder.slice(0, -1) || (findRoot(below(folder))?.path ?? '.'),
      files: below(folder),
    })),
    ...loose.map((script) => ({ path: script.path, files: [script, ...around(folderOf(script.path))] })),
  ];
}

/** The bot that one file stands for: a test script with its own root, or the project of a root dialog or project file. */
export function detectFile(path: string, files: SourceFile[]): Detected | undefined {
  const found = detect(files);
  const script = files.find((file) => file.path === path && isTestScript(path));
  if (script)
    return (
      found.find((bot) => bot.path === path) ?? {
        path,
        files: [script, ...files.filter((file) => !isTestScript(file.path))],
      }
    );
  if (!/\.(?:dialog|botproj)$/.test(path)) return undefined;
  // The project file is what marks the root among its neighbours.
  const marker = path.replace(/dialog$/, 'botproj');
  const own = files.filter(
    (file) => isProjectFile(file) && !isTestScript(file.path) && !file.path.endsWith('.botproj'),
  );
  return {
    path,
    files: [files.find((file) => file.path === marker) ?? { path: marker, text: '{}\n' }, ...own],
  };
}

/** Follows a reference by name, if the node is one. */
export function resolve(project: Project, node: JsonNode | undefined): JsonNode | undefined {
  return typeof node?.value === 'string' ? project.dialog(node.value) : node;
}

/** The recognisers that do the work, out of any sets that wrap them. */
export function leafRecognizers(
  project: Project,
  reference: JsonNode | undefined,
  seen = new Set<JsonNode>(),
): JsonNode[] {
  if (!reference || reference.value === '') return [];
  // A missing file is one that Composer generates from training phrases.
  const node = resolve(project, reference) ?? reference;
  if (seen.has(node)) return [];
  seen.add(node);
  const inner = field(node, 'recognizers')?.value;
  if (typeof inner !== 'object' || inner === null || !kindOf(node)) return [node];
  const leaves = [...inner.values()].flatMap((child) => leafRecognizers(project, child, seen));
  // Composer fills an empty set when it builds the bot.
  return leaves.length === 0 && textField(node, '$kind') ? [node] : leaves;
}
