/**
 * What an operator does is learnt by running it on a few values of each kind.
 * So inference and the coercions cannot drift from the runtime, and no rule is spelt out twice.
 */
import { compileExpression } from '../expression/evaluate.ts';
import { BotError, isRecord, type Value } from '../expression/value.ts';
import { variable } from '../model/build.ts';
import type { Expression } from '../model/expression.ts';
import { oncePerText, remembered } from '../model/maps.ts';
import { RULES } from '../model/rules.ts';
import { mapOperands } from '../model/walk-expression.ts';
import { Kind, kindOf } from './shape.ts';

const SAMPLES: [number, Value[]][] = [
  [Kind.unset, [undefined]],
  [Kind.null, [null]],
  [Kind.false, [false]],
  [Kind.true, [true]],
  [Kind.zero, [0]],
  [Kind.emptyText, ['']],
  [Kind.emptyList, [[]]],
  [Kind.whole, [1, 2, -7, 10]],
  // Beside a whole number, 4.35 tells decimal arithmetic from binary under every operator.
  [Kind.fraction, [2.5, -0.5, 0.3, 0.1 + 0.2, 4.35]],
  [Kind.notFinite, [Number.NaN, Number.POSITIVE_INFINITY]],
  [Kind.digits, ['0', '1', '10', '2.5', '-7']],
  [Kind.words, ['a', 'true', 'false', '#', ' ', '1e1']],
  [Kind.date, ['2031-02-03', '2030-12-31']],
  [Kind.datetime, ['2031-02-03T04:05:06.000Z', '2031-02-03T04:05:06Z']],
  [Kind.time, ['04:05:06', '13:00:00']],
  [Kind.filledList, [[0], [1], ['a', 'b']]],
  [Kind.record, [{}, { a: 1 }]],
];

export const FAILS = Symbol('fails');
export type Outcome = Value | typeof FAILS;

/** The names under which a probe reads its operands. */
export const OPERANDS = ['a', 'b'] as const;

export function samplesOf(kinds: number): Value[] {
  return SAMPLES.flatMap(([kind, values]) => (kinds & kind ? values : []));
}

/** Runs an expression over the variables `a` and `b`. */
export function probe(expression: Expression): (a: Value, b?: Value) => Outcome {
  const run = compileExpression(expression);
  return (a, b) => {
    try {
      // Equal structures must not be the same object, as no two values of a running bot are.
      return run({ a, b: Array.isArray(b) ? [...b] : isRecord(b) ? { ...b } : b });
    } catch (error) {
      if (error instanceof BotError) return FAILS;
      throw error;
    }
  };
}

/** The operator alone, on the variables `a` and `b`. */
export function bareOperator(node: Expression): Expression {
  let index = 0;
  return mapOperands(node, () => variable(OPERANDS[index++] ?? 'b'));
}

const keyFor = oncePerText((kind) =>
  oncePerText((operator) => oncePerText((rule) => `${kind} ${operator} ${rule}`)),
);

/** Tells operators apart that behave differently. */
export function operatorKey(node: Expression): string {
  if (node.kind === 'convert') return `convert ${node.to.kind}`;
  if (node.kind === 'builtIn') return `builtIn ${node.name}`;
  return keyFor(node.kind)('operator' in node ? node.operator : '')('rule' in node ? String(node.rule) : '');
}

export interface Behaviour {
  kinds: number;
  fails: boolean;
  /** For each operand, its kinds that can lead to any result, to `true`, and to `false`. */
  succeeds: [number, number];
  whenTrue: [number, number];
  whenFalse: [number, number];
}

/** The samples show some of the results. The rest are like them. */
function generalize(node: Expression, seen: number, left: number, right: number): number {
  const exact = !(left & ~Kind.single) && !(right & ~Kind.single);
  if (exact) return seen;
  let kinds = seen;
  if (seen & Kind.boolean && left & ~Kind.single && right & ~Kind.single) kinds |= Kind.boolean;
  if (seen & Kind.finite && node.kind !== 'convert') kinds |= Kind.integer;
  const divides = node.kind === 'arithmetic' && (node.operator === '**' || node.operator === '/');
  if (seen & Kind.finite && divides && !RULES.arithmetic[node.rule].dividesWhole) kinds |= Kind.fraction;
  if (seen & Kind.finite && (left | right) & Kind.fraction && node.kind !== 'convert') kinds |= Kind.fraction;
  if (seen & Kind.filledText && node.kind === 'arithmetic') kinds |= Kind.filledText;
  return kinds;
}

type Cell = Pick<Behaviour, 'kinds' | 'fails'>;

interface Table {
  run: (a: Value, b?: Value) => Outcome;
  /** By the operands' kinds: one kind each, and any set of them. */
  cells: Map<number, Cell>;
  behaviours: Map<number, Behaviour>;
}
const tables = new Map<string, Table>();

const pairOf = (left: number, right: number): number => left * (Kind.any + 1) + right;

function tryOut(node: Expression, run: Table['run'], first: number, second: number): Cell {
  const seconds = samplesOf(second);
  let [seen, fails] = [0, false];
  for (const a of samplesOf(first)) {
    for (const b of seconds) {
      const outcome = run(a, b);
      if (outcome === FAILS) fails = true;
      else seen |= kindOf(outcome);
    }
  }
  return { kinds: generalize(node, seen, first, second), fails };
}

function observe(node: Expression, { run, cells }: Table, left: number, right: number): Behaviour {
  const found: Behaviour = { kinds: 0, fails: false, succeeds: [0, 0], whenTrue: [0, 0], whenFalse: [0, 0] };
  for (const [first] of SAMPLES) {
    for (const [second] of first & left ? SAMPLES : []) {
      if (!(second & right)) continue;
      const { kinds, fails } = remembered(cells, pairOf(first, second), () =>
        tryOut(node, run, first, second),
      );
      found.kinds |= kinds;
      found.fails ||= fails;
      const mark = (pair: [number, number], wanted: number): void => {
        if (!(kinds & wanted)) return;
        pair[0] |= first;
        pair[1] |= second;
      };
      mark(found.succeeds, Kind.any);
      mark(found.whenTrue, Kind.true);
      mark(found.whenFalse, Kind.false);
    }
  }
  return found;
}

/** What an operator with one or two operands does on operands of these kinds. */
export function behaviourOf(node: Expression, left: number, right: number = Kind.unset): Behaviour {
  const key = operatorKey(node);
  let table = tables.get(key);
  if (!table) {
    table = { run: probe(bareOperator(node)), cells: new Map(), behaviours: new Map() };
    tables.set(key, table);
  }
  const pair = pairOf(left, right);
  let behaviour = table.behaviours.get(pair);
  if (!behaviour) {
    behaviour = observe(node, table, left, right);
    table.behaviours.set(pair, behaviour);
  }
  return behaviour;
}
