/** Tells which operators of a result deserve a closer look: those that were edited, and those unlike any of the source's. */
import type { Path } from '../convert/correspondence.ts';
import type { Value } from '../expression/value.ts';
import type { Bot } from '../model/bot.ts';
import { pathOf } from '../model/build.ts';
import type { Expression } from '../model/expression.ts';
import { remembered } from '../model/maps.ts';
import type { Node } from '../model/node.ts';
import { visitExpression } from '../model/walk-expression.ts';
import { visitBotExpressions, visitBotStatements } from '../model/walk-statement.ts';
import { operandsOf } from '../rewrite/expressions.ts';
import type { Suspect } from './generate/goals.ts';

/** A conversion writes the same few forms again and again. A fault in one shows in its first places as well as in any. */
const PLACES_OF_A_FORM = 3;

function traitOf(node: Expression, place: Path | undefined): Value {
  if (node.kind === 'builtIn') return `${node.name}()`;
  if (node.kind === 'arithmetic' && node.operator !== '+') return `${node.operator}()`;
  if (node.kind === 'order' && pathOf(node.left) && node.right.kind === 'literal')
    return `${place ?? ''} ${node.operator[0]} ${node.right.value}`;
  return node.kind === 'literal' && typeof node.value !== 'object' ? node.value : undefined;
}

const limitedBy = (node: Expression): Path | undefined =>
  node.kind === 'order' ? pathOf(node.left) : undefined;

/** The constants, operators and built-ins in a bot's logic, and each limit, with and without the variable that it is for. */
export function traitsOf(bot: Bot): Set<Value> {
  const traits = new Set<Value>();
  visitBotExpressions(bot, (root) =>
    visitExpression(root, (node) => traits.add(traitOf(node, undefined)).add(traitOf(node, limitedBy(node)))),
  );
  return traits;
}

/** The texts that a bot both stores and tests for, such as the names of its steps. They do not come from outside. */
export function tokensOf(bot: Bot): Value[] {
  const [stored, tested] = [new Set<Value>(), new Set<Value>()];
  const textOf = (node: Expression): Value =>
    node.kind === 'literal' && typeof node.value === 'string' && node.value;
  visitBotStatements(bot, (node) => node.kind === 'set' && stored.add(textOf(node.value)));
  visitBotExpressions(bot, (root) =>
    visitExpression(root, (node) => node.kind === 'equality' && tested.add(textOf(node.right))),
  );
  return [...stored].filter((text) => text && tested.has(text));
}

/** Tests of what kind a value is are how a conversion keeps to the source's rules. */
const asksKind = (node: Expression): boolean =>
  node.kind === 'builtIn' && /^(typeOf|is[A-Z]\w+)$/.test(node.name);

/** An operator is suspect if it was edited, or if it or a constant that it takes is nowhere in the source. */
export function suspecting(
  ofSource: Set<Value>,
  edited: Set<Node>,
  inSource?: (path: Path) => Path | undefined,
): Suspect {
  const traitIn = (node: Expression): Value => {
    const place = limitedBy(node);
    return traitOf(node, place && inSource?.(place));
  };
  const isForeign = (node: Expression): boolean => Boolean(traitIn(node)) && !ofSource.has(traitIn(node));
  const formOf = (node: Expression, depth: number): string =>
    `${traitIn(node) ?? node.kind}(${depth > 0 ? operandsOf(node).map((operand) => formOf(operand, depth - 1)) : ''})`;
  const places = new Map<string, Set<Expression>>();
  return (node, owner) => {
    if (edited.has(owner) || node.kind === 'member' || node.kind === 'literal') return edited.has(owner);
    const operands = operandsOf(node);
    if ([node, ...operands].some(asksKind)) return false;
    if (![node, ...operands.filter(({ kind }) => kind === 'literal')].some(isForeign)) return false;
    const first = remembered(places, formOf(node, 2), () => new Set<Expression>());
    return first.size < PLACES_OF_A_FORM ? Boolean(first.add(node)) : first.has(node);
  };
}
