import { isIdentifier } from '../syntax/names.ts';

const NAMED: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t', '\\': '\\\\', "'": "\\'" };

/** Control characters, line separators, the byte-order mark and halves of characters. */
const UNSEEN = /[\p{Cc}\p{Cs}\u2028\u2029\ufeff]/gu;

function escapeUnit(character: string): string {
  const code = character.charCodeAt(0).toString(16);
  return code.length > 2 ? `\\u${code.padStart(4, '0')}` : `\\x${code.padStart(2, '0')}`;
}

/** `more` matches further single characters that must not stand as themselves. */
export function quote(text: string, more: RegExp[] = []): string {
  const plain = text.replace(/[\n\r\t\\']/g, (character) => NAMED[character] as string);
  return `'${[UNSEEN, ...more].reduce((result, pattern) => result.replace(pattern, escapeUnit), plain)}'`;
}

export function patternLiteral(source: string, flags: string, restricted: boolean): string {
  const body = source.replace(/\\?(.)/gs, (whole, character: string) => {
    if (character === '/') return '\\/';
    const barred = /[\p{Cc}\u2028\u2029]/u.test(character) || (restricted && /["`;]/.test(character));
    return barred ? escapeUnit(character) : whole;
  });
  return `/${body || '(?:)'}/${flags}`;
}

export function fieldName(name: string, more: RegExp[] = []): string {
  if (name === '__proto__') return `[${quote(name)}]`;
  return isIdentifier(name) ? name : quote(name, more);
}

/** Keeps a bracket that opens a list or an index apart from one that follows it, since `[[` is syntax on some platforms. */
export function bracketed(text: string): string {
  return text.startsWith('[') ? `[ ${text} ]` : `[${text}]`;
}

export function indent(text: string): string {
  return text.replace(/^(?=.)/gm, '  ');
}
