import { accessOf, usesOf } from '../../analysis/access.ts';
import { inferTypes } from '../../analysis/infer.ts';
import { isOnly, Kind, mayBe } from '../../analysis/shape.ts';
import type { Link } from '../../convert/correspondence.ts';
import { moveActionFields, moveVariables } from '../../convert/relink.ts';
import type { Action, Bot, Variable } from '../../model/bot.ts';
import { literal, originsOf, rootOf, variable } from '../../model/build.ts';
import type { Expression } from '../../model/expression.ts';
import type { Field } from '../../model/node.ts';
import { RULES } from '../../model/rules.ts';
import type { Statement } from '../../model/statement.ts';
import { mapExpression, visitExpression } from '../../model/walk-expression.ts';
import {
  mapBodies,
  mapBotExpressions,
  mapOwnExpressions,
  mapStatements,
  mapVariableExpressions,
  visitBotExpressions,
  visitBotStatements,
} from '../../model/walk-statement.ts';
import { operandsOf } from '../expressions.ts';
import type { Pass, Workshop } from '../workshop.ts';
import { type Flattening, lowerBlock } from './flat-statements.ts';
import { flatName, type Layout, layoutOf, recordsOf, slotsOf } from './layout.ts';
import { readSpread, resolve, type Spread, type Spreading } from './spread.ts';

/** The variables that are written in a way that needs them whole. */
function writtenWhole(bot: Bot, spreading: Spreading): Set<string> {
  const names = new Set<string>();
  visitBotStatements(bot, (node) => {
    if (node.kind === 'converse')
      for (const name of [
        ...(node.updates ?? []),
        ...node.tools.flatMap((tool) => tool.parameters.flatMap(({ into }) => into ?? [])),
      ])
        names.add(name);
    if (node.kind === 'callFlow') for (const { name } of node.arguments ?? []) names.add(name);
    mapOwnExpressions(node, (root, use) => {
      visitExpression(root, (part) => {
        // A slot cannot tell a missing key, on which such a read fails, from an empty one.
        const read = part.kind === 'member' && RULES.member[part.rule].needsKey ? rootOf(part) : undefined;
        if (read?.kind === 'variable') names.add(read.name);
        if (part.kind === 'script') for (const name of accessOf(part).writes) names.add(name);
      });
      const top = use === 'place' ? rootOf(root) : undefined;
      if (top?.kind !== 'variable') return root;
      let place = root;
      while (!resolve(spreading, place) && place !== top)
        place = place.kind === 'member' ? place.object : place.kind === 'translation' ? place.value : top;
      const isRecord = !!resolve(spreading, place)?.layout.parts;
      if (isRecord && (place !== root || (node.kind !== 'set' && node.kind !== 'clear'))) names.add(top.name);
      return root;
    });
  });
  return names;
}

const KEY_READERS = new Set(['toJson', 'keys', 'has']);

/** The records whose keys can be seen. One that is put together again from its slots has every key, and in another order. */
function seenWhole(bot: Bot, spreading: Flattening): Set<string> {
  const [printed, passed] = [new Set<string>(), new Set<string>()];
  let readsKeys = false;
  const visit = (node: Expression, names: Set<string> | undefined): void => {
    const root = rootOf(node);
    const spread = resolve(spreading, node);
    if (spread?.layout.parts && !spread.layout.type.perLanguage && root.kind === 'variable')
      names?.add(root.name);
    readsKeys ||= node.kind === 'script' || (node.kind === 'builtIn' && KEY_READERS.has(node.name));
    readsKeys ||=
      names === printed && !spread && mayBe(spreading.inference.of(node), Kind.record | Kind.list);
    const isTest = node.kind === 'equality' || node.kind === 'truthy';
    const prints =
      node.kind === 'template' ||
      node.kind === 'arithmetic' ||
      (node.kind === 'convert' && node.to.kind === 'text');
    const handsOn = node.kind === 'coalesce' || node.kind === 'conditional' || node.kind === 'localized';
    for (const operand of spread ? [] : operandsOf(node))
      visit(operand, isTest ? undefined : prints ? printed : handsOn ? names : passed);
  };
  visitBotExpressions(bot, (root, use, owner) => {
    const place = 'target' in owner ? (owner.target as Expression | undefined) : undefined;
    const isText =
      use === 'text' || (place !== undefined && spreading.inference.coercion(place)?.kind === 'text');
    if (use !== 'place') visit(root, isText ? printed : 'inputs' in owner ? undefined : passed);
  });
  return readsKeys ? new Set([...printed, ...passed]) : printed;
}

