import {
  type Expression,
  evidentKind,
  isOnly,
  Kind,
  mapOwnExpressions,
  mayBe,
  pathOf,
  RULES,
  type Statement,
  someExpression,
  visitStatements,
} from '@botferry/core/adapter';
import { type Path, pathOfPlace, startsWith } from '../aliasing/shares.ts';
import { Level, type Output } from './code.ts';
import { print } from './expression.ts';
import type { Writer } from './lines.ts';

/* Writing below a variable makes its missing parents in the model. In JavaScript each needs a line, but only once. */

const keyOf = (path: Path): string => path.join('\0');

/** A number as the key makes a list, and any other key a record. */
function emptyFor(output: Output, key: Expression): string {
  const evident = evidentKind(key);
  if (evident) return evident === 'number' ? '[]' : '{}';
  const shape = output.shapeOf(key);
  if (!mayBe(shape, Kind.number)) return '{}';
  return isOnly(shape, Kind.number)
    ? '[]'
    : `typeof ${print(output, key, Level.unary)} === 'number' ? [] : {}`;
}

/** A key that ignores case is looked up, so it is printed as a computed one. */
const hasOtherKey = (place: Expression): boolean =>
  place.kind === 'member' &&
  (evidentKind(place.key) === 'number' || RULES.member[place.rule].ignoresCase || hasOtherKey(place.object));

/** The parents that writing to a place has to make, from the root down, each with its empty value. */
export function missingParents(writer: Writer, place: Expression): [Expression, string][] {
  if (place.kind !== 'member') return [];
  // A platform that makes parents does so along fixed names, and not through a computed key or an index.
  if (writer.output.dialect.createsParents && pathOf(place) && !hasOtherKey(place)) return [];
  // Below a missing parent this link fails, and a write that fails makes nothing.
  if (RULES.member[place.rule].needsParent) return [];
  const above = missingParents(writer, place.object);
  const exists = writer.present.has(keyOf(pathOfPlace(place.object)));
  return exists ? above : [...above, [place.object, emptyFor(writer.output, place.key)]];
}

/** Tests that no parent above the last is a scalar. It would ignore the write that makes the next, which would then be missing. */
export function scalarGuards(output: Output, place: Expression): string[] {
  const link = place.kind === 'member' ? place.object : undefined;
  if (link?.kind !== 'member' || RULES.member[link.rule].keys !== 'loose') return [];
  const own = `typeof (${print(output, link.object)} ?? {}) === 'object'`;
  return [...scalarGuards(output, link), ...(output.mayBeBelowScalar(link) ? [own] : [])];
}

export function notePresent(writer: Writer, place: Expression): void {
  const path = pathOfPlace(place);
  if (!path.includes('*')) writer.present.set(keyOf(path), path);
}

/** Forgets the parents that a statement, or one inside it, could take away. */
export function forgetParents({ present, output }: Writer, root: Statement): void {
  const forget = (prefix: Path): void => {
    for (const [key, path] of present) if (startsWith(path, prefix)) present.delete(key);
  };
  if (present.size === 0) return;
  visitStatements([root], (statement) => {
    if (statement.kind === 'each') forget([`l:${statement.item}`]);
    mapOwnExpressions(statement, (value, use) => {
      if (use === 'place' && statement.kind !== 'editList') forget(pathOfPlace(value));
      if (someExpression(value, ({ kind }) => kind === 'script')) present.clear();
      else if (someExpression(value, ({ kind }) => kind === 'apply'))
        for (const name of output.writtenBy(value)) forget([`v:${name}`]);
      return value;
    });
  });
}
