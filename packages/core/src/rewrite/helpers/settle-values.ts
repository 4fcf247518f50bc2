import { type Inference, inferTypes } from '../../analysis/infer.ts';
import { isOnly, Kind, mayBe } from '../../analysis/shape.ts';
import { literal } from '../../model/build.ts';
import { absorbing } from '../../model/build-statement.ts';
import type { Expression } from '../../model/expression.ts';
import type { Node } from '../../model/node.ts';
import { RULES } from '../../model/rules.ts';
import { sameTree } from '../../model/same-tree.ts';
import type { Statement } from '../../model/statement.ts';
import { mapExpression, mapShared } from '../../model/walk-expression.ts';
import {
  mapBlocks,
  mapOwnExpressions,
  mapStatements,
  visitBotStatements,
} from '../../model/walk-statement.ts';
import type { Profile } from '../../profile.ts';
import { testedForAbsence } from '../coercions/fold.ts';
import { NOTHING } from '../control/known-values.ts';
import { targetOf } from '../control/script/liveness.ts';
import { extended, type Settling, settle } from '../control/settle-code.ts';
import { asConstant, isHarmless } from '../expressions.ts';
import type { Pass } from '../workshop.ts';
import { mapLeaves } from './helper-function.ts';
import { mapFlowsAndInstructions } from './map-bodies.ts';

/** A list or a record that is built up of constants is stored at once. */
function withWholeConstants(block: Statement[]): Statement[] {
  const joined: Statement[] = [];
  for (const node of block) {
    const last = joined.at(-1);
    const isOpen = last?.kind === 'set' && last.value.kind === 'literal' && !node.comments;
    const whole = isOpen ? extended(asConstant(last.value)?.value, targetOf(last), node) : undefined;
    if (isOpen && whole !== undefined)
      joined[joined.length - 1] = absorbing(
        { ...last, value: literal(whole), implied: last.implied && node.implied },
        [node],
      );
    else joined.push(mapBlocks(node, withWholeConstants));
  }
  return joined.length === block.length ? mapShared(block, () => joined.shift() as Statement) : joined;
}

/** `x if x else y` is `x or y`, which names the value once. */
function withOr(node: Expression, { rules }: Profile): Expression {
  if (node.kind !== 'conditional' || node.test.kind !== 'truthy') return node;
  const { test, then, otherwise } = node;
  const isSame = rules.truth.includes(test.rule) && sameTree(test.value, then) && isHarmless(node);
  return isSame ? { kind: 'logical', operator: 'or', left: then, right: otherwise, rule: test.rule } : node;
}

/** `"" if x is None else x` is `x or ""`, for a text. */
function orBlank(node: Expression, inference: Inference, { rules }: Profile): Expression {
  if (node.kind !== 'conditional' || node.test.kind !== 'equality' || node.test.operator !== '==')
    return node;
  const { test, then, otherwise } = node;
  const [tested, rule] = [testedForAbsence(test), rules.truth.find((one) => RULES.truth[one].blankIsFalse)];
  const isDefault = tested?.kind === 'variable' && sameTree(tested, otherwise) && sameTree(then, literal(''));
  return rule && isDefault && isOnly(inference.variable(tested.name), Kind.text | Kind.absent)
    ? { kind: 'logical', operator: 'or', left: otherwise, right: then, rule }
    : node;
}

/** Takes out the tests and copies of ours that the code just before them settles, so that they need no helper and widen no type. */
export const settleValues: Pass = (bot, shop) => {
  const entered = new Set([shop.context.greeting?.after]);
  visitBotStatements(bot, (node) => node.kind === 'goto' && entered.add(node.step));
  const own = new Set(shop.context.correspondence.introduced.variables);
  const folded: Node[] = [];
  const settling: Settling = {
    bot,
    folded,
    takesTexts: true,
    isOwn: (name) => own.has(name) && !shop.substitutes.has(name),
    isEntered: (step) => entered.has(step),
  };
  const inference = inferTypes(bot);
  const isEmpty = (node: Expression): boolean =>
    node.kind === 'variable' &&
    mayBe(inference.of(node), Kind.absent) &&
    isOnly(inference.of(node), Kind.absent);
  // Inference also knows what is still empty after a question.
  const withNulls = (node: Statement): Statement =>
    mapOwnExpressions(node, (root, use, { implied }) =>
      implied && (use === 'condition' || (use === 'value' && own.has(targetOf(node) ?? '')))
        ? mapExpression(root, (part) => (isEmpty(part) ? literal(null) : part))
        : root,
    );
  const left = mapFlowsAndInstructions(bot, (block) =>
    withWholeConstants(settle(mapStatements(block, withNulls), NOTHING, settling)[0]),
  );
  const { profile } = shop.context;
  return absorbing(
    mapFlowsAndInstructions(left, (block) =>
      mapLeaves(block, (node) => orBlank(withOr(node, profile), inference, profile)),
    ),
    folded,
  );
};
