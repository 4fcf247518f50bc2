/** A patch may quote a sensitive constant. Where findings are stored, it stands as its number among those of the source. */

import type { Finding } from '../finding.ts';
import type { Bot } from '../model/bot.ts';
import { escapePattern } from '../model/escape-pattern.ts';
import { concealSecrets } from './conceal.ts';
import { createRedactor, redactFindings } from './redact.ts';
import { isShort, sensitiveConstants } from './sensitive-constants.ts';

const markOf = (index: number): string => `__constant_${index}__`;
const MARK = /__constant_(\d+)__/g;

const valuesOf = (source: Bot): (string | number)[] => [
  ...new Set(sensitiveConstants(concealSecrets(source).bot).map(({ value }) => value)),
];

function mapPatches(findings: Finding[], change: (value: unknown, key: string) => unknown): Finding[] {
  return findings.map((found) =>
    found.patch
      ? { ...found, patch: JSON.parse(JSON.stringify(found.patch), (key, value) => change(value, key)) }
      : found,
  );
}

export function sealFindings(plain: Finding[], source: Bot): Finding[] {
  const findings = redactFindings(plain, createRedactor(source));
  const values = valuesOf(source);
  if (values.length === 0) return findings;
  const marks = new Map<unknown, string>(values.map((value, index) => [value, markOf(index)]));
  const texts = values
    .filter((value): value is string => typeof value === 'string' && !isShort(value))
    .sort((a, b) => b.length - a.length);
  const escaped = texts.map(escapePattern);
  const pattern = new RegExp(escaped.join('|') || '(?!)', 'g');
  return mapPatches(findings, (value, key) => {
    if (marks.has(value) && (key === 'value' || !isShort(String(value)))) return marks.get(value);
    return typeof value === 'string' ? value.replace(pattern, (text) => marks.get(text) ?? text) : value;
  });
}

export function unsealPatches(findings: Finding[], source: Bot): Finding[] {
  const values = valuesOf(source);
  if (values.length === 0) return findings;
  const whole = new Map<unknown, unknown>(values.map((value, index) => [markOf(index), value]));
  return mapPatches(findings, (value) =>
    typeof value === 'string'
      ? (whole.get(value) ?? value.replace(MARK, (mark) => String(whole.get(mark) ?? mark)))
      : value,
  );
}
