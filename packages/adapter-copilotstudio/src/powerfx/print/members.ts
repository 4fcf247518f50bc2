/* Fields and elements, under any rule. */
import { ECMASCRIPT_PRINT, type Member, RULES } from '@botferry/core/adapter';
import { describeType, fieldType, isDynamic, isNumeric, NUMBER, TEXT, UNTYPED } from '../types.ts';
import {
  asWhole,
  both,
  type Code,
  call,
  compare,
  dot,
  failure,
  isAbsent,
  isBack,
  lacks,
  mayFail,
  NOTHING,
  not,
  number,
  once,
  operation,
  orBlank,
  orOnError,
  type Printer,
  quoted,
  truth,
} from './code.ts';
import { required } from './operators.ts';
import { asOneType, asTable, asText, elementIn, joined, pick, piece, unlessBlank } from './values.ts';

function element(printer: Printer, list: Code, key: Code, node: Member): Code {
  const { needsIndex, needsKey, fromEnd, keys } = RULES.member[node.rule];
  const { type } = asTable(list);
  if (key.fixed === 0 && !needsIndex) return elementIn(type, call(UNTYPED, 'First', asTable(list)));
  const at = (held: Code, index: Code): Code => {
    const table = asTable(held);
    const count = call(NUMBER, 'CountRows', table);
    const from =
      typeof index.fixed === 'number' ? number(index.fixed + 1) : operation(NUMBER, index, '+', number(1));

    const found = elementIn(
      type,
      call(
        UNTYPED,
        'Index',
        table,
        fromEnd ? pick(isBack(index), operation(NUMBER, count, '+', from), from) : from,
      ),
    );
    const isIndex = both(
      not(isAbsent(index)),
      index.whole ? truth(true) : compare(index, '=', call(NUMBER, 'Int', index)),
    );
    if (needsIndex)
      return pick(
        isIndex,
        found,
        needsKey || keys === 'typed' ? failure(quoted('That is no index.')) : NOTHING,
      );
    return pick(both(compare(count, '>', index), both(not(isBack(index)), isIndex)), found, NOTHING);
  };
  const read = (held: Code): Code => once(printer, key, (index) => at(held, index), 'index');
  return needsIndex && !(Number(key.fixed) >= 0)
    ? unlessBlank(printer, list, (held) => once(printer, held, read))
    : once(printer, list, read);
}

export function member(node: Member, printer: Printer): Code {
  // A function with one output, written in place.
  const [only, more] = node.object.kind === 'record' ? node.object.fields : [];
  if (only && !more && node.key.kind === 'literal' && node.key.value === only.name)
    return printer.print(only.value, printer);
  const rule = RULES.member[node.rule];
  const held = printer.print(node.object, printer);
  const [object, key] = [rule.needsParent ? required(printer, held) : held, printer.print(node.key, printer)];
  if (rule.keys !== 'typed' || !key.blank || isNumeric(key.type)) return memberOf(object, key, node, printer);
  return once(printer, object, (one) =>
    once(printer, key, (name) =>
      pick(
        both(isAbsent(name), not(isAbsent(one))),
        failure(quoted('The name of a field is missing.')),
        memberOf(one, name, node, printer),
      ),
    ),
  );
}

function memberOf(object: Code, key: Code, node: Member, printer: Printer): Code {
  const rule = RULES.member[node.rule];
  const { type } = object;
  const name = typeof key.fixed === 'string' ? key.fixed : undefined;
  if (type.kind === 'blank') return object;
  if (name === 'length' && rule.keys === 'loose' && (type.kind === 'table' || type.kind === 'text'))
    return once(printer, object, (one) =>
      pick(isAbsent(one), NOTHING, asWhole(call(NUMBER, type.kind === 'text' ? 'Len' : 'CountRows', one))),
    );
  if (isNumeric(key.type) && type.kind === 'table') return element(printer, object, key, node);
  if (isNumeric(key.type) && isDynamic(type)) {
    const read = (list: Code): Code => element(printer, list, key, node);
    return rule.needsIndex ? read(object) : orOnError(printer, object, read, NOTHING);
  }
  if (type.kind === 'record') {
    const fieldNamed = (wanted: string): Code => {
      const found =
        Object.keys(type.fields).find((one) => one === wanted) ??
        (rule.ignoresCase
          ? Object.keys(type.fields).find((one) => one.toLowerCase() === wanted.toLowerCase())
          : undefined);
      const of = fieldType(type, found ?? wanted);
      return of
        ? dot(object, found ?? wanted, of)
        : rule.needsKey
          ? failure(quoted(`There is no field ${wanted}.`))
          : NOTHING;
    };
    if (key.fixed !== undefined) return fieldNamed(`${key.fixed}`);
    const names = Object.keys(type.fields);
    const { type: common, values } = asOneType(printer, names.map(fieldNamed));
    const sought = piece(printer, key, ECMASCRIPT_PRINT);
    const cases = names.flatMap((one, index) => [
      quoted(rule.ignoresCase ? one.toLowerCase() : one),
      values[index] as Code,
    ]);
    const otherwise = rule.needsKey ? [failure(quoted('There is no such field.'))] : [];
    if (names.length === 0) return otherwise[0] ?? NOTHING;
    return orBlank(
      call(
        common,
        'Switch',
        rule.ignoresCase ? call(TEXT, 'Lower', sought) : joined([sought]),
        ...cases,
        ...otherwise,
      ),
    );
  }
  if (!isDynamic(type))
    return name !== undefined && !/^\d+$/.test(name) && !rule.needsKey
      ? NOTHING
      : lacks(`this member of ${describeType(type)}`);
  if (rule.needsKey || name === 'length' || isDynamic(key.type)) lacks('this member of an untyped value');
  if (rule.ignoresCase) {
    const find = (record: Code, sought: Code): Code => {
      const names = `ColumnNames(${record.text})`;
      const lower = name === undefined ? call(TEXT, 'Lower', sought) : quoted(name.toLowerCase());
      const first = (test: string): string => `LookUp(${names}, ${test}).Value`;
      // `exactin` would throw on the blank table that a blank value gives. A blank name would find the key "".
      const found = `Coalesce(${first(`Value = ${sought.text}`)}, ${first(`Lower(Value) = ${lower.text}`)}, ${sought.text})`;
      return orBlank(call(type, 'Column', record, found));
    };
    return once(printer, object, (one) =>
      once(printer, asText(printer, key), (sought) =>
        orOnError(printer, one, (record) => find(record, sought), NOTHING),
      ),
    );
  }
  // One IfError serves a whole chain.
  const parent = object.unguarded ?? object;
  const read = (record: Code): Code =>
    name?.trim() ? dot(record, name, type) : orBlank(call(type, 'Column', record, asText(printer, key)));
  if (type.kind === 'any') return read(parent);
  return {
    ...orOnError(printer, parent, read, NOTHING),
    unguarded: mayFail(parent) ? undefined : read(parent),
  };
}
