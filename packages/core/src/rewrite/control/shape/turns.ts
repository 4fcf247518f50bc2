/** The `turns` style: flows of `[statements, converse, statements]`, with no nested `if`, and only stores under a call. */

import type { Bot } from '../../../model/bot.ts';
import { conditional } from '../../../model/build.ts';
import { absorbing } from '../../../model/build-statement.ts';
import type { Statement, Tool } from '../../../model/statement.ts';
import { mapShared, withChanges } from '../../../model/walk-expression.ts';
import { mapStatements, someStatement } from '../../../model/walk-statement.ts';
import { asConstant, isHarmless } from '../../expressions.ts';
import type { Workshop } from '../../workshop.ts';
import { type CallSplitter, callSplitter } from '../call-results.ts';
import { dropDeadStores, withoutUnusedVariables } from '../script/dead-stores.ts';
import { storeDirectly } from '../script/direct-answers.ts';
import { takeEntities } from '../script/entities.ts';
import { layOut } from '../script/layout.ts';
import { risksIn } from '../script/risks.ts';
import { settleGraph } from '../script/settle-graph.ts';
import { joiner, withJoinedPrompts } from '../script/speech.ts';
import { writeSubagents } from '../script/subagents.ts';
import { shareTemporaries } from '../script/temporaries.ts';
import { dropSettledTests, keepLive, skipEmptied } from '../script/tidy-graph.ts';
import { mapFlowStatements, mapFlows } from '../statements.ts';
import { flattenIfs } from './flatten-ifs.ts';
import { originsIn } from './graph.ts';
import { withoutRoles } from './roles.ts';
import { simplified } from './simplified.ts';
import { buildTurnGraph } from './turn-graph.ts';

const STRAIGHT = new Set<Statement['kind']>(['set', 'call', 'if', 'fail', 'opaque', 'evaluate']);

function fitsTool({ body, parameters }: Tool, helpers: ReadonlySet<string>, { context }: Workshop): boolean {
  const [first] = body;
  if (body.every(({ kind }) => kind === 'set')) return true;
  if (parameters.some(({ into }) => into !== undefined)) return false;
  if (body.length === 1 && (first?.kind === 'callFlow' || (first?.kind === 'end' && first.what !== 'flows')))
    return true;
  const misfits = (node: Statement): boolean =>
    node.kind === 'goto' ? node.step !== undefined || !context.samePlatform : !STRAIGHT.has(node.kind);
  // The model would read a helper's outputs, which may hold what it must not see.
  return first?.kind === 'call' && !helpers.has(first.action) && !someStatement(body, misfits);
}

function tidyBlock(block: Statement[], split: CallSplitter, shop: Workshop): Statement[] {
  const visit = (statements: Statement[]): Statement[] =>
    flattenIfs(
      mapStatements(statements, (node) => (node.kind === 'call' ? split(node) : node)),
      shop,
    );
  // Under a tool's own call anything flat may stand.
  const visitTool = (tool: Tool): Tool => {
    const [first, ...rest] = tool.body;
    if (first?.kind !== 'call') return tool;
    const [head, tail] = [withChanges(first, { then: visit(first.then) }), visit(rest)];
    return head === first && tail === rest ? tool : { ...tool, body: [head, ...tail] };
  };
  const at = block.findIndex(({ kind }) => kind === 'converse');
  const converse = block[at];
  if (converse?.kind !== 'converse') return visit(block);
  const tidied = withChanges(converse, {
    prepare: visit(converse.prepare),
    tools: mapShared(converse.tools, visitTool),
  });
  const result = [...visit(block.slice(0, at)), tidied, ...visit(block.slice(at + 1))];
  return result.length === block.length && result.every((node, index) => node === block[index])
    ? block
    : result;
}

/** Removes the nesting that the style forbids. What already fits is not touched. */
export function tidyTurns(bot: Bot, shop: Workshop): Bot {
  const split = callSplitter(bot, shop, ({ kind }) => kind === 'set');
  return mapFlows(bot, ({ body }) => tidyBlock(body, split, shop));
}

/** No `if` can stand under a call. One that only guards a store becomes part of the value, so that the output needs no variable. */
function withPlainStores(node: Statement): Statement {
  if (node.kind !== 'call') return node;
  const plain = (inner: Statement): Statement => {
    const [only, ...others] = inner.kind === 'if' && !inner.otherwise ? inner.branches : [];
    const [store, ...rest] = only?.then ?? [];
    if (!only?.implied || others.length + rest.length > 0 || !isHarmless(only.when)) return inner;
    if (store?.kind !== 'set' || store.target.kind !== 'variable') return inner;
    return absorbing({ ...store, value: conditional(only.when, store.value, { ...store.target }) }, [only]);
  };
  return withChanges(node, { then: mapShared(node.then, plain) });
}

/** A guard of the conversion's own, on values that have turned out to be fixed. */
const neverHolds = (node: Statement): boolean =>
  node.kind === 'if' &&
  !node.otherwise &&
  node.branches.every(
    ({ implied, when, then }) =>
      implied && then.every(({ kind }) => kind === 'fail') && asConstant(when)?.value === false,
  );

export function toTurns(original: Bot, opening: Statement[], shop: Workshop): Bot {
  const simple = simplified(
    mapFlowStatements(original, (node) => (neverHolds(node) ? shop.foldAway([node]) : withPlainStores(node))),
    shop,
    ({ kind }) => kind === 'set',
  );
  const join = joiner(original, shop);
  const bot = shop.settle(withJoinedPrompts(simple, join, shop));
  const helpers = new Set(
    bot.actions.flatMap((action) => (action.function === undefined ? [] : [action.name])),
  );
  const graph = buildTurnGraph(bot, opening, shop, (tool) => fitsTool(tool, helpers, shop));
  storeDirectly(bot, graph, shop);
  takeEntities(bot, graph, shop);
  const risks = risksIn(original, shop.context);
  // A test that goes leaves stores unread, and a store that goes leaves tests idle.
  for (let round = 0; round < 3; round++) {
    settleGraph(bot, graph, shop);
    dropDeadStores(bot, graph, risks, shop);
    skipEmptied(graph);
    dropSettledTests(graph);
    skipEmptied(graph);
    shop.leaveUnreached(keepLive(graph).flatMap(originsIn));
  }
  const share = shareTemporaries(bot, graph, risks, shop);
  const written = writeSubagents(layOut(bot, graph, helpers, risks, shop), bot, join, share, shop);
  return withoutUnusedVariables(
    shop.settle(tidyTurns(withoutRoles(written, ['intent', 'entity'], shop), shop)),
    shop,
  );
}
