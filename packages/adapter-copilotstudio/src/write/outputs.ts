/* Core hands a value back from a flow in a shared variable, which the caller empties. A topic has outputs for that. */
import {
  accessOf,
  type Bot,
  blocksOf,
  empties,
  groupBy,
  type Node,
  type Printable,
  type Statement,
  storedBy,
  usesOf,
  type Variable,
} from '@botferry/core/adapter';
import { type Formulas, formulasOf } from './formulas.ts';

/** A statement, with the one that comes after it in its flow. */
interface Place {
  flow: string;
  node: Statement;
  next?: Statement;
}

/** Stands for the end of a block that is not the flow's. */
const MORE: Statement = { kind: 'wait' };

function placesIn({ flows }: Bot): Place[] {
  const places: Place[] = [];
  const visit = (flow: string, block: Statement[], after?: Statement): void => {
    for (const [index, node] of block.entries()) {
      const next = block[index + 1] ?? after;
      places.push({ flow, node, next: node.kind === 'goto' ? undefined : next });
      for (const inner of blocksOf(node)) visit(flow, inner, node.kind === 'if' ? next : MORE);
    }
  };
  for (const { name, body } of flows) visit(name, body);
  return places;
}

const DATA_TYPES: Record<string, string> = { text: 'String', number: 'Number', boolean: 'Boolean' };
const ownName = (name: string): string => name.replace(/^.*\./, '');

const onlyReturns = (node: Statement): boolean =>
  node.kind === 'if' &&
  !!node.implied &&
  !node.otherwise?.length &&
  node.branches.every(({ then }) => then.at(-1)?.kind === 'return');
const isLast = (next: Statement | undefined): boolean => !next || next.kind === 'return';

/** The variables that only carry a value from the end of a flow to its caller, each with the flows that give one. */
export function outputsOf(bot: Bot): Map<string, Set<string>> {
  const [uses, places] = [usesOf(bot), placesIn(bot)];
  const placeOf = new Map<Node, Place>(places.map((place) => [place.node, place]));
  const links = groupBy(places, ({ node }) =>
    node.kind === 'callFlow' || node.kind === 'goto' ? node.flow : undefined,
  );

  function giversOf({ name }: Variable): Set<string> | undefined {
    const { reads = [], writes = [] } = uses.get(name) ?? {};
    const fills = writes
      .filter(({ node }) => !empties(node as Statement))
      .map(({ node }) => placeOf.get(node));
    if (!fills.every((place) => place?.node.kind === 'set' && isLast(place.next))) return undefined;
    const givers = new Set(fills.map((place) => place?.flow ?? ''));
    const takers = new Set<Node>();
    const isEmptied = (node: Statement | undefined): boolean =>
      !!node && empties(node) && storedBy(node) === name;
    const tests = (node: Statement | undefined): Statement[] | undefined =>
      node?.kind === 'if'
        ? node.branches.find(({ when }) => accessOf(when).reads.has(name))?.then
        : undefined;
    for (const giver of givers)
      for (const { flow, next } of links.get(giver) ?? []) {
        // The test of another output may stand between.
        const first = next && !tests(next) && onlyReturns(next) ? placeOf.get(next)?.next : next;
        const then = tests(first);
        const isCopied = first?.kind === 'set' && accessOf(first.value).reads.has(name);
        if (first && (then || isCopied)) for (const node of [first, ...(then ?? [])]) takers.add(node);
        if (isEmptied(then?.[0]) || isEmptied(first) || isCopied) continue;
        if (!isLast(first) && then?.at(-1)?.kind !== 'return') return undefined;
        givers.add(flow);
      }
    return givers.size > 0 && reads.every(({ node }) => takers.has(node)) ? givers : undefined;
  }

  const formulas = formulasOf(bot);
  const ownNames = new Set(
    bot.variables.flatMap(({ name, flow }) => (flow ? ownName(name).toLowerCase() : [])),
  );
  const isOwn = ({ name, id, implied, flow, initial, writers }: Variable): boolean =>
    !!implied &&
    !id &&
    !flow &&
    !initial &&
    writers.every((one) => one === 'bot') &&
    formulas.variable(name).kind in DATA_TYPES &&
    !ownNames.has(ownName(name).toLowerCase());
  return new Map(
    bot.variables.filter(isOwn).flatMap((node) => {
      const givers = giversOf(node);
      return givers ? [[node.name, givers] as const] : [];
    }),
  );
}

/** The variables that the topic gives. */
export const givenBy = (flow: string, { outputs }: Formulas): string[] =>
  [...outputs].flatMap(([name, givers]) => (givers.has(flow) ? name : []));

/** What the topic declares of its outputs, and what a node that calls it binds them to. */
export function printOutputs(
  flow: string,
  formulas: Formulas,
): { outputType?: Printable; output?: Printable } {
  const names = givenBy(flow, formulas);
  const each = (value: (name: string) => Printable): Printable =>
    new Map(names.map((name) => [ownName(name), value(name)]));
  if (names.length === 0) return {};
  return {
    outputType: { properties: each((name) => ({ type: DATA_TYPES[formulas.variable(name).kind] })) },
    output: { binding: each(formulas.spelt) },
  };
}
