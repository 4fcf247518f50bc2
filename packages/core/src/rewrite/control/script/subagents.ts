/** Writes the subagents of a turn that has been laid out. */

import type { Bot, Flow } from '../../../model/bot.ts';
import { absorbing, IMPLIED, when } from '../../../model/build-statement.ts';
import type { Expression } from '../../../model/expression.ts';
import { groupBy } from '../../../model/maps.ts';
import { RULES } from '../../../model/rules.ts';
import type { Converse, Statement } from '../../../model/statement.ts';
import { mapLeaves } from '../../helpers/helper-function.ts';
import type { Workshop } from '../../workshop.ts';
import { introducedConverse, promptLine } from '../introduced.ts';
import { changesTopic } from '../prepare/router.ts';
import { type Block, successors } from '../shape/graph.ts';
import { converseOf } from '../shape/turn-graph.ts';
import { hasKind, neverEnds } from '../statements.ts';
import { CLOSE, ENDING, inWords, SCRIPT, TOPICS } from '../wording.ts';
import { endingOf, listens, routes, talks } from './answers.ts';
import { labelBlocks } from './labels.ts';
import type { Layout } from './layout.ts';
import { reportLongWays } from './long-ways.ts';
import { type Place, type Subagent, speaks } from './places.ts';
import { isAnswering, leadTo, returnStep, segmentOf, type Writer } from './segments.ts';
import { inPlace, type Joiner, keeper, replyOf } from './speech.ts';
import { startOf } from './start.ts';
import { flowsOf } from './subagent-names.ts';
import type { Sharing } from './temporaries.ts';
import { dateTeller, takesDate } from './today.ts';
import { answeringTools, endingTools, routingTools, toolsAt } from './tools.ts';

/** The blocks of a part that are written under a value of `step`. */
function labelledIn(blocks: Block[], part: Place['part'], { labels, next, placeOf, graph }: Writer): Block[] {
  const ordered = new Set<Block>();
  for (const first of blocks)
    for (let block: Block | undefined = first; block && !ordered.has(block); block = next.get(block))
      ordered.add(block);
  return [...ordered].filter(
    (block) =>
      labels.has(block) && block !== graph.start && !converseOf(block) && placeOf(block).part === part,
  );
}

function scriptOf(
  { converse, head }: Subagent,
  blocks: Block[],
  isSorted: boolean,
  writer: Writer,
): Converse {
  const { shop, labels, early, holding, standing, keys } = writer;
  const body = labelledIn(blocks, 'body', writer);
  const write = (some: Block[]): Statement[] => some.flatMap((block) => segmentOf(block, writer));
  const [logic, shown] = [
    body.filter((block) => !standing.has(block)),
    body.filter((block) => standing.has(block)),
  ];
  const questions = blocks.filter(listens);
  const goesOnAfter = labelledIn(blocks, 'after', writer).length > 0;
  const isAlone = logic.length === 0 && questions.length === 0 && shown.length <= 1 && !goesOnAfter;
  const dated = questions.filter(takesDate).map((block) => keys.get(block) ?? '');
  const dates = dated.length > 0 ? [when(isAnswering(dated, shop), writer.tellDate())] : [];
  const reminders = questions.flatMap((block) => {
    const lines = converseOf(block)?.prepare.slice(1) ?? [];
    const isShown = shown.some((to) => standing.get(to) === keys.get(block) && hasKind(to.code, 'prompt'));
    return lines.length === 0 || isShown ? [] : [when(isAnswering([keys.get(block) ?? ''], shop), lines)];
  });
  const isHeld = blocks.some((block) => holding.has(block) && !early.has(block));
  const kept = isHeld ? [promptLine(shop, replyOf(shop))] : [];
  const isAhead = (block: Block): boolean =>
    early.has(block) ||
    (block === head && block.exit.kind === 'jump' && labels.has(block.exit.to) && !speaks(block));
  const run = isSorted
    ? [...write(logic.filter(isAhead)), ...kept, ...write(logic.filter((block) => !isAhead(block)))]
    : [...kept, ...write(logic)];
  const endings = endingTools(blocks, writer);
  const closing = endings.flatMap(({ guard }) =>
    guard ? [when(guard.when, [promptLine(shop, CLOSE)])] : [],
  );
  // Where logic goes on after the reply, the model is asked again once it has chosen, and must not choose again.
  const onlyRoutes =
    !goesOnAfter &&
    blocks.every((block) => standing.get(block) === '' || (block.exit.kind !== 'leave' && !listens(block)));
  const tools = [
    ...(converse ? routingTools(converse, onlyRoutes, writer) : []),
    ...answeringTools(questions, writer),
    ...endings,
  ];
  const questionsShown = isAlone ? shown.flatMap(({ code }) => inPlace(code, shop)) : write(shown);
  return introducedConverse(shop, [...run, ...dates, ...questionsShown, ...reminders, ...closing], tools);
}

