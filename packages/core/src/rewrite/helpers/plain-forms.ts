/** Spells with the target's own few forms what a richer language has a word for. */

import { typeOfShape } from '../../analysis/declared-types.ts';
import { inferTypes } from '../../analysis/infer.ts';
import { isOnly, Kind, mayBe, shapeOfValue } from '../../analysis/shape.ts';
import { assign, builtIn, conditional, literal, local, member } from '../../model/build.ts';
import { copyOf, IMPLIED, serving, when } from '../../model/build-statement.ts';
import type { Expression } from '../../model/expression.ts';
import { namer } from '../../model/namer.ts';
import type { Node } from '../../model/node.ts';
import { treeKey } from '../../model/same-tree.ts';
import type { Output, Statement } from '../../model/statement.ts';
import { mapExpression, mapOperands, someExpression, withChanges } from '../../model/walk-expression.ts';
import {
  mapBlocks,
  mapBotExpressions,
  mapOwnExpressions,
  mapStatements,
  someStatement,
} from '../../model/walk-statement.ts';
import { hasBuiltIn } from '../coercions/candidates.ts';
import { assuming, NOTHING, settled } from '../control/known-values.ts';
import { mapFlowStatements } from '../control/statements.ts';
import { asConstant, coalesce, failure, isCall, isRepeatable, negated, subjectOf } from '../expressions.ts';
import { extractFrom, linearizer } from '../linearize.ts';
import type { Pass, Workshop } from '../workshop.ts';
import { type Means, meansOf, textsIn } from './computable.ts';
import { localNames } from './helper-function.ts';
import { expandBlock, mapScript } from './map-bodies.ts';

const isFailingBranch = (node: Expression): boolean =>
  node.kind === 'conditional' && isCall(node.otherwise, 'fail');

function expandGuard(node: Expression, before: Statement[], owner: Node, shop: Workshop): Expression {
  const fail = (message: Expression): Statement[] => [{ ...serving(owner), kind: 'fail', message }];
  if (node.kind === 'conditional' && isCall(node.otherwise, 'fail')) {
    before.push(
      when(negated(node.test), fail(node.otherwise.args[0] ?? literal('Failed.')), [], serving(owner)),
    );
    return node.then;
  }
  const value = (node.kind === 'builtIn' && node.args[0]) || node;
  const message = literal(`${subjectOf(value) ?? 'A value'} is missing.`);
  before.push(when(shop.forms.isAbsent(copyOf(value)), fail(message), [], serving(owner)));
  return value;
}

/** Where an expression cannot fail on purpose, the guard becomes a statement of its own. */
export const guardsAsStatements: Pass = (bot, shop) => {
  const { context } = shop;
  if (hasBuiltIn(context.profile, 'fail') && hasBuiltIn(context.profile, 'required')) return bot;
  const matches = (node: Expression): boolean =>
    (isFailingBranch(node) && node.kind === 'conditional' && isRepeatable(node.test)) ||
    (isCall(node, 'required') && isRepeatable(node));
  const extract = linearizer(bot, shop, {
    matches,
    whole: matches,
    expand: (node, before, owner) => expandGuard(node, before, owner, shop),
  });
  const lower = (block: Statement[]): Statement[] =>
    expandBlock(block, (node) =>
      node.kind === 'try' ? [node] : extractFrom(mapBlocks(node, lower), extract),
    );
  return mapScript(bot, context, lower);
};

const PLAIN_KINDS = ['coalesce', 'negate', 'list', 'record'] as const;

function plain(node: Expression, shop: Workshop, means: Means): Expression {
  const { expressions, functions } = shop.context.profile.compute;
  if (
    node.kind === 'coalesce' &&
    !expressions.includes('coalesce') &&
    isRepeatable(node.left) &&
    (functions !== 'helpers' || means.computes(node.left)) &&
    !(node.right.kind === 'literal' && node.right.value === undefined)
  )
    return conditional(shop.forms.isAbsent(copyOf(node.left)), node.right, node.left);
  if (node.kind === 'negate' && !expressions.includes('negate'))
    return (
      asConstant(node) ?? {
        kind: 'arithmetic',
        operator: '-',
        left: literal(0),
        right: node.value,
        rule: node.rule,
      }
    );
  const isStructure = (node.kind === 'list' || node.kind === 'record') && !expressions.includes(node.kind);
  return (isStructure && asConstant(node)) || node;
}

export const plainExpressions: Pass = (bot, shop) => {
  const { context } = shop;
  const { compute } = context.profile;
  if (PLAIN_KINDS.every((kind) => compute.expressions.includes(kind))) return bot;
  const means = meansOf(context, textsIn(bot));
  const change = (root: Expression): Expression => {
    if (root.kind === 'builtIn' && (root.name === 'min' || root.name === 'max'))
      return mapOperands(root, (list) => mapOperands(list, change));
    // Spelt out from the right, a chain of defaults tests each value once.
    if (root.kind === 'coalesce' && root.left.kind === 'coalesce' && compute.functions === 'helpers')
      return change(coalesce(root.left.left, coalesce(root.left.right, root.right)));
    return plain(mapOperands(root, change), shop, means);
  };
  const { functions } = bot;
  const changed = mapBotExpressions(
    compute.functions === 'helpers' ? { ...bot, functions: [] } : bot,
    change,
  );
  const { variables, flows, instructions } = changed;
  return withChanges(bot, {
    variables,
    flows,
    instructions,
    functions: compute.functions === 'helpers' ? functions : changed.functions,
  });
};

