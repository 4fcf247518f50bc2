/** Spells out, for a target that lacks them, values that are computed, that have a fallback, or that come from the host. */
import { inferTypes } from '../../analysis/infer.ts';
import { Kind, mayBe, type Shape } from '../../analysis/shape.ts';
import type { Rewrite, RewriteContext } from '../../convert/context.ts';
import { moveVariables } from '../../convert/relink.ts';
import { finding } from '../../finding.ts';
import type { Binding, Bot, Variable } from '../../model/bot.ts';
import { assign, literal, rootOf, variable } from '../../model/build.ts';
import type { Expression } from '../../model/expression.ts';
import type { Statement } from '../../model/statement.ts';
import { mapExpression, mapOperands, mapShared, withChanges } from '../../model/walk-expression.ts';
import { mapBlocks, mapBodies, mapBotExpressions, mapStatements } from '../../model/walk-statement.ts';
import { closeDraft, copyOf, foldAway, introduce, openDraft, serving, when } from '../draft.ts';
import { asConstant, coalesce, failure, isPure, isRepeatable, sizeOf } from '../expressions.ts';
import { expandBlock } from '../helpers/script.ts';
import { extractFrom, linearizer } from '../linearize.ts';
import { nativeForms } from '../native-forms.ts';
import { onEveryMessage, onTrigger } from './moments.ts';

const MAX_EXPANDED_NODES = 2000;

/** The trace of such a variable shows what a read would give, which the result works out only when it reads. */
function markLazy(names: Iterable<string>, { correspondence }: RewriteContext): void {
  moveVariables(
    correspondence,
    [...names].map((name) => ({ source: [name], target: [name], lazy: true })),
  );
}

/** Puts a value in place of each read of these variables, also within those values. */
function replaceReads(
  bot: Bot,
  valueFor: (name: string) => Expression | undefined,
  only?: (owner: object) => boolean,
): Bot {
  const expand = (node: Expression, within: string[], budget: { nodes: number }): Expression => {
    const value = node.kind === 'variable' && within.at(-1) !== node.name ? valueFor(node.name) : undefined;
    if (!value || node.kind !== 'variable')
      return mapOperands(node, (operand) => expand(operand, within, budget));
    budget.nodes -= sizeOf(value);
    if (within.includes(node.name) || budget.nodes < 0)
      return failure(`${node.name} is computed from itself, or from too much.`);
    return expand(copyOf(value), [...within, node.name], budget);
  };
  const inKeys = (place: Expression): Expression =>
    place.kind === 'member'
      ? withChanges(place, { object: inKeys(place.object), key: read(place.key) })
      : place;
  const read = (root: Expression): Expression => expand(root, [], { nodes: MAX_EXPANDED_NODES });
  return mapBotExpressions(bot, (root, use, owner) =>
    only && !only(owner) ? root : use === 'place' ? inKeys(root) : read(root),
  );
}

/** What a computed variable gives: its value, else what was stored, else the value's own kind of nothing. */
function orStored(value: Expression, name: string, shape: Shape, { absentIsNull }: Bot): Expression {
  if (!mayBe(shape, Kind.absent)) return value;
  const kept = coalesce(value, variable(name));
  if (absentIsNull || !mayBe(shape, Kind.null)) return kept;
  return coalesce(kept, mayBe(shape, Kind.unset) && isRepeatable(value) ? copyOf(value) : literal(null));
}

