import {
  type Arithmetic,
  builtIn,
  ECMASCRIPT_PRINT,
  type Expression,
  findBuiltIn,
  isEvidentlyBoolean,
  literal,
  type Order,
  type TypeKind,
  template,
} from '@botferry/core';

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

export function isPlace(node: Expression): boolean {
  if (node.kind === 'member') return isPlace(node.object);
  if (node.kind === 'translation') return isPlace(node.value);
  return node.kind === 'variable' || node.kind === 'local';
}

export function isUnset(node: Expression | undefined): boolean {
  return !node || (node.kind === 'literal' && node.value === undefined);
}

export function textOf(node: Expression | undefined): string | undefined {
  return node?.kind === 'literal' && typeof node.value === 'string' ? node.value : undefined;
}

export type KindOfPlace = (place: Expression) => TypeKind | undefined;

/** The kind that a value has for certain, as far as its form shows. Integers count as numbers. */
export function evidentKind(node: Expression, ofPlace: KindOfPlace = () => undefined): TypeKind | undefined {
  const kindOf = (operand: Expression): TypeKind | undefined => evidentKind(operand, ofPlace);
  if (isEvidentlyBoolean(node)) return 'boolean';
  switch (node.kind) {
    case 'literal':
      if (typeof node.value === 'string') return 'text';
      if (Array.isArray(node.value)) return 'list';
      return typeof node.value === 'number' ? 'number' : undefined;
    case 'template':
      return 'text';
    case 'list':
    case 'record':
      return node.kind;
    case 'negate':
      return 'number';
    case 'arithmetic': {
      if (node.operator !== '+') return 'number';
      const right = kindOf(node.right);
      const left = right === 'text' ? right : kindOf(node.left);
      return left === 'text' || (left === 'number' && right === 'number') ? left : undefined;
    }
    case 'conditional': {
      const kind = kindOf(node.then);
      return kind && kind === kindOf(node.otherwise) ? kind : undefined;
    }
    case 'over':
      if (node.operation === 'find') return undefined;
      return node.operation === 'map' || node.operation === 'filter' ? 'list' : 'boolean';
    case 'builtIn': {
      if (node.name === 'slice' || node.name === 'concat') return node.args[0] && kindOf(node.args[0]);
      const found = findBuiltIn(node.name);
      if (!found || found.nullable || found.returns === 'unknown') return undefined;
      return found.returns === 'integer' ? 'number' : found.returns;
    }
    default:
      return ofPlace(node);
  }
}
