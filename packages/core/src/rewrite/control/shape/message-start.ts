import type { Statement } from '../../../model/statement.ts';
import { absorbing } from '../statements.ts';
import { type Block, countWaysIn } from './graph.ts';

const BOOKKEEPING = new Set(['id', 'at', 'origins', 'comments']);

function formOf(node: Statement | undefined): string | undefined {
  return node && JSON.stringify(node, (key, value) => (BOOKKEEPING.has(key) ? undefined : value));
}

/** Takes out what every way into a turn begins with, such as clearing a turn's variables, so that it is written once. */
export function hoistCommonStart(blocks: Block[], ways: Block[]): Statement[] {
  const waysIn = countWaysIn(blocks);
  const firstWithCode = (start: Block): Block => {
    let block = start;
    while (block.code.length === 0 && block.exit.kind === 'jump' && waysIn.get(block.exit.to) === 1)
      block = block.exit.to;
    return block;
  };
  const [first, ...others] = ways.map(firstWithCode);
  if (!first || others.length === 0) return [];
  const differs = (node: Statement, index: number): boolean => {
    const form = formOf(node);
    return others.some(({ code }) => formOf(code[index]) !== form);
  };
  const end = first.code.findIndex(differs);
  const common = end < 0 ? first.code : first.code.slice(0, end);
  const hoisted = common.map((node, index) =>
    absorbing(
      node,
      others.flatMap(({ code }) => code[index] ?? []),
    ),
  );
  for (const block of [first, ...others]) block.code = block.code.slice(hoisted.length);
  return hoisted;
}
