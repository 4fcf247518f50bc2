/** Takes out the stores that the author did not write and that nothing reads, such as the bookkeeping of the source's engine. */
import { usesOf } from '../../../analysis/access.ts';
import type { Bot, Variable } from '../../../model/bot.ts';
import { literal, originsOf } from '../../../model/build.ts';
import { absorbing } from '../../../model/build-statement.ts';
import { groupBy } from '../../../model/maps.ts';
import type { Node } from '../../../model/node.ts';
import { sameTree } from '../../../model/same-tree.ts';
import type { Assign, Statement } from '../../../model/statement.ts';
import { visitStatements } from '../../../model/walk-statement.ts';
import type { Workshop } from '../../workshop.ts';
import type { TurnGraph } from '../shape/turn-graph.ts';
import { findLiveness, targetOf } from './liveness.ts';
import type { Risks } from './risks.ts';

/** The variables of the conversion's and of the source's engine, whose values matter only where they are read. */
export function unobserved(bot: Bot, { context }: Workshop): Set<string> {
  const { source, correspondence } = context;
  const uses = usesOf(source);
  const isEngines = ({ name, builtIn, implied, role }: Variable): boolean =>
    !!(builtIn || implied) && !role && !uses.get(name)?.writes.some(({ node }) => !node.implied);
  const engines = new Set(source.variables.filter(isEngines).map(({ name }) => name));
  const links = groupBy(correspondence.variables, ({ target }) => target[0]);
  const isUnobserved = ({ name, writers, bound }: Variable): boolean =>
    !bound &&
    !writers.includes('host') &&
    (links.get(name) ?? []).every((link) => engines.has(link.source[0] ?? ''));
  // What the source uses only in parts that were left out is never more than emptied here.
  const left = usesOf(bot);
  const empties = (node: Node): boolean => sameTree((node as Assign).value, literal(null));
  const isLeftOver = ({ name, writers, bound, initial }: Variable): boolean => {
    const { reads = [], writes = [] } = left.get(name) ?? {};
    const wasUsed = links
      .get(name)
      ?.every(({ source: path }) => path.length === 1 && uses.get(path[0] ?? '')?.writes.length);
    return (
      !!wasUsed &&
      !bound &&
      !initial &&
      !writers.includes('host') &&
      reads.length === 0 &&
      writes.every(({ node }) => node.implied && empties(node))
    );
  };
  return new Set(
    bot.variables.filter((node) => isUnobserved(node) || isLeftOver(node)).map(({ name }) => name),
  );
}

/** These variables now hold the source's value only where it is read. */
export function compareThroughUses(names: ReadonlySet<string>, { context }: Workshop): void {
  for (const link of context.correspondence.variables) if (names.has(link.target[0] ?? '')) link.lazy = true;
}

export function dropDeadStores(bot: Bot, graph: TurnGraph, risks: Risks, shop: Workshop): void {
  const isSpare = (node: Statement): boolean =>
    node.kind === 'set' && node.implied === true && !risks.inValue(node.value);
  const names = new Set<string>();
  for (const { code } of graph.blocks)
    visitStatements(code, (node) => {
      const name = targetOf(node);
      if (name !== undefined && isSpare(node)) names.add(name);
    });
  if (names.size === 0) return;
  const hidden = unobserved(bot, shop);
  const { walk } = findLiveness(bot, graph, {
    names,
    isSpare,
    risks,
    isObserved: (name) => !hidden.has(name),
  });
  const dropped: Statement[] = [];
  for (const block of graph.blocks)
    block.code = walk(block, (node, _, isKept) => isKept || dropped.push(node));
  shop.foldAway(dropped);
  compareThroughUses(
    new Set(dropped.flatMap((node) => targetOf(node) ?? []).filter((name) => hidden.has(name))),
    shop,
  );
}

export function withoutUnusedVariables(bot: Bot, shop: Workshop): Bot {
  const { correspondence } = shop.context;
  const [uses, hidden] = [usesOf(bot), unobserved(bot, shop)];
  const unused = bot.variables.filter(({ name }) => {
    const { reads = [], writes = [] } = uses.get(name) ?? {};
    return hidden.has(name) && reads.length + writes.length === 0;
  });
  if (unused.length === 0) return bot;
  const gone = new Set(unused.map(({ name }) => name));
  correspondence.introduced.variables = correspondence.introduced.variables.filter((name) => !gone.has(name));
  compareThroughUses(gone, shop);
  const variables = bot.variables.filter(({ name }) => !gone.has(name));
  return absorbing({ ...bot, variables }, [{ origins: unused.flatMap(originsOf) }]);
}
