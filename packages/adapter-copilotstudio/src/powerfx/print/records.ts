/* A record that is made anew, or is another one with a few fields changed. */
import { type Expression, literalText, RULES, sameTree } from '@botferry/core/adapter';
import { type FxType, fieldType, type Structure } from '../types.ts';
import { type Code, call, type Printer } from './code.ts';
import { asType, recordOf } from './values.ts';

type Made = Extract<Expression, { kind: 'record' }>;

/** With fewer, the record itself is shorter than a `Patch`. */
const FEWEST_KEPT = 2;

/** The record from which a field takes its namesake. */
function originOf({ name, value }: Made['fields'][number]): Expression | undefined {
  const isCopy = value.kind === 'member' && literalText(value.key) === name;
  return isCopy && !RULES.member[value.rule].needsParent ? value.object : undefined;
}

function patched({ fields }: Made, printer: Printer, wanted: Structure): Code | undefined {
  const origin = fields.map(originOf).find((one) => one !== undefined);
  const changed = fields.filter((field) => !sameTree(originOf(field), origin));
  const names = fields.map(({ name }) => name);
  if (!origin || changed.length === 0 || fields.length - changed.length < FEWEST_KEPT) return undefined;
  const record = printer.print(origin, { ...printer, parts: [] });
  if (!sameTree(record.type, wanted) || !sameTree(Object.keys(wanted.fields), names)) return undefined;
  const changes = changed.map(({ name, value }): [string, Code] => {
    const type = fieldType(wanted, name) as FxType;
    return [name, asType(printer, printer.print(value, printer, type), type)];
  });
  // Patch refuses a list or a record whose type is only like the field's.
  if (!changes.every(([name, { type }]) => sameTree(type, fieldType(wanted, name)))) return undefined;
  printer.parts.push(record);
  return call(wanted, 'Patch', record, recordOf(changes));
}

export function printRecord(node: Made, printer: Printer, wanted?: FxType): Code {
  const type = wanted?.kind === 'record' ? wanted : undefined;
  return (
    (type && patched(node, printer, type)) ??
    recordOf(
      node.fields.map(({ name, value }) => [
        name,
        printer.print(value, printer, type && fieldType(type, name)),
      ]),
    )
  );
}
