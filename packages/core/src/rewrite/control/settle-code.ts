/** Code without the tests and stores of ours that the code before them makes idle. */
import { accessOf } from '../../analysis/access.ts';
import type { Bot } from '../../model/bot.ts';
import { literal, pathOf } from '../../model/build.ts';
import { absorbing, copyOf, IMPLIED } from '../../model/build-statement.ts';
import type { Expression } from '../../model/expression.ts';
import type { Json, Node } from '../../model/node.ts';
import { sameTree } from '../../model/same-tree.ts';
import type { Assign, Branch, If, Statement } from '../../model/statement.ts';
import { mapOperands, mapShared, withChanges } from '../../model/walk-expression.ts';
import { mapBlocks, mapOwnExpressions } from '../../model/walk-statement.ts';
import { asConstant } from '../expressions.ts';
import { originsWithin } from '../workshop.ts';
import { assuming, common, type Facts, NOTHING, outcomeOf, settled, withFact } from './known-values.ts';
import { hasKind, neverEnds } from './statements.ts';

export interface Settling {
  bot: Bot;
  /** Whether messages may change too, which they must not once their types are inferred. */
  takesTexts?: boolean;
  /** A variable that is also stored in where the code does not show it. */
  unsteady?: string;
  /** Whether the variable is the conversion's own, so that it can go once nothing reads it. */
  isOwn?(name: string): boolean;
  /** Whether a jump can lead to the step. */
  isEntered?(step: string): boolean;
  /** Whether the author's tests may go too, as they may in one of several copies. */
  takesAuthors?: boolean;
  /** Is told what has gone. */
  folded: Node[];
}

/** The author's code is not cut down by what the author's own stores and tests settle, since its maintainer may change those. */
function factsFor({ implied }: Node, facts: Facts, { takesAuthors }: Settling): Facts {
  return implied || takesAuthors ? facts : new Map([...facts].filter(([, { isAuthors }]) => !isAuthors));
}

function forgetting(facts: Facts, node: Statement, { bot }: Settling): Facts {
  if (facts.size === 0) return facts;
  const { writes } = accessOf([node], bot);
  return new Map([...facts].filter(([, { restsOn }]) => !restsOn.some((name) => writes.has(name))));
}

/** Reads each copy's original in its place. */
function original(node: Expression, facts: Facts): Expression {
  const held = node.kind === 'variable' ? facts.get(node.name)?.is : undefined;
  return held?.kind === 'variable' ? copyOf(held) : mapOperands(node, (part) => original(part, facts));
}

/** The list or record once the statement has added a constant to it, if that is all that it does. */
export function extended(
  held: Json | undefined,
  name: string | undefined,
  node: Statement,
): Json | undefined {
  if (node.kind !== 'set' && node.kind !== 'editList') return undefined;
  const [path = [], value] = [pathOf(node.target), node.value && asConstant(node.value)?.value];
  const [root, key, below] = path;
  if (root !== name || typeof held !== 'object' || held === null || value == null) return undefined;
  if (node.kind === 'editList')
    return node.operation === 'append' && key === undefined && Array.isArray(held)
      ? [...held, value]
      : undefined;
  const isNew =
    key !== undefined && !Object.keys(held).some((old) => old.toLowerCase() === key.toLowerCase());
  return isNew && below === undefined && !Array.isArray(held) && /^\p{L}/u.test(key)
    ? { ...held, [key]: value }
    : undefined;
}

function afterStore(node: Assign, facts: Facts, settling: Settling): [Statement[], Facts] {
  const { target, value } = node;
  if (target.kind !== 'variable') return [[node], forgetting(facts, node, settling)];
  const held = facts.get(target.name)?.is;
  if (node.implied && (sameTree(value, held) || sameTree(value, target))) {
    settling.folded.push(node);
    return [[], facts];
  }
  const left = forgetting(facts, node, settling);
  if (
    value.kind === 'variable' &&
    ![target.name, settling.unsteady].includes(value.name) &&
    !facts.has(value.name) &&
    settling.isOwn?.(target.name)
  )
    return [[node], withFact(left, target.name, value, [target.name, value.name], IMPLIED)];
  const known = value.kind === 'variable' ? facts.get(value.name)?.is : value;
  const isFixed = known?.kind === 'literal' && known.value !== undefined;
  const isPassed =
    isFixed && typeof known.value === 'boolean' && value.kind === 'variable' && settling.isOwn?.(value.name);
  return [
    [isPassed ? { ...node, value: copyOf(known) } : node],
    isFixed ? withFact(left, target.name, known, [target.name], node) : left,
  ];
}

