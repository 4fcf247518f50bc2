import { inferTypes } from '../../../analysis/infer.ts';
import { ANY } from '../../../analysis/shape.ts';
import type { RewriteContext } from '../../../convert/context.ts';
import type { Bot } from '../../../model/bot.ts';
import type { Expression } from '../../../model/expression.ts';
import type { Statement } from '../../../model/statement.ts';
import { someExpression } from '../../../model/walk-expression.ts';
import { mapOwnExpressions } from '../../../model/walk-statement.ts';
import { isHarmless } from '../../expressions.ts';

/** Says where a turn may end by an error. Code that was rewritten since the types were inferred is judged by its form. */
export interface Risks {
  inValue(root: Expression): boolean;
  /** The statement alone, whatever its blocks hold. */
  inStatement(node: Statement): boolean;
}

const PLAIN = new Set<Statement['kind']>(['set', 'if', 'say', 'prompt']);

export function risksIn(bot: Bot, { safeHelpers }: RewriteContext): Risks {
  const inValue = (root: Expression): boolean =>
    !isHarmless(root) &&
    (inferTypes(bot).of(root) === ANY ||
      inferTypes(bot).mayFail(root) ||
      someExpression(root, ({ kind }) => kind === 'unsupported'));
  const inStatement = (node: Statement): boolean => {
    let fails = !PLAIN.has(node.kind) && !(node.kind === 'call' && safeHelpers.has(node.action));
    mapOwnExpressions(node, (root) => {
      fails ||= inValue(root);
      return root;
    });
    return fails;
  };
  return { inValue, inStatement };
}
