import {
  type Assign,
  assign,
  builtIn,
  type Clear,
  type Each,
  type EditList,
  type Expression,
  type If,
  literal,
  local,
  mapOwnExpressions,
  member,
  rootOf,
  type Statement,
  someExpression,
  someStatement,
  type Try,
  truthy,
  visitExpression,
  type While,
} from '@botferry/core';
import { pathOfPlace } from '../aliasing/shares.ts';
import { arithmetic, evidentKind, isPlace, isUnset, order } from '../forms.ts';
import { isCollection, Level, type Output, typeOf } from './code.ts';
import { unshared } from './copies.ts';
import { print, printKey, printTest, unprintable } from './expression.ts';
import { indent } from './literals.ts';
import { assignedLocal, exposedLocals } from './locals.ts';

/** A line, which is an object so that a `const` can still become a `let`. */
interface Line {
  text: string;
  depth: number;
}

interface Writer {
  output: Output;
  lines: Line[];
  depth: number;
  /** The locals in scope, each with the line that declares it. */
  declared: Map<string, Line | undefined>;
}

function write(writer: Writer, text: string): Line {
  const line = { text, depth: writer.depth };
  writer.lines.push(line);
  return line;
}

function writeSimple(writer: Writer, text: string): Line {
  if (!writer.output.restricted) return write(writer, `${text};`);
  // With no semicolon before it, such a line would continue the one above.
  if (/^[([/+-]/.test(text)) write(writer, '{}');
  return write(writer, text);
}

function writeComments(writer: Writer, comments: string[] | undefined): void {
  for (const comment of writer.output.restricted ? [] : (comments ?? []))
    for (const line of comment.split(/[\r\n\u2028\u2029\0]+/)) write(writer, `// ${line}`.trimEnd());
}

/** Ends the scope of the locals that `work` declares. */
function scoped(writer: Writer, work: () => void): void {
  const count = writer.declared.size;
  work();
  if (writer.declared.size > count)
    for (const name of [...writer.declared.keys()].slice(count)) writer.declared.delete(name);
}

function writeNested(writer: Writer, block: Statement[]): void {
  writer.depth++;
  scoped(writer, () => writeBlock(writer, block));
  writer.depth--;
}

function noteAssigned(writer: Writer, name: string): void {
  const line = writer.declared.get(name);
  if (line) line.text = line.text.replace(/^(for \()?const /, '$1let ');
}

/** A place as it is written to. */
export function printPlace(output: Output, place: Expression): string {
  const own = output.dialect.expression?.(place, (inner) => print(output, inner));
  if (own && own !== place) return typeof own === 'string' ? own : printPlace(output, own);
  return place.kind === 'member'
    ? printPlace(output, place.object) + printKey(output, place.key, '.')
    : print(output, place);
}

/** The parents that writing to a place has to make, from the root down, each with its empty value. */
function missingParents(output: Output, place: Expression): [Expression, string][] {
  if (place.kind !== 'member' || (output.dialect.createsParents && rootOf(place).kind === 'variable'))
    return [];
  const above = missingParents(output, place.object);
  if (place.rule === 'open' || place.rule === 'strict') return above;
  return [...above, [place.object, evidentKind(place.key) === 'number' ? '[]' : '{}']];
}

/** An assignment as an expression. */
function printUpdate(output: Output, { target, value }: Assign, counts = false): string {
  const place = printPlace(output, target);
  const stored = unshared(output, value, pathOfPlace(target));
  if (stored.kind === 'arithmetic' && stored.rule === 'coerce' && stored.operator !== '**') {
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

function writeAssign(writer: Writer, node: Assign): void {
  const { output } = writer;
  const name = assignedLocal(node);
  if (name !== undefined && !writer.declared.has(name)) {
    const text = isUnset(node.value)
      ? `let ${print(output, node.target)}`
      : `const ${printUpdate(output, node)}`;
    output.body.types.set(name, typeOf(output, node.value));
    writer.declared.set(name, writeSimple(writer, text));
    return;
  }
  if (name !== undefined) noteAssigned(writer, name);
  const parents = missingParents(output, node.target);
  let { value } = node;
  const root = pathOfPlace(node.target)[0];
  const isHarmless = (part: Expression): boolean =>
    /^(literal|list|record|template)$/.test(part.kind) ||
    (/^(variable|local)$/.test(part.kind) && pathOfPlace(part)[0] !== root);
  // The value comes first: it may fail, or ask whether the parent exists.
  if (parents.length > 0 && someExpression(value, (part) => !isHarmless(part))) {
    const held = local(output.body.freshLocal('value'));
    writeAssign(writer, assign(held, value));
    value = held;
  }
  for (const [parent, empty] of parents) {
    if (parent.kind === 'local') noteAssigned(writer, parent.name);
    const place = printPlace(output, parent);
    writeSimple(writer, `if (${place} == null) ${place} = ${empty}`);
  }
  writeSimple(writer, printUpdate(output, { ...node, value }));
}

function writeClear(writer: Writer, { target }: Clear): void {
  const { output } = writer;
  if (target.kind !== 'member') {
    writeAssign(writer, assign(target, literal()));
    return;
  }
  const optional = target.rule === 'optional' || target.rule === 'caseless';
  const guard = optional ? `if (${print(output, target.object, Level.order)} != null) ` : '';
  writeSimple(writer, `${guard}delete ${printPlace(output, target)}`);
}

function writeEditList(writer: Writer, { target, operation, index, value }: EditList): void {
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

function writeIf(writer: Writer, { branches, otherwise }: If): void {
  if (branches.length === 0) {
    writeBlock(writer, otherwise ?? []);
    return;
  }
  branches.forEach((branch, index) => {
    if (index === 0) writeComments(writer, branch.comments);
    write(writer, `${index ? '} else ' : ''}if (${printTest(writer.output, branch.when)}) {`);
    if (index > 0) writeComments({ ...writer, depth: writer.depth + 1 }, branch.comments);
    writeNested(writer, branch.then);
  });
  if (otherwise?.length) {
    write(writer, '} else {');
    writeNested(writer, otherwise);
  }
  write(writer, '}');
}

/** The one assignment that advances a loop, if a `for` can hold it. */
function stepOf(writer: Writer, loop: Statement | undefined): Assign | undefined {
  const [only, more] = loop?.kind === 'while' && !writer.output.restricted ? (loop.advance ?? []) : [];
  return only?.kind === 'set' && only.target.kind === 'local' && !more ? only : undefined;
}

function writeWhile(writer: Writer, node: While, start?: Assign): void {
  const { output } = writer;
  const { advance = [], body } = node;
  const test = printTest(output, node.condition.when);
  const step = stepOf(writer, node);
  const counter = assignedLocal(step) ?? '';
  if (step && (start || writer.declared.has(counter))) {
    scoped(writer, () => {
      noteAssigned(writer, counter);
      if (start) writer.declared.set(counter, undefined);
      const counts =
        !!start &&
        evidentKind(start.value) === 'number' &&
        !someStatement(body, (one) => assignedLocal(one) === counter);
      write(
        writer,
        `for (${start ? `let ${printUpdate(output, start)}` : ''}; ${test}; ${printUpdate(output, step, counts)}) {`,
      );
      writeNested(writer, body);
    });
  } else if (advance.length > 0 && someStatement(body, ({ kind }) => kind === 'continue')) {
    const begun = local(output.body.freshLocal('begun'));
    const leave: Statement = {
      kind: 'if',
      branches: [{ when: { kind: 'not', value: node.condition.when }, then: [{ kind: 'break' }] }],
    };
    const catchUp: Statement = { kind: 'if', branches: [{ when: truthy(begun, 'scalar'), then: advance }] };
    writeAssign(writer, assign(begun, literal(false)));
    write(writer, 'while (true) {');
    writeNested(writer, [catchUp, assign(begun, literal(true)), leave, ...body]);
  } else {
    write(writer, `while (${test}) {`);
    writeNested(writer, [...body, ...advance]);
  }
  write(writer, '}');
}

/** Whether a loop's body could assign or change its list. */
function mayChange(list: Expression, body: Statement[]): boolean {
  const roots = new Set<string | undefined>();
  visitExpression(list, (node) => {
    if (node.kind === 'variable' || node.kind === 'local') roots.add(pathOfPlace(node)[0]);
  });
  return someStatement(body, (statement) => {
    let changes = false;
    mapOwnExpressions(statement, (value, use) => {
      changes ||= use === 'place' && roots.has(pathOfPlace(value)[0]);
      changes ||=
        rootOf(list).kind !== 'local' &&
        someExpression(value, ({ kind }) => kind === 'apply' || kind === 'script');
      return value;
    });
    return changes;
  });
}

function writeEach(writer: Writer, node: Each): void {
  const { output } = writer;
  const { item, index, body } = node;
  const anything = node.list.kind === 'builtIn' && node.list.name === 'elements';
  const walked = anything ? ((node.list as { args: Expression[] }).args[0] as Expression) : node.list;
  const changes = mayChange(walked, body);
  const snapshot = changes && !anything ? builtIn('elements', walked) : node.list;
  const elements = unshared(output, member(walked, 0, 'open'), [`l:${item}`]);
  if (index === undefined && !isCollection(output, walked) && elements.kind === 'member') {
    const list = print(output, changes ? snapshot : walked);
    scoped(writer, () => {
      const outer = writer.declared.has(item);
      noteAssigned(writer, item);
      const line = write(writer, `for (${outer ? '' : 'const '}${print(output, local(item))} of ${list}) {`);
      if (!outer) writer.declared.set(item, line);
      writeNested(writer, body);
    });
    write(writer, '}');
    return;
  }
  const stays = !changes && isPlace(walked) && (!anything || isCollection(output, walked));
  const list = stays ? walked : local(output.body.freshLocal('items'));
  const reassigned =
    index === undefined ||
    writer.declared.has(index) ||
    someStatement(body, (one) => assignedLocal(one) === index);
  const counter = local(reassigned ? output.body.freshLocal('index') : index);
  if (!stays) writeAssign(writer, assign(list, snapshot));
  if (!stays && list.kind === 'local' && snapshot !== walked) output.body.types.delete(list.name);
  const taken = [assign(local(item), member(list, counter, 'open'))];
  if (reassigned && index !== undefined) taken.push(assign(local(index), counter));
  const condition = { when: order('<', counter, builtIn('size', list)) };
  const advance = [assign(counter, arithmetic('+', counter, literal(1)))];
  writeBlock(writer, [
    assign(counter, literal(0)),
    { kind: 'while', condition, body: [...taken, ...body], advance },
  ]);
}

function writeTry(writer: Writer, { body, handler }: Try): void {
  const around = writer.output.body;
  write(writer, 'try {');
  writeNested(writer, body);
  const outer = around.caught;
  around.caught = outer ?? { name: around.localName('caught error'), used: false };
  write(writer, `} catch (${around.caught.name}) {`);
  writeNested(writer, handler);
  around.caught = outer;
  write(writer, '}');
}

function writeStatement(writer: Writer, node: Statement): void {
  const { output } = writer;
  switch (node.kind) {
    case 'set':
      return writeAssign(writer, node);
    case 'clear':
      return writeClear(writer, node);
    case 'editList':
      return writeEditList(writer, node);
    case 'if':
      return writeIf(writer, node);
    case 'while':
      return writeWhile(writer, node);
    case 'each':
      return writeEach(writer, node);
    case 'try':
      return writeTry(writer, node);
    default:
      writeSimple(writer, printSimple(output, node));
  }
}

function printSimple(output: Output, node: Statement): string {
  switch (node.kind) {
    case 'evaluate':
      return print(output, node.value).replace(/^[{'].*/s, '($&)');
    case 'return':
      return node.value ? `return ${print(output, node.value)}` : 'return';
    case 'fail':
      return `throw new Error(${print(output, node.message)})`;
    case 'break':
    case 'continue':
      return node.kind;
    default:
      return unprintable(output, `JavaScript here has no form for ${node.kind}.`).text;
  }
}

function writeBlock(writer: Writer, block: Statement[]): void {
  const { output } = writer;
  const loopsOnly = block.map((node, index) => {
    const name = assignedLocal(node);
    return (
      name !== undefined && node.kind === 'set' && name === assignedLocal(stepOf(writer, block[index + 1]))
    );
  });
  for (let index = 0; index < block.length; index++) {
    const node = block[index] as Statement;
    const name = assignedLocal(node) ?? '';
    writeComments(writer, node.comments);
    const own = output.dialect.statement?.(node, (value) => print(output, value));
    if (own) for (const line of own) write(writer, line);
    else if (loopsOnly[index] && !writer.declared.has(name) && !isReadLater(block, index + 2, name)) {
      const loop = block[++index] as While;
      writeComments(writer, loop.comments);
      writeWhile(writer, loop, node as Assign);
    } else writeStatement(writer, node);
  }
}

/** Looks only so far ahead, and past that supposes that it is. */
function isReadLater(block: Statement[], from: number, name: string): boolean {
  return block.length - from > 200 || exposedLocals(block.slice(from)).has(name);
}

/** The lines of a function's body. `given` are the locals that exist already. */
export function printBlock(output: Output, block: Statement[], given: string[]): string {
  const writer: Writer = {
    output,
    lines: [],
    depth: 0,
    declared: new Map(given.map((name) => [name, undefined])),
  };
  const hoisted = [...exposedLocals(block)].filter((name) => !writer.declared.has(name));
  if (hoisted.length > 0) writeSimple(writer, `let ${hoisted.map(output.body.localName).join(', ')}`);
  for (const name of hoisted) writer.declared.set(name, undefined);
  writeBlock(writer, block);
  const indented = ({ text, depth }: Line): string =>
    depth ? indent(indented({ text, depth: depth - 1 })) : text;
  return writer.lines.map(indented).join('\n');
}
