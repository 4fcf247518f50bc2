import type { RewriteContext } from '../convert/context.ts';
import type { Action, Bot, BotFunction, Variable } from '../model/bot.ts';
import { declare, originsOf, variable } from '../model/build.ts';
import type { Expression, VariableRead } from '../model/expression.ts';
import { entriesOf } from '../model/items.ts';
import type { Node, Type } from '../model/node.ts';
import type { If, Statement } from '../model/statement.ts';
import { type NativeForms, nativeForms } from './native-forms.ts';

/** What a rewrite adds to a bot while it walks through it. */
export interface Draft {
  context: RewriteContext;
  forms: NativeForms;
  variables: Variable[];
  functions: BotFunction[];
  actions: Action[];
  /** The ids of items that need nothing in the result. */
  folded: string[];
  shared: Map<string, string>;
}

export function openDraft(context: RewriteContext): Draft {
  const forms = nativeForms(context.profile);
  return { context, forms, variables: [], functions: [], actions: [], folded: [], shared: new Map() };
}

/** Gives the same bot if nothing was added, so that what was inferred about it stays of use. */
export function closeDraft(bot: Bot, { variables, functions, actions, folded }: Draft): Bot {
  if (variables.length + functions.length + actions.length + folded.length === 0) return bot;
  return {
    ...bot,
    origins: [...(bot.origins ?? []), ...folded],
    variables: [...bot.variables, ...variables],
    functions: [...bot.functions, ...functions],
    actions: [...bot.actions, ...actions],
  };
}

/** Declares a variable of the conversion's own. Left unknown, its type is inferred later. */
export function introduce(
  draft: Draft,
  wish: string,
  type: Type = { kind: 'unknown' },
  more: Partial<Variable> = {},
): VariableRead {
  const name = draft.context.freshVariable(wish.replaceAll('.', '_'));
  draft.variables.push(declare(name, type, { implied: true, ...more }));
  return variable(name);
}

/** Like `introduce`, but all who ask with one key get one variable. */
export function introduceOnce(
  draft: Draft,
  key: string,
  wish: string,
  type?: Type,
  more?: Partial<Variable>,
): VariableRead {
  const name = draft.shared.get(key) ?? introduce(draft, wish, type, more).name;
  draft.shared.set(key, name);
  return variable(name);
}

/** The ids of the items that these statements are, hold or stand for. */
export function originsWithin(block: Statement[]): string[] {
  const shell = { variables: [], records: [], actions: [], functions: [], flows: [], instructions: block };
  return entriesOf(shell as unknown as Bot).flatMap(({ node }) => originsOf(node));
}

/** Records that these statements are gone because they make no difference. */
export function foldAway(draft: Draft, block: Statement[]): Statement[] {
  for (const id of originsWithin(block)) draft.folded.push(id);
  return [];
}

/** The bookkeeping for scaffolding that serves `node`. */
export const serving = (node: Node): Node => ({ implied: true, at: node.at, origins: originsOf(node) });

export function when(test: Expression, then: Statement[], otherwise: Statement[] = [], node: Node = {}): If {
  const branches = [{ implied: true, at: node.at, origins: node.origins, when: test, then }];
  return {
    implied: true,
    at: node.at,
    kind: 'if',
    branches,
    otherwise: otherwise.length > 0 ? otherwise : undefined,
  };
}

/** Hands out names that are not taken, whatever their case. */
export function namer(taken: Iterable<string>): (wish: string) => string {
  const used = new Set([...taken].map((name) => name.toLowerCase()));
  const counts = new Map<string, number>();
  return (wish) => {
    let [name, count] = [wish, counts.get(wish) ?? 1];
    while (used.has(name.toLowerCase())) name = `${wish}_${++count}`;
    counts.set(wish, count);
    used.add(name.toLowerCase());
    return name;
  };
}

/** Inference knows nodes by identity, so a tree that stands in two places is copied. */
export const copyOf = <T extends Expression | Statement | Statement[]>(tree: T): T => structuredClone(tree);
