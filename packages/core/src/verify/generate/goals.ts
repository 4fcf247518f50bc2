/** What generated conversations should bring about in one bot. */
import { isAbsent, type Value } from '../../expression/value.ts';
import { literal, pathOf, rootOf } from '../../model/build.ts';
import type { Expression, Order } from '../../model/expression.ts';
import { addTo, groupBy } from '../../model/maps.ts';
import type { Node, Position } from '../../model/node.ts';
import type { Condition, Statement, Tool } from '../../model/statement.ts';
import { someExpression } from '../../model/walk-expression.ts';
import { someStatement } from '../../model/walk-statement.ts';
import { operandsOf } from '../../rewrite/expressions.ts';
import type { Engines } from '../../runtime/engines.ts';
import { sameValue } from '../../scenario/expect.ts';
import { awkwardValues } from './awkward.ts';
import type { Demand } from './plan.ts';
import { behind, type Site, type Survey } from './survey.ts';
import { absent, blank, blanks, boolean, present, type Wanted } from './wanted.ts';

/**
 * - `path`: a branch is taken, or a statement or a tool runs.
 * - `value`: a comparison decides its condition or stands at its boundary, or a value that matters is there.
 * - `edge`: a value that is read is missing, empty, or awkward for the operator that takes it.
 */
export type Tier = 'path' | 'value' | 'edge';

/** What `subject` should have given when `node`, which is the subject or holds it, has been evaluated. */
export interface Check {
  node: Expression;
  subject: Expression;
  /** With `other`, what is wanted depends on that operand's value. */
  wanted: Wanted | ((other: Value) => Wanted);
  other?: Expression;
}

export interface Goal {
  tier: Tier;
  /** The statement, condition, tool or variable that holds it. */
  owner: Node;
  site: Site;
  /** What the planner has to solve for. Without them, the goal is sought only by varying a conversation that came near. */
  demands?: Demand[];
  /** It is met only while these hold, for else its outcome would not show. */
  provisos?: Demand[];
  check?: Check;
  language?: string;
  /** A tool for the model to call while its guard is false. */
  trespass?: Tool;
  /** The statement that was reached, if the goal is to get from there to its owner. */
  after?: Node;
  /** The goal is that its owner runs without failing. */
  mends?: boolean;
  /** Shared by the goals that ask the same kind of value of the same variable. */
  likeness?: string;
  /** By a generated conversation. */
  met?: boolean;
  /** By a conversation that was compared. */
  shown?: boolean;
  tries: number;
  /** How many more times it is to be met, each in another conversation. */
  encores?: number;
}

/** One outcome of a condition, which may stand inside an expression or a script. */
export interface Branch {
  goal: Goal;
  test: Condition | Expression;
  taken: boolean;
  at?: Position;
  /** All the branches that stand for the same one of the author's, this one included. */
  copies: Branch[];
}

export interface Goals {
  /** Those of the conditions that are not a reader's scaffolding. */
  branches: Branch[];
  /** For each condition, the goals of its holding and of its not holding. */
  outcomes: Map<Condition, Goal[]>;
  /** The goals that can be met on reaching a statement, or that wait for a condition to be tested. */
  arrivals: Map<Node, Goal[]>;
  /** By the node of their check. */
  checks: Map<Expression, Goal[]>;
  /** The parts of a result that hold something suspect. */
  suspects: Set<Node>;
}

/** Says of a result's expression whether it is worth more than its branches. */
export type Suspect = (node: Expression, owner: Node) => boolean;

const READS = new Set<Expression['kind']>(['variable', 'local', 'given']);
const TESTS = new Set<Expression['kind']>(['equality', 'order', 'truthy']);
const OUTCOMES = [boolean(true), boolean(false)];
const PRESENCES = [present(), blank(), absent()];

/** The gaps to a limit that are wanted, each with the one to try. The last two are for fractions alone. */
const GAPS: [number, (gap: number) => boolean][] = [
  [-1, (gap) => gap < 0 && gap >= -1],
  [0, (gap) => gap === 0],
  [1, (gap) => gap > 0 && gap <= 1],
  [-0.25, (gap) => gap < 0 && gap > -0.5],
  [0.25, (gap) => gap > 0 && gap < 0.5],
];

