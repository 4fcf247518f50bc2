/** What generated conversations should bring about, and the probes that tell when they did. */
import { isAbsent, type Value } from '../../expression/value.ts';
import type { Bot } from '../../model/bot.ts';
import { literal, pathOf, rootOf } from '../../model/build.ts';
import type { Expression, Order } from '../../model/expression.ts';
import { entriesOf } from '../../model/items.ts';
import { addTo } from '../../model/maps.ts';
import type { Node } from '../../model/node.ts';
import type { Condition, Statement, Tool } from '../../model/statement.ts';
import { mapOperands } from '../../model/walk-expression.ts';
import { mapBotExpressions, someStatement } from '../../model/walk-statement.ts';
import { sameValue } from '../../scenario/expect.ts';
import type { Demand } from './plan.ts';
import { behind, type Site, type Survey } from './survey.ts';
import { absent, blank, blanks, boolean, isBlank, isPresent, present, type Wanted } from './wanted.ts';

/**
 * - `path`: a branch is taken, or a statement or a tool runs.
 * - `value`: a comparison decides its condition or stands at its boundary, or a value that matters is there.
 * - `edge`: a value that is read is missing, empty or zero.
 */
export type Tier = 'path' | 'value' | 'edge';

export interface Goal {
  tier: Tier;
  /** The statement, condition, tool or variable that holds it. */
  owner: Node;
  site: Site;
  demands: Demand[];
  /** It is met only while these hold, for else its outcome would not show. */
  provisos: Demand[];
  language?: string;
  /** A tool for the model to call while its guard is false. */
  trespass?: Tool;
  /** A goal whose conversation leads to the right place and state. */
  follows?: Goal;
  /** Shared by the goals that ask the same kind of value of the same variable. */
  likeness?: string;
  met: boolean;
  tries: number;
}

export interface Goals {
  all: Goal[];
  /** For each condition, the goals of its holding and of its not holding. */
  branches: Map<Condition, [Goal, Goal]>;
  /** The goals that are met by reaching a statement or a tool. */
  arrivals: Map<Node, Goal[]>;
  /** The bot with a call of `PROBE` round each value of interest, and the way back from its nodes. */
  probed: Bot;
  originals: Map<Node, Node>;
  /** Gives the goal that a value meets at a probe. */
  probes: ((value: Value) => Goal | undefined)[];
}

export const PROBE = ' probe';

const READS = new Set<Expression['kind']>(['variable', 'local', 'given']);

/** Whether the left operand lies just below, at or just above the right one, as -1, 0 or 1. */
function boundaryOf(left: Value, right: Value): number | undefined {
  const gap = isAbsent(left) || isAbsent(right) ? Number.NaN : Number(left) - Number(right);
  return left === right ? 0 : Math.abs(gap) <= 1 ? Math.sign(gap) : undefined;
}

function atBoundary({ left, right }: Order, gap: number): Expression {
  const limit: Expression = {
    kind: 'arithmetic',
    operator: '-',
    left: right,
    right: literal(-gap),
    rule: 'coerce',
  };
  return { kind: 'equality', operator: '==', left, right: gap === 0 ? right : limit, rule: 'coerce' };
}

/** An assignment of a constant shows only where the place held something else. */
function changeBy(node: Statement, site: Site): Demand | undefined {
  const value = node.kind === 'set' ? node.value : literal();
  if (
    (node.kind !== 'set' && node.kind !== 'clear') ||
    value.kind !== 'literal' ||
    rootOf(node.target).kind !== 'variable'
  )
    return undefined;
  const wanted: Wanted = {
    accepts: (held) => !sameValue(held, value.value),
    candidates: [true, ...blanks()],
  };
  return { site, expression: node.target, wanted };
}

