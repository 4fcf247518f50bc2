import {
  type Assign,
  type BuiltIn,
  type Expression,
  evidentKind,
  literalText,
  mapOwnExpressions,
  type Statement,
  visitExpression,
  visitStatements,
} from '@botferry/core/adapter';
import { isUnset } from '../forms.ts';
import { helper } from '../lower/lower.ts';
import { DATE_PARTS } from '../methods.ts';
import { type Code, Level, type Output, tight } from './code.ts';
import { print, printArguments, printObject } from './expression.ts';
import { exposedLocals } from './locals.ts';

/* The model's moments as JavaScript's dates, in the words that an author uses. */

const callOf = (node: Expression | undefined, name: string): BuiltIn | undefined =>
  node?.kind === 'builtIn' && node.name === name ? node : undefined;

/** The first argument of a call of `name` in the bot's own zone. */
function inLocalZone(node: Expression | undefined, name: string): Expression | undefined {
  const [first, zone] = callOf(node, name)?.args ?? [];
  return callOf(zone, 'timeZone') && first;
}

const MAKES_MOMENT = /^(now|parseDate|momentOf\w*|fromWallClock|withDateParts)$/;
const TAKES_MOMENT = /^(isoDate|dateJson|datePart|wallClock|minutesBehind|withDateParts|localeDate)$/;

/** The locals of a body that only ever hold a moment, and are worth holding as a Date. */
export function dateLocals(block: Statement[], given: string[]): Set<string> {
  const [used, unfit] = [new Set<string>(), new Set(given)];
  const noteUse = (node: Expression): void => {
    const [first] = node.kind === 'builtIn' && TAKES_MOMENT.test(node.name) ? node.args : [];
    if (first?.kind === 'local') used.add(first.name);
    if (node.kind === 'over') unfit.add(node.item);
    for (const { value } of node.kind === 'script' ? node.bindings : [])
      if (value.kind === 'local') unfit.add(value.name);
  };
  visitStatements(block, (node) => {
    const isMoment =
      node.kind === 'set' && node.value.kind === 'builtIn' && MAKES_MOMENT.test(node.value.name);
    if ('target' in node && node.target?.kind === 'local' && !isMoment) unfit.add(node.target.name);
    if (node.kind === 'each') unfit.add(node.item).add(node.index ?? '');
    mapOwnExpressions(node, (root) => {
      visitExpression(root, noteUse);
      return root;
    });
  });
  const exposed = used.size > 0 ? exposedLocals(block) : used;
  return new Set([...used].filter((name) => !unfit.has(name) && !exposed.has(name)));
}

const isDateLocal = (output: Output, node: Expression | undefined): node is Expression & { kind: 'local' } =>
  node?.kind === 'local' && output.body.dates.has(node.name);

function setterOf(node: Expression): { date: Expression; method: string; args: Expression[] } | undefined {
  const local = inLocalZone(node, 'fromWallClock');
  const [time, part, ...args] = callOf(local ?? node, 'withDateParts')?.args ?? [];
  const date = local ? inLocalZone(time, 'wallClock') : time;
  const word = DATE_PARTS.find(([, meaning]) => meaning === literalText(part))?.[0];
  return date && word ? { date, method: `set${local ? '' : 'UTC'}${word}`, args } : undefined;
}

/** The arguments of `new Date` for a moment, if it has a form of its own. */
function dateArguments(output: Output, time: Expression): string | undefined {
  if (callOf(time, 'now')) return '';
  const parts = callOf(inLocalZone(time, 'fromWallClock'), 'makeDate')?.args;
  if (parts) {
    const isDefault = (part: Expression, index: number): boolean =>
      index > 2 && part.kind === 'literal' && part.value === 0;
    const count = parts.findLastIndex((part, index) => !isDefault(part, index)) + 1;
    return parts
      .slice(0, count)
      .map((part) => print(output, part))
      .join(', ');
  }
  const [parsed] = callOf(time, 'parseDate')?.args ?? [];
  if (isDateLocal(output, parsed)) return output.body.localName(parsed.name);
  const isSafe = parsed && (evidentKind(parsed) === 'number' || callOf(parsed, 'isoDate'));
  const given = isSafe ? parsed : (inLocalZone(time, 'momentOf') ?? inLocalZone(time, 'momentOfIso'));
  return given && print(output, given);
}

