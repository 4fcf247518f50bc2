/* A topic's lines become its nodes. */
import { commented, linked, type Node, type Printable } from '@botferry/core/adapter';
import type { Line, TopicNode } from './nodes.ts';

const blocksIn = ({ conditions = [], elseActions = [] }: TopicNode): Line[][] => [
  ...conditions.map(({ actions }) => actions),
  elseActions,
];

const mapLines = (line: TopicNode, change: (block: Line[]) => Line[]): TopicNode => ({
  ...line,
  conditions: line.conditions?.map((one) => ({ ...one, actions: change(one.actions) })),
  elseActions: change(line.elseActions ?? []),
  actions: change(line.actions ?? []),
});

/** Stands for the id of what follows the last node of a Foreach's body. */
const NEXT_ROW = ' next row';

/** Gives each label the id of the node that runs next there, and each node that of the one below it. */
function placeLabels(
  lines: Line[],
  after: string | undefined,
  places: Map<string | TopicNode, string | undefined>,
): void {
  let next = after;
  for (const line of lines.toReversed()) {
    places.set('label' in line ? line.label : line, next);
    if ('label' in line) continue;
    for (const inner of blocksIn(line)) placeLabels(inner, next, places);
    placeLabels(line.actions ?? [], NEXT_ROW, places);
    next = line.id;
  }
}

/** Takes out the added jumps that lead where the topic goes anyway. */
function withoutIdleJumps(lines: Line[]): Line[] {
  const places = new Map<string | TopicNode, string | undefined>();
  placeLabels(lines, undefined, places);
  const isIdle = (line: TopicNode): boolean =>
    (line.from.implied || !line.from.at) === true &&
    (line.to === undefined
      ? line.kind === 'EndDialog' && !places.get(line)
      : places.get(line.to) === places.get(line));
  const prune = (block: Line[]): Line[] =>
    block.flatMap((line): Line[] => {
      if ('label' in line) return [line];
      if (isIdle(line)) return [];
      return [mapLines(line, prune)];
    });
  return prune(lines);
}

const leaves = (actions: Line[]): boolean => {
  const last = actions.at(-1);
  return !!last && 'kind' in last && /^(?:GotoAction|EndDialog)$/.test(last.kind);
};

/** An added group whose branches all leave becomes the start of the group below it. */
function withStackedGroups(lines: Line[]): Line[] {
  const made: Line[] = [];
  for (const given of lines) {
    const line = 'label' in given ? given : mapLines(given, withStackedGroups);
    const above = made.at(-1);
    const cases = above && 'kind' in above && !above.elseActions?.length ? above.conditions : undefined;
    if (
      'kind' in line &&
      line.conditions &&
      cases?.every(({ from, actions }) => from.implied && leaves(actions))
    )
      made[made.length - 1] = { ...line, conditions: [...cases, ...line.conditions] };
    else made.push(line);
  }
  return made;
}

const isStore = (line: Line | undefined): line is TopicNode =>
  !!line && 'kind' in line && line.kind === 'SetVariable';

const isAdded = ({ from }: TopicNode): boolean => from.implied === true && !from.comments;

/** An added store joins other added ones. A flag, such as that a record exists, also joins the author's store that raises it. */
const mayJoin = (line: Line, first: Line | undefined): boolean =>
  isStore(line) && isStore(first) && isAdded(line) && (isAdded(first) || line.properties?.value === true);

const namesIn = ({ properties }: TopicNode): string[] =>
  `${properties?.variable} ${properties?.value}`.match(/\b(?:Topic|Global)\.\w+/g) ?? [];

/** Nothing says in which order a node sets its variables, so none may touch another's variable. */
function withJoinedStores(lines: Line[]): Line[] {
  const runs: { lines: [Line, ...Line[]]; stored: Set<string>; used: Set<string> }[] = [];
  for (const given of lines) {
    const line = 'label' in given ? given : mapLines(given, withJoinedStores);
    const names = isStore(line) ? namesIn(line) : [];
    const [stored = '', run] = [names[0], runs.at(-1)];
    const joins =
      run &&
      mayJoin(line, run.lines[0]) &&
      !run.used.has(stored) &&
      !names.some((name) => run.stored.has(name));
    if (!joins) runs.push({ lines: [line], stored: new Set([stored]), used: new Set(names) });
    else {
      run.lines.push(line);
      run.stored.add(stored);
      for (const name of names) run.used.add(name);
    }
  }
  return runs.map(({ lines: [first, ...rest] }) => {
    if (rest.length === 0) return first;
    const assignments = ([first, ...rest] as TopicNode[]).map(({ from, properties }) =>
      linked(from, properties),
    );
    return { ...(first as TopicNode), kind: 'SetMultipleVariables', properties: { assignments } };
  });
}

/** The nodes as YAML values. */
export function finish(given: Line[]): Printable[] {
  const lines = withJoinedStores(withStackedGroups(withoutIdleJumps(given)));
  const places = new Map<string | TopicNode, string | undefined>();
  placeLabels(lines, undefined, places);
  const described = (from: Node, value: object): Printable => commented(linked(from, value), from.comments);
  const print = (block: Line[] = []): Printable[] | undefined => {
    const nodes = block.flatMap((line) => {
      if ('label' in line) return [];
      const { kind, id, from, properties, to, conditions, elseActions, actions } = line;
      const actionId = to === undefined ? undefined : places.get(to);
      // A jump to the very end ends the topic.
      if (to !== undefined && actionId === undefined) return [described(from, { kind: 'EndDialog', id })];
      if (actionId === NEXT_ROW) return [described(from, { kind: 'ContinueLoop', id })];
      const cases = conditions?.map((one) =>
        described(one.from, { id: one.id, condition: one.condition, actions: print(one.actions) }),
      );
      return [
        described(from, {
          kind,
          id,
          ...properties,
          actionId,
          conditions: cases,
          elseActions: print(elseActions),
          actions: print(actions),
        }),
      ];
    });
    return nodes.length > 0 ? nodes : undefined;
  };
  return print(lines) ?? [];
}
