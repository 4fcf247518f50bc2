import { literal, template } from '../../model/build.ts';
import type { Expression } from '../../model/expression.ts';
import type { Converse, Statement, Tool } from '../../model/statement.ts';
import type { Workshop } from '../workshop.ts';
import { isOwnPrompt, OBEDIENT_MODEL } from './wording.ts';

export function promptLine({ context }: Workshop, ...parts: (string | Expression)[]): Statement {
  const [first] = parts;
  const fixed = parts.length === 1 && typeof first === 'string';
  const text = fixed ? literal(first) : template(parts, context.profile.rules.print);
  return { kind: 'prompt', text, implied: true };
}

export function relyOnObedience({ context }: Workshop): void {
  context.correspondence.obedient = true;
  context.assume(OBEDIENT_MODEL);
}

/** A converse that is wholly the conversion's own. `isOwnPrompt` holds for its first line. */
export function introducedConverse(shop: Workshop, prepare: Statement[], tools: Tool[] = []): Converse {
  relyOnObedience(shop);
  return { kind: 'converse', prepare, tools, implied: true };
}

export function introducedTool(shop: Workshop, wish: string, reason: string, body: Statement[]): Tool {
  return { name: shop.toolName(wish), description: literal(reason), parameters: [], body, implied: true };
}

/** The text of an expression that holds nothing but fixed text. */
export function fixedText(node: Expression): string | undefined {
  if (node.kind === 'literal') return typeof node.value === 'string' ? node.value : undefined;
  const fixed = node.kind === 'template' && node.parts.every((part) => typeof part === 'string');
  return fixed ? node.parts.join('') : undefined;
}

/** A text in its first wording, with `…` for each value. */
export function sketchOf(node: Expression): string {
  if (node.kind === 'localized') return node.options[0] ? sketchOf(node.options[0].value) : '';
  if (node.kind === 'conditional') return sketchOf(node.otherwise);
  if (node.kind !== 'template') return fixedText(node) ?? '…';
  return node.parts.map((part) => (typeof part === 'string' ? part : sketchOf(part))).join('');
}

export function isIntroduced({ implied, prepare }: Converse): boolean {
  const first = prepare.find((node) => node.kind === 'prompt');
  return implied === true && first?.kind === 'prompt' && isOwnPrompt(fixedText(first.text) ?? '');
}

/** The first line of a converse that only takes an answer, until the subagents are written. No model reads it. */
const LISTEN = 'Take the answer.';

/** The model's turn at a question. `lines` join the prompt while the message may answer it. */
export const listening = (shop: Workshop, tools: Tool[], lines: Statement[] = []): Converse =>
  introducedConverse(shop, [promptLine(shop, LISTEN), ...lines], tools);

/** Whether the conversion made the converse, whose first line says so and has to stay the first. */
export const isScripted = (node: Converse): boolean => isIntroduced(node) || takesAnswer(node);

/** Whether the converse only has the model store the answer to a question. */
export function takesAnswer({ implied, prepare: [first] }: Converse): boolean {
  return implied === true && first?.kind === 'prompt' && fixedText(first.text) === LISTEN;
}
