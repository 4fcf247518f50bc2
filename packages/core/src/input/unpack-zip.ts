import { decodeFile, INPUT_LIMITS, type InputFile, inMegabytes, isSkippedName, tooLarge } from './decode.ts';

/** Entries are only ever held in memory, but their names reach reports, so they are made plainly relative. */
const partsOf = (name: string): string[] => name.split(/[\\/]/).filter((part) => !/^\.{0,2}$/.test(part));

/**
 * The wanted files of a zip, in the order of their paths. It throws an error whose message names the cause.
 * An entry is unpacked into a buffer of its declared size, so the declared sizes bound the memory.
 */
export async function unpackZip(bytes: Uint8Array, wanted: (path: string) => boolean): Promise<InputFile[]> {
  const { unzipSync } = await import('fflate');
  const files: InputFile[] = [];
  const accepted = new Set<string>();
  let unpacked = 0;
  // A first pass unpacks nothing, so that a zip past a limit is refused at once.
  unzipSync(bytes, {
    filter: ({ name, originalSize }) => {
      const parts = partsOf(name);
      if (name.endsWith('/') || parts.some(isSkippedName) || !wanted(parts.join('/'))) return false;
      if (originalSize > INPUT_LIMITS.fileBytes) files.push(tooLarge(parts.join('/')));
      else {
        accepted.add(name);
        unpacked += originalSize;
      }
      if (unpacked > INPUT_LIMITS.unpackedBytes)
        throw new Error(`it unpacks to more than ${inMegabytes(INPUT_LIMITS.unpackedBytes)}`);
      if (accepted.size > INPUT_LIMITS.files)
        throw new Error(`it holds more than ${INPUT_LIMITS.files} files`);
      return false;
    },
  });
  for (const [name, content] of Object.entries(
    unzipSync(bytes, { filter: ({ name }) => accepted.has(name) }),
  )) {
    files.push(decodeFile(partsOf(name).join('/'), content));
  }
  return files.sort((a, b) => (a.path < b.path ? -1 : 1));
}
