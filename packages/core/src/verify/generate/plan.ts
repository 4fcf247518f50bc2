/**
 * Works backwards from a goal to what a scenario can script. It follows the way to the goal's site, solves each
 * condition on it for the variables involved, and then does the same for a statement that can write each of them.
 * It is a guide and proves nothing: the run decides.
 */
import { valueAt } from '../../expression/members.ts';
import { isAbsent, type Value } from '../../expression/value.ts';
import type { Trigger, Variable } from '../../model/bot.ts';
import { pathOf } from '../../model/build.ts';
import type { Expression } from '../../model/expression.ts';
import { addTo } from '../../model/maps.ts';
import type { Ask, Tool } from '../../model/statement.ts';
import { visitStatements } from '../../model/walk-statement.ts';
import { entry } from '../collections.ts';
import type { Dice } from './dice.ts';
import { FAILS, type FormulaFinder } from './formula.ts';
import { invert, type Operation, operationOf, standIn } from './invert.ts';
import {
  type Obstacle,
  RETURNED,
  type Region,
  type Site,
  type Survey,
  sourceOf,
  type Write,
} from './survey.ts';
import { absent, boolean, exactly, isPresent, type Key, type Wanted, type Wish } from './wanted.ts';

export interface Plan {
  /** By the source of the value, as `sourceOf` names it. The most pressing come first. */
  wishes: Map<object | string, Wish[]>;
  /** Of the tools on offer, the one with the highest rank is to be called. */
  tools: Map<Tool, number>;
  /** Variables that the host or the model is to set now. */
  unmet: Set<Variable>;
  trigger?: Trigger;
  /** Names of actions that are to fail. */
  failing: Set<string>;
  exhausting: Set<Ask>;
  /** Nothing in the bot can give a variable a value that the goal needs. */
  hopeless: boolean;
}

export interface Demand {
  site: Site;
  expression: Expression;
  wanted: Wanted;
}

/** One try at a goal. The choices that it makes stay the same from one turn's plan to the next. */
export interface Attempt {
  dice: Dice;
  choices: Map<unknown, number>;
  read(name: string): Value;
}

export const ANY_ACTION = '';
const FUEL = 400;
const MAX_DEPTH = 5;
const MAX_WRITES = 40;
const BYSTANDERS = 3;

export type Planner = (target: Site | undefined, demands: Demand[], attempt: Attempt) => Plan;

export function isExternal({ writers, bound, role }: Variable): boolean {
  return writers.includes('host') || bound !== undefined || role !== undefined;
}

