/** Puts the call of a stub in place of each manual item: an action where the target has no code, and else a function. */

import { accessOf, onlyComputes } from '../../analysis/access.ts';
import type { Bot } from '../../model/bot.ts';
import { assign, local } from '../../model/build.ts';
import { bookkeeping, copyOf, serving } from '../../model/build-statement.ts';
import type { Expression, Unsupported } from '../../model/expression.ts';
import { lazy } from '../../model/maps.ts';
import type { Node, Type } from '../../model/node.ts';
import type { Statement } from '../../model/statement.ts';
import {
  mapExpression,
  mapShared,
  someExpression,
  visitExpression,
  withChanges,
} from '../../model/walk-expression.ts';
import {
  mapBlocks,
  mapBodies,
  mapOwnExpressions,
  mapVariableExpressions,
  type Use,
} from '../../model/walk-statement.ts';
import { given } from '../given.ts';
import { localNames } from '../helpers/helper-function.ts';
import { expandBlock } from '../helpers/map-bodies.ts';
import { type Extractor, extractFrom, linearizer } from '../linearize.ts';
import { BOOLEAN, type Pass, TEXT, UNKNOWN } from '../workshop.ts';
import { createDeclarer, type Gap } from './declare.ts';
import { ownerFinder, usesFinder, usesIn } from './uses.ts';

const isOpen = (node: Expression): node is Unsupported => node.kind === 'unsupported';

/** What the surroundings of an item expect of it. */
function typeWithin(root: Expression, use: Use, item: Expression): Type {
  let type = root !== item ? UNKNOWN : use === 'condition' ? BOOLEAN : use === 'text' ? TEXT : UNKNOWN;
  visitExpression(root, (node) => {
    if (node.kind === 'template' && node.parts.includes(item)) type = TEXT;
    else if ((node.kind === 'truthy' || node.kind === 'not') && node.value === item) type = BOOLEAN;
  });
  return type;
}

const isLazy = (node: Expression): boolean =>
  /^(logical|coalesce|conditional|over|localized)$/.test(node.kind) && someExpression(node, isOpen);

/** The item, if the statement is no more than that or the storing of it, as it is or as JSON text. */
function wholeItem(node: Statement): Unsupported | undefined {
  if (node.kind === 'evaluate') return isOpen(node.value) ? node.value : undefined;
  if (node.kind !== 'set' || node.target.kind !== 'variable') return undefined;
  const [stored] =
    node.value.kind === 'builtIn' && node.value.name === 'toJson' ? node.value.args : [node.value];
  return stored && isOpen(stored) ? stored : undefined;
}

/** The statements that use a local or lie between two uses of one. No action can be called there. */
function holdingLocals(block: Statement[], bot: Bot): Set<Statement> {
  const names = block.map((node) => {
    const { reads, writes } = onlyComputes(node) ? usesIn(node, bot) : { reads: [], writes: [] };
    return [...reads, ...writes].flatMap((part) => (part.kind === 'local' ? part.name : []));
  });
  const last = new Map(names.flatMap((own, index) => own.map((name) => [name, index] as const)));
  let until = -1;
  return new Set(
    block.filter((_, index) => {
      for (const name of names[index] ?? []) until = Math.max(until, last.get(name) ?? 0);
      return index <= until;
    }),
  );
}

