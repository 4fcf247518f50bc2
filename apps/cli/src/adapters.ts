import {
  type Adapter,
  CONTRACT_VERSION,
  checkProfile,
  createModelAdapter,
  didYouMean,
  type FileFilter,
  isAttachedBy,
} from '@botferry/core';
import { UsageError } from './usage-error.ts';

/** Each is loaded only when a run needs it. `ending` marks a file that can be nothing else. */
const BUILT_IN: { name: string; ending: RegExp; attachments?: RegExp; load(): Promise<Adapter> }[] = [
  {
    name: 'agentscript',
    ending: /\.agent$/,
    load: async () => (await import('@botferry/adapter-agentscript')).agentscript,
  },
  {
    name: 'druid',
    ending: /\.druid\.\w+$/,
    load: async () => (await import('@botferry/adapter-druid')).druid,
  },
  {
    name: 'knovvu',
    ending: /\.knovvu\.\w+$/,
    load: async () => (await import('@botferry/adapter-knovvu')).knovvu,
  },
  {
    name: 'iostack',
    ending: /\.iostack\.\w+$/,
    load: async () => (await import('@botferry/adapter-iostack')).iostack,
  },
  {
    name: 'composer',
    ending: /\.dialog$/,
    load: async () => (await import('@botferry/adapter-composer')).composer,
  },
  {
    name: 'copilotstudio',
    ending: /\.mcs\.yml$|(^|\/)botcomponents\//,
    attachments:
      /(?:^|\/)(?:knowledge\/files\/(?!.*\.mcs\.ya?ml$)|botcomponents\/[^/]+\/filedata\/|icon\.png$)/,
    load: async () => (await import('@botferry/adapter-copilotstudio')).copilotstudio,
  },
  {
    name: 'dialogflowcx',
    ending: /(^|\/)agent\.json$/,
    load: async () => (await import('@botferry/adapter-dialogflowcx')).dialogflowcx,
  },
];

export const PLATFORMS = [...BUILT_IN.map(({ name }) => name), 'model'];

const SOLUTION_FILES = [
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

/** The endings of all files that a built-in adapter may want. */
const EXTENSIONS = [
  '.agent',
  '.yaml',
  '.yml',
  '.json',
  '.txt',
  '.dialog',
  '.lg',
  '.lu',
  '.botproj',
  ...SOLUTION_FILES,
];

export interface Registry {
  get(name: string): Promise<Adapter>;
  all(): Promise<Adapter[]>;
  /** Those that may find a bot among these files. */
  candidates(paths: string[]): Promise<Adapter[]>;
  wants: FileFilter;
}

function isAdapter(value: unknown): value is Adapter {
  const { name, read, detect } = (value ?? {}) as Partial<Adapter>;
  return typeof name === 'string' && typeof read === 'function' && typeof detect === 'function';
}

async function loadOutside(specifier: string): Promise<Adapter[]> {
  const { importAdapter } = await import('./import-adapter.ts');
  const exported = await importAdapter(specifier).catch((error: Error) => {
    throw new UsageError(`Cannot load the adapter ${specifier}: ${error.message.split('\n')[0]}`);
  });
  const adapters = [...new Set(Object.values(exported).filter(isAdapter))];
  if (adapters.length === 0) throw new UsageError(`${specifier} exports no adapter.`);
  for (const { name, contract, profile } of adapters) {
    if (contract !== CONTRACT_VERSION)
      throw new UsageError(
        `The adapter ${name} follows contract ${contract}, and this release needs ${CONTRACT_VERSION}.`,
      );
    const faults = checkProfile(profile);
    if (faults.length > 0)
      throw new UsageError(`The adapter ${name} has a faulty profile:\n${faults.join('\n')}`);
  }
  return adapters;
}

/** An adapter from outside takes the place of a built-in one of its name. */
export async function createRegistry(specifiers: string[] = []): Promise<Registry> {
  const outside = (await Promise.all(specifiers.map(loadOutside))).flat();
  const builtIn = BUILT_IN.filter(({ name }) => !outside.some((adapter) => adapter.name === name));
  const extensions = [...EXTENSIONS, ...outside.flatMap((adapter) => adapter.extensions)];
  const load = async (entries: typeof BUILT_IN): Promise<Adapter[]> => [
    ...outside,
    ...(await Promise.all(entries.map((entry) => entry.load()))),
  ];
  const all = async (): Promise<Adapter[]> => {
    const adapters = await load(builtIn);
    return [...adapters, createModelAdapter(adapters, (await import('@botferry/javascript')).scriptEngines)];
  };
  return {
    all,
    get: async (name) => {
      const found = (
        name === 'model' ? await all() : await load(builtIn.filter((entry) => entry.name === name))
      ).find((adapter) => adapter.name === name);
      if (found) return found;
      const names = [...new Set([...PLATFORMS, ...outside.map((adapter) => adapter.name)])];
      throw new UsageError(
        `There is no platform "${name}". ${didYouMean(name, names) ?? `The platforms are ${names.join(', ')}.`}`,
      );
    },
    candidates: (paths) => {
      const certain = paths.map((path) => builtIn.find(({ ending }) => ending.test(path)));
      return certain.includes(undefined) ? all() : load(builtIn.filter((entry) => certain.includes(entry)));
    },
    wants: (path) =>
      [...builtIn, ...outside].some((one) => isAttachedBy(one, path))
        ? 'attach'
        : extensions.some((extension) => path.toLowerCase().endsWith(extension)),
  };
}
