import { builtIn, type Expression, literal } from '@botferry/core/adapter';
import type { AnyNode } from 'acorn';
import { childrenOf, someNode } from '../syntax/parse.ts';
import { holdsDate, isDate, liftNumeric, localZone, momentOf } from './dates.ts';
import { lift } from './expression.ts';
import { constantValue, type Piece, unliftable } from './piece.ts';
import { fixedKey, freePath, kindIn } from './references.ts';

/* `toLocaleString` and its kin. The built-ins keep the method's name, so that it can be printed again. */

const isLiteral = (node: AnyNode): boolean =>
  node.type === 'Literal' ||
  (node.type === 'ObjectExpression' &&
    node.properties.every((one) => one.type === 'Property' && !one.computed && one.value.type === 'Literal'));

const TAKES_SETTINGS = /^(toLocale\w+|NumberFormat|DateTimeFormat)$/;

/** Whether a constant is only ever handed to formats, so that nothing can change it. */
function isOnlySetting(piece: Piece, node: AnyNode): boolean {
  const uses = new Set<AnyNode>(node.type === 'Identifier' ? piece.scopes.of.get(node)?.uses.slice(1) : []);
  someNode(piece.root, (call) => {
    const callee = 'callee' in call ? call.callee : undefined;
    if (callee?.type === 'MemberExpression' && TAKES_SETTINGS.test(fixedKey(callee) ?? ''))
      for (const argument of childrenOf(call)) uses.delete(argument);
    return false;
  });
  return uses.size === 0;
}

/** The locale and the options. Options in a constant are written out, since other targets need to see them. */
function liftSettings(piece: Piece, [locale, options, more]: AnyNode[]): [Expression, Expression] {
  if (more) unliftable('a format is given more than a locale and options');
  const constant = options && constantValue(piece, options);
  const written = constant && isLiteral(constant) && isOnlySetting(piece, options) ? constant : options;
  return [locale ? lift(piece, locale) : literal(), written ? lift(piece, written) : literal()];
}

function localeDate(
  time: Expression,
  method: string,
  [locale, options]: [Expression, Expression],
): Expression {
  const namesZone = options.kind === 'record' && options.fields.some(({ name }) => name === 'timeZone');
  return builtIn('localeDate', time, literal(method), locale, options, namesZone ? literal() : localZone());
}

/** The making of a number's or a date's format, with or without `new`. */
function formatOf(piece: Piece, node: AnyNode): { dates: boolean; settings: AnyNode[] } | undefined {
  if (node.type !== 'NewExpression' && node.type !== 'CallExpression') return undefined;
  const name = freePath(piece, node.callee)?.join('.');
  if (name !== 'Intl.NumberFormat' && name !== 'Intl.DateTimeFormat') return undefined;
  return { dates: name === 'Intl.DateTimeFormat', settings: node.arguments };
}

/** A format with fixed settings in a constant, which each use makes anew. */
export function isFixedFormat(piece: Piece, node: AnyNode): boolean {
  return !!formatOf(piece, node)?.settings.every(isLiteral);
}

/** `Intl.DateTimeFormat().resolvedOptions().timeZone`. */
export function asksForZone(piece: Piece, node: AnyNode): boolean {
  const call = node.type === 'MemberExpression' && fixedKey(node) === 'timeZone' ? node.object : undefined;
  const callee = call?.type === 'CallExpression' ? call.callee : undefined;
  if (callee?.type !== 'MemberExpression' || fixedKey(callee) !== 'resolvedOptions') return false;
  const format = formatOf(piece, callee.object);
  return !!format?.dates && format.settings.length === 0;
}

function liftFormat(piece: Piece, object: AnyNode, [value]: AnyNode[]): Expression | undefined {
  const constant = constantValue(piece, object);
  const format = formatOf(piece, constant && isFixedFormat(piece, constant) ? constant : object);
  if (!format) return undefined;
  const settings = liftSettings(piece, format.settings);
  const subject = value ? liftNumeric(piece, value) : format.dates ? builtIn('now') : literal();
  if (!format.dates) return builtIn('localeNumber', subject, literal('format'), ...settings);
  if (value && !isDate(piece, value) && kindIn(piece, subject) !== 'number')
    unliftable('what is formatted may be no date');
  return localeDate(subject, 'format', settings);
}

export function liftLocaleCall(
  piece: Piece,
  method: string,
  object: AnyNode,
  nodes: AnyNode[],
): Expression | undefined {
  if (method === 'format') return liftFormat(piece, object, nodes);
  if (!/^toLocale((Date|Time)?String|(Upper|Lower)Case)$/.test(method)) return undefined;
  if (isDate(piece, object) && method.endsWith('String'))
    return localeDate(liftNumeric(piece, object), method, liftSettings(piece, nodes));
  const value = lift(piece, object);
  const settings = liftSettings(piece, nodes);
  if (method.endsWith('Case')) return builtIn('localeCase', value, literal(method), settings[0]);
  if (holdsDate(piece, value)) return localeDate(momentOf(piece, value), method, settings);
  return method === 'toLocaleString'
    ? builtIn('localeNumber', value, literal(method), ...settings)
    : undefined;
}
