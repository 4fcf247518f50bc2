import { accessOf, touchStatement } from '../../../analysis/access.ts';
import type { Bot, Flow } from '../../../model/bot.ts';
import type { Expression } from '../../../model/expression.ts';
import type { Statement } from '../../../model/statement.ts';
import { mapOperands, withChanges } from '../../../model/walk-expression.ts';
import {
  blocksOf,
  mapOwnExpressions,
  mapStatements,
  visitStatements,
} from '../../../model/walk-statement.ts';
import { UNKNOWN, type Workshop } from '../../workshop.ts';
import { isCode, mapFlows } from '../statements.ts';

/** The locals that are used outside one run of neighbouring code. */
function spreadLocals(flow: Flow): Set<string> {
  const [seen, spread] = [new Set<string>(), new Set<string>()];
  const closeRun = (run: Statement[]): void => {
    const { localReads, localWrites } = accessOf(run);
    for (const name of new Set([...localReads, ...localWrites])) (seen.has(name) ? spread : seen).add(name);
    run.length = 0;
  };
  const visit = (block: Statement[]): void => {
    const run: Statement[] = [];
    for (const node of block) {
      if (isCode(node)) {
        run.push(node);
        continue;
      }
      closeRun(run);
      touchStatement(node, { touch: ({ kind, path }) => kind === 'local' && spread.add(path[0] as string) });
      blocksOf(node).forEach(visit);
    }
    closeRun(run);
  };
  visit(flow.body);
  // A walk that is left can only fill a local.
  visitStatements(flow.body, (node) => {
    if (node.kind === 'each') for (const name of [node.item, node.index ?? '']) spread.delete(name);
  });
  return spread;
}

function replaceLocals(node: Expression, holders: ReadonlyMap<string, Expression>): Expression {
  if (node.kind === 'local') return holders.get(node.name) ?? node;
  if (node.kind !== 'over' || !holders.has(node.item))
    return mapOperands(node, (operand) => replaceLocals(operand, holders));
  const outer = new Map(holders);
  outer.delete(node.item);
  return withChanges(node, {
    list: replaceLocals(node.list, holders),
    body: replaceLocals(node.body, outer),
  });
}

/** Turns a local that must outlast a message, a step or a call into a variable of its flow. */
export function promoteSpreadLocals(bot: Bot, shop: Workshop): Bot {
  return mapFlows(bot, (flow) => {
    const holders = new Map<string, Expression>();
    for (const name of spreadLocals(flow))
      holders.set(name, shop.introduce(name, UNKNOWN, { lifetime: 'call', flow: flow.name }));
    if (holders.size === 0) return flow.body;
    return mapStatements(flow.body, (node) =>
      mapOwnExpressions(node, (root) => replaceLocals(root, holders)),
    );
  });
}
