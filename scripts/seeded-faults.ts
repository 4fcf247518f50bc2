/**
 * Shows that verification can fail: `npm run faults -- [folders of bots] [--faults 240] [--effort 8] [--to druid,knovvu] [--list]`.
 * Each fault goes into a model just before it is printed, so the written files hold it, and they are read back as any are.
 * Whether a fault changes behaviour is judged by two runs with other seeds, each at `--effort` times the effort.
 */
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import {
  type Adapter,
  type Bot,
  hasErrors,
  nextRandom,
  readBot,
  type Trial,
  tryConversion,
} from '@botferry/core';
import { type Chooser, MUTATIONS, type Mutation } from './faults/mutations.ts';
import { fromCaller, ROOT, readTree } from './shared/files.ts';
import { PLATFORMS } from './shared/platforms.ts';
import { printTable } from './shared/table.ts';

const TARGET = 0.95;
const JUDGE_SEEDS = [101, 202];

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    faults: { type: 'string', default: '240' },
    effort: { type: 'string', default: '8' },
    seed: { type: 'string', default: '1' },
    to: { type: 'string' },
    list: { type: 'boolean' },
  },
});

interface Direction {
  path: string;
  from: Adapter;
  bot: Bot;
  to: Adapter;
}

interface Fault extends Direction {
  kind: string;
  /** Which of the places that the mutation offers. */
  place: number;
  /** How many places its conversion has for faults of all kinds. */
  among: number;
  what: string;
}

/** Converts with a writer that is given the mutated model. A helper's code cannot run here, so it gets no faults. */
function convertWith(
  { from, bot, to }: Direction,
  mutate: (...args: Parameters<NonNullable<Adapter['write']>>) => Bot,
  more = {},
): Promise<Trial> {
  const write: Adapter['write'] = (model, context) => {
    const { functions } = model;
    const mutated =
      to.profile.compute.functions === 'helpers'
        ? { ...mutate({ ...model, functions: [] }, context), functions }
        : mutate(model, context);
    return to.write?.(mutated, context) ?? [];
  };
  return tryConversion(from, bot, { ...to, write }, { maxDifferences: 1, ...more });
}

/** Every fault that could go into a conversion that is sound without it. */
async function faultsOf(direction: Direction): Promise<Fault[]> {
  const faults: Fault[] = [];
  const { problems } = await convertWith(direction, (model, context) => {
    for (const [kind, mutation] of Object.entries(MUTATIONS)) {
      let place = 0;
      mutation(
        model,
        (what) => faults.push({ ...direction, kind, what, place: place++, among: 0 }) < 0,
        context,
      );
    }
    return model;
  });
  if (problems.length > 0)
    console.log(`Left out, since it differs already: ${direction.path} to ${direction.to.name}`);
  return problems.length > 0 ? [] : faults.map((fault) => ({ ...fault, among: faults.length }));
}

/** `unreadable` if the fault makes the files unsound, so that reading them finds it. */
async function verdictOn(fault: Fault, more = {}): Promise<'differs' | 'same' | 'unreadable'> {
  let place = 0;
  const here: Chooser = () => place++ === fault.place;
  const { verification, problems } = await convertWith(
    fault,
    (model, context) => (MUTATIONS[fault.kind] as Mutation)(model, here, context),
    more,
  );
  if (!verification || problems.length > verification.unreported) return 'unreadable';
  return verification.unreported > 0 ? 'differs' : 'same';
}

async function changesBehaviour(fault: Fault): Promise<boolean> {
  for (const seed of JUDGE_SEEDS)
    if ((await verdictOn(fault, { seed, effort: Number(options.effort) })) === 'differs') return true;
  return false;
}

const targets = PLATFORMS.filter(({ name }) => options.to?.split(',').includes(name) ?? true);
const folders = positionals.length > 0 ? positionals.map(fromCaller) : [join(ROOT, 'examples')];
const directions = folders
  .map((folder) => readTree(folder))
  .flatMap((files) =>
    PLATFORMS.flatMap((from) => from.detect(files).map((detected) => ({ from, ...detected }))),
  )
  .flatMap(({ from, path, files, skipped }): Direction[] => {
    const { bot, findings } = readBot(from, files);
    return bot && !skipped && !hasErrors(findings)
      ? targets.filter((to) => to !== from).map((to) => ({ path, from, bot, to }))
      : [];
  });
const candidates: Fault[] = [];
for (const direction of directions) candidates.push(...(await faultsOf(direction)));

// The kinds take turns, and every conversion is as likely as any other, so that a large bot does not get all the faults.
const random = { seed: Number(options.seed) };
const shuffled = candidates
  .map((fault) => ({ fault, order: Math.log(nextRandom(random)) * fault.among }))
  .sort((a, b) => a.order - b.order);
const tallies = Object.keys(MUTATIONS).map((kind) => ({
  kind,
  seeded: 0,
  changing: 0,
  caught: 0,
  queue: shuffled.filter(({ fault }) => fault.kind === kind),
}));
const sum = (key: 'seeded' | 'changing' | 'caught'): number =>
  tallies.reduce((total, tally) => total + tally[key], 0);
while (sum('seeded') < Number(options.faults) && tallies.some(({ queue }) => queue.length > 0)) {
  for (const tally of tallies) {
    const { fault } = tally.queue.pop() ?? {};
    const verdict = fault && (await verdictOn(fault));
    if (!fault || verdict === 'unreadable') continue;
    // A conversation that shows a difference is proof of one, whichever run found it.
    const changes = verdict === 'differs' || (await changesBehaviour(fault));
    tally.seeded++;
    tally.changing += Number(changes);
    tally.caught += Number(verdict === 'differs');
    if (verdict === 'same' && (changes || options.list)) {
      console.log(
        `${changes ? 'Missed' : 'Harmless'}: ${fault.path} to ${fault.to.name}, ${fault.kind}: ${fault.what}`,
      );
    }
  }
}

const share = (caught: number, changing: number): string =>
  changing === 0 ? '' : `${((100 * caught) / changing).toFixed(1)}%`;
printTable(
  'Seeded faults',
  ['Kind', 'Seeded', 'Change behaviour', 'Caught', 'Share'],
  [...tallies, { kind: 'all', seeded: sum('seeded'), changing: sum('changing'), caught: sum('caught') }].map(
    ({ kind, seeded, changing, caught }) => [kind, seeded, changing, caught, share(caught, changing)],
  ),
);
if (sum('changing') === 0 || sum('caught') < TARGET * sum('changing')) process.exitCode = 1;
