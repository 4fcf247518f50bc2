/**
 * Keeps a correspondence true while rewrites change the result. Each function changes it in place,
 * and speaks of the result alone: a move's `source` is a path as it was before this rewrite, not in the source bot.
 */
import { groupBy } from '../model/maps.ts';
import type { ActionLink, Correspondence, Link, Path, Rename, ToolLink, ToolUse } from './correspondence.ts';

export function startsWith(path: Path, prefix: Path): boolean {
  return prefix.length <= path.length && prefix.every((key, index) => key === path[index]);
}

/** Finds the longest link whose `side` covers a path. */
export function linkFinder(links: Link[], side: 'source' | 'target'): (path: Path) => Link | undefined {
  const byPath = new Map(links.map((link) => [JSON.stringify(link[side]), link]));
  return (path) => {
    for (let length = path.length; length >= 0 && byPath.size > 0; length--) {
      const link = byPath.get(JSON.stringify(path.slice(0, length)));
      if (link) return link;
    }
    return undefined;
  };
}

/** Where a path that the link covers lies in the result. */
export function follow(link: Link, path: Path): Path {
  return [...link.target, ...path.slice(link.source.length)];
}

function compose(links: Link[], moves: Link[]): Link[] {
  const covering = linkFinder(moves, 'source');
  const byRoot = groupBy(moves, (move) => move.source[0]);
  return links.flatMap((link) => {
    const move = covering(link.target);
    const near = link.target.length === 0 ? moves : (byRoot.get(link.target[0]) ?? []);
    const parts = near
      .filter((part) => part.source.length > link.target.length && startsWith(part.source, link.target))
      .map((part) => ({
        ...link,
        ...part,
        source: [...link.source, ...part.source.slice(link.target.length)],
      }));
    if (move) return [{ ...link, ...move, source: link.source, target: follow(move, link.target) }, ...parts];
    return parts.length > 0 ? parts : [link];
  });
}

/** Like `compose`, where a path without a link stands for itself. */
function composeOpen(links: Link[], moves: Link[]): Link[] {
  const linked = linkFinder(links, 'target');
  const composed = compose(links, moves);
  const known = new Set(composed.map(({ source }) => String(source)));
  return [...composed, ...moves.filter(({ source }) => !linked(source) && !known.has(String(source)))];
}

/**
 * Renames, flattens, nests or encodes variables. Pass all of a rewrite's moves in one call.
 * Moving parts out of a variable unlinks the rest of it, unless it has a move too, perhaps to itself.
 */
export function moveVariables(correspondence: Correspondence, moves: Link[]): void {
  const covering = linkFinder(moves, 'source');
  const moved = (path: Path): Path => {
    const move = covering(path);
    return move ? follow(move, path) : path;
  };
  const movedName = (name: string): string => moved([name]).join('.');
  correspondence.variables = compose(correspondence.variables, moves);
  correspondence.introduced.variables = correspondence.introduced.variables.map(movedName);
  for (const link of correspondence.exists ?? []) link.target = moved(link.target);
  for (const { target } of correspondence.host)
    if ('variable' in target) target.variable = moved(target.variable);
  for (const link of correspondence.tools) {
    if (link.throughVariables)
      for (const parameter of link.parameters) parameter.target = movedName(parameter.target);
  }
}

/** The link of the result's action of this name. An action without one keeps its name and fields. */
export function findActionLink({ actions }: Pick<Correspondence, 'actions'>, name: string): ActionLink {
  return (
    actions.find((link) => link.target === name) ?? { source: name, target: name, inputs: [], outputs: [] }
  );
}

/** Like `findActionLink`, for a pass that is about to change the link. */
export function actionLink(correspondence: Correspondence, name: string): ActionLink {
  const link = findActionLink(correspondence, name);
  if (!correspondence.actions.includes(link)) correspondence.actions.push(link);
  return link;
}

/** The link of the result's tool of this name, made if there is none yet. */
function toolLink(correspondence: Correspondence, name: string): ToolLink {
  const known = correspondence.tools.find((link) => link.target === name);
  if (known) return known;
  const link: ToolLink = { source: name, target: name, parameters: [] };
  correspondence.tools.push(link);
  return link;
}

