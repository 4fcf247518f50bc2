/** Whether a model that an earlier release read is still what its files say, though today's reader spells the engine's part otherwise. */
import {
  type Bot,
  type Expression,
  entriesOf,
  type ItemKind,
  mapOwnExpressions,
  type Node,
  type Statement,
  visitExpression,
} from '@botferry/core/adapter';

interface Place {
  /** What an edit would change: texts, numbers, operators and the names of variables. */
  atoms: Set<string>;
  kind?: ItemKind;
  /** An input or a request, most of whose logic is the engine's. */
  isEngines: boolean;
}

const NOWHERE = '';

function atomsOf(node: Expression): unknown[] {
  if (node.kind === 'literal') return [node.value];
  if (node.kind === 'template') return node.parts.filter((part) => typeof part === 'string');
  if (node.kind !== 'variable') return 'operator' in node ? [node.operator] : [];
  // Version 1 held all entities in one record, and a loop's element in a variable.
  const entity = /^recognized\.(.*)/.exec(node.name)?.[1];
  if (entity !== undefined) return ['name turn.recognized.entities', entity];
  return /\.foreach\.(?:value|index)$/.test(node.name) ? [] : [`name ${node.name}`];
}

/** What Composer keeps for itself around a call of a dialog, which is read only where it can matter. */
const BOOKKEEPING = /^"(?:name turn\.(?:repeated_|activityProcessed")|Recursive loop detected)/;

function expressionsOf(node: Node): Expression[] {
  const { when, initial } = node as { when?: Expression; initial?: Expression };
  const found = [when, initial].filter((value) => value !== undefined);
  if (!('kind' in node)) return found;
  const own = node as Statement;
  const options =
    own.kind === 'callFlow'
      ? { ...own, arguments: own.arguments?.filter(({ name }) => !name.endsWith('._parent')) }
      : own;
  mapOwnExpressions(options, (root) => {
    found.push(root);
    return root;
  });
  return found;
}

function placesOf(bot: Bot): Map<string, Place> {
  const places = new Map<string, Place>();
  for (const { node, kind, subject } of entriesOf(bot)) {
    if (/^variable:(?:turn|recognized|supplied)\./.test(subject)) continue;
    const key = kind === 'variable' ? subject : (JSON.stringify(node.at) ?? NOWHERE);
    const place = places.get(key) ?? { atoms: new Set(), isEngines: false };
    places.set(key, place);
    place.kind ??= kind;
    place.isEngines ||= /^(?:ask|valid|call)\b/.test(subject);
    const atoms: string[] = [];
    for (const root of expressionsOf(node))
      visitExpression(root, (part) => atoms.push(...atomsOf(part).map((atom) => JSON.stringify(atom))));
    if (kind === undefined && atoms.some((atom) => BOOKKEEPING.test(atom))) continue;
    for (const atom of atoms) place.atoms.add(atom);
  }
  return places;
}

const isSentence = (atom: string | undefined): boolean =>
  /^"(?!name |Internal Server Error).*\p{L}{2} \p{L}/u.test(atom ?? '');

export function stillMatchesFiles(stored: Bot, again: Bot): boolean {
  const [before, after] = [placesOf(stored), placesOf(again)];
  const sentences = [...after.values()].flatMap(({ atoms }) => [...atoms].filter(isSentence)).join('\n');
  const isKept = ([key, { atoms, kind, isEngines }]: [string, Place]): boolean => {
    const now = after.get(key);
    if (kind === undefined) return true;
    // What stands at a place in the files, and is no longer read, is the designer's own.
    if (now === undefined || key === NOWHERE) return key !== NOWHERE;
    if (isEngines || now.isEngines || now.atoms.has('"name turn.recognized.answer"'))
      return [...atoms].filter(isSentence).every((atom) => sentences.includes(atom.slice(1, -1)));
    // A stored condition may also hold the engine's tests, such as that of the intent.
    const isWhole = kind === 'condition' || atoms.size === now.atoms.size;
    return isWhole && [...now.atoms].every((atom) => atoms.has(atom));
  };
  return (
    [...before].every(isKept) && [...after].every(([key, { kind }]) => kind === undefined || before.has(key))
  );
}
