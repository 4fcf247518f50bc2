/**
 * Learns what a bot expects of each value from how it uses it: the literals that it is compared with, the members read
 * from it, and whether it counts as a number or a moment. A function is looked at anew for each call.
 */

import { findBuiltIn } from '../../expression/builtins.ts';
import type { Value } from '../../expression/value.ts';
import type { BotFunction } from '../../model/bot.ts';
import { literalText } from '../../model/build.ts';
import type { Apply, BuiltIn, Expression, Script } from '../../model/expression.ts';
import { groupBy, lazy, remembered } from '../../model/maps.ts';
import type { TypeKind } from '../../model/node.ts';
import { operandsOf } from '../../rewrite/expressions.ts';
import { DEFAULT_CLOCK } from '../../scenario/play.ts';
import { samplePattern } from './sample-pattern.ts';
import type { Study } from './study.ts';
import { RETURNED, type Site, sourceOf } from './survey.ts';
import { type PartUse, type Pool, partOf, type Use, usesIn } from './uses.ts';
import { SPELT } from './wanted.ts';

export interface Hints {
  literals: Value[];
  /** Once for each use. */
  kinds: TypeKind[];
  /** Values of a form that some use cannot do without. */
  samples: Value[];
  /** Under no key, those of the elements. */
  parts: Map<string | undefined, () => Hints>;
}

/** Gives the hints for a variable, an action's result by the action's name, a tool's arguments or an ask's answer. */
export type HintFinder = (source: object | string) => Hints;

/** One call of a function, with the uses of its locals there. */
interface Call {
  locals: Map<string, Pool>;
  depth: number;
}

const MAX_LITERALS = 24;
const MAX_CALL_DEPTH = 5;
const CALLS_PER_EXPRESSION = 4;

export const NO_HINTS: Hints = { literals: [], kinds: [], samples: [], parts: new Map() };

/** Days before, on and after that of the clock. */
const MOMENTS = [-40, 0.1, 1, 3, 20].map((days) => ({
  sample: new Date(Date.parse(DEFAULT_CLOCK) + days * 86_400_000).toISOString(),
}));
const ZONES = [{ sample: 'UTC' }];

/** What built-ins need of their arguments, beyond the declared kinds. */
const NEEDS: [RegExp, Use[][]][] = [
  [/^(parseDate|momentOf|momentOfIso|formatDate)$/, [MOMENTS]],
  [/^(wallClock|fromWallClock|zoneOffset)$/, [[], ZONES]],
  [/^(toNumber|parseInt|parseFloat|isInteger)$/, [[{ kind: 'number' }]]],
  [/^(elements|isList)$/, [[{ kind: 'list' }]]],
];

const KIND_OF: Record<string, TypeKind> = { number: 'number', boolean: 'boolean', string: 'text' };

const asKind = (kind: TypeKind | undefined): Use[] => (kind && kind !== 'unknown' ? [{ kind }] : []);
const asLiterals = (values: Value[]): Use[] => values.map((literal) => ({ literal }));

function hintsIn(pool: Pool): Hints {
  const uses = usesIn(pool);
  const literals = [...new Set(uses.flatMap((use) => ('literal' in use ? [use.literal] : [])))];
  const parts = groupBy(
    uses.filter((use): use is PartUse => 'key' in use),
    ({ key }) => key,
  );
  return {
    literals: literals.slice(0, MAX_LITERALS),
    kinds: uses.flatMap(
      (use) => ('kind' in use ? use.kind : 'literal' in use && KIND_OF[typeof use.literal]) || [],
    ),
    samples: uses.flatMap((use) => ('sample' in use ? [use.sample] : [])),
    parts: new Map(
      [...parts].map(([key, all]) => [key, lazy(() => hintsIn({ direct: all.flatMap((use) => use.uses) }))]),
    ),
  };
}

