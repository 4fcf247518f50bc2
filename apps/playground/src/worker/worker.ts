import { decodeFile, INPUT_LIMITS, type InputFile, isWantedBy, tooLarge, unpackZip } from '@botferry/core';
import type { Service } from '../protocol.ts';
import { chat, outsideOf } from './chat.ts';
import { convert, pack } from './convert.ts';
import { ADAPTERS } from './workspace.ts';

async function openFile(file: File): Promise<InputFile[]> {
  const isZip = /\.zip$/i.test(file.name);
  if (file.size > (isZip ? INPUT_LIMITS.zipBytes : INPUT_LIMITS.fileBytes)) return [tooLarge(file.name)];
  const bytes = new Uint8Array(await file.arrayBuffer());
  return isZip
    ? unpackZip(bytes, (path) => ADAPTERS.some((adapter) => isWantedBy(adapter, path)))
    : [decodeFile(file.name, bytes)];
}

const service: Service = {
  platforms: () => ADAPTERS.map(({ name, title }) => ({ name, title })),
  open: async (dropped) => (await Promise.all(dropped.map(openFile))).flat(),
  convert,
  chat,
  outsideOf,
  pack,
};

addEventListener(
  'message',
  async ({
    data: { id, method, args },
  }: MessageEvent<{ id: number; method: keyof Service; args: never[] }>) => {
    try {
      postMessage({ id, value: await (service[method] as (...args: never[]) => unknown)(...args) });
    } catch (error) {
      postMessage({ id, error: (error as Error).message });
    }
  },
);
