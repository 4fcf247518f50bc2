import {
  type Arithmetic,
  builtIn,
  ECMASCRIPT_PRINT,
  type Expression,
  literal,
  type Order,
  rootOf,
  template,
} from '@botferry/core/adapter';

/* Builders of the model's expressions with ECMAScript's rules. */

export function arithmetic(
  operator: Arithmetic['operator'],
  left: Expression,
  right: Expression,
): Expression {
  return { kind: 'arithmetic', operator, left, right, rule: 'coerce' };
}

export function order(operator: Order['operator'], left: Expression, right: Expression): Expression {
  return { kind: 'order', operator, left, right, rule: 'coerce' };
}

export function identical(left: Expression, right: Expression, operator: '==' | '!=' = '=='): Expression {
  return { kind: 'equality', operator, left, right, rule: 'identical' };
}

export function isNullish(value: Expression): Expression {
  return { kind: 'equality', operator: '==', left: value, right: literal(null), rule: 'coerce' };
}

export function logical(operator: 'and' | 'or', left: Expression, right: Expression): Expression {
  return { kind: 'logical', operator, left, right, rule: 'scalar' };
}

export function toText(value: Expression): Expression {
  return template([value], ECMASCRIPT_PRINT);
}

export function failure(message: string): Expression {
  return builtIn('fail', literal(message));
}

export const isPlace = (node: Expression): boolean => /^(variable|local)$/.test(rootOf(node).kind);

export function isUnset(node: Expression | undefined): boolean {
  return !node || (node.kind === 'literal' && node.value === undefined);
}
