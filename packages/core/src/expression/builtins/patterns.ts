import { BotError, type Value } from '../value.ts';
import { asText, type BuiltInFunction, checkSize, type Library, remembering } from './function.ts';
import { compilePattern, type Finder, type Found } from './match-pattern.ts';

let finderFor: ((flagsAndPattern: string) => Finder | undefined) | undefined;

function find([text, pattern, flags]: Value[], limit: number): Found[] {
  finderFor ??= remembering((key) =>
    compilePattern(key.slice(key.indexOf('/') + 1), key.slice(0, key.indexOf('/'))),
  );
  const finder = finderFor(`${flags}/${pattern}`);
  if (!finder) throw new BotError('That regular expression is faulty or not supported.');
  return finder(text as string, limit);
}

const isGlobal = (args: Value[]): boolean => (args[2] as string).includes('g');

function match(args: Value[]): Value {
  if (!isGlobal(args)) return find(args, 1)[0]?.groups ?? null;
  const all = find(args, Infinity).map((found) => found.groups[0]);
  return all.length > 0 ? all : null;
}

/** Fills in `$1`, `$&` and the like. */
function substitute(replacement: string, text: string, { start, end, groups }: Found): string {
  return replacement.replace(/\$(?:([$&`'])|(\d)(\d?))/g, (whole, sign, tens, units) => {
    if (sign === '`') return text.slice(0, start);
    if (sign === "'") return text.slice(end);
    if (sign) return sign === '$' ? '$' : text.slice(start, end);
    const short = Number(tens + units) >= groups.length;
    const index = Number(short ? tens : tens + units);
    return index > 0 && index < groups.length ? (groups[index] ?? '') + (short ? units : '') : whole;
  });
}

function replacePattern(args: Value[]): string {
  const text = args[0] as string;
  const replacement = asText(args[3]);
  let result = '';
  let from = 0;
  for (const found of find(args, isGlobal(args) ? Infinity : 1)) {
    result += text.slice(from, found.start) + substitute(replacement, text, found);
    checkSize(result.length);
    from = found.end;
  }
  return result + text.slice(from);
}

function splitPattern(args: Value[]): Value[] {
  const text = args[0] as string;
  const all = find(args, Infinity);
  if (text === '') return all.length > 0 ? [] : [''];
  const parts: Value[] = [];
  let from = 0;
  for (const { start, end, groups } of all) {
    if (end === from || start === text.length) continue;
    parts.push(text.slice(from, start), ...groups.slice(1));
    from = end;
  }
  parts.push(text.slice(from));
  return parts;
}

function onPattern(returns: BuiltInFunction['returns'], run: (args: Value[]) => Value): BuiltInFunction {
  return { parameters: ['text', 'text', 'text'], returns, run };
}

/** Each takes a text, a pattern and its flags. */
export const patternFunctions = (): Library => ({
  matches: onPattern('boolean', (args) => find(args, 1).length > 0),
  match: { ...onPattern('list', match), nullable: true },
  splitPattern: onPattern('list', splitPattern),
  replacePattern: { parameters: ['text', 'text', 'text', 'unknown'], returns: 'text', run: replacePattern },
});
