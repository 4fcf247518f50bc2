import type { Expression, Lowering, Shape, Type } from '@botferry/core/adapter';
import { type Printed, precedence } from '@botferry/core/adapter';
import type { Path } from '../aliasing/shares.ts';
import type { PrintDialect } from '../dialect.ts';

export const { Level, infix } = precedence(
  {
    conditional: [],
    or: ['||'],
    and: ['&&'],
    equality: ['==', '!=', '===', '!=='],
    order: ['<', '<=', '>', '>='],
    sum: ['+', '-'],
    product: ['*', '/', '%'],
    power: ['**'],
    unary: [],
    call: [],
  },
  { power: ['call', 'power'] },
);

export type Code = Required<Printed>;

export const tight = (text: string): Code => ({ text, level: Level.call });

/** Stands for a line break that indentation must leave alone, such as one inside a template literal. */
export const KEPT_BREAK = '\0';

/** One self-contained piece of code while it is printed. */
export interface Output {
  dialect: PrintDialect;
  lowering: Lowering;
  restricted: boolean;
  /** Long expressions may be broken, as they are inside a body. */
  wraps: boolean;
  /** An `if` that only leaves takes one line, as it does in the functions that we bring in. */
  terse?: boolean;
  /** Characters of text literals that are written as escapes. */
  escapes: RegExp[];
  /** Whether the bot changes the object at a variable's path, or one inside it. */
  isChanged(path: Path): boolean;
  /** The variables that evaluating it may assign. */
  writtenBy(value: Expression): Iterable<string>;
  mayBeUnset(value: Expression): boolean;
  mayBeBelowScalar(place: Expression): boolean;
  /** The kinds of value that it can have. */
  shapeOf(value: Expression): Shape;
  mayFail(value: Expression): boolean;
  mayBeStructure(value: Expression): boolean;
  /** Whether a local or a function may not have the name. */
  isTaken(name: string): boolean;
  /** The printed name of a function, which the piece will then declare. */
  useFunction(name: string, args?: Expression[]): string;
  body: Body;
}

/** One function's body while it is printed. */
export interface Body {
  localName(name: string): string;
  /** A local that the model does not have. */
  freshLocal(wish: string): string;
  types: Map<string, Type | undefined>;
  /** The locals that hold their moment as a Date. */
  dates: Set<string>;
  /** Whether sharing the object at a local's path would show. */
  isChanged(path: Path): boolean;
  /** The name of the error in the nearest `catch`. */
  caught?: string;
}

export function typeOf(output: Output, value: Expression): Type | undefined {
  if (value.kind === 'coalesce') return typeOf(output, value.left);
  if (value.kind === 'over' && value.operation === 'filter') return typeOf(output, value.list);
  if (value.kind === 'list') return { kind: 'list', of: value.of };
  if (value.kind === 'builtIn' && /^(required|elements)$/.test(value.name) && value.args[0])
    return typeOf(output, value.args[0]);
  return value.kind === 'local' ? output.body.types.get(value.name) : output.dialect.typeOf?.(value);
}

/** Whether the value is one of the platform's own collections, as opposed to a JavaScript array. */
export function isCollection(output: Output, value: Expression): boolean {
  return !!output.dialect.collections && typeOf(output, value)?.of?.kind === 'record';
}