function beside(limit: Value, [gap, fits]: (typeof GAPS)[number]): Wanted {
  return {
    accepts: (value) =>
      !isAbsent(value) && !isAbsent(limit) && fits(value === limit ? 0 : Number(value) - Number(limit)),
    candidates: [gap === 0 ? limit : Number(limit) + gap],
  };
}

function atBoundary(left: Expression, right: Expression, gap: number): Expression {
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

const readsOutside = (node: Expression): boolean =>
  node.kind === 'variable' || (node.kind === 'builtIn' && node.name === 'now');

/** Adds the goals that lie within one whole expression. */
function aimWithin(
  goals: Goals,
  whole: Survey['expressions'][number],
  engines: Engines,
  suspect?: Suspect,
): void {
  const { owner, site: start } = whole;
  const scaffolding = owner.implied || ((start.scope as Node).implied && !('when' in owner));
  // What is worth giving to a reader's function is sought where the author calls it.
  const shared = scaffolding && 'parameters' in start.scope;

  /** The tests that have goals as a whole condition already. */
  const forks = new Set<Expression>();
  const noteFork = (test: Expression): void => {
    forks.add(test);
    if (test.kind === 'not') noteFork(test.value);
  };
  if (whole.use === 'condition') noteFork(whole.expression);

  const visit = (
    node: Expression,
    site: Site,
    provisos: Demand[],
    shown: boolean,
    planned: boolean,
  ): void => {
    const aim = (tier: Tier, check: Check, demand?: Omit<Demand, 'site'>): Goal => {
      const goal: Goal = { tier, owner, site, check, tries: 0 };
      if (demand && planned) goal.demands = [{ site, ...demand }, ...(tier === 'path' ? [] : provisos)];
      if (demand && planned && tier !== 'path') goal.provisos = provisos;
      addTo(goals.checks, check.node, goal);
      return goal;
    };
    const give = (tier: Tier, subject: Expression, wanted: Wanted): Goal =>
      aim(tier, { node: subject, subject, wanted }, { expression: subject, wanted });
    const fork = (test: Expression, at = owner.at, counts = !scaffolding, isPath = counts): void => {
      noteFork(test);
      for (const [index, wanted] of OUTCOMES.entries()) {
        const goal = give(isPath ? 'path' : 'value', test, wanted);
        if (counts) goals.branches.push({ goal, test, taken: index === 0, at, copies: [] });
      }
    };
    const bound = ({ left, right }: Order): void => {
      const [subject, other] = left.kind === 'literal' ? [right, left] : [left, right];
      for (const gap of GAPS) {
        const wanted =
          other.kind === 'literal' ? beside(other.value, gap) : (limit: Value) => beside(limit, gap);
        const demand = { expression: atBoundary(subject, other, gap[0]), wanted: boolean(true) };
        if (Number.isInteger(gap[0])) aim('value', { node, subject, other, wanted }, demand);
        else aim('edge', { node, subject, other, wanted });
      }
    };
    const after = (when: Expression, want: boolean, operand: Expression): void =>
      visit(operand, behind(site, { kind: 'test', when, want }), provisos, shown, planned);

    if (node.kind === 'literal') return;
    if (READS.has(rootOf(node).kind) && planned && !shared) {
      for (const [index, wanted] of PRESENCES.entries())
        give(shown && index === 0 ? 'value' : 'edge', node, wanted).likeness =
          `${index} ${pathOf(node) ?? owner.id}`;
      for (let part: Expression = node; part.kind === 'member'; part = part.object)
        visit(part.key, site, provisos, false, planned);
      return;
    }
    if (suspect ? suspect(node, owner) : !shared) {
      if (suspect) goals.suspects.add(owner);
      if (node.kind === 'order') bound(node);
      for (const [subject, values] of awkwardValues(node))
        for (const wanted of subject.kind === 'literal' ? [] : values) aim('edge', { node, subject, wanted });
    }
    switch (node.kind) {
      case 'logical': {
        const neutral = node.operator === 'and';
        const proviso = { site, expression: node.right, wanted: boolean(neutral) };
        for (const side of planned ? [] : [node.left, node.right])
          if (!TESTS.has(side.kind) && side.kind !== 'logical') fork(side, undefined, false);
        visit(node.left, site, planned ? [...provisos.slice(-8), proviso] : [], shown, planned);
        after(node.left, neutral, node.right);
        return;
      }
      case 'conditional': {
        const counts = !scaffolding && !node.implied;
        // A result's helpers test only their arguments, so a test of anything else is sought as a branch is.
        // So is any other test in its scaffolding that is unlike all of the source's.
        const isOdd =
          suspect && someExpression(node.test, shared ? readsOutside : (part) => suspect(part, owner));
        fork(node.test, owner.at, counts, counts || isOdd);
        visit(node.test, site, provisos, shown, planned);
        after(node.test, true, node.then);
        after(node.test, false, node.otherwise);
        return;
      }
      case 'localized':
        for (const { language, value } of node.options) {
          const wanted: Wanted = { accepts: () => true, candidates: [] };
          const check = { node: value, subject: value, wanted };
          addTo(goals.checks, value, {
            tier: 'value',
            owner,
            site,
            demands: planned ? provisos : undefined,
            check,
            language,
            tries: 0,
          });
          addTo(goals.arrivals, owner, goals.checks.get(value)?.at(-1) as Goal);
        }
        break;
      case 'script':
        for (const { when, at, branches } of engines.watch?.(node).parts ?? []) {
          planned = false;
          if (branches) fork(when, at, true);
          visit(when, site, [], false, false);
        }
        return;
    }
    if (TESTS.has(node.kind) && !forks.has(node)) for (const wanted of OUTCOMES) give('value', node, wanted);
    for (const operand of operandsOf(node))
      visit(operand, site, provisos, shown && !TESTS.has(node.kind), planned);
  };
  visit(whole.expression, start, [], true, !suspect);
}

/**
 * A reader may copy a function for each place that calls it, or a statement for each moment at which the platform runs it.
 * The author wrote it once. Its copies are at the same place, with the same tests in the same order.
 */
function findCopies(branches: Branch[]): void {
  const counts = new Map<Node, number>();
  const placeOf = ({ at, goal: { owner } }: Branch): unknown => {
    counts.set(owner, (counts.get(owner) ?? 0) + 1);
    return at?.line === undefined ? {} : `${at.file}:${at.line}:${at.column} ${counts.get(owner)}`;
  };
  for (const group of groupBy(branches, placeOf).values()) {
    const testOf = ({ goal, taken }: Branch): string =>
      group.length > 1 ? JSON.stringify([goal.check?.node, taken]) : '';
    for (const copies of groupBy(group, testOf).values()) for (const branch of copies) branch.copies = copies;
  }
}

/** With `suspect` the bot is a result, in whose names no conversation can be planned. */
export function setGoals(survey: Survey, engines: Engines, suspect?: Suspect): Goals {
  const goals: Goals = {
    branches: [],
    outcomes: new Map(),
    arrivals: new Map(),
    checks: new Map(),
    suspects: new Set(),
  };
  const siteOf = (node: Node): Site => survey.sites.get(node) as Site;
  for (const owner of survey.conditions) {
    const [site, { when, at }] = [siteOf(owner), owner];
    const pair = OUTCOMES.map((wanted, index) => {
      const goal: Goal = {
        tier: 'path',
        owner,
        site,
        check: { node: when, subject: when, wanted },
        tries: 0,
      };
      if (!suspect) goal.demands = [{ site, expression: when, wanted }];
      if (!owner.implied) goals.branches.push({ goal, test: owner, taken: index === 0, at, copies: [] });
      return goal;
    });
    goals.outcomes.set(owner, pair);
  }
  for (const whole of survey.expressions)
    if (whole.use !== 'place') aimWithin(goals, whole, engines, suspect);
  findCopies(goals.branches);
  if (suspect) return goals;

  for (const tool of survey.tools) {
    const closed = tool.guard && goals.outcomes.get(tool.guard)?.[1];
    if (closed && someStatement(tool.body, ({ kind }) => kind === 'call'))
      addTo(goals.arrivals, closed.owner, { ...closed, tier: 'value', check: undefined, trespass: tool });
  }
  for (const owner of survey.statements) {
    const site = siteOf(owner);
    const change = changeBy(owner, site);
    if (change)
      addTo(goals.arrivals, owner, {
        tier: 'value',
        owner,
        site,
        demands: [change],
        provisos: [change],
        tries: 0,
      });
  }
  return goals;
}
