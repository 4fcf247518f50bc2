/** Holds as JSON text each value that the target has no type for. */

import { inferTypes } from '../../analysis/infer.ts';
import { Kind, mayBe } from '../../analysis/shape.ts';
import type { Rewrite } from '../../convert/context.ts';
import { moveActionFields, moveVariables } from '../../convert/relink.ts';
import { isAbsent } from '../../expression/value.ts';
import type { Variable } from '../../model/bot.ts';
import { assign, builtIn, conditional, literal, local, rootOf } from '../../model/build.ts';
import type { Expression } from '../../model/expression.ts';
import type { Field, Type } from '../../model/node.ts';
import type { Statement } from '../../model/statement.ts';
import { mapOperands } from '../../model/walk-expression.ts';
import { mapBlocks, mapBodies, mapOwnExpressions } from '../../model/walk-statement.ts';
import { copyOf, openDraft, serving } from '../draft.ts';
import { asConstant, coalesce } from '../expressions.ts';
import { mapGivenReads } from '../given.ts';
import { holdsJson, supportedType } from '../helpers/types.ts';

const TEXT = { kind: 'text' } as const;

function isUntyped({ kind, record, of }: Type): boolean {
  if (kind === 'list') return !of || of.kind === 'list' || isUntyped(of);
  return kind === 'unknown' || (kind === 'record' && record === undefined);
}

export const encodeAsJson: Rewrite = (bot, context) => {
  const profile = context.profile.variables;
  if (!holdsJson(profile) || context.samePlatform) return bot;
  const inference = inferTypes(bot);
  const { forms } = openDraft(context);
  const lacks = (type: Type): boolean =>
    !supportedType(type, profile) || (!!profile.typedStructures && isUntyped(type));
  // One that never holds anything can do with any type.
  const isUnfit = (node: Variable): boolean =>
    !node.builtIn && lacks(node.type) && mayBe(inference.variable(node.name), ~Kind.absent);
  const names = new Set(bot.variables.filter(isUnfit).map(({ name }) => name));

  const fields = new Set<string>();
  const actions = bot.actions.map((action) => {
    const encode = (side: 'inputs' | 'outputs'): Field[] => {
      const unfit = new Set(
        action[side].filter((field) => action.function === undefined && lacks(field.type)),
      );
      moveActionFields(
        context.correspondence,
        action.name,
        side,
        [...unfit].map(({ name }) => ({ source: [name], target: [name], encoding: 'json' })),
      );
      for (const { name } of unfit) fields.add(`${action.name}\n${side}\n${name}`);
      return action[side].map((field) => (unfit.has(field) ? { ...field, type: TEXT } : field));
    };
    return { ...action, inputs: encode('inputs'), outputs: encode('outputs') };
  });
  if (names.size + fields.size === 0) return bot;
  moveVariables(
    context.correspondence,
    [...names].map((name) => ({ source: [name], target: [name], encoding: 'json' })),
  );

  const texts = new Map<Expression, Expression>();
  const decode = (text: Expression, mayBeAbsent = true): Expression => {
    const value = mayBeAbsent
      ? conditional(forms.isAbsent(copyOf(text)), copyOf(text), builtIn('fromJson', text))
      : builtIn('fromJson', text);
    texts.set(value, text);
    return value;
  };
  const encode = (value: Expression, mayBeAbsent: boolean): Expression => {
    const constant = asConstant(value);
    if (constant)
      return constant.value === null || constant.value === undefined
        ? constant
        : literal(JSON.stringify(constant.value));
    if (texts.has(value) || !mayBeAbsent) return texts.get(value) ?? builtIn('toJson', value);
    // Unset has no JSON, so it stays unset.
    return builtIn('toJson', coalesce(value, literal()));
  };
  const isEncoded = (node: Expression): boolean => node.kind === 'variable' && names.has(node.name);
  const mayBeAbsent = (node: Expression): boolean => mayBe(inference.of(node), Kind.absent);
  const read = (node: Expression): Expression => {
    if (texts.has(node)) return node;
    // Null and unset are held as they are.
    if (node.kind === 'equality' && node.right.kind === 'literal' && isAbsent(node.right.value)) {
      const text = isEncoded(node.left) ? node.left : texts.get(node.left);
      if (text) return { ...node, left: text };
    }
    return isEncoded(node) ? decode(copyOf(node), mayBeAbsent(node)) : mapOperands(node, read);
  };
  const onLocal = (place: Expression, held: Expression): Expression =>
    place.kind === 'member'
      ? { ...place, object: onLocal(place.object, held), key: read(place.key) }
      : isEncoded(place)
        ? held
        : place;

  const outputsOf = new Map(bot.actions.map(({ name, outputs }) => [name, outputs]));
  const lower = (block: Statement[]): Statement[] =>
    block.flatMap((original): Statement[] => {
      if (original.kind === 'call') {
        const { action } = original;
        const inputs = original.inputs.map(({ name, value }) => ({
          name,
          value: fields.has(`${action}\ninputs\n${name}`)
            ? encode(read(value), mayBeAbsent(value))
            : read(value),
        }));
        const output = (key: string): Expression => {
          const text = forms.member({ kind: 'given', name: 'result' }, key);
          return fields.has(`${action}\noutputs\n${key}`) ? decode(text) : text;
        };
        const outputs = outputsOf.get(action) ?? [];
        const isTouched = outputs.some(({ name }) => fields.has(`${action}\noutputs\n${name}`));
        const whole = (): Expression => ({
          kind: 'record',
          fields: outputs.map(({ name }) => ({ name, value: output(name) })),
        });
        return [
          {
            ...original,
            inputs,
            then: lower(
              isTouched
                ? mapGivenReads(original.then, 'result', (key) => (key === undefined ? whole() : output(key)))
                : original.then,
            ),
          },
        ];
      }
      const node = mapBlocks(original, lower);
      const place =
        node.kind === 'set' || node.kind === 'clear' || node.kind === 'editList' ? node.target : undefined;
      const root = place && rootOf(place);
      const held = local('held');
      const own = mapOwnExpressions(node, (part, use) =>
        use === 'place' ? onLocal(part, held) : read(part),
      );
      if (!root || !isEncoded(root)) return [own];
      if (place === root && own.kind === 'set' && node.kind === 'set')
        return [{ ...own, target: root, value: encode(own.value, mayBeAbsent(node.value)) }];
      if (place === root && node.kind === 'clear') return [node];
      return [
        assign(copyOf(held), decode(copyOf(root)), serving(node)),
        own,
        assign(copyOf(root), encode(copyOf(held), true), serving(node)),
      ];
    });
  const variables = bot.variables.map((node): Variable => {
    if (!names.has(node.name)) return node;
    const description =
      node.description === undefined || node.writers.includes('model')
        ? `${node.description ?? node.name} (as JSON)`
        : node.description;
    return {
      ...node,
      type: TEXT,
      description,
      initial: node.initial && encode(node.initial, true),
      fallback: node.fallback && encode(node.fallback, true),
      sandbox: node.sandbox === undefined ? undefined : JSON.stringify(node.sandbox),
    };
  });
  return mapBodies({ ...bot, variables, actions }, lower);
};