/** The arms that are left of a choice, each with the facts within it, and then the facts where none holds. Nothing, if the last always does. It stops at `most` of them. */
export function openArms<T extends Node & { when: Expression }>(
  arms: T[],
  known: Facts,
  settling: Settling,
  most = arms.length,
): [{ arm: T; index: number; facts: Facts }[], Facts | undefined] {
  const open: { arm: T; index: number; facts: Facts }[] = [];
  let facts = known;
  for (const [index, arm] of arms.entries()) {
    if (open.length === most) break;
    const mayGo = arm.implied || settling.takesAuthors;
    const read = original(arm.when, facts);
    const usable = factsFor(arm, facts, settling);
    const [test, outcome] = [settled(read, usable), outcomeOf(read, usable)];
    if (mayGo && outcome !== undefined) settling.folded.push(arm);
    if (mayGo && outcome === false) continue;
    const when = outcome === undefined ? test : read;
    open.push({
      arm: withChanges<T>(arm, { when } as Partial<T>),
      index,
      facts: assuming(facts, when, true, arm),
    });
    if (mayGo && outcome) return [open, undefined];
    facts = assuming(facts, when, false, arm);
  }
  return [open, facts];
}

const afresh = (node: Statement, settling: Settling): [Statement[], Facts] => [
  [mapBlocks(node, (block) => settle(block, NOTHING, settling)[0])],
  NOTHING,
];

function afterChoice(node: If, known: Facts, settling: Settling): [Statement[], Facts] {
  const [open, rest] = openArms(node.branches, known, settling);
  const ends: Facts[] = [];
  const within = (block: Statement[], facts: Facts): Statement[] => {
    const [left, after] = settle(block, facts, settling);
    if (!neverEnds(left)) ends.push(after);
    return left;
  };
  const gone = [
    ...node.branches.flatMap(({ then }, at) => (open.some(({ index }) => index === at) ? [] : then)),
    ...((!rest && node.otherwise) || []),
  ];
  // A jump may lead into an arm that its test never does.
  if (hasKind(gone, 'step')) return afresh(node, settling);
  if (gone.length > 0) settling.folded.push({ origins: originsWithin(gone) });
  const arms = open.map(({ arm, facts }): Branch => withChanges(arm, { then: within(arm.then, facts) }));
  const otherwise = rest ? within(node.otherwise ?? [], rest) : (arms.pop()?.then ?? []);
  const facts = ends.length > 0 ? ends.reduce(common) : NOTHING;
  const [first, ...others] = otherwise;
  if (arms.length === 0) return [first ? [absorbing(first, [node]), ...others] : [], facts];
  const isSame = arms.length === node.branches.length;
  const branches = isSame ? mapShared(node.branches, () => arms.shift() as Branch) : arms;
  return [[withChanges(node, { branches, otherwise: first ? otherwise : undefined })], facts];
}

const STRAIGHT = new Set<Statement['kind']>(['set', 'editList', 'evaluate', 'say', 'prompt', 'call', 'fail']);

function past(given: Statement, facts: Facts, settling: Settling): [Statement[], Facts] {
  const { bot, takesTexts, isEntered } = settling;
  if (given.kind === 'step') {
    const [body, after] = settle(given.body, isEntered?.(given.name) === false ? facts : NOTHING, settling);
    return [[withChanges(given, { body })], after];
  }
  if (given.kind !== 'if' && !STRAIGHT.has(given.kind)) return afresh(given, settling);
  // A function that stores may do so in the middle of an expression.
  let stores = false;
  const node = mapOwnExpressions(given, (root, use) => {
    stores ||= use !== 'place' && accessOf(root, bot).writes.size > 0;
    const stays = use === 'place' || use === 'condition' || (use === 'text' && !takesTexts);
    return stays ? root : settled(original(root, facts), factsFor(given, facts, settling));
  });
  if (stores) return afresh(given, settling);
  if (node.kind === 'if') return afterChoice(node, facts, settling);
  const [name = ''] = ('target' in node && node.target && pathOf(node.target)) || [];
  const held = facts.get(name)?.is;
  const whole = held?.kind === 'literal' ? extended(held.value, name, node) : undefined;
  if (whole !== undefined)
    return [[node], withFact(forgetting(facts, node, settling), name, literal(whole), [name], node)];
  return node.kind === 'set'
    ? afterStore(node, facts, settling)
    : [[node], forgetting(facts, node, settling)];
}

/** Gives what is left of the code, and the facts after it. */
export function settle(code: Statement[], known: Facts, settling: Settling): [Statement[], Facts] {
  let facts = known;
  const left = code.flatMap((node) => {
    const [statements, after] = past(node, facts, settling);
    facts = after;
    return statements;
  });
  return [
    left.length === code.length && left.every((node, index) => node === code[index]) ? code : left,
    facts,
  ];
}