export const lowerComputed: Rewrite = (bot, context) => {
  const computed = bot.variables.filter((node) => node.computed);
  if (computed.length === 0 || context.profile.variables.sources.includes('computed')) return bot;
  const [inference, draft] = [inferTypes(bot), openDraft(context)];
  const constants = new Map<string, Expression>();
  const values = new Map<string, Expression>();
  for (const { name, computed: value = literal() } of computed) {
    const constant = asConstant(value);
    if (constant && constant.value !== null && constant.value !== undefined) constants.set(name, constant);
    else if (!constant) values.set(name, orStored(value, name, inference.of(value), bot));
  }
  const variables = bot.variables.map((node): Variable => {
    const constant = constants.get(node.name);
    return node.computed
      ? { ...node, computed: undefined, ...(constant && { initial: constant, writers: ['bot'] }) }
      : node;
  });
  // Nothing stored in a constant is ever read.
  const withoutIdleStores = (node: Statement): Statement | Statement[] => {
    const root = 'target' in node && node.target ? rootOf(node.target) : undefined;
    if (root?.kind !== 'variable' || !constants.has(root.name)) return node;
    if (node.kind === 'ask') return { ...node, target: undefined };
    if (node.kind !== 'set' || (isPure(node.value) && !inference.mayFail(node.value)))
      return foldAway(draft, [node]);
    return { ...serving(node), kind: 'evaluate', value: node.value };
  };
  const readOnly = (node: Expression): Expression =>
    node.kind === 'script'
      ? {
          ...node,
          bindings: node.bindings.map((each) =>
            each.value.kind === 'variable' && constants.has(each.value.name)
              ? { ...each, writes: undefined }
              : each,
          ),
        }
      : node;
  const unwritten = mapBotExpressions({ ...bot, variables }, (root) => mapExpression(root, readOnly));
  const plain = mapBodies(unwritten, (block) => mapStatements(block, withoutIdleStores));
  const refreshing = new Set<string>();
  const done = new Set<Expression>();
  const extract = linearizer(plain, draft, {
    matches: (node) =>
      node.kind === 'variable' && values.has(node.name) && !refreshing.has(node.name) && refreshing.size < 8,
    expand: (node, before, owner) => {
      const { name } = node as { name: string };
      const isFresh = before.some(
        (each) =>
          each.kind === 'set' && done.has(each.target) && (each.target as { name: string }).name === name,
      );
      refreshing.add(name);
      const store = assign(
        variable(name),
        isFresh ? literal() : extract(copyOf(values.get(name) as Expression), before, 'value', owner),
        serving(owner),
      );
      refreshing.delete(name);
      done.add(store.target);
      if (!isFresh) before.push(store);
      return variable(name);
    },
  });
  const lower = (block: Statement[]): Statement[] =>
    expandBlock(block, (node) => extractFrom(mapBlocks(node, lower), extract));
  // Declarations have no room for a statement, so they get the value itself.
  const declared = replaceReads(
    plain,
    (name) => values.get(name),
    (owner) => 'lifetime' in owner,
  );
  markLazy(values.keys(), context);
  return closeDraft(mapBodies(declared, lower), draft);
};

/** A fixed fallback is stored whenever the variable would be empty, so that reads stay plain. */
function storeFallbacks(bot: Bot, fixed: ReadonlyMap<string, Expression>, context: RewriteContext): Bot {
  const forms = nativeForms(context.profile);
  const refill = (name: string | undefined): Statement[] => {
    const value = name === undefined ? undefined : fixed.get(name);
    return value && name !== undefined
      ? [when(forms.isAbsent(variable(name)), [assign(variable(name), copyOf(value), { implied: true })])]
      : [];
  };
  const stored = mapBodies(bot, (block) =>
    mapStatements(block, (node) => {
      if (node.kind === 'converse') {
        const tools = node.tools.map((tool) => ({
          ...tool,
          body: [...tool.parameters.flatMap(({ into }) => refill(into)), ...tool.body],
        }));
        const opening = (node.updates ?? []).flatMap(refill);
        const own = node.instructions ?? bot.instructions;
        // The instructions are built first, and may show the variable.
        return opening.length > 0 && own?.length
          ? { ...node, tools, instructions: [], prepare: [...opening, ...copyOf(own), ...node.prepare] }
          : { ...node, tools, prepare: [...opening, ...node.prepare] };
      }
      const name =
        (node.kind === 'set' || node.kind === 'clear') && node.target.kind === 'variable'
          ? node.target.name
          : undefined;
      const value = name === undefined ? undefined : fixed.get(name);
      if (!value || !('target' in node)) return node;
      return {
        ...node,
        kind: 'set',
        value: node.kind === 'set' ? coalesce(node.value, copyOf(value)) : copyOf(value),
      } as Statement;
    }),
  );
  const outside = bot.variables.filter(({ writers, bound }) => writers.includes('host') || bound);
  return onEveryMessage(
    stored,
    outside.flatMap(({ name }) => refill(name)),
    context.profile,
  );
}

