import { BotError, describeKind, type Value } from '../expression/value.ts';
import type {
  CallFlow,
  Each,
  EditList,
  Goto,
  If,
  Output,
  Return,
  Statement,
  Try,
  While,
} from '../model/statement.ts';
import {
  type Assembler,
  emit,
  emitJump,
  emitUnless,
  emitWait,
  hiddenSlot,
  mark,
  markRestingPoint,
  newLabel,
  optionally,
  placeOf,
  withGiven,
} from './assembler.ts';
import { passCheckpoint } from './checkpoint.ts';
import { compileAsk } from './compile-ask.ts';
import { compileCall } from './compile-call.ts';
import { compileConverse } from './compile-converse.ts';
import { compileOffer } from './compile-offer.ts';
import { dropFrames, findFlow, findStep, goToFlow, pushFrame } from './frames.ts';
import type { Label } from './machine.ts';
import { addToPrompt, compilePromptText, messageText, say } from './text.ts';

function compileEditList(assembler: Assembler, node: EditList): void {
  const [read, store] = [assembler.compile(node.target), placeOf(assembler, node.target)];
  const [index, value] = [optionally(assembler, node.index), optionally(assembler, node.value)];
  emit(assembler, (machine) => {
    const [position, item, list] = [index?.(machine), value?.(machine), read(machine)];
    if (!Array.isArray(list)) throw new BotError(`Cannot edit ${describeKind(list)} as a list.`);
    const at = node.operation === 'append' ? list.length : position;
    const last = node.operation === 'removeAt' ? list.length - 1 : list.length;
    if (typeof at !== 'number' || !Number.isInteger(at) || at < 0 || at > last)
      throw new BotError('The index is outside the list.');
    machine.steps += list.length >> 7;
    store(machine, node.operation === 'removeAt' ? list.toSpliced(at, 1) : list.toSpliced(at, 0, item));
  });
}

function compileIf(assembler: Assembler, node: If): void {
  const end = newLabel();
  for (const branch of node.branches) {
    const next = newLabel();
    emitUnless(assembler, branch, next);
    compileBlock(assembler, branch.then);
    if (node.otherwise || branch !== node.branches.at(-1)) emitJump(assembler, end);
    mark(assembler, next);
  }
  compileBlock(assembler, node.otherwise ?? []);
  mark(assembler, end);
}

function compileLoopBody(assembler: Assembler, body: Statement[], next: Label, end: Label): void {
  const outer = assembler.loop;
  assembler.loop = { next, end };
  compileBlock(assembler, body);
  assembler.loop = outer;
}

function compileWhile(assembler: Assembler, node: While): void {
  const [top, next, end] = [mark(assembler), newLabel(), newLabel()];
  emitUnless(assembler, node.condition, end);
  compileLoopBody(assembler, node.body, next, end);
  mark(assembler, next);
  compileBlock(assembler, node.advance ?? []);
  emitJump(assembler, top);
  mark(assembler, end);
}

function compileEach(assembler: Assembler, node: Each): void {
  const read = assembler.compile(node.list);
  const [list, count] = [hiddenSlot(assembler, 'list'), hiddenSlot(assembler, 'count')];
  const item = assembler.names.localSlot(node.item);
  const index = node.index === undefined ? undefined : assembler.names.localSlot(node.index);
  emit(assembler, (machine, { locals }) => {
    const items = read(machine);
    if (!Array.isArray(items)) throw new BotError(`Cannot walk through ${describeKind(items)}.`);
    locals[list] = items;
    locals[count] = 0;
  });
  const [next, end] = [mark(assembler), newLabel()];
  emit(assembler, (_, frame) => {
    const { locals } = frame;
    const [items, position] = [(locals[list] ?? []) as Value[], (locals[count] ?? 0) as number];
    if (position >= items.length) {
      frame.pc = end.pc;
      return;
    }
    locals[item] = items[position];
    if (index !== undefined) locals[index] = position;
    locals[count] = position + 1;
  });
  compileLoopBody(assembler, node.body, next, end);
  emitJump(assembler, next);
  mark(assembler, end);
}

function compileOutput(assembler: Assembler, { kind, text }: Output): void {
  const read = kind === 'prompt' ? compilePromptText(assembler, text) : assembler.compile(text);
  if (kind === 'say') emit(assembler, (machine) => say(machine, read(machine)));
  else if (kind === 'prompt') emit(assembler, (machine) => addToPrompt(machine, read(machine)));
  else emit(assembler, (machine) => machine.trace.logs.push(messageText(read(machine))));
}

function compileGoto(assembler: Assembler, { flow, step }: Goto): void {
  emit(assembler, (machine, frame) => {
    if (flow !== undefined) goToFlow(machine, findFlow(machine, flow), step);
    else frame.pc = step === undefined ? 0 : findStep(frame.routine, step);
  });
}

