import { BotError, type Value } from '../value.ts';
import {
  asNumber,
  asText,
  type BuiltInFunction,
  checkSize,
  type Library,
  optionalNumber,
} from './function.ts';

type TextMethod = (text: string, first: Value, second: Value) => Value;

/** A function of a text, whose other arguments are converted as ECMAScript converts them. */
function onText(others: number, returns: BuiltInFunction['returns'], method: TextMethod): BuiltInFunction {
  return {
    parameters: ['text', ...Array<'unknown'>(others).fill('unknown')],
    returns,
    run: (args) => method(args[0] as string, args[1], args[2]),
  };
}

function padding(method: 'padStart' | 'padEnd'): BuiltInFunction {
  return onText(2, 'text', (text, width, fill) => {
    checkSize(asNumber(width));
    return text[method](asNumber(width), fill === undefined ? ' ' : asText(fill));
  });
}

function repeat(text: string, times: Value): string {
  const count = Math.trunc(asNumber(times));
  if (count < 0 || count === Infinity) throw new BotError('repeat needs a count of zero or more.');
  checkSize(text.length * count);
  return text.repeat(count);
}

function replaceAll(text: string, old: Value, replacement: Value): string {
  const [from, to] = [asText(old), asText(replacement)];
  // $` and $' copy the rest of the text at every match.
  checkSize(text.split(from).length * to.length * (/\$[`']/.test(to) ? text.length : 1));
  return text.replaceAll(from, to);
}

function encodeUri(value: Value): string {
  try {
    return encodeURIComponent(asText(value));
  } catch {
    throw new BotError('encodeUri cannot encode half of a character.');
  }
}

export const textFunctions = (): Library => ({
  trim: onText(0, 'text', (text) => text.trim()),
  trimStart: onText(0, 'text', (text) => text.trimStart()),
  trimEnd: onText(0, 'text', (text) => text.trimEnd()),
  upper: onText(0, 'text', (text) => text.toUpperCase()),
  lower: onText(0, 'text', (text) => text.toLowerCase()),
  startsWith: onText(1, 'boolean', (text, part) => text.startsWith(asText(part))),
  endsWith: onText(1, 'boolean', (text, part) => text.endsWith(asText(part))),
  substring: onText(2, 'text', (text, from, to) => text.substring(asNumber(from), optionalNumber(to))),
  charAt: onText(1, 'text', (text, index) => text.charAt(asNumber(index))),
  charCode: onText(1, 'number', (text, index) => text.charCodeAt(asNumber(index))),
  split: onText(1, 'list', (text, by) => (by === undefined ? [text] : text.split(asText(by)))),
  replace: onText(2, 'text', (text, old, replacement) => text.replace(asText(old), asText(replacement))),
  replaceAll: onText(2, 'text', replaceAll),
  padStart: padding('padStart'),
  padEnd: padding('padEnd'),
  repeat: { ...onText(1, 'text', repeat), mayFail: true },
  encodeUri: { parameters: ['unknown'], returns: 'text', mayFail: true, run: ([value]) => encodeUri(value) },
});
