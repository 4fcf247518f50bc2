import { type Finding, finding } from '@botferry/core';
import type { AnyNode } from 'acorn';
import type { Source } from '../source.ts';

/** What an author should hear about valid code, whether or not it can be lifted. */
export function reviewCode(source: Source, root: AnyNode, global = false): Finding[] {
  const findings: Finding[] = [];
  const second = global && root.type === 'Program' ? root.body[1] : undefined;
  if (second && second.type !== 'EmptyStatement') {
    const [message, remedy] = [
      'This field holds a single statement.',
      'Give each statement its own, or use a block of code.',
    ];
    findings.push(finding('error', 'one-statement', source.positionAt(second.start), message, remedy));
  }
  const zoned = /\.[gs]et(FullYear|Month|Date|Day|Hours|Minutes)\(|\.toLocale\w*\(/.exec(source.text);
  if (zoned) {
    const message =
      "This reads the server's time zone or locale, which Botferry takes to be UTC and neutral.";
    const remedy = 'If the server runs in another zone, add its offset to the date.';
    findings.push(finding('warning', 'local-time', source.positionAt(zoned.index + 1), message, remedy));
  }
  return findings;
}
