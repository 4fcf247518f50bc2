/** An answer that code only copies, or only holds against its choices, goes straight into its target. */

import { accessOf, usesOf } from '../../../analysis/access.ts';
import type { Bot } from '../../../model/bot.ts';
import { literal, variable } from '../../../model/build.ts';
import { absorbing, setTo } from '../../../model/build-statement.ts';
import { groupBy } from '../../../model/maps.ts';
import type { Node, Type } from '../../../model/node.ts';
import { sameTree } from '../../../model/same-tree.ts';
import type { Assign, Statement } from '../../../model/statement.ts';
import { mapExpression } from '../../../model/walk-expression.ts';
import { visitStatements } from '../../../model/walk-statement.ts';
import { isHarmless } from '../../expressions.ts';
import type { Workshop } from '../../workshop.ts';
import { reversed } from '../prepare/flow-graph.ts';
import { type Arm, type Block, successors } from '../shape/graph.ts';
import { converseOf, type TurnGraph } from '../shape/turn-graph.ts';
import { listens, talks } from './answers.ts';
import { targetOf } from './liveness.ts';

/** The steps to which a question leads what is no answer. None of them reads it. */
const REFUSAL = /_(unclear|ask|wait)(_\d+)?$/;

const fits = ({ kind }: Type, target: Type): boolean =>
  kind === target.kind || (kind === 'integer' && target.kind === 'number');

/** Whether the one block leads to the other only if the variable holds nothing true. */
function isUntrueOn({ exit }: Block, to: Block, name: string): boolean {
  const ways = exit.kind === 'branch' && exit.to !== to ? exit.arms.filter((arm) => arm.to === to) : [];
  const denies = ({ condition: { when } }: Arm): boolean =>
    when.kind === 'not' && when.value.kind === 'truthy' && sameTree(when.value.value, variable(name));
  return ways.length > 0 && ways.every(denies);
}

/** `isNeverBlank` says that the variable holds something true unless it is empty. */
type Emptiness = (question: Block, name: string, isNeverBlank: boolean) => boolean;

/** Gives a test of whether a variable is certainly empty when a question's answer comes. */
function emptiness({ blocks, start, opening, waits }: TurnGraph): Emptiness {
  const before = reversed(blocks, successors);
  const waiting = groupBy(waits.keys(), (block) => waits.get(block)?.origin);
  return (question, name, isNeverBlank) => {
    const empties = (node: Statement): boolean =>
      node.kind === 'set' && targetOf(node) === name && sameTree(node.value, literal(null));
    /** Whether every way back meets a statement that empties it, or else `end`, before any other store. */
    const staysEmpty = (from: Block[], end: Block): boolean => {
      const seen = new Set(from);
      for (const block of seen) {
        const last = block.code.findLast(
          (node) => !opening.includes(node) && accessOf([node]).writes.has(name),
        );
        if (last ? !empties(last) : talks(block) || (block === start && end !== start)) return false;
        if (!last && block !== end)
          for (const way of before(block)) if (!isNeverBlank || !isUntrueOn(way, block, name)) seen.add(way);
      }
      return true;
    };
    const origin = converseOf(question)?.origins?.[0];
    const own = origin === undefined ? undefined : waiting.get(origin);
    return !!own && staysEmpty([question], start) && staysEmpty(own, question);
  };
}

export function storeDirectly(bot: Bot, graph: TurnGraph, { control }: Workshop): void {
  const { blocks } = graph;
  const questions = blocks.filter(listens);
  if (questions.length === 0) return;
  const [uses, before, isEmpty] = [usesOf(bot), reversed(blocks, successors), emptiness(graph)];
  const variables = new Map(bot.variables.map((node) => [node.name, node]));
  const store = bot.actions.find(({ remembers }) => remembers)?.name;
  const loads = new Set<Node>();
  visitStatements(graph.opening, (node) => {
    if (node.kind === 'call' && node.action === store) for (const load of node.then) loads.add(load);
  });
  const isEmptying = (node: Node): boolean => sameTree((node as Assign).value, literal(null));
  for (const question of questions) {
    const edge = question.exit.kind === 'converse' ? question.exit.tools[0] : undefined;
    const [parameter] = edge?.tool.parameters ?? [];
    if (!edge || parameter?.into === undefined || before(edge.to).length !== 1) continue;
    const { into: holder, type } = parameter;
    const { code, exit } = edge.to;
    const [check, more] = code.length === 0 && exit.kind === 'branch' ? exit.arms : [];
    const isChoice =
      type.kind === 'text' && check?.condition.implied && !more && isHarmless(check.condition.when);
    const storing = isChoice && exit.kind === 'branch' ? exit.to : edge.to;
    const [copy, ...rest] = storing.code;
    const target = copy && variables.get(targetOf(copy) ?? '');
    if (copy?.kind !== 'set' || !target || !sameTree(copy.value, variable(holder))) continue;
    if (!fits(type, target.type) || before(storing).length !== 1) continue;
    const { reads = [], writes = [] } = uses.get(holder) ?? {};
    const isOwn = reads.length === 1 && writes.length === 1 && type.kind !== 'boolean';
    // A shared holder is emptied with each message, so that no old answer is taken for a new one.
    // What the store of a user's values gives back was stored by the bot.
    const holdsChoices = (): boolean =>
      !target.initial &&
      !!uses
        .get(target.name)
        ?.writes.every(({ node }) => node === copy || isEmptying(node) || loads.has(node));
    const isFree = (): boolean =>
      control.style === 'turns' &&
      !target.bound &&
      !target.writers.includes('host') &&
      !(
        isChoice &&
        (accessOf(check.condition.when).reads.has(target.name) || !REFUSAL.test(check.to.step?.name ?? ''))
      ) &&
      isEmpty(question, target.name, !!isChoice && holdsChoices());
    if (!isOwn && !isFree()) continue;

    const parameters = [{ ...parameter, name: target.name, into: target.name }];
    edge.tool = absorbing({ ...edge.tool, parameters }, [copy]);
    storing.code = rest;
    if (isChoice) {
      const when = mapExpression(check.condition.when, (node) =>
        node.kind === 'variable' && node.name === holder ? variable(target.name) : node,
      );
      const { flow, within } = edge.to;
      const refusing: Block = {
        flow,
        within,
        code: [setTo(variable(target.name), null)],
        exit: { kind: 'jump', to: check.to },
      };
      blocks.push(refusing);
      Object.assign(check, { condition: { ...check.condition, when }, to: refusing });
    }
    const next = rest.length === 0 && exit.kind === 'jump' ? exit.to : undefined;
    if (next && next.step?.implied !== undefined && next.step.name.endsWith('_done'))
      next.step = edge.to.step;
  }
}
