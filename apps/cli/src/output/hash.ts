import { createHash } from 'node:crypto';

/** Line ends are left out, because git changes them on Windows and that is no edit. */
export function hashText(text: string): string {
  return createHash('sha256').update(text.replaceAll('\r\n', '\n')).digest('hex');
}

export function hashSource(files: { text: string }[]): string {
  return hashText(files.map(({ text }) => text.replace(/^\uFEFF/, '')).join('\0'));
}
