/** Where each variable may hold a value, and where that may still be read. */
import type { Bot, Variable } from '../model/bot.ts';
import type { Expression } from '../model/expression.ts';
import { addTo, remembered } from '../model/maps.ts';
import type { Statement } from '../model/statement.ts';
import { mapBlocks, mapOwnExpressions, mapStatements } from '../model/walk-statement.ts';
import { accessOf } from './access.ts';
import { IDLE, OPENING, type Point, pointsOf, spread } from './points.ts';

export const wholeVariable = (target: Expression | undefined): string | undefined =>
  target?.kind === 'variable' ? target.name : undefined;

/** The variable that the statement replaces whole. */
export const storedBy = (node: Statement): string | undefined =>
  node.kind === 'set' || node.kind === 'clear' ? wholeVariable(node.target) : undefined;

export const empties = (node: Statement): boolean =>
  node.kind === 'clear' || (node.kind === 'set' && node.value.kind === 'literal' && node.value.value == null);

export interface Values {
  /** Whether any statement gives the variable a value. */
  isSet(name: string): boolean;
  /** Whether the variable may hold something when the statement is reached. */
  mayHold(name: string, node: Statement): boolean;
  /** Whether something may read what the variable holds after the statement. */
  mayRead(name: string, node: Statement): boolean;
}

/** Follows each variable's value through the bot, when first asked for it. */
function valuesIn(bot: Bot): Values {
  const points = pointsOf(bot);
  const [readers, fillers] = [new Map<string, Point[]>(), new Map<string, Point[]>()];
  for (const node of points.statements) {
    mapOwnExpressions(node, (root, use) => {
      const { reads } = accessOf(root, bot);
      const changes = node.kind === 'editList' || (node.kind === 'ask' && root === node.failures);
      if (use !== 'place' || root.kind !== 'variable' || changes)
        for (const name of reads) addTo(readers, name, node);
      if (use === 'place' && !empties(node))
        for (const name of reads) addTo(fillers, name, points.answers.get(node) ?? node);
      return root;
    });
  }
  const tests = bot.flows.flatMap(({ triggers }) =>
    triggers.flatMap(({ condition }) => condition?.when ?? []),
  );
  for (const part of [bot.instructions ?? [], ...tests])
    for (const name of accessOf(part, bot).reads) addTo(readers, name, IDLE);

  const variables = new Map(bot.variables.map((node) => [node.name, node]));
  const computedFrom = new Set(
    bot.variables
      .flatMap(({ computed, fallback }) => [computed ?? [], fallback ?? []])
      .flatMap((code) => [...accessOf(code, bot).reads]),
  );
  const isOpen = ({ name, writers, role, builtIn }: Variable): boolean =>
    !!role || !!builtIn || computedFrom.has(name) || writers.some((writer) => writer !== 'bot');
  const replaces = ({ name, lifetime }: Variable, point: Point): boolean => {
    if (typeof point === 'string') return point === OPENING && lifetime !== 'user';
    if ('kind' in point) return storedBy(point) === name;
    return point.stores.kind === 'ask' && wholeVariable(point.stores.target) === name;
  };
  const follow = (
    direction: 'after' | 'before',
    startsOf: (node: Variable) => Point[],
  ): Values['mayHold'] => {
    const known = new Map<string, (statement: Statement) => boolean>();
    return (name, node) => {
      const held = variables.get(name);
      if (!held || isOpen(held)) return true;
      const stops = (point: Point): boolean => replaces(held, point);
      return remembered(known, name, () => spread(points, direction, startsOf(held), stops, !!held.flow))(
        node,
      );
    };
  };
  return {
    isSet: (name) => fillers.has(name),
    mayHold: follow('after', ({ name, initial, lifetime }) => [
      ...(fillers.get(name) ?? []),
      ...(initial || lifetime === 'user' ? [IDLE, OPENING] : []),
    ]),
    mayRead: follow('before', ({ name }) => readers.get(name) ?? []),
  };
}

/** Changes each statement by what is known where it stands. */
export function mapKnowing(
  given: Bot,
  change: (node: Statement, values: Values) => Statement | Statement[],
): Bot {
  const flows = given.flows.map((flow) => ({
    ...flow,
    body: mapStatements(flow.body, (node) => ({ ...node })),
  }));
  const values = valuesIn({ ...given, flows });
  // A question blanks its variable by itself when the attempts run out, which takes no step.
  const isFree = (node: Statement, [only, more]: Statement[]): boolean =>
    node.kind === 'ask' && !!only && !more && empties(only) && storedBy(only) === wholeVariable(node.target);
  const visit = (block: Statement[]): Statement[] =>
    block
      .flatMap((node) => change(node, values))
      .map((node) => mapBlocks(node, (inner) => (isFree(node, inner) ? inner : visit(inner))));
  return { ...given, flows: flows.map((flow) => ({ ...flow, body: visit(flow.body) })) };
}
