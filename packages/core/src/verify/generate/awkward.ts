/** The values on which an operator is most likely to part from one that looks the same. */
import type { Value } from '../../expression/value.ts';
import type { Expression } from '../../model/expression.ts';
import { soughtTexts } from './hints.ts';
import { exactly, type Wanted } from './wanted.ts';

const HOUR = 3_600_000;
const DAY = 24 * HOUR;

const numeric = (holds: (value: number) => boolean, ...candidates: number[]): Wanted => ({
  accepts: (value) => typeof value !== 'object' && value !== '' && holds(Number(value)),
  candidates,
});
const text = (pattern: RegExp, ...candidates: string[]): Wanted => ({
  accepts: (value) => typeof value === 'string' && pattern.test(value),
  candidates,
});

const FRACTION = numeric((value) => value % 1 > 0 && value % 1 < 0.5, 12.375);
const HALF = numeric((value) => value % 1 >= 0.5, 6.5);
const NEGATIVE = numeric((value) => value < 0, -7.5, -7);
const DEBT = numeric((value) => value < -1e6, -1_234_567);
const LARGE = numeric((value) => value > 1e6, 1_234_567);
const WORDY = text(/^\d+ \D/, '250 EUR');
const PADDED = text(/^\s.*\S.*\s$/, ' padded ');
const MIXED = text(/[A-Z].*[a-z]/, 'Mixed Case');
const LONG = text(/.{300}/s, 'A long text. '.repeat(24).trim());

/** A Sunday night that ends a year, and the early hours of a leap day. */
const MOMENTS = ['2034-12-31T23:45:50Z', '2032-02-29T03:05:07Z'].map((moment) => exactly(Date.parse(moment)));

const BY_BUILT_IN: [RegExp, Wanted[]][] = [
  [/^(toNumber|parseFloat|parseInt)$/, [FRACTION, NEGATIVE, WORDY]],
  [/^(round|floor|ceil|trunc|toFixed|formatNumber)$/, [FRACTION, HALF, NEGATIVE, LARGE]],
  [/^(abs|smaller|larger)$/, [NEGATIVE, LARGE, DEBT]],
  [/^trim/, [PADDED]],
  [/^(upper|lower)$/, [MIXED]],
  [/^(slice|substring)$/, [LONG]],
];

function isText(node: Expression): boolean {
  if (node.kind === 'arithmetic') return node.operator === '+' && (isText(node.right) || isText(node.left));
  return node.kind === 'template' || (node.kind === 'literal' && typeof node.value === 'string');
}

const swapCase = (value: string): string =>
  value === value.toUpperCase() ? value.toLowerCase() : value.toUpperCase();

/** Texts that are one slip away from a text. */
function nearMisses(value: string): string[] {
  const near = [swapCase(value), `x${value}`, `${value}x`, value + value.slice(-1), value.slice(0, -1)];
  return [...new Set(near)].filter((other) => other !== value && other !== '');
}

/** What each operand of a node, or the node itself, should be at some time. */
export function awkwardValues(node: Expression): [Expression, Wanted[]][] {
  if (node.kind === 'arithmetic' && !isText(node))
    return [node.left, node.right].map((side) => [side, [FRACTION, NEGATIVE]]);
  if (node.kind === 'convert' && (node.to.kind === 'number' || node.to.kind === 'integer'))
    return [[node.value, [FRACTION, NEGATIVE, WORDY]]];
  if (node.kind === 'equality') {
    const [side, other] = node.left.kind === 'literal' ? [node.right, node.left] : [node.left, node.right];
    const word = other.kind === 'literal' && typeof other.value === 'string' ? other.value : '';
    return swapCase(word) === word ? [] : [[side, [exactly(swapCase(word))]]];
  }
  if (node.kind !== 'builtIn') return [];
  if (node.name === 'now') return [[node, MOMENTS]];
  const known = BY_BUILT_IN.find(([names]) => names.test(node.name))?.[1];
  if (known) return node.args.slice(0, 2).map((arg) => [arg, known]);
  const [first] = node.args;
  const [fitting, ...more] = /^(match|startsWith|endsWith|includes|indexOf|replace|split)/.test(node.name)
    ? soughtTexts(node)
    : [];
  if (!first || !fitting) return [];
  const texts = /^(replace|split)/.test(node.name) ? more.slice(-1) : [...more, ...nearMisses(fitting)];
  return [[first, texts.map(exactly)]];
}

/** Values near one that came from outside, and values of other kinds that could stand in its place. */
export function neighbours(value: Value, sought: Value[], sizes: number[]): Value[] {
  if (Array.isArray(value)) {
    const sized = (size: number): Value[] =>
      Array.from({ length: size }, (_, at) => value[at % value.length] ?? `item${at}`);
    return [...[...sizes, 0, 1, 2, 7].map(sized), ...sought.map((item) => [...value, item]), value[0]];
  }
  const kinds: Value[] = [
    true,
    false,
    null,
    undefined,
    3,
    -2.5,
    2.5,
    'Rowan',
    '2031-03-04T09:30:00.000Z',
    [],
    {},
  ];
  if (typeof value !== 'string' && typeof value !== 'number')
    return [...kinds, [value ?? 'Rowan'], ...sizes.map((size) => Array(size).fill('Rowan'))];
  const [written, number] = [String(value), Number(value)];
  const numbers =
    written.trim() === '' || Number.isNaN(number)
      ? []
      : [number + 1, number - 1, number + 0.4, number - 0.4, number + 0.5, -number, number * 1000 + 1];
  const words = sought.filter((word) => typeof word === 'string');
  return [
    ...numbers,
    ...words.flatMap((word) => [word + written, written + word]),
    ...sizes.flatMap((size) => [
      written.padEnd(size, written.at(-1) ?? 'a').slice(0, size),
      written.padStart(size, written[0] ?? 'a').slice(-size),
      Array(size).fill(value),
    ]),
    ...nearMisses(written),
    ...[
      `${written} EUR`,
      ` ${written} `,
      `${written},5`,
      `0x${written}`,
      `${written}e2`,
      `${written} ${written} ${written}`,
    ],
    ...[0, '', [value], ...kinds],
  ];
}

/** Moments that differ from one in a single part: the minute, the hour, the day or the year. */
export function otherMoments(now: number): number[] {
  const run = (count: number, unit: number): number[] =>
    Array.from({ length: count }, (_, at) => now + (at + 1) * unit);
  return [
    ...run(59, 60_000),
    ...run(24, HOUR).map((moment) => now - (now % DAY) + (moment % DAY)),
    ...run(366, DAY),
    ...run(8, 365 * DAY),
    ...run(8, -365 * DAY),
  ];
}

const BY_COMPLAINT: [RegExp, Value[]][] = [
  [/zone/i, ['UTC']],
  [/date|time/i, ['2031-03-04T09:30:00.000Z', '2031-03-04', '09:30:00']],
  [/number|integer/i, [3, '3']],
  [/list/i, [[], ['Rowan'], [{}]]],
  [/member|record/i, [{}, [{}]]],
  [/text/i, ['Rowan']],
];

/** Values of the kind that an error's message speaks of. */
export function remedies(message: string): Value[] {
  return BY_COMPLAINT.find(([words]) => words.test(message))?.[1] ?? [];
}
