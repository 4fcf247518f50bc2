import { countSteps } from '../expression/steps.ts';
import { BotError, type Value, type ValueRecord } from '../expression/value.ts';
import { returnToCheckpoint } from './checkpoint.ts';
import { dropFrames, popFrame, pushFrame } from './frames.ts';
import type { Frame, Machine, Routine } from './machine.ts';
import type { MaybePromise } from './world.ts';

export function recordError(machine: Machine, error: BotError, handled = false): void {
  if (handled) machine.trace.handled = (machine.trace.handled ?? 0) + 1;
  const where = error.at?.file ? `${error.at.file}:${error.at.line}: ` : '';
  machine.trace.errors.push(where + error.message);
  machine.observer?.failed?.(error);
}

/** Anything but a failure of the bot is a fault in Botferry or in the caller's world, and is thrown on. */
export function asBotError(thrown: unknown): BotError {
  if (thrown instanceof BotError) return thrown;
  if (thrown instanceof RangeError)
    return new BotError(`A limit of the engine was reached: ${thrown.message}`, 'limit');
  throw thrown;
}

function describeError({ message, cause, action }: BotError): ValueRecord {
  return { message, cause, action: action ?? null };
}

/** Limits and manual items are never caught, so that they stay loud. */
const canBeCaught = ({ cause, fatal }: BotError): boolean =>
  !fatal && cause !== 'limit' && cause !== 'unsupported';

/** Moves to the nearest handler above `base`. */
function unwind(machine: Machine, error: BotError, base: number): boolean {
  if (!canBeCaught(error)) return false;
  for (let depth = machine.frames.length; depth > base; depth--) {
    const frame = machine.frames[depth - 1] as Frame;
    const handler = frame.routine.code[frame.pc - 1]?.handler;
    if (!handler) continue;
    dropFrames(machine, depth);
    if (handler.recorded && !machine.program.bot.failure?.unrecorded) recordError(machine, error, true);
    machine.givens.error = describeError(error);
    frame.pc = handler.pc;
    return true;
  }
  return false;
}

/** Runs until the frames above `base` are done, the bot waits, or the world gives a promise. Throws what nothing handles. */
function execute(machine: Machine, base: number): Promise<unknown> | undefined {
  const { frames, observer } = machine;
  for (;;) {
    try {
      while (machine.running && frames.length > base) {
        const frame = frames[frames.length - 1] as Frame;
        const instruction = frame.routine.code[frame.pc++];
        if (!instruction) {
          machine.returned = undefined;
          popFrame(machine);
          continue;
        }
        machine.node = instruction.node;
        if (observer && instruction.opens) observer.reached?.(instruction.node);
        countSteps(machine, 1);
        const pending = instruction.run(machine, frame);
        if (pending instanceof Promise) return pending;
      }
      return undefined;
    } catch (thrown) {
      const error = asBotError(thrown);
      error.at ??= machine.node?.at;
      observer?.thrown?.(error, machine.node);
      if (!unwind(machine, error, base)) throw error;
    }
  }
}

export function callFunction(machine: Machine, routine: Routine, args: Value[]): Value {
  const { node, locals } = machine;
  const base = machine.frames.length;
  pushFrame(machine, routine, args);
  try {
    execute(machine, base);
    return machine.returned;
  } finally {
    dropFrames(machine, base);
    machine.node = node;
    machine.locals = locals;
  }
}

/** Applies the bot's failure policy, and says whether a flow is left to run. */
export function failTurn(machine: Machine, error: BotError): boolean {
  const { failure } = machine.program.bot;
  const catchable = !machine.failed && canBeCaught(error);
  machine.failed = error;
  dropFrames(machine);
  const routine =
    catchable && failure?.flow !== undefined ? machine.program.flows.get(failure.flow) : undefined;
  if (!routine || !failure?.unrecorded) {
    recordError(machine, error, routine !== undefined);
    if (failure?.losesReply) machine.trace.said.length = 0;
  }
  if (!routine) {
    if (catchable) returnToCheckpoint(machine);
    if (failure?.ends && error.cause !== 'limit') machine.status = 'ended';
    return false;
  }
  machine.givens.error = describeError(error);
  pushFrame(machine, routine);
  return true;
}

export function runFlows(machine: Machine): MaybePromise<void> {
  machine.running = true;
  try {
    return execute(machine, 0)?.then(() => runFlows(machine));
  } catch (thrown) {
    return failTurn(machine, asBotError(thrown)) ? runFlows(machine) : undefined;
  }
}
