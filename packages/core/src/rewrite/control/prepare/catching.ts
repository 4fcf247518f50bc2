/** Moves a `try` to where the target can have it. */

import { type Inference, inferTypes } from '../../../analysis/infer.ts';
import type { Bot } from '../../../model/bot.ts';
import { literal, not } from '../../../model/build.ts';
import {
  absorbing,
  bookkeeping,
  goToStep,
  IMPLIED,
  set,
  setTo,
  step,
  when,
} from '../../../model/build-statement.ts';
import type { Expression } from '../../../model/expression.ts';
import { remembered } from '../../../model/maps.ts';
import type { Statement, Try } from '../../../model/statement.ts';
import { mapBlocks, someStatement } from '../../../model/walk-statement.ts';
import { readsGiven, replaceGiven } from '../../given.ts';
import { BOOLEAN, TEXT, type Workshop } from '../../workshop.ts';
import { reportAfterUncaught } from '../after-error.ts';
import { takesAnswer } from '../introduced.ts';
import { hasKind, isCode, mapFlowStatements, mapFlows } from '../statements.ts';

const ERROR: Expression = { kind: 'given', name: 'error' };
const ERROR_FIELDS = ['message', 'cause', 'action'];

interface ErrorVariables {
  holderOf(key: string): Expression;
  /** The statements, reading the error from variables. */
  readBy(block: Statement[]): Statement[];
  /** What a handler must run first, to fill the variables that were asked for. */
  stores(): Statement[];
}

/** Keeps an error for logic that runs outside its handler. */
export function errorVariables(shop: Workshop): ErrorVariables {
  const holders = new Map<string, Expression>();
  const holderOf = (key: string): Expression =>
    remembered(holders, key, () => shop.declare(`error_${key}`, TEXT, `The error's ${key}`));
  const whole = (): Expression => ({
    kind: 'record',
    fields: ERROR_FIELDS.map((name) => ({ name, value: holderOf(name) })),
  });
  return {
    holderOf,
    readBy: (block) =>
      replaceGiven(block, 'error', (key) =>
        key === undefined ? whole() : ERROR_FIELDS.includes(key) ? holderOf(key) : undefined,
      ),
    stores: () => [...holders].map(([key, holder]) => set(holder, shop.forms.member(ERROR, key))),
  };
}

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
    when: shop.forms.equals(taken, literal(index + 1)),
    then,
  }));
  return {
    deciding: { ...IMPLIED, kind: 'if', branches: deciding, otherwise: [setTo(taken, 0)] },
    rest: { ...node, branches },
  };
}

const handsOver = (node: Statement): boolean =>
  node.kind === 'callFlow' || (node.kind === 'converse' && !takesAnswer(node));

/** Moves a `try` around the model's turn to the parts of it. Left whole it might be given up, and then nothing would catch there. */
function spreadOut(
  node: Try,
  guard: (block: Statement[]) => Statement[],
  inference: () => Inference,
  shop: Workshop,
): Statement[] {
  const error = errorVariables(shop);
  const [failed, done] = [shop.stepName('on_error'), shop.stepName('after_error')];
  const handler = error.readBy(node.handler);
  const body = catchingWithin(node.body, [...error.stores(), goToStep(failed)], inference, shop);
  return [...body, goToStep(done), absorbing(step(failed, guard(handler)), [node]), step(done)];
}

/** No error is caught across a call of a flow or the model's turn, so a handler that never comes back goes inside and beside those. */
export function catchingWithin(
  block: Statement[],
  handler: Statement[],
  inference: () => Inference,
  shop: Workshop,
): Statement[] {
  const wrap = (body: Statement[]): Statement => ({ ...IMPLIED, kind: 'try', body, handler });
  const spreads = shop.context.profile.compute.catches !== 'anything' && shop.control.style !== 'structured';
  const visit = (statements: Statement[]): Statement[] => {
    const parts: Statement[][] = [];
    let run: Statement[] = [];
    const closeRun = (): void => {
      if (run.length > 0) parts.push([wrap(run)]);
      run = [];
    };
    for (const node of statements) {
      if (!someStatement([node], handsOver)) {
        run.push(node);
        continue;
      }
      closeRun();
      if (node.kind === 'try' && spreads) {
        parts.push(spreadOut(node, visit, inference, shop));
        continue;
      }
      if (node.kind === 'try') {
        parts.push([{ ...node, handler: visit(node.handler) }]);
        continue;
      }
      const { deciding, rest } = withTestsCaught(node, inference(), shop);
      parts.push([...(deciding ? [wrap([deciding])] : []), mapBlocks(rest, visit)]);
    }
    closeRun();
    return parts.flat();
  };
  return visit(block);
}

/** A call that becomes a jump leaves the `try` around it, so what fails in the called flow is no longer caught. */
export function dropTriesAroundCalls(bot: Bot, shop: Workshop): Bot {
  const { context } = shop;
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
    reportAfterUncaught(node, shop);
    return node.body;
  });
}

function withTestsInCode(block: Statement[], inference: Inference, shop: Workshop): Statement[] {
  return block.flatMap((node) => {
    if (isCode(node)) return node;
    const visit = (inner: Statement[]): Statement[] => withTestsInCode(inner, inference, shop);
    if (node.kind === 'while' && inference.mayFail(node.condition.when)) {
      const goesOn = shop.shared('goes_on', BOOLEAN, 'Whether a loop runs another round');
      const test = [
        set(goesOn, node.condition.when, bookkeeping(node.condition)),
        when(not(goesOn), [{ ...IMPLIED, kind: 'break' }]),
      ];
      return {
        ...node,
        condition: { ...IMPLIED, when: literal(true) },
        body: [...test, ...visit(node.body)],
      };
    }
    const { deciding, rest } = withTestsCaught(node, inference, shop);
    return [...(deciding ? [deciding] : []), mapBlocks(rest, visit)];
  });
}

/** A step's handler covers neither its links nor the steps that the handler leads to, so tests and the error go through variables. */
export function fitTriesToSteps(bot: Bot, shop: Workshop): Bot {
  const spansSteps = (node: Statement): boolean => node.kind === 'try' && !isCode(node);
  if (!bot.flows.some(({ body }) => someStatement(body, spansSteps))) return bot;
  const inference = inferTypes(bot);
  const tested = (block: Statement[]): Statement[] =>
    block.map((node) =>
      node.kind === 'try' && spansSteps(node)
        ? { ...node, body: withTestsInCode(node.body, inference, shop), handler: tested(node.handler) }
        : mapBlocks(node, tested),
    );
  return mapFlowStatements(
    mapFlows(bot, ({ body }) => tested(body)),
    (node) => {
      if (node.kind !== 'try' || !spansSteps(node)) return node;
      const cut = node.handler.findIndex((inner) => !isCode(inner));
      if (cut < 0 || !readsGiven(node.handler.slice(cut), 'error')) return node;
      const error = errorVariables(shop);
      const reading = error.readBy(node.handler);
      return { ...node, handler: [...error.stores(), ...reading] };
    },
  );
}
