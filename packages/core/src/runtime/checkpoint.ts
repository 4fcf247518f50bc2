import type { Value } from '../expression/value.ts';
import { copyFrames } from './frames.ts';
import type { Frame, Machine } from './machine.ts';

/** What an unhandled error goes back to, in a bot whose failure policy `rewinds`. */
export interface Checkpoint {
  values: Value[];
  frames: Frame[];
}

export function takeCheckpoint(machine: Machine): void {
  if (!machine.program.bot.failure?.rewinds) return;
  // The checkpoint holds the records too, so none may be changed in place.
  machine.unshared.length = 0;
  machine.checkpoint = {
    values: machine.values.slice(),
    frames: copyFrames(machine.frames),
  };
}

/** The instruction behind an assignment that saves. A rewound conversation goes on here with its next message. */
export function passCheckpoint(machine: Machine, frame: Frame): void {
  machine.unread = false;
  frame.pc--;
  takeCheckpoint(machine);
  frame.pc++;
}

export function returnToCheckpoint(machine: Machine): void {
  const { checkpoint } = machine;
  if (!checkpoint) return;
  machine.values = checkpoint.values;
  machine.frames.push(...checkpoint.frames);
  machine.locals = machine.frames.at(-1)?.locals ?? [];
  machine.checkpoint = undefined;
}
