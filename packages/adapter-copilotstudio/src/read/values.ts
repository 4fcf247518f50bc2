/** A node's values: formulas, templates and literals. */
import { type DocumentNode, finding, literal, type NamedValue } from '@botferry/core/adapter';
import {
  type ReadFormula,
  readFormula,
  readParsed,
  readTemplate,
  type Wanted,
} from '../powerfx/read/read.ts';
import type { FormulaScope, Resolved } from '../powerfx/read/reading.ts';
import type { Syntax } from '../powerfx/syntax.ts';
import { ANY, BLANK, BOOLEAN, type FxType, NUMBER, TEXT } from '../powerfx/types.ts';
import { shortName } from './agent.ts';
import { findIn, titleOf } from './catalog.ts';
import { captionOf, type OptionSet, optionSetNamed, optionSetOf } from './data-types.ts';
import type { Scope } from './reading.ts';
import { systemOption } from './system.ts';
import { resolveVariable } from './variables.ts';
import { isGiven, kindOf, textOf } from './yaml.ts';

export type Value = Pick<ReadFormula, 'value' | 'type' | 'assumes' | 'problem'>;

/** An option is named by its id. That of a list which is not among the files keeps the id. */
function optionOf(set: OptionSet | undefined, id: string): Resolved | undefined {
  if (!set) return { value: literal(id), type: ANY, used: 2 };
  const item =
    set.items.find((one) => textOf(one, 'id') === id) ?? set.items.find((one) => captionOf(one) === id);
  return item && { value: literal(captionOf(item)), type: set.type, used: 2 };
}

/** Instructions name a topic or a tool by a path, such as `System.Bot.Components.Topics.'<schema name>'.DisplayName`. */
function mentionOf({ reading }: Scope, path: string[]): Resolved | undefined {
  const [schemaName = '', last] = path.slice(-2);
  if (path.at(-4) !== 'Components' || last !== 'DisplayName') return undefined;
  const found = findIn(reading.catalog.dialogs, schemaName);
  const name = found ? titleOf(found) : shortName(schemaName);
  return { value: literal(name), type: TEXT, used: path.length };
}

export function formulaScope(scope: Scope, node: DocumentNode): FormulaScope {
  const resolve = (path: string[]): Resolved | undefined => {
    const [name = '', option] = path;
    const mentioned = mentionOf(scope, path);
    if (mentioned) return mentioned;
    if (!(name.includes('.') || scope.reading.catalog.namedLists.has(name)) || option === undefined)
      return resolveVariable(scope, path, node) ?? systemOption(path);
    const set = optionSetNamed(scope, name);
    return set || !scope.reading.agent.isWhole ? optionOf(set, option) : undefined;
  };
  return { resolve, functions: scope.reading.functions };
}

/** `start` is where the formula begins in the node's text. */
function reported({ reading }: Scope, node: DocumentNode, read: ReadFormula, start: number): Value {
  const { problem, doubts } = read;
  const at = (offset = 0) => node.positionAt(start + offset);
  if (problem?.kind === 'unsupported')
    reading.findings.push(
      finding(
        'warning',
        'unsupported-formula',
        at(problem.offset),
        problem.message,
        'Write this formula by hand on the target.',
      ),
    );
  else if (problem)
    reading.findings.push(
      finding('error', 'bad-formula', at(problem.offset), problem.message, 'Correct the formula.'),
    );
  for (const { code, message, offset } of doubts)
    reading.findings.push(finding('warning', code, at(offset), message));
  return read;
}

export const isFormula = ({ text }: DocumentNode): boolean => text?.startsWith('=') === true;

/** A part of the formula at `node`, or a tree made of its parts. */
export const readPart = (scope: Scope, node: DocumentNode, part: Syntax, wanted?: Wanted): Value =>
  reported(scope, node, readParsed(part, node.text?.slice(1) ?? '', formulaScope(scope, node), wanted), 1);

const fixed = (value: Value['value'], type: FxType): Value => ({ value, type, assumes: [] });

function readStructure(scope: Scope, node: DocumentNode): Value {
  if (kindOf(node) === 'OptionDataValue') {
    const id = textOf(node, 'value') ?? '';
    const set = node.get('type');
    const option =
      kindOf(set) === 'SystemOptionSet'
        ? systemOption([textOf(set, 'name') ?? '', id])
        : optionOf(optionSetOf(scope, set), id);
    return fixed(option?.value ?? literal(id), option?.type ?? ANY);
  }
  if (node.kind === 'list')
    return fixed({ kind: 'list', items: node.items.map((item) => readValue(scope, item).value) }, ANY);
  return fixed({ kind: 'record', fields: readBindings(scope, node).values }, ANY);
}

/** What starts with `=` is a formula, and all else a literal. */
export function readValue(scope: Scope, node: DocumentNode, wanted?: Wanted): Value {
  const { data, text = '' } = node;
  if (isFormula(node))
    return reported(scope, node, readFormula(text.slice(1), formulaScope(scope, node), wanted), 1);
  if (wanted === 'condition') return fixed(literal(text.toLowerCase() === 'true'), BOOLEAN);
  if (!isGiven(node)) return fixed(literal(null), BLANK);
  if (node.kind !== 'scalar') return readStructure(scope, node);
  if (wanted?.kind === 'number' && /^-?\d+(?:\.\d+)?$/.test(text))
    return fixed(literal(Number(text)), NUMBER);
  if (wanted?.kind === 'text' || (typeof data !== 'number' && typeof data !== 'boolean'))
    return fixed(literal(text), TEXT);
  return fixed(literal(data), typeof data === 'number' ? NUMBER : BOOLEAN);
}

/** Text with formulas in braces. */
export function readText(scope: Scope, node: DocumentNode): Value {
  if (!isGiven(node)) return fixed(literal(''), TEXT);
  return reported(scope, node, readTemplate(node.text ?? '', formulaScope(scope, node)), 0);
}

export interface Bindings {
  values: NamedValue[];
  types: FxType[];
  assumes: string[];
}

/** The values of a map, by their keys. */
export function readBindings(
  scope: Scope,
  node: DocumentNode,
  wanted?: (name: string) => Wanted | undefined,
): Bindings {
  const read = [...node.entries].map(([name, one]) => ({ name, ...readValue(scope, one, wanted?.(name)) }));
  return {
    values: read.map(({ name, value }) => ({ name, value })),
    types: read.map(({ type }) => type),
    assumes: read.flatMap(({ assumes }) => assumes),
  };
}
