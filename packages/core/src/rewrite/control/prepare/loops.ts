import type { Bot } from '../../../model/bot.ts';
import { builtIn, literal, local } from '../../../model/build.ts';
import type { Each, Statement } from '../../../model/statement.ts';
import { bookkeeping, isCode, mapFlowStatements, set, setTo } from '../statements.ts';
import type { Workshop } from '../workshop.ts';

function countThrough(node: Each, flow: string, shop: Workshop): Statement[] {
  const { forms } = shop;
  const list = shop.temporary(`${node.item}_list`, { kind: 'list' }, flow);
  const position = shop.temporary(`${node.item}_position`, { kind: 'integer' }, flow);
  const index = node.index === undefined ? [] : [set(local(node.index), position)];
  return [
    set(list, { kind: 'convert', value: node.list, to: { kind: 'list' } }),
    setTo(position, 0),
    {
      kind: 'while',
      implied: true,
      condition: { ...bookkeeping(node), when: forms.less(position, builtIn('length', list)) },
      body: [set(local(node.item), forms.member(list, position)), ...index, ...node.body],
      advance: [set(position, forms.add(position, literal(1)))],
    },
  ];
}

/** A walk through a list that does more than compute keeps its place in variables, so that it can be cut into steps. */
export function lowerWalks(bot: Bot, shop: Workshop): Bot {
  return mapFlowStatements(bot, (node, flow) =>
    node.kind === 'each' && !isCode(node) ? countThrough(node, flow.name, shop) : node,
  );
}
