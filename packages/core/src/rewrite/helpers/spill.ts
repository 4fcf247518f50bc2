/** Computes into variables, just ahead of time, what a message, a condition or an input cannot hold. */

import { onlyComputes } from '../../analysis/access.ts';
import { type Inference, inferTypes } from '../../analysis/infer.ts';
import { isOnly, joinShapes, Kind, mayBe, NEVER, type Shape } from '../../analysis/shape.ts';
import type { Bot } from '../../model/bot.ts';
import { assign, BLANK_PRINT, not, pathOf, template } from '../../model/build.ts';
import { copyOf, serving } from '../../model/build-statement.ts';
import type { Expression, Template } from '../../model/expression.ts';
import type { Node, Type } from '../../model/node.ts';
import { treeKey } from '../../model/same-tree.ts';
import type { CallAction, Statement } from '../../model/statement.ts';
import { mapOperands, mapShared, withChanges } from '../../model/walk-expression.ts';
import { blocksOf, mapBlocks, mapBodies, mapStatements, someStatement } from '../../model/walk-statement.ts';
import type { TextProfile } from '../../profile.ts';
import { isJoinedText } from '../coercions/coerce.ts';
import { isScripted } from '../control/introduced.ts';
import { isHarmless, isPure, operandsOf, subjectOf } from '../expressions.ts';
import { type Extractor, extractFrom } from '../linearize.ts';
import type { Pass, Workshop } from '../workshop.ts';
import { type Means, meansOf, textsIn } from './computable.ts';
import { withConstants } from './constants.ts';
import { expandBlock, mapFlowsAndInstructions } from './map-bodies.ts';
import { asBranches } from './plain-forms.ts';
import { convertsStores, fittingType } from './types.ts';

interface Spilling {
  shop: Workshop;
  means: Means;
  inference(): Inference;
  /** The type of each input of each action. */
  inputs: ReadonlyMap<string, Type>;
  /** All that each new variable gets. */
  shapes: Map<string, Shape>;
}

/** Whether text can name the value as it stands. */
export function embeds(node: Expression, text: TextProfile, member: readonly string[]): boolean {
  if (node.kind === 'toolName' || node.kind === 'variable') return true;
  const path =
    text.embeds === 'path' &&
    node.kind === 'member' &&
    member.includes(node.rule) &&
    embeds(node.object, text, member) &&
    pathOf(node);
  if (!path) return false;
  const key = path.at(-1) ?? '';
  const fits = /^\d+$/.test(key) || new RegExp(text.keyPattern ?? '').test(key);
  return (
    fits &&
    path.reduce((length, part) => length + part.length + (/^\d+$/.test(part) ? 2 : 1), -1) <=
      (text.maxPathLength ?? Infinity)
  );
}

const isText = ({ inference }: Spilling, node: Expression): boolean =>
  isOnly(inference().of(node), Kind.text);

/** Equal values share a variable, and are computed once for one statement. */
function spill(
  { shop, inference, shapes, inputs }: Spilling,
  value: Expression,
  before: Statement[],
  owner: Node,
  suffix: string,
): Expression {
  const input =
    'inputs' in owner ? (owner as CallAction).inputs.find((each) => each.value === value) : undefined;
  const wish = input
    ? `${(owner as CallAction).action}_${input.name}`
    : `${subjectOf(value) ?? 'part'}_${suffix}`;
  // What comes out of JSON text could be anything to inference, but the input has been given a type that fits.
  const type = input && inputs.get(`${(owner as CallAction).action}\n${input.name}`);
  // A fixed input needs no code where a variable can have it as its default.
  const isDefault =
    input &&
    value.kind === 'literal' &&
    value.value != null &&
    shop.context.profile.variables.sources.includes('fallback');
  const place = isPure(value)
    ? shop.introduceOnce(treeKey([value, type]), wish, type, isDefault ? { fallback: value } : {})
    : shop.introduce(wish, type);
  const shape = value.kind === 'template' ? { kinds: Kind.text } : inference().of(value);
  shapes.set(place.name, joinShapes(shapes.get(place.name) ?? NEVER, shape));
  const isDone = before.some(
    (node) => node.kind === 'set' && node.target.kind === 'variable' && node.target.name === place.name,
  );
  if (!isDone && !isDefault) before.push(assign(copyOf(place), value, serving(owner)));
  return place;
}

