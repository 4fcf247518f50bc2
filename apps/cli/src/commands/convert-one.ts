import { basename, join, relative, resolve, sep } from 'node:path';
import {
  type Adapter,
  type ConfigFile,
  configFor,
  MANIFEST_FILE,
  type Migration,
  manifestOf,
  migrate,
  remainingWork,
  tooManyItems,
} from '@botferry/core';
import { filesOf, headlineOf, LAST_WRITTEN, plural, REPORT_FILE, standingOf } from '@botferry/report';
import { MAPPED_FOLDER } from '../input/find-bots.ts';
import { sheetOfChanges, withEdits } from '../output/earlier-output.ts';
import { sha256 } from '../output/hash.ts';
import { mergeFindings } from '../output/merge-findings.ts';
import { storedSource } from '../output/stored-source.ts';
import { chooseFolder, type Identity, type Written, writeBot } from '../output/write-bot.ts';
import type { CommonOptions, Outcome, ReadBot } from './for-each-bot.ts';
import type { LoadedScenario } from './side-files.ts';
import {
  describeVerification,
  unmetBySource,
  type VerifyFlags,
  verificationData,
} from './verification-output.ts';

export interface ConvertOptions extends CommonOptions, VerifyFlags {
  to: string;
  out?: string;
  config?: string;
  force?: boolean;
  verify?: boolean;
}

export interface ConvertJob {
  options: ConvertOptions;
  target: Adapter;
  config: ConfigFile;
  scenarios: LoadedScenario[];
}

function identityOf({ bot, path, root }: ReadBot, target: Adapter): Identity {
  return {
    source: { name: bot.name, path: path === '.' ? basename(resolve(root)) : path },
    target: target.name,
  };
}

async function write(
  migration: Migration,
  source: ReadBot,
  out: string,
  force: boolean,
): Promise<Written & { files: string[] }> {
  const stored = storedSource(source);
  const mapped = source.exported
    ? stored.map(({ path, text }) => ({ path: MAPPED_FOLDER + path, text }))
    : [];
  const identity = identityOf(source, migration.target);
  const changes = sheetOfChanges(chooseFolder(out, identity), migration);
  const files = [...filesOf(migration), ...mapped, ...(changes ? [changes] : [])];
  const { target, conversion, result, written } = migration;
  const manifest = await manifestOf(
    { source: { ...source, files: stored }, target, conversion, result, written },
    identity.source.path,
    files,
    sha256,
  );
  return {
    ...(await writeBot({ out, files, manifest, force })),
    files: [...files.map((file) => file.path), MANIFEST_FILE, LAST_WRITTEN],
  };
}

const MOST_NAMES = 8;

function namesLine(label: string, names: string[]): string[] {
  const more = names.length > MOST_NAMES ? ` and ${names.length - MOST_NAMES} more` : '';
  return names.length > 0 ? [`${label}: ${names.slice(0, MOST_NAMES).join(', ')}${more}.`] : [];
}

export async function convertOne(
  source: ReadBot,
  { options, target, config, scenarios }: ConvertJob,
): Promise<Outcome> {
  const { out, force = false } = options;
  const refusal = tooManyItems(source.bot);
  if (refusal) return { findings: [refusal], exit: 2 };
  const migration = await migrate(source, target, {
    ...options,
    edited: (files) =>
      out === undefined
        ? undefined
        : withEdits(files, chooseFolder(out, identityOf(source, target)), target, force),
    config: configFor(config, source.bot.name, target.name),
    scenarios: scenarios.map(({ scenario }) => scenario),
  });
  const { conversion, verification, journeys, findings } = migration;
  const { summary, renames, assumptions } = conversion;
  const work = remainingWork(migration);
  const standing = standingOf(migration);
  const written = out === undefined ? undefined : await write(migration, source, out, force);
  const merging = written ? mergeFindings(written, force) : [];
  if (written && !written.done)
    return { findings: [], elsewhere: merging, result: migration.result, exit: 2 };
  const report = written && join(written.folder, REPORT_FILE);
  const listed = {
    name: source.bot.name,
    standing,
    report: relative(options.out ?? '', report ?? '')
      .split(sep)
      .join('/'),
  };

  const headline = headlineOf(standing);
  const named = (wanted: string): string[] =>
    journeys.filter(({ status }) => status === wanted).map(({ name }) => name);
  const actions = work.actions.map(({ name }) => name);
  return {
    findings,
    listed,
    elsewhere: [...merging, ...(await unmetBySource(source, scenarios))],
    quoted: scenarios.map(({ file }) => file),
    data: {
      out: written?.folder ?? null,
      files: written?.files ?? [],
      summary,
      size: standing.size,
      renames,
      ...verificationData(source, journeys, verification),
      assumptions,
      actions,
      secrets: work.secrets.map(({ name }) => name),
    },
    headline: `On ${target.title}, ${headline.journeys}`,
    lines: [
      ...namesLine('Blocked', named('blocked')),
      ...namesLine('Not seen to work', verification ? named('unreached') : []),
      ...namesLine('To connect', actions),
      ...namesLine(
        'Secrets to enter',
        work.secrets.map(({ name }) => name),
      ),
      headline.size,
      headline.carried,
      verification ? describeVerification(verification) : 'Not verified.',
      ...(written?.merged ?? []).flatMap(({ path, text, found }) =>
        path.endsWith('.changes.html') && text !== found
          ? `What to change in the designer is in ${join(written?.folder ?? '', path)}`
          : [],
      ),
      written
        ? `Wrote ${plural(written.files.length, 'file')}. The report is ${report}`
        : 'Nothing was written: add --out <dir>.',
    ],
  };
}
