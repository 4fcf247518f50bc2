/** Takes out each `try` that is idle, and does without those that the target cannot have. */

import { onlyComputes } from '../../analysis/access.ts';
import { type Inference, inferTypes } from '../../analysis/infer.ts';
import type { Rewrite } from '../../convert/context.ts';
import type { Bot } from '../../model/bot.ts';
import { assign, literal, not, originsOf } from '../../model/build.ts';
import type { Expression } from '../../model/expression.ts';
import type { CallAction, Statement, Try } from '../../model/statement.ts';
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
import {
  closeDraft,
  copyOf,
  type Draft,
  foldAway,
  introduce,
  introduceOnce,
  openDraft,
  serving,
  when,
} from '../draft.ts';
import { subjectOf } from '../expressions.ts';
import { given, readsGiven } from '../given.ts';
import { expandBlock } from '../helpers/script.ts';
import { extractFrom } from '../linearize.ts';
import { hasBuiltIn } from './candidates.ts';
import { declareOutputs, failOnReport, reportFailures, withError } from './failing-actions.ts';
import { safeForm } from './safe-form.ts';

interface Catching {
  draft: Draft;
  inference: Inference;
  /** The output in which each action reports its failure. */
  outputs: ReadonlyMap<string, string>;
  /** Calls whose report is looked at. */
  handled: Set<string | undefined>;
  /** Statements that were remade, and that can still fail. */
  failing: Set<Statement>;
  inFunction: boolean;
}

/** What to run for a failure with this message, in this action or in none. */
type OnFailure = (message: Expression, action: string | null) => Statement[];

const mayFail = ({ inference, failing }: Catching, node: Statement): boolean =>
  failing.has(node) || inference.mayFail(node);
const isStep = (node: Statement): boolean => node.kind === 'step';

function canCatch({ draft, inFunction }: Catching, node: Try): boolean {
  const { catches, functions } = draft.context.profile.compute;
  if (catches === 'anything' || (inFunction && functions !== 'inline')) return true;
  return (catches === 'code' || functions === 'helpers') && onlyComputes(node, true);
}

/** The statement as one that cannot fail once the tests hold. */
function guardedForm(catching: Catching, node: Statement): { test: Expression; safe: Statement } | undefined {
  const { inference, draft } = catching;
  if (
    !['set', 'say', 'prompt', 'log', 'evaluate'].includes(node.kind) ||
    inference.failsItself(node) ||
    catching.failing.has(node)
  )
    return undefined;
  const tests: Expression[] = [];
  let possible = true;
  const safe = mapOwnExpressions(node, (root) => {
    const form = safeForm(root, inference, draft.forms);
    possible &&= form !== undefined;
    tests.push(...(form?.tests ?? []));
    return form?.value ?? root;
  });
  return possible && tests.length > 0 ? { test: tests.reduce(draft.forms.and), safe } : undefined;
}

