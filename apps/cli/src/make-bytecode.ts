/** Run by the build. V8 compiles a function when it is first called, so this uses each reader and writer once, and saves the bytecode. */
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { BYTECODE, loadAsScript } from './bytecode.ts';

const CONVERSIONS = [
  ['car-hire.druid.yaml', 'agentscript'],
  ['returns-desk.agent', 'druid'],
  ['parcel-desk.knovvu.yaml', 'iostack'],
  ['table-booking.iostack.yaml', 'knovvu'],
  ['room-booking.druid.yaml', 'composer'],
  ['flower-shop', 'copilotstudio'],
  ['bike-repair', 'dialogflowcx'],
] as const;

async function makeBytecode(examples: string): Promise<void> {
  const { script, program } = loadAsScript();
  const out = mkdtempSync(join(tmpdir(), 'botferry-'));
  await program.runCommand(['check', examples]);
  for (const [input, target] of CONVERSIONS)
    await program.runCommand([
      'convert',
      join(examples, input),
      '--to',
      target,
      '--out',
      out,
      '--effort',
      '0.2',
    ]);
  rmSync(out, { recursive: true });
  writeFileSync(BYTECODE, script.createCachedData());
  process.exitCode = 0;
}

void makeBytecode(process.argv[2] as string);
