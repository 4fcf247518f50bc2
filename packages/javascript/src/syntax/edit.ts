import type { AnyNode } from 'acorn';
import { childrenOf } from './parse.ts';

export type Replacer = (node: AnyNode, render: (node: AnyNode) => string) => string | undefined;

/** Gives the text of a node as it was written, comments and spacing included, but for the parts that `replace` takes. */
export function createRenderer(text: string, replace: Replacer): (node: AnyNode) => string {
  const render = (node: AnyNode): string => {
    const replaced = replace(node, render);
    if (replaced !== undefined) return replaced;
    let result = '';
    let from = node.start;
    // A shorthand's key is the same text as its value.
    for (const child of node.type === 'Property' && node.shorthand ? [node.value] : childrenOf(node)) {
      result += text.slice(from, child.start) + render(child);
      from = child.end;
    }
    return result + text.slice(from, node.end);
  };
  return render;
}