export const makeStubs: Pass = (bot, shop) => {
  const { context, forms } = shop;
  const { functions } = context.profile.compute;
  const declare = createDeclarer(bot, shop);
  const usesOf = usesFinder(bot, context);
  const types = new Map(bot.variables.map(({ name, type }) => [name, type]));
  let locals = (): ReadonlySet<string> => new Set();
  const ownerOf = ownerFinder(context);

  const gapOf = (item: Unsupported, reader: Node, gives?: Type, into: Expression[] = []): Gap => {
    const owner = ownerOf(item, reader);
    const { reads, writes } = usesOf(item, owner, !gives, locals());
    return { item, owner, reads, writes: gives ? into : writes, gives };
  };
  const stores = (gap: Gap, outputs: string[], result: Expression): Statement[] =>
    gap.writes.map((place, index) =>
      assign(copyOf(place), forms.member(copyOf(result), outputs[index] ?? ''), serving(gap.owner)),
    );

  function callAction(gap: Gap, standing: Node): Statement {
    const { name, inputs, outputs } = declare.action(gap);
    return {
      ...standing,
      kind: 'call',
      action: name,
      inputs: gap.reads.map((value, index) => ({ name: inputs[index] ?? '', value: copyOf(value) })),
      then: stores(gap, outputs, given('result')),
    };
  }

  function callFunction(gap: Gap, standing: Node): Statement[] {
    const { call, outputs } = declare.function(gap);
    const [only, more] = gap.writes;
    if (!only) return [{ ...standing, kind: 'evaluate', value: call }];
    if (!more) return [assign(copyOf(only), call, standing)];
    return [assign(local('finished'), call, standing), ...stores(gap, outputs, local('finished'))];
  }

  const inPlace = (root: Expression, use: Use, owner: Node): Expression =>
    functions === 'inline'
      ? root
      : mapExpression(root, (node) =>
          isOpen(node) ? declare.function(gapOf(node, owner, typeWithin(root, use, node))).call : node,
        );

  const hoisting: Extractor = (root, before, use, owner) => {
    if (!someExpression(root, isOpen)) return root;
    const { kind, question } = owner as { kind?: string; question?: Expression };
    // Such a text is not worked out where its statement starts.
    const isLater = (kind === 'ask' && root !== question) || 'parameters' in owner;
    const isUntyped = (node: Expression): boolean => isOpen(node) && typeWithin(root, use, node) === UNKNOWN;
    if (
      isLater ||
      (functions === 'helpers' && someExpression(root, (node) => isLazy(node) || isUntyped(node)))
    )
      return inPlace(root, use, owner);
    const expand = (item: Expression, block: Statement[]): Expression => {
      const type = typeWithin(root, use, item);
      const place = shop.introduce(`finished_${type === UNKNOWN ? 'value' : type.kind}`, type);
      block.push(callAction(gapOf(item as Unsupported, owner, type, [place]), serving(owner)));
      return place;
    };
    return functions === 'helpers'
      ? mapExpression(root, (node) => (isOpen(node) ? expand(node, before) : node))
      : linearizer(bot, shop, { matches: isOpen, expand })(root, before, use, owner);
  };

  function lowerStatement(node: Statement, calls: boolean): Statement[] {
    const item = wholeItem(node);
    if (item && node.kind === 'evaluate') {
      const gap = gapOf(item, node);
      return calls ? [callAction(gap, bookkeeping(node))] : callFunction(gap, bookkeeping(node));
    }
    if (item && node.kind === 'set' && (calls || node.value === item)) {
      const [name = ''] = accessOf([node]).writes;
      const gap = gapOf(item, node, types.get(name) ?? UNKNOWN, calls ? [node.target] : []);
      return [calls ? callAction(gap, bookkeeping(node)) : { ...node, value: declare.function(gap).call }];
    }
    const staysWhole = functions === 'helpers' && /^(while|each|try)$/.test(node.kind);
    const inner = mapBlocks(node, (block) =>
      lower(block, calls && !staysWhole && !(node.kind === 'converse' && block === node.instructions)),
    );
    return calls && !staysWhole ? extractFrom(inner, hoisting) : [mapOwnExpressions(inner, inPlace)];
  }

  /** `calls` says that the block can call actions. */
  function lower(block: Statement[], calls: boolean): Statement[] {
    const bound = calls && functions === 'helpers' ? holdingLocals(block, bot) : undefined;
    return expandBlock(block, (node) => lowerStatement(node, calls && !bound?.has(node)));
  }

  const parameters = new Map(
    bot.functions.map((node) => [node.body, node.parameters.map(({ name }) => name)]),
  );
  const variables = mapShared(bot.variables, (node) =>
    mapVariableExpressions(node, (root) => inPlace(root, 'value', node)),
  );
  return mapBodies(withChanges(bot, { variables }), (block) => {
    locals = lazy(() => new Set([...localNames(block), ...(parameters.get(block) ?? [])]));
    return lower(block, functions !== 'code' && !parameters.has(block) && block !== bot.instructions);
  });
};