export function setGoals(bot: Bot, survey: Survey, pathsOnly: boolean): Goals {
  const goals: Goals = {
    all: [],
    branches: new Map(),
    arrivals: new Map(),
    probed: bot,
    originals: new Map(),
    probes: [],
  };
  const add = (
    tier: Tier,
    owner: Node,
    site: Site,
    demands: Demand[] = [],
    provisos: Demand[] = [],
  ): Goal => {
    const goal: Goal = {
      tier,
      owner,
      site,
      demands: [...demands, ...provisos],
      provisos,
      met: false,
      tries: 0,
    };
    goals.all.push(goal);
    return goal;
  };
  const siteOf = (node: Node): Site => survey.sites.get(node) as Site;

  for (const condition of survey.conditions) {
    const site = siteOf(condition);
    const going = (want: boolean): Goal =>
      add('path', condition, site, [{ site, expression: condition.when, wanted: boolean(want) }]);
    goals.branches.set(condition, [going(true), going(false)]);
  }
  if (pathsOnly) return goals;
  for (const tool of survey.tools) {
    const closed = tool.guard && goals.branches.get(tool.guard)?.[1];
    if (closed && someStatement(tool.body, ({ kind }) => kind === 'call'))
      goals.all.push({ ...closed, tier: 'value', trespass: tool, follows: closed });
  }
  // Neighbouring statements share a site, and whatever reaches the first is a fair try at the rest.
  const visited = new Set<Site>();
  for (const node of [...survey.tools, ...survey.statements]) {
    const site = siteOf(node);
    if (!visited.has(site)) addTo(goals.arrivals, node, add('path', node, site));
    visited.add(site);
    const change = 'kind' in node && changeBy(node, site);
    if (change) addTo(goals.arrivals, node, add('value', node, site, [], [change]));
  }

  const watch = (node: Expression, meets: (value: Value) => Goal | undefined): Expression => ({
    kind: 'native',
    name: PROBE,
    args: [node, literal(goals.probes.push(meets) - 1)],
  });
  const probe = (
    node: Expression,
    owner: Node,
    site: Site,
    provisos: Demand[],
    shown: boolean,
  ): Expression => {
    const aim = (tier: Tier, wanted: Wanted, expression = node): Goal =>
      add(tier, owner, site, [{ site, expression, wanted }], provisos);
    const inside = (operand: Expression): Expression => probe(operand, owner, site, provisos, shown);
    const after = (when: Expression, want: boolean, operand: Expression): Expression =>
      probe(operand, owner, behind(site, { kind: 'test', when, want }), provisos, shown);
    const compared = (operand: Expression): Expression => probe(operand, owner, site, provisos, false);
    if (READS.has(rootOf(node).kind)) {
      const [full, empty, missing] = [
        aim(shown ? 'value' : 'edge', present()),
        aim('edge', blank()),
        aim('edge', absent()),
      ];
      const path = pathOf(node) ?? [owner.id];
      for (const [index, goal] of [full, empty, missing].entries()) goal.likeness = `${index} ${path}`;
      return watch(node, (value) => (isPresent(value) ? full : isBlank(value) ? empty : missing));
    }
    switch (node.kind) {
      case 'logical': {
        const neutral = node.operator === 'and';
        const proviso = { site, expression: node.right, wanted: boolean(neutral) };
        return {
          ...node,
          left: probe(node.left, owner, site, [...provisos.slice(-8), proviso], shown),
          right: after(node.left, neutral, node.right),
        };
      }
      case 'conditional':
        return {
          ...node,
          test: inside(node.test),
          then: after(node.test, true, node.then),
          otherwise: after(node.test, false, node.otherwise),
        };
      case 'order': {
        const boundaries = [-1, 0, 1].map((gap) => aim('value', boolean(true), atBoundary(node, gap)));
        let left: Value;
        const remember = (value: Value): undefined => {
          left = value;
        };
        return {
          ...node,
          left: watch(compared(node.left), remember),
          right: watch(compared(node.right), (right) => boundaries[(boundaryOf(left, right) ?? 2) + 1]),
        };
      }
      case 'equality':
      case 'truthy': {
        const [holds, fails] = [aim('value', boolean(true)), aim('value', boolean(false))];
        return watch(mapOperands(node, compared), (value) => (value ? holds : fails));
      }
      case 'localized': {
        const options = node.options.map(({ language, value }) => {
          const goal = Object.assign(add('value', owner, site, [], provisos), { language });
          return { language, value: watch(inside(value), () => goal) };
        });
        return { ...node, options };
      }
      case 'script':
        return node;
      default:
        return mapOperands(node, inside);
    }
  };
  // A prompt masks only the variables that stand in it bare.
  const masks = bot.variables.some(({ substitute }) => substitute);
  const sites = new Map(survey.expressions.map(({ expression, site }) => [expression, site]));
  goals.probed = mapBotExpressions(bot, (expression, use, owner) => {
    const site = sites.get(expression);
    return !site || use === 'place' || (masks && use === 'text')
      ? expression
      : probe(expression, owner, site, [], true);
  });
  const originals = entriesOf(bot);
  for (const [index, { node }] of entriesOf(goals.probed).entries())
    goals.originals.set(node, originals[index]?.node ?? node);
  return goals;
}
