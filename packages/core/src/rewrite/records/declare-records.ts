/** Gives a record type to each untyped variable that the bot only uses by fixed keys, so that it can be spread over plain ones. */
import type { Bot, Variable } from '../../model/bot.ts';
import type { Expression } from '../../model/expression.ts';
import { remembered } from '../../model/maps.ts';
import { namer } from '../../model/namer.ts';
import type { RecordType } from '../../model/node.ts';
import { RULES } from '../../model/rules.ts';
import { sameTree } from '../../model/same-tree.ts';
import type { Statement } from '../../model/statement.ts';
import { mapOperands } from '../../model/walk-expression.ts';
import { visitBotExpressions, visitBotStatements } from '../../model/walk-statement.ts';
import { hasNativeLifetime } from '../lifetimes/short-lived.ts';
import { type Pass, UNKNOWN } from '../workshop.ts';

/** The keys of each variable. Nothing for one that is also used whole, other than by being emptied, made anew or tested. */
function keysOf(bot: Bot): Map<string, Set<string> | undefined> {
  const keys = new Map<string, Set<string> | undefined>();
  const note = (name: string, key: string): unknown => remembered(keys, name, () => new Set())?.add(key);
  const visit = (node: Expression): Expression => {
    const isNull = node.kind === 'equality' && sameTree(node.right, { kind: 'literal', value: null });
    const tested = isNull
      ? node.left
      : node.kind === 'truthy' && !RULES.truth[node.rule].emptyIsFalse && node.value;
    if (tested && tested.kind === 'variable') return node;
    if (node.kind === 'variable') keys.set(node.name, undefined);
    const key = node.kind === 'member' && node.key.kind === 'literal' ? node.key.value : undefined;
    if (node.kind !== 'member' || node.object.kind !== 'variable' || typeof key !== 'string')
      return mapOperands(node, visit);
    note(node.object.name, key);
    return node;
  };
  const made: [string, string[]][] = [];
  visitBotExpressions(bot, (root, use, owner) => {
    const node = owner as Statement;
    const isWhole = use === 'place' && root.kind === 'variable';
    if (isWhole && node.kind === 'set' && node.value.kind === 'record')
      made.push([root.name, node.value.fields.map(({ name }) => name)]);
    else if (!isWhole || node.kind !== 'clear') visit(root);
  });
  visitBotStatements(bot, (node) => {
    for (const { name } of (node.kind === 'callFlow' && node.arguments) || []) keys.set(name, undefined);
  });
  // A field that nothing else names would cost a variable for nothing.
  for (const [name, fields] of made)
    if (!fields.every((key) => keys.get(name)?.has(key))) keys.set(name, undefined);
  return keys;
}

export const declareRecords: Pass = (bot, { context }) => {
  const { variables: profile } = context.profile;
  const isOwn = (node: Variable): boolean =>
    node.type.kind === 'unknown' &&
    node.writers.join() === 'bot' &&
    !(node.initial ?? node.fallback ?? node.computed ?? node.bound ?? node.role ?? node.builtIn) &&
    (node.lifetime !== 'call' || !hasNativeLifetime(node, profile));
  if (!bot.variables.some(isOwn)) return bot;
  const [keys, fresh] = [keysOf(bot), namer(bot.records.map(({ name }) => name))];
  const records: RecordType[] = [];
  const variables = bot.variables.map((node): Variable => {
    const names = [...((isOwn(node) && keys.get(node.name)) || [])];
    // Two spellings may be one key.
    if (names.length === 0 || new Set(names.map((name) => name.toLowerCase())).size < names.length)
      return node;
    const record = fresh(node.name.replaceAll('.', '_'));
    records.push({ name: record, implied: true, fields: names.map((name) => ({ name, type: UNKNOWN })) });
    return { ...node, type: { kind: 'record', record } };
  });
  return records.length === 0 ? bot : { ...bot, variables, records: [...bot.records, ...records] };
};
