/* Some nodes store a value in a wrapping of their own. It stays there, and formulas take it out. */
import {
  type Ask,
  type Bot,
  type Each,
  type Expression,
  empties,
  type Inference,
  type Statement,
  storedBy,
  usesOf,
  visitBotStatements,
} from '@botferry/core/adapter';
import { typeOfShape } from '../powerfx/print/shapes.ts';
import { type FxType, listType, plainElement, UNTYPED } from '../powerfx/types.ts';
import { loopParts } from './loops.ts';

export function fixedCaptions(choices: Expression): string[] | undefined {
  const items =
    choices.kind === 'list'
      ? choices.items.map((item) => (item.kind === 'literal' ? item.value : undefined))
      : choices.kind === 'literal' && choices.value;
  const isCaption = (item: unknown): item is string =>
    typeof item === 'string' && item.trim() === item && item !== '';
  return Array.isArray(items) && items.length > 0 && items.every(isCaption) ? [...new Set(items)] : undefined;
}

/** The variables that hold the choice of one question, or a row of a table of plain values. */
export function wrappedVariables(bot: Bot, types: Inference): Map<string, 'choice' | 'row'> {
  const wrapped = new Map<string, 'choice' | 'row'>();
  const uses = usesOf(bot);
  for (const { name, writers, initial } of bot.variables) {
    const writes = (uses.get(name)?.writes ?? []).map(({ node }) => node as Statement);
    const [only, more] = writes.filter((node) => !empties(node));
    const isChoice = only?.kind === 'ask' && only.expects === 'choice' && !only.valid && !more;
    const blanks = isChoice && (only.attempts === undefined || onlyBlanks(only));
    if (
      blanks &&
      only.choices &&
      fixedCaptions(only.choices) &&
      !initial &&
      writers.every((one) => one === 'bot')
    )
      wrapped.set(name, 'choice');
  }
  visitBotStatements(bot, (node) => {
    const row = node.kind === 'each' ? loopParts(node).row : undefined;
    if (node.kind === 'each' && row !== undefined && plainElement(tableOf(node, types)))
      wrapped.set(row, 'row');
  });
  return wrapped;
}

export function tableOf({ list }: Each, types: Inference): FxType {
  const type = typeOfShape(types.of(list));
  return type.kind === 'table' ? type : listType(UNTYPED);
}

/** When the attempts run out, the variable is made blank and no more. */
export function onlyBlanks({ exhausted: [first, more] = [], target }: Ask): boolean {
  return !!first && !more && empties(first) && target?.kind === 'variable' && storedBy(first) === target.name;
}
