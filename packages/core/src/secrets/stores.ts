/** Follows a value back to the constants that it can be made of. */
import { isRecord, own } from '../expression/value.ts';
import type { Bot } from '../model/bot.ts';
import { literal, local, variable } from '../model/build.ts';
import type { Expression, Literal, Script, Template } from '../model/expression.ts';
import { addTo, groupBy, remembered } from '../model/maps.ts';
import type { Json, Node, Position } from '../model/node.ts';
import type { Statement } from '../model/statement.ts';
import { mapOperands, visitExpression } from '../model/walk-expression.ts';
import { mapOwnExpressions, visitStatements } from '../model/walk-statement.ts';

/** An expression, with the flow or function whose locals it sees. */
export interface Located {
  value: Expression;
  container: string;
  at?: Position;
}

export interface Store extends Located {
  place: Expression;
  /** The variable's declaration gives the value, and no statement. */
  declared?: boolean;
  /** The call that gives the value, where the place is a function's parameter. */
  call?: Expression;
}

export interface Constant extends Pick<Located, 'container'> {
  value: string | number;
  /** The expression that it is written in. */
  holder: Literal | Template | Script;
  /** It was followed through a parameter or a computed key, where the ways of unrelated values cross. */
  isGuess?: boolean;
  /** It is the key of a record that is not fixed as a whole. */
  isKey?: boolean;
  at?: Position;
}

export interface Logic {
  stores: Store[];
  /** Every expression, operands included. */
  expressions: Located[];
  statements: { node: Statement; container: string }[];
}

/** As a key, it asks for the keys of a record instead of what one of them holds. */
export const ITS_KEYS = '\0keys';
const RESULT = '\0returned';

export function logicOf(bot: Bot): Logic {
  const logic: Logic = { stores: [], expressions: [], statements: [] };
  const parameters = new Map(bot.functions.map(({ name, parameters: fields }) => [name, fields]));
  let container = '';
  const addExpression = (root: Expression, _: unknown, { at }: Node): Expression => {
    visitExpression(root, (value) => {
      logic.expressions.push({ value, container, at });
      if (value.kind === 'over')
        logic.stores.push({ place: local(value.item), value: value.list, container, at });
      if (value.kind !== 'apply') return;
      for (const [index, { name }] of parameters.get(value.name)?.entries() ?? [])
        logic.stores.push({
          place: variable(`${value.name}()\0${name}`),
          value: value.args[index] ?? literal(),
          call: value,
          container,
          at,
        });
    });
    return root;
  };
  const addStatement = (node: Statement): void => {
    const store = (place: Expression, value: Expression | undefined): unknown =>
      value && logic.stores.push({ place, value, container, at: node.at });
    logic.statements.push({ node, container });
    mapOwnExpressions(node, addExpression);
    if (node.kind === 'set' || node.kind === 'editList') store(node.target, node.value);
    else if (node.kind === 'each') store(local(node.item), node.list);
    else if (node.kind === 'return') store(local(RESULT), node.value);
    else if (node.kind === 'ask' && node.target)
      for (const value of [node.choices, node.known?.value, node.preferred, node.format])
        store(node.target, value);
    else if (node.kind === 'callFlow')
      for (const { name, value } of node.arguments ?? []) store(variable(name), value);
  };

  for (const node of bot.variables) {
    for (const value of [node.initial, node.fallback, node.computed]) {
      if (!value) continue;
      logic.stores.push({ place: variable(node.name), value, container, at: node.at, declared: true });
      addExpression(value, 'value', node);
    }
  }
  visitStatements(bot.instructions ?? [], addStatement);
  for (const { name, body } of bot.functions) {
    container = `${name}()`;
    visitStatements(body, addStatement);
  }
  for (const { name, body, triggers } of bot.flows) {
    container = name;
    for (const { condition } of triggers)
      if (condition) addExpression(condition.when, 'condition', condition);
    visitStatements(body, addStatement);
  }
  return logic;
}

/** The slot at the root of a place, and the fixed keys of records below it. Indexes of lists are passed over. */
function pathTo(place: Expression, container: string): string[] | undefined {
  if (place.kind === 'variable') return [place.name];
  if (place.kind === 'local') return [`${container}\0${place.name}`];
  if (place.kind === 'translation') return pathTo(place.value, container);
  if (place.kind !== 'member') return undefined;
  const parent = pathTo(place.object, container);
  return parent && [...parent, ...keyOf(place.key)];
}

const keyOf = (key: Expression): string[] =>
  key.kind === 'literal' && typeof key.value === 'string' ? [key.value] : [];

const hasComputedKey = (place: Expression): boolean =>
  place.kind === 'member' && (place.key.kind !== 'literal' || hasComputedKey(place.object));

/** The last name of a place, as its author would call it. */
export function nameOfPlace(place: Expression): string {
  return pathTo(place, '')?.at(-1)?.split('\0').at(-1) ?? '';
}

