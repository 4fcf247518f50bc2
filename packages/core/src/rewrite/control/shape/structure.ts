/** Writes the blocks of a part as nested `if`s. A block that some paths skip is guarded by a flag, so nothing is written twice. */

import { branch, IMPLIED, setTo, when } from '../../../model/build-statement.ts';
import type { Expression } from '../../../model/expression.ts';
import type { Statement } from '../../../model/statement.ts';
import { mapStatements } from '../../../model/walk-statement.ts';
import { negated } from '../../expressions.ts';
import { BOOLEAN, type Workshop } from '../../workshop.ts';
import { neverEnds } from '../statements.ts';
import { type Block, countWaysIn } from './graph.ts';
import { isCopied, type Region, type Regions } from './regions.ts';
import type { TurnGraph } from './turn-graph.ts';

/** How a style leaves a part. Statements that do not jump fall to the part's end. */
export interface Ways {
  to(region: Region): Statement[];
  stop(): Statement[];
}

export interface Layout {
  graph: TurnGraph;
  regions: Regions;
  shop: Workshop;
}

/** The code of a block, under the name of the author's step. */
function headed({ step, code }: Block, statements: Statement[]): Statement[] {
  const [first, ...rest] = statements;
  if (!step || step.implied || !first || (code.length === 0 && first.kind !== 'if')) return statements;
  return [{ ...first, comments: [step.name, ...(step.comments ?? []), ...(first.comments ?? [])] }, ...rest];
}

const forksIn = (block: Statement[]): number => block.filter(({ kind }) => kind === 'if').length;

/** Drops what is left of branches that only fall through. */
function tidy(node: Statement): Statement {
  if (node.kind !== 'if') return node;
  const { otherwise = [], ...rest } = node;
  const [only, ...others] = node.branches;
  if (otherwise.length === 0) return node.otherwise ? rest : node;
  const turns = only && others.length === 0 && only.then.length === 0;
  return turns ? { ...rest, branches: [{ ...only, when: negated(only.when), then: otherwise }] } : node;
}

/** What a region runs before its converse. */
export function structureBefore(
  { before: part, head, converse }: Region,
  ways: Ways,
  { graph, regions, shop }: Layout,
): Statement[] {
  if (head === converse) return [];
  const waysIn = countWaysIn(part.blocks);
  const arrivals = new Map<Statement, Block>();
  /** The joins that some path has yet to reach. `undefined` is the part's end. */
  const awaited = new Set<Block | undefined>();
  const ending = (statements: Statement[]): Statement[] => {
    if (!neverEnds(statements)) awaited.add(undefined);
    return statements;
  };
  const isInner = (block: Block): boolean =>
    regions.partOf.get(block) === part && !regions.byHead.has(block) && block !== part.region.converse;

  const leadTo = (to: Block): Statement[] => {
    const region = regions.byHead.get(to);
    if (region) return ending(ways.to(region));
    if (isCopied(to, graph)) return ending([...to.code, ...ways.stop()]);
    if (to === part.region.converse) return ending([]);
    if ((waysIn.get(to) ?? 0) <= 1) return write(to);
    const arrival: Statement = { ...IMPLIED, kind: 'opaque', what: 'arrival' };
    arrivals.set(arrival, to);
    awaited.add(to);
    return [arrival];
  };
  const exitOf = (block: Block): Statement[] => {
    const { exit } = block;
    if (exit.kind === 'jump') return leadTo(exit.to);
    if (exit.kind !== 'branch') return ending(ways.stop());
    const branches = exit.arms.map(({ condition, to }) => ({ ...condition, then: leadTo(to) }));
    const otherwise = leadTo(exit.to);
    const chain: Statement = { ...exit.node, kind: 'if', branches };
    const [only, ...others] = branches;
    const leaves = branches.every(({ then }) => neverEnds(then));
    // Of two paths, one that leaves goes first, the lighter if both do, so that the other needs no guard.
    const swaps =
      only &&
      others.length === 0 &&
      neverEnds(otherwise) &&
      forksIn(only.then) > (leaves ? forksIn(otherwise) : 0);
    if (swaps)
      return [{ ...chain, branches: [{ ...only, when: negated(only.when), then: otherwise }] }, ...only.then];
    if (leaves) return [chain, ...otherwise];
    return [
      exit.otherwise
        ? { ...chain, branches: [...branches, branch(exit.otherwise, otherwise)] }
        : { ...chain, otherwise },
    ];
  };
  const write = (start: Block): Statement[] => {
    const parts: Statement[][] = [];
    let block = start;
    while (block.exit.kind === 'jump' && isInner(block.exit.to) && waysIn.get(block.exit.to) === 1) {
      parts.push(headed(block, block.code));
      block = block.exit.to;
    }
    return [...parts.flat(), ...headed(block, [...block.code, ...exitOf(block)])];
  };

  const flags = new Map<Block | undefined, Expression>();
  const segments = [head === part.blocks[0] ? write(head) : leadTo(head)];
  for (const join of part.blocks.slice(1).filter((block) => (waysIn.get(block) ?? 0) > 1)) {
    awaited.delete(join);
    if (awaited.size === 0) {
      segments.push(write(join));
      continue;
    }
    const name = join.step && !join.step.implied ? join.step.name : (join.within ?? join.flow.name);
    const flag = shop.declare(`reached_${name}`, BOOLEAN, `Whether this turn goes on at ${name}`, false);
    flags.set(join, flag);
    segments.push([when(flag, write(join))]);
  }
  const body = mapStatements(segments.flat(), (node) => {
    if (!arrivals.has(node)) return tidy(node);
    const flag = flags.get(arrivals.get(node));
    return flag ? setTo(flag, true) : [];
  });
  return [...[...flags.values()].map((flag) => setTo(flag, false)), ...body];
}
