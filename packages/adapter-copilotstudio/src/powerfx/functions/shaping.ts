/* Functions that reorder a table's rows or change its columns. */
import { type Expression, line, literal, sameTree, someExpression, term } from '@botferry/core/adapter';
import { invalid, unsupported } from '../problem.ts';
import { coerce, united } from '../read/coerce.ts';
import { option } from '../read/enumerations.ts';
import { BAD, failure, helper } from '../read/helpers.ts';
import { momentOf } from '../read/moments.ts';
import { recased } from '../read/operators.ts';
import {
  doubt,
  eager,
  type FxFunction,
  inFrame,
  native,
  once,
  over,
  type Reading,
  type Term,
  typed,
  unlessBlank,
} from '../read/reading.ts';
import {
  asTable,
  derived,
  field,
  fieldsOf,
  makeRecord,
  mapElements,
  mapRows,
  onlyColumn,
  remade,
  rowOf,
  rowsOf,
} from '../read/structures.ts';
import type { Syntax } from '../syntax.ts';
import {
  describeType,
  FLOAT,
  type FxType,
  fieldType,
  isStructure,
  isTemporal,
  type Structure,
} from '../types.ts';
import { columnName, type Walk, walk } from './walks.ts';

/** Stable in either direction, with the blanks last. */
const sorted = helper('sorted(rows, ranks, descending): list', () => [
  line`places = ${{ kind: 'over', operation: 'filter', list: term`keys(rows)`, item: 'place', body: term`ranks[place] != null` }}`,
  line`descending -> places = reverse(places)`,
  line`places = sortBy(places, map(places, place => ranks[place]))`,
  line`descending -> places = reverse(places)`,
  line`blanks = ${{ kind: 'over', operation: 'filter', list: term`keys(rows)`, item: 'place', body: term`ranks[place] == null` }}`,
  line`map(concat(places, blanks), place => rows[place])`,
]);

function sortedBy(
  cx: Reading,
  list: Expression,
  key: (element: Expression) => Term,
  descending: Expression,
): Expression {
  return once(cx, list, (rows) => {
    let kind = '';
    const keys = over(cx, 'map', rows, (element) => {
      const given = key(element);
      const { type } = given;
      kind = type.kind;
      if (isStructure(type) || kind === 'untyped' || kind === 'color')
        invalid(`A table cannot be sorted by ${describeType(type)}.`);
      if (isTemporal(type)) return unlessBlank(cx, given, (value) => momentOf(typed(type, value)));
      if (kind !== 'text' || cx.exact) return given.value;
      doubt(
        cx,
        'text-order',
        'Power Fx sorts text as a dictionary does. Here, accents and signs sort by their codes, and case is ignored.',
      );
      return unlessBlank(cx, given, (value) => recased(cx, 'lower', value));
    });
    const ranker = cx.exact && { text: 'Text.ranks', number: 'Decimal.ranks' }[kind];
    return sorted(rows, ranker ? native(ranker, keys) : keys, descending);
  });
}

function isDescending(order: Term | undefined): Expression {
  if (!order) return literal(false);
  const { value } = option(order, 'SortOrder');
  return value.kind === 'literal' ? literal(value.value === 'descending') : term`${value} === 'descending'`;
}

const placeIn = helper('placeIn(order, value): integer', () => [
  line`find(keys(order), place => indexOf(order, order[place]) !== toNumber(place)) != null -> throw ${BAD('The order holds a value twice.')}`,
  line`includes(order, value) ? indexOf(order, value) : size(order)`,
]);

