import type { Rewrite } from '../../convert/context.ts';
import type { Binding, Variable } from '../../model/bot.ts';
import { assign, literal, variable } from '../../model/build.ts';
import { mapShared, withChanges } from '../../model/walk-expression.ts';
import { closeDraft, copyOf, introduce, openDraft, serving, when } from '../draft.ts';
import { onTrigger } from './moments.ts';

export const lowerBindings: Rewrite = (bot, context) => {
  const { sources, boundPaths, boundRead } = context.profile.variables;
  if (context.samePlatform) return bot;
  const isNative = ({ path, read }: Binding): boolean =>
    sources.includes('bound') && read === (boundRead ?? read) && new RegExp(boundPaths ?? '').test(path);
  const variables = mapShared(bot.variables, (node): Variable => {
    const { bound } = node;
    if (!bound || isNative(bound)) return node;
    context.correspondence.host.push({ source: { binding: bound }, target: { variable: [node.name] } });
    return {
      ...node,
      bound: undefined,
      initial: undefined,
      writers: [...new Set([...node.writers, 'host' as const])],
    };
  });
  return withChanges(bot, { variables });
};

export const lowerRequired: Rewrite = (bot, context) => {
  const required = bot.variables.filter((node) => node.required);
  if (required.length === 0 || context.profile.variables.required) return bot;
  const draft = openDraft(context);
  const { forms } = draft;
  const checks = required.map((node) => {
    const message = literal(`The conversation cannot start: the host did not supply ${node.name}.`);
    return when(forms.isAbsent(variable(node.name)), [{ ...serving(node), kind: 'fail', message }]);
  });
  const variables = bot.variables.map((node) => (node.required ? { ...node, required: undefined } : node));
  const started = introduce(
    draft,
    'started',
    { kind: 'boolean' },
    { description: 'Set once the host has supplied all that it must' },
  );
  const once = when(forms.isAbsent(started), [
    ...checks,
    assign(copyOf(started), literal(true), { implied: true }),
  ]);
  return onTrigger(closeDraft({ ...bot, variables }, draft), ['greeting', 'message', 'intent'], [once]);
};
