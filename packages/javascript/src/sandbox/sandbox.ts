import type { Engines, Script, ScriptOutcome, Surroundings, Value } from '@botferry/core';
import { sourceAt } from '../source.ts';
import { parse, someNode } from '../syntax/parse.ts';
import { startMachine } from './machine.ts';

/** One unit is a round of any loop inside the engine. This much lasts some tenths of a second. */
const FUEL = 50_000_000;
/** Past `FUEL` the engine is asked to stop, which tells the line. Past this much more it is stopped. */
const RESERVE = 20_000_000;
const STACK_BYTES = 128 * 1024;

/** Marks the values that JSON lacks. */
const TAG = '\u0001';

/** Runs in the sandbox, once. It gives the function that runs a script. */
const PRELUDE = `(function (now, random) {
  const { parse, stringify } = JSON;
  const Clock = Date;
  globalThis.Date = function Date(...parts) {
    if (!new.target) return new Clock(now()).toString();
    return Reflect.construct(Clock, parts.length ? parts : [now()], new.target);
  };
  Object.assign(Date, { prototype: Clock.prototype, parse: Clock.parse, UTC: Clock.UTC, now: () => now() });
  Clock.prototype.constructor = Date;
  Math.random = () => random();

  const pack = (_, value) => {
    if (typeof value === 'string') return value[0] === '${TAG}' ? '${TAG}' + value : value;
    return value === undefined || (typeof value === 'number' && !isFinite(value)) ? '${TAG}' + value : value;
  };
  const unpack = (_, value) => {
    if (typeof value !== 'string' || value[0] !== '${TAG}') return value;
    return value[1] === '${TAG}' ? value.slice(1) : value[1] === 'u' ? undefined : Number(value.slice(1));
  };
  return (make, input) => {
    const [run, read] = make(...(input.includes('\\\\u0001') ? parse(input, unpack) : parse(input)));
    let result, error;
    try {
      result = run();
    } catch (thrown) {
      error = thrown instanceof Error ? { name: thrown.name, message: thrown.message, stack: thrown.stack } : { message: String(thrown) };
      if (thrown === null) error = { name: 'InternalError' };
    }
    return stringify({ result, error, values: read() }, pack);
  };
})`;

function pack(_: string, value: Value): Value {
  if (typeof value === 'string') return value.startsWith(TAG) ? TAG + value : value;
  return value === undefined || (typeof value === 'number' && !Number.isFinite(value)) ? TAG + value : value;
}

function unpack(_: string, value: Value): Value {
  if (Array.isArray(value)) return Array.from(value);
  if (typeof value !== 'string' || !value.startsWith(TAG)) return value;
  return value[1] === TAG ? value.slice(1) : value[1] === 'u' ? undefined : Number(value.slice(1));
}

interface Thrown {
  name?: string;
  message?: string;
  stack?: string;
}

const TOO_LONG = 'The script ran too long, so a loop or a regular expression probably never ends.';

/** The engine knows only the last line that did something, which for a bare loop is one above it. */
function lineOfLoop(code: string, reported: number): number {
  const parsed = parse(sourceAt(code), 'body');
  const lineAt = (offset: number): number => code.slice(0, offset).split('\n').length;
  let line = reported;
  if ('root' in parsed) {
    someNode(parsed.root, ({ type, start, end }) => {
      const isLoop = /^(While|DoWhile|For\w*)Statement$/.test(type) && lineAt(end) >= reported;
      if (isLoop) line = lineAt(start);
      return isLoop;
    });
  }
  return line;
}

function describe({ name, message, stack }: Thrown, spent: boolean, code: string): ScriptOutcome['error'] {
  const line = Number(/script\.js:(\d+)/.exec(String(stack))?.[1] ?? 1);
  if (spent) return { message: TOO_LONG, line: lineOfLoop(code, line), limit: true };
  if (name !== 'InternalError') return { message: String(message), line };
  return { message: 'The script needs too much memory, or calls itself too deeply.', line, limit: true };
}

/** The script gets its bindings as copies, the scenario's clock and random numbers, and nothing else of the host. */
export async function createSandbox(): Promise<Engines> {
  const { engine, fuel, snapshot } = await startMachine();
  const context = engine.newContext();
  let world: Surroundings | undefined;
  const isSpent = (): boolean => fuel.value < RESERVE;
  context.runtime.setMaxStackSize(STACK_BYTES);
  context.runtime.setInterruptHandler(isSpent);
  const offer = (read: () => number | undefined): ReturnType<typeof context.newFunction> =>
    context.newFunction('', () => {
      // Leaving the engine takes time that its own loops do not count.
      fuel.value -= 500;
      return context.newNumber(read() ?? 0);
    });
  const prelude = context.unwrapResult(context.evalCode(PRELUDE, 'prelude.js'));
  const offered = [offer(() => world?.now()), offer(() => world?.random())];
  const runner = context.unwrapResult(context.callFunction(prelude, context.undefined, offered));
  // Every run starts from here, so none sees what another did, and nothing has to be freed.
  const restore = snapshot();

  const run = ({ code, bindings }: Script, values: Value[]): ScriptOutcome => {
    const names = bindings.map(({ name }) => name).join(', ');
    const made = context.evalCode(
      `(function (${names}) { return [function () {${code}\n}, () => [${names}]]; })`,
      'script.js',
    );
    const input = context.newString(JSON.stringify(values, pack));
    const done = made.error ? made : context.callFunction(runner, context.undefined, [made.value, input]);
    const spent = isSpent();
    fuel.value = FUEL;
    if (done.error)
      return {
        result: undefined,
        values,
        error: describe(context.dump(done.error) ?? { name: 'InternalError' }, spent, code),
      };
    const outcome: { result: Value; values: Value[]; error?: Thrown } = JSON.parse(
      context.getString(done.value),
      unpack,
    );
    const after = values.map((before, index) => {
      const changed =
        bindings[index]?.writes &&
        JSON.stringify(outcome.values[index], pack) !== JSON.stringify(before, pack);
      return changed ? outcome.values[index] : before;
    });
    return {
      result: outcome.result,
      values: after,
      error: outcome.error && describe(outcome.error, spent, code),
    };
  };

  return {
    script(script, values, surroundings) {
      restore();
      fuel.value = FUEL + RESERVE;
      world = surroundings;
      try {
        return run(script, values);
      } catch {
        // A trap, or the host's own stack running out.
        return {
          result: undefined,
          values,
          error: describe({ name: 'InternalError' }, fuel.value < 0, script.code),
        };
      }
    },
  };
}
