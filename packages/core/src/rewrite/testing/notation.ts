import type { Bot, Variable } from '../../model/bot.ts';
import { assign, BLANK_PRINT, declare, literal, template, variable } from '../../model/build.ts';
import type { Arithmetic, Expression, Order } from '../../model/expression.ts';
import type { Json, TypeKind } from '../../model/node.ts';
import type { ArithmeticRule, OrderRule } from '../../model/rules.ts';
import type { Assign, Statement } from '../../model/statement.ts';
import { visitBotStatements } from '../../model/walk-statement.ts';

/** A text that starts with `$` reads a variable, and any other plain value stands for itself. */
export type Term = Expression | Exclude<Json, object> | null;

export function term(value: Term): Expression {
  if (typeof value === 'object' && value !== null) return value;
  return typeof value === 'string' && value.startsWith('$') ? variable(value.slice(1)) : literal(value);
}

export const own = (name: string, kind: TypeKind, more: Partial<Variable> = {}): Variable =>
  declare(name, { kind }, more);
export const sent = (name: string, kind: TypeKind, more: Partial<Variable> = {}): Variable =>
  own(name, kind, { writers: ['host'], ...more });
export const set = (place: Term, value: Term): Assign => assign(term(place), term(value));

export function calculate(
  left: Term,
  operator: Arithmetic['operator'],
  right: Term,
  rule: ArithmeticRule = 'coerce',
): Expression {
  return { kind: 'arithmetic', operator, left: term(left), right: term(right), rule };
}

export function compare(
  left: Term,
  operator: Order['operator'],
  right: Term,
  rule: OrderRule = 'coerce',
): Expression {
  return { kind: 'order', operator, left: term(left), right: term(right), rule };
}

export function output(kind: 'say' | 'prompt', ...parts: Term[]): Statement {
  const isFixed = (part: Term): part is string => typeof part === 'string' && !part.startsWith('$');
  return {
    kind,
    text: template(
      parts.map((part) => (isFixed(part) ? part : term(part))),
      BLANK_PRINT,
    ),
  };
}

export const attempt = (body: Statement[], handler: Statement[] = []): Statement => ({
  kind: 'try',
  body,
  handler,
});
export const branch = (when: Expression, then: Statement[], otherwise?: Statement[]): Statement => ({
  kind: 'if',
  branches: [{ when, then }],
  otherwise,
});

export function statementsOf(bot: Bot): Statement[] {
  const statements: Statement[] = [];
  visitBotStatements({ ...bot, functions: [] }, (node) => statements.push(node));
  return statements;
}

export const namesOf = (nodes: { name: string }[]): string[] => nodes.map(({ name }) => name);
