/* The source's engine, and core after it, empty variables at many places. Few of those make a difference. */
import {
  type AdapterPass,
  clear,
  copyOf,
  empties,
  mapKnowing,
  mapOwnExpressions,
  type Statement,
  storedBy,
  type Values,
  wholeVariable,
  withoutReads,
} from '@botferry/core/adapter';

/** What the author did not write need not read a variable that is empty there. */
function withoutEmptyReads(node: Statement, { isSet, mayHold }: Values): Statement {
  if (node.kind === 'ask' && node.attempts !== undefined && !node.exhausted?.length && node.target) {
    const name = wholeVariable(node.target);
    return name === undefined || mayHold(name, node)
      ? node
      : { ...node, exhausted: [clear(copyOf(node.target))] };
  }
  if (node.kind !== 'set' && node.kind !== 'if') return node;
  // One that nothing sets is there for a person to fill.
  const isEmpty = (name: string): boolean => isSet(name) && !mayHold(name, node);
  return mapOwnExpressions(node, (root, use, owner) =>
    use === 'place'
      ? root
      : withoutReads(root, (name) => (owner.implied || name === storedBy(node)) && isEmpty(name)),
  );
}

export const dropEmptyReads: AdapterPass = (bot) => mapKnowing(bot, withoutEmptyReads);

export const dropIdleStores: AdapterPass = (given, { correspondence }, shop) => {
  const spare = (node: Statement): string | undefined =>
    node.implied && empties(node) ? storedBy(node) : undefined;
  const late = new Set<string | undefined>();
  const unread = mapKnowing(given, (node, { mayRead }) => {
    const name = spare(node);
    if (name === undefined || mayRead(name, node)) return node;
    late.add(name);
    return shop.foldAway([node]);
  });
  for (const link of correspondence.variables) if (late.has(link.target[0])) link.lingers = true;
  return mapKnowing(unread, (node, { mayHold }) => {
    const name = spare(node);
    return name === undefined || mayHold(name, node) ? node : shop.foldAway([node]);
  });
};