/** Such a part cannot fail under any condition, so it may be computed even if its branch is not taken. */
const isPlainText = (node: Expression): boolean =>
  node.kind === 'template' &&
  node.parts.every((part) => typeof part === 'string' || part.kind === 'variable');

function isLiftable(means: Means, node: Expression): boolean {
  const opens = (part: Expression): boolean =>
    (part.kind === 'template' || part.kind === 'conditional') && means.has(part) && isLiftable(means, part);
  return operandsOf(node).every((part) => means.computes(part) || isPlainText(part) || opens(part));
}

/** Moves as little as it can: what the target can do with the parts stays where its maintainer looks for it. */
function spillParts(
  spilling: Spilling,
  node: Expression,
  before: Statement[],
  owner: Node,
  suffix: string,
): Expression {
  const { means } = spilling;
  if (means.computes(node)) return node;
  const isLazy = node.kind === 'conditional' || node.kind === 'logical';
  // A test and its opposite then share a helper.
  if (node.kind === 'not' && isOnly(spilling.inference().of(node.value), Kind.boolean))
    return not(spillParts(spilling, node.value, before, owner, suffix));
  const opens = means.has(node) && (node.kind === 'template' || (isLazy && isLiftable(means, node)));
  if (!opens) return spill(spilling, node, before, owner, node.kind === 'template' ? 'text' : suffix);
  return mapOperands(node, (part) => spillParts(spilling, part, before, owner, 'text'));
}

function spillText(spilling: Spilling, node: Expression, before: Statement[], owner: Node): Expression {
  const { text, rules } = spilling.shop.context.profile;
  const needsCode = text.embeds !== 'expression';
  if (node.kind === 'localized' && text.localized)
    return mapOperands(node, (option) => spillText(spilling, option, before, owner));
  if (node.kind === 'literal') return node;
  if (node.kind === 'unsupported' && !needsCode) return node;
  if (node.kind !== 'template') {
    const done = needsCode
      ? spill(spilling, node, before, owner, 'text')
      : spillParts(spilling, node, before, owner, 'text');
    return done.kind === 'conditional' ? done : template([done], rules.print);
  }
  const parts = mapShared<Template['parts'][number]>(node.parts, (part) => {
    if (typeof part === 'string') return part;
    if (!needsCode) {
      const isOpen = spilling.means.computes(part) || isText(spilling, part);
      return spillParts(spilling, isOpen ? part : template([part], node.rule), before, owner, 'text');
    }
    // A reference in a text never fails, so a read that can has to be made by code.
    const mayFail = part.kind === 'member' && spilling.inference().mayFail(part);
    if (embeds(part, text, rules.member) && !mayFail) return part;
    return spill(
      spilling,
      isText(spilling, part) || text.embeds === 'path' ? part : template([part], node.rule),
      before,
      owner,
      'text',
    );
  });
  return withChanges(node, { parts });
}

function extractor(spilling: Spilling): Extractor {
  const { profile } = spilling.shop.context;
  return (root, before, use, owner) => {
    const kind = 'kind' in owner ? owner.kind : undefined;
    if (use === 'place') return root;
    if (use === 'text' && kind !== 'fail' && !isJoinedText(owner, spilling.shop.context))
      return kind === 'log' && profile.compute.functions === 'code' && profile.text.embeds === 'expression'
        ? root
        : spillText(spilling, root, before, owner);
    // A message that was known to be text may no longer be, once its value is held as JSON.
    if (
      use === 'text' &&
      isJoinedText(owner, spilling.shop.context) &&
      mayBe(spilling.inference().of(root), Kind.any & ~Kind.text)
    )
      return spill(spilling, template([root], BLANK_PRINT), before, owner, 'text');
    if (kind === 'call' && profile.compute.inputs === 'variable' && root.kind !== 'variable')
      return spill(spilling, root, before, owner, 'input');
    return profile.compute.functions === 'helpers'
      ? spillParts(spilling, root, before, owner, use === 'condition' ? 'test' : 'value')
      : root;
  };
}

