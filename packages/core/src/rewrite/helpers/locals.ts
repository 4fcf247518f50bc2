import { accessOf, onlyComputes, touchStatement } from '../../analysis/access.ts';
import { assign, variable } from '../../model/build.ts';
import { serving } from '../../model/build-statement.ts';
import type { Expression } from '../../model/expression.ts';
import type { Statement } from '../../model/statement.ts';
import { mapOperands } from '../../model/walk-expression.ts';
import { mapBlocks, mapOwnExpressions, mapStatements } from '../../model/walk-statement.ts';
import type { Pass, Workshop } from '../workshop.ts';
import { exposedReads } from './helper-function.ts';
import { mapFlowsAndInstructions } from './map-bodies.ts';

/** The locals whose values pass from one piece of code to another, or that anything but code uses. */
function escaping(root: Statement[], keepsAny: boolean): Set<string> {
  const names = new Set<string>();
  const visit = (block: Statement[]): Statement[] => {
    let run: Statement[] = [];
    const flush = (): void => {
      if (keepsAny) exposedReads(run, 'local', new Set(), names);
      else for (const name of [...accessOf(run).localReads, ...accessOf(run).localWrites]) names.add(name);
      run = [];
    };
    for (const node of block) {
      if (onlyComputes(node)) run.push(node);
      else {
        flush();
        touchStatement(node, { touch: ({ kind, path }) => kind === 'local' && names.add(path[0] ?? '') });
        mapBlocks(node, visit);
      }
    }
    flush();
    return block;
  };
  visit(root);
  return names;
}

function promote(root: Statement[], names: ReadonlySet<string>, shop: Workshop): Statement[] {
  const variables = new Map([...names].map((name) => [name, shop.introduce(name).name]));
  const change = (node: Expression, bound: string[]): Expression => {
    const name = node.kind === 'local' && !bound.includes(node.name) ? variables.get(node.name) : undefined;
    if (name !== undefined) return variable(name);
    return mapOperands(node, (operand) =>
      change(operand, node.kind === 'over' && operand === node.body ? [...bound, node.item] : bound),
    );
  };
  const [assigned, stale] = [new Set<string>(), new Set<string>()];
  exposedReads(root, 'local', assigned, stale);
  const resets = [...stale].flatMap((name): Statement[] => {
    const promoted = variables.get(name);
    return promoted === undefined ? [] : [{ kind: 'clear', implied: true, target: variable(promoted) }];
  });
  const changed = mapStatements(root, (node) => {
    const own = mapOwnExpressions(node, (expression) => change(expression, []));
    if (own.kind !== 'each') return own;
    const bound = [own.item, own.index].flatMap((name) => {
      const promoted = name === undefined ? undefined : variables.get(name);
      return promoted === undefined || name === undefined
        ? []
        : [assign(variable(promoted), { kind: 'local', name }, serving(own))];
    });
    return { ...own, body: [...bound, ...own.body] };
  });
  return [...resets, ...changed];
}

/** A local stays one only within a piece of code. Any other becomes a variable. */
export const promoteLocals: Pass = (bot, shop) => {
  const { functions } = shop.context.profile.compute;
  return mapFlowsAndInstructions(bot, (block) => {
    const names = escaping(block, functions !== 'inline');
    return names.size === 0 ? block : promote(block, names, shop);
  });
};
