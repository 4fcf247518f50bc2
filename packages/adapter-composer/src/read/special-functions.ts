import { builtIn, type Expression, literal } from '@botferry/core';
import { any, isPresent, orElse, record } from './forms.ts';
import { callHelper, callLibrary, withProperty } from './functions.ts';
import { asValue, dialogVariable, namespace } from './memory.ts';
import type { Scope } from './reading.ts';
import { callComputedTemplate, callTemplate } from './templates.ts';

const TIMESTAMP_FORMATTERS =
  /^(?:utcNow|formatDateTime|formatTicks|formatEpoch|startOfDay|startOfHour|add(?:Days|Hours|Minutes|Seconds))$/;

const textOf = (value: Expression | undefined): string | undefined =>
  value?.kind === 'literal' && typeof value.value === 'string' ? value.value : undefined;

export function native(name: string, args: Expression[], nearest?: Expression): Expression {
  return { kind: 'native', name, args, nearest };
}

/** The model's patterns have no named groups: this gives the pattern without the names, and the number of each. */
export function numberGroups(pattern: string): { source: string; groups: Map<string, number> } {
  const groups = new Map<string, number>();
  let count = 0;
  const source = pattern.replace(
    /\\k<(\w+)>|\\.|\[(?:\\.|[^\]\\])*\]|\(\?<(\w+)>|\((?!\?)/g,
    (token, reference, name) => {
      if (reference) return `\\${groups.get(reference)}`;
      if (!token.startsWith('(')) return token;
      count++;
      if (name) groups.set(name, count);
      return '(';
    },
  );
  return { source, groups };
}

/** Composer writes a pattern's flags in front of it. */
export function splitPattern(pattern: string): [Expression, Expression] {
  const [prefix = '', flags = ''] = /^\(\?([ims]+)\)/.exec(pattern) ?? [];
  return [literal(numberGroups(pattern.slice(prefix.length)).source), literal(flags)];
}

/** Functions that need a fixed argument, a statement, the dialog stack or the adapter's own code. */
export function callSpecial(name: string, args: Expression[], scope: Scope): Expression | undefined {
  const [first, second] = args;
  const last = textOf(args.at(-1));
  if (TIMESTAMP_FORMATTERS.test(name) && last !== undefined) {
    const timestamp = callLibrary(name, args.slice(0, -1), scope);
    return timestamp && builtIn('formatDate', timestamp, literal(last));
  }
  switch (`${name}/${args.length}`) {
    case 'isMatch/2':
      return first && last !== undefined
        ? builtIn('matches', orElse(first, literal('')), ...splitPattern(last))
        : undefined;
    case 'setProperty/3':
    case 'addProperty/3':
    case 'removeProperty/2':
      return withProperty(args, scope);
    case 'formatNumber/2':
    case 'formatNumber/3': {
      const digits =
        second?.kind === 'literal' && typeof second.value === 'number'
          ? Math.min(Math.max(second.value, 0), 20)
          : undefined;
      const pattern =
        digits === undefined ? undefined : literal(`#,#0${digits ? '.' : ''}${'0'.repeat(digits)}`);
      return native(name, args, first && pattern && builtIn('formatNumber', first, pattern));
    }
    case 'expandText/1':
      return native(name, args, first);
    case 'convertFromUTC/2':
      return native(name, args);
    case 'convertFromUTC/3':
      return last === undefined
        ? undefined
        : builtIn('formatDate', native(name, args.slice(0, 2)), literal(last));
    case 'hasPendingActions/0':
      scope.reading.facts.used.add('haspendingactions');
      return isPresent(dialogVariable(scope.reading, scope.dialog, '_busy', { implied: true }));
  }
  if (name === 'template' && textOf(first)) return callTemplate(textOf(first) ?? '', args.slice(1), scope);
  if (name === 'template' && first) return callComputedTemplate(first, args.slice(1), scope);
  if (name === 'getProperty' && first && !second) return readComputedPath(first, scope);
  if (name === 'isDialogActive') return isDialogActive(args.map(textOf), scope);
  if (/^(?:min|max|union|intersection)$/.test(name) && first && args.length > 2) {
    return args.reduce((left, right) => callLibrary(name, [left, right], scope) ?? left);
  }
  return undefined;
}

function readComputedPath(path: Expression, scope: Scope): Expression {
  const scopes = ['user', 'conversation', 'dialog', 'turn', 'settings'];
  const memory = record(scopes.map((name) => [name, asValue(namespace(name), scope, scope.locate(0))]));
  return callHelper('valueAtPath', [memory, path], scope);
}

function isDialogActive(ids: (string | undefined)[], { reading }: Scope): Expression | undefined {
  if (ids.includes(undefined)) return undefined;
  const tests = [...reading.dialogs.values()]
    .filter((dialog) => ids.includes(dialog.id))
    .map((dialog) => {
      reading.facts.used.add(`active ${dialog.name}`);
      return dialog.isRoot
        ? literal(true)
        : isPresent(dialogVariable(reading, dialog, '_active', { implied: true }));
    });
  return any(...tests);
}
