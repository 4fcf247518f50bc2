/* A node sets one whole variable, so other ways to store become that. */
import {
  type AdapterPass,
  accessOf,
  type Bot,
  builtIn,
  conditional,
  copyOf,
  type EditList,
  type Expression,
  type Inference,
  inferTypes,
  isOnly,
  Kind,
  literal,
  type Member,
  mapBlocks,
  mapBodies,
  mapOperands,
  mapOwnExpressions,
  mapStatements,
  mayBe,
  member,
  pathOf,
  RULES,
  type Statement,
  serving,
  set,
  someExpression,
  term,
  treeKey,
  variable,
  visitStatements,
  type Workshop,
  when,
} from '@botferry/core/adapter';
import { typeOfShape } from '../powerfx/print/shapes.ts';
import { named } from '../powerfx/read/reading.ts';
import { type FxType, isDynamic } from '../powerfx/types.ts';

/** The list as an edit leaves it. */
function edited(
  { target, operation, index = literal(0), value = literal(null) }: EditList,
  types: Inference,
): Expression {
  // A walk takes only a list, where `concat` and `slice` would take text too.
  const isUntyped = isDynamic(typeOfShape(types.of(target)));
  const list = (): Expression => (isUntyped ? term`map(${copyOf(target)}, item => item)` : copyOf(target));
  const at = (): Expression => copyOf(index);
  if (operation === 'append') return term`concat(${list()}, [${value}])`;
  const isInsert = operation === 'insert';
  const head = term`slice(${list()}, 0, ${at()})`;
  const result = isInsert
    ? term`concat(concat(${head}, [${value}]), slice(${list()}, ${at()}))`
    : term`concat(${head}, slice(${list()}, ${at()} + 1))`;
  const fits = term`isInteger(${at()}) && ${at()} >= 0 && ${at()} ${isInsert ? '<=' : '<'} size(${list()})`;
  return conditional(fits, result, builtIn('fail', literal('The index is outside the list.')));
}

/** The record with one field replaced, if all its fields are known. */
function replaced(
  record: Expression,
  type: FxType | undefined,
  [key, ...below]: string[],
  value: Expression | undefined,
): Expression | undefined {
  if (key === undefined) return value ?? literal(null);
  if (type?.kind !== 'record' || !Object.hasOwn(type.fields, key)) return undefined;
  const field = (name: string): Expression => member(copyOf(record), name, 'optional');
  const changed = replaced(field(key), type.fields[key], below, value);
  if (!changed) return undefined;
  const fields = Object.keys(type.fields).map((name) => ({
    name,
    value: name === key ? changed : field(name),
  }));
  const made: Expression = { kind: 'record', fields };
  // To clear a field makes no record.
  return value ? made : conditional(term`${copyOf(record)} == null`, literal(null), made);
}

/** An untyped record with one field replaced. No function of Power Fx does that, so its JSON is put together again. */
function rebuilt({ object, key, rule }: Member, value: Expression): Expression {
  const { ignoresCase, needsParent: isNeeded } = RULES.member[rule];
  const record = (): Expression => copyOf(object);
  const names = isNeeded ? term`keys(${record()})` : term`${record()} == null ? [] : keys(${record()})`;
  const sought = (): Expression => copyOf(key);
  const name = ignoresCase
    ? term`includes(names, ${sought()}) ? ${sought()} : find(names, other => lower(other) === lower(${sought()})) ?? ${sought()}`
    : sought();
  const fields = term`map(includes(names, name) ? names : concat(names, [name]), field =>
    String(toJson(field), ':', field === name ? stored : toJson(${record()}?.[field] ?? null)))`;
  const whole = named(
    'names',
    names,
    named('name', name, term`fromJson(String('{', join(${fields}, ','), '}'))`),
  );
  // Outside the walk, a value that nests too deeply can get a node of its own.
  return named('stored', term`toJson(${value})`, whole);
}

/** The variable below the place, and its new value, if each step to the place is a field of a record. */
function storedUntyped(
  place: Expression,
  value: Expression,
  types: Inference,
): { target: Expression; value: Expression } | undefined {
  if (place.kind === 'variable') return { target: variable(place.name), value };
  if (place.kind !== 'member') return undefined;
  const { object, key, rule } = place;
  if (!isOnly(types.of(key), Kind.text | Kind.absent)) return undefined;
  if (isOnly(types.of(object), Kind.record | Kind.absent))
    return storedUntyped(object, rebuilt(place, value), types);
  if (RULES.member[rule].keys !== 'typed') return undefined;
  const isRecord = term`${copyOf(object)} == null || isObject(${copyOf(object)}) && !isList(${copyOf(object)})`;
  const refusal = builtIn('fail', literal('Only a record has fields.'));
  return storedUntyped(object, conditional(isRecord, rebuilt(place, value), refusal), types);
}

