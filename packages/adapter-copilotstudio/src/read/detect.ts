/** Finds agents among files: solutions, workspaces, and topics that were pasted from the code editor. */
import { addTo, type Detected, type SourceFile } from '@botferry/core/adapter';

/** The first names a bot. A solution's components are YAML in files named `data`. */
export const EXTENSIONS = [
  '.mcs.yml',
  '.yml',
  '.yaml',
  '.json',
  '/data',
  'bot.xml',
  'botcomponent.xml',
  'solution.xml',
  'customizations.xml',
  '[content_types].xml',
  'set.xml',
  'definition.xml',
  '.data.xml',
];

/** Knowledge files and the icon. */
export const ATTACHMENTS =
  /(?:^|\/)(?:knowledge\/files\/(?!.*\.mcs\.ya?ml$)|botcomponents\/[^/]+\/filedata\/|icon\.png$)/;

export const folderOf = (path: string): string => path.replace(/[^/]*$/, '');
export const baseName = (path: string): string => path.replace(/\/$/, '').replace(/^.*\//, '');

export const BOT_XML = /(?<=^|\/)bots\/[^/]+\/bot\.xml$/;
export const IN_COMPONENT = /(?<=^|\/)botcomponents\/[^/]+\/[^/]+$/;
const SHARED_IN_SOLUTION =
  /^(?:(?:solution|customizations|\[content_types\])\.xml$|(?:other|assets|workflows|environmentvariabledefinitions)\/)/i;
const WORKSPACE_FILE = /\.mcs\.ya?ml$/;
const WORKSPACE_FOLDER =
  /(?<=^|\/)(?:agents\/[^/]+\/(?:actions|knowledge|topics)|agents\/[^/]+|topics|variables|actions|agents|entities|knowledge(?:\/files)?|translations|trigger|settings|workflows\/[^/]+)\/$/;
const PASTED = /^\uFEFF?kind: *["']?(?:AdaptiveDialog|TaskDialog|AgentDialog)\b/m;

export const isSettings = ({ path }: SourceFile): boolean => /(?:^|\/)settings\.mcs\.ya?ml$/.test(path);
export const isInstructions = ({ path, text }: SourceFile): boolean =>
  /(?:^|\/)agent\.mcs\.ya?ml$/.test(path) && !PASTED.test(text);

/** The folder of the solution that holds a bot or a component. */
const solutionOf = (path: string): string => path.replace(BOT_XML, '').replace(IN_COMPONENT, '');

/** A solution can hold several agents. Each gets its own components, those that name no agent of the solution, and what they share. */
function solutions(files: SourceFile[]): Detected[] {
  const bots = files.filter(({ path }) => BOT_XML.test(path));
  const components = files.filter(({ path }) => IN_COMPONENT.test(path));
  const owners = new Map<string, string>();
  for (const { path, text } of components) {
    const owner = /<parentbotid>\s*<schemaname>([^<]+)/.exec(text)?.[1];
    if (owner && path.endsWith('.xml')) owners.set(folderOf(path), `${solutionOf(path)}bots/${owner}/`);
  }
  const folders = new Set(bots.map(({ path }) => folderOf(path)));
  const roots = new Set(components.map(({ path }) => solutionOf(path)));
  for (const { path } of bots) roots.delete(solutionOf(path));
  const filesOf = (root: string, folder?: string): SourceFile[] =>
    files.filter((file) => {
      const path = file.path.replace(/(?<=botcomponents\/[^/]+\/)filedata\/.*/s, 'filedata');
      if (!path.startsWith(root)) return false;
      if (!IN_COMPONENT.test(path))
        return folderOf(path) === folder || SHARED_IN_SOLUTION.test(path.slice(root.length));
      const owner = owners.get(folderOf(path)) ?? '';
      return solutionOf(path) === root && (owner === folder || !folders.has(owner));
    });
  return [
    ...bots.map(({ path }) => ({ path, files: filesOf(solutionOf(path), folderOf(path)) })),
    ...[...roots].map((root) => ({ path: root.slice(0, -1) || '.', files: filesOf(root) })),
  ];
}

/** The folder above `topics/` and its like. */
const workspaceOf = (path: string): string => folderOf(path).replace(WORKSPACE_FOLDER, '');

function workspaces(files: SourceFile[]): Detected[] {
  const marked = new Set(files.filter(isSettings).map(({ path }) => folderOf(path)));
  const rootOf = (path: string): string => {
    let folder = folderOf(path);
    while (folder !== '' && !marked.has(folder)) folder = folderOf(folder.slice(0, -1));
    return marked.has(folder) ? folder : workspaceOf(path);
  };
  const groups = new Map<string, SourceFile[]>();
  for (const file of files) {
    if (ATTACHMENTS.test(file.path)) continue;
    const isPasted = /\.ya?ml$/.test(file.path) && PASTED.test(file.text);
    if (isPasted || WORKSPACE_FILE.test(file.path)) addTo(groups, rootOf(file.path), file);
  }
  for (const file of files)
    if (
      ATTACHMENTS.test(file.path) ||
      /(?:^|\/)workflows\/[^/]+\/(?:metadata\.yml|workflow\.json)$/.test(file.path)
    )
      groups.get(rootOf(file.path))?.push(file);
  return [...groups].map(([root, members]) => {
    const main =
      members.find(isSettings) ??
      (members.filter(({ path }) => !ATTACHMENTS.test(path)).length === 1 ? members[0] : undefined);
    return { path: main?.path ?? (root.slice(0, -1) || '.'), files: members };
  });
}

export function detect(files: SourceFile[]): Detected[] {
  // The extension keeps its own copies, and its connection, in `.mcs`.
  const authored = files.filter(({ path }) => !/(?:^|\/)\.mcs\//.test(path));
  return [...solutions(authored), ...workspaces(authored)];
}

/** A workspace's own two files stand for all of it. */
export function detectFile(path: string, files: SourceFile[]): Detected | undefined {
  const file = files.find((one) => one.path === path);
  if (!file || !(isSettings(file) || isInstructions(file))) return undefined;
  return detect(files).find((found) => found.files.includes(file));
}

/** The folder that an agent's files lie in. */
export function rootFolder(files: SourceFile[]): string {
  const part = files.find(({ path }) => BOT_XML.test(path) || IN_COMPONENT.test(path));
  if (part) return solutionOf(part.path);
  const settings = files.find(isSettings);
  return settings ? folderOf(settings.path) : workspaceOf(files[0]?.path ?? '');
}
