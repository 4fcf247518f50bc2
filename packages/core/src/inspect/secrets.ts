import { visitJson } from '../mapping/export-data.ts';
import type { Bot } from '../model/bot.ts';
import { rootOf } from '../model/build.ts';
import type { Expression } from '../model/expression.ts';
import type { Json } from '../model/node.ts';
import { visitExpression } from '../model/walk-expression.ts';
import { visitBotExpressions, visitBotStatements } from '../model/walk-statement.ts';

/** Shorter values, such as 0 or "no", give nothing away, and hiding them would blot out the page. */
const SHORTEST_SECRET = 3;

/** The fixed values that the bot's own text stores in, or compares with, what is sensitive or masked. */
export function secretsOf(bot: Bot): string[] {
  const variables = bot.variables.filter(
    ({ sensitive, substitute }) => sensitive || substitute !== undefined,
  );
  const fields = new Set(
    bot.records.flatMap((record) =>
      record.fields.filter(({ sensitive }) => sensitive).map(({ name }) => name),
    ),
  );
  if (variables.length === 0 && fields.size === 0) return [];
  const names = new Set(variables.map(({ name }) => name));
  const secrets = new Set<string>();
  const addValue = (root: Json | undefined): void =>
    visitJson(root ?? null, (value) => {
      if (typeof value === 'string' || typeof value === 'number') secrets.add(String(value).trim());
    });
  const addLiterals = (root: Expression | undefined): void => {
    const keys = new Set<Expression>();
    if (!root) return;
    visitExpression(root, (node) => {
      if (node.kind === 'member') keys.add(node.key);
      if (node.kind === 'literal' && !keys.has(node)) addValue(node.value);
    });
  };
  const isSecret = (place: Expression): boolean => {
    const root = rootOf(place);
    return (
      (root.kind === 'variable' && names.has(root.name)) ||
      (place.kind === 'member' && place.key.kind === 'literal' && fields.has(String(place.key.value)))
    );
  };

  for (const { initial, fallback, computed, sandbox } of variables) {
    addValue(sandbox);
    for (const expression of [initial, fallback, computed]) addLiterals(expression);
  }
  visitBotStatements(bot, (node) => {
    if (node.kind === 'set' && isSecret(node.target)) addLiterals(node.value);
  });
  visitBotExpressions(bot, (root) =>
    visitExpression(root, (node) => {
      if (node.kind === 'record')
        for (const { name, value } of node.fields) if (fields.has(name)) addLiterals(value);
      if (node.kind === 'equality' && (isSecret(node.left) || isSecret(node.right))) addLiterals(node);
    }),
  );
  return [...secrets]
    .flatMap((secret) => secret.split('\n'))
    .filter((secret) => secret.length >= SHORTEST_SECRET);
}

/** Hides the bot's secrets in any text, also where quotes inside them are escaped or doubled. */
export function createRedactor(bot: Bot): (text: string) => string {
  const secrets = secretsOf(bot).sort((a, b) => b.length - a.length);
  if (secrets.length === 0) return (text) => text;
  const spelt = (secret: string): string =>
    secret.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&').replace(/['"]/g, `[\\\\'"]{0,3}$&`);
  const pattern = new RegExp(secrets.map(spelt).join('|'), 'g');
  return (text) => text.replace(pattern, '•••');
}
