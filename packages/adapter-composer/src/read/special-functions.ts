import {
  builtIn,
  type Expression,
  listOf,
  literal,
  literalText,
  recordOf,
  someExpression,
} from '@botferry/core/adapter';
import { ENCODING_NATIVES } from '../engines/encodings.ts';
import { all, any, equal, isPresent, native, orElse } from './forms.ts';
import { callHelper, callLibrary, withProperty } from './functions.ts';
import { asValue, dialogVariable, namespace } from './memory.ts';
import { inLocale, stringInLocale } from './number-formats.ts';
import { readPattern, spelt } from './patterns.ts';
import { type Dialog, type Scope, unsupported } from './reading.ts';
import { callComputedTemplate, callTemplate } from './templates.ts';
import { callTimeFunction } from './time-functions.ts';

const ONE_CHARACTER = /^(?:%[0-7][\dA-F]|%(?:C[2-9A-F]|D[\dA-F]|E[1-9A-CEF]%[89AB][\dA-F])%[89AB][\dA-F])$/i;

/** Functions that need a fixed argument, a statement, the dialog stack or the adapter's own code. */
export function callSpecial(name: string, args: Expression[], scope: Scope): Expression | undefined {
  const [first, second, third] = args;
  const last = literalText(args.at(-1));
  const time = callTimeFunction(name, args, scope);
  if (time) return time;
  switch (`${name}/${args.length}`) {
    case 'isMatch/2':
      return first && last !== undefined
        ? builtIn(
            'matches',
            orElse(first, literal('')),
            ...spelt(readPattern(last, '', scope.reading, scope.locate(0))),
          )
        : undefined;
    case 'setProperty/3':
    case 'addProperty/3':
    case 'removeProperty/2':
      return withProperty(args, scope);
    case 'replaceIgnoreCase/3': {
      const pattern = literalText(second);
      const [whole, part] = [first, third].map((value) => callHelper('asText', [value ?? literal()], scope));
      if (!whole || !part || !pattern) return undefined;
      const found = readPattern(pattern, 'gi', scope.reading, scope.locate(0));
      return builtIn('replacePattern', whole, ...spelt(found), part);
    }
    case 'formatNumber/2':
    case 'formatNumber/3':
      return inLocale(callHelper('fixedPoint', args.slice(0, 2), scope), third, scope);
    case 'string/2':
      return first && stringInLocale(first, second, scope);
    case 'expandText/1':
      if (!first || isPlainText(first)) return first;
      return native(name, args, {
        nearest: first,
        differs: 'The result leaves the text as it is, where Composer computes each ${…} in it once more.',
      });
    case 'hasPendingActions/0':
      scope.reading.facts.used.add('haspendingactions');
      return isPresent(dialogVariable(scope.reading, scope.dialog, '_busy', { implied: true }));
  }
  if (name === 'template' && literalText(first))
    return callTemplate(literalText(first) ?? '', args.slice(1), scope);
  if (name === 'template' && first) return callComputedTemplate(first, args.slice(1), scope);
  if (name === 'getProperty' && first && !second) return readComputedPath(first, scope);
  if (name === 'isDialogActive' || name === 'isActionActive') return isDialogActive(args, scope);
  if (name === 'merge' && first) return callHelper('merged', [listOf(args)], scope);
  // This is how an expression spells a character that it has no escape for.
  if (name === 'uriComponentToString' && last && ONE_CHARACTER.test(last))
    return literal(decodeURIComponent(last));
  if (Object.hasOwn(ENCODING_NATIVES, name) && args.length === 1) return native(name, args);
  if (/^(?:min|max|union|intersection)$/.test(name) && first && args.length > 2) {
    return args.reduce((left, right) => callLibrary(name, [left, right], scope) ?? left);
  }
  return undefined;
}

function readComputedPath(path: Expression, scope: Scope): Expression {
  const scopes = ['user', 'conversation', 'dialog', 'turn', 'settings'];
  const memory = recordOf(scopes.map((name) => [name, asValue(namespace(name), scope, scope.locate(0))]));
  return callHelper('valueAtPath', [memory, path], scope);
}

/** Text that is all the author's own, and holds nothing to expand. */
function isPlainText(value: Expression): boolean {
  return !someExpression(value, (node) => {
    const texts = node.kind === 'template' ? node.parts : node.kind === 'literal' ? [node.value] : [];
    const isForeign = ['variable', 'local', 'given', 'apply', 'native'].includes(node.kind);
    return isForeign || texts.some((part) => typeof part === 'string' && /[$\\]/.test(part));
  });
}

function callersOf(dialog: Dialog): Set<Dialog> {
  const found = new Set([dialog]);
  for (const { calls } of found) for (const { from } of calls) found.add(from);
  return found;
}

/** An action sees the dialogs that led to it. Only a trigger's condition also sees those that it is about to interrupt. */
function isDialogActive(ids: Expression[], scope: Scope): Expression {
  const { reading } = scope;
  for (const id of ids) reading.facts.used.add(`active ${literalText(id) ?? '*'}`);
  const dialogs = [...reading.dialogs.values()];
  const action = ids
    .flatMap((id) => literalText(id) ?? [])
    .find((id) => reading.facts.used.has(`action ${id}`) && !dialogs.some((dialog) => dialog.id === id));
  if (action)
    return unsupported(reading, scope.locate(0), `Whether the action ${action} is active is not modelled.`);
  const tests = (scope.inTrigger ? dialogs : [...callersOf(scope.dialog)]).map((dialog) => {
    const named = any(...ids.map((id) => equal(id, literal(dialog.id))));
    if (dialog.isRoot || dialog === scope.dialog || (named.kind === 'literal' && !named.value)) return named;
    return all(named, isPresent(dialogVariable(reading, dialog, '_active', { implied: true })));
  });
  return any(...tests);
}
