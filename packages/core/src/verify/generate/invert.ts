import { findBuiltIn } from '../../expression/builtins.ts';
import type { Value } from '../../expression/value.ts';
import { variable } from '../../model/build.ts';
import type { Expression } from '../../model/expression.ts';
import { mapOperands } from '../../model/walk-expression.ts';
import { FAILS, type Formula, type FormulaFinder } from './formula.ts';
import { soughtTexts } from './hints.ts';
import { around, blanks, type Wanted } from './wanted.ts';

/** One operator, cut loose from its operands. */
export interface Operation {
  operands: Expression[];
  /** The indexes of those that are not constant. */
  free: number[];
  /** Reads each operand as a variable named by its index. */
  formula: Formula | null;
  sought: string[];
}

const MAX_CANDIDATES = 40;

export function operationOf(node: Expression, formulaOf: FormulaFinder): Operation {
  const operands: Expression[] = [];
  const formula = formulaOf(mapOperands(node, (operand) => variable(String(operands.push(operand) - 1))));
  const free = operands.flatMap((operand, index) => (formulaOf(operand)?.reads.length === 0 ? [] : index));
  return { operands, free, formula, sought: node.kind === 'builtIn' ? soughtTexts(node) : [] };
}

/** A value for an operand that is free to be anything, so that the other one can be solved for. */
export function standIn(node: Expression, index: number): Value {
  const kind = node.kind === 'builtIn' ? findBuiltIn(node.name)?.parameters[index] : undefined;
  return kind === 'text' || node.kind === 'template' ? 'oak' : 7;
}

function inverses(target: number, other: number): number[] {
  const exact = [
    target - other,
    target + other,
    other - target,
    target * other,
    target / other,
    other / target,
  ];
  return exact.flatMap((value) =>
    Number.isInteger(value) ? value : [value, Math.floor(value), Math.ceil(value)],
  );
}

/** What the open operand has to be for the operator to give what is wanted, when the others have the given values. */
export function invert(
  node: Expression,
  { formula, sought }: Operation,
  open: number,
  values: Value[],
  wanted: Wanted,
): Wanted {
  const others = values.filter((_, index) => index !== open);
  const targets = wanted.candidates.filter((value) => typeof value === 'number');
  const texts = wanted.candidates.filter((value) => typeof value === 'string');
  let candidates: Value[];
  if (node.kind === 'arithmetic') {
    candidates = [...targets.flatMap((target) => inverses(target, Number(others[0]))), ...wanted.candidates];
  } else if (node.kind === 'negate') candidates = targets.map((target) => -target);
  else if (node.kind === 'truthy') candidates = [true, undefined, ...blanks()];
  else if (node.kind === 'order' || node.kind === 'equality') candidates = [...around(others[0]), undefined];
  else {
    const members = others.flatMap((other) => (Array.isArray(other) ? other : [other, [other]]));
    candidates = [
      ...sought,
      ...wanted.candidates,
      ...texts.map((text) => text.toLowerCase()),
      ...members,
      3,
      '4',
    ];
  }
  return {
    candidates: candidates.slice(0, MAX_CANDIDATES),
    sizes:
      node.kind === 'builtIn'
        ? (wanted.sizes ?? targets.filter((size) => Number.isInteger(size) && size >= 0))
        : wanted.sizes,
    accepts: (value) => {
      const result = formula
        ? formula.run((name) => (Number(name) === open ? value : values[Number(name)]))
        : value;
      return result !== FAILS && wanted.accepts(result);
    },
  };
}
