import {
  fileNameFor,
  type InputFile,
  MANIFEST_FILE,
  manifestOf,
  printManifest,
  type SourceFile,
} from '@botferry/core';
import { copyForMerging, filesOf } from '@botferry/report';
import { sha256 } from '@noble/hashes/sha2';
import { bytesToHex } from '@noble/hashes/utils';
import { strToU8, zipSync } from 'fflate';
import type { Service } from '../protocol.ts';
import { openWorkspace } from './workspace.ts';

/** Browsers have a hash of their own only on HTTPS. */
const hexDigest = (text: string): string => bytesToHex(sha256(strToU8(text)));

function zipOf(name: string, files: SourceFile[]): File {
  const bytes = zipSync(Object.fromEntries(files.map(({ path, text }) => [path, strToU8(text)])));
  return new File([bytes as Uint8Array<ArrayBuffer>], `${name}.zip`, { type: 'application/zip' });
}

export const pack: Service['pack'] = async (workspace) => {
  const { migration, chosen } = await openWorkspace(workspace, true);
  if (!migration || !chosen) throw new Error('There is nothing to download yet.');
  const files = filesOf(migration);
  const manifest = {
    path: MANIFEST_FILE,
    text: printManifest(await manifestOf(migration, chosen.path, files, hexDigest)),
  };
  const name = fileNameFor(migration.source.bot.name);
  return zipOf(
    name,
    [...files, copyForMerging(files), manifest].map(({ path, text }) => ({
      path: `${name}/${path}`,
      text,
    })),
  );
};

/** A file that could not be decoded is left out, since its empty text would replace the user's own. */
export const packSource: Service['packSource'] = (workspace) => {
  const files = workspace.files.filter(
    ({ text, problem }: InputFile) => text !== '' || problem === undefined,
  );
  const [only] = files;
  return only && files.length === 1
    ? new File([only.text], only.path.replace(/.*\//, ''))
    : zipOf('source', files);
};