/** Texts that a call of a built-in looks for in its first argument. */
export function soughtTexts({ name, args }: BuiltIn): string[] {
  const [text, flags] = args.slice(1).map((arg) => (arg.kind === 'literal' ? arg.value : undefined));
  if (typeof text !== 'string') return [];
  return /^match|Pattern$/.test(name)
    ? samplePattern(text, String(flags ?? ''))
    : [text, `${text}b`, `a${text}b`];
}

/** Whether a call of a built-in gives the elements of its first argument. */
export const keepsElements = ({ name }: BuiltIn): boolean =>
  ['elements', 'reverse', 'sortBy', 'required', 'slice'].includes(name);

function literalsOfCode({ code }: Script): Value[] {
  const found = code.matchAll(/'([^'\\\n]{1,40})'|"([^"\\\n]{1,40})"|\b(\d+(?:\.\d+)?)\b/g);
  return [...found].map(([, single, double, digits]) => single ?? double ?? Number(digits));
}

/** The key under which a reader holds an error as a value. Nothing from outside has it. */
export const HELD_ERROR = '#error';

export function gatherHints({ survey, operationAt }: Study): HintFinder {
  const pools = new Map<object | string, Pool>();
  const poolOf = (source: object | string): Pool => remembered(pools, source, () => ({ direct: [] }));
  const byScope = <T extends { site: Site }>(parts: T[]): Map<object, T[]> =>
    groupBy(parts, ({ site }) => site.scope);
  const expressions = byScope(survey.expressions);
  const writes = byScope(survey.writes);
  let room = CALLS_PER_EXPRESSION * survey.expressions.length;

  /** Within a call only the locals count: what else the function reads is seen once, in the function itself. */
  const usesOfPlace = (node: Expression, site: Site, call?: Call): Use[] => {
    if (node.kind === 'member') return partOf(usesOfPlace(node.object, site, call), literalText(node.key));
    if (call)
      return node.kind === 'local' ? [remembered(call.locals, node.name, () => ({ direct: [] }))] : [];
    const isNamed = node.kind === 'variable' || node.kind === 'local' || node.kind === 'given';
    return isNamed ? [poolOf(sourceOf(survey, node, site))] : [];
  };
  /** The constants that an expression is, holds or was given. */
  const constantsOf = (node: Expression, site?: Site): Value[] => {
    if (node.kind === 'literal') return KIND_OF[typeof node.value] ? [node.value] : [];
    if (node.kind === 'list') return node.items.flatMap((item) => constantsOf(item));
    const stored = site && node.kind === 'variable' ? survey.writesOf(node, site).slice(0, MAX_LITERALS) : [];
    return stored.flatMap(({ value }) => (value ? constantsOf(value) : []));
  };
  const walk = (scope: object, call?: Call): void => {
    for (const { expression, site } of expressions.get(scope) ?? []) note(expression, [], site, call);
    for (const { place, home, value, site, element } of writes.get(scope) ?? []) {
      const uses = usesOfPlace(place, home, call);
      if (element) note(element, partOf(uses), site, call);
      if (value && !('parameters' in home.scope && home !== site)) note(value, uses, site, call);
    }
  };
  const usesOfArguments = (callee: BotFunction, uses: Use[], depth: number): Use[][] => {
    const locals = lazy(() => {
      const call: Call = { locals: new Map([['', { direct: [...uses] }]]), depth };
      if (depth <= MAX_CALL_DEPTH && room-- > 0) walk(callee, call);
      return call.locals;
    });
    return callee.parameters.map(({ name }) => {
      const direct: Use[] = [];
      return [{ direct, open: () => direct.push(locals().get(name) ?? { direct: [] }) }];
    });
  };
  const usesByBuiltIn = (node: BuiltIn, uses: Use[], site: Site): Use[][] => {
    if (node.name === 'fromJson') return [[{ key: SPELT, uses }]];
    const { parameters = [], returns } = findBuiltIn(node.name) ?? {};
    const needs = NEEDS.find(([names]) => names.test(node.name))?.[1] ?? [];
    const among = /^(includes|indexOf)$/.test(node.name) ? constantsOf(node.args[0] as Expression, site) : [];
    const keeps = keepsElements(node) || (returns === 'text' && parameters[0] === 'text');
    return node.args.map((_, index) => [
      ...asKind(parameters[index]),
      ...(needs[index] ?? []),
      ...asLiterals(index > 0 ? among : needs.length > 0 ? [] : soughtTexts(node)),
      ...((keeps && index === 0) || node.name === 'concat' ? uses : []),
    ]);
  };
  const usesByCall = (node: Apply, uses: Use[], site: Site, call?: Call): Use[][] => {
    const callee = survey.functions.get(node.name);
    if (!callee) return [];
    const { keeps, takes = [] } = operationAt(node);
    if (keeps) return node.args.map(() => [...uses, ...asKind(takes.length === 1 ? takes[0] : undefined)]);
    if (!call) note(RETURNED, uses, { ...site, scope: callee });
    return usesOfArguments(callee, uses, (call?.depth ?? 0) + 1);
  };
  /** For each operand, given those of the whole. */
  const usesOfOperands = (node: Expression, uses: Use[], site: Site, call?: Call): Use[][] => {
    switch (node.kind) {
      case 'member':
        return ['length', HELD_ERROR].includes(literalText(node.key) ?? '')
          ? []
          : [[{ key: literalText(node.key), uses }]];
      case 'record':
        return node.fields.map(({ name }) => partOf(uses, name));
      case 'list':
        return node.items.map(() => partOf(uses));
      case 'arithmetic': {
        const constants = [node.left, node.right].flatMap((side) => constantsOf(side, site));
        const isSum = node.operator !== '+' || constants.some((value) => typeof value === 'number');
        const zeroes = node.operator === '-' ? asLiterals(constants) : [];
        return Array(2).fill(isSum ? [...asKind('number'), ...zeroes] : []);
      }
      case 'order':
      case 'equality':
        return [node.right, node.left].map((other) => asLiterals(constantsOf(other, site)));
      case 'logical':
      case 'coalesce':
        return [[...uses, ...asKind(KIND_OF[typeof constantsOf(node.right)[0]])], uses];
      case 'conditional':
        return [[], uses, uses];
      case 'convert':
        return [[...uses, ...asKind(node.to.kind)]];
      case 'builtIn':
        return usesByBuiltIn(node, uses, site);
      case 'apply':
        return usesByCall(node, uses, site, call);
      case 'over':
        if (node.operation === 'map') return [[], partOf(uses)];
        return [
          node.operation === 'filter' ? uses : node.operation === 'find' ? [{ key: undefined, uses }] : [],
        ];
      case 'script':
        return Array(node.bindings.length).fill(asLiterals(literalsOfCode(node)));
      case 'template':
        return node.parts.length === 1 ? [uses] : [];
      default:
        return node.kind === 'native' ? [uses] : [];
    }
  };
  const note = (node: Expression, uses: Use[], site: Site, call?: Call): void => {
    if (node.kind === 'variable' || node.kind === 'local' || node.kind === 'given') {
      for (const pool of usesOfPlace(node, site, call) as Pool[]) pool.direct.push(...uses);
    } else if (node.kind !== 'literal') {
      const each = usesOfOperands(node, uses, site, call);
      for (const [index, operand] of operandsOf(node).entries()) note(operand, each[index] ?? [], site, call);
    }
  };

  for (const variable of survey.variables.values())
    poolOf(variable).direct.push(...asKind(variable.type.kind));
  for (const scope of new Set([...expressions.keys(), ...writes.keys()])) walk(scope);
  const known = new Map<object | string, Hints>();
  return (source) => remembered(known, source, () => hintsIn(poolOf(source)));
}
