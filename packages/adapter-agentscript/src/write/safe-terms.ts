/**
 * Builds terms that mean the same to Salesforce's compiler as to Python. Where the compiler would lose a pair
 * of parentheses (see `lostParentheses`), the term is reworded so that it does not need them.
 */
import { levelOfTerm, ungroup } from '../syntax/lost-parentheses.ts';
import { Level, levelOf } from '../syntax/parse-term.ts';
import { printTerm } from '../syntax/print-term.ts';
import { type BinaryOperator, type ComparisonOperator, isComparison, type Term } from '../syntax/tree.ts';
import { PYTHON_WORDS } from '../vocabulary.ts';

const NOWHERE = { line: 0, column: 0 };

/** Rewording repeats operands, which nesting could multiply without end. */
const MAX_REPEATED_LENGTH = 4000;

/** Thrown for an expression that has no safe form, and caught where the whole expression is printed. */
export class Unprintable {
  readonly reason: string;

  constructor(reason: string) {
    this.reason = reason;
  }
}

export function constant(value: string | number | boolean | null): Term {
  return { ...NOWHERE, kind: 'literal', value };
}

/** The compiler rewrites `@variables.` even inside quotes, so the text is split there. */
export function text(value: string): Term {
  return value
    .split(/(?<=@)(?=variables\.)/)
    .map(constant)
    .reduce((left, right) => plain('+', left, right));
}

export function reference(namespace: string, name: string): Term {
  return { ...NOWHERE, kind: 'reference', namespace, name };
}

export function word(name: string): Term {
  return { ...NOWHERE, kind: 'word', name };
}

export function call(name: string, args: Term[]): Term {
  return { ...NOWHERE, kind: 'call', callee: word(name), args };
}

/** Compiles, and fails when it runs: None has no keys. The key tells the reader why. */
export function loudFailure(message: Term): Term {
  return { ...NOWHERE, kind: 'index', object: constant(null), index: message };
}

function plain(operator: BinaryOperator, left: Term, right: Term): Term {
  return { ...NOWHERE, kind: 'binary', operator, left, right };
}

function within(level: number, term: Term): Term {
  return levelOfTerm(term) < level ? { ...NOWHERE, kind: 'group', inner: term } : term;
}

function isConstant(term: Term, value: boolean): boolean {
  return term.kind === 'literal' && term.value === value;
}

/** The type of a term's value, if its form alone shows it. */
function evidentType(grouped: Term): string | undefined {
  const term = ungroup(grouped);
  const shared = (one: Term, other: Term): string | undefined => {
    const type = evidentType(other);
    return type !== undefined && type === evidentType(one) ? type : undefined;
  };
  if (term.kind === 'literal') return typeof term.value;
  if (term.kind === 'unary') return term.operator === 'not' ? 'boolean' : 'number';
  if (term.kind === 'conditional') return shared(term.then, term.otherwise);
  if (term.kind !== 'binary') return undefined;
  if (isComparison(term.operator)) return 'boolean';
  if (term.operator === 'and' || term.operator === 'or') return shared(term.left, term.right);
  const type = term.operator === '+' ? (evidentType(term.right) ?? evidentType(term.left)) : 'number';
  return type === 'boolean' ? 'number' : type;
}

function bounded(term: Term): Term {
  if (printTerm(term).length > MAX_REPEATED_LENGTH)
    throw new Unprintable('The expression nests too many choices.');
  return term;
}

/** `f(a if c else b)` as `f(a) if c else f(b)`, and likewise for `and`, `or` and booleans. */
function distribute(term: Term, apply: (operand: Term) => Term): Term {
  const both = (test: Term, then: Term, otherwise: Term): Term =>
    bounded(choice(test, apply(ungroup(then)), apply(ungroup(otherwise))));
  if (term.kind === 'conditional') return both(term.test, term.then, term.otherwise);
  if (evidentType(term) === 'boolean') return both(term, constant(true), constant(false));
  if (term.kind === 'binary' && term.operator === 'or')
    return both(ungroup(term.left), term.left, term.right);
  if (term.kind === 'binary' && term.operator === 'and')
    return both(ungroup(term.left), term.right, term.left);
  throw new Unprintable('Agent Script cannot take a part of a sum.');
}

export function logical(operator: 'and' | 'or', left: Term, right: Term): Term {
  if (right.kind === 'binary' && right.operator === operator) {
    return logical(operator, logical(operator, left, ungroup(right.left)), ungroup(right.right));
  }
  const level = levelOf(operator);
  const [first, second] = [within(level, left), within(level + 1, right)];
  if (first.kind !== 'group' || second.kind !== 'group') return plain(operator, first, second);
  return plain(operator, plain(operator, first, constant(operator === 'and')), second);
}

