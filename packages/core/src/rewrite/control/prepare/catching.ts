/** An error cannot be caught across a call of a flow or the model's turn, so a `try` has to stand inside those, not around them. */
import { type Inference, inferTypes } from '../../../analysis/infer.ts';
import type { Bot } from '../../../model/bot.ts';
import type { Statement } from '../../../model/statement.ts';
import { mapBlocks, someStatement } from '../../../model/walk-statement.ts';
import { hasKind, IMPLIED, mapFlowStatements, setTo } from '../statements.ts';
import type { Workshop } from '../workshop.ts';

/** Works out under the handler which branch holds, if a test can fail. */
function withTestsCaught(
  node: Statement,
  inference: Inference,
  shop: Workshop,
): { deciding?: Statement; rest: Statement } {
  const tests = node.kind === 'if' ? node.branches : [];
  if (node.kind !== 'if' || !tests.some(({ when }) => inference.mayFail(when))) return { rest: node };
  const taken = shop.shared('branch_taken', { kind: 'integer' }, 'Which branch held, counted from 1');
  const deciding = tests.map((arm, index) => ({ ...arm, then: [setTo(taken, index + 1)] }));
  const branches = tests.map(({ then }, index) => ({
    ...IMPLIED,
    when: shop.forms.equals(taken, { kind: 'literal', value: index + 1 }),
    then,
  }));
  return {
    deciding: { ...IMPLIED, kind: 'if', branches: deciding, otherwise: [setTo(taken, 0)] },
    rest: { ...node, branches },
  };
}

/** Puts a handler that never comes back around each run of statements that one can stand around. */
export function catchingWithin(
  block: Statement[],
  handler: Statement[],
  inference: () => Inference,
  shop: Workshop,
): Statement[] {
  const wrap = (body: Statement[]): Statement => ({ ...IMPLIED, kind: 'try', body, handler });
  const visit = (statements: Statement[]): Statement[] => {
    const parts: Statement[][] = [];
    let run: Statement[] = [];
    const closeRun = (): void => {
      if (run.length > 0) parts.push([wrap(run)]);
      run = [];
    };
    for (const node of statements) {
      if (!hasKind([node], 'converse', 'callFlow')) {
        run.push(node);
        continue;
      }
      closeRun();
      const { deciding, rest } = withTestsCaught(node, inference(), shop);
      parts.push([...(deciding ? [wrap([deciding])] : []), mapBlocks(rest, visit)]);
    }
    closeRun();
    return parts.flat();
  };
  return visit(block);
}

/** A call that becomes a jump leaves the `try` around it, so what fails in the called flow is no longer caught. */
export function dropTriesAroundCalls(bot: Bot, { context }: Workshop): Bot {
  const calls = (node: Statement): boolean => node.kind === 'try' && hasKind(node.body, 'callFlow');
  if (!bot.flows.some(({ body }) => someStatement(body, calls))) return bot;
  const inference = inferTypes(bot);
  return mapFlowStatements(bot, (node) => {
    const source = context.sourceNode(node.id ?? '') as Statement | undefined;
    if (node.kind !== 'try' || source?.kind !== 'try') return node;
    if (!someStatement(node.body, (inner) => inner.kind === 'callFlow' && inference.mayFail(inner)))
      return node;
    context.lose(node, {
      status: 'approximate',
      code: 'error-not-caught',
      message: `${context.title} cannot catch an error in a flow that is called, so one ends the turn and the handler does not run.`,
      remedy: 'Handle the error inside the called flow.',
      patch: { kind: 'substitute', statements: source.body },
    });
    return node.body;
  });
}
