import {
  builtIn,
  type Expression,
  listOf,
  literal,
  local,
  member,
  rootOf,
  type Statement,
} from '@botferry/core/adapter';
import { field, type JsonNode, kindOf, listField, plain, textField } from '../syntax/json.ts';
import { manual, readActions } from './actions.ts';
import { below, calculate, impliedSet, orElse } from './forms.ts';
import { callHelper } from './functions.ts';
import { expressionProperty, onPlace, pathProperty, placeField } from './properties.ts';
import { type ActionReader, type Block, claim } from './reading.ts';
import { sharingNotes } from './sharing.ts';

const store = (target: Expression | undefined, value: Expression, node: JsonNode): Statement[] =>
  target ? [onPlace({ kind: 'set', target, value, at: node.at, implied: true })] : [];

/** Composer's own templates greet each new member that is not the bot. That is the model's greeting, once. */
function greetingIn(node: JsonNode, block: Block): JsonNode[] | undefined {
  const [test, more] = listField(node, 'actions');
  const isIdiom =
    block.activityType === 'conversationUpdate' &&
    textField(node, 'itemsProperty')?.toLowerCase() === 'turn.activity.membersadded' &&
    kindOf(test) === 'IfCondition' &&
    /^=?string\(dialog\.foreach\.value\.id\)!=string\(turn\.activity\.recipient\.id\)$/i.test(
      textField(test, 'condition')?.replace(/\s/g, '') ?? '',
    );
  if (!isIdiom || more || listField(test, 'elseActions').length > 0) return undefined;
  const actions = listField(test, 'actions');
  return /Loop"/.test(JSON.stringify(actions.map(plain))) ? undefined : actions;
}

/** The place for a loop's value or index, unless it is the usual one and nothing reads it. */
function loopPlace(node: JsonNode, key: string, block: Block): Expression | undefined {
  const usual = `dialog.foreach.${key.toLowerCase()}`;
  const isUsual = (textField(node, key)?.toLowerCase() ?? usual) === usual;
  return isUsual && !block.reading.facts.used.has(usual) ? undefined : placeField(node, key, block, usual);
}

export const forEach: ActionReader = (node, block) => {
  const greeting = greetingIn(node, block);
  if (greeting) {
    const body = readActions(greeting, block);
    const readsMember = /foreach\.value/.test(JSON.stringify(body));
    const from = (): Expression => pathProperty({ value: 'turn.activity.from', at: node.at }, block, false);
    return readsMember ? [...store(loopPlace(node, 'value', block), from(), node), ...body] : body;
  }
  const source = field(node, 'itemsProperty');
  if (!source) return manual(node, block, 'This loop names no itemsProperty.');
  const items = pathProperty(source, block, false);
  const { at } = node;
  const body = readActions(listField(node, 'actions'), { ...block, inLoop: true });
  const [value, index] = [loopPlace(node, 'value', block), loopPlace(node, 'index', block)];
  const position = local(claim(block.taken, 'index'));
  const item = local(claim(block.taken, 'item'));
  const name = items.kind === 'variable' ? items.name : '';
  const changesItems = JSON.stringify(listField(node, 'actions').map(plain)).includes(
    `Property":${JSON.stringify(source.value)}`,
  );
  const storeElement = (held: Expression, key: Expression): Statement[] => {
    const stored = store(value, held, node);
    if (stored[0] && rootOf(items).kind === 'variable')
      sharingNotes(block.reading).elements.set(stored[0], member(items, key, 'optional'));
    return stored;
  };
  if (block.reading.facts.lists.has(name) && !changesItems) {
    const each = [...storeElement(item, position), ...store(index, position, node), ...body];
    return [
      {
        kind: 'each',
        list: orElse(items, listOf([])),
        item: item.name,
        index: position.name,
        body: each,
        at,
      },
    ];
  }
  // Composer reads the property afresh for each round, and walks records too.
  const entries = callHelper('entriesOf', [items], block);
  const round = [
    impliedSet(item, member(entries, position, 'optional'), at),
    impliedSet(position, calculate(position, '+', literal(1)), at),
    ...storeElement(member(item, 'value', 'optional'), member(item, 'index', 'optional')),
    ...store(index, member(item, 'index', 'optional'), node),
  ];
  return [
    impliedSet(position, literal(0), at),
    {
      kind: 'while',
      condition: { when: below(position, builtIn('size', entries)), at },
      body: [...round, ...body],
      at,
    },
  ];
};

export const forEachPage: ActionReader = (node, block) => {
  const source = field(node, 'itemsProperty');
  const page = placeField(node, 'page', block, 'dialog.foreach.page');
  const index = placeField(node, 'pageIndex', block, 'dialog.foreach.pageindex');
  if (!source || !page || !index) return manual(node, block, 'This loop names no itemsProperty.');
  if (page.kind === 'variable') block.reading.facts.lists.add(page.name);
  const items = orElse(pathProperty(source, block, false), listOf([]));
  const size = expressionProperty(field(node, 'pageSize'), block, literal(10));
  const start = calculate(size, '*', index);
  const body = [
    ...store(page, builtIn('slice', items, start, calculate(start, '+', size)), node),
    ...store(index, calculate(index, '+', literal(1)), node),
    ...readActions(listField(node, 'actions'), { ...block, inLoop: true }),
  ];
  return [
    ...store(index, literal(0), node),
    {
      kind: 'while',
      condition: { when: below(start, builtIn('size', items)), at: node.at },
      body,
      at: node.at,
    },
  ];
};
