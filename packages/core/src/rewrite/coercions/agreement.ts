import { FAILS, type Outcome, probe, samplesOf } from '../../analysis/samples.ts';
import { Kind } from '../../analysis/shape.ts';
import { isAbsent, type Value } from '../../expression/value.ts';
import type { Expression } from '../../model/expression.ts';

/** An operand's values. If it is `blurred`, the result may hold null where the source held unset, or the reverse. */
export interface Operand {
  kinds: number;
  blurred: boolean;
}

function sameOutcome(a: Outcome, b: Outcome): boolean {
  if (a === FAILS || b === FAILS) return a === b;
  if (typeof a === 'object' && typeof b === 'object') return JSON.stringify(a) === JSON.stringify(b);
  return a === b || Object.is(a, b);
}

function pairsOf({ kinds, blurred }: Operand): [source: Value, result: Value][] {
  return samplesOf(kinds).flatMap((value): [Value, Value][] =>
    blurred && isAbsent(value)
      ? [
          [value, null],
          [value, undefined],
        ]
      : [[value, value]],
  );
}

const NO_OPERAND: Operand = { kinds: Kind.unset, blurred: false };

/** The first candidate that does what `source` does on all such operands. Each is an expression over `a` and `b`. */
export function firstAgreeing(
  source: Expression,
  [left = NO_OPERAND, right = NO_OPERAND]: Operand[],
  candidates: Iterable<Expression>,
): Expression | undefined {
  const expected = probe(source);
  const cases = pairsOf(left).flatMap(([a, seenA]) =>
    pairsOf(right).map(([b, seenB]) => ({ outcome: expected(a, b), seenA, seenB }) as const),
  );
  for (const candidate of candidates) {
    const run = probe(candidate);
    if (cases.every(({ outcome, seenA, seenB }) => sameOutcome(outcome, run(seenA, seenB)))) return candidate;
  }
  return undefined;
}
