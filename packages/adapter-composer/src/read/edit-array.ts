import { builtIn, type Expression, listOf, literal, local, type Statement } from '@botferry/core/adapter';
import { field, textField } from '../syntax/json.ts';
import { manual } from './actions.ts';
import { below, equal, impliedSet, isPresent, orElse, when } from './forms.ts';
import { formula } from './functions.ts';
import { onPlace, placeField, valueProperty } from './properties.ts';
import { type ActionReader, claim } from './reading.ts';
import { sharingNotes } from './sharing.ts';

export const editArray: ActionReader = (node, block) => {
  const { at } = node;
  const target = placeField(node, 'itemsProperty', block);
  if (!target || target.kind === 'unsupported')
    return target
      ? [{ kind: 'evaluate', value: target, at }]
      : manual(node, block, 'EditArray names no itemsProperty.');
  if (target.kind === 'variable') block.reading.facts.lists.add(target.name);
  const place = placeField(node, 'resultProperty', block);
  const result = (value: Expression): Statement[] =>
    place ? [onPlace({ kind: 'set', target: place, value, at, implied: true })] : [];
  const create = when(equal(target, literal(null)), [impliedSet(target, listOf([]), at)], [], at);
  const value = valueProperty(field(node, 'value'), block, false);
  const isCertain =
    ['template', 'list', 'record', 'arithmetic'].includes(value.kind) ||
    (value.kind === 'literal' && value.value !== null && value.value !== undefined);
  const ifGiven = (then: Statement[], otherwise: Statement[] = []): Statement[] =>
    isCertain ? then : when(isPresent(value), then, otherwise, at);
  const of = (source: string): Expression => formula(source, { items: target, value }, block);
  const change = textField(node, 'changeType')?.toLowerCase() ?? 'push';
  // Clearing stores a new list.
  if (change !== 'clear') sharingNotes(block.reading).edits.add(at);
  switch (change) {
    case 'push':
      return [
        ...create,
        ...ifGiven([{ kind: 'editList', operation: 'append', target, value, at }]),
        ...result(literal()),
      ];
    case 'pop':
    case 'take': {
      const rest =
        change === 'pop'
          ? builtIn('slice', target, literal(0), literal(-1))
          : builtIn('slice', target, literal(1));
      return [
        ...create,
        ...result(of(change === 'pop' ? 'last(items)' : 'first(items)')),
        { kind: 'set', target, value: rest, at },
      ];
    }
    case 'remove': {
      const index = local(claim(block.taken, 'index'));
      const found = below(literal(-1), index);
      const search = impliedSet(
        index,
        of('core.indexOf(foreach(items, element, core.toJson(element)), core.toJson(value))'),
        at,
      );
      return [
        ...create,
        ...ifGiven(
          [
            search,
            ...when(found, [{ kind: 'editList', operation: 'removeAt', target, index, at }], [], at),
            ...result(found),
          ],
          result(literal()),
        ),
      ];
    }
    case 'clear':
      return [
        ...result(below(literal(0), builtIn('size', orElse(target, listOf([]))))),
        { kind: 'set', target, value: listOf([]), at },
      ];
    default:
      return manual(node, block, `The change type ${change} of EditArray is not modelled.`);
  }
};