function declareSlots(node: Variable, layout: Layout, shop: Workshop, moves: Link[]): Spread {
  const { context, forms } = shop;
  const slots = new Map<Layout, string>();
  for (const slot of slotsOf(layout)) {
    const name = context.freshVariable(flatName(node.name, slot));
    context.correspondence.introduced.variables.pop();
    const field = slot.fields.at(-1);
    const origins = [node, ...slot.fields].flatMap(originsOf);
    const comments =
      slots.size === 0 ? [...(node.comments ?? []), ...(field?.comments ?? [])] : field?.comments;
    const sensitive = node.sensitive || slot.fields.some((each) => each.sensitive) || undefined;
    const wording = {
      label: field?.label,
      description: field?.description,
      comments: comments?.length ? comments : undefined,
    };
    shop.added.variables.push({
      ...node,
      ...wording,
      id: undefined,
      at: field?.at ?? node.at,
      origins,
      name,
      type: slot.type,
      sensitive,
    });
    moves.push({ source: [node.name, ...slot.path], target: [name] });
    slots.set(slot, name);
  }
  const flags = new Map<Layout, string>();
  const isSent = node.writers.includes('host');
  context.correspondence.exists ??= [];
  const sent = context.correspondence.exists;
  for (const record of recordsOf(layout).filter(({ type }) => !type.perLanguage)) {
    const description = `Whether there is a ${record.path.at(-1) ?? node.name}`;
    const { name } = shop.introduce(
      `${flatName(node.name, record)}_exists`,
      { kind: 'boolean' },
      {
        initial: literal(false),
        description,
        lifetime: node.lifetime === 'user' ? 'user' : 'conversation',
        ...(isSent && { writers: ['bot', 'host'] }),
        ...(node.remembered && { remembered: true }),
      },
    );
    flags.set(record, name);
    if (isSent) sent.push({ source: [node.name, ...record.path], target: [name] });
  }
  const slot = (part: Layout): Expression => variable(slots.get(part) ?? '');
  const flag = (part: Layout): Expression | undefined =>
    flags.has(part) ? variable(flags.get(part) ?? '') : undefined;
  // The host has to send the flag only for a record whose parts are all empty.
  const exists = (part: Layout): Expression => {
    const filled = isSent || !flags.has(part) ? slotsOf(part).map((each) => forms.isPresent(slot(each))) : [];
    return [flag(part) ?? [], filled].flat().reduce(forms.or);
  };
  return { layout, slot, exists, flag, around: [] };
}

function flattenAction(flattening: Flattening, action: Action, languages: string[]): Action {
  const { inference, shop } = flattening;
  const layouts = { inputs: new Map<string, Layout>(), outputs: new Map<string, Layout>() };
  const flat = (side: 'inputs' | 'outputs'): Field[] => {
    const moves: Link[] = [];
    const fields = action[side].flatMap((field): Field[] => {
      const layout = layoutOf(field.type, inference.declared, side === 'inputs' ? languages : undefined);
      layouts[side].set(field.name, layout);
      if (!layout.parts) return [{ ...field, type: layout.type }];
      return slotsOf(layout).map((slot) => {
        const name = flatName(field.name, slot);
        moves.push({ source: [field.name, ...slot.path], target: [name] });
        const sensitive = [field, ...slot.fields].some((each) => each.sensitive) || undefined;
        return {
          name,
          type: slot.type,
          description: slot.fields.at(-1)?.description,
          hidden: field.hidden,
          sensitive,
        };
      });
    });
    moveActionFields(shop.context.correspondence, action.name, side, moves);
    return fields;
  };
  flattening.actions.set(action.name, layouts);
  return { ...action, inputs: flat('inputs'), outputs: flat('outputs') };
}