const needsParent = (place: Expression): boolean =>
  someExpression(place, (node) => node.kind === 'member' && !!RULES.member[node.rule].needsParent);

/** `if x is missing: x = []` and an append to it become one assignment. */
function withOpenLists(block: Statement[]): Statement[] {
  const opens = (node: Statement | undefined, edit: Statement | undefined): boolean => {
    if (node?.kind !== 'if' || !node.implied || edit?.kind !== 'editList' || edit.operation !== 'append')
      return false;
    const [only, more] = node.branches;
    const test = treeKey(term`${edit.target} == null`);
    const start = treeKey([set(edit.target, { kind: 'list', items: [] })]);
    return !more && !node.otherwise?.length && treeKey(only?.when) === test && treeKey(only?.then) === start;
  };
  return block.flatMap((node, index) => {
    if (opens(node, block[index + 1])) return [];
    if (node.kind !== 'editList' || !opens(block[index - 1], node)) return mapBlocks(node, withOpenLists);
    const { operation: _, index: __, ...rest } = node;
    return {
      ...rest,
      kind: 'set',
      value: term`concat(${copyOf(node.target)} ?? [], [${node.value ?? literal(null)}])`,
    };
  });
}

/** A question stores a whole variable too, so an answer for a field waits in one of the topic's. */
function withWholeAnswers(bot: Bot, shop: Workshop): Bot {
  const flows = bot.flows.map((flow) => ({
    ...flow,
    body: mapStatements(flow.body, (node) => {
      if (node.kind !== 'ask' || !node.target || node.target.kind === 'variable') return node;
      const own = { lifetime: 'call', flow: flow.name } as const;
      const answer = shop.introduce(`${pathOf(node.target)?.at(-1) ?? 'field'}_answer`, undefined, own);
      const [ask, store] = [{ ...node, target: answer }, set(node.target, copyOf(answer), serving(node))];
      if (node.attempts === undefined) return [ask, store];
      const blank = (): Statement => set(copyOf(answer), literal(null), serving(node));
      const exhausted = [...(node.exhausted ?? []), blank()];
      return [{ ...ask, exhausted }, when(term`${copyOf(answer)} != null`, [store], [], serving(node))];
    }),
  }));
  return shop.settle({ ...bot, flows });
}

export const assignWhole: AdapterPass = (given, _context, shop) => {
  const bot = withWholeAnswers(given, shop);
  const types = inferTypes(bot);
  const asSet = (edit: EditList): Statement => {
    const { kind: _, operation: __, index: ___, ...rest } = edit;
    return { ...rest, kind: 'set', value: edited(edit, types) };
  };
  return mapBodies(bot, (body) =>
    mapStatements(withOpenLists(body), (given) => {
      const node = given.kind === 'editList' ? asSet(given) : given;
      if (node.kind !== 'set' && node.kind !== 'clear') return node;
      const [name, ...keys] = pathOf(node.target) ?? [];
      if (node.target.kind !== 'member') return node;
      const stored = node.kind === 'set' ? node.value : undefined;
      if (name !== undefined && !needsParent(node.target)) {
        const value = replaced(variable(name), typeOfShape(types.variable(name)), keys, stored);
        if (value) return { ...node, kind: 'set', target: variable(name), value };
      }
      // To store what is unset removes the field.
      const isKept = stored && (given.kind === 'editList' || !mayBe(types.of(stored), Kind.unset));
      const whole = isKept && storedUntyped(node.target, stored, types);
      return whole ? { ...node, kind: 'set', ...whole } : node;
    }),
  );
};

/** A flow's locals become variables of its topic. Those of a walk through a list stay, for the flow that does the walk. */
export const keepLocals: AdapterPass = (bot, _context, shop) => {
  const flows = bot.flows.map((flow) => {
    const names = accessOf(flow.body).localWrites;
    visitStatements(flow.body, (node) => {
      if (node.kind === 'each') for (const name of [node.item, node.index ?? '']) names.delete(name);
    });
    if (names.size === 0) return flow;
    const own = { lifetime: 'call', flow: flow.name } as const;
    const holders = new Map([...names].map((name) => [name, shop.introduce(name, undefined, own).name]));
    const change = (node: Expression, bound: string[] = []): Expression => {
      const name = node.kind === 'local' && !bound.includes(node.name) && holders.get(node.name);
      if (name) return variable(name);
      return mapOperands(node, (operand) =>
        change(operand, node.kind === 'over' && operand === node.body ? [...bound, node.item] : bound),
      );
    };
    return {
      ...flow,
      body: mapStatements(flow.body, (node) => mapOwnExpressions(node, (root) => change(root))),
    };
  });
  return { ...bot, flows };
};
