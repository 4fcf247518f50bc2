/** Takes out each `try` that is idle, and does without those that the target cannot have. */
import { onlyComputes } from '../../analysis/access.ts';
import { inferTypes, inferWithSafeCalls } from '../../analysis/infer.ts';
import type { RewriteContext } from '../../convert/context.ts';
import type { Action, Bot } from '../../model/bot.ts';
import { assign, literal, originsOf } from '../../model/build.ts';
import { copyOf, serving, when } from '../../model/build-statement.ts';
import type { Expression } from '../../model/expression.ts';
import type { Statement, Try } from '../../model/statement.ts';
import { someExpression } from '../../model/walk-expression.ts';
import {
  mapBlocks,
  mapBodies,
  mapOwnExpressions,
  mapStatements,
  someStatement,
  visitBotStatements,
  visitStatements,
} from '../../model/walk-statement.ts';
import type { Profile } from '../../profile.ts';
import { reportAfterUncaught } from '../control/after-error.ts';
import { readsGiven } from '../given.ts';
import { expandBlock } from '../helpers/map-bodies.ts';
import type { Pass, Workshop } from '../workshop.ts';
import {
  attemptBlock,
  attemptCall,
  type Catching,
  callKey,
  guardedForm,
  isCatchable,
  MISSING,
  type OnFailure,
} from './attempts.ts';
import { hasBuiltIn } from './candidates.ts';
import { declareOutputs, failOnReport, reportFailures, withError } from './failing-actions.ts';

/** A handler that leaves is written out at each failure, if that makes no more statements than this. */
const MAX_REPEATED = 24;

const isStep = (node: Statement): boolean => node.kind === 'step';

function canCatch({ compute }: Profile, node: Try, inFunction: boolean): boolean {
  if (compute.catches === 'anything' || (inFunction && compute.functions !== 'inline')) return true;
  return (compute.catches === 'code' || compute.functions === 'helpers') && onlyComputes(node);
}

/** Whether the statement goes into a helper whatever its operands are. A `try` costs nothing there. */
function needsHelper(node: Statement, profile: Profile): boolean {
  const { expressions, operators } = profile.compute;
  const isForeign = (part: Expression): boolean => {
    if (part.kind === 'builtIn')
      return !['required', 'fail', 'size'].includes(part.name) && !hasBuiltIn(profile, part.name);
    if (part.kind === 'arithmetic') return !operators.includes(part.operator);
    if (part.kind === 'member') return part.object.kind !== 'given';
    return ['apply', 'over', 'convert', 'local'].includes(part.kind) && !expressions.includes(part.kind);
  };
  return someStatement([node], (each) => {
    let found = false;
    mapOwnExpressions(each, (root) => {
      found ||= someExpression(root, isForeign);
      return root;
    });
    return found;
  });
}

function reportUncaught(shop: Workshop, node: Try): void {
  const { context } = shop;
  reportAfterUncaught(node, shop);
  for (const id of originsOf(node)) {
    const item = context.sourceNode(id) as Statement | undefined;
    if (item?.kind !== 'try') continue;
    context.lose(item, {
      status: 'approximate',
      code: 'error-not-caught',
      message: `${context.title} cannot catch an error here, so one ends the turn and the handler does not run.`,
      remedy: 'Test the values first, so that this part cannot fail.',
      patch: { kind: 'substitute', statements: item.body },
    });
  }
}

function reportUnrecorded(context: RewriteContext): void {
  context.lose(context.source, {
    status: 'approximate',
    code: 'error-not-recorded',
    message: `An error that the bot handles is not recorded in ${context.title}.`,
    remedy: 'Log it in the handler if it has to be seen.',
    patch: { kind: 'substitute', failure: { ...context.source.failure, unrecorded: true } },
  });
}

