/** A project that names .NET as its runtime is read with .NET's meaning. Each of these was seen on a build of it. */
import { BLANK_PRINT, type Expression, type PrintRule } from '@botferry/core/adapter';
import type { Syntax } from '../syntax/expression.ts';
import type { Definition } from './library.ts';
import { type Scope, warn } from './reading.ts';

const parsing = (pattern: string, value: string): string =>
  `if(core.matches(a, '^\\\\s*[-+]?${pattern}\\\\s*$', ''), ${value}, core.fail('The text is not in the expected form.'))`;

/** In place of the library's functions and helpers of the same name, and helpers of their own. */
export const defineDotnetLibrary = (): Map<string, Definition | string> =>
  new Map(
    Object.entries({
      'round/1': { body: 'halfToEven(number(a))', number: true },
      'round/2': {
        body: "if(whole(b) >= 0 && b <= 15, core.divide(halfToEven(a * 10 ^ b), 10 ^ b), core.fail('Expected from 0 to 15 digits.'))",
        number: true,
      },
      'int/1': {
        body: `if(isString(a), ${parsing('[0-9]+', 'core.toNumber(a)')}, halfToEven(float(a)))`,
        number: true,
      },
      'float/1': {
        body: `if(isString(a), ${parsing('(?:[0-9][0-9,]*[.]?[0-9]*|[.][0-9]+)(?:[eE][-+]?[0-9]+)?', "core.toNumber(replace(a, ',', ''))")}, if(isBoolean(a), if(a, 1, 0), number(a ?? 0)))`,
        number: true,
      },
      'string/1': { body: "`${a ?? 'null'}`", safe: 'true' },
      'grouped/1': { body: '`${a}`', safe: 'true' },
      'fixedPoint/2':
        "core.replace(signed(halfToEven(number(a) * 10 ^ whole(b)), core.split(core.toFixed(core.divide(core.abs(halfToEven(a * 10 ^ b)), 10 ^ b), b), '.')), '−', '-')",
      'empty/1': { body: "a == null || a == '' || isArray(a) && core.length(a) == 0", safe: 'true' },
      'join/2': { body: 'core.join(foreach(list(a), item, printed(item)), b)', safe: 'isArray(a)' },
      'concatenate/2': {
        body: 'if(a == null && b == null, undefined, if(isArray(a ?? []) && isArray(b ?? []), core.concat(a ?? [], b ?? []), `${printed(a)}${printed(b)}`))',
        safe: 'true',
      },
      'substring/3':
        "if(a == null, '', if(whole(b) >= 0 && whole(c) >= 0 && b < length(a) && b + c <= length(a), core.substring(a, b, b + c), core.fail('The range lies outside the text.')))",
      'sortBy/1': 'sortedBy(a, a)',
      'uriComponent/1': [..."!'()*"].reduce(
        (inner, mark) =>
          `core.replaceAll(${inner}, "${mark}", '%${mark.charCodeAt(0).toString(16).toUpperCase()}')`,
        "core.encodeUri(if(isString(a), a, core.fail('Expected text.')))",
      ),
    }),
  );

export const defineDotnetHelpers = (): [string, Definition | string][] =>
  Object.entries({
    'halfToEven/1': {
      body: 'if(a - core.floor(a) == 0.5, 2 * core.round(core.divide(a, 2)), core.round(a))',
      number: true,
    },
    'printed/1': { body: "if(isBoolean(a), if(a, 'True', 'False'), a)", safe: 'true' },
    'towardZero/2': {
      body: 'if(isInteger(a) && isInteger(b) && a * b < 0, 0 - (0 - a) / b, a / b)',
      number: true,
    },
    'quotient/2': {
      body: "if(number(b) == 0, core.fail('Cannot divide by 0.'), core.divide(number(a), b))",
      number: true,
    },
  });

export const onDotnet = ({ reading }: Scope): boolean => reading.project.onDotnet;

const DOTNET_PRINT: PrintRule = { ...BLANK_PRINT, true: 'True', false: 'False' };

/** How `concat` and a text in backticks print their parts. */
export const joiningRule = (scope: Scope): PrintRule =>
  onDotnet(scope) && !scope.trusted ? DOTNET_PRINT : BLANK_PRINT;

