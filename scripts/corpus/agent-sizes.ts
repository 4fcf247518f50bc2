/** Holds what the smaller Composer bots come to on Agent Script to what has been reached. */
import type { Trial } from '@botferry/core';
import { printTable } from '../shared/table.ts';
import type { Checks } from './checks.ts';

const LEAST_WORKING = 0.9;

function textsOf(trials: Trial[], ending: RegExp): string[] {
  return trials
    .flatMap(({ conversion }) => conversion?.files ?? [])
    .flatMap(({ path, text }) => (ending.test(path) ? text : []));
}

const count = (texts: string[], pattern: RegExp): number => texts.join('').match(pattern)?.length ?? 0;

export function checkAgentSizes(trials: Trial[], checks: Checks): void {
  const [scripts, classes] = [textsOf(trials, /\.agent$/), textsOf(trials, /\.cls$/)];
  const declarations = scripts.map((text) => /^variables:\n(?: .*\n)*/m.exec(text)?.[0] ?? '');
  const sizes: [string, number, number][] = [
    ['lines', count(scripts, /\n/g), 3600],
    ['subagents', count(scripts, /^(start_agent|subagent) /gm), 65],
    ['variables', count(declarations, /^ {4}\w+:/gm), 180],
    // The aim is 45, but an Apex class can hold only one invocable method.
    ['classes without tests', classes.filter((text) => !/^@IsTest$/m.test(text)).length, 61],
    ['lines of Apex', count(classes, /\n/g), 7000],
  ];
  printTable('The smaller Composer bots on Agent Script', ['What', 'Size', 'At most'], sizes);
  for (const [what, size, most] of sizes) checks.atMost(`Composer to Agent Script: ${what}`, size, most);
  const journeys = trials.flatMap(({ verification }) => verification?.journeys ?? []);
  const working = journeys.filter(({ status }) => status === 'works');
  checks.atLeast(
    'Composer journeys that work on Agent Script',
    working.length / journeys.length,
    LEAST_WORKING,
  );
}
