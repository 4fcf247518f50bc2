/** The normal form of each style, as a test. A writer may rely on all that is tested here. */

import type { ControlProfile } from '../../control-profile.ts';
import type { Bot } from '../../model/bot.ts';
import type { Node } from '../../model/node.ts';
import type { Converse, Statement } from '../../model/statement.ts';
import { blocksOf, visitStatements } from '../../model/walk-statement.ts';
import { isCode, neverEnds } from './statements.ts';

export interface ControlProblem {
  node: Node;
  problem: string;
}

type Report = (node: Node, problem: string) => void;

const isLink = (block: Statement[] = []): boolean =>
  block.length === 1 && block[0]?.kind === 'goto' && block[0].flow === undefined;

function areLinks(node: Statement | undefined): boolean {
  if (node?.kind === 'if') return node.branches.every(({ then }) => isLink(then)) && isLink(node.otherwise);
  return node?.kind === 'goto' || node?.kind === 'return' || node?.kind === 'end';
}

function checkSteps(block: Statement[], control: ControlProfile, report: Report, inTool = false): void {
  for (const node of block) {
    if (node.kind !== 'step') {
      report(node, `a ${node.kind} outside a step`);
      continue;
    }
    const linked = areLinks(node.body.at(-1));
    if (!linked && !(inTool && node === block.at(-1))) report(node, 'a step without links');
    const work = (linked ? node.body.slice(0, -1) : node.body).flatMap((inner) =>
      inner.kind === 'try' && !isCode(inner) ? inner.body : inner,
    );
    for (const inner of work.filter((statement) => !isCode(statement))) {
      const effect = [
        'say',
        'ask',
        'wait',
        'call',
        'converse',
        ...(control.calls ? ['callFlow'] : []),
      ].includes(inner.kind);
      if (!effect || inner !== work.at(-1)) report(inner, `a ${inner.kind} within a step`);
      if (inner.kind !== 'converse' || control.model?.toolBodies === 'flows') continue;
      for (const { body } of inner.tools) if (!isLink(body)) checkSteps(body, control, report, true);
    }
  }
}

function checkNested(block: Statement[], report: Report): void {
  for (const node of block) {
    if (isCode(node)) continue;
    if (node.kind === 'step' || node.kind === 'if')
      for (const inner of blocksOf(node)) checkNested(inner, report);
    else if (node.kind === 'call' && !node.then.every(isCode)) report(node, 'more than code under a call');
    else if (['while', 'each', 'try'].includes(node.kind))
      report(node, `a ${node.kind} around more than code`);
  }
}

function checkFlat(block: Statement[], report: Report, more: Statement['kind'][] = []): void {
  for (const node of block) {
    const inner = blocksOf(node).flat();
    if (node.kind === 'if') {
      if (inner.some(({ kind }) => kind === 'if')) report(node, 'a nested if');
      checkFlat(inner, report, more);
    } else if (node.kind === 'call') {
      if (inner.some(({ kind }) => kind !== 'set')) report(node, 'more than stores under a call');
    } else if (node.kind === 'goto' ? node.step !== undefined : !isCode(node) && !more.includes(node.kind))
      report(node, `a ${node.kind} in a turn`);
  }
}

function checkTurn(body: Statement[], report: Report): void {
  const [converse, ...others] = body.filter((node): node is Converse => node.kind === 'converse');
  for (const node of others) report(node, 'a second converse in one flow');
  checkFlat(body, report, ['converse']);
  if (converse) checkFlat(converse.prepare, report, ['prompt']);
  else if (!neverEnds(body)) report(body[0] ?? {}, 'a flow that ends without a converse');
}

function checkIntegrations(block: Statement[], report: Report): void {
  for (const node of block) {
    const guarded =
      node.kind === 'if' && node.branches.length === 1 && !node.otherwise ? blocksOf(node).flat() : [node];
    if (!isCode(node) && !(guarded.length === 1 && guarded[0]?.kind === 'call'))
      report(node, `a ${node.kind} among integrations`);
  }
}

function checkStage(body: Statement[], report: Report): void {
  const converse = body.at(-1);
  if (converse?.kind !== 'converse' || !converse.stays) {
    report(converse ?? {}, 'a stage that does not stay with the model');
    return;
  }
  checkIntegrations(body.slice(0, -1), report);
  for (const node of converse.prepare)
    if (node.kind !== 'prompt') report(node, `a ${node.kind} in a stage's prompt`);
  for (const tool of converse.tools) {
    if (tool.guard || tool.parameters.length > 0 || tool.body.at(-1)?.kind !== 'goto')
      report(tool, 'a tool that is no transition');
    checkIntegrations(tool.body.slice(0, -1), report);
  }
}

/** Where a bot is not in the form that the writer of this style receives. */
export function checkControl(bot: Bot, control: ControlProfile): ControlProblem[] {
  const problems: ControlProblem[] = [];
  const report: Report = (node, problem) => problems.push({ node, problem });
  const flows = new Set(bot.flows.map(({ name }) => name));
  for (const flow of bot.flows) {
    const greets = flow.triggers.some(({ on }) => on === 'greeting');
    visitStatements(flow.body, (node) => {
      if (node.kind !== 'goto' || node.flow === undefined) return;
      if (node.step !== undefined) report(node, 'a jump into another flow');
      if (!flows.has(node.flow)) report(node, `a jump to the unknown flow "${node.flow}"`);
    });
    if (control.nests) checkNested(flow.body, report);
    else if (control.style === 'steps') checkSteps(flow.body, control, report);
    else if (control.style === 'stages') checkStage(flow.body, report);
    else if (control.style === 'turns' && !greets) checkTurn(flow.body, report);
  }
  return problems;
}
