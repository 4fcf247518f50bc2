/** The start of a turn: it goes on after the wait that the message answers, and has the model name the intent if logic reads it. */
import { accessOf } from '../../../analysis/access.ts';
import type { Bot, Variable } from '../../../model/bot.ts';
import { literal, variable } from '../../../model/build.ts';
import type { Expression } from '../../../model/expression.ts';
import { visitExpression } from '../../../model/walk-expression.ts';
import { visitBotExpressions, visitBotStatements } from '../../../model/walk-statement.ts';
import { introducedConverse, promptLine } from '../introduced.ts';
import { reachable, reversed } from '../prepare/flow-graph.ts';
import { intentTool, routesOf } from '../prepare/router.ts';
import { IMPLIED, setTo } from '../statements.ts';
import { CLASSIFY } from '../wording.ts';
import { TEXT, type Workshop } from '../workshop.ts';
import { type Block, emptyBlock, successors } from './graph.ts';

/** Where a turn goes on after a wait. */
export interface Resumption {
  key: string;
  to: Block;
}

interface Ways {
  blocks: Block[];
  start: Block;
  /** Where a message goes that answers nothing. */
  fresh: Block;
  resumptions: Resumption[];
}

export function answering(shop: Workshop): Expression {
  return shop.shared('answering', TEXT, 'The step that this message answers', '');
}

function dispatch(block: Block, resumptions: Resumption[], otherwise: Block, shop: Workshop): void {
  const arms = resumptions.map(({ key, to }) => ({
    condition: { ...IMPLIED, when: shop.forms.equals(answering(shop), literal(key)) },
    to,
  }));
  block.exit =
    arms.length > 0
      ? { kind: 'branch', node: IMPLIED, arms, to: otherwise }
      : { kind: 'jump', to: otherwise };
}

/** The intents that the bot knows: those of its triggers, and the texts that it compares the intent, or a copy of it, with. */
function knownIntents(bot: Bot, holders: Set<string>, { context }: Workshop): Set<string> {
  const copies = new Set(holders);
  visitBotStatements(bot, (node) => {
    const copied = node.kind === 'set' && node.value.kind === 'variable' && holders.has(node.value.name);
    if (copied && node.target.kind === 'variable') copies.add(node.target.name);
  });
  const intents = new Set(routesOf(context.source, 'intent').keys());
  const compare = (left: Expression, right: Expression): void => {
    const named = left.kind === 'variable' && copies.has(left.name) && right.kind === 'literal';
    if (named && typeof right.value === 'string' && right.value !== '') intents.add(right.value);
  };
  visitBotExpressions(bot, (root) =>
    visitExpression(root, (node) => {
      if (node.kind !== 'equality') return;
      compare(node.left, node.right);
      compare(node.right, node.left);
    }),
  );
  return intents;
}

function readsAny({ code, exit }: Block, names: Set<string>, bot: Bot): boolean {
  const tests = exit.kind === 'branch' ? exit.arms.map(({ condition }) => condition.when) : [];
  const statements = exit.kind === 'converse' ? [...code, exit.statement, ...(bot.instructions ?? [])] : code;
  return [statements, ...tests].some((part) =>
    [...accessOf(part, bot).reads].some((name) => names.has(name)),
  );
}

export function intentVariables(bot: Bot): Variable[] {
  return bot.variables.filter(({ role, bound }) => role === 'intent' && !bound);
}

export function addDispatch(bot: Bot, { blocks, start, fresh, resumptions }: Ways, shop: Workshop): void {
  const holders = intentVariables(bot);
  const names = new Set(holders.map(({ name }) => name));
  const intents = names.size > 0 ? knownIntents(bot, names, shop) : new Set<string>();
  if (intents.size === 0) {
    dispatch(start, resumptions, fresh, shop);
    return;
  }

  // An intent that lasts must be noted on every turn. Otherwise only a turn that can read it asks the model.
  const lasts = holders.some(({ lifetime, implied }) => lifetime !== 'turn' || !implied);
  const readers = lasts ? blocks : blocks.filter((block) => readsAny(block, names, bot));
  const needing = reachable(readers, reversed(blocks, successors));
  const [asking, after] = [emptyBlock(start.flow), emptyBlock(start.flow)];
  const [early, late] = [
    resumptions.filter(({ to }) => !needing.has(to)),
    resumptions.filter(({ to }) => needing.has(to)),
  ];
  start.code.push(
    ...holders.filter(({ lifetime }) => lifetime === 'turn').map(({ name }) => setTo(variable(name), null)),
  );
  dispatch(start, early, asking, shop);
  dispatch(after, late, fresh, shop);

  const descriptions = new Map(
    [...shop.context.source.flows].map(({ name, description }) => [name, description]),
  );
  const routes = routesOf(shop.context.source, 'intent');
  const tools = [...intents].map((intent) => {
    const description = descriptions.get(routes.get(intent)?.[0]?.flow.name ?? intent);
    return intentTool(
      shop,
      intent,
      description,
      holders.map(({ name }) => setTo(variable(name), intent)),
    );
  });
  const moves = shop.control.style === 'stages';
  const edges = (moves ? tools : []).map((tool) => ({
    tool,
    to: { flow: start.flow, code: tool.body, exit: { kind: 'jump', to: after } } as Block,
  }));
  asking.exit = {
    kind: 'converse',
    statement: introducedConverse(shop, [promptLine(shop, CLASSIFY)], tools),
    tools: edges,
    to: after,
  };
  blocks.push(asking, after, ...edges.map(({ to }) => to));
}