export const withoutClears: Pass = (bot, { context }) => {
  const { compute, rules } = context.profile;
  if (compute.statements.includes('clear')) return bot;
  const change = (node: Statement): Statement => {
    if (node.kind !== 'clear' || node.target.kind !== 'variable') return node;
    const { kind: _, target, ...rest } = node;
    return assign(target, rules.absentIsNull ? literal(null) : literal(), rest);
  };
  return mapScript(bot, context, (block) => mapStatements(block, change));
};

/** A message that is one of several, as an `if` of messages. */
export function asBranches(node: Output): Statement {
  const { text } = node;
  if (text.kind !== 'conditional' || !someExpression(text, ({ kind }) => kind === 'template')) return node;
  // A value in each language's text may choose by the language once more.
  const where = (holds: boolean, part: Expression): Expression =>
    settled(part, assuming(NOTHING, text.test, holds, IMPLIED));
  const otherwise = asBranches({ ...serving(node), kind: node.kind, text: where(false, text.otherwise) });
  const then = asBranches({ ...node, text: where(true, text.then) });
  const choice = when(text.test, [then], [otherwise], serving(node));
  return otherwise.kind === 'if'
    ? { ...choice, branches: [...choice.branches, ...otherwise.branches], otherwise: otherwise.otherwise }
    : choice;
}

/** Where messages are joined into a variable, that form is easier to read and to change than one long conditional. */
export const branchMessages: Pass = (bot) =>
  mapFlowStatements(bot, (node) => (node.kind === 'say' || node.kind === 'prompt' ? asBranches(node) : node));

/** Where a list or a record can only be written as a first value, code copies it from a variable that keeps it. */
export const hoistConstants: Pass = (bot, shop) => {
  const { context } = shop;
  if (context.profile.variables.records !== 'whole') return bot;
  const hoist = (node: Expression): Expression => {
    if (node.kind !== 'literal' || typeof node.value !== 'object' || node.value === null) return node;
    const kind = Array.isArray(node.value) ? 'list' : 'record';
    const wish = `${Object.keys(node.value).length === 0 ? 'empty' : 'constant'}_${kind}`;
    return shop.introduceOnce(treeKey(node), wish, typeOfShape(shapeOfValue(node.value)), {
      initial: node,
      writers: [],
      description: 'Never changes',
    });
  };
  const change = (node: Statement): Statement =>
    mapOwnExpressions(node, (root) => mapExpression(root, hoist));
  return mapScript(bot, context, (block) => mapStatements(block, change));
};

/** JavaScript would walk the characters of a text, and pass over any other value that has no length. */
export const checkWalkedLists: Pass = (bot, { context }) => {
  const check = (node: Statement): Statement => {
    if (node.kind !== 'each' || !mayBe(inferTypes(bot).of(node.list), Kind.scalar | Kind.record)) return node;
    return { ...node, list: { kind: 'convert', value: node.list, to: { kind: 'list' } } };
  };
  return mapScript(bot, context, (block) => mapStatements(block, check));
};

/** Walks a list by its index, where the platform has `while` alone. */
export const countThroughLists: Pass = (bot, shop) => {
  const { context } = shop;
  const { functions, statements } = context.profile.compute;
  if (functions === 'helpers' || statements.includes('each')) return bot;
  const { forms } = shop;
  return mapScript(bot, context, (block) => {
    if (!someStatement(block, ({ kind }) => kind === 'each')) return block;
    const fresh = namer(localNames(block));
    return mapStatements(block, (node) => {
      if (node.kind !== 'each') return node;
      const { kind: _, list, item, index, body, ...rest } = node;
      const [items, position] = [fresh(`${item}_list`), fresh(`${item}_index`)];
      const set = (name: string, value: Expression): Statement => assign(local(name), value, serving(node));
      const isList = conditional(
        builtIn('isList', local(items)),
        local(items),
        failure('Only a list can be walked through.'),
      );
      const taken = [
        set(item, member(local(items), local(position), 'optional')),
        ...(index === undefined ? [] : [set(index, local(position))]),
      ];
      const condition = { implied: true, when: forms.less(local(position), builtIn('length', local(items))) };
      const advance = [set(position, forms.add(local(position), literal(1)))];
      const check = isOnly(inferTypes(bot).of(list), Kind.list) ? [] : [set(items, isList)];
      return [
        set(items, list),
        ...check,
        set(position, literal(0)),
        { ...rest, kind: 'while', condition, body: [...taken, ...body], advance },
      ];
    });
  });
};
