import {
  type BotFunction,
  type Expression,
  mapOwnExpressions,
  type Statement,
  someStatement,
  type Type,
} from '@botferry/core';
import { isPlace } from '../forms.ts';
import { comparands, comparesIdentity, overlap } from './identity.ts';
import {
  changedBy,
  type Path,
  partOf,
  pathOfPlace,
  type Share,
  sharesOf,
  startsWith,
  under,
} from './shares.ts';

/*
 * In JavaScript two names can hold one object, and in the model they hold two. The two agree unless an object is changed
 * under one name and then seen under another. This follows which places may hold the same object, and looks for that.
 */

interface State {
  pairs: Map<string, [Path, Path]>;
  /** Places whose object was changed under another name. */
  stale: Map<string, Path>;
}

export interface AliasOptions {
  functions: ReadonlyMap<string, BotFunction>;
  /** Assignments that change their target's list rather than replace it. */
  inPlace?: ReadonlySet<Statement>;
  /** Storing into a variable copies. */
  copies?: boolean;
  /** The declared type of a place. */
  typeOf?(place: Expression): Type | undefined;
}

const MAX_PATH = 7;
const MAX_WORK = 300_000;
const OBSERVED = Symbol('observed');

const copyOf = ({ pairs, stale }: State): State => ({ pairs: new Map(pairs), stale: new Map(stale) });

function merge(into: State, from: State): State {
  for (const [key, pair] of from.pairs) into.pairs.set(key, pair);
  for (const [key, path] of from.stale) into.stale.set(key, path);
  return into;
}