/** Renames, flattens, nests or encodes the inputs or the outputs of an action. */
export function moveActionFields(
  correspondence: Correspondence,
  action: string,
  side: 'inputs' | 'outputs',
  moves: Link[],
): void {
  if (moves.length === 0) return;
  const link = actionLink(correspondence, action);
  const covering = linkFinder(moves, 'source');
  const moved = (name: string): string => covering([name])?.target.at(-1) ?? name;
  link[side] = composeOpen(link[side], moves);
  if (side === 'inputs' && link.addedInputs) link.addedInputs = link.addedInputs.map(moved);
  if (side === 'outputs' && link.failureOutput) link.failureOutput = moved(link.failureOutput);
}

type Names = ReadonlyMap<string, string>;

/** Renames the targets of the links, and adds a link for each renamed name that had none. */
function renameAll<T extends { target?: string }>(
  links: T[],
  names: Names,
  make: (rename: Rename) => T,
): T[] {
  const linked = new Set(links.map((link) => link.target));
  const added = [...names].filter(([source, target]) => source !== target && !linked.has(source));
  return [
    ...links.map((link) =>
      link.target === undefined ? link : { ...link, target: names.get(link.target) ?? link.target },
    ),
    ...added.map(([source, target]) => make({ source, target })),
  ];
}

function toolUses({ intents, updates }: Correspondence): ToolUse[] {
  return [...intents, ...updates.flatMap((link) => [link.set ?? [], link.clear ?? []].flat())];
}

export function renameToolParameters(correspondence: Correspondence, tool: string, names: Names): void {
  if (names.size === 0) return;
  const renamed = (name: string): string => names.get(name) ?? name;
  for (const { set } of correspondence.updates)
    if (set?.tool === tool) set.parameter = renamed(set.parameter);
  for (const use of toolUses(correspondence)) {
    if (use.tool !== tool || !use.with) continue;
    use.with = Object.fromEntries(Object.entries(use.with).map(([name, value]) => [renamed(name), value]));
  }
  if (correspondence.introduced.tools.includes(tool)) return;
  const link = toolLink(correspondence, tool);
  if (!link.throughVariables) link.parameters = renameAll(link.parameters, names, (rename) => rename);
}

/** Each map goes from a name in the result so far to its new one. */
export function renameInResult(
  correspondence: Correspondence,
  renames: Partial<Record<'variables' | 'fields' | 'actions' | 'tools' | 'states', Names>>,
): void {
  const { variables, fields, actions, tools, states } = renames;
  if (variables) {
    moveVariables(
      correspondence,
      [...variables].map(([from, to]) => ({ source: [from], target: [to] })),
    );
  }
  if (fields) {
    correspondence.fields = renameAll(correspondence.fields, fields, (rename) => rename);
    const renamed = (path: Path): Path => path.map((key, index) => (index > 0 && fields.get(key)) || key);
    for (const link of correspondence.variables) link.target = renamed(link.target);
    for (const { inputs, outputs } of correspondence.actions) {
      for (const link of [...inputs, ...outputs]) link.target = renamed(link.target);
    }
  }
  if (states) correspondence.states = renameAll(correspondence.states, states, (rename) => rename);
  if (actions) {
    correspondence.actions = renameAll(correspondence.actions, actions, (rename) => ({
      ...rename,
      inputs: [],
      outputs: [],
    }));
    for (const helper of correspondence.helpers.actions)
      helper.name = actions.get(helper.name) ?? helper.name;
  }
  if (tools) {
    const introduced = new Set(correspondence.introduced.tools);
    const authored = new Map([...tools].filter(([name]) => !introduced.has(name)));
    correspondence.tools = renameAll(correspondence.tools, authored, (rename) => ({
      ...rename,
      parameters: [],
    }));
    correspondence.introduced.tools = [...introduced].map((name) => tools.get(name) ?? name);
    for (const use of toolUses(correspondence)) use.tool = tools.get(use.tool) ?? use.tool;
  }
}