function sortByColumn(
  cx: Reading,
  { table, row }: Walk,
  rows: Expression,
  column: Syntax,
  order?: Term,
): Expression {
  const by = (name: string, list: Expression): Expression => {
    const key = (element: Expression): Term => field(cx, row(element), name);
    if (order?.type.kind !== 'table') return sortedBy(cx, list, key, isDescending(order));
    const listed = asTable(order);
    const cell = (element: Expression): Term =>
      field(cx, rowOf(cx, listed.type, element), onlyColumn(listed));
    const fits = [key(list).type.kind, 'blank'].includes(cell(list).type.kind);
    if (!fits && column.kind !== 'call') invalid('The order must hold values of the type of the column.');
    return once(
      cx,
      over(cx, 'map', rowsOf(listed), (element) => term`${cell(element).value} ?? null`),
      (values) =>
        sortedBy(
          cx,
          list,
          (element) =>
            typed(
              FLOAT,
              unlessBlank(cx, key(element), (value) => placeIn(values, value)),
            ),
          literal(false),
        ),
    );
  };
  if (column.kind === 'text' || (column.kind === 'name' && fieldType(table.type, column.name)))
    return by(columnName(column), rows);
  const chosen = cx.read(column);
  if (chosen.type.kind !== 'text' && chosen.type.kind !== 'blank')
    invalid('The name of a column is needed here.');
  const names = Object.keys(table.type.fields).filter(
    (name) => !isStructure(table.type.fields[name] as FxType),
  );
  return once(cx, rows, (list) =>
    once(cx, chosen.value, (wanted) =>
      names.reduce(
        (rest, name) => term`${wanted} === ${name} ? ${by(name, list)} : ${rest}`,
        failure('InvalidFunctionUsage: The table has no such column.'),
      ),
    ),
  );
}

/** A function that remakes a record, or each row of a table. `read` reads a formula with the row in scope. */
const shaping = (
  least: number,
  make: (
    fields: [string, Term][],
    nodes: Syntax[],
    read: (node: Syntax) => Term,
    need: (name: string) => Term,
  ) => [string, Term][],
): FxFunction => ({
  least,
  most: Infinity,
  read(cx, [source, ...nodes]) {
    const alias = source.kind === 'as' ? source.name : undefined;
    const given = cx.read(source.kind === 'as' ? source.value : source);
    if (someExpression(given.value, ({ kind }) => kind === 'unsupported'))
      unsupported('changing the columns of an error');
    const shape = (row: Term): Term =>
      remade(cx, row, (record) =>
        make(
          fieldsOf(cx, record),
          nodes,
          (node) => inFrame(cx, { record, alias }, () => cx.read(node)),
          (name) => field(cx, record, name),
        ),
      );
    return given.type.kind === 'record' ? shape(given) : mapRows(cx, asTable(given), shape);
  },
});

function pairs(nodes: Syntax[]): [Syntax, Syntax][] {
  if (nodes.length % 2 === 1) invalid('The arguments after the first must come in pairs.');
  return nodes.flatMap((node, index) =>
    index % 2 === 0 ? [[node, nodes[index + 1]] as [Syntax, Syntax]] : [],
  );
}

function unique(fields: [string, Term][]): [string, Term][] {
  const seen = new Set<string>();
  const twice = fields.find(([name]) => seen.size === seen.add(name).size);
  return twice ? invalid(`There would be two columns ${twice[0]}.`) : fields;
}

function patch(cx: Reading, given: Term[]): Term {
  const args = given.filter(({ type }) => type.kind !== 'blank');
  if (args.length === 0 || args.some(({ type }) => type.kind !== 'record'))
    invalid('Here Patch can only merge records.');
  const { type } = united(cx, args);
  // A later record may blank a field, but not fill one that has no type yet.
  const differs = (record: Term, index: number): boolean =>
    Object.entries((record.type as Structure).fields).some(
      ([name, of]) =>
        of.kind !== 'any' &&
        !sameTree(of, fieldType(type as Structure, name)) &&
        (of.kind !== 'blank' || index === 0),
    );
  if (args.some(differs)) invalid('A field of these records has two types.');
  const merged = (done: Term[], [next, ...rest]: Term[]): Expression => {
    if (next)
      return next.fields
        ? merged([...done, next], rest)
        : once(cx, next.value, (value) => merged([...done, { ...next, value }], rest));
    const fields = Object.entries((type as Structure).fields).map(([name, of]): [string, Term] => {
      const holders = done.filter((record) => fieldType(record.type as Structure, name));
      const value = holders.reduce((earlier: Expression, record) => {
        const later = coerce(cx, field(cx, record, name), of).value;
        return record.blank ? term`${record.value} == null ? ${earlier} : ${later}` : later;
      }, literal(null));
      return [name, typed(of, value, true)];
    });
    return makeRecord(cx, fields).value;
  };
  return typed(type, merged([], args));
}

const groups = helper('groups(rows, names): list', () => [
  line`firsts = ${{ kind: 'over', operation: 'filter', list: term`keys(rows)`, item: 'place', body: term`indexOf(names, names[place]) === toNumber(place)` }}`,
  line`map(firsts, first => map(${{ kind: 'over', operation: 'filter', list: term`keys(rows)`, item: 'place', body: term`names[place] === names[first]` }}, place => rows[place]))`,
]);