/** Most flags are never needed: each test of one that is certainly true is folded, and then those that nothing reads go. */
function withoutIdleFlags(bot: Bot, flags: ReadonlySet<string>, { context }: Workshop): Bot {
  const inference = inferTypes(bot);
  const isSure = (node: Expression): boolean =>
    node.kind === 'variable' && flags.has(node.name) && isOnly(inference.of(node), Kind.true);
  const folded = mapBodies(
    mapBotExpressions(bot, (root) =>
      mapExpression(root, (node) => (node.kind === 'conditional' && isSure(node.test) ? node.then : node)),
    ),
    (block) =>
      mapStatements(block, (node) => {
        const test =
          node.kind === 'if' && node.implied && !node.otherwise && node.branches.length === 1
            ? node.branches[0]?.when
            : undefined;
        return test?.kind === 'not' &&
          isSure(test.value) &&
          node.kind === 'if' &&
          node.branches[0]?.then[0]?.kind === 'fail'
          ? []
          : node;
      }),
  );
  const uses = usesOf(folded);
  const idle = new Set([...flags].filter((name) => uses.get(name)?.reads.length === 0));
  const { introduced } = context.correspondence;
  introduced.variables = introduced.variables.filter((name) => !idle.has(name));
  const exists = context.correspondence.exists?.filter(({ target }) => !idle.has(target[0] ?? ''));
  context.correspondence.exists = exists?.length ? exists : undefined;
  const isIdle = (node: Statement): boolean =>
    (node.kind === 'set' && node.target.kind === 'variable' && idle.has(node.target.name)) ||
    (node.kind === 'if' &&
      !!node.implied &&
      node.id === undefined &&
      !node.otherwise &&
      node.branches.every(({ then, origins }) => then.length === 0 && !origins?.length));
  return mapBodies(
    { ...folded, variables: folded.variables.filter(({ name }) => !idle.has(name)) },
    (block) => mapStatements(block, (node) => (isIdle(node) ? [] : node)),
  );
}

export const flattenRecords: Pass = (bot, shop) => {
  const { context } = shop;
  const hasParts = bot.records.length > 0 || bot.variables.some(({ type }) => type.perLanguage);
  if (context.profile.variables.records === 'fields' || !hasParts) return bot;
  const inference = inferTypes(bot);
  const spreads = new Map<string, Spread>();
  const root = (node: Expression): Spread | undefined =>
    node.kind === 'variable' ? spreads.get(node.name) : undefined;
  const flattening: Flattening = {
    shop,
    inference,
    forms: shop.forms,
    mainLanguage: bot.languages[0] ?? '',
    root,
    actions: new Map(),
  };
  for (const node of bot.variables) {
    const layout = layoutOf(node.type, inference.declared, bot.languages);
    const isPlain = !node.initial && !node.bound && !node.computed && !node.fallback && !node.builtIn;
    if (layout.parts && isPlain)
      spreads.set(node.name, { layout, slot: () => literal(), exists: () => literal(), around: [] });
  }
  for (const name of [...writtenWhole(bot, flattening), ...seenWhole(bot, flattening)]) spreads.delete(name);
  const moves: Link[] = [];
  const variables = bot.variables.flatMap((node) => {
    const layout = spreads.get(node.name)?.layout;
    if (!layout) return [node];
    spreads.set(node.name, declareSlots(node, layout, shop, moves));
    return shop.added.variables.splice(0);
  });
  moveVariables(context.correspondence, moves);
  const actions = bot.actions.map((action) => flattenAction(flattening, action, bot.languages));
  const read = (expression: Expression): Expression => readSpread(flattening, expression);
  const flows = bot.flows.map((flow) => ({
    ...flow,
    triggers: flow.triggers.map((trigger) =>
      trigger.condition
        ? { ...trigger, condition: { ...trigger.condition, when: read(trigger.condition.when) } }
        : trigger,
    ),
  }));
  const declared = {
    ...bot,
    flows,
    actions,
    variables: variables.map((node) => mapVariableExpressions(node, read)),
  };
  const flat = mapBodies(declared, (block) => lowerBlock(flattening, block));
  const flags = new Set(
    [...spreads.values()].flatMap((spread) =>
      recordsOf(spread.layout).flatMap(
        (part) =>
          accessOf(spread.flag?.(part) ?? literal())
            .reads.values()
            .next().value ?? [],
      ),
    ),
  );
  return withoutIdleFlags(shop.settle(flat), flags, shop);
};