function newDate(output: Output, time: Expression): string {
  const held = isDateLocal(output, time) ? output.body.localName(time.name) : undefined;
  return `new Date(${held ?? dateArguments(output, time) ?? print(output, time)})`;
}

const printDate = (output: Output, time: Expression): string =>
  isDateLocal(output, time) ? output.body.localName(time.name) : newDate(output, time);

const printAll = (output: Output, args: Expression[]): string =>
  args.map((one) => print(output, one)).join(', ');

/** The assignment of a local that holds a Date. */
export function printDateUpdate(output: Output, { target, value }: Assign): string | undefined {
  if (!isDateLocal(output, target)) return undefined;
  const name = output.body.localName(target.name);
  const setter = setterOf(value);
  return setter?.date.kind === 'local' && setter.date.name === target.name
    ? `${name}.${setter.method}(${printAll(output, setter.args)})`
    : `${name} = ${newDate(output, value)}`;
}

function printLocale(output: Output, { name, args }: BuiltIn): string | undefined {
  const [
    value = { kind: 'literal' },
    written,
    locale = { kind: 'literal' },
    options = { kind: 'literal' },
    zone,
  ] = args;
  const method = literalText(written);
  const isLocal = isUnset(zone) || callOf(zone, 'timeZone');
  if (!method || !/^\w+$/.test(method)) return undefined;
  if (zone && !isLocal) {
    // Another platform's code names its zone, which JavaScript takes as an option.
    const fields = options.kind === 'record' ? options.fields : isUnset(options) ? [] : undefined;
    if (!fields) return undefined;
    const zoned: Expression = { kind: 'record', fields: [{ name: 'timeZone', value: zone }, ...fields] };
    return printLocale(output, {
      kind: 'builtIn',
      name,
      args: [value, written as Expression, locale, zoned],
    });
  }
  const subject = name === 'localeDate' ? printDate(output, value) : undefined;
  const settings = printArguments(output, [locale, options]);
  if (method !== 'format') return `${subject ?? printObject(output, value)}.${method}(${settings})`;
  return `new Intl.${subject ? 'DateTime' : 'Number'}Format(${settings}).format(${subject ?? print(output, value)})`;
}

/** Gives nothing for what JavaScript has no words of its own for, or another expression to print instead. */
export function printTimeOrLocale(output: Output, node: Expression): Code | Expression | undefined {
  if (isDateLocal(output, node)) return tight(`${output.body.localName(node.name)}.getTime()`);
  if (node.kind !== 'builtIn') return undefined;
  const { name, args } = node;
  const [first = { kind: 'literal' }, second = { kind: 'literal' }] = args;
  const method = (date: Expression, call: string): Code => tight(`${printDate(output, date)}.${call}()`);
  if (name.startsWith('locale')) {
    const text = printLocale(output, node);
    return text === undefined ? undefined : tight(text);
  }
  const setter = setterOf(node);
  if (setter)
    return tight(`${newDate(output, setter.date)}.${setter.method}(${printAll(output, setter.args)})`);
  if (name !== 'now' && dateArguments(output, node) !== undefined) return method(node, 'getTime');
  switch (name) {
    case 'parseDate':
      return helper('isoMoment', first);
    case 'isoDate':
      return method(first, 'toISOString');
    case 'dateJson':
      return method(first, 'toJSON');
    case 'minutesBehind':
      return callOf(second, 'timeZone') && method(first, 'getTimezoneOffset');
    case 'zoneOffset':
      if (!callOf(second, 'timeZone')) return helper('zoneOffset', first, second);
      return { text: `${method(first, 'getTimezoneOffset').text} * -60000`, level: Level.product };
    case 'timeZone':
      return tight('Intl.DateTimeFormat().resolvedOptions().timeZone');
    case 'datePart': {
      const word = DATE_PARTS.find(([, meaning]) => meaning === literalText(second))?.[0];
      const local = inLocalZone(first, 'wallClock');
      return word && method(local ?? first, `get${local ? '' : 'UTC'}${word}`);
    }
    default:
      return undefined;
  }
}
