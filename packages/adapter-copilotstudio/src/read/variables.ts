/** Topic, global and environment variables. The first assignment gives one its type. */
import {
  copyOf,
  type DocumentNode,
  declare,
  didYouMean,
  type Expression,
  given,
  type Json,
  literal,
  member,
  own,
  type Position,
  parseJson,
  remembered,
  type Variable,
  variable,
} from '@botferry/core/adapter';
import { Problem } from '../powerfx/problem.ts';
import type { Resolved } from '../powerfx/read/reading.ts';
import { parseFormula, type Syntax } from '../powerfx/syntax.ts';
import {
  ANY,
  describeType,
  type FxType,
  isDynamic,
  isNumeric,
  isStructure,
  isTemporal,
  unite,
} from '../powerfx/types.ts';
import type { Topic } from './catalog.ts';
import { scalarType } from './data-types.ts';
import { type Reading, report, type Scope } from './reading.ts';
import { systemVariable } from './system.ts';

const isOpen = (type: FxType | undefined): boolean => !type || type.kind === 'any' || type.kind === 'blank';

export function typeOfVariable({ earlier, facts }: Reading, name: string): FxType {
  const type = isOpen(earlier.types.get(name)) ? facts.types.get(name) : earlier.types.get(name);
  return !type || type.kind === 'blank' ? ANY : type;
}

/** Its type is filled in when the reading ends. */
export function useVariable(reading: Reading, name: string, more: Partial<Variable>): Variable {
  return remembered(reading.variables, name, () => declare(name, { kind: 'unknown' }, more));
}

export function topicVariable(
  reading: Reading,
  { flow }: Topic,
  name: string,
  more: Partial<Variable>,
): Variable {
  return useVariable(reading, `${flow}.${name}`, { lifetime: 'call', flow, ...more });
}

function fits(held: FxType, added: FxType): boolean {
  if (isDynamic(held) || isDynamic(added)) return true;
  if (isStructure(held) || held.kind === 'choice') return unite(held, added) !== undefined;
  const isText = (type: FxType): boolean => type.kind === 'text' || type.kind === 'guid';
  return held.kind === added.kind || [isNumeric, isTemporal, isText].some((is) => is(held) && is(added));
}

/** Records that a variable holds values of this type. */
export function noteType(scope: Scope, name: string, type: FxType, node: DocumentNode): void {
  const { types } = scope.reading.facts;
  const held = types.get(name);
  if (!held || (isOpen(held) && type.kind !== 'blank')) types.set(name, type);
  else if (isOpen(type)) return;
  else if (fits(held, type)) types.set(name, (isStructure(held) && unite(held, type)) || held);
  else {
    const other = held.kind === type.kind ? ' of another type' : '';
    const message = `${name} holds ${describeType(held)}, and is given ${describeType(type)}${other} here.`;
    report(scope, 'error', 'two-types', node, message, 'Convert the value, or use a second variable.');
  }
}

/** A deployment's setting. Without its definition, the host supplies it. */
function environmentVariable(reading: Reading, name: string, at: Position): Resolved {
  const defined = reading.agent.environment.get(name);
  const type = scalarType(defined?.type ?? '');
  const text = defined?.value;
  const value =
    type.kind === 'boolean'
      ? /^(?:yes|true)$/i.test(text ?? '')
      : type.kind === 'text'
        ? text
        : parseJson(text ?? '');
  const initial = text === undefined ? {} : { initial: literal(value as Json) };
  const made = useVariable(reading, `Env.${name}`, { writers: ['host'], ...initial, at });
  reading.facts.types.set(made.name, type);
  return { value: variable(made.name), type, used: 2 };
}

function authorsVariable(scope: Scope, prefix: string, name: string, at: Position): Variable | undefined {
  if (prefix === 'Global') return useVariable(scope.reading, `Global.${name}`, { at });
  return prefix === 'Topic' && scope.topic
    ? topicVariable(scope.reading, scope.topic, name, { at })
    : undefined;
}

