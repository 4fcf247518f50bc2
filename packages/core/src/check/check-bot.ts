import type { Adapter } from '../adapter.ts';
import type { Finding } from '../finding.ts';
import type { Bot } from '../model/bot.ts';
import { checkEarlyReads } from './early-reads.ts';
import { checkPrivacy } from './privacy.ts';
import { checkReachability } from './reachability.ts';
import { checkReferences } from './references.ts';
import { surveyBot } from './survey.ts';
import { checkTypes } from './types.ts';
import { checkUsage } from './usage.ts';

const RULES = [checkReferences, checkUsage, checkEarlyReads, checkTypes, checkPrivacy, checkReachability];

export function byPosition(a: Finding, b: Finding): number {
  return a.file === b.file ? a.line - b.line || a.column - b.column : a.file < b.file ? -1 : 1;
}

/**
 * Faults in a bot as it stands, in the order of its files. `known` are the reader's findings, which are included.
 * Where the platform's own checks have spoken of a line, the general rules do not repeat them.
 */
export function checkBot(bot: Bot, adapter?: Pick<Adapter, 'check'>, known: Finding[] = []): Finding[] {
  const specific = known.concat(adapter?.check?.(bot) ?? []);
  const keyOf = ({ file, line, code, severity }: Finding): string =>
    `${file}:${line}:${severity === 'error' ? severity : code}`;
  const spoken = new Set(specific.map(keyOf));
  const survey = surveyBot(bot);
  for (const rule of RULES) rule(survey);
  return specific.concat(survey.findings.filter((found) => !spoken.has(keyOf(found)))).sort(byPosition);
}