/** The bot's instructions can only hold prompts, so what they need is computed before each prompt is made. */
function withoutComputingInstructions(bot: Bot): Bot {
  const isAdded = (node: Statement): boolean => node.implied === true && node.kind === 'set';
  const split = (block: Statement[]): [Statement[], Statement[]] => [
    block.filter(isAdded),
    block.filter((node) => !isAdded(node)),
  ];
  const hasNested = (block: Statement[]): boolean => someStatement(split(block)[1], isAdded);
  const shared = bot.instructions ?? [];
  if (
    !someStatement(shared, isAdded) &&
    !bot.flows.some(({ body }) =>
      someStatement(
        body,
        (node) => node.kind === 'converse' && someStatement(node.instructions ?? [], isAdded),
      ),
    )
  )
    return bot;
  const moved = mapBodies({ ...bot, instructions: undefined }, (block) =>
    mapStatements(block, (node) => {
      if (node.kind !== 'converse' || isScripted(node)) return node;
      const opening = node.instructions ?? copyOf(shared);
      return someStatement(opening, isAdded) || hasNested(opening)
        ? { ...node, instructions: [], prepare: [...opening, ...node.prepare] }
        : node;
    }),
  );
  return someStatement(shared, isAdded) ? moved : { ...moved, instructions: bot.instructions };
}

/** What each of several wordings needs is computed once, ahead of the choice. */
function withCommonStart(choice: Statement): Statement[] {
  const [first, ...others] = blocksOf(choice).map(([node]) => node);
  const isCommon =
    choice.kind === 'if' &&
    choice.otherwise &&
    choice.branches.every(({ when }) => isHarmless(when)) &&
    first?.kind === 'set' &&
    others.every((other) => treeKey(other) === treeKey(first));
  return isCommon ? [first, ...withCommonStart(mapBlocks(choice, (block) => block.slice(1)))] : [choice];
}

export const spillValues: Pass = (given, shop) => {
  const { context } = shop;
  const isHelped = context.profile.compute.functions === 'helpers';
  const bot = isHelped ? withConstants(given, meansOf(context, textsIn(given))) : given;
  const inference = (): Inference => inferTypes(bot);
  const inputs = new Map(
    bot.actions.flatMap((action) =>
      action.inputs.map(({ name, type }) => [`${action.name}\n${name}`, type] as const),
    ),
  );
  const spilling: Spilling = {
    shop,
    inference,
    inputs,
    means: meansOf(context, textsIn(bot)),
    shapes: new Map(),
  };
  const extract = extractor(spilling);
  const { functions } = context.profile.compute;
  const lower = (block: Statement[]): Statement[] =>
    expandBlock(block, (node) => {
      // Only the parts of a joined text are worth taking out of a statement that a helper could run whole.
      const joins =
        node.kind === 'set' &&
        node.target.kind === 'variable' &&
        node.value.kind === 'template' &&
        node.value.parts.length > 1 &&
        node.implied;
      if (onlyComputes(node) && !(joins && functions === 'helpers')) return [node];
      // A choice between messages stays in the script, so that their words do not end up in a helper.
      const chooses =
        functions === 'helpers' &&
        (node.kind === 'say' || node.kind === 'prompt') &&
        node.text.kind === 'conditional' &&
        !(context.samePlatform || context.profile.control.style !== 'turns'
          ? isLiftable(spilling.means, node.text)
          : spilling.means.computes(node.text));
      if (!chooses) return extractFrom(mapBlocks(node, lower), extract);
      return withCommonStart(mapBlocks(asBranches(node), lower)).flatMap((one) =>
        onlyComputes(one) ? one : extractFrom(one, extract),
      );
    });
  const spilled = mapFlowsAndInstructions(bot, lower);
  if (spilled === bot) return bot;
  const converts = convertsStores(context.profile.variables);
  for (const node of shop.added.variables) {
    const shape = spilling.shapes.get(node.name) ?? NEVER;
    const isOpaque = node.type.kind !== 'unknown' && mayBe(shape, Kind.record) && mayBe(shape, Kind.text);
    if (!isOpaque) node.type = fittingType(node.type, shape, inference(), converts);
  }
  return withoutComputingInstructions(spilled);
};