/** With one statement that can fail, the handler is simply its other way. */
function asBranch(catching: Catching, node: Try): Statement[] | undefined {
  const { inference, shop } = catching;
  const failing = node.body.filter(inference.mayFail);
  const [only] = failing;
  if (!only || failing.length > 1 || someStatement([...node.body, ...node.handler], isStep)) return undefined;
  const index = node.body.indexOf(only);
  const [before, after] = [node.body.slice(0, index), node.body.slice(index + 1)];
  const handle: OnFailure = (message, action) => withError(node.handler, message, literal(action), shop);
  const guard = guardedForm(catching, only);
  if (guard)
    return [
      ...before,
      when(guard.test, [guard.safe, ...after], handle(literal(MISSING), null), serving(only)),
    ];
  const isPlainCall =
    only.kind === 'call' &&
    !only.inputs.some(({ value }) => inference.mayFail(value)) &&
    !only.then.some(inference.mayFail);
  return isPlainCall && catching.outputs.has(only.action)
    ? [...before, ...attemptCall(catching, only, after, handle)]
    : undefined;
}

/** Whether the handler can stand at each failure, with nothing to skip afterwards. */
function isRepeatable({ inference }: Catching, { body, handler }: Try): boolean {
  const last = handler.at(-1);
  const leaves = last?.kind === 'goto' || last?.kind === 'end' || last?.kind === 'return';
  let [size, sites] = [0, 0];
  visitStatements(handler, () => size++);
  visitStatements(body, (node) => {
    if (inference.mayFail(node) && node.kind !== 'if' && node.kind !== 'step') sites++;
  });
  const isBound = ({ kind }: Statement): boolean =>
    kind === 'step' || kind === 'break' || kind === 'continue';
  return leaves && size * sites <= MAX_REPEATED && !someStatement(handler, isBound);
}

function withTests(catching: Catching, node: Try): Statement[] {
  const { shop } = catching;
  const set = (place: Expression, value: Expression): Statement =>
    assign(copyOf(place), value, { implied: true, at: node.at });
  // The handler lowers the flag before anything else, so one flag serves every try of one depth.
  const flag = (): Expression =>
    shop.introduceOnce(
      `failed ${catching.level}`,
      'failed',
      { kind: 'boolean' },
      { initial: literal(false), description: 'An error waits for its handler' },
    );
  const kept = (name: string): Expression => shop.introduceOnce(name, name, { kind: 'text' });
  const reads = readsGiven(node.handler, 'error');
  const raised = (more: Statement[]): Statement[] => [set(flag(), literal(true)), ...more];
  const ifRaised = (action: Expression): Statement[] => [
    when(flag(), [
      set(flag(), literal(false)),
      ...(reads
        ? withError(copyOf(node.handler), kept('error_message'), action, shop)
        : copyOf(node.handler)),
    ]),
  ];
  const handle: OnFailure = (message, action) =>
    withError(copyOf(node.handler), message, literal(action), shop);
  // Each variable costs a helper a parameter, so there the message is the flag.
  if (isRepeatable(catching, node) && shop.context.profile.compute.functions === 'helpers') {
    const message = (): Expression => kept('error_message');
    return attemptBlock(catching, node.body, {
      onFailure: handle,
      beforeCode: () => [set(message(), literal(null))],
      inCode: (text) => [set(message(), text)],
      afterCode: () => [when(shop.forms.isPresent(message()), handle(message(), null))],
    });
  }
  if (isRepeatable(catching, node)) {
    return attemptBlock(catching, node.body, {
      onFailure: handle,
      inCode: (message) => raised(reads ? [set(kept('error_message'), message)] : []),
      afterCode: () => ifRaised(literal(null)),
    });
  }
  const onFailure: OnFailure = (message, action) =>
    raised(reads ? [set(kept('error_message'), message), set(kept('error_action'), literal(action))] : []);
  const body = attemptBlock(catching, node.body, {
    onFailure,
    inCode: onFailure,
    afterCode: () => [],
    flag: flag(),
  });
  return [...body, ...ifRaised(reads ? kept('error_action') : literal(null))];
}