const GIVES_DOUBLE = /^(?:float|round|floor|ceiling|abs|sqrt|average|exp|\^)$/;
const PASSES_ON = /^(?:[-+*/]|add|sub|mul|div)$/;

/** Whether .NET evidently holds the value as a double, which divides without a rest even if it is whole. */
export function isDouble(tree: Syntax): boolean {
  if (tree.kind === 'constant') return tree.hasPoint === true;
  return (
    tree.kind === 'call' &&
    (GIVES_DOUBLE.test(tree.name) || (PASSES_ON.test(tree.name) && tree.args.some(isDouble)))
  );
}

export const isWhole = (tree: Syntax): boolean =>
  tree.kind === 'constant' || (tree.kind === 'call' && /^(?:int|count|length)$/.test(tree.name));

const isWritten = (value: Expression): boolean =>
  value.kind === 'template' ||
  (value.kind === 'literal' && typeof value.value === 'string' && /\p{L}{2}|^\p{L}$/u.test(value.value));

const hasDecimalComma = (language: string): boolean =>
  /^[a-z]{2}\b/i.test(language) && (0.5).toLocaleString(language.slice(0, 2)).includes(',');

/** What each kind of call does by the user's locale, and the languages in which that shows. */
const BY_LOCALE: [names: RegExp, shows: (language: string) => boolean, cause: string][] = [
  [/^(?:string|formatNumber)$/, hasDecimalComma, 'prints a fraction with a comma'],
  [/^to(?:Lower|Upper)$/, (language) => /^(?:tr|az)\b/i.test(language), 'pairs i with İ, and ı with I'],
  [/^toUpper$/, (language) => /^de\b/i.test(language), 'leaves ß as it is'],
];

/** What .NET does by the user's locale, or by how a number was stored, no run can follow. */
export function noteCall(name: string, args: Expression[], isEvident: boolean, scope: Scope): void {
  for (const [names, shows, cause] of BY_LOCALE) {
    const language = names.test(name) && scope.reading.bot.languages.find(shows);
    if (language)
      noteDifference(
        scope,
        `For a user whose locale is ${language}, .NET's ${name} ${cause}. Botferry may not.`,
        'Check this in that language.',
      );
  }
  if (name === 'bool' && args[0]?.kind !== 'literal')
    noteDifference(
      scope,
      ".NET's bool takes a 0 that was stored for true, and Botferry for false.",
      'Compare the value with 0 instead.',
    );
  if (/^sortBy/.test(name) || (/^[<>]=?$/.test(name) && args.some(isWritten)))
    noteDifference(
      scope,
      ".NET orders text as the user's locale does, and Botferry by its codes.",
      'Check this with capitals and accents.',
    );
  if (name === '/' && !isEvident)
    noteDifference(
      scope,
      '.NET keeps the rest of this division if a number was stored as a double, such as 7.0. Botferry takes 7.0 for 7.',
      'Put `float` or `int` around the operands to say which is meant.',
    );
}

export const noteDifference = (scope: Scope, cause: string, remedy: string): void =>
  warn(scope.reading, 'run-differs', scope.locate(0), cause, remedy);

/** The standard formats, as in en-US. */
export const STANDARD_FORMATS = new Map(
  Object.entries({
    d: 'M/d/yyyy',
    D: 'dddd, MMMM d, yyyy',
    t: 'h:mm tt',
    T: 'h:mm:ss tt',
    g: 'M/d/yyyy h:mm tt',
    G: 'M/d/yyyy h:mm:ss tt',
    f: 'dddd, MMMM d, yyyy h:mm tt',
    F: 'dddd, MMMM d, yyyy h:mm:ss tt',
    m: 'MMMM d',
    M: 'MMMM d',
    y: 'MMMM yyyy',
    Y: 'MMMM yyyy',
    s: "yyyy-MM-dd'T'HH:mm:ss",
    u: "yyyy-MM-dd HH:mm:ss'Z'",
    r: "ddd, dd MMM yyyy HH:mm:ss 'GMT'",
    R: "ddd, dd MMM yyyy HH:mm:ss 'GMT'",
  }),
);
