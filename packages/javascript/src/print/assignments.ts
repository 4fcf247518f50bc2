import {
  type Assign,
  assign,
  type Clear,
  ECMASCRIPT_PRINT,
  type EditList,
  type Expression,
  evidentKind,
  isPrimitive,
  literal,
  local,
  neverFails,
  operandsOf,
  RULES,
  template,
} from '@botferry/core/adapter';
import { type Path, pathOfPlace, startsWith } from '../aliasing/shares.ts';
import { identical, isPlace, isUnset } from '../forms.ts';
import { isCollection, Level, type Output, typeOf } from './code.ts';
import { unshared } from './copies.ts';
import { printDateUpdate } from './dates.ts';
import { print, printKey } from './expression.ts';
import { noteAssigned, type Writer, write, writeSimple } from './lines.ts';
import { assignedLocal } from './locals.ts';
import { missingParents, notePresent, scalarGuards } from './parents.ts';

/** A place as it is written to. */
export function printPlace(output: Output, place: Expression): string {
  const own = output.dialect.expression?.(place, (inner) => print(output, inner));
  if (own && own !== place) return typeof own === 'string' ? own : printPlace(output, own);
  return place.kind === 'member'
    ? printPlace(output, place.object) + printKey(output, output.lowering.keyOf(place), '.')
    : print(output, place);
}

/** The operands of a chain of `+`, or the parts of a template. */
function joinedParts(output: Output, node: Expression): Expression[] {
  if (output.lowering.lower(node) !== node) return [node];
  if (node.kind === 'template')
    return node.parts.map((part) => (typeof part === 'string' ? literal(part) : part));
  if (node.kind !== 'arithmetic' || node.operator !== '+') return [node];
  // A template makes text of its first part, which a sum would not.
  return node.left.kind === 'template' ? [node] : [...joinedParts(output, node.left), node.right];
}

/** An assignment as an expression. */
export function printUpdate(output: Output, node: Assign, counts = false): string {
  const dated = printDateUpdate(output, node);
  if (dated !== undefined) return dated;
  const { target, value } = node;
  const place = printPlace(output, target);
  const stored = unshared(output, value, pathOfPlace(target));
  const [start, ...added] = joinedParts(output, stored);
  if (
    start &&
    added[0] &&
    evidentKind(added[0]) === 'text' &&
    isPlace(start) &&
    print(output, start) === place
  )
    return `${place} += ${print(output, template(added, ECMASCRIPT_PRINT))}`;
  if (stored.kind === 'arithmetic' && isPrimitive(stored) && stored.operator !== '**') {
    const { operator, left, right } = stored;
    const converts = left.kind === 'builtIn' && left.name === 'toNumber';
    const steps =
      right.kind === 'literal' &&
      right.value === 1 &&
      (operator === '-' || (operator === '+' && (converts || counts)));
    const current = steps && converts ? (left.args[0] as Expression) : left;
    if (isPlace(current) && print(output, current) === place)
      return steps ? place + operator + operator : `${place} ${operator}= ${print(output, right)}`;
  }
  return `${place} = ${print(output, stored)}`;
}

/** Whether the value cannot fail, and is the same before and after the parents of `target` are made. */
function isHarmless(value: Expression, target: Path): boolean {
  if (isPlainRead(value)) {
    const read = pathOfPlace(value);
    return read.length === target.length || !startsWith(target, read);
  }
  const builds =
    /^(literal|list|record|template|coalesce)$/.test(value.kind) ||
    (value.kind === 'arithmetic' && isPrimitive(value));
  return builds && operandsOf(value).every((part) => isHarmless(part, target));
}

const isPlainRead = (node: Expression): boolean =>
  node.kind === 'member'
    ? neverFails(node.rule) &&
      node.key.kind === 'literal' &&
      node.key.value !== 'length' &&
      isPlainRead(node.object)
    : node.kind === 'variable' || node.kind === 'local';