function lowerTry(catching: Catching, node: Try, inFunction: boolean): Statement[] {
  const { shop, inference } = catching;
  const { context } = shop;
  const { compute } = context.profile;
  if (!node.body.some(inference.mayFail)) {
    const [first, ...rest] = node.body;
    const opening =
      first && node.comments
        ? [{ ...first, comments: [...node.comments, ...(first.comments ?? [])] }]
        : node.body.slice(0, 1);
    // A step in the handler may still be reached by a jump.
    const unused = someStatement(node.handler, isStep)
      ? [when(literal(false), node.handler)]
      : shop.foldAway(node.handler);
    return context.samePlatform ? [node] : [...opening, ...rest, ...unused];
  }
  const isKept = canCatch(context.profile, node, inFunction);
  if (isKept && (compute.catches !== 'nothing' || inFunction || needsHelper(node, context.profile)))
    return [node];
  if (node.recorded) reportUnrecorded(context);
  const lowered =
    asBranch(catching, node) ??
    (isKept ? [node] : isCatchable(catching, node.body) ? withTests(catching, node) : undefined);
  if (!lowered) reportUncaught(shop, node);
  else if (!isKept)
    visitStatements(node.body, (each) => each.kind === 'call' && catching.handled.add(callKey(each)));
  return lowered ?? [...node.body, ...shop.foldAway(node.handler)];
}

/** How deep tries lie within one another in the block. */
function depthOf(block: Statement[]): number {
  let depth = 0;
  for (const node of block) {
    mapBlocks(node, (inner) => {
      depth = Math.max(depth, depthOf(inner) + (node.kind === 'try' ? 1 : 0));
      return inner;
    });
  }
  return depth;
}

/** Those that can be made to report a failure. A service that already exists cannot, so its request needs the target's help. */
function actionsInTries(bot: Bot, { requests }: Profile): Set<string> {
  const isFixed = (action: Action): boolean =>
    action.function !== undefined || (action.request !== undefined && requests?.sees === 'body');
  const fixed = new Set(bot.actions.filter(isFixed).map(({ name }) => name));
  const names = new Set<string>();
  visitBotStatements(bot, (node) => {
    if (node.kind === 'try')
      visitStatements(
        node.body,
        (each) => each.kind === 'call' && !fixed.has(each.action) && names.add(each.action),
      );
  });
  return names;
}

/** Works from the inside out, a level at a time, since what an outer `try` has to catch depends on what became of those within it. */
export const lowerCatches: Pass = (original, shop) => {
  const { context } = shop;
  const depth = [...original.flows, ...original.functions].reduce(
    (most, { body }) => Math.max(most, depthOf(body)),
    0,
  );
  if (depth === 0) return original;
  const caught =
    context.profile.compute.catches === 'anything'
      ? new Set<string>()
      : actionsInTries(original, context.profile);
  const { bot: reporting, outputs } = reportFailures(declareOutputs(original, caught, shop), caught, shop);
  const handled = new Set<string>();
  let bot = reporting;
  for (let level = depth; level > 0; level--) {
    bot = shop.settle(bot);
    const inference =
      handled.size > 0 ? inferWithSafeCalls(bot, (call) => handled.has(callKey(call))) : inferTypes(bot);
    const functions = new Set(bot.functions.map(({ body }) => body));
    const lower = (block: Statement[], within: number, inFunction: boolean): Statement[] =>
      expandBlock(block, (node) => {
        if (node.kind === 'try' && within + 1 === level)
          return lowerTry({ shop, inference, outputs, handled, level }, node, inFunction);
        return [mapBlocks(node, (inner) => lower(inner, within + (node.kind === 'try' ? 1 : 0), inFunction))];
      });
    bot = mapBodies(bot, (block) => lower(block, 0, functions.has(block)));
  }
  const loud = (node: Statement): Statement => {
    const output = node.kind === 'call' && !handled.has(callKey(node)) ? outputs.get(node.action) : undefined;
    return node.kind === 'call' && output !== undefined ? failOnReport(node, output, shop) : node;
  };
  return outputs.size > 0 ? mapBodies(bot, (block) => mapStatements(block, loud)) : bot;
};
