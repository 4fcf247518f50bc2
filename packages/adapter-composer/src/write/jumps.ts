import {
  type Condition,
  type JsonRecord,
  type Statement,
  someStatement,
  visitStatements,
} from '@botferry/core';
import { claim } from '../read/reading.ts';
import { action, goTo } from './actions.ts';
import { printCode } from './expressions.ts';
import { type Printer, quote } from './printer.ts';

import { type Line, linesOf, printBlock, type Sheet } from './statements.ts';

// Branches and loops, out of IfCondition and GotoAction.

function printCondition(condition: Condition, printer: Printer): string {
  printer.owner = condition;
  const code = printCode(condition.when, printer);
  const reason = printer.unprinted.get(condition);
  return reason ? printer.calc.call('fail', quote(reason)) : code;
}

export function countJumps(block: Statement[]): Map<string, number> {
  const jumps = new Map<string, number>();
  visitStatements(block, (node) => {
    if (node.kind === 'goto' && node.step && !node.flow)
      jumps.set(node.step, (jumps.get(node.step) ?? 0) + 1);
  });
  return jumps;
}

/** A `GotoAction` reaches only the lists around it, so a block that is entered from outside cannot stay nested. */
function isEntered(node: Statement, { jumps }: Sheet): boolean {
  if (jumps.size === 0) return false;
  const inner = countJumps([node]);
  return someStatement(
    [node],
    (step) => step.kind === 'step' && (jumps.get(step.name) ?? 0) > (inner.get(step.name) ?? 0),
  );
}

/** Gives each place its action's id. A place without an action of its own gets one that does nothing. */
export function close(lines: Line[]): JsonRecord[] {
  return lines.flatMap((line, index): JsonRecord[] => {
    const before = lines[index - 1];
    if (typeof line !== 'string')
      return [typeof before === 'string' ? { $kind: line.$kind ?? '', id: before, ...line } : line];
    return typeof lines[index + 1] === 'object'
      ? []
      : [action('IfCondition', { id: line, condition: 'false', actions: [] })];
  });
}

export function printIf(node: Extract<Statement, { kind: 'if' }>, sheet: Sheet): Line[] {
  const { printer, names } = sheet;
  const tests = node.branches.map((branch) => printCondition(branch, printer));
  // A long chain would nest too deep to read or load.
  if (node.branches.length <= 8 && !isEntered(node, sheet)) {
    const bodies = node.branches.map(({ then }) => printBlock(then, sheet));
    return bodies.reduceRight(
      (otherwise, actions, index) => [
        action('IfCondition', {
          condition: tests[index] ?? '',
          actions,
          ...(otherwise.length > 0 ? { elseActions: otherwise } : {}),
        }),
      ],
      printBlock(node.otherwise ?? [], sheet),
    );
  }
  const end = claim(names, 'EndIf');
  const lines = node.branches.flatMap(({ then }, index): Line[] => {
    const next = claim(names, 'Else');
    return [
      action('IfCondition', { condition: tests[index] ?? '', actions: [], elseActions: [goTo(next)] }),
      ...linesOf(then, sheet),
      goTo(end),
      next,
    ];
  });
  return [...lines, ...linesOf(node.otherwise ?? [], sheet), end];
}

export function printWhile(node: Extract<Statement, { kind: 'while' }>, sheet: Sheet): Line[] {
  const start = claim(sheet.names, 'Loop');
  const has = (kind: string): boolean => someStatement(node.body, (inner) => inner.kind === kind);
  const loop = {
    next: node.advance && has('continue') ? claim(sheet.names, 'NextRound') : start,
    end: claim(sheet.names, 'EndLoop'),
  };
  const condition = printCondition(node.condition, sheet.printer);
  const round = [
    ...linesOf(node.body, { ...sheet, loop }),
    ...(loop.next === start ? [] : [loop.next]),
    ...linesOf(node.advance ?? [], sheet),
    goTo(start),
  ];
  if (isEntered(node, sheet))
    return [
      start,
      action('IfCondition', { condition, actions: [], elseActions: [goTo(loop.end)] }),
      ...round,
      loop.end,
    ];
  return [
    start,
    action('IfCondition', { condition, actions: close(round) }),
    ...(has('break') ? [loop.end] : []),
  ];
}
