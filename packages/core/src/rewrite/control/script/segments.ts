/** Writes one block, with all that stands in place after it, under its value of `step`. */
import { literal } from '../../../model/build.ts';
import {
  absorbing,
  bookkeeping,
  branch,
  goToFlow,
  IMPLIED,
  set,
  setTo,
  when,
} from '../../../model/build-statement.ts';
import type { Expression, VariableRead } from '../../../model/expression.ts';
import { groupBy } from '../../../model/maps.ts';
import type { Branch, Statement } from '../../../model/statement.ts';
import { isHarmless, negated } from '../../expressions.ts';
import { BOOLEAN, TEXT, type Workshop } from '../../workshop.ts';
import { fixedText } from '../introduced.ts';
import { answering } from '../shape/dispatch.ts';
import { flattenIfs } from '../shape/flatten-ifs.ts';
import type { Arm, Block, Exit } from '../shape/graph.ts';
import { neverEnds } from '../statements.ts';
import { endingOf } from './answers.ts';
import type { Labels } from './labels.ts';
import type { Layout } from './layout.ts';
import type { Subagent } from './places.ts';
import { inPlace, replyOf } from './speech.ts';
import { headed } from './tidy-graph.ts';

export interface Writer extends Layout, Labels {
  shop: Workshop;
  names: Map<Subagent, string>;
  /** Blocks that are all that their subagent does, so that nothing tests `step` for them. */
  alone: Set<Block>;
  /** The values of `step` at which a turn waits. */
  waited: Set<string>;
  returnsAt?: string;
  keep(code: Statement[]): Statement[];
  share(code: Statement[]): Statement[];
  tellDate(): Statement[];
}

/** Only a tool can end a conversation or hand it over. Each is offered at the `step` of its name. */
export const ENDINGS = { handover: 'hand_over', conversation: 'end_conversation' };
/** So many questions are tested on one line. */
const KEYS_PER_LINE = 4;

export const stepOf = (shop: Workshop): VariableRead =>
  shop.shared('step', TEXT, 'The step that the conversation has reached', '');
export const returning = (shop: Workshop): VariableRead =>
  shop.shared('returning', BOOLEAN, 'Set while a turn comes back to the router', false);
export const isAt = (label: string, shop: Workshop): Expression =>
  shop.forms.equals(stepOf(shop), literal(label));

export const isAnswering = (keys: string[], shop: Workshop): Expression =>
  keys.map((key) => shop.forms.equals(answering(shop), literal(key))).reduce(shop.forms.or);

/** The start empties `step` at once if it goes on to do something that can fail, or that has to tell a new message by that. */
export const keepsStep = ({ graph: { start }, dispatches, skipsStart }: Layout): boolean =>
  !skipsStart &&
  dispatches.length === 1 &&
  dispatches[0] === start &&
  start.code.every((node) => node.kind === 'set' && isHarmless(node.value));

/** Whether the way leads through the start, which then takes the message as a fresh one. */
export const restarts = (from: Block, to: Block, writer: Writer): boolean => {
  const { graph, placeOf, skipsStart, takesTransition } = writer;
  return !skipsStart && takesTransition(from, to) && placeOf(to).subagent === placeOf(graph.start).subagent;
};

/** The one step at which turns come back, if it moves on at once. No turn ends there, so the start can tell by it, without a flag. */
export function returnStep({
  returns,
  labels,
  alone,
  takesTransition,
}: Layout & Labels & Pick<Writer, 'alone'>): string | undefined {
  const [block, more] = returns;
  const label = block && labels.get(block);
  if (!block || more || !label || alone.has(block) || block.exit.kind !== 'jump') return undefined;
  const movesOn =
    block.code.every((node) => node.kind === 'set' && isHarmless(node.value)) &&
    labels.has(block.exit.to) &&
    !takesTransition(block, block.exit.to);
  return movesOn && [...labels.values()].filter((other) => other === label).length === 1 ? label : undefined;
}