function compileCallFlow(assembler: Assembler, node: CallFlow): void {
  const given = (node.arguments ?? []).map(({ name, value }) => ({
    read: assembler.compile(value),
    store: placeOf(assembler, { kind: 'variable', name }),
  }));
  emit(assembler, (machine) => {
    const values = given.map(({ read }) => read(machine));
    pushFrame(machine, findFlow(machine, node.flow));
    for (const [index, { store }] of given.entries()) store(machine, values[index]);
  });
  markRestingPoint(assembler);
  const store = node.result && placeOf(assembler, node.result);
  emit(assembler, (machine) => store?.(machine, machine.returned));
}

function compileReturn(assembler: Assembler, node: Return): void {
  const read = optionally(assembler, node.value);
  emit(assembler, (machine) => {
    const value = read?.(machine);
    const { frames } = machine;
    const named =
      node.from === undefined ? -1 : frames.findLastIndex((frame) => frame.routine.flow?.name === node.from);
    dropFrames(machine, named < 0 ? frames.length - 1 : named);
    machine.returned = value;
  });
}

function compileTry(assembler: Assembler, node: Try): void {
  const outer = assembler.handler;
  const [handler, end] = [{ pc: -1, recorded: node.recorded === true }, newLabel()];
  assembler.handler = handler;
  compileBlock(assembler, node.body);
  assembler.handler = outer;
  if (node.handler.length === 0) {
    mark(assembler, handler);
    return;
  }
  emitJump(assembler, end);
  mark(assembler, handler);
  const slot = hiddenSlot(assembler, 'error');
  emit(assembler, (machine, frame) => {
    frame.locals[slot] = machine.givens.error;
  });
  withGiven(assembler, 'error', slot, () => compileBlock(assembler, node.handler));
  mark(assembler, end);
}

function compileStatement(assembler: Assembler, node: Statement): void {
  switch (node.kind) {
    case 'set': {
      const [read, store] = [assembler.compile(node.value), placeOf(assembler, node.target)];
      emit(assembler, (machine) => store(machine, read(machine)));
      if (node.checkpoint) {
        markRestingPoint(assembler);
        emit(assembler, passCheckpoint);
      }
      break;
    }
    case 'clear': {
      const store = placeOf(assembler, node.target);
      emit(assembler, (machine) => store(machine, undefined));
      break;
    }
    case 'editList':
      compileEditList(assembler, node);
      break;
    case 'evaluate':
      emit(assembler, assembler.compile(node.value));
      break;
    case 'if':
      compileIf(assembler, node);
      break;
    case 'while':
      compileWhile(assembler, node);
      break;
    case 'each':
      compileEach(assembler, node);
      break;
    case 'break':
    case 'continue':
      if (assembler.loop)
        emitJump(assembler, node.kind === 'break' ? assembler.loop.end : assembler.loop.next);
      break;
    case 'call':
      compileCall(assembler, node, compileBlock);
      break;
    case 'say':
    case 'prompt':
    case 'log':
      compileOutput(assembler, node);
      break;
    case 'ask':
      compileAsk(assembler, node, compileBlock);
      break;
    case 'offer':
      compileOffer(assembler, node, compileBlock);
      break;
    case 'wait':
      emitWait(assembler);
      break;
    case 'converse':
      compileConverse(assembler, node, compileBlock);
      break;
    case 'step':
      assembler.routine.steps.set(node.name, mark(assembler));
      emit(assembler, () => {});
      compileBlock(assembler, node.body);
      break;
    case 'goto':
      compileGoto(assembler, node);
      break;
    case 'callFlow':
      compileCallFlow(assembler, node);
      break;
    case 'return':
      compileReturn(assembler, node);
      break;
    case 'end':
      emit(assembler, (machine) => {
        dropFrames(machine);
        if (node.what !== 'flows') machine.status = node.what === 'handover' ? 'handedOver' : 'ended';
      });
      break;
    case 'try':
      compileTry(assembler, node);
      break;
    case 'fail': {
      const read = assembler.compile(node.message);
      emit(assembler, (machine) => {
        throw Object.assign(new BotError(messageText(read(machine)), 'raised'), { fatal: node.fatal });
      });
      break;
    }
    case 'opaque':
      emit(assembler, () => {});
      break;
  }
}

export type BlockCompiler = typeof compileBlock;

export function compileBlock(assembler: Assembler, block: Statement[]): void {
  const outer = assembler.node;
  assembler.depth++;
  for (const node of block) {
    assembler.node = node;
    assembler.opened = false;
    compileStatement(assembler, node);
  }
  assembler.depth--;
  assembler.node = outer;
  assembler.opened = true;
}
