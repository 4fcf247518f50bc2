import { type PatternNode, parsePattern } from '@botferry/core';
import { unicodeEscape } from './syntax.ts';

/* Apex's regular expressions are Java's, where `$`, `.`, `\s`, `\b` and `[` inside a class all mean something else. */

export const WHITE_SPACE = String.raw`\s\xa0\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}\x{feff}`;
const LINE_END = String.raw`\n\r\x{2028}\x{2029}`;

function escapeToJava(text: string, inClass: boolean): string {
  const letter = text.slice(1);
  if (letter === 's') return inClass ? WHITE_SPACE : `[${WHITE_SPACE}]`;
  if (letter === 'S') return `[^${WHITE_SPACE}]`;
  if (letter === 'v') return '\\x0b';
  if (letter === '0') return '\\x00';
  if (letter === 'b') return inClass ? '\\x08' : String.raw`(?:(?<=\w)(?!\w)|(?<!\w)(?=\w))`;
  if (letter === 'B' && !inClass) return String.raw`(?:(?<=\w)(?=\w)|(?<!\w)(?!\w))`;
  if (letter.startsWith('u{')) return `\\x${letter.slice(1)}`;
  return /^[^dDwWfnrt]$/.test(letter) && /[A-Za-z]/.test(letter) ? letter : text;
}

function atomToJava(source: string, flags: string): string {
  if (source === '[^]' || (source === '.' && flags.includes('s'))) return '[\\s\\S]';
  if (source === '[]') return '(?!)';
  if (source === '.') return `[^${LINE_END}]`;
  if (source === '^') return flags.includes('m') ? `(?<![^${LINE_END}])` : '^';
  if (source === '$') return flags.includes('m') ? `(?![^${LINE_END}])` : '\\z';
  if (source.startsWith('\\')) return escapeToJava(source, false);
  if (!source.startsWith('[')) return source.replace(/[{}\]]/, '\\$&').replace(/\p{Cs}/u, unicodeEscape);
  const inside = source
    .slice(1, -1)
    .replace(/\\[pPu]\{[^}]*\}|\\u....|\\x..|\\.|[[&]|(?<=\\[dws])-/gis, (part) =>
      part.startsWith('\\') ? escapeToJava(part, true) : `\\${part}`,
    );
  return `[${inside}]`;
}

function nodeToJava(node: PatternNode, flags: string): string {
  if (node.kind === 'atom') return atomToJava(node.source, flags);
  if (node.kind === 'repeat') {
    const { min, max } = node;
    const short = max === Infinity ? ['*', '+'][min] : min === 0 && max === 1 ? '?' : undefined;
    const count = short ?? (min === max ? `{${min}}` : `{${min},${max === Infinity ? '' : max}}`);
    return nodeToJava(node.body, flags) + count + (node.lazy ? '?' : '');
  }
  const inside = node.options
    .map((option) => option.map((part) => nodeToJava(part, flags)).join(''))
    .join('|');
  if (node.capture === 0) return inside;
  return `(${node.capture ? '' : node.look === 'ahead' ? '?=' : node.look ? '?!' : '?:'}${inside})`;
}

export function javaPattern(source: string, flags: string): string | undefined {
  const pattern = parsePattern(source, flags);
  return pattern && (flags.includes('i') ? '(?iu)' : '') + nodeToJava(pattern.root, flags);
}
