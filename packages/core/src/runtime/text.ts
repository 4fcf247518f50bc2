import { printValue } from '../expression/print.ts';
import type { Compiled } from '../expression/scope.ts';
import type { Value } from '../expression/value.ts';
import { BLANK_PRINT } from '../model/build.ts';
import { escapePattern } from '../model/escape-pattern.ts';
import type { Expression } from '../model/expression.ts';
import { mapExpression, mapShared, withChanges } from '../model/walk-expression.ts';
import type { Assembler } from './assembler.ts';
import type { Machine } from './machine.ts';
import { readSlot } from './variables.ts';

export function messageText(value: Value): string {
  return printValue(value, BLANK_PRINT);
}

export function say(machine: Machine, value: Value): void {
  const text = messageText(value).trim();
  machine.steps += text.length >> 4;
  if (text === '') return;
  machine.trace.said.push(text);
  machine.observer?.emitted?.('say', text, machine.node);
}

export function addToPrompt(machine: Machine, value: Value): void {
  const text = messageText(value);
  machine.steps += text.length >> 6;
  machine.promptLines.push(text);
  machine.observer?.emitted?.('prompt', text, machine.node);
}

/** Compiles text that the language model will read, with each masked variable's substitute in its place. */
export function compilePromptText(assembler: Assembler, text: Expression): Compiled<Machine> {
  const { masked, slotByName } = assembler.program;
  if (masked.length === 0) return assembler.compile(text);
  const mask = (part: string | Expression): string | Expression =>
    (typeof part !== 'string' &&
      part.kind === 'variable' &&
      slotByName.get(part.name)?.variable.substitute) ||
    part;
  return assembler.compile(
    mapExpression({ kind: 'template', parts: [text], rule: BLANK_PRINT }, (node) =>
      node.kind === 'template' ? withChanges(node, { parts: mapShared(node.parts, mask) }) : node,
    ),
  );
}

/** Puts the real values back for whole words, in one pass, so that a value is never taken for a substitute. */
export function unmask(machine: Machine, reply: string): string {
  const { masked } = machine.program;
  if (masked.length === 0) return reply;
  const slots = new Map(masked.map((slot) => [slot.variable.substitute ?? '', slot]));
  const words = [...slots.keys()].map(escapePattern).join('|');
  return reply.replace(new RegExp(`(?<![\\p{L}\\p{N}_])(?:${words})(?![\\p{L}\\p{N}_])`, 'gu'), (word) => {
    const slot = slots.get(word);
    return slot ? messageText(readSlot(machine, slot)) : word;
  });
}
