/** For a vendor's format, which has more keys than its reader knows: finds those that were meant to be a known one. */
import { SCALAR_STYLE } from 'js-yaml';
import { finding } from '../finding.ts';
import { oncePer, oncePerText } from '../model/maps.ts';
import type { DocumentNode } from './document-node.ts';
import { suggest } from './suggest.ts';

export interface KeyRules {
  /** The keys that hold logic or steer it. */
  read: ReadonlySet<string>;
  /** The vendor's own keys that only resemble one of those. */
  others: ReadonlySet<string>;
  /** Below these, keys are the author's own. */
  free: ReadonlySet<string>;
  /** Whether the value is logic, which no unknown key may hide. */
  isLogic(value: DocumentNode): boolean;
}

const GLUED = /^[\w.]+:\u00a0/;

/** The same few keys stand in every file. */
const nearestAmong = oncePer((known: ReadonlySet<string>) => oncePerText((key) => suggest(key, known)));

/** Reports each misspelt key, and has it read as meant. */
export function mendKeys(node: DocumentNode, rules: KeyRules): void {
  for (const item of node.items) mendKeys(item, rules);
  for (const [key, value] of [...node.entries]) {
    const isKnown = rules.read.has(key) || rules.others.has(key) || rules.free.has(key);
    const near = isKnown ? undefined : nearestAmong(rules.read)(key);
    const meant = near !== undefined && !node.entries.has(near) ? near : undefined;
    if (meant !== undefined) {
      const message = `There is no key \`${key}\` here. It is read as \`${meant}\`.`;
      node.source.findings.push(
        finding('error', 'unknown-key', value.keyAt, message, `Did you mean \`${meant}\`?`),
      );
      node.entries = new Map([...node.entries].map(([one, part]) => [one === key ? meant : one, part]));
      value.key = meant;
    } else if (!isKnown && rules.isLogic(value))
      value.setAside(
        'unknown-key',
        `The logic under \`${key}\` never runs, since there is no such key.`,
        'Correct the key.',
      );
    if (
      GLUED.test(value.text ?? '') &&
      value.scalar?.style === SCALAR_STYLE.PLAIN &&
      value.at.line > value.keyAt.line
    )
      value.report(
        'error',
        'document-syntax',
        'A no-break space follows this key.',
        'Type a plain space in its place.',
      );
    if (!rules.free.has(meant ?? key)) mendKeys(value, rules);
  }
}
