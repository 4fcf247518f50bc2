import { botOf, lossesOf, notation } from '@botferry/conformance';
import { type Adapter, compileBot, convertBot, type Json, startConversation } from '@botferry/core';
import fc from 'fast-check';
import { AWKWARD, DIALECTS, expressions, type Kind } from './arbitrary-bots.ts';

export const FAILED = 'the evaluation fails';
export type Inputs = Record<string, Json>;

export interface WrittenSample {
  text: string;
  /** Where the result keeps each of the source's variables, as a dotted path. */
  names: Record<string, string>;
  /** Inputs by the source's names, and what the source then stores in `out`. */
  rows: { inputs: Inputs; expected: Json }[];
}

const NAMES: Record<Kind, string[]> = { number: ['n', 'm'], text: ['s', 't'], boolean: ['b'] };
const KINDS = Object.keys(NAMES) as Kind[];
const inputs = fc.record(
  Object.fromEntries(
    KINDS.flatMap((kind) => NAMES[kind].map((name) => [name, fc.constantFrom<Json>(null, ...AWKWARD[kind])])),
  ),
);

/** Generated expressions of every family of rules, each written for a platform as a bot that stores it in `out`. */
export async function* writtenSamples(
  adapter: Adapter,
  ending: string,
  count = 20,
): AsyncGenerator<WrittenSample> {
  let seed = 0;
  for (const dialect of DIALECTS) {
    for (const kind of KINDS) {
      for (const expression of fc.sample(expressions(NAMES, dialect)[kind], {
        seed: ++seed,
        numRuns: count,
      })) {
        const bot = botOf({
          name: 'sample',
          absentIsNull: dialect.absentIsNull,
          variables: [
            ...KINDS.flatMap((type) => NAMES[type].map((name) => notation.input(name, type))),
            notation.own('out', kind),
          ],
          main: [notation.set('out', expression)],
          plays: [],
        });
        const conversion = convertBot(bot, adapter);
        if (
          lossesOf(conversion).some(
            ({ item, patch }) => item?.startsWith('Main/') || patch?.kind !== 'substitute',
          )
        )
          continue;
        const program = compileBot(bot);
        const encoded = conversion.correspondence.variables.some(
          ({ source, encoding }) => source[0] === 'out' && encoding,
        );
        const rows = [];
        for (const variables of fc.sample(inputs, { seed: ++seed, numRuns: 10 })) {
          const trace = await startConversation(program, { variables }).send('hello');
          const out = JSON.stringify(trace.variables.out);
          rows.push({
            inputs: variables,
            expected:
              trace.errors.length > 0
                ? FAILED
                : encoded && trace.variables.out !== null
                  ? typeof trace.variables.out === 'number'
                    ? String(trace.variables.out)
                    : out
                  : JSON.parse(out),
          });
        }
        const names = Object.fromEntries(
          conversion.correspondence.variables.map(({ source, target }) => [
            source.join('.'),
            target.join('.'),
          ]),
        );
        yield { text: conversion.files.find(({ path }) => path.endsWith(ending))?.text ?? '', names, rows };
      }
    }
  }
}