function transition(from: Block, to: Block, writer: Writer): Statement[] {
  const { takesTransition, names, placeOf, skipsStart, graph, shop } = writer;
  if (!takesTransition(from, to)) return [];
  const { subagent } = placeOf(to);
  const skips = skipsStart && subagent === placeOf(graph.start).subagent && writer.returnsAt === undefined;
  return [...(skips ? [setTo(returning(shop), true)] : []), goToFlow(names.get(subagent) ?? '')];
}

/** `at` is the value that `step` has, if that is known. */
export function leadTo(from: Block, to: Block, at: string | undefined, writer: Writer): Statement[] {
  const { labels, keys, alone, shop } = writer;
  const label = labels.get(to);
  if (label === undefined) return [...codeOf(to, headed(to), writer), ...exitOf(to, at, writer)];
  const isKept = at !== undefined && !writer.waited.has(at) && restarts(from, to, writer);
  // Nothing there tests `step`, but the next message would resume a step that waits.
  const isUntested = alone.has(to) && !writer.waited.has(at ?? '');
  return [
    ...(label === at || isUntested || isKept ? [] : [setTo(stepOf(shop), label)]),
    ...(keys.has(to) ? [setTo(answering(shop), label)] : []),
    ...transition(from, to, writer),
  ];
}

function codeOf(
  block: Block,
  code: Statement[],
  { early, keep, relays, holding, shop }: Writer,
): Statement[] {
  if (relays.has(block)) return holding.has(block) ? [setTo(replyOf(shop), '')] : [];
  return early.has(block) ? keep(code) : inPlace(code, shop);
}

/** The questions of one subagent share their way in. */
function dispatchOf(
  block: Block,
  exit: Exit & { kind: 'branch' },
  at: string | undefined,
  writer: Writer,
): [Branch[], Statement[]] {
  const { keys, dispatches, placeOf, shop } = writer;
  const forget = keys.size > 0 || writer.skipsStart ? [setTo(answering(shop), '')] : [];
  const isKept = keepsStep(writer);
  const groups = groupBy(exit.arms, (arm) =>
    keys.get(arm.to) === arm.key ? placeOf(arm.to).subagent : arm.to,
  );
  const branches = [...groups.values()].flatMap((arms) =>
    arms.flatMap(({ to, key }, index): Branch[] => {
      if (index % KEYS_PER_LINE > 0 || (to === exit.to && block === dispatches.at(-1))) return [];
      const line = arms.slice(index, index + KEYS_PER_LINE).map((arm) => arm.key ?? '');
      if (keys.get(to) !== key) {
        // Nothing there sets `step`, which still names the wait, so every later message would resume it.
        const left = isKept && writer.alone.has(to) ? [setTo(stepOf(shop), '')] : [];
        const way = leadTo(block, to, isKept ? undefined : at, writer);
        return [branch(isAnswering(line, shop), [...forget, ...left, ...way])];
      }
      const onward = transition(block, to, writer);
      const stays = isKept && onward.length > 0;
      return [
        branch(isAnswering(line, shop), stays ? onward : [set(stepOf(shop), answering(shop)), ...onward]),
      ];
    }),
  );
  const rest = leadTo(block, exit.to, at, writer);
  const emptied = isKept && !writer.labels.get(exit.to) ? [setTo(stepOf(shop), '')] : [];
  return [branches, [...(block === dispatches.at(-1) ? forget : []), ...emptied, ...rest]];
}

/** The variable that a test of the conversion's own compares with a text, and that text. */
function addressOf({ condition: { when: test, implied } }: Arm): [VariableRead, string] | undefined {
  if (!implied || test.kind !== 'equality' || test.operator !== '==' || test.left.kind !== 'variable')
    return undefined;
  const text = fixedText(test.right);
  return text ? [test.left, text] : undefined;
}