export function createPlanner(survey: Survey, formulaOf: FormulaFinder): Planner {
  const operations = new Map<Expression, Operation>();
  const nearest = new Map<Region, Site[]>();

  return (target, demands, { dice, choices, read }) => {
    const plan: Plan = {
      wishes: new Map(),
      tools: new Map(),
      unmet: new Set(),
      failing: new Set(),
      exhausting: new Set(),
      hopeless: false,
    };
    let needs = new Map<string, { variable: Variable; path: Key[]; demands: Wanted[]; pressing: boolean }>();
    const settledNeeds = new Set<string>();
    let fuel = FUEL;
    let depth = 0;
    /** Unset while following a write that is not ours to bring about, though its value should suit us if it runs. */
    let pressing = true;

    const choose = <T>(key: unknown, items: T[]): T | undefined =>
      items[entry(choices, key, () => dice.below(2 ** 30)) % items.length];
    const guess = (node: Expression): Value | typeof FAILS => {
      const formula = formulaOf(node);
      return formula ? formula.run(read) : FAILS;
    };
    const canGive = (node: Expression | undefined, path: Key[], accepts: Wanted['accepts']): boolean => {
      const formula = node && formulaOf(node);
      if (!formula || formula.reads.length > 0) return true;
      const value = formula.run(read);
      return value !== FAILS && accepts(valueAt(value, path.map(String)));
    };

    const overcome = (obstacle: Obstacle, site: Site, rank: number): void => {
      if (obstacle.kind === 'test') want(obstacle.when, site, boolean(obstacle.want));
      else if (obstacle.kind === 'elements')
        want(obstacle.list, site, { accepts: isPresent, candidates: [] });
      else if (obstacle.kind === 'tool')
        plan.tools.set(obstacle.tool, Math.max(rank, plan.tools.get(obstacle.tool) ?? 0));
      else if (obstacle.kind === 'trigger') plan.trigger = obstacle.trigger;
      else if (obstacle.kind === 'exhaustion') plan.exhausting.add(obstacle.ask);
      else if (obstacle.body.length === 0) plan.failing.add(ANY_ACTION);
      else visitStatements(obstacle.body, (node) => node.kind === 'call' && plan.failing.add(node.action));
    };
    const entryTo = (region: Region, passed: Set<Region>): Site | undefined => {
      const direct = entry(nearest, region, () =>
        region.entries.filter((site) => site.region.depth < region.depth),
      );
      const other = choose(region, [false, false, true]) && choose(region.entries, region.entries);
      return other && !passed.has(other.region) && Number.isFinite(other.region.depth)
        ? other
        : choose(direct, direct);
    };
    const approach = (goal: Site, wholeWay: boolean): void => {
      const passed = new Set<Region>();
      let rank = (depth + 1) * FUEL * 100;
      for (
        let site: Site | undefined = goal;
        site && !passed.has(site.region);
        site = wholeWay ? entryTo(site.region, passed) : undefined
      ) {
        passed.add(site.region);
        for (let gate = site.gate; gate; gate = gate.outer) {
          if (gate.obstacle.kind !== 'test' || fuel > 0) overcome(gate.obstacle, site, rank--);
          else if (rank-- % FUEL === 0) break;
        }
      }
    };

    const operate = (node: Expression, site: Site, wanted: Wanted): void => {
      const operation = entry(operations, node, () => operationOf(node, formulaOf));
      const free = operation.operands.flatMap((operand, index) =>
        formulaOf(operand)?.reads.length === 0 ? [] : index,
      );
      const open = choose(node, free);
      if (open === undefined) return;
      const values = operation.operands.map((operand, index) => {
        const value = index === open ? undefined : guess(operand);
        if (value !== FAILS && (index === open || !isAbsent(value) || !free.includes(index))) return value;
        want(operand, site, exactly(standIn(node, index)));
        return standIn(node, index);
      });
      for (const index of free) {
        const steady = index !== open && typeof values[index] !== 'object';
        if (steady) want(operation.operands[index] as Expression, site, exactly(values[index]));
      }
      want(operation.operands[open] as Expression, site, invert(node, operation, open, values, wanted));
    };
    const want = (node: Expression, site: Site, wanted: Wanted, path: Key[] = []): void => {
      if (fuel-- <= 0) return;
      switch (node.kind) {
        case 'variable': {
          const variable = survey.variables.get(node.name);
          const need =
            variable &&
            entry(needs, [node.name, ...path].join('\n'), () => ({ variable, path, demands: [], pressing }));
          need?.demands.push(wanted);
          return;
        }
        case 'given':
          return addTo(plan.wishes, sourceOf(survey, node, site), { path, wanted });
        case 'local': {
          const writes = survey.writesOf(node, site);
          const write = choose(
            writes,
            writes.slice(0, MAX_WRITES).filter(({ value }) => canGive(value, path, wanted.accepts)),
          );
          if (!write) return;
          fuel -= 4;
          if (write.value) want(write.value, write.site, wanted, path);
          return write.site === site ? undefined : approach(write.site, false);
        }
        case 'apply':
          return want(
            RETURNED,
            { ...site, scope: survey.functions.get(node.name) ?? site.scope },
            wanted,
            path,
          );
        case 'member': {
          const key = guess(node.key);
          if (key === 'length')
            return operate(node, site, {
              ...wanted,
              sizes: wanted.candidates.filter((size) => typeof size === 'number'),
            });
          return want(node.object, site, wanted, [
            typeof key === 'string' || typeof key === 'number' ? key : 0,
            ...path,
          ]);
        }
        case 'record':
        case 'list': {
          const part =
            node.kind === 'list'
              ? node.items[Number(path[0] ?? 0)]
              : node.fields.find(({ name }) => name === path[0])?.value;
          return part && want(part, site, wanted, path.slice(1));
        }
        case 'not':
          return want(node.value, site, boolean(!wanted.accepts(true)));
        case 'logical': {
          const decisive = node.operator === 'or';
          if (path.length > 0 || wanted.accepts(true) === wanted.accepts(false))
            return want(node.left, site, wanted, path);
          const outcome = wanted.accepts(true);
          if (outcome === decisive && choose(node, [true, false]))
            return want(node.left, site, boolean(outcome));
          want(node.right, site, boolean(outcome));
          // Should the left operand decide, the outcome is the same, so it only must not fail.
          return outcome === decisive ? undefined : want(node.left, site, boolean(outcome));
        }
        case 'coalesce':
          if (!canGive(node.right, path, wanted.accepts) || choose(node, [true, false]))
            return want(node.left, site, wanted, path);
          want(node.left, site, absent());
          return want(node.right, site, wanted, path);
        case 'conditional': {
          const arm = choose(
            node,
            [node.then, node.otherwise].filter((value) => canGive(value, path, wanted.accepts)),
          );
          if (arm) want(arm, site, wanted, path);
          return arm && want(node.test, site, boolean(arm === node.then));
        }
        case 'localized':
          return void node.options.map(({ value }) => want(value, site, wanted, path));
        case 'over':
          return want(node.body, site, boolean(wanted.accepts(node.operation === 'filter' ? [1] : true)));
        case 'literal':
          return;
        default:
          return node.kind === 'convert' && path.length > 0
            ? want(node.value, site, wanted, path)
            : operate(node, site, wanted);
      }
    };

    /** The keys of the need that lie below what the write stores, or nothing if it stores elsewhere. */
    const remainder = ({ place }: Write, path: Key[]): Key[] | undefined => {
      const keys = pathOf(place)?.slice(1) ?? [];
      return keys.every((key, index) => index >= path.length || key === String(path[index]))
        ? path.slice(keys.length)
        : undefined;
    };
    const supply = (key: string, variable: Variable, path: Key[], all: Wanted[]): void => {
      const first = all[0] as Wanted;
      const samples = [
        valueAt(read(variable.name), path.map(String)),
        ...all.flatMap((wanted) => wanted.candidates),
      ];
      // A demand that contradicts nearer ones stands for an earlier moment, when the variable held something else.
      let agreeing = samples.filter(first.accepts);
      const kept = all.filter((wanted) => {
        const rest = agreeing.filter(wanted.accepts);
        if (rest.length > 0) agreeing = rest;
        return wanted === first || rest.length > 0 || agreeing.length === 0 || agreeing.every(isAbsent);
      });
      const wanted: Wanted = {
        accepts: (value) => kept.every((demand) => demand.accepts(value)),
        candidates: kept.flatMap((demand) => demand.candidates).slice(0, MAX_WRITES),
        sizes: kept.flatMap((demand) => demand.sizes ?? []),
      };
      for (const demand of all) addTo(plan.wishes, variable, { path, wanted: demand });
      const writes = survey.writesOf({ kind: 'variable', name: variable.name }, target ?? ({} as Site));
      const start =
        writes.length > MAX_WRITES ? (choose(writes, [...Array(16).keys()]) ?? 0) * (writes.length >> 4) : 0;
      const able = writes.slice(start, start + MAX_WRITES).filter((write) => {
        const rest = remainder(write, path);
        const deeper = (pathOf(write.place)?.length ?? 1) > path.length + 1;
        return (
          rest &&
          (deeper || canGive(write.value, rest, wanted.accepts)) &&
          Number.isFinite(write.site.region.depth)
        );
      });
      const lacking = pressing && !wanted.accepts(samples[0]);
      const byHost =
        isExternal(variable) && (able.length === 0 || choose(variable, [true, true, true, false]));
      const chosen = lacking && !byHost ? choose(key, able) : undefined;
      if (lacking && (byHost || chosen?.byModel)) plan.unmet.add(variable);
      if (lacking && !byHost && !chosen && depth === 1) plan.hopeless = true;
      if (chosen?.value) want(chosen.value, chosen.site, wanted, remainder(chosen, path));
      if (chosen) approach(chosen.site, true);
      pressing = false;
      for (const write of able
        .filter(({ value }) => value && value.kind !== 'literal')
        .slice(0, BYSTANDERS)) {
        if (write !== chosen && write.value) want(write.value, write.site, wanted, remainder(write, path));
      }
    };

    for (const { expression, site, wanted } of demands) want(expression, site, wanted);
    if (target) approach(target, true);
    for (depth = 1; depth <= MAX_DEPTH && needs.size > 0; depth++) {
      const open = needs;
      needs = new Map();
      for (const [key, need] of open) {
        if (settledNeeds.has(key)) continue;
        settledNeeds.add(key);
        pressing = need.pressing;
        supply(key, need.variable, need.path, need.demands);
      }
    }
    return plan;
  };
}
