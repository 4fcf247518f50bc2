/** Loads the bundled program with the bytecode that the build made of it. Compiling it would be a third of a short run. */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';

type Program = typeof import('./botferry.ts');

const PROGRAM = join(import.meta.dirname, 'program.js');

/** Bytecode fits only the release of V8 that made it. */
export const BYTECODE = join(import.meta.dirname, `program-${process.versions.v8}.bin`);

/** V8 refuses bytecode that was made under other flags, so they are all set here. */
const FLAGS = [
  // V8 would let the heap grow to several times what is in use, and a large bot leaves much garbage.
  '--heap-growing-percent=40',
  // The work is spread over much code, so inlining costs more time than it saves.
  '--no-turbo-inlining',
  // Or the build would lose what it ran first.
  '--no-flush-bytecode',
];

function setFlags(): void {
  // Node's own modules have bytecode too, so they are loaded first.
  for (const name of ['child_process', 'crypto', 'os', 'timers/promises', 'util', 'zlib'])
    require(`node:${name}`);
  setFlagsFromString(FLAGS.join(' '));
}

/** Without bytecode, the script is compiled, and can give it. */
export function loadAsScript(cachedData?: Buffer): { script: Script; program: Program } {
  setFlags();
  const source = `(function (module, require, __dirname) {${readFileSync(PROGRAM, 'utf8')}\n})`;
  const script = new Script(source, { filename: PROGRAM, cachedData });
  const module = { exports: {} as Program };
  script.runInThisContext()(module, require, import.meta.dirname);
  return { script, program: module.exports };
}

export function loadProgram(): Program {
  if (existsSync(BYTECODE)) return loadAsScript(readFileSync(BYTECODE)).program;
  // Another release of Node made the build. From 22 on, Node keeps bytecode itself.
  setFlags();
  require('node:module').enableCompileCache?.();
  return require(PROGRAM);
}
