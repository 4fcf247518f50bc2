import { own } from '@botferry/core/adapter';
import { invalid, unsupported } from '../problem.ts';
import { type FxType, TEXT } from '../types.ts';
import { constant, fixedValue, type Term } from './reading.ts';

const byName = (names: string): Record<string, string> =>
  Object.fromEntries(names.split(' ').map((name) => [name, name]));

/** By their numbers. */
export const ERROR_KINDS =
  'None Sync MissingRequired CreatePermission EditPermissions DeletePermissions Conflict NotFound ConstraintViolated GeneratedValue ReadOnlyValue Validation Unknown Div0 BadLanguageCode BadRegex InvalidFunctionUsage FileNotFound AnalysisError ReadPermission NotSupported InsufficientMemory QuotaExceeded Network Numeric InvalidArgument Internal NotApplicable Timeout ServiceUnavailable InvalidJSON';

/** A pattern for a run of characters, with the names of one, of some and of any number of them. */
const runs = (one: string, many: string, pattern: string): Record<string, string> => ({
  [one]: pattern,
  [`Multiple${many}`]: `${pattern}+`,
  [`Optional${many}`]: `${pattern}*`,
});

const ENUMERATIONS: Record<string, () => Record<string, string | number>> = {
  DateTimeFormat: () =>
    byName(
      'LongDate LongDateTime LongDateTime24 LongTime LongTime24 ShortDate ShortDateTime ShortDateTime24 ShortTime ShortTime24 UTC',
    ),
  ErrorKind: () => ({
    ...Object.fromEntries(ERROR_KINDS.split(' ').map((name, index) => [name, index])),
    Custom: 1000,
  }),
  JSONFormat: () =>
    byName('Compact IndentFour IgnoreBinaryData IncludeBinaryData IgnoreUnsupportedTypes FlattenValueTables'),
  Match: () => ({
    Any: '.',
    Comma: ',',
    Hyphen: '-',
    LeftParen: '\\(',
    RightParen: '\\)',
    Period: '\\.',
    Tab: '\\t',
    Email: EMAIL,
    ...runs('Digit', 'Digits', '\\d'),
    ...runs('Letter', 'Letters', '\\p{L}'),
    ...runs('Space', 'Spaces', '\\s'),
    ...runs('NonSpace', 'NonSpaces', '\\S'),
  }),
  MatchOptions: () =>
    byName(
      'BeginsWith Complete Contains DotAll EndsWith FreeSpacing IgnoreCase Multiline NumberedSubMatches',
    ),
  SortOrder: () => ({ Ascending: 'ascending', Descending: 'descending' }),
  StartOfWeek: () => ({
    Sunday: 1,
    Monday: 2,
    MondayZero: 3,
    Tuesday: 12,
    Wednesday: 13,
    Thursday: 14,
    Friday: 15,
    Saturday: 16,
  }),
  TimeUnit: () =>
    Object.fromEntries(
      'Milliseconds Seconds Minutes Hours Days Months Quarters Years'
        .split(' ')
        .map((name) => [name, name.toLowerCase()]),
    ),
  TraceSeverity: () => ({ Information: 3, Warning: 1, Error: 0, Critical: -1 }),
};

const MAILBOX = String.raw`(?:[\{\}]|[^\s@<>,;:\\"\p{Pi}\p{Ps}\p{Pe}\p{Pf}])+`;
const LABEL = String.raw`(?:[\-_\xb7\u05f3\u05f4\u0f0b\u30fb]|[^\s\p{P}<=>+\|])+`;
const EMAIL = `(?:${MAILBOX}@(?:${LABEL}\\.)+${LABEL})`;

/** A numbered option prints as its name. */
export function optionName(set: string, value: unknown): string {
  const found = Object.entries(own(ENUMERATIONS, set)?.() ?? {}).find(([, held]) => held === value);
  return found?.[0] ?? unsupported(`printing a computed ${set}`);
}

const enumerationType = (set: string): FxType => ({
  kind: 'choice',
  set,
  numbered: /^(ErrorKind|StartOfWeek|TraceSeverity)$/.test(set),
});

export function enumerationValue(set: string, name: string): Term | undefined {
  const options = own(ENUMERATIONS, set)?.();
  if (!options) return undefined;
  const value = own(options, name) ?? invalid(`${set} has no option ${name}.`);
  return constant(set === 'Match' ? TEXT : enumerationType(set), value);
}

/** The argument, which must be an option of the enumeration. */
export function option(given: Term, set: string): Term {
  const { type } = given;
  if (type.kind === 'blank' || (type.kind === 'choice' && type.set === set)) return given;
  return invalid(`An option of ${set} is needed here.`);
}

/** The names of options that may be joined with `&`, as one text. */
export function fixedOptions(given: Term | undefined, set: string): string {
  const names = given && fixedValue(given.type.kind === 'text' ? given : option(given, set));
  return typeof names === 'string' || !given ? `${names ?? ''}` : invalid(`The ${set} must be fixed.`);
}
