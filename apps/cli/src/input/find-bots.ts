import { basename, dirname, join } from 'node:path';
import {
  type Adapter,
  type Detected,
  detectBots,
  type Finding,
  finding,
  isAttachedBy,
  isWantedBy,
  MANIFEST_FILE,
  type Manifest,
  type ReadResult,
  readBot,
  readManifest,
  type SourceFile,
  unreadable,
} from '@botferry/core';
import type { Registry } from '../adapters.ts';
import { UsageError } from '../usage-error.ts';
import { type FileSet, openInput, readFolder } from './file-set.ts';

/** Where a converted folder keeps the document that a mapping made. That is its source, not its result. */
export const MAPPED_FOLDER = 'mapped/';

export interface InputOptions {
  from?: string;
  map?: string;
  out?: string;
}

/** One bot of an input. It is read only when its turn comes, so that a large folder is never in memory as models. */
export interface FoundBot {
  /** The folder or zip that `path` and the files' paths are relative to. */
  root: string;
  path: string;
  adapter?: Adapter;
  files: SourceFile[];
  read(): ReadResult;
  /** Recognised, but not to be read. */
  skipped?: boolean;
  /** Set for a folder that Botferry wrote. */
  converted?: { folder: string; manifest: Manifest };
  /** Set if `files` is what a mapping made, to the export's own files. */
  exported?: SourceFile[];
}

export const startOf = (file: string): { file: string; line: number; column: number } => ({
  file,
  line: 1,
  column: 1,
});

export const adaptersOf = (bots: FoundBot[]): Adapter[] => [
  ...new Set(bots.flatMap(({ adapter }) => adapter ?? [])),
];

/** Earlier output that lies among the sources is no source. */
export const withoutConverted = (bots: FoundBot[]): FoundBot[] =>
  bots.some(({ converted }) => !converted) ? bots.filter(({ converted }) => !converted) : bots;

export function readFound(adapter: Adapter | undefined, files: SourceFile[]): ReadResult {
  const findings = unreadable(files);
  return findings.length > 0 || !adapter ? { findings } : readBot(adapter, files);
}

function found(set: FileSet, adapter: Adapter | undefined, { path, files, skipped }: Detected): FoundBot {
  const read = (): ReadResult => {
    if (skipped !== undefined)
      return { findings: [finding('info', 'skipped', startOf(path), `Skipped. ${skipped}`)] };
    return readFound(adapter, files);
  };
  return { root: set.root, path, adapter, files, read, skipped: skipped !== undefined };
}

function detect(set: FileSet, adapters: Adapter[]): FoundBot[] {
  return detectBots(set.files, adapters).map((bot) => found(set, bot.adapter, bot));
}

const isManifest = ({ path }: SourceFile): boolean =>
  path === MANIFEST_FILE || path.endsWith(`/${MANIFEST_FILE}`);

async function findConverted(
  set: FileSet,
  file: SourceFile,
  inside: SourceFile[],
  registry: Registry,
): Promise<FoundBot> {
  const folder = dirname(file.path);
  const { manifest, findings } = readManifest(file);
  const failed = (faults: Finding[]): FoundBot => ({
    root: set.root,
    path: folder,
    files: [file],
    read: () => ({ findings: faults }),
  });
  if (!manifest) return failed(findings);
  const mapped = folder === '.' ? MAPPED_FOLDER : `${folder}/${MAPPED_FOLDER}`;
  const bots = detect({ ...set, files: inside.filter(({ path }) => !path.startsWith(mapped)) }, [
    await registry.get(manifest.target),
  ]);
  const written = new Set(manifest.files.map(({ path }) => (folder === '.' ? path : `${folder}/${path}`)));
  const bot = bots.find(({ files }) => files.some(({ path }) => written.has(path))) ?? bots[0];
  if (!bot)
    return failed([
      finding(
        'error',
        'no-bot',
        startOf(file.path),
        `The converted ${manifest.target} bot is no longer in this folder.`,
        'Convert again.',
      ),
    ]);
  return { ...bot, converted: { folder, manifest } };
}

async function findInTree(set: FileSet, registry: Registry, from: Adapter | undefined): Promise<FoundBot[]> {
  const manifests = new Map(
    set.files.filter(isManifest).map((file) => [dirname(file.path), { file, inside: [] as SourceFile[] }]),
  );
  const loose: SourceFile[] = [];
  for (const file of set.files) {
    let folder = dirname(file.path);
    while (folder !== '.' && !manifests.has(folder)) folder = dirname(folder);
    if (!isManifest(file)) (manifests.get(folder)?.inside ?? loose).push(file);
  }
  const converted = await Promise.all(
    [...manifests.values()].map(({ file, inside }) => findConverted(set, file, inside, registry)),
  );
  const adapters = from ? [from] : await registry.candidates(loose.map(({ path }) => path));
  return [
    ...detect({ ...set, files: loose }, adapters),
    ...converted.filter(({ adapter }) => !from || !adapter || adapter.name === from.name),
  ];
}

async function findInFile(
  set: FileSet,
  chosen: string,
  registry: Registry,
  from: Adapter | undefined,
): Promise<FoundBot[]> {
  const adapters = from ? [from] : await registry.candidates([chosen]);
  for (const adapter of adapters) {
    // Only the first extension names a bot: the others are of files that many platforms have.
    if (!adapter.detectFile || !chosen.endsWith(adapter.extensions[0] ?? '')) continue;
    const around = readFolder(set.root, (path) =>
      isAttachedBy(adapter, path) ? 'attach' : isWantedBy(adapter, path),
    );
    const detected = adapter.detectFile(chosen, around.files);
    if (detected) return [found(around, adapter, detected)];
  }
  const bots = detect(set, adapters);
  return bots.length > 0 || !(from || set.files[0]?.problem)
    ? bots
    : [found(set, from, { path: chosen, files: set.files })];
}

export async function findBots(
  input: string,
  options: InputOptions,
  registry: Registry,
): Promise<FoundBot[]> {
  const from = options.from === undefined ? undefined : await registry.get(options.from);
  if (options.map !== undefined)
    return (await import('../mapping/mapped-bots.ts')).findMappedBots(input, options.map, registry, from);
  if (basename(input) === MANIFEST_FILE) return findBots(join(input, '..'), options, registry);
  const set = await openInput(input, registry.wants, options.out);
  const bots = await (set.chosen === undefined
    ? findInTree(set, registry, from)
    : findInFile(set, set.chosen, registry, from));
  if (bots.length > 0) return bots;
  const [problem] = unreadable(set.files);
  const hint =
    problem?.message ?? 'Name its platform with --from, or turn an export into a document with --map.';
  throw new UsageError(`Found no ${from ? `${from.title} ` : ''}bot in ${input}. ${hint}`, input);
}