function summarize(cx: Reading, [source, ...nodes]: [Syntax, ...Syntax[]]): Term {
  if (source.kind === 'as') invalid('Summarize takes no name for its table.');
  const { table, row } = walk(cx, source);
  const columns = nodes.flatMap((node) =>
    node.kind === 'as' ? [] : node.kind === 'name' ? node.name : invalid('A summary needs "As" and a name.'),
  );
  if (Object.hasOwn(table.type.fields, 'ThisGroup'))
    invalid('Summarize takes no table with a column ThisGroup.');
  if (nodes.some((node) => node.kind === 'as' && node.value.kind === 'name'))
    invalid('A summary must be a formula.');
  if (columns.length === 0) invalid('Summarize needs a column to group by.');
  const keysOf = (element: Expression): [string, Term][] =>
    columns.map((name) => {
      const cell = field(cx, row(element), name);
      return isStructure(cell.type) ? invalid('Only single values can group rows.') : [name, cell];
    });
  const summary = (group: Expression): Term => {
    const keys = keysOf(term`${group}[0]`);
    const record = makeRecord(cx, [...keys, ['ThisGroup', typed(table.type, group)]]);
    const totals = nodes.flatMap((node): [string, Term][] =>
      node.kind === 'as'
        ? [[node.name, inFrame(cx, { record, nameless: true }, () => cx.read(node.value))]]
        : [],
    );
    if (totals.some(([, { type }]) => isStructure(type))) invalid('A summary must be a single value.');
    return makeRecord(cx, unique([...keys, ...totals]));
  };
  const nameOf = (element: Expression): Expression =>
    term`toJson(${{ kind: 'list', items: keysOf(element).map(([, { value }]) => value) }})`;
  return derived(cx, table, (list) =>
    mapElements(
      cx,
      once(cx, list, (rows) => groups(rows, over(cx, 'map', rows, nameOf))),
      summary,
    ),
  );
}

export const SHAPING_FUNCTIONS: Record<string, FxFunction> = {
  AddColumns: shaping(3, (fields, nodes, read) =>
    unique([
      ...fields,
      ...pairs(nodes).map(([name, value]): [string, Term] => [columnName(name), read(value)]),
    ]),
  ),
  DropColumns: shaping(2, (fields, nodes, _, need) => {
    const dropped = new Map(unique(nodes.map(columnName).map((name) => [name, need(name)])));
    return fields.filter(([name]) => !dropped.has(name));
  }),
  Patch: eager(2, Infinity, patch),
  RenameColumns: shaping(3, (fields, nodes, _, need) => {
    const renames = pairs(nodes)
      .map((pair) => pair.map(columnName) as [string, string])
      .filter(([from, to]) => need(from) && from !== to);
    const old = new Map(unique(renames.map(([from]) => [from, need(from)])));
    const renamed = renames.map(([from, to]): [string, Term] => [to, need(from)]);
    return unique([...fields, ...renamed]).filter(([name]) => !old.has(name));
  }),
  ShowColumns: shaping(2, (_, nodes, __, need) =>
    unique(nodes.map(columnName).map((name) => [name, need(name)])),
  ),
  Sort: {
    least: 2,
    most: 3,
    read(cx, [source, key, order]) {
      const { table, row, read } = walk(cx, source);
      const descending = isDescending(order && cx.read(order));
      return derived(cx, table, (rows) =>
        typed(
          table.type,
          sortedBy(cx, rows, (element) => read(row(element), key), descending),
        ),
      );
    },
  },
  SortByColumns: {
    least: 2,
    most: Infinity,
    read(cx, [source, ...nodes]) {
      const walked = walk(cx, source);
      const columns = nodes.flatMap((column, index) => {
        const order = nodes[index + 1];
        return index % 2 === 0 ? [{ column, order: order && cx.read(order) }] : [];
      });
      // Sorting is stable, so the least column goes first.
      return derived(cx, walked.table, (list) =>
        typed(
          walked.table.type,
          columns.reduceRight(
            (rows, { column, order }) => sortByColumn(cx, walked, rows, column, order),
            list,
          ),
        ),
      );
    },
  },
  Summarize: { least: 2, most: Infinity, read: summarize },
};
