/** Warns of a turn that can take more transitions than a `turns` platform runs reliably. */

import { finding } from '../../../finding.ts';
import type { Bot, Flow } from '../../../model/bot.ts';
import { originsOf } from '../../../model/build.ts';
import { entriesWithin } from '../../../model/items.ts';
import type { Node, Position } from '../../../model/node.ts';
import type { Statement } from '../../../model/statement.ts';
import { blocksOf } from '../../../model/walk-statement.ts';
import type { Workshop } from '../../workshop.ts';
import { reversePostorder } from '../prepare/flow-graph.ts';

const MOST_TRANSITIONS = 3;

interface Transition {
  to: string;
  node: Statement;
}

interface Transitions {
  /** Those that logic takes. */
  byRule: Map<string, Transition[]>;
  /** The flows that the author's own tools lead to. How many of those follow each other is up to the model. */
  chosen: Set<string>;
}

function transitionsOf({ flows }: Bot): Transitions {
  const found: Transitions = { byRule: new Map(), chosen: new Set() };
  for (const { name, body } of flows) {
    const ruled: Transition[] = [];
    const visit = (block: Statement[], isChoice: boolean): void => {
      for (const node of block) {
        if (node.kind === 'goto' && node.flow !== undefined) {
          if (isChoice) found.chosen.add(node.flow);
          else ruled.push({ to: node.flow, node });
        } else if (node.kind === 'converse') {
          visit(node.prepare, isChoice);
          for (const tool of node.tools) visit(tool.body, true);
        } else for (const inner of blocksOf(node)) visit(inner, isChoice);
      }
    };
    visit(body, false);
    found.byRule.set(name, ruled);
  }
  return found;
}

/** The author's link, or failing that the first thing of the author's that it leads to. */
export function positionOf(
  node: Node,
  target: Pick<Flow, 'at' | 'body'> | undefined,
  { context }: Workshop,
): Position | undefined {
  const nodes = [node, ...entriesWithin(target?.body ?? []).map((entry) => entry.node)];
  const written = nodes.flatMap(originsOf).map((id) => context.sourceNode(id));
  return written.find((one) => one?.at && !one.implied)?.at ?? target?.at ?? context.source.at;
}

/** A way from one place in a turn to the next. */
export interface Link<T> {
  to: T;
  /** The flow that it leads into. */
  name: string;
  /** It takes no transition. */
  free?: boolean;
  at(): Position | undefined;
}

/** `starts` gives the transitions that were taken to get to each place at which counting starts. */
export function warnOfLongWays<T>(
  starts: Map<T, string[]>,
  from: (place: T) => Link<T>[],
  shop: Workshop,
): void {
  const { title, note } = shop.context;
  const order = reversePostorder(starts.keys(), (place) => from(place).map(({ to }) => to));
  const risk = `The guidance for ${title} warns against more than three or four in a turn.`;
  const reported = new Set<string>();
  const warn = ({ name, at }: Link<T>, message: string, remedy: string): void => {
    if (reported.has(name)) return;
    reported.add(name);
    note(finding('warning', 'many-transitions', at(), `${message} ${risk}`, remedy));
  };

  // The longest way to each place, loops aside.
  const [ways, done] = [new Map(starts), new Set<T>()];
  for (const place of order) {
    done.add(place);
    const way = ways.get(place) ?? [];
    for (const link of from(place)) {
      const { to, name, free } = link;
      if (done.has(to)) {
        const message = `Each round of this loop takes a transition to ${name}, with no message of the user's between.`;
        warn(link, message, 'Move the loop into one action, or have it ask something in each round.');
      } else if (!free && way.length === MOST_TRANSITIONS) {
        const message = `One turn can take ${way.length + 1} transitions or more: to ${[...way, name].join(', then ')}.`;
        warn(link, message, 'Try this path on the platform. If it stops early, merge two of these.');
      }
      // Past the limit the way has been reported, and need not grow.
      const longer = free ? way : [...way, name].slice(0, MOST_TRANSITIONS + 1);
      if (!done.has(to) && longer.length > (ways.get(to)?.length ?? 0)) ways.set(to, longer);
    }
  }
}

/** For a bot that keeps its flows. One that is laid out anew is judged by its steps. */
export function reportLongTurns(bot: Bot, shop: Workshop): Bot {
  const { byRule, chosen } = transitionsOf(bot);
  const flows = new Map(bot.flows.map((flow) => [flow.name, flow]));
  const starts = new Map<string, string[]>();
  for (const { name, triggers } of bot.flows)
    if (triggers.some(({ on }) => on === 'message')) starts.set(name, []);
  for (const flow of chosen) starts.set(flow, [flow]);
  const from = (flow: string): Link<string>[] =>
    (byRule.get(flow) ?? []).map(({ to, node }) => ({
      to,
      name: to,
      at: () => positionOf(node, flows.get(to), shop),
    }));
  warnOfLongWays(starts, from, shop);
  return bot;
}
