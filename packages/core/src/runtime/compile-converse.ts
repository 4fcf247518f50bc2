import { BotError, own, put, type Value, type ValueRecord } from '../expression/value.ts';
import type { Converse, Tool } from '../model/statement.ts';
import type { Decision, JsonRecord } from '../scenario/scenario.ts';
import {
  type Assembler,
  compileCondition,
  emit,
  emitJump,
  emitWait,
  hiddenSlot,
  mark,
  newLabel,
  withGiven,
} from './assembler.ts';
import type { BlockCompiler } from './compile-statement.ts';
import { resolveDecision } from './decisions.ts';
import { recordError } from './execute.ts';
import { pushFrame } from './frames.ts';
import type { Machine } from './machine.ts';
import { andThen } from './maybe.ts';
import { compilePromptText, messageText, say, unmask } from './text.ts';
import { acceptIncoming, writeSlot } from './variables.ts';
import type { ModelView } from './world.ts';

/** Asking the model costs about as much as this many plain statements, so an endless exchange ends in time. */
const STEPS_PER_DECISION = 200;

function storeFromModel(machine: Machine, name: string, value: Value): void {
  const slot = machine.program.slotByName.get(name);
  if (!slot) throw new BotError(`There is no variable "${name}".`);
  writeSlot(machine, slot, acceptIncoming(machine, value, slot.variable) ?? undefined);
}

function acceptArguments(machine: Machine, tool: Tool, given: JsonRecord): ValueRecord {
  const accepted: ValueRecord = {};
  for (const parameter of tool.parameters) {
    const value = acceptIncoming(machine, own(given, parameter.name), parameter);
    put(accepted, parameter.name, value ?? null);
    if (parameter.into !== undefined && value !== undefined) storeFromModel(machine, parameter.into, value);
  }
  return accepted;
}

function emitView(assembler: Assembler, node: Converse, compileBlock: BlockCompiler): void {
  const split = hiddenSlot(assembler, 'instructions');
  const [made, resumed] = [hiddenSlot(assembler, 'decisions'), hiddenSlot(assembler, 'resumed')];
  const shared = node.instructions ? undefined : assembler.program.instructions;
  emit(assembler, (machine) => {
    machine.promptLines = [];
    if (shared) pushFrame(machine, shared);
  });
  compileBlock(assembler, node.instructions ?? []);
  emit(assembler, (machine, frame) => {
    frame.locals[split] = machine.promptLines.length;
  });
  compileBlock(assembler, node.prepare);

  const guards = node.tools.map((tool) => tool.guard && compileCondition(assembler, tool.guard));
  const descriptions = new Map(
    node.tools.map((tool) => [tool, tool.description && compilePromptText(assembler, tool.description)]),
  );
  emit(assembler, (machine, frame) => {
    const view: ModelView = {
      prompt: machine.promptLines.join('\n').trim(),
      turnPrompt: machine.promptLines
        .slice(frame.locals[split] as number)
        .join('\n')
        .trim(),
      tools: node.tools.filter((_, index) => guards[index]?.(machine) ?? true),
      describe: (tool) => messageText(descriptions.get(tool)?.(machine)),
      updates: node.updates ?? [],
      message: machine.message,
      decisions: Number(frame.locals[made] ?? 0),
      resumed: frame.locals[resumed] === true,
      flow: frame.routine.name,
      statement: node,
    };
    machine.view = view;
    machine.trace.prompt = view.prompt;
    machine.trace.tools = view.tools.map((tool) => tool.name);
  });
}

export function compileConverse(assembler: Assembler, node: Converse, compileBlock: BlockCompiler): void {
  const slot = hiddenSlot(assembler, 'arguments');
  const [made, resumed] = [hiddenSlot(assembler, 'decisions'), hiddenSlot(assembler, 'resumed')];
  const emitEntry = (again: boolean): void =>
    emit(assembler, (_, { locals }) => {
      locals[made] = 0;
      locals[resumed] = again;
    });
  emitEntry(false);
  const [top, done] = [mark(assembler), newLabel()];
  const entries = new Map(node.tools.map((tool) => [tool, newLabel()]));
  emitView(assembler, node, compileBlock);

  const deciding = mark(assembler);
  emit(assembler, (machine) => {
    const { postponed } = machine;
    machine.postponed = undefined;
    machine.steps += STEPS_PER_DECISION;
    return andThen(postponed ?? machine.world.decide?.(machine.view as ModelView), (decision) => {
      machine.answer = decision;
    });
  });
  emit(assembler, (machine, frame) => {
    const decision = machine.answer as Decision | undefined;
    const resolution = decision ? resolveDecision(machine.view as ModelView, decision) : { reply: '' };
    frame.locals[made] = ++(machine.view as ModelView).decisions;
    if ('refused' in resolution) {
      recordError(machine, new BotError(resolution.refused, 'decision'));
      frame.pc = done.pc;
    } else if ('reply' in resolution) {
      say(machine, unmask(machine, resolution.reply));
      (machine.view as ModelView).replied = true;
      frame.pc = resolution.reply === '' ? done.pc : deciding.pc;
    } else {
      const { tool } = resolution;
      for (const [name, value] of Object.entries(resolution.updates)) storeFromModel(machine, name, value);
      machine.postponed = resolution.postponed;
      if (!tool || (tool.confirm && decision?.confirmed === false)) {
        frame.pc = top.pc;
        return;
      }
      machine.node = tool;
      machine.observer?.reached?.(tool);
      frame.locals[slot] = machine.givens.arguments = acceptArguments(machine, tool, resolution.arguments);
      frame.pc = entries.get(tool)?.pc ?? top.pc;
    }
  });
  for (const [tool, entry] of entries) {
    mark(assembler, entry);
    withGiven(assembler, 'arguments', slot, () => compileBlock(assembler, tool.body));
    emitJump(assembler, top);
  }
  mark(assembler, done);
  if (node.stays) {
    emitWait(assembler);
    emitEntry(true);
    emitJump(assembler, top);
  }
}