/** `type` is what both operands are known to be. */
export function sum(operator: '+' | '-', left: Term, right: Term, type?: 'string'): Term {
  if (type && right.kind === 'binary' && right.operator === '+') {
    return sum('+', sum('+', left, ungroup(right.left), type), ungroup(right.right), type);
  }
  const [first, second] = [within(Level.sum, left), within(Level.sum + 1, right)];
  if (first.kind !== 'group' || second.kind !== 'group') return plain(operator, first, second);
  const known = operator === '-' ? 'number' : (type ?? evidentType(left) ?? evidentType(right));
  if (known === undefined || known === 'object')
    return distribute(left, (operand) => sum(operator, operand, right));
  return plain(operator, plain('+', constant(known === 'string' ? '' : 0), first), second);
}

export function negative(term: Term): Term {
  if (levelOfTerm(term) < Level.sign) return sum('-', constant(0), term);
  return { ...NOWHERE, kind: 'unary', operator: '-', operand: term };
}

export function comparison(operator: ComparisonOperator, left: Term, right: Term): Term {
  if (levelOfTerm(left) < Level.sum)
    return distribute(left, (side) => settled(comparison(operator, side, right)));
  if (levelOfTerm(right) < Level.sum)
    return distribute(right, (side) => settled(comparison(operator, left, side)));
  const withNone = right.kind === 'literal' && right.value === null;
  return plain(withNone ? identity(operator) : operator, left, right);
}

export function identity(operator: ComparisonOperator): ComparisonOperator {
  return operator === '==' ? 'is' : operator === '!=' ? 'is not' : operator;
}

/** Works out a comparison of two constants, which distributing leaves behind. */
function settled(term: Term): Term {
  if (term.kind !== 'binary' || term.left.kind !== 'literal' || term.right.kind !== 'literal') return term;
  const [left, right] = [term.left.value, term.right.value];
  if (typeof left !== typeof right && left !== null && right !== null) return term;
  if (term.operator === '==' || term.operator === 'is') return constant(left === right);
  if (term.operator === '!=' || term.operator === 'is not') return constant(left !== right);
  if (typeof left !== 'number' || typeof right !== 'number' || !isComparison(term.operator)) return term;
  return constant(
    { '<': left < right, '<=': left <= right, '>': left > right, '>=': left >= right }[term.operator],
  );
}

const OPPOSITE = new Map<BinaryOperator, BinaryOperator>([
  ['==', '!='],
  ['!=', '=='],
  ['is', 'is not'],
  ['is not', 'is'],
]);

export function negation(grouped: Term): Term {
  const term = ungroup(grouped);
  if (term.kind === 'literal') return constant(!term.value);
  if (term.kind === 'conditional') return choice(term.test, negation(term.then), negation(term.otherwise));
  if (term.kind === 'unary' && term.operator === 'not' && evidentType(term.operand) === 'boolean')
    return term.operand;
  if (term.kind === 'binary') {
    if (term.operator === 'and' || term.operator === 'or') {
      return logical(term.operator === 'and' ? 'or' : 'and', negation(term.left), negation(term.right));
    }
    const opposite = OPPOSITE.get(term.operator);
    if (opposite) return plain(opposite, term.left, term.right);
  }
  return { ...NOWHERE, kind: 'unary', operator: 'not', operand: term };
}

export function choice(test: Term, then: Term, otherwise: Term): Term {
  const simpler = evidentType(test) === 'boolean' ? asLogic(test, then, otherwise) : undefined;
  if (simpler) return simpler;
  if (then.kind === 'conditional') {
    if (otherwise.kind !== 'conditional') return choice(negation(test), otherwise, then);
    return bounded(
      choice(logical('and', test, then.test), then.then, choice(test, then.otherwise, otherwise)),
    );
  }
  if (otherwise.kind === 'conditional' && printTerm(then) === printTerm(otherwise.then)) {
    return choice(logical('or', test, otherwise.test), then, otherwise.otherwise);
  }
  // `True and x` is `x`, in parentheses that the compiler keeps.
  const kept = test.kind === 'conditional' ? logical('and', constant(true), test) : test;
  return { ...NOWHERE, kind: 'conditional', test: kept, then, otherwise };
}

function asLogic(test: Term, then: Term, otherwise: Term): Term | undefined {
  if (isConstant(then, true)) return isConstant(otherwise, false) ? test : logical('or', test, otherwise);
  if (isConstant(then, false)) {
    return isConstant(otherwise, true) ? negation(test) : logical('and', negation(test), otherwise);
  }
  if (isConstant(otherwise, false)) return logical('and', test, then);
  return isConstant(otherwise, true) ? logical('or', negation(test), then) : undefined;
}

export function part(object: Term, key: Term): Term {
  if (levelOfTerm(object) < Level.atom) return distribute(object, (operand) => part(operand, key));
  const name = key.kind === 'literal' && typeof key.value === 'string' ? key.value : '';
  // The compiler turns `.length` into `len(…)`.
  const dotted =
    object.kind !== 'literal' &&
    name !== 'length' &&
    /^[A-Za-z]\w*$/.test(name) &&
    !PYTHON_WORDS.includes(name);
  return dotted
    ? { ...NOWHERE, kind: 'member', object, name }
    : { ...NOWHERE, kind: 'index', object, index: key };
}
