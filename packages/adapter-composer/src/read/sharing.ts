import {
  type Expression,
  literal,
  mapBodies,
  mapStatements,
  type Position,
  pathOf,
  rootOf,
  type Statement,
} from '@botferry/core/adapter';
import { equal, impliedSet, isPresent, when } from './forms.ts';
import { turnVariable } from './memory.ts';
import { type Reading, remember, warn } from './reading.ts';
import { type TurnGraph, turnGraph } from './same-turn.ts';

// Until its turn ends, a list or record that Composer has assigned is one object under both names. The model copies.
// So where an edit can follow such an assignment in one turn, the edit is followed by a copy to the other name.

interface Notes {
  /** Where the `EditArray` actions stand. Their statements look like assignments, but change the list itself. */
  edits: Set<Position>;
  /** The statements that give a loop its value, with the element that it is. */
  elements: Map<Statement, Expression>;
}

export const sharingNotes = (reading: Reading): Notes =>
  remember(reading, 'sharing', () => ({ edits: new Set(), elements: new Map() }));

interface Share {
  statement: Statement;
  copy: Expression;
  original: Expression;
  /** Set if only a part is shared, to the side whose edits the other would see. The model cannot follow those. */
  partial?: Expression;
  reach?: Set<Statement>;
  flag?: Expression;
}

/** The keys that lead to a place, with `*` for a computed one. */
function keysOf(place: Expression): string[] {
  if (place.kind !== 'member') return [place.kind === 'variable' ? place.name.toLowerCase() : ''];
  return [
    ...keysOf(place.object),
    place.key.kind === 'literal' ? String(place.key.value).toLowerCase() : '*',
  ];
}

const isPlace = (value: Expression): boolean => rootOf(value).kind === 'variable';
const leadsTo = (outer: string[], inner: string[]): boolean =>
  outer.length <= inner.length &&
  outer.every((key, index) => key === inner[index] || key === '*' || inner[index] === '*');

/** The places that a list or record is built from. */
function heldIn(value: Expression | undefined): Expression[] {
  if (value?.kind === 'list') return value.items.flatMap(heldIn);
  if (value?.kind === 'record') return value.fields.flatMap((field) => heldIn(field.value));
  return value && isPlace(value) ? [value] : [];
}

function sharesOf(statement: Statement, { edits, elements }: Notes): Share[] {
  const held = (copy: Expression, value?: Expression): Share[] =>
    heldIn(value).map((original) => ({ statement, copy, original, partial: original }));
  if (statement.kind === 'editList') return held(statement.target, statement.value);
  if (statement.kind !== 'set' || !isPlace(statement.target)) return [];
  const { target: copy, value, at, implied } = statement;
  const element = elements.get(statement);
  if (element) return [{ statement, copy, original: element }];
  if (implied || (at && edits.has(at))) return [];
  const original = value.kind === 'coalesce' ? value.left : value;
  if (isPlace(original)) {
    const [from, to] = [keysOf(original), keysOf(copy)];
    if (leadsTo(from, to) || leadsTo(to, from)) return [];
    return [
      { statement, copy, original, partial: from.includes('*') || to.includes('*') ? copy : undefined },
    ];
  }
  const isElement = value.kind === 'apply' && /^(?:first|last|getProperty)(?:_\d+)?$/.test(value.name);
  const [source] = isElement ? value.args : [];
  return source && isPlace(source)
    ? [{ statement, copy, original: source, partial: copy }]
    : held(copy, value);
}

/** The keys of the object that the statement changes in place, or of the place that it gives another value. */
function effectOf(statement: Statement, { edits }: Notes): { changes?: string[]; replaces?: string[] } {
  const target =
    statement.kind === 'callFlow' ? statement.result : 'target' in statement ? statement.target : undefined;
  if (!target || !isPlace(target)) return {};
  const keys = keysOf(target);
  if (statement.at && edits.has(statement.at) && !statement.implied) return { changes: keys };
  return { changes: keys.length > 1 ? keys.slice(0, -1) : undefined, replaces: keys };
}

function ends({ copy, original, statement: own }: Share, statement: Statement, notes: Notes): boolean {
  const { replaces } = effectOf(statement, notes);
  return (
    statement !== own &&
    !!replaces &&
    !replaces.includes('*') &&
    [copy, original].some((side) => leadsTo(replaces, keysOf(side)))
  );
}

/** The copies that follow an edit of `changes`: to each name that shares the object, and on from there. */
function spread(
  edit: Statement,
  changes: string[],
  context: { reading: Reading; graph: TurnGraph; byRoot: Map<string, Share[]>; flagged: Share[] },
  done = new Set<Share>(),
): Statement[] {
  const { reading, graph, byRoot, flagged } = context;
  const notes = sharingNotes(reading);
  return (byRoot.get(changes[0] ?? '') ?? []).flatMap((share) => {
    const { statement, copy, original, partial } = share;
    const isElement = notes.elements.has(statement);
    const sides = partial ? [partial] : isElement ? [copy] : [copy, original];
    const edited = sides.find((side) => leadsTo(keysOf(side), changes));
    if (!edited || done.has(share)) return [];
    done.add(share);
    // `EditArray` creates a missing list first, which parts no names.
    share.reach ??= graph.after(
      statement,
      (next) => !(next.at && notes.edits.has(next.at)) && ends(share, next, notes),
    );
    if (!share.reach.has(edit)) return [];
    const other = edited === copy ? original : copy;
    if (partial || (isElement && graph.flowOf(edit) !== graph.flowOf(statement))) {
      const name = pathOf(other)?.join('.') ?? keysOf(other)[0];
      const cause = `In Composer this also changes ${name}, which shares the value since line ${statement.at?.line} in the same turn. Botferry changes this property alone.`;
      if (edit.at) warn(reading, 'run-differs', edit.at, cause, 'Store the changed value in both places.');
      return [];
    }
    share.flag ??= turnVariable(reading, `shared${flagged.push(share)}`);
    const copies = [impliedSet(other, edited, edit.at), ...spread(edit, keysOf(other), context, done)];
    return when(equal(share.flag, literal(true)), copies, [], edit.at);
  });
}

export function keepSharing(reading: Reading): void {
  const notes = sharingNotes(reading);
  const graph = turnGraph(reading.bot);
  const byRoot = new Map<string, Share[]>();
  for (const share of graph.statements.flatMap((statement) => sharesOf(statement, notes))) {
    for (const root of new Set([share.copy, share.original].map((side) => keysOf(side)[0] ?? ''))) {
      if (!byRoot.get(root)?.push(share)) byRoot.set(root, [share]);
    }
  }
  const context = { reading, graph, byRoot, flagged: [] as Share[] };
  const added = new Map<Statement, Statement[]>();
  const add = (statement: Statement, more: Statement[]): void => {
    if (more.length > 0) added.set(statement, [...(added.get(statement) ?? []), ...more]);
  };
  for (const statement of graph.statements) {
    const { changes } = effectOf(statement, notes);
    if (changes) add(statement, spread(statement, changes, context));
  }
  for (const share of context.flagged) {
    const { statement, original, reach = [], flag = literal() } = share;
    add(statement, [impliedSet(flag, isPresent(original), statement.at)]);
    for (const next of reach)
      if (ends(share, next, notes)) add(next, [impliedSet(flag, literal(false), next.at)]);
  }
  if (added.size === 0) return;
  const followed = (block: Statement[]): Statement[] =>
    mapStatements(block, (statement) => [statement, ...(added.get(statement) ?? [])]);
  reading.bot = mapBodies(reading.bot, followed);
}
