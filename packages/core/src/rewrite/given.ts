import type { Expression, Given } from '../model/expression.ts';
import type { Statement } from '../model/statement.ts';
import { mapOperands, mapShared } from '../model/walk-expression.ts';
import { mapBlocks, mapOwnExpressions } from '../model/walk-statement.ts';

export const given = (name: Given['name']): Expression => ({ kind: 'given', name });
export const isGiven = (node: Expression, name: Given['name']): boolean =>
  node.kind === 'given' && node.name === name;

/** Whether the block sees a value of this name that the statement itself hands over. */
function handsOver(node: Statement, block: Statement[], name: Given['name']): boolean {
  if (node.kind === 'call') return name === 'result';
  if (node.kind === 'try') return name === 'error' && block === node.handler;
  return (
    node.kind === 'converse' && name === 'arguments' && block !== node.prepare && block !== node.instructions
  );
}

/** Replaces each read of a given value in a block: of one fixed key, or else of the whole. */
export function mapGivenReads(
  block: Statement[],
  name: Given['name'],
  change: (key: string | undefined) => Expression | undefined,
): Statement[] {
  const read = (node: Expression): Expression => {
    if (node.kind === 'member' && isGiven(node.object, name) && node.key.kind === 'literal')
      return change(String(node.key.value)) ?? node;
    return isGiven(node, name) ? (change(undefined) ?? node) : mapOperands(node, read);
  };
  return mapShared(block, (node) =>
    mapBlocks(mapOwnExpressions(node, read), (inner) =>
      handsOver(node, inner, name) ? inner : mapGivenReads(inner, name, change),
    ),
  );
}

export function readsGiven(block: Statement[], name: Given['name']): boolean {
  let reads = false;
  mapGivenReads(block, name, () => {
    reads = true;
    return undefined;
  });
  return reads;
}