function reportUncaught({ draft: { context } }: Catching, node: Try): void {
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

/** Whether every failure in the block can be turned into a test. */
function isCatchable(catching: Catching, block: Statement[]): boolean {
  const { catches, functions } = catching.draft.context.profile.compute;
  const runsCode = catches === 'code' || functions === 'helpers';
  return !someStatement(block, (node) => {
    if (!mayFail(catching, node) || node.kind === 'fail' || node.kind === 'step') return false;
    if (
      node.kind === 'callFlow' ||
      node.kind === 'converse' ||
      (node.kind === 'ask' && catching.inference.failsItself(node))
    )
      return true;
    if (runsCode || guardedForm(catching, node)) return false;
    let own = node.kind !== 'call' && catching.inference.failsItself(node);
    mapOwnExpressions(node, (root) => {
      own ||= catching.inference.mayFail(root) && !safeForm(root, catching.inference, catching.draft.forms);
      return root;
    });
    return own;
  });
}

function attemptCall(
  catching: Catching,
  node: CallAction,
  then: Statement[],
  onFailure: OnFailure,
): Statement {
  const output = catching.outputs.get(node.action);
  if (output === undefined) return { ...node, then };
  const { forms } = catching.draft;
  const report = (): Expression => forms.member(given('result'), output);
  const failed = onFailure(report(), node.action);
  const test =
    then.length > 0 ? when(forms.isAbsent(report()), then, failed) : when(forms.isPresent(report()), failed);
  const call = { ...node, then: then.length + failed.length > 0 ? [test] : [] };
  catching.handled.add(node.id ?? node.origins?.join());
  return call;
}

/** Runs the block so that a failure sets a flag and skips the rest. */
function flagged(
  catching: Catching,
  block: Statement[],
  flag: Expression,
  onFailure: OnFailure,
): Statement[] {
  const { draft, inference } = catching;
  const unlessFailed = (rest: Statement[]): Statement[] =>
    rest.length > 0 ? [when(not(copyOf(flag)), rest)] : [];
  const inner = (statements: Statement[]): Statement[] => flagged(catching, statements, flag, onFailure);
  const computing = (node: Statement): Statement[] => {
    const guard = guardedForm(catching, node);
    if (guard) return [when(guard.test, [guard.safe], onFailure(literal('A value is missing.'), null))];
    const handler = onFailure(draft.forms.member(given('error'), 'message'), null);
    return [{ ...serving(node), kind: 'try', body: [node], handler }];
  };
  const attempt = (node: Statement): Statement[] => {
    if (node.kind === 'fail') return [...onFailure(node.message, null), ...foldAway(draft, [node])];
    const { catches, functions } = draft.context.profile.compute;
    if (
      guardedForm(catching, node) ||
      (onlyComputes(node, true) && (catches === 'code' || functions === 'helpers'))
    )
      return computing(node);
    const made = new Set<Statement>();
    const parts = extractFrom(node, (root, before, use, owner) => {
      if (use === 'place' || !inference.mayFail(root)) return root;
      const value = introduce(
        draft,
        `${subjectOf(root) ?? 'tried'}_${use === 'condition' ? 'test' : 'value'}`,
      );
      const store = assign(value, root, serving(owner));
      const form = safeForm(root, inference, draft.forms);
      const missing = (): Statement[] => onFailure(literal('A value is missing.'), null);
      const tried = form?.tests.length
        ? [when(form.tests.reduce(draft.forms.and), [{ ...store, value: form.value }], missing())]
        : computing(store);
      for (const part of tried) made.add(part);
      before.push(...tried);
      return copyOf(value);
    });
    const finish = (statements: Statement[]): Statement[] => {
      const [first, ...rest] = statements;
      if (!first || made.has(first)) return first ? [first, ...unlessFailed(finish(rest))] : [];
      const done = mapBlocks(first, (each) =>
        each.some((part) => made.has(part)) ? finish(each) : inner(each),
      );
      if (done.kind === 'call') return [attemptCall(catching, done, done.then, onFailure), ...finish(rest)];
      const stop = when(copyOf(flag), [{ kind: 'break', implied: true }]);
      return [
        done.kind === 'while' || done.kind === 'each' ? { ...done, body: [...done.body, stop] } : done,
        ...finish(rest),
      ];
    };
    return finish(parts);
  };
  const segments: Statement[][] = [[]];
  for (const node of block) {
    const fails = mayFail(catching, node);
    segments.at(-1)?.push(...(fails ? attempt(node) : [node]));
    if (fails) segments.push([]);
  }
  return segments.flatMap((segment, index) => (index === 0 ? segment : unlessFailed(segment)));
}

/** With one statement that can fail, the handler is simply its other way. */
function asBranch(catching: Catching, node: Try): Statement[] | undefined {
  const failing = node.body.filter((each) => mayFail(catching, each));
  const [only] = failing;
  if (!only || failing.length > 1 || someStatement([...node.body, ...node.handler], isStep)) return undefined;
  const index = node.body.indexOf(only);
  const [before, after] = [node.body.slice(0, index), node.body.slice(index + 1)];
  const handle: OnFailure = (message, action) =>
    withError(node.handler, message, literal(action), catching.draft);
  const guard = guardedForm(catching, only);
  if (guard)
    return [
      ...before,
      when(guard.test, [guard.safe, ...after], handle(literal('A value is missing.'), null)),
    ];
  if (only.kind !== 'call' || only.inputs.some(({ value }) => catching.inference.mayFail(value)))
    return undefined;
  const plain =
    !only.then.some((each) => mayFail(catching, each)) &&
    !someStatement(node.handler, ({ kind }) => kind === 'call');
  return plain && after.length === 0
    ? [...before, attemptCall(catching, only, only.then, handle)]
    : undefined;
}

function withFlag(catching: Catching, node: Try): Statement[] {
  const { draft } = catching;
  // The handler lowers the flag before anything else, so one flag serves every try, also those within one another.
  const flag = introduceOnce(
    draft,
    'failed',
    'failed',
    { kind: 'boolean' },
    { initial: literal(false), description: 'An error waits for its handler' },
  );
  const [message, action] = readsGiven(node.handler, 'error')
    ? ['error_message', 'error_action'].map((name) => introduceOnce(draft, name, name, { kind: 'text' }))
    : [];
  const set = (place: Expression, value: Expression): Statement =>
    assign(copyOf(place), value, { implied: true, at: node.at });
  const onFailure: OnFailure = (text, name) => [
    set(flag, literal(true)),
    ...(message && action ? [set(message, text), set(action, literal(name))] : []),
  ];
  const handler = message && action ? withError(node.handler, message, action, draft) : node.handler;
  return [
    ...flagged(catching, node.body, flag, onFailure),
    when(copyOf(flag), [set(flag, literal(false)), ...handler]),
  ];
}

/** Whether the statement goes into a helper whatever its operands are. A `try` costs nothing there. */
function needsHelper(node: Statement, profile: Profile): boolean {
  const { expressions, operators } = profile.compute;
  const isForeign = (part: Expression): boolean => {
    if (part.kind === 'builtIn')
      return (
        part.name !== 'required' &&
        part.name !== 'fail' &&
        part.name !== 'size' &&
        !hasBuiltIn(profile, part.name)
      );
    if (part.kind === 'arithmetic') return !operators.includes(part.operator);
    if (part.kind === 'member') return part.object.kind !== 'given';
    return ['apply', 'over', 'convert', 'local'].includes(part.kind) && !expressions.includes(part.kind);
  };
  let found = false;
  visitStatements([node], (each) =>
    mapOwnExpressions(each, (root) => {
      found ||= someExpression(root, isForeign);
      return root;
    }),
  );
  return found;
}

function lowerTry(catching: Catching, node: Try): Statement[] {
  const { draft } = catching;
  const { context } = draft;
  const comments = (block: Statement[]): Statement[] =>
    block.map((each, index) =>
      index === 0 && node.comments
        ? { ...each, comments: [...node.comments, ...(each.comments ?? [])] }
        : each,
    );
  if (!node.body.some((each) => mayFail(catching, each)) && !someStatement(node.handler, isStep))
    return context.samePlatform ? [node] : [...comments(node.body), ...foldAway(draft, node.handler)];
  const inScript = context.profile.compute.functions !== 'code' && !catching.inFunction;
  if (canCatch(catching, node) && !(inScript && context.profile.compute.catches === 'nothing')) return [node];
  if (node.recorded) {
    context.lose(context.source, {
      status: 'approximate',
      code: 'error-not-recorded',
      message: `An error that the bot handles is not recorded in ${context.title}.`,
      remedy: 'Log it in the handler if it has to be seen.',
      patch: { kind: 'substitute', failure: { ...context.source.failure, unrecorded: true } },
    });
  }
  if (canCatch(catching, node) && needsHelper(node, context.profile)) return [node];
  const branch = asBranch(catching, node);
  if (branch || canCatch(catching, node)) return branch ?? [node];
  if (isCatchable(catching, node.body)) return withFlag(catching, node);
  reportUncaught(catching, node);
  return node.body;
}

/** Works from the inside out. What inference knew of a statement that is remade is carried over. */
function lowerBlock(catching: Catching, block: Statement[]): Statement[] {
  return expandBlock(block, (node) => {
    const fails = mayFail(catching, node);
    const inner = mapBlocks(node, (each) => lowerBlock(catching, each));
    const result = inner.kind === 'try' ? lowerTry(catching, inner) : [inner];
    if (!fails || (result[0] === node && result.length === 1)) return result;
    const mark = (each: Statement): boolean => {
      let holds = mayFail(catching, each);
      mapBlocks(each, (statements) => {
        if (each.kind !== 'try' || statements !== each.body)
          holds = statements.map(mark).includes(true) || holds;
        return statements;
      });
      if (holds && !catching.inference.mayFail(each)) catching.failing.add(each);
      return holds;
    };
    if (inner.kind === 'try') result.forEach(mark);
    else catching.failing.add(inner);
    return result;
  });
}

function actionsInTries(bot: Bot): Set<string> {
  const helpers = new Set(
    bot.actions.filter((action) => action.function !== undefined).map(({ name }) => name),
  );
  const names = new Set<string>();
  visitBotStatements(bot, (node) => {
    if (node.kind === 'try')
      visitStatements(
        node.body,
        (each) => each.kind === 'call' && !helpers.has(each.action) && names.add(each.action),
      );
  });
  return names;
}

export const lowerCatches: Rewrite = (original, context) => {
  let hasTry = false;
  visitBotStatements(original, ({ kind }) => {
    hasTry ||= kind === 'try';
  });
  if (!hasTry) return original;
  const draft = openDraft(context);
  const caught =
    context.profile.compute.catches === 'anything' ? new Set<string>() : actionsInTries(original);
  const { bot, outputs } =
    caught.size > 0
      ? reportFailures(declareOutputs(original, caught, draft), caught, draft)
      : { bot: original, outputs: new Map<string, string>() };
  const catching: Catching = {
    draft,
    inference: inferTypes(bot),
    outputs,
    handled: new Set(),
    failing: new Set(),
    inFunction: false,
  };
  const inFunctions = new Set(bot.functions.map(({ body }) => body));
  const lowered = mapBodies(bot, (block) =>
    lowerBlock({ ...catching, inFunction: inFunctions.has(block) }, block),
  );
  const loud = (node: Statement): Statement => {
    const output =
      node.kind === 'call' && !catching.handled.has(node.id ?? node.origins?.join())
        ? outputs.get(node.action)
        : undefined;
    return node.kind === 'call' && output !== undefined ? failOnReport(node, output, draft) : node;
  };
  return closeDraft(
    outputs.size > 0 ? mapBodies(lowered, (block) => mapStatements(block, loud)) : lowered,
    draft,
  );
};