function noteUnknown(scope: Scope, found: Variable, spelt: string, node: DocumentNode): void {
  const { agent, earlier } = scope.reading;
  if (!agent.isWhole && !found.flow) {
    // The rest of the agent gives it its value.
    found.writers = ['host'];
    return;
  }
  const prefix = found.name.replace(/\..*/, '.');
  const others = [...earlier.types.keys()].flatMap((name) =>
    name.startsWith(prefix) ? name.slice(prefix.length) : [],
  );
  const remedy = didYouMean(found.name.slice(prefix.length), others) ?? 'Assign it, or correct the name.';
  report(scope, 'error', 'unknown-variable', node, `Nothing declares or assigns ${spelt}.`, remedy);
}

/** What a dotted name in a formula at `node` reads. */
export function resolveVariable(scope: Scope, path: string[], node: DocumentNode): Resolved | undefined {
  const { reading } = scope;
  const [prefix = '', name] = path;
  if (name === undefined) return undefined;
  const output = prefix === 'Topic' && name === 'Output' && own(scope.toolOutputs ?? {}, path[2] ?? '');
  if (output) return { value: member(given('result'), path[2] ?? '', 'optional'), type: output, used: 3 };
  if (prefix === 'System') return systemVariable(scope, path, node.at);
  if (prefix === 'Env') return environmentVariable(reading, name, node.at);
  const found = authorsVariable(scope, prefix, name, node.at);
  if (!found) return undefined;
  if (!reading.earlier.types.has(found.name)) noteUnknown(scope, found, `${prefix}.${name}`, node);
  const value = found.name === scope.candidate?.name ? copyOf(scope.candidate.value) : variable(found.name);
  return { value, type: typeOfVariable(reading, found.name), used: 2 };
}

function pathIn(syntax: Syntax): string[] {
  if (syntax.kind === 'name') return [syntax.name];
  return syntax.kind === 'dot' ? [...pathIn(syntax.object), syntax.name] : [''];
}

function pathOfPlace(text: string): string[] {
  try {
    return pathIn(parseFormula(text.replace(/^init:/, '')));
  } catch (problem) {
    if (problem instanceof Problem) return [];
    throw problem;
  }
}

export interface Place {
  /** The variable's name in the model. */
  name: string;
  type: FxType;
  /** A fresh expression each time. */
  target(): Expression;
}

/** The variable that a node stores a value of this type in. A bad name is reported, and gives nothing. */
export function placeOf(scope: Scope, node: DocumentNode, type: FxType): Place | undefined {
  const { reading } = scope;
  const path = pathOfPlace(node.text ?? '');
  const [prefix = '', name = '', ...keys] = path;
  const system = prefix === 'System' ? systemVariable(scope, path, node.at, type) : undefined;
  if (system?.value.kind === 'variable' && system.used === path.length) {
    const held = system.value.name;
    return { name: held, type: system.type, target: () => variable(held) };
  }
  const found = name === '' ? undefined : authorsVariable(scope, prefix, name, node.at);
  if (!found) {
    const isFixed = prefix === 'System' || prefix === 'Env';
    const message = isFixed ? `${node.text} cannot be set.` : 'This node names no variable to store in.';
    report(
      scope,
      'error',
      isFixed ? 'read-only-write' : 'bad-node',
      node,
      message,
      'Name a Topic or a Global variable.',
    );
    return undefined;
  }
  const whole = keys.reduceRight<FxType>(
    (inner, key) => ({ kind: 'record', fields: { [key]: inner }, open: true }),
    type,
  );
  noteType(scope, found.name, whole, node);
  reading.facts.stores.set(found.name, (reading.facts.stores.get(found.name) ?? 0) + 1);
  return {
    name: found.name,
    type: keys.length > 0 ? type : typeOfVariable(reading, found.name),
    target: () =>
      keys.reduce<Expression>((object, key) => member(object, key, 'optional'), variable(found.name)),
  };
}
