import { BotError, type Value } from '../expression/value.ts';
import { LIMITS } from '../limits.ts';
import type { Frame, Machine, Routine } from './machine.ts';
import { INHERITED, scopesOf } from './scopes.ts';
import { resetSlots } from './variables.ts';

export function pushFrame(machine: Machine, routine: Routine, locals: Value[] = []): Frame {
  if (machine.frames.length >= LIMITS.callDepth) {
    throw new BotError(`Calls nest deeper than ${LIMITS.callDepth} levels, at ${routine.name}.`, 'limit');
  }
  const frame: Frame = {
    routine,
    pc: 0,
    locals,
    hidden: routine.fresh.map((slot) => machine.values[slot.index]),
  };
  machine.frames.push(frame);
  machine.locals = locals;
  resetSlots(machine, routine.fresh);
  return frame;
}

export function popFrame(machine: Machine): void {
  const frame = machine.frames.pop();
  frame?.routine.fresh.forEach((slot, index) => {
    machine.values[slot.index] = frame.hidden[index];
  });
  machine.locals = machine.frames.at(-1)?.locals ?? [];
}

export function dropFrames(machine: Machine, keep = 0): void {
  while (machine.frames.length > keep) popFrame(machine);
}

export function findFlow(machine: Machine, name: string): Routine {
  const routine = machine.program.flows.get(name);
  if (!routine) throw new BotError(`There is no flow "${name}".`);
  return routine;
}

export function findStep(routine: Routine, name: string): number {
  const label = routine.steps.get(name);
  if (!label) throw new BotError(`The flow "${routine.name}" has no step "${name}".`);
  return label.pc;
}

/** Replaces the running flow. */
export function goToFlow(machine: Machine, routine: Routine, step?: string): void {
  const limit = LIMITS.transitionsPerTurn + 10 * machine.program.flows.size;
  if (++machine.transitions > limit) {
    throw new BotError(
      `The turn made more than ${limit} transitions, so flows go round in a cycle through ${routine.name}.`,
      'limit',
    );
  }
  const pc = step === undefined ? 0 : findStep(routine, step);
  const locals: Value[] = [];
  const inherited = routine.localSlots.get(INHERITED);
  if (inherited !== undefined) locals[inherited] = scopesOf(machine).around;
  popFrame(machine);
  if (routine.flow?.main && step === undefined) resetSlots(machine, machine.program.perPass);
  pushFrame(machine, routine, locals).pc = pc;
}

/** The first flow that the trigger starts. */
export function findEntrance(machine: Machine, key: string): Routine | undefined {
  const found = machine.program.entrances.get(key)?.find((entrance) => entrance.holds(machine));
  if (found) machine.observer?.entered?.(found.trigger);
  return found?.routine;
}

export const copyFrames = (frames: Frame[]): Frame[] =>
  frames.map((frame) => ({ ...frame, locals: frame.locals.slice() }));
