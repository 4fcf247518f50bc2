import { type BotFunction, Kind, type Printed, type Shape, type TypedProgram } from '@botferry/core/adapter';
import type { Signatures } from './parameters.ts';
import { supportMembers } from './support/members.ts';
import { createApexNamer } from './syntax.ts';
import { convert, joinTypes, NONE } from './types.ts';

export interface Code extends Printed {
  type: string;
  shape: Shape;
  /** What it was converted from, for a place that takes that as well. */
  raw?: Code;
  /** The same without its test for null, for a place where Apex fails on null by itself. */
  unchecked?: Code;
}

/** What printing finds out about a bot's code. It only grows, and the classes are printed again until it stays. */
export interface Findings {
  /** The type of each local and parameter, and of what each function returns. */
  types: Map<string, string>;
  /** Some value can be unset, and some test tells that from null. Only both together call for a marker. */
  makesUnset: boolean;
  tellsUnset: boolean;
  /** Whether a type grew after it was used. */
  grew: boolean;
}

/** What all the classes of one bot share. */
export interface Project {
  program: TypedProgram;
  signatures: Signatures;
  found: Findings;
  marksUnset: boolean;
  /** The class with the source's operators and functions. It holds only the members that are used. */
  support: Unit;
  /** The manual items that helpers call, by the names of their classes. */
  stubs: Map<string, BotFunction>;
}

export interface ApexClass {
  name: string;
  lines: string[];
  stub?: boolean;
}

/** One class in the making. */
export interface Unit {
  name: string;
  nameMethod(wish: string): string;
  /** The names of the model's functions that it has. */
  functions: Map<string, string>;
  methods: string[][];
  /** What could not be said in Apex, and fails there. */
  gaps: Set<string>;
}

/** One method in the making. */
export interface Method {
  project: Project;
  unit: Unit;
  nameLocal(wish: string): string;
  locals: Map<string, Pick<Code, 'text' | 'type'>>;
  /** The statements that run first. There are none in a part that is not always evaluated. */
  before?: string[];
  /** The exception of the nearest `catch`. */
  caught?: string;
}

export const ANYTHING: Shape = { kinds: Kind.any };

export function createUnit(name: string, taken: Iterable<string>): Unit {
  const nameMethod = createApexNamer([...taken, 'equals', 'hashCode', 'toString', 'clone']);
  return { name, nameMethod, functions: new Map(), methods: [], gaps: new Set() };
}

export function createMethod(project: Project, unit: Unit, taken: string[] = []): Method {
  const namer = createApexNamer([project.support.name, unit.name, 'UNSET', 'NUMERAL', 'SPACES', ...taken]);
  const nameLocal = (wish: string): string =>
    namer(wish.replace(/^[A-Z](?![A-Z])/, (first) => first.toLowerCase()));
  return { project, unit, nameLocal, locals: new Map() };
}

/** The type of a function's local or parameter, or without a name of its result, once that holds `type` too. */
export function typeHolding({ found }: Project, owner: string, name: string, type = NONE): string {
  const key = `${owner}\n${name}`;
  const before = found.types.get(key);
  const after = joinTypes(before ?? NONE, type);
  found.grew ||= before !== undefined && before !== after;
  found.types.set(key, after);
  return after;
}

export function useSupport({ project, unit }: Pick<Method, 'project' | 'unit'>, name: string): string {
  return unit === project.support ? name : `${project.support.name}.${name}`;
}

/** Calls a method of the support class. Arguments that are left out are null. */
export function callSupport(method: Method, name: string, ...args: Code[]): Code {
  const { type = 'Object', parameters = [] } = supportMembers().get(name) ?? {};
  const texts = parameters.map((wanted, index) =>
    args[index] ? convert(method, args[index], wanted).text : 'null',
  );
  return { text: `${useSupport(method, name)}(${texts.join(', ')})`, type, shape: ANYTHING };
}

/** Prints a part that is not always evaluated. */
export function lazily<T>(method: Method, print: () => T): T {
  const { before } = method;
  method.before = undefined;
  const printed = print();
  method.before = before;
  return printed;
}

/** The lines, after those that their expressions need first. */
export function withPreparation(method: Method, print: () => string[]): string[] {
  const [outer, before]: [string[] | undefined, string[]] = [method.before, []];
  method.before = before;
  const lines = print();
  method.before = outer;
  return [...before, ...lines];
}
