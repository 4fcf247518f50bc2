import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename, join, posix, resolve } from 'node:path';
import {
  asFinished,
  type Finding,
  finding,
  findingsSinceWritten,
  finishedIn,
  identityCorrespondence,
  type SourceFile,
  tooManyItems,
  verificationFindings,
  verifyFinished,
} from '@botferry/core';
import { differencesScenario } from '@botferry/report';
import { createRegistry } from '../adapters.ts';
import { adaptersOf, type FoundBot, findBots, startOf, withoutConverted } from '../input/find-bots.ts';
import { textIn } from '../output/earlier-output.ts';
import { hashText } from '../output/hash.ts';
import { storedSource } from '../output/stored-source.ts';
import { UsageError } from '../usage-error.ts';
import { type CommonOptions, type ExitCode, forEachBot, type Outcome, type ReadBot } from './for-each-bot.ts';
import { type LoadedScenario, loadScenario } from './side-files.ts';
import {
  describeVerification,
  unmetBySource,
  type VerifyFlags,
  verificationData,
} from './verification-output.ts';

export type VerifyOptions = CommonOptions & VerifyFlags;

function counterpartOf(source: ReadBot, results: FoundBot[], alone: boolean): FoundBot {
  const [only] = results;
  if (only && results.length === 1 && alone) return only;
  const origins = results.map((result) => ({ result, origin: result.converted?.manifest.source }));
  const path = source.path === '.' ? resolve(source.root) : source.path;
  const namesakes = origins.filter(
    ({ origin }) => origin?.name === source.bot.name && basename(origin.path) === basename(path),
  );
  const same = namesakes.filter(({ origin }) => origin?.path === source.path);
  const [match, another] = same.length > 0 ? same : namesakes;
  if (!match || another)
    throw new UsageError(
      `Found ${match ? 'more than one' : 'no'} conversion of ${source.bot.name}. Name the bot's own folder.`,
    );
  return match.result;
}

/** Verification reads only the bot's own files, so an edit to any other code that we wrote goes unseen. */
function editedBeyondReach(result: FoundBot): Finding[] {
  const folder = join(result.root, result.converted?.folder ?? '');
  const read = new Set(result.files.map(({ path }) => join(result.root, path)));
  if (!statSync(result.root).isDirectory()) return [];
  return (result.converted?.manifest.files ?? []).flatMap(({ path, sha256, stub }) => {
    const file = join(folder, path);
    if (stub || read.has(file) || /\.(html|md|csv|scenario\.yaml)$/.test(path)) return [];
    if (existsSync(file) && hashText(readFileSync(file, 'utf8')) === sha256) return [];
    const message = `${basename(path)} was edited or removed since it was written. It cannot run here, so verification took it as it was first written.`;
    return finding(
      'warning',
      'edited-unchecked',
      startOf(file),
      message,
      'Test the change on the platform itself.',
    );
  });
}

/** The files that hold the result's stubs, as they are now. Its reader may not read them. */
function filesWithStubs({ root, files, converted }: FoundBot): SourceFile[] {
  const named = new Set(
    converted?.manifest.findings.flatMap(({ stubs = [] }) => stubs.map(({ file }) => file)),
  );
  const folder = converted?.folder ?? '';
  return [...named].flatMap((path) => {
    const text =
      files.find((file) => file.path === posix.join(folder, path))?.text ?? textIn(join(root, folder), path);
    return text === undefined ? [] : { path, text };
  });
}

/** Under a name of its own, so that nothing is replaced. */
function saveDifferences(result: FoundBot, text: string): string {
  const path = join(
    result.root,
    result.converted?.folder ?? '',
    `differences-${hashText(text).slice(0, 8)}.scenario.yaml`,
  );
  try {
    if (!existsSync(path)) writeFileSync(path, text, { flag: 'wx' });
    return `Saved as ${path}, which \`botferry run\` replays.`;
  } catch {
    return 'The scenario could not be saved beside the result.';
  }
}

async function verifyOne(
  source: ReadBot,
  result: FoundBot,
  scenarios: LoadedScenario[],
  options: VerifyOptions,
): Promise<Outcome> {
  const refusal = tooManyItems(source.bot);
  if (refusal) return { findings: [refusal], exit: 2 };
  const { bot, findings: faults } = result.read();
  const elsewhere = faults
    .filter(({ severity }) => severity === 'error')
    .map((fault) => ({ ...fault, file: join(result.root, fault.file) }));
  const quoted = [
    ...result.files.map((file) => ({ ...file, path: join(result.root, file.path) })),
    ...scenarios.map(({ file }) => file),
  ];
  if (!bot) return { findings: [], elsewhere, quoted, exit: 2 };

  const manifest = result.converted?.manifest;
  if (
    manifest &&
    manifest.source.name !== source.bot.name &&
    basename(manifest.source.path) !== basename(source.path)
  ) {
    throw new UsageError(
      `${join(result.root, result.converted?.folder ?? '')} was converted from ${manifest.source.name} (${manifest.source.path}), not from ${source.bot.name}.`,
    );
  }
  const late = manifest ? findingsSinceWritten(manifest, source.bot, bot) : [];
  const finished = finishedIn(manifest?.findings ?? [], filesWithStubs(result));
  const verification = await verifyFinished(
    {
      source: source.bot,
      result: bot,
      correspondence: manifest?.correspondence ?? identityCorrespondence(source.bot),
      findings: [...(manifest?.findings ?? []), ...late],
      written: manifest?.written,
      sourceEngines: await source.adapter.engines?.(source.bot),
      resultEngines: await result.adapter?.engines?.(bot),
    },
    finished,
    {
      ...options,
      scenarios: scenarios.map(
        ({ scenario }) => source.adapter.adaptScenario?.(scenario, source.bot) ?? scenario,
      ),
    },
  );
  const findings = verificationFindings(verification).map((found) =>
    found.file ? found : { ...found, ...source.bot.at },
  );
  // Version 1 did not read example phrases.
  const hashed = storedSource(source).filter(({ path }) => !manifest?.upgraded || !/\.lu$/i.test(path));
  if (manifest && manifest.source.sha256 !== hashText(...hashed.map(({ text }) => text))) {
    findings.push(
      finding(
        'warning',
        'source-changed',
        source.bot.at,
        'The source has changed since it was converted.',
        'Convert it again.',
      ),
    );
  }
  const shortest = differencesScenario(verification);
  return {
    findings: [
      ...source.findings.filter(({ severity }) => severity === 'error'),
      ...late,
      ...findings,
      ...finished.map(asFinished),
    ],
    elsewhere: [...elsewhere, ...editedBeyondReach(result), ...(await unmetBySource(source, scenarios))],
    quoted,
    result: bot,
    data: verificationData(source, verification.journeys, verification),
    headline: describeVerification(verification),
    lines:
      shortest === undefined ? [] : [...shortest.trimEnd().split('\n'), saveDifferences(result, shortest)],
  };
}

export async function verify(input: string, converted: string, options: VerifyOptions): Promise<ExitCode> {
  const registry = await createRegistry(options.adapter);
  const sources = withoutConverted(await findBots(input, { ...options, out: converted }, registry));
  const results = await findBots(converted, {}, registry);
  const scenarios = (options.scenario ?? []).map((path) => loadScenario(path, adaptersOf(sources)));
  return forEachBot(sources, options, {
    run: (source) =>
      verifyOne(source, counterpartOf(source, results, sources.length === 1), scenarios, options),
  });
}
