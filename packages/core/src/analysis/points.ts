/** Where a bot can go from each of its statements. */
import type { Bot } from '../model/bot.ts';
import { addTo } from '../model/maps.ts';
import type { Statement } from '../model/statement.ts';
import { blocksOf } from '../model/walk-statement.ts';

/** A statement, the moment at which a question stores its answer, or the name of a place between statements. */
export type Point = Statement | { stores: Statement } | string;

/** No flow runs, or one may start on top of those that wait. Any statement may fail, which leads here. */
export const IDLE = 'idle';
/** A new conversation starts. */
export const OPENING = 'opening';

/** Within one run of a flow; over a call as one step; out to `IDLE`; into a flow; and back from one. */
type Way = 'within' | 'over' | 'out' | 'call' | 'return';

export interface Points {
  statements: Statement[];
  answers: Map<Statement, Point>;
  after: Map<Point, [Way, Point][]>;
  before: Map<Point, [Way, Point][]>;
}

/** Tells statements apart by their identity. */
export function pointsOf(bot: Bot): Points {
  const points: Points = { statements: [], answers: new Map(), after: new Map(), before: new Map() };
  const link = (from: Point, to: Point | Point[], way: Way = 'within'): void => {
    for (const point of [to].flat()) {
      addTo(points.after, from, [way, point]);
      addTo(points.before, point, [way, from]);
    }
  };
  link(IDLE, OPENING, 'out');
  for (const { name, body, triggers } of bot.flows) {
    const leave = (node: Statement, next: Point[], loop: Point[]): void => {
      link(node, IDLE, 'out');
      if (/^(?:ask|wait|converse)$/.test(node.kind)) link('end of event', node, 'return');
      if (node.kind === 'offer') link('end of a handler', [node, ...next], 'return');
      if (node.kind === 'step') link(`step ${name} ${node.name}`, node);
      else if (node.kind === 'ask') {
        const answer = { stores: node };
        points.answers.set(node, answer);
        link(node, [answer, ...(node.known || (node.attempts && !node.exhausted) ? next : [])]);
        link(answer, next);
        link(answer, IDLE, 'out');
        if (node.interruption) link('end of intent', node, 'return');
      } else if ((node.kind === 'callFlow' || node.kind === 'goto') && node.flow !== undefined) {
        const back = node.kind === 'goto' ? `end ${name}` : next;
        link(node, back, 'over');
        const step = node.kind === 'goto' ? node.step : undefined;
        link(node, step === undefined ? `start ${node.flow}` : `step ${node.flow} ${step}`, 'call');
        link(`end ${node.flow}`, back, 'return');
      } else if (node.kind === 'goto') link(node, `step ${name} ${node.step}`);
      else if (node.kind === 'return') link(node, `end ${node.from ?? name}`);
      else if (node.kind === 'break' || node.kind === 'continue') link(node, loop);
      else if (node.kind === 'if' ? !node.otherwise : node.kind !== 'call' && node.kind !== 'end')
        link(node, next);
    };
    const walk = (block: Statement[], after: Point[], loop: Point[]): Point[] =>
      block.reduceRight((next: Point[], node) => {
        points.statements.push(node);
        const advance = node.kind === 'while' ? (node.advance?.slice(0, 1) ?? []) : [];
        const around = /^(?:while|each|converse)$/.test(node.kind) ? next.concat(node, advance) : undefined;
        // What a question runs on a message leads back into the question.
        const onward = (inner: Statement[]): Point[] =>
          node.kind === 'ask' && inner !== node.exhausted ? [node] : (around ?? next);
        const starts = blocksOf(node).map((inner) => walk(inner, onward(inner), around ?? loop));
        link(node, starts.flat());
        if (node.kind === 'try') link(IDLE, starts.flat(), 'call');
        leave(node, next, loop);
        return [node];
      }, after);
    link(`start ${name}`, walk(body, [`end ${name}`], []));
    link(`end ${name}`, IDLE, 'out');
    for (const { on } of triggers) {
      link(on === 'greeting' ? OPENING : IDLE, `start ${name}`, 'call');
      link(`end ${name}`, [`end of ${on}`, 'end of a handler'], 'return');
    }
    if (name === bot.failure?.flow) link(IDLE, `start ${name}`, 'call');
  }
  return points;
}

/** Whether a statement is met on the ways from the starts, which lead no further than a point that `stops`. */
export function spread(
  points: Points,
  direction: 'after' | 'before',
  starts: Point[],
  stops: (point: Point) => boolean,
  staysInFlow: boolean,
): (statement: Statement) => boolean {
  /** Each stage goes on from all that the one before has passed, by any way but those that it bars. */
  const search = (...stages: Way[][]): Pick<Set<Point>, 'has'> => {
    const [passed, met] = [new Set(starts), new Set<Point>()];
    for (const barred of stages)
      for (const point of passed) {
        // Every statement leads here. To visit them all for each variable would take quadratic time.
        if (point === IDLE && direction === 'before' && !barred.includes('out')) return { has: () => true };
        for (const [way, next] of points[direction].get(point) ?? []) {
          if (barred.includes(way)) continue;
          met.add(next);
          if (!stops(next)) passed.add(next);
        }
      }
    return met;
  };
  // Each search finds too much. One sees what a called flow stops, and the other that a flow returns to its own caller.
  const found = staysInFlow
    ? [search(['out', 'call', 'return'])]
    : [search(['over']), direction === 'after' ? search(['call'], ['return']) : search(['return'], ['call'])];
  return (statement) => found.every((met) => met.has(statement));
}
