import { remembered } from '../../../model/maps.ts';
import { type Block, successors } from '../shape/graph.ts';
import { type Link, positionOf, warnOfLongWays } from '../shape/long-turns.ts';
import { talks } from './answers.ts';
import type { Writer } from './segments.ts';

/** Counts transitions along the steps, since a turn can pass through a subagent without meeting most of its own. */
export function reportLongWays(writer: Writer): void {
  const { graph, names, placeOf, takesTransition, direct, otherwise, shop } = writer;
  const nameOf = (block: Block): string => names.get(placeOf(block).subagent) ?? '';
  const link = (from: Block, to: Block, takes: boolean): Link<Block> => ({
    to,
    name: nameOf(to),
    free: !takes,
    at: () =>
      positionOf(
        (from.exit.kind === 'jump' && from.exit.by) || {},
        { at: to.flow.at, body: [...to.code, ...('statement' in to.exit ? [to.exit.statement] : [])] },
        shop,
      ),
  });
  const from = (block: Block): Link<Block>[] => {
    const { exit } = block;
    if (exit.kind !== 'converse' || talks(block))
      return (exit.kind === 'converse' ? [exit.to] : successors(block)).map((to) =>
        link(block, to, takesTransition(block, to)),
      );
    return [
      ...exit.tools.map((edge) => link(block, edge.to, direct.has(edge))),
      link(block, exit.to, otherwise.has(block)),
    ];
  };
  // How many of the author's own tools follow each other is up to the model.
  const starts = new Map<Block, string[]>([[graph.start, []]]);
  for (const { exit } of graph.blocks.filter(talks))
    for (const edge of exit.kind === 'converse' ? exit.tools : [])
      starts.set(edge.to, direct.has(edge) ? [nameOf(edge.to)] : []);
  // One question is paused at most, so a turn that has gone back to it does not go round again. Its steps are counted as copies.
  const unpausing = graph.blocks.find(({ step }) => step && step.name === shop.context.hub?.steps.unpaused);
  const [copies, originals] = [new Map<Block, Block>(), new Map<Block, Block>()];
  const copyOf = (block: Block): Block =>
    remembered(copies, block, () => {
      const copy = { ...block };
      originals.set(copy, block);
      return copy;
    });
  const bounded = (block: Block): Link<Block>[] => {
    const original = originals.get(block);
    if (original && original === unpausing) return [];
    const links = from(original ?? block);
    return original || block === unpausing ? links.map((way) => ({ ...way, to: copyOf(way.to) })) : links;
  };
  warnOfLongWays(starts, bounded, shop);
}
