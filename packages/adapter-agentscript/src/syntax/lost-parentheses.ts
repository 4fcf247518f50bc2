import { Level, levelOf } from './parse-term.ts';
import { subterms, type Term } from './tree.ts';

export function levelOfTerm(term: Term): number {
  switch (term.kind) {
    case 'conditional':
      return Level.conditional;
    case 'binary':
      return levelOf(term.operator);
    case 'unary':
      return term.operator === 'not' ? Level.not : Level.sign;
    default:
      return Level.atom;
  }
}

export function ungroup(term: Term): Term {
  return term.kind === 'group' ? ungroup(term.inner) : term;
}

/**
 * The parenthesised operand of `term` that Salesforce's compiler 2.41.1 gets wrong, if any. It keeps parentheses
 * only round an operand of `and`, `or`, `+` or `-`, and round the right one alone if both have them.
 * Round an operand of a comparison it drops one of the pair.
 */
export function lostParentheses(term: Term): Term | undefined {
  const needed = (operand: Term, level: number): Term | undefined =>
    operand.kind === 'group' && levelOfTerm(ungroup(operand)) < level ? operand : undefined;
  switch (term.kind) {
    case 'binary':
      if (levelOf(term.operator) === Level.comparison)
        return subterms(term).find((side) => side.kind === 'group');
      return term.right.kind === 'group' ? needed(term.left, levelOf(term.operator)) : undefined;
    case 'unary':
      return needed(term.operand, levelOfTerm(term));
    case 'conditional':
      return needed(term.then, Level.or) ?? needed(term.test, Level.or);
    case 'member':
    case 'index':
    case 'slice':
      return needed(term.object, Level.atom);
    default:
      return undefined;
  }
}