/** The texts and numbers in a value, below the given keys. */
function scalarsOf(value: Json | undefined, keys: string[] = []): (string | number)[] {
  const [key, ...deeper] = keys;
  if (Array.isArray(value)) return value.flatMap((item) => scalarsOf(item, keys));
  if (isRecord(value) && key === ITS_KEYS) return Object.keys(value);
  if (isRecord(value))
    return key === undefined
      ? Object.values(value).flatMap((part) => scalarsOf(part))
      : scalarsOf(own(value, key), deeper);
  return key === undefined && (typeof value === 'string' || typeof value === 'number') ? [value] : [];
}

const QUOTED_OR_NUMBER = /(['"`])((?:\\.|(?!\1)[^\\])*)\1|(?<![\w.])\d{3,}\b/g;

function constantsInCode(code: string): string[] {
  return [...code.matchAll(QUOTED_OR_NUMBER)].map(([whole, , text]) => text ?? whole);
}

/** Of these only the first operand goes into the result. The others say what to do with it. */
const EDITS =
  /^(?:slice|substring|split\w*|replace\w*|match\w*|pad\w+|format\w+|toFixed|round|join|datePart|parse\w+)$/;
/** A store such as `a = a.next` gives ever more paths to follow, so only this many are below each slot. */
const MAX_PATHS = 200;
const MAX_KEYS = 3;

/** Each slot is followed once for sure and once as a guess, so a constant is reported for the first value that is found to hold it. */
export function constantFinder({ stores }: Logic): (start: Located) => Constant[] {
  const bySlot = new Map<string, [string[], Store][]>();
  for (const store of stores) {
    const [slot = '', ...keys] = pathTo(store.place, store.container) ?? [];
    addTo(bySlot, slot, [keys, store]);
  }
  const followed = new Map<string, Set<string>>();
  const byCall = groupBy(
    stores.filter(({ call }) => call),
    ({ call }) => call,
  );
  /** The calls whose results were asked for. */
  const entered = new Set<Expression>();

  return (start) => {
    const found: Constant[] = [];
    const waiting: [Located, keys: string[], isGuess: boolean][] = [[start, [], false]];
    const follow = (slot: string, wanted: string[], isGuess: boolean): void => {
      const [paths, path] = [
        remembered(followed, slot, () => new Set<string>()),
        [isGuess, ...wanted].join('\n'),
      ];
      if (paths.has(path) || paths.size > MAX_PATHS || wanted.length > MAX_KEYS) return;
      paths.add(path);
      for (const [keys, store] of bySlot.get(slot) ?? []) {
        const { place } = store;
        const parting = keys.findIndex((step, index) => (wanted[index] ?? step) !== step);
        const isVague =
          (store.call && !entered.has(store.call)) || keys.length > wanted.length || hasComputedKey(place);
        if (parting < 0) waiting.push([store, wanted.slice(keys.length), isGuess || isVague]);
        else if (wanted[parting] === ITS_KEYS && parting === keys.length - 1 && place.kind === 'member')
          waiting.push([{ ...store, value: place.key }, [], isGuess]);
      }
    };
    for (const [{ value: node, container, at }, keys, wasGuess] of waiting) {
      const isGuess = wasGuess || node.kind === 'over' || hasComputedKey(node);
      const next = (value: Expression | undefined, wanted = keys): unknown =>
        value && waiting.push([{ value, container, at }, wanted, isGuess]);
      const add = (holder: Constant['holder'], values: Constant['value'][]): void => {
        for (const value of values) found.push({ value, holder, container, at, isGuess });
      };
      if (node.kind === 'literal') add(node, scalarsOf(node.value, keys));
      else if (node.kind === 'variable' || node.kind === 'local')
        follow(pathTo(node, container)?.[0] ?? '', keys, isGuess);
      else if (node.kind === 'member') next(node.object, [...keyOf(node.key), ...keys]);
      else if (node.kind === 'apply') {
        entered.add(node);
        follow(`${node.name}()\0${RESULT}`, keys, isGuess);
        // A parameter that another call was found to pass on is not followed again.
        for (const { place, value } of byCall.get(node) ?? [])
          if (keys.length === 0 && followed.get(pathTo(place, '')?.[0] ?? '')?.has('false')) next(value);
      } else if (node.kind === 'conditional') for (const part of [node.then, node.otherwise]) next(part);
      else if (node.kind === 'builtIn' && EDITS.test(node.name)) next(node.args[0]);
      else if (node.kind === 'over') next(node.operation === 'map' ? node.body : node.list);
      else if (node.kind === 'record' && keys[0] === ITS_KEYS)
        for (const { name } of node.fields)
          found.push({ value: name, holder: literal(name), container, at, isKey: true });
      else if (node.kind === 'record') {
        for (const { name, value } of node.fields) if ((keys[0] ?? name) === name) next(value, keys.slice(1));
      } else if (!['order', 'equality', 'truthy', 'not'].includes(node.kind)) {
        if (node.kind === 'template')
          add(
            node,
            node.parts.filter((part) => typeof part === 'string'),
          );
        if (node.kind === 'script') add(node, constantsInCode(node.code));
        mapOperands(node, (operand) => {
          next(operand);
          return operand;
        });
      }
    }
    return found;
  };
}
