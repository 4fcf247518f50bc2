/** Keeps a user's values in a store outside the bot: one action loads them when a conversation starts, and saves each change. */
import { accessOf, onlyComputes } from '../../analysis/access.ts';
import { inferTypes } from '../../analysis/infer.ts';
import { traceSecrets } from '../../analysis/secrets.ts';
import type { RewriteContext } from '../../convert/context.ts';
import type { Correspondence } from '../../convert/correspondence.ts';
import { line } from '../../expression/notation.ts';
import type { Action, BotFunction, Variable } from '../../model/bot.ts';
import { declare, literal, local, variable } from '../../model/build.ts';
import { IMPLIED, set } from '../../model/build-statement.ts';
import { lazy } from '../../model/maps.ts';
import { namer } from '../../model/namer.ts';
import type { Field } from '../../model/node.ts';
import type { CallAction, Statement, Tool } from '../../model/statement.ts';
import { blocksOf, mapBlocks } from '../../model/walk-statement.ts';
import { given } from '../given.ts';
import { returning } from '../helpers/helper-function.ts';
import { mapFlowsAndInstructions } from '../helpers/map-bodies.ts';
import { type Pass, TEXT } from '../workshop.ts';
import { atStart } from './moments.ts';

/** The store is not encrypted, and sees only what the bot itself writes. */
export function rememberable(nodes: Variable[], { source, sourceNode }: RewriteContext): Variable[] {
  const secrets = lazy(() => traceSecrets(source, ['sensitive', 'substitute']));
  const isSecret = ({ id = '', name }: Variable): boolean =>
    secrets().holds((sourceNode(id) as Variable | undefined)?.name ?? name);
  return nodes.filter(
    (node) =>
      !(node.bound || node.role || node.writers.includes('host') || isSecret(node)) &&
      (node.initial?.kind ?? 'literal') === 'literal',
  );
}

/** Whether it only computes, by itself or through helpers, so that one save after it serves all its stores. */
function computes(node: Statement, helpers: ReadonlySet<string>): boolean {
  const isPlain = node.kind === 'call' ? helpers.has(node.action) : node.kind === 'if';
  return isPlain
    ? blocksOf(node)
        .flat()
        .every((inner) => computes(inner, helpers))
    : onlyComputes(node);
}

/** The action's first input lists the values to save, with commas. Without it, the action gives what is stored, or else what it was given. */
export const rememberUsers: Pass = (bot, shop) => {
  const kept = bot.variables.filter(({ remembered }) => remembered);
  if (kept.length === 0) return bot;
  const fresh = namer([]);
  const save: Field = { name: fresh('save'), type: TEXT };
  const fields = new Map(
    kept.map(({ name, type }) => [name, { name: fresh(name.replace(/\W/g, '_')), type }]),
  );
  const keyOf = (name: string): string => fields.get(name)?.name ?? '';
  const name = namer([...bot.actions, ...bot.functions].map((node) => node.name))('remember');
  const [inputs, outputs] = [[save, ...fields.values()], [...fields.values()]];
  const common = {
    name,
    implied: true,
    description: "Loads the user's values from earlier conversations, or saves those listed in save",
  };
  shop.added.functions.push({
    ...common,
    parameters: inputs,
    body: [returning(outputs.map((field) => [field.name, local(field.name)]))],
  });
  shop.added.actions.push({ ...common, inputs, outputs, function: name, remembers: true });

  const call = (names: string[], then: Statement[]): CallAction => ({
    ...IMPLIED,
    kind: 'call',
    action: name,
    inputs: names.map((one) => ({ name: keyOf(one), value: variable(one) })),
    then,
  });
  const saving = (written: Iterable<string | undefined>): Statement[] => {
    const names = [...new Set(written)].filter((one): one is string => fields.has(one ?? ''));
    const made = call(names, []);
    return names.length > 0
      ? [
          {
            ...made,
            inputs: [{ name: save.name, value: literal(names.map(keyOf).join(',')) }, ...made.inputs],
          },
        ]
      : [];
  };
  const savingArguments = (tool: Tool): Tool => ({
    ...tool,
    body: [...saving(tool.parameters.map(({ into }) => into)), ...tool.body],
  });
  const helpers = new Set(
    bot.actions.flatMap((action) => (action.function === undefined ? [] : action.name)),
  );
  const inference = inferTypes(bot);
  const lower = (block: Statement[]): Statement[] => {
    const [result, written]: [Statement[], string[]] = [[], []];
    for (const node of block) {
      const isSafe = computes(node, helpers) && !inference.mayFail(node);
      const isWhole =
        isSafe || (node.kind === 'call' ? node.then : [node]).every(({ kind }) => kind === 'set');
      // A failure would lose what has not been saved.
      if (!isSafe) result.push(...saving(written.splice(0)));
      const inner = isWhole ? node : mapBlocks(node, lower);
      result.push(inner.kind === 'converse' ? { ...inner, tools: inner.tools.map(savingArguments) } : inner);
      if (isWhole) written.push(...accessOf([node]).writes);
      else if (node.kind === 'ask' && node.target?.kind === 'variable') written.push(node.target.name);
    }
    return [...result, ...saving(written)];
  };
  const loaded = kept.map((node) =>
    set(variable(node.name), shop.forms.member(given('result'), keyOf(node.name))),
  );
  return atStart(mapFlowsAndInstructions(bot, lower), [
    call(
      kept.flatMap((node) => (node.initial ? node.name : [])),
      loaded,
    ),
  ]);
};

export const isSave = (node: Statement, store: Action): node is CallAction =>
  node.kind === 'call' && node.action === store.name && node.inputs[0]?.name === store.inputs[0]?.name;

/** One call that saves all that these do. */
export function joinSaves(saves: CallAction[], store: Action): Statement[] {
  const passed = new Map(saves.flatMap(({ inputs }) => inputs.map((input) => [input.name, input])));
  const keys = store.outputs.flatMap(({ name }) => (passed.has(name) ? name : []));
  const [list, ...values] = store.inputs.flatMap(({ name }) => passed.get(name) ?? []);
  const [first] = saves;
  return first && list
    ? [{ ...first, inputs: [{ ...list, value: literal(keys.join(',')) }, ...values] }]
    : [];
}

const STORE = 'values of the user';

/** Has verification play the action from a store that outlasts the conversation, as the real one does. */
export function playFromStore(action: Action, { helpers, introduced }: Correspondence): void {
  const withStore = (node: BotFunction): BotFunction => {
    const [save, ...values] = node.parameters.map(({ name }) => local(name));
    const body = values
      .slice(0, action.outputs.length)
      .flatMap((value) => [
        line`includes(split(${save ?? null} ?? '', ','), ${value.name}) -> ${variable(STORE)}?.[${value.name}] = [${value}]`,
        line`${variable(STORE)}?.[${value.name}] != null -> ${value} = ${variable(STORE)}[${value.name}][0]`,
      ]);
    return { ...node, body: [...body, ...node.body] };
  };
  helpers.functions = helpers.functions.map((node) =>
    node.name === action.function ? withStore(node) : node,
  );
  helpers.variables = [declare(STORE, { kind: 'unknown' }, { lifetime: 'user', implied: true })];
  introduced.variables.push(STORE);
}