export function writeAssign(writer: Writer, node: Assign): void {
  const { output } = writer;
  const name = assignedLocal(node);
  if (node.value.kind === 'record' && node.target.kind !== 'member') notePresent(writer, node.target);
  if (name !== undefined && !writer.declared.has(name)) {
    const text = isUnset(node.value)
      ? `let ${print(output, node.target)}`
      : `const ${printUpdate(output, node)}`;
    output.body.types.set(name, typeOf(output, node.value));
    writer.declared.set(name, writeSimple(writer, text));
    return;
  }
  // A date's setter leaves the name as it is.
  if (name !== undefined && !/^[^ ]+\.set/.test(printDateUpdate(output, node) ?? ''))
    noteAssigned(writer, name);
  const parents = missingParents(writer, node.target);
  let { value } = node;
  // The value comes first: it may fail, or ask whether the parent exists.
  if (parents.length > 0 && !isHarmless(value, pathOfPlace(node.target))) {
    const held = local(output.body.freshLocal('value'));
    writeAssign(writer, assign(held, value));
    value = held;
  }
  // Storing nothing makes no parents.
  const clears = parents.length > 0 && output.mayBeUnset(node.value);
  const tests = [
    ...(clears ? [print(output, identical(value, literal(), '!='))] : []),
    ...(parents.length > 0 ? scalarGuards(output, node.target) : []),
  ];
  const guarded = tests.length > 0;
  const inner = guarded ? { ...writer, depth: writer.depth + 1 } : writer;
  if (guarded) write(writer, `if (${tests.join(' && ')}) {`);
  for (const [parent, empty] of parents) {
    if (parent.kind === 'local') noteAssigned(writer, parent.name);
    if (!guarded) notePresent(writer, parent);
    const place = printPlace(output, parent);
    writeSimple(inner, `if (${place} == null) ${place} = ${empty}`);
  }
  writeSimple(inner, printUpdate(output, { ...node, value }));
  if (!guarded) return;
  if (clears) {
    write(writer, '} else {');
    writeClear(inner, { kind: 'clear', target: node.target });
  }
  write(writer, '}');
}

export function writeClear(writer: Writer, { target }: Clear): void {
  const { output } = writer;
  if (target.kind !== 'member') {
    writeAssign(writer, assign(target, literal()));
    return;
  }
  const optional = !RULES.member[target.rule].needsParent;
  const guard = optional ? `if (${print(output, target.object, Level.order)} != null) ` : '';
  writeSimple(writer, `${guard}delete ${printPlace(output, target)}`);
}

export function writeEditList(writer: Writer, { target, operation, index, value }: EditList): void {
  const { output } = writer;
  const list = printPlace(output, target);
  const item = value && print(output, unshared(output, value, [...pathOfPlace(target), '*']));
  const native = isCollection(output, target);
  if (operation === 'append' || !index) {
    writeSimple(writer, `${list}.${native ? 'Add' : 'push'}(${item})`);
    return;
  }
  const inserts = operation === 'insert';
  let at = print(output, index, Level.sum);
  if (native) {
    writeSimple(writer, inserts ? `${list}.Insert(${at}, ${item})` : `${list}.RemoveAt(${at})`);
    return;
  }
  if (inserts && at === '0') {
    writeSimple(writer, `${list}.unshift(${item})`);
    return;
  }
  if (index.kind !== 'literal' && index.kind !== 'local') {
    const held = local(output.body.freshLocal('position'));
    writeAssign(writer, assign(held, index));
    at = print(output, held);
  }
  const below = /^\d+$/.test(at) ? '' : `!Number.isInteger(${at}) || ${at} < 0 || `;
  const beyond = `${at} ${inserts ? '>' : '>='} ${list}.length`;
  writeSimple(writer, `if (${below}${beyond}) throw new Error('The index is outside the list.')`);
  writeSimple(writer, inserts ? `${list}.splice(${at}, 0, ${item})` : `${list}.splice(${at}, 1)`);
}