/** Whether the code could do something else if assignment shared objects. When in doubt, it could. */
export function dependsOnAliasing(
  block: Statement[],
  { functions, inPlace, copies, typeOf }: AliasOptions,
): boolean {
  const changes = (body: Statement[]): boolean => someStatement(body, (one) => !!changedBy(one, inPlace));
  const bodies = [block, ...[...functions.values()].map(({ body }) => body)];
  if (!bodies.some((body) => changes(body) || comparesIdentity(body))) return false;

  let state: State = { pairs: new Map(), stale: new Map() };
  let frame = '';
  let work = 0;
  /** How many `try` blocks are open. Inside one, any statement may jump. */
  let guarded = 0;
  const running = new Set<string>();
  const walked: Path[] = [];
  /** Places that are known to hold a list or a record, and places that are compared with what may be themselves. */
  const [structures, compared] = [new Map<string, Path>(), new Map<string, Path>()];
  const note = (into: Map<string, Path>, paths: Path[]): void => {
    for (const path of paths) into.set(path.join('\0'), path);
  };
  /** The results of calls, which last until the end of their statement. */
  const results: string[] = [];
  /** Where the states go that jump: to the end of a loop, a function or a `try`. */
  const landings: State[] = [];

  const spend = (): void => {
    work += 1 + state.pairs.size;
    if (work > MAX_WORK) throw OBSERVED;
  };
  const bothWays = (): [Path, Path][] =>
    [...state.pairs.values()].flatMap(([a, b]) => [
      [a, b],
      [b, a],
    ]);

  /** Every name of the object that a value is. */
  const namesOf = (shares: Share[]): Path[] =>
    shares.flatMap(({ at, from }) => {
      if (at.length > 0) return [];
      const twins = bothWays().filter(([one]) => startsWith(from, one));
      return [from, ...twins.map(([one, twin]) => [...twin, ...from.slice(one.length)])];
    });

  const bind = (target: Path, shares: Share[]): void => {
    const found: [Path, Path][] = [];
    const twins: [Path, Path][] = [];
    const known = shares.length > 0 ? bothWays() : [];
    const replaces = !target.includes('*');
    const survives = (path: Path): boolean => !replaces || !target.every((key, index) => key === path[index]);
    for (const { at, from } of copies && target[0]?.startsWith('v:') ? [] : shares) {
      const place = [...target, ...at];
      spend();
      found.push([place, from]);
      for (const [one, twin] of known) {
        if (startsWith(from, one)) found.push([place, [...twin, ...from.slice(one.length)]]);
        else if (startsWith(one, from)) found.push([[...place, ...one.slice(from.length)], twin]);
      }
    }
    // Two parts of the value that share with one place share with each other.
    for (const [index, [place, from]] of found.entries()) {
      for (const [other, origin] of found.slice(0, index)) {
        spend();
        const isSame = place.join() === other.join() && !place.includes('*');
        if (!isSame && from.length === origin.length && startsWith(from, origin)) twins.push([place, other]);
      }
    }
    for (const [key, pair] of state.pairs) if (!pair.every(survives)) state.pairs.delete(key);
    for (const [key, path] of state.stale) if (!survives(path)) state.stale.delete(key);
    for (const pair of twins) state.pairs.set(JSON.stringify(pair), pair);
    for (const pair of found) {
      if (pair.some((path) => path.length > MAX_PATH)) throw OBSERVED;
      if (survives(pair[1])) state.pairs.set(JSON.stringify(pair), pair);
    }
  };

  const change = (path: Path): void => {
    const seen = [path];
    for (const [one, twin] of bothWays()) {
      if (!startsWith(path, one)) continue;
      const other = [...twin, ...path.slice(one.length)];
      if (other[0]?.startsWith('v:')) throw OBSERVED;
      state.stale.set(JSON.stringify(other), other);
      seen.push(other);
    }
    // A JavaScript loop sees its list grow and shrink.
    if (walked.some((list) => seen.some((one) => one.length === list.length && startsWith(one, list))))
      throw OBSERVED;
  };

  const landing = (work: () => void): void => {
    landings.push({ pairs: new Map(), stale: new Map() });
    work();
    merge(state, landings.pop() as State);
  };
  const jump = (): void => {
    for (const one of landings) merge(one, state);
  };

  const repeat = (round: () => void): void => {
    for (let size = -1; size !== state.pairs.size + state.stale.size; ) {
      size = state.pairs.size + state.stale.size;
      const before = copyOf(state);
      round();
      merge(state, before);
    }
  };

  const forget = (isGone: (root: string) => boolean): void => {
    for (const [key, pair] of state.pairs)
      if (pair.some(([root = '']) => isGone(root))) state.pairs.delete(key);
    for (const [key, [root = '']] of state.stale) if (isGone(root)) state.stale.delete(key);
  };

  const apply = (name: string, args: Share[][]): Share[] => {
    const called = functions.get(name);
    if (!called || running.has(name)) {
      if (called && changes(called.body)) throw OBSERVED;
      return [...args.flat(), ...partOf(args.flat(), '*')];
    }
    const outer = frame;
    frame = `${name}/`;
    running.add(name);
    for (const [index, parameter] of called.parameters.entries())
      bind([`l:${frame}${parameter.name}`], args[index] ?? []);
    bind([`l:${frame}`], []);
    // Only a failure jumps out of a function.
    const outside = guarded > 0 ? [] : landings.splice(0);
    landing(() => run(called.body));
    const result = [{ at: [], from: [`l:${frame}`] }];
    read(result);
    forget((root) => root.startsWith(`l:${frame}`) && root !== `l:${frame}`);
    results.push(`l:${frame}`);
    landings.unshift(...outside);
    running.delete(name);
    frame = outer;
    return result;
  };

  const read = (shares: Share[]): void => {
    for (const { from } of shares)
      for (const path of state.stale.values())
        if (startsWith(from, path) || startsWith(path, from)) throw OBSERVED;
  };

  const visitKeys = (place: Expression): void => {
    if (place.kind !== 'member') return;
    visitKeys(place.object);
    visit(place.key);
  };

  const visit = (node: Expression): Share[] => {
    spend();
    if (node.kind === 'apply') return apply(node.name, node.args.map(visit));
    if (node.kind === 'over') {
      const elements = partOf(visit(node.list), '*');
      bind([`l:${frame}${node.item}`], elements);
      const made = visit(node.body);
      if (node.operation === 'find') return elements;
      return node.operation === 'map' || node.operation === 'filter'
        ? under('*', node.operation === 'map' ? made : elements)
        : [];
    }
    const sides = comparands(node)?.map(visit);
    if (sides) {
      const [left = [], right = []] = sides;
      const names = namesOf(right);
      if (overlap(namesOf(node.kind === 'builtIn' ? partOf(left, '*') : left), names)) note(compared, names);
      return [];
    }
    if (!isPlace(node)) return sharesOf(node, visit, frame);
    visitKeys(node);
    const shares = [{ at: [], from: pathOfPlace(node, frame) }];
    const type = typeOf?.(node);
    if (type?.kind === 'record') note(structures, namesOf(shares));
    if (type?.of?.kind === 'record') note(structures, namesOf(partOf(shares, '*')));
    const path = pathOfPlace(node, frame);
    if (path.length > 1 && path.at(-1) !== '*')
      note(structures, namesOf([{ at: [], from: path.slice(0, -1) }]));
    read(shares);
    return shares;
  };

  const step = (node: Statement): void => {
    const changed = changedBy(node, inPlace, frame);
    const pending = results.length;
    if (node.kind === 'set' || node.kind === 'clear' || node.kind === 'editList') {
      const shares = 'value' in node && node.value ? visit(node.value) : [];
      if (node.kind === 'editList' && node.index) visit(node.index);
      visitKeys(node.target);
      if (changed) {
        read([{ at: [], from: changed }]);
        change(changed);
      }
      const target = pathOfPlace(node.target, frame);
      if (node.kind === 'set' && /^(list|record)$/.test(node.value.kind)) note(structures, [target]);
      const moved = shares.filter(({ from }) => !inPlace?.has(node) || !startsWith(from, target));
      if (inPlace?.has(node)) bind([...target, '*'], partOf(moved, '*'));
      else bind(node.kind === 'editList' ? [...target, '*'] : target, shares);
    } else if (node.kind === 'if') {
      const ends: State[] = [];
      for (const branch of node.branches) {
        visit(branch.when);
        const before = copyOf(state);
        run(branch.then);
        ends.push(state);
        state = before;
      }
      run(node.otherwise ?? []);
      for (const end of ends) merge(state, end);
    } else if (node.kind === 'while') {
      repeat(() => {
        visit(node.condition.when);
        landing(() => run(node.body));
        run(node.advance ?? []);
      });
    } else if (node.kind === 'each') {
      const { list } = node;
      const shares = visit(
        list.kind === 'builtIn' && list.name === 'elements' ? (list.args[0] as Expression) : list,
      );
      const lists = shares.filter(({ at }) => at.length === 0).map(({ from }) => from);
      const elements = partOf(shares, '*');
      walked.push(...lists);
      repeat(() => {
        bind([`l:${frame}${node.item}`], elements);
        landing(() => run(node.body));
      });
      walked.length -= lists.length;
    } else if (node.kind === 'try') {
      landing(() => {
        jump();
        guarded++;
        run(node.body);
        guarded--;
      });
      const before = copyOf(state);
      run(node.handler);
      merge(state, before);
    } else if (node.kind === 'return') {
      if (node.value) bind([`l:${frame}`], visit(node.value));
      jump();
    } else {
      mapOwnExpressions(node, (expression) => {
        visit(expression);
        return expression;
      });
      if (node.kind === 'break' || node.kind === 'continue') jump();
    }
    const spent = results.splice(pending).filter((root) => !results.includes(root));
    if (spent.length > 0) forget((root) => spent.includes(root));
    if (guarded > 0) jump();
  };

  const run = (body: Statement[]): void => body.forEach(step);
  try {
    run(block);
    return overlap([...compared.values()], [...structures.values()]);
  } catch (error) {
    if (error === OBSERVED) return true;
    throw error;
  }
}
