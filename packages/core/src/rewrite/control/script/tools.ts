/** The tools of a subagent in which logic has the word. Each is offered only at its own step, and moves `step` on. */
import { literal } from '../../../model/build.ts';
import { goToFlow, IMPLIED, set, setTo } from '../../../model/build-statement.ts';
import type { Expression } from '../../../model/expression.ts';
import { groupBy } from '../../../model/maps.ts';
import { treeKey } from '../../../model/same-tree.ts';
import type { Statement, Tool } from '../../../model/statement.ts';
import type { Workshop } from '../../workshop.ts';
import { introducedTool } from '../introduced.ts';
import { namesEntity } from '../obedient-script.ts';
import { answering } from '../shape/dispatch.ts';
import type { Block, ToolEdge } from '../shape/graph.ts';
import { REASONS } from '../wording.ts';
import { endingOf } from './answers.ts';
import { UNCLEAR } from './entrances.ts';
import { ENDINGS, isAnswering, isAt, restarts, stepOf, type Writer } from './segments.ts';

const guarded = (tool: Tool, when: Expression, { forms }: Workshop): Tool => ({
  ...tool,
  guard: tool.guard ? { ...tool.guard, when: forms.and(when, tool.guard.when) } : { ...IMPLIED, when },
});

function moveTo(to: Block, isDirect: boolean, { names, placeOf, labels, shop }: Writer): Statement {
  return isDirect
    ? goToFlow(names.get(placeOf(to).subagent) ?? '')
    : setTo(stepOf(shop), labels.get(to) ?? '');
}

function toolAlong(edge: ToolEdge, writer: Writer): Tool {
  return { ...edge.tool, body: [...(edge.stores ?? []), moveTo(edge.to, writer.direct.has(edge), writer)] };
}

/** The tools of a converse, with those that lead on made to do so. */
export function toolsAt({ exit }: Block, writer: Writer): Tool[] {
  if (exit.kind !== 'converse') return [];
  const edges = new Map(exit.tools.map((edge) => [edge.tool, edge]));
  return exit.statement.tools.map((tool) => {
    const edge = edges.get(tool);
    return edge ? toolAlong(edge, writer) : tool;
  });
}

/** `isAlone` says that the model is asked at no other step of the subagent. */
export function routingTools(block: Block, isAlone: boolean, writer: Writer): Tool[] {
  const { exit } = block;
  if (exit.kind !== 'converse') return [];
  const { shop, standing, otherwise } = writer;
  const onward = (): Statement => moveTo(exit.to, otherwise.has(block), writer);
  const naming = toolsAt(block, writer).map((tool) =>
    exit.tools.length > 0 || tool.parameters.some(namesEntity)
      ? tool
      : { ...tool, body: [...tool.body, onward()] },
  );
  const mayAnswer =
    shop.context.hub !== undefined || writer.dispatches.some((way) => way !== writer.graph.start);
  const reason = mayAnswer ? REASONS.answerOrNoMatch : REASONS.anythingElse;
  const other =
    standing.get(exit.to) === ''
      ? []
      : [introducedTool(shop, mayAnswer ? 'answer_or_other' : 'no_match', reason, [onward()])];
  return [...naming, ...other].map((tool) => (isAlone ? tool : guarded(tool, isAt('', shop), shop)));
}

export function answeringTools(questions: Block[], writer: Writer): Tool[] {
  const { shop, keys, fixed, labels, misses } = writer;
  const asked = questions.flatMap((block) =>
    block.exit.kind === 'converse' ? [{ key: keys.get(block) ?? '', block, exit: block.exit }] : [],
  );
  const offered = (tool: Tool, at: { key: string }[]): Tool =>
    guarded(
      tool,
      at.length > 1 && at.length === asked.length
        ? shop.forms.differs(answering(shop), literal(''))
        : isAnswering(
            at.map(({ key }) => key),
            shop,
          ),
      shop,
    );
  // A message gives one answer, so each tool takes the others away, unless it leads straight to the start.
  const spending = (tool: Tool, to: Block): Tool =>
    to.code.length === 0 && to.exit.kind === 'jump' && restarts(to, to.exit.to, writer)
      ? tool
      : { ...tool, body: [...tool.body, setTo(answering(shop), '')] };
  const edges = asked.flatMap(({ key, exit }) => exit.tools.map((edge) => ({ key, edge })));
  const alike = groupBy(edges, ({ edge: { tool, to } }) =>
    treeKey([tool.name, tool.description, tool.parameters, labels.get(to)]),
  );
  const seen = new Set<string>();
  const leading = [...alike.values()].flatMap((group) => {
    const [{ key, edge }] = group as [(typeof edges)[number]];
    const name = seen.has(edge.tool.name) ? shop.toolName(`${edge.tool.name}_at_${key}`) : edge.tool.name;
    seen.add(name);
    return offered(spending({ ...toolAlong(edge, writer), name }, edge.to), group);
  });
  const missing = asked.filter(({ block }) => misses.has(block));
  const missed = ({ key, block, exit: { to } }: (typeof asked)[number]): Tool => {
    const shared = fixed.has(to) ? shop.forms.join([answering(shop), UNCLEAR]) : answering(shop);
    const move = set(stepOf(shop), missing.length > 1 ? shared : literal(labels.get(to) ?? key));
    const body = [...(misses.get(block) ?? []), move];
    const parameters = [...new Set(missing.flatMap(({ exit }) => exit.entities ?? []))];
    const tool = { ...introducedTool(shop, 'no_answer', REASONS.noAnswer, body), parameters };
    return offered(spending(tool, to), missing);
  };
  return [
    ...leading.filter(({ parameters }) => parameters.length > 0),
    ...leading.filter(({ parameters }) => parameters.length === 0),
    ...missing.slice(0, 1).map(missed),
  ];
}

export function endingTools(blocks: Block[], { shop }: Writer): Tool[] {
  return [...new Set(blocks.flatMap((block) => endingOf(block)?.what ?? []))].map((what) =>
    guarded(
      introducedTool(shop, ENDINGS[what], REASONS.always, [{ ...IMPLIED, kind: 'end', what }]),
      isAt(ENDINGS[what], shop),
      shop,
    ),
  );
}
