import type { OutputFile, SourceFile } from '../adapter.ts';
import { type Correspondence, identityCorrespondence } from '../convert/correspondence.ts';
import type { Summary } from '../convert/statuses.ts';
import { isRecord } from '../expression/value.ts';
import { type Finding, finding } from '../finding.ts';
import type { Bot } from '../model/bot.ts';
import { emptyBot } from '../model/build.ts';
import type { MaybePromise } from '../runtime/world.ts';
import { concealSecrets } from '../secrets/conceal.ts';
import { sealFindings } from '../secrets/seal.ts';
import { sensitiveNames, withEvidentMarks } from '../secrets/sensitive-constants.ts';
import { noteWritten, type Written } from '../verify/edits.ts';
import type { Migration } from './migrate.ts';
import { recogniserFindings } from './old-recognisers.ts';

export const MANIFEST_FILE = 'botferry.json';
const MANIFEST_VERSION = 2;

type Declared = Pick<Bot, 'variables' | 'actions'>;

/** What a converted folder remembers, so that `run` and `verify` can speak in the source's names. */
export interface Manifest {
  version: typeof MANIFEST_VERSION;
  /** Set on reading, if the file is of an earlier version. */
  upgraded?: boolean;
  /** `path` is relative to the input, and `sha256` covers the text of the source's files. */
  source: { name: string; platform: string; path: string; sha256: string };
  /** What the source's adapter needs of the source, to make sense of a scenario for it. */
  declared?: Declared;
  target: string;
  summary: Summary;
  correspondence: Correspondence;
  findings: Finding[];
  files: { path: string; sha256: string; stub?: boolean }[];
  /** Lets `verify` tell what was edited since. */
  written?: Written;
}

function isManifest(data: unknown): data is Manifest {
  if (!isRecord(data) || !isRecord(data.source) || !isRecord(data.correspondence)) return false;
  const { target, findings, files, written, declared } = data;
  return (
    typeof target === 'string' &&
    (written === undefined ||
      (isRecord(written) && typeof written.parts === 'string' && isRecord(written.helpers))) &&
    (declared === undefined ||
      (isRecord(declared) &&
        [declared.variables, declared.actions].every(
          (list) => Array.isArray(list) && list.every(isRecord),
        ))) &&
    Array.isArray(findings) &&
    Array.isArray(files) &&
    files.every((file) => isRecord(file) && typeof file.path === 'string')
  );
}

export function readManifest({ path, text }: SourceFile): { manifest?: Manifest; findings: Finding[] } {
  const refuse = (code: string, message: string, remedy: string): { findings: Finding[] } => ({
    findings: [finding('error', code, { file: path, line: 1, column: 1 }, message, remedy)],
  });
  const remedy = 'Restore it, or convert again with --force.';
  let data: unknown;
  try {
    data = JSON.parse(text.replace(/^\uFEFF/, ''));
  } catch (error) {
    return refuse('bad-manifest', `${MANIFEST_FILE} is not valid JSON: ${(error as Error).message}.`, remedy);
  }
  if (isRecord(data) && typeof data.version === 'number' && data.version > MANIFEST_VERSION) {
    return refuse(
      'newer-format',
      `${MANIFEST_FILE} has version ${data.version}, and this release reads up to version ${MANIFEST_VERSION}.`,
      'Upgrade Botferry.',
    );
  }
  if (!isManifest(data))
    return refuse('bad-manifest', `${MANIFEST_FILE} is not as Botferry wrote it.`, remedy);
  return {
    manifest: {
      ...data,
      version: MANIFEST_VERSION,
      ...(data.version < MANIFEST_VERSION && { upgraded: true }),
      correspondence: {
        ...identityCorrespondence(emptyBot('')),
        ...data.correspondence,
        ...(data.version < 2 && { predatesAnswers: true }),
      },
    },
    findings: [],
  };
}

/** Version 1 knew of no platform on which an error ends the conversation, so its manifests lack the finding for that. */
function endingFindings(findings: Finding[], source: Bot, result: Bot): Finding[] {
  const ends = result.failure?.ends;
  if (ends === source.failure?.ends) return [];
  const policies = findings.map(({ patch }) => (patch?.kind === 'substitute' ? patch.failure : undefined));
  const failure = { ...(policies.findLast(Boolean) ?? source.failure), ends };
  const message = `An error that nothing handles ends the conversation in the ${ends ? 'result' : 'source'} only.`;
  const found = finding('warning', 'open-after-error', source.at, message, 'Convert again.');
  return [{ ...found, status: 'approximate', patch: { kind: 'substitute', failure } }];
}

/** What a manifest of an earlier version would say today, besides what it does say. */
export function findingsSinceWritten({ upgraded, findings }: Manifest, source: Bot, result: Bot): Finding[] {
  return upgraded
    ? [...endingFindings(findings, source, result), ...recogniserFindings(findings, source)]
    : [];
}

export function printManifest(manifest: Manifest): string {
  return `${JSON.stringify(manifest, null, 1)}\n`;
}

/** What is hashed of a text. Line ends are left out, because git changes them on Windows and that is no edit. */
export function hashedForm(...texts: string[]): string {
  return texts.map((text) => text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n')).join('\0');
}

function declaredIn(source: Bot): Declared {
  const { variables, actions } = concealSecrets(source).bot;
  const sensitive = sensitiveNames(withEvidentMarks(source));
  return {
    variables: variables.map(({ name, type, lifetime, writers, entity, sandbox }) => ({
      name,
      type,
      lifetime,
      writers,
      entity,
      sandbox: sensitive.has(name) ? undefined : sandbox,
    })),
    actions: actions.map(({ name, target }) => ({ name, target, inputs: [], outputs: [] })),
  };
}

/** `sha256` gives a text's digest in hexadecimal. The caller supplies it, since Node and browsers have different ones. */
export async function manifestOf(
  {
    source,
    target,
    conversion,
    result,
    written,
  }: Pick<Migration, 'source' | 'target' | 'conversion' | 'result' | 'written'>,
  path: string,
  files: OutputFile[],
  sha256: (text: string) => MaybePromise<string>,
): Promise<Manifest> {
  const { summary, correspondence, findings } = conversion;
  const digest = await sha256(hashedForm(...source.files.map(({ text }) => text)));
  return {
    version: MANIFEST_VERSION,
    source: { name: source.bot.name, platform: source.adapter.name, path, sha256: digest },
    declared: source.adapter.adaptScenario && declaredIn(source.bot),
    target: target.name,
    summary,
    correspondence,
    findings: sealFindings(findings, source.bot),
    written: written ?? (result && noteWritten(source.bot, result, correspondence)),
    files: await Promise.all(
      files.map(async (file) => ({
        path: file.path,
        sha256: await sha256(hashedForm(file.text)),
        stub: file.stub,
      })),
    ),
  };
}
