/** Makes a function of statements, with the variables that they touch as its parameters and results. */
import { accessOf, type Listener, touchStatement } from '../../analysis/access.ts';
import { literal, local, member } from '../../model/build.ts';
import type { Expression } from '../../model/expression.ts';
import type { Statement, Try } from '../../model/statement.ts';
import { mapExpression } from '../../model/walk-expression.ts';
import { mapBlocks, mapOwnExpressions, mapStatements, visitStatements } from '../../model/walk-statement.ts';

/**
 * Adds to `exposed` the variables or locals whose earlier values the block can read, and to `assigned` those that it
 * certainly replaces. `news` gets those that `assigned` lacked.
 */
export function exposedReads(
  block: Statement[],
  kind: 'variable' | 'local',
  assigned: Set<string>,
  exposed: Set<string>,
  news?: Set<string>,
): void {
  for (const node of block) {
    const replaced: string[] = [];
    const listener: Listener = {
      touch(touch) {
        const [name = ''] = touch.path;
        if (touch.kind !== kind) return;
        if (touch.whole) replaced.push(name);
        else if (!assigned.has(name)) exposed.add(name);
      },
    };
    touchStatement(node, listener);
    // Each way adds to the set in place and takes its additions back, so that a long block is not copied at every branch.
    const ways: Set<string>[] = [];
    mapBlocks(node, (inner) => {
      const added = new Set(replaced.filter((name) => !assigned.has(name)));
      for (const name of added) assigned.add(name);
      exposedReads(inner, kind, assigned, exposed, added);
      for (const name of added) assigned.delete(name);
      ways.push(added);
      return inner;
    });
    const isComplete = node.kind === 'try' || (node.kind === 'if' && node.otherwise !== undefined);
    const certain = isComplete
      ? [...(ways[0] ?? [])].filter((name) => ways.every((way) => way.has(name)))
      : [];
    for (const name of node.kind === 'set' || node.kind === 'clear' ? replaced : certain) {
      if (!assigned.has(name)) news?.add(name);
      assigned.add(name);
    }
  }
}

/** How often each variable is named, other than to replace its value. */
export function countReads(block: Statement[], counts = new Map<string, number>()): Map<string, number> {
  const touch: Listener['touch'] = ({ kind, whole, path: [name = ''] }) =>
    kind === 'variable' && !whole && counts.set(name, (counts.get(name) ?? 0) + 1);
  visitStatements(block, (node) => touchStatement(node, { touch }));
  return counts;
}

export function mapLeaves(block: Statement[], change: (node: Expression) => Expression): Statement[] {
  return mapStatements(block, (node) => mapOwnExpressions(node, (root) => mapExpression(root, change)));
}

/** Renames locals, those that loops bind included. */
export function renameLocals(block: Statement[], rename: (name: string) => string): Statement[] {
  const renamed = mapLeaves(block, (node) => {
    if (node.kind === 'local') return local(rename(node.name));
    return node.kind === 'over' ? { ...node, item: rename(node.item) } : node;
  });
  return mapStatements(renamed, (node) =>
    node.kind === 'each'
      ? { ...node, item: rename(node.item), index: node.index === undefined ? undefined : rename(node.index) }
      : node,
  );
}

/** Every name that the block uses for a local. */
export function localNames(block: Statement[]): Set<string> {
  const { localReads, localWrites } = accessOf(block);
  const names = new Set([...localReads, ...localWrites]);
  mapLeaves(block, (node) => {
    if (node.kind === 'over') names.add(node.item);
    return node;
  });
  return names;
}

export function returning(values: [string, Expression][]): Statement {
  return {
    kind: 'return',
    implied: true,
    value: { kind: 'record', fields: values.map(([name, value]) => ({ name, value })) },
  };
}

/** Runs the block, and keeps the message of a failure in a local. */
export function keepingFailure(block: Statement[], name: string): Statement[] {
  const message = member({ kind: 'given', name: 'error' }, 'message', 'optional');
  const store = (value: Expression): Statement => ({
    kind: 'set',
    implied: true,
    target: local(name),
    value,
  });
  const keeping: Statement = { kind: 'try', implied: true, body: block, handler: [store(message)] };
  return [store(literal(null)), keeping];
}

/** Whether it is the `try` of `keepingFailure`. Any other stands for one of the source's. */
export const handsFailureBack = ({ id, origins, at }: Try): boolean => !id && !origins && !at;
