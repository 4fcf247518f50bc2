/** Reports what an action's class cannot do. */
import {
  type Action,
  type Bot,
  fieldOf,
  finding,
  hasOddPart,
  inferTypes,
  Kind,
  mayBe,
  visitBotStatements,
  type WriterContext,
} from '@botferry/core/adapter';
import type { Signatures } from './parameters.ts';
import type { Unit } from './unit.ts';

export function warnOfGaps(
  context: WriterContext,
  signatures: Signatures,
  name: string,
  action: Action,
  unit?: Unit,
): void {
  for (const field of [...action.inputs, ...action.outputs]) {
    if (signatures.typeOf(field.type)) continue;
    const message = `Apex cannot declare ${field.name} of ${name}, whose fields are unknown or have names that it reserves. The class takes it as JSON text.`;
    const remedy =
      'Give it an Apex class with the real fields, and name that class in complex_data_type_name.';
    context.note(finding('warning', 'apex-untyped-parameter', field.at ?? action.at, message, remedy));
  }
  for (const gap of unit?.gaps ?? []) {
    const remedy = `Write it by hand at the TODO in ${name}.cls. Until then it throws.`;
    context.note(
      finding(
        'error',
        'apex-unfinished',
        action.at,
        `${name} needs ${gap}, which has no form in Apex.`,
        remedy,
      ),
    );
  }
}

/**
 * Neither a `Decimal` nor JSON has NaN or an infinity. A variable that can hold one is text already, so this leaves
 * those whose type the source declares, and numbers inside lists and records.
 */
export function reportOddNumbers(bot: Bot, context: WriterContext): void {
  const helpers = new Map(
    bot.actions.flatMap((action) => (action.function ? [[action.name, action] as const] : [])),
  );
  if (helpers.size === 0) return;
  const inference = inferTypes(bot);
  visitBotStatements(bot, (node) => {
    const action = node.kind === 'call' && helpers.get(node.action);
    if (!action) return;
    const returned = inference.returned(action.function ?? '');
    for (const { name, type } of action.outputs) {
      const shape = fieldOf(returned, name);
      if (!mayBe(shape, Kind.notFinite) && !hasOddPart(shape)) continue;
      const effect = type.kind === 'number' ? 'the turn fails' : 'the agent gets None in its place';
      const message = `\`${name}\` can get NaN or an infinity here, from text that is no number, an unset value or a division by zero. Apex cannot give the agent either, so ${effect}.`;
      const remedy = 'In the source, test the value before it is stored.';
      context.lose(node, {
        status: 'approximate',
        code: 'apex-not-finite',
        message,
        remedy,
        patch: { kind: 'substitute' },
      });
    }
  });
}