function bodyOf(
  subagent: Subagent,
  blocks: Block[],
  isSorted: boolean,
  opening: Statement[],
  orders: Partial<Converse>,
  writer: Writer,
): Statement[] {
  const write = (part: Place['part']): Statement[] =>
    labelledIn(blocks, part, writer).flatMap((block) => segmentOf(block, writer));
  const { converse } = subagent;
  const before = [...(blocks.includes(writer.graph.start) ? opening : []), ...write('before')];
  if (converse?.exit.kind === 'converse' && talks(converse)) {
    const { statement, to } = converse.exit;
    const prepare = [...write('body'), ...statement.prepare];
    return [
      ...before,
      { ...statement, prepare, tools: toolsAt(converse, writer) },
      ...leadTo(converse, to, '', writer),
      ...write('after'),
    ];
  }
  const script = scriptOf(subagent, blocks, isSorted, writer);
  const onlyLeads =
    blocks.every((block) => writer.early.has(block)) && neverEnds([...before, ...script.prepare]);
  return onlyLeads
    ? [...before, ...script.prepare]
    : [...before, { ...script, ...orders }, ...write('after')];
}

function topicsOf(blocks: Block[], { context }: Workshop): string {
  const changes = blocks.some((block) => listens(block) && converseOf(block)?.tools.some(changesTopic));
  const topics = context.correspondence.intents.map(({ source }) => inWords(source));
  return changes ? `${TOPICS}${topics.join('; ')}.` : '';
}

const OPPOSITES = { '<': '>=', '<=': '>', '>': '<=', '>=': '<' } as const;

/** `not failures < 3` reads better as `failures >= 3`, which is the same for a whole number. */
function withoutNot(node: Expression, counts: ReadonlySet<string>): Expression {
  const test = node.kind === 'not' && node.value.kind === 'order' ? node.value : undefined;
  const isCount =
    test?.left.kind === 'variable' && counts.has(test.left.name) && test.right.kind === 'literal';
  return isCount && !RULES.order[test.rule].absentIsFalse && !RULES.order[test.rule].countsNull
    ? { ...test, operator: OPPOSITES[test.operator] }
    : node;
}

export function writeSubagents(
  layout: Layout,
  bot: Bot,
  join: Joiner,
  sharing: Sharing,
  shop: Workshop,
): Bot {
  const { graph, placeOf, early, takesTransition } = layout;
  const rank = new Map(bot.flows.map((flow, index) => [flow, index]));
  const rankOf = ([{ flow }, blocks]: [Subagent, Block[]]): number =>
    blocks.includes(graph.start) ? -2 : (rank.get(flow) ?? -1);
  const subagents = new Map(
    [...groupBy(graph.blocks, (block) => placeOf(block).subagent)].sort(
      (one, other) => rankOf(one) - rankOf(other),
    ),
  );
  const keepsText = (block: Block): boolean =>
    routes(block) || (early.has(block) && speaks(block) && placeOf(block).part === 'body');
  const sorted = new Set(
    [...subagents].filter(([, blocks]) => blocks.some(keepsText)).map(([subagent]) => subagent),
  );
  const labelled = labelBlocks(layout, sorted, bot.name);
  const { labels } = labelled;
  const alone = new Set<Block>();
  for (const [subagent, blocks] of subagents) {
    const [only, ...others] = blocks.filter((block) => block !== graph.start && labels.has(block));
    const needsStep = blocks.some((block) =>
      successors(block).some((to) => placeOf(to).subagent === subagent && takesTransition(block, to)),
    );
    if (only && others.length === 0 && !needsStep && !converseOf(only) && placeOf(only).part === 'body')
      alone.add(only);
  }
  const flows = flowsOf(subagents, graph, shop);
  const names = new Map([...flows].map(([subagent, { name }]) => [subagent, name]));
  const writer: Writer = {
    ...layout,
    shop,
    ...labelled,
    waited: new Set(graph.resumptions.map(({ key }) => key)),
    names,
    alone,
    returnsAt: returnStep({ ...layout, ...labelled, alone }),
    share: sharing.rename,
    keep: keeper(join, sharing, shop),
    tellDate: dateTeller(bot, shop),
  };
  reportLongWays(writer);

  // The author's instructions are for the author's converses.
  const instructions = [
    promptLine(shop, SCRIPT + (graph.blocks.some(endingOf) ? ENDING : '') + topicsOf(graph.blocks, shop)),
  ];
  const shares = !graph.blocks.some(talks) && !bot.instructions?.length;
  const opening = startOf(writer, bot);
  const counts = new Set(bot.variables.flatMap(({ name, type }) => (type.kind === 'integer' ? name : [])));
  const plainly = (code: Statement[]): Statement[] => mapLeaves(code, (node) => withoutNot(node, counts));
  const written = [...subagents].map(
    ([subagent, blocks]): Flow => ({
      ...(flows.get(subagent) as Flow),
      body: plainly(
        sharing.rename(
          bodyOf(subagent, blocks, sorted.has(subagent), opening, shares ? {} : { instructions }, writer),
        ),
      ),
    }),
  );
  const [first, ...rest] = written as [Flow, ...Flow[]];
  const start = absorbing<Flow>(
    { ...first, triggers: [{ ...IMPLIED, on: 'message' }], main: true },
    graph.folded,
  );
  const greetings = bot.flows.filter(({ triggers }) => triggers.some(({ on }) => on === 'greeting'));
  return { ...bot, ...(shares && { instructions }), flows: [start, ...rest, ...greetings] };
}