export const lowerFallbacks: Rewrite = (bot, context) => {
  const nodes = bot.variables.filter((node) => node.fallback);
  const isNative = context.profile.variables.sources.includes('fallback');
  const [fixed, varying] = [new Map<string, Expression>(), new Map<string, Expression>()];
  for (const { name, fallback = literal(), required } of nodes) {
    const constant = asConstant(fallback);
    if (constant && isNative) continue;
    if (constant && !required) fixed.set(name, constant);
    else varying.set(name, coalesce(variable(name), fallback));
  }
  if (fixed.size + varying.size === 0) return bot;
  const variables = mapShared(bot.variables, (node) => {
    const value = fixed.get(node.name);
    if (value)
      return {
        ...node,
        fallback: undefined,
        initial: node.initial ? coalesce(node.initial, copyOf(value)) : copyOf(value),
      };
    return varying.has(node.name) ? { ...node, fallback: undefined } : node;
  });
  markLazy(varying.keys(), context);
  return replaceReads(storeFallbacks({ ...bot, variables }, fixed, context), (name) => varying.get(name));
};

export const lowerBindings: Rewrite = (bot, context) => {
  const { sources, boundPaths, boundRead, hostSendsData } = context.profile.variables;
  if (context.samePlatform) return bot;
  const isNative = ({ path, read }: Binding): boolean =>
    sources.includes('bound') && read === (boundRead ?? read) && new RegExp(boundPaths ?? '').test(path);
  const variables = mapShared(bot.variables, (node): Variable => {
    const { bound } = node;
    if (!bound || isNative(bound)) return node;
    context.correspondence.host.push({ source: { binding: bound }, target: { variable: [node.name] } });
    const moment = bound.read === 'start' ? 'when a conversation starts' : 'with every message';
    const message = `${node.name} came from the host's ${bound.path}. In ${context.title} the host has to set it ${moment}.`;
    if (!hostSendsData)
      context.note(
        finding(
          'info',
          'host-sends-value',
          node.at,
          message,
          'Change the host to send it, or choose a binding in the configuration.',
        ),
      );
    return {
      ...node,
      bound: undefined,
      initial: undefined,
      writers: [...new Set([...node.writers, 'host' as const])],
    };
  });
  return withChanges(bot, { variables });
};

export const lowerRequired: Rewrite = (bot, context) => {
  const required = bot.variables.filter((node) => node.required);
  if (required.length === 0 || context.profile.variables.required) return bot;
  const draft = openDraft(context);
  const { forms } = draft;
  const checks = required.map((node) => {
    const message = literal(`The conversation cannot start: the host did not supply ${node.name}.`);
    return when(forms.isAbsent(variable(node.name)), [{ ...serving(node), kind: 'fail', message }]);
  });
  const variables = bot.variables.map((node) => (node.required ? { ...node, required: undefined } : node));
  const started = introduce(
    draft,
    'started',
    { kind: 'boolean' },
    { description: 'Set once the host has supplied all that it must' },
  );
  const once = when(forms.isAbsent(started), [
    ...checks,
    assign(copyOf(started), literal(true), { implied: true }),
  ]);
  return onTrigger(closeDraft({ ...bot, variables }, draft), ['greeting', 'message', 'intent'], [once]);
};
