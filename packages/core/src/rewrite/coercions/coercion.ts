import type { Inference } from '../../analysis/infer.ts';
import { Kind, mayBe, type Shape } from '../../analysis/shape.ts';
import type { RewriteContext } from '../../convert/context.ts';
import { literal, originsOf } from '../../model/build.ts';
import type { Expression } from '../../model/expression.ts';
import type { Node } from '../../model/node.ts';
import type { Condition, Statement } from '../../model/statement.ts';
import { mapOperands, visitExpression } from '../../model/walk-expression.ts';
import { mapOwnExpressions } from '../../model/walk-statement.ts';
import { coalesce } from '../expressions.ts';
import type { NativeForms } from '../native-forms.ts';
import type { Operand } from './agreement.ts';

/** The state of bringing operators to the target's rules. */
export interface Coercion {
  context: RewriteContext;
  forms: NativeForms;
  inference: Inference;
  /** The source's values for the nodes that were made in place of others. */
  shapes: Map<Expression, Shape>;
  /** Parts of templates that are certainly text. */
  joinable: Set<Expression>;
  /** One side tells null from unset, and the other does not. */
  blurs: boolean;
  /** The node that holds the expression at hand. */
  owner: Node;
  /** The code will run outside the platform, where any rule is at hand. */
  outside: boolean;
}

export const shapeOf = (coercion: Coercion, node: Expression): Shape =>
  coercion.shapes.get(node) ?? coercion.inference.of(node);

export function operandOf(coercion: Coercion, node: Expression): Operand {
  const { kinds } = shapeOf(coercion, node);
  return { kinds, blurred: coercion.blurs && node.kind !== 'literal' && (kinds & Kind.absent) !== 0 };
}

const WATCHES_ABSENCE = new Set<Expression['kind']>([
  'arithmetic',
  'negate',
  'order',
  'equality',
  'template',
  'builtIn',
]);

/** The source's expression, with null in place of unset wherever an operator might tell them apart. */
function withNulls(node: Expression): Expression {
  return mapOperands(node, (operand) => {
    const inner = withNulls(operand);
    const isRead = !WATCHES_ABSENCE.has(operand.kind) && operand.kind !== 'literal';
    if (!WATCHES_ABSENCE.has(node.kind)) return inner;
    return isRead ||
      operand.kind === 'builtIn' ||
      (operand.kind === 'literal' && operand.value === undefined && node.kind === 'equality')
      ? coalesce(inner, literal(null))
      : inner;
  });
}

function reportBlur({ context, owner }: Coercion): void {
  for (const id of originsOf(owner)) {
    const item = context.sourceNode(id);
    const roots: Expression[] = item && 'when' in item ? [(item as Condition).when] : [];
    if (item && 'kind' in item) {
      mapOwnExpressions(item as Statement, (root, use) => {
        if (use !== 'place') roots.push(root);
        return root;
      });
    }
    for (const from of roots) {
      let watches = false;
      visitExpression(from, (node) => {
        watches ||= WATCHES_ABSENCE.has(node.kind);
      });
      if (!watches) continue;
      context.lose(item as Node, {
        status: 'approximate',
        code: 'null-or-unset',
        message: `${context.title} cannot tell null from a value that was never set, and this does. It treats both as null.`,
        remedy: 'Give the value a default, or test it for null first.',
        patch: { kind: 'replaceOperator', from, to: withNulls(from) },
      });
    }
  }
}

/** The operand with the source's own kind of absence, for an operator that tells null from unset. */
export function sharpened(coercion: Coercion, node: Expression): Expression {
  if (!operandOf(coercion, node).blurred) return node;
  const shape = shapeOf(coercion, node);
  const { rules, compute } = coercion.context.profile;
  // Without code of its own, such a target has no way to write unset.
  const canBeUnset = !rules.absentIsNull || compute.functions !== 'inline';
  if (mayBe(shape, Kind.unset) && (mayBe(shape, Kind.null) || !canBeUnset)) reportBlur(coercion);
  if (!canBeUnset) return node;
  const isNull = mayBe(shape, Kind.null);
  const readsAsNull = rules.absentIsNull && (node.kind === 'variable' || node.kind === 'member');
  return isNull && readsAsNull ? node : coalesce(node, isNull ? literal(null) : literal());
}
