import { accessOf } from '../../../analysis/access.ts';
import type { Bot } from '../../../model/bot.ts';
import { literal, not, variable } from '../../../model/build.ts';
import { set, setTo, when } from '../../../model/build-statement.ts';
import type { Expression } from '../../../model/expression.ts';
import { sameTree } from '../../../model/same-tree.ts';
import type { Statement } from '../../../model/statement.ts';
import { isHarmless, negated } from '../../expressions.ts';
import { mapLeaves } from '../../helpers/helper-function.ts';
import { answering } from '../shape/dispatch.ts';
import { flattenIfs } from '../shape/flatten-ifs.ts';
import { neverEnds } from '../statements.ts';
import { endingOf, listens } from './answers.ts';
import { isAt, keepsStep, returning, segmentOf, stepOf, type Writer } from './segments.ts';
import { replyOf } from './speech.ts';

/** Takes back what the last turn left, answers included, so that none is used twice. */
function resets(writer: Writer, bot: Bot): Statement[] {
  const { graph, holding, labels, alone, shop } = writer;
  const usesStep =
    graph.resumptions.length > 0 ||
    graph.blocks.some(
      (block) => endingOf(block) || (block !== graph.start && labels.has(block) && !alone.has(block)),
    );
  const own = new Set(
    bot.variables.filter(({ implied, origins }) => implied && !origins?.length).map(({ name }) => name),
  );
  const holders = graph.blocks
    .filter(listens)
    .flatMap(({ exit }) =>
      exit.kind === 'converse'
        ? exit.tools.flatMap(({ tool }) =>
            tool.origins ? [] : tool.parameters.flatMap(({ into = '' }) => (own.has(into) ? [into] : [])),
          )
        : [],
    );
  const comments = ['Only a step that waits is resumed, so no later message repeats an action that failed'];
  return [
    ...(graph.resumptions.length > 0 ? [{ ...set(answering(shop), stepOf(shop)), comments }] : []),
    ...(usesStep && !keepsStep(writer) ? [setTo(stepOf(shop), '')] : []),
    ...(holding.size > 0 ? [setTo(replyOf(shop), '')] : []),
    ...[...new Set(holders)].map((name) => setTo(variable(name), null)),
  ];
}

/** Whether the statement runs only while a flag of the conversion's is unset, and begins by setting it. */
function runsOnce(node: Statement): boolean {
  const [only, ...others] = node.kind === 'if' && node.implied && !node.otherwise ? node.branches : [];
  const [first] = only?.then ?? [];
  if (only?.when.kind !== 'equality' || first?.kind !== 'set' || others.length > 0) return false;
  const { left, operator, right } = only.when;
  return (
    operator === '==' &&
    sameTree(right, literal(null)) &&
    sameTree(left, first.target) &&
    sameTree(first.value, literal(true))
  );
}

/** Moves the plain stores that follow what runs once ahead of it, if they have nothing to do with each other. */
function withStoresFirst(statements: Statement[], once: Statement | undefined): Statement[] {
  if (!once) return statements;
  const at = statements.indexOf(once);
  const { reads, writes } = accessOf([once]);
  const isFree = (node: Statement): boolean => {
    const own = accessOf([node]);
    const meets =
      [...own.writes].some((name) => reads.has(name) || writes.has(name)) ||
      [...own.reads].some((name) => writes.has(name));
    return node.kind === 'set' && !!node.implied && isHarmless(node.value) && !meets;
  };
  const later = statements.slice(at + 1);
  const count = later.findIndex((node) => !isFree(node));
  const moved = later.splice(0, count < 0 ? later.length : count);
  return [...statements.slice(0, at), ...moved, once, ...later];
}

/** Only before the first message is there no step, so what runs once needs no flag where the start notes the step anyway. */
function withoutFlag(once: Statement, { graph, shop }: Writer): Statement {
  const [only] = once.kind === 'if' && graph.resumptions.length > 0 ? once.branches : [];
  const step = only && shop.added.variables.find(({ name }) => name === stepOf(shop).name);
  if (once.kind !== 'if' || !only || !step) return once;
  Object.assign(step, {
    initial: undefined,
    description: `${step.description}, or None before the first message`,
  });
  const then = [setTo(answering(shop), ''), ...only.then.slice(1)];
  const comments = ['The first message of a conversation', ...(once.comments ?? [])];
  return { ...once, comments, branches: [{ ...only, when: shop.forms.isAbsent(answering(shop)), then }] };
}

/** What every message begins with. */
export function startOf(writer: Writer, bot: Bot): Statement[] {
  const given = [...resets(writer, bot), ...segmentOf(writer.graph.start, writer)];
  const { returnsAt, shop } = writer;
  const at = given.findIndex(runsOnce);
  const once = given[at] && writer.graph.opening.some(runsOnce) ? withoutFlag(given[at], writer) : given[at];
  const statements = once ? given.with(at, once) : given;
  if (!writer.skipsStart) return statements;
  const isFresh = (): Expression => (returnsAt ? negated(isAt(returnsAt, shop)) : not(returning(shop)));
  // No question waits any more when a turn comes back, so the tests for one need no guard.
  const resumes = (node: Statement): boolean =>
    node.kind === 'if' &&
    !node.otherwise &&
    node.branches.every(
      ({ when: test, then }) => neverEnds(then) && accessOf(test).reads.has(answering(writer.shop).name),
    );
  const runs: { isSafe: boolean; run: Statement[] }[] = [];
  for (const node of withStoresFirst(statements, once)) {
    const isSafe = node === once || (writer.dispatches.at(-1) === writer.graph.start && resumes(node));
    if (runs.at(-1)?.isSafe !== isSafe) runs.push({ isSafe, run: [] });
    runs.at(-1)?.run.push(node);
  }
  // The start changes `step`, but never to the value by which a turn comes back, so the test can be repeated like a fixed one.
  const fixed = literal(true);
  const guarded = (run: Statement[]): Statement[] =>
    mapLeaves(flattenIfs([when(fixed, run)], shop), (node) => (node === fixed ? isFresh() : node));
  return [
    ...runs.flatMap(({ isSafe, run }) => (isSafe ? run : guarded(run))),
    ...(returnsAt ? [] : [setTo(returning(shop), false)]),
  ];
}
