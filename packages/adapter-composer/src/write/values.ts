import { type Expression, isOnly, type Json, Kind, mayBe, someExpression } from '@botferry/core';
import { printPart } from './conversions.ts';
import { orNull, printCode } from './expressions.ts';
import { isName, type Printer, quote } from './printer.ts';

// Expressions in the forms that Composer's properties and templates take.

/** A `value` property. */
export function printValue(value: Expression, printer: Printer, copies = false): Json {
  if (value.kind === 'literal') {
    const held = value.value;
    if (
      typeof held === 'number' ||
      typeof held === 'boolean' ||
      (typeof held === 'string' && /^[^=`$\\][^`$\\]*$/.test(held))
    )
      return held;
  }
  return `=${copies ? printCopy(value, printer) : printCode(value, printer)}`;
}

/** A `value` property for a key of a record. */
export function printField(value: Expression, printer: Printer, copies = false): Json {
  const printed = printValue(value, printer, copies);
  return typeof printed === 'string' && printed.startsWith('=')
    ? `=${orNull(printed.slice(1), value, printer)}`
    : printed;
}

/** Composer shares lists and records within a turn, so one that comes from memory is copied. */
export function printCopy(value: Expression, printer: Printer): string {
  const code = printCode(value, printer);
  const isStructure = (node: Expression): boolean => mayBe(printer.types.of(node), Kind.list | Kind.record);
  const shares =
    isStructure(value) && someExpression(value, (node) => node.kind === 'variable' && isStructure(node));
  return shares ? printer.calc.call('copy', code) : code;
}

/** A `property` path. It can hold only fixed keys and other paths, so `hold` stores any other key first. */
export function printPlace(place: Expression, printer: Printer, hold: (key: Expression) => string): string {
  if (place.kind === 'variable') return place.name;
  if (place.kind !== 'member') return printCode(place, printer);
  const owner = printPlace(place.object, printer, hold);
  const key = place.key.kind === 'literal' ? place.key.value : undefined;
  if (typeof key === 'string' && isName(key)) return `${owner}.${key}`;
  if (typeof key === 'number' || (typeof key === 'string' && /^[\w -]+$/.test(key)))
    return `${owner}[${typeof key === 'number' ? key : quote(key)}]`;
  return `${owner}[${place.key.kind === 'variable' ? place.key.name : hold(place.key)}]`;
}

function escapeLg(text: string): string {
  return text
    .replace(/[\\\n\r\t]/g, (char) => JSON.stringify(char).slice(1, -1))
    .replace(/`|\$(?=\{|$)/g, '\\$&');
}

/** The line of an LG template that says this text. */
export function printLgLine(text: Expression, printer: Printer): string {
  if (text.kind === 'localized') {
    const option = text.options.find(({ language }) => language === printer.language) ?? text.options[0];
    return option ? printLgLine(option.value, printer) : "${''}";
  }
  const embed = (value: Expression, code: string): string =>
    // LG would print a null, and take a record for an activity.
    `\${${isOnly(printer.types.of(value), Kind.text | Kind.finite | Kind.boolean) || (/^[\w.]+$/.test(code) && !mayBe(printer.types.of(value), Kind.record | Kind.notFinite) && code !== 'null') ? code : `concat('', ${code})`}}`;
  let line: string;
  if (text.kind === 'literal' && typeof text.value === 'string') line = escapeLg(text.value);
  else if (text.kind === 'template')
    line = text.parts
      .map((part) =>
        typeof part === 'string' ? escapeLg(part) : embed(part, printPart(part, text.rule, printer)),
      )
      .join('');
  else line = embed(text, printCode(text, printer));
  return /^\s*(?:$|(?:if|else\s*if|else|switch|case|default)\s*:)/i.test(line) ? `\${''}${line}` : line;
}
