/** The types that the files state. */
import { type DocumentNode, own } from '@botferry/core/adapter';
import { ANY, BOOLEAN, type Fields, FLOAT, type FxType, NUMBER, TEXT } from '../powerfx/types.ts';
import { findIn, isTopic } from './catalog.ts';
import type { Scope } from './reading.ts';
import { kindOf, textOf } from './yaml.ts';

const SCALARS: Record<string, FxType> = {
  String: TEXT,
  Hyperlink: TEXT,
  Number: NUMBER,
  Float: FLOAT,
  Boolean: BOOLEAN,
  Guid: { kind: 'guid' },
  Color: { kind: 'color' },
  Date: { kind: 'date' },
  Time: { kind: 'time' },
  DateTime: { kind: 'datetime' },
  DateTimeNoTimeZone: { kind: 'datetime' },
};

export const scalarType = (name: string): FxType => own(SCALARS, name) ?? ANY;

/** A closed list, whose values the model holds as their display names. */
export interface OptionSet {
  type: FxType;
  items: readonly DocumentNode[];
}

export const captionOf = (item: DocumentNode): string =>
  textOf(item, 'displayName') ?? textOf(item, 'id') ?? '';

export function optionSet(set: string, definition: DocumentNode): OptionSet {
  const { items } = definition.get('items');
  return { type: { kind: 'choice', set, options: items.map(captionOf) }, items };
}

/** The options of a multiple-choice question. A pasted topic does not know its own name, so the running one is tried too. */
function embeddedSet({ reading, topic }: Scope, dialog: string, id: string): OptionSet | undefined {
  const named = findIn(reading.catalog.dialogs, dialog);
  const owner = isTopic(named) ? named : topic;
  const definition = owner?.ids.get(id)?.find(['entity', 'definition']);
  return definition?.exists ? optionSet(`${owner?.flow}.${id}`, definition) : undefined;
}

/** By its name in a formula: its `optionSetName`, an entity's schema name, or `<topic>.<trigger>.<question>`. */
export function optionSetNamed(scope: Scope, name: string): OptionSet | undefined {
  const lists = scope.reading.catalog.namedLists.get(name);
  const list = lists?.find(({ topic }) => topic === scope.topic) ?? lists?.[0];
  if (list) return optionSet(list.set, list.definition);
  const [, dialog, id] = /^(.+)\.[^.]+\.([^.]+)$/.exec(name) ?? [];
  const embedded = dialog && id ? embeddedSet(scope, dialog, id) : undefined;
  if (embedded) return embedded;
  const entity = findIn(scope.reading.catalog.entities, name);
  return entity?.node && entity.kind === 'ClosedListEntity' ? optionSet(entity.name, entity.node) : undefined;
}

export function optionSetOf(scope: Scope, type: DocumentNode): OptionSet | undefined {
  const id = textOf(type, 'actionId');
  return id === undefined
    ? optionSetNamed(scope, textOf(type, 'schemaName') ?? '')
    : embeddedSet(scope, textOf(type, 'dialogSchemaName') ?? '', id);
}

export const fieldsOf = (scope: Scope, holder: DocumentNode): Fields =>
  Object.fromEntries([...holder.get('properties').entries].map(([name, one]) => [name, typeOf(scope, one)]));

/** Takes a type, or a property that has one. */
export function typeOf(scope: Scope, node: DocumentNode): FxType {
  if (node.get('type').exists) return typeOf(scope, node.get('type'));
  const kind = kindOf(node) || (node.get('properties').exists ? 'Record' : '');
  if (kind === 'SystemOptionSet') return { kind: 'choice', set: textOf(node, 'name') ?? '' };
  if (kind.endsWith('OptionSet')) return optionSetOf(scope, node)?.type ?? ANY;
  if (kind !== 'Record' && kind !== 'Table') return scalarType(kind);
  const fields = fieldsOf(scope, node);
  const open = Object.keys(fields).length === 0 ? { open: true } : {};
  return { kind: kind === 'Table' ? 'table' : 'record', fields, ...open };
}
