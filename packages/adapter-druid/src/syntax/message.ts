import { findReferences, type Reference } from './references.ts';

/** The built-in function behind each of Druid's formatters. */
export const FORMATTERS = {
  FormatDecimal: 'formatNumber',
  FormatDateTime: 'formatDate',
  FormatBoolean: 'formatBoolean',
} as const;

export interface Formatter {
  kind: 'formatter';
  name: keyof typeof FORMATTERS;
  value: Reference;
  format: string;
  start: number;
  end: number;
}

export type MessagePart = string | Reference | Formatter;

const FORMATTER_HEAD = /\{\{\s*(FormatDecimal|FormatDateTime|FormatBoolean)\s+$/;
const FORMATTER_TAIL = /\s+format\s*=\s*(?:["“”]([^"“”\n]{0,200})["“”]|'([^'\n]{0,200})')\s*\}\}/y;
const LONGEST_HEAD = 40;

function formatterAround(text: string, from: number, value: Reference): Formatter | undefined {
  const head = FORMATTER_HEAD.exec(text.slice(Math.max(from, value.start - LONGEST_HEAD), value.start));
  if (!head) return undefined;
  FORMATTER_TAIL.lastIndex = value.end;
  const tail = FORMATTER_TAIL.exec(text);
  if (!tail) return undefined;
  return {
    kind: 'formatter',
    name: head[1] as Formatter['name'],
    value,
    format: tail[1] ?? tail[2] ?? '',
    start: value.start - head[0].length,
    end: FORMATTER_TAIL.lastIndex,
  };
}

/** Splits a step message into fixed text, bare references and `{{Format… reference format="…"}}`. */
export function parseMessage(text: string): MessagePart[] {
  const parts: MessagePart[] = [];
  let done = 0;
  for (const reference of findReferences(text)) {
    if (reference.start < done) continue;
    const part = formatterAround(text, done, reference) ?? reference;
    if (part.start > done) parts.push(text.slice(done, part.start));
    parts.push(part);
    done = part.end;
  }
  if (done < text.length) parts.push(text.slice(done));
  return parts;
}
