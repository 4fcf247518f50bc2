/** An adaptive card, which is JSON or a formula. Either is taken apart as a formula's tree. */
import { type DocumentNode, isRecord, type Json, parseJson } from '@botferry/core/adapter';
import { Problem } from '../powerfx/problem.ts';
import { parseFormula, type Syntax } from '../powerfx/syntax.ts';
import { TEXT } from '../powerfx/types.ts';
import { report, type Scope } from './reading.ts';
import { isFormula, readPart, readValue, type Value } from './values.ts';

export interface Card {
  node: DocumentNode;
  content?: Syntax;
  /** What stands for the text of a card that could not be parsed. */
  unread?: Value;
}

export const fixedText = (text: string): Syntax => ({ kind: 'text', text, offset: 0 });
const callOf = (name: string, ...args: Syntax[]): Syntax => ({ kind: 'call', name, args, offset: 0 });

function treeOf(value: Json): Syntax {
  if (Array.isArray(value)) return { kind: 'table', items: value.map(treeOf), offset: 0 };
  if (isRecord(value)) {
    const fields = Object.entries(value).map(([name, inner]) => ({ name, value: treeOf(inner) }));
    return { kind: 'record', fields, offset: 0 };
  }
  return typeof value === 'boolean' ? { kind: 'boolean', value, offset: 0 } : fixedText(String(value ?? ''));
}

export function readCard(scope: Scope, node: DocumentNode): Card {
  if (isFormula(node)) {
    try {
      return { node, content: parseFormula(node.text?.slice(1) ?? '') };
    } catch (problem) {
      if (!(problem instanceof Problem)) throw problem;
      return { node, unread: readValue(scope, node) };
    }
  }
  const json = node.kind === 'map' ? node.data : parseJson(node.text ?? '');
  if (isRecord(json)) return { node, content: treeOf(json as Json) };
  const reason = 'This card is neither JSON nor a formula.';
  report(scope, 'error', 'bad-node', node, reason, 'Correct it in the card designer.');
  return { node, unread: { value: { kind: 'unsupported', reason }, type: TEXT, assumes: [] } };
}

export const fieldOf = (record: Syntax | undefined, name: string): Syntax | undefined =>
  record?.kind === 'record' ? record.fields.find((field) => field.name === name)?.value : undefined;

export const constantOf = (syntax: Syntax | undefined): string | undefined =>
  syntax?.kind === 'text' ? syntax.text : syntax?.kind === 'boolean' ? String(syntax.value) : undefined;

const CONTAINERS = ['body', 'items', 'columns', 'rows', 'cells', 'facts', 'inlines'];

function joined(lines: (Syntax | undefined)[], separator: string): Syntax | undefined {
  const given = lines.filter((line) => line !== undefined && constantOf(line) !== '') as Syntax[];
  if (given.length < 2) return given[0];
  const parts = given.flatMap((line) => [
    separator,
    ...(line.kind === 'interpolation' ? line.parts : [line.kind === 'text' ? line.text : line]),
  ]);
  return { kind: 'interpolation', parts: parts.slice(1), offset: 0 };
}

function textOfElement(element: Syntax): Syntax | undefined {
  const field = (name: string): Syntax | undefined => fieldOf(element, name);
  const type = constantOf(field('type'));
  if (type === 'TextBlock' || type === 'TextRun') return field('text');
  if (type === undefined && field('title') && field('value'))
    return joined([field('title'), field('value')], ' ');
  const separator = type === 'RichTextBlock' ? '' : '\n';
  const inner = CONTAINERS.map(field).flatMap((one) => (one?.kind === 'table' ? one.items : (one ?? [])));
  return joined(inner.map(textIn), separator);
}

/** The elements are chosen and repeated by formulas, and so is their text. */
function textOfCall(name: string, args: Syntax[]): Syntax | undefined {
  const [first, second] = args;
  if (name === 'Table') return joined(args.map(textIn), '\n');
  if ((name === 'ForAll' || name === 'With') && first && second) {
    const text = textIn(second);
    return (
      text && (name === 'With' ? callOf(name, first, text) : callOf('Concat', first, text, fixedText('\n')))
    );
  }
  if (name !== 'If' && name !== 'Switch') return undefined;
  const skipped = name === 'If' ? 0 : 1;
  const isOutcome = (index: number): boolean =>
    index > skipped && ((index - skipped) % 2 === 1 || index === args.length - 1);
  const texts = args.map((arg, index) => (isOutcome(index) ? textIn(arg) : undefined));
  if (texts.every((text) => !text)) return undefined;
  return callOf(
    name,
    ...args.map((arg, index) => (isOutcome(index) ? (texts[index] ?? fixedText('')) : arg)),
  );
}

/** A formula for the words that a part of a card shows. */
function textIn(part: Syntax): Syntax | undefined {
  if (part.kind === 'text') return part;
  if (part.kind === 'table') return joined(part.items.map(textIn), '\n');
  if (part.kind === 'call') return textOfCall(part.name, part.args);
  const [visible, text] = [fieldOf(part, 'isVisible'), textOfElement(part)];
  if (!text || constantOf(visible) === 'false') return undefined;
  return visible && constantOf(visible) === undefined ? callOf('If', visible, text, fixedText('')) : text;
}

/** The card's words, if it has any. */
export function cardText(scope: Scope, { node, content, unread }: Card): Value[] {
  const text = content && textIn(content);
  return unread ? [unread] : text ? [readPart(scope, node, text, TEXT)] : [];
}

/** All of a card's records, in its order. */
export function elementsIn(part: Syntax | undefined): Syntax[] {
  if (part?.kind === 'record') return [part, ...part.fields.flatMap(({ value }) => elementsIn(value))];
  if (part?.kind === 'table') return part.items.flatMap(elementsIn);
  return part?.kind === 'call' ? part.args.flatMap(elementsIn) : [];
}