/** Where a variable holds the way back, the ways into one subagent share a branch, which makes the step's name of it. */
function branchesOf(block: Block, arms: Arm[], at: string | undefined, writer: Writer): Branch[] {
  const { labels, keys, alone, placeOf, shop } = writer;
  const plain = ({ condition, to }: Arm): Branch => ({ ...condition, then: leadTo(block, to, at, writer) });
  const addresses = arms.map(addressOf);
  const [holder] = addresses[0] ?? [];
  const isOwn = shop.context.correspondence.introduced.variables.includes(holder?.name ?? '');
  if (!holder || !isOwn || addresses.some((address) => address?.[0].name !== holder.name))
    return arms.map(plain);
  const endingOfLabel = (arm: Arm): string | undefined => {
    const [label, [, text = ''] = []] = [labels.get(arm.to), addressOf(arm)];
    return label?.startsWith(text) && label !== at && !alone.has(arm.to)
      ? label.slice(text.length)
      : undefined;
  };
  const groups = groupBy(arms, (arm) => {
    const [ending, { to }] = [endingOfLabel(arm), arm];
    const way = [
      ending,
      writer.names.get(placeOf(to).subagent),
      writer.takesTransition(block, to),
      keys.has(to),
    ];
    return ending === undefined ? arm : JSON.stringify(way);
  });
  return [...groups.values()].flatMap((group) =>
    group.flatMap((arm, index): Branch[] => {
      if (group.length === 1) return [plain(arm)];
      if (index % KEYS_PER_LINE > 0) return [];
      const tests = group.slice(index, index + KEYS_PER_LINE).map(({ condition }) => condition);
      const ending = endingOfLabel(arm);
      const then = [
        set(stepOf(shop), ending ? shop.forms.join([holder, ending]) : holder),
        ...(keys.has(arm.to) ? [set(answering(shop), stepOf(shop))] : []),
        ...transition(block, arm.to, writer),
      ];
      return [absorbing(branch(tests.map(({ when: test }) => test).reduce(shop.forms.or), then), tests)];
    }),
  );
}

function exitOf(block: Block, at: string | undefined, writer: Writer): Statement[] {
  const { exit } = block;
  const { graph, shop } = writer;
  if (exit.kind === 'jump') return leadTo(block, exit.to, at, writer);
  if (exit.kind !== 'branch') {
    const [ending, closed] = [endingOf(block), writer.closing.has(block) ? writer.done : undefined];
    const label = ending ? ENDINGS[ending.what] : (graph.waits.get(block)?.key ?? closed);
    if (label === undefined || label === at) return [];
    return [set(stepOf(shop), literal(label), ending ? bookkeeping(ending) : IMPLIED)];
  }
  const [branches, otherwise] = writer.dispatches.includes(block)
    ? dispatchOf(block, exit, at, writer)
    : [branchesOf(block, exit.arms, at, writer), leadTo(block, exit.to, at, writer)];
  const chain = { ...exit.node, kind: 'if', branches } as const;
  const [next, ...rest] = otherwise;
  if (next?.kind === 'if' && rest.length === 0) {
    const further = next.branches.map((arm, index) =>
      index === 0 && next.comments ? { ...arm, comments: [...next.comments, ...(arm.comments ?? [])] } : arm,
    );
    return [
      { ...chain, branches: [...branches, ...further], ...(next.otherwise && { otherwise: next.otherwise }) },
    ];
  }
  const standsAfter = block === graph.start || otherwise.some(({ kind }) => kind === 'if');
  if (!next || (standsAfter && branches.every(({ then }) => neverEnds(then)))) return [chain, ...otherwise];
  const last = branches.at(-1);
  if (last?.then.length === 0)
    return [
      { ...chain, branches: branches.with(-1, { ...last, when: negated(last.when), then: otherwise }) },
    ];
  return [{ ...chain, otherwise }];
}

export function segmentOf(block: Block, writer: Writer): Statement[] {
  const { labels, alone, graph, shop } = writer;
  const label = labels.get(block) ?? '';
  const body = writer.share([
    ...codeOf(block, label === '' ? headed(block) : block.code, writer),
    ...exitOf(block, alone.has(block) ? undefined : label, writer),
  ]);
  if (alone.has(block) || block === graph.start || body.length === 0) return body;
  const comments = label === '' ? undefined : block.step?.comments;
  return flattenIfs([{ ...when(isAt(label, shop), body), ...(comments && { comments }) }], shop);
}
