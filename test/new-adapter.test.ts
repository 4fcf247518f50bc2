import { execFileSync, spawnSync } from 'node:child_process';
import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { botferry, example, ROOT, scratch } from './support/command.ts';

const SCAFFOLD = join(ROOT, 'packages/conformance/bin/new-adapter.js');

it('scaffolds an adapter outside the repository that builds, runs the suite and loads with --adapter', () => {
  const home = scratch();
  const folder = join(home, 'parrot');
  const inFolder = (tool, ...args) =>
    execFileSync(join(ROOT, 'node_modules/.bin', tool), args, { cwd: folder, encoding: 'utf8' });
  execFileSync(process.execPath, [SCAFFOLD, 'parrot', folder]);
  symlinkSync(join(ROOT, 'node_modules'), join(home, 'node_modules'));
  inFolder('tsc');
  // The template passes every case in the suite's own tests, so a few are enough here.
  expect(inFolder('vitest', 'run', '-t', 'greeter|initial value')).toMatch(/Tests.*\d+ passed/);

  const out = join(home, 'out');
  const converted = botferry([
    'convert',
    example('parcel-desk.knovvu.yaml'),
    '--to',
    'parrot',
    '--adapter',
    folder,
    '--out',
    out,
    '--json',
  ]);
  expect(converted.bot.verification).toMatchObject({ unreported: 0 });
  expect(readdirSync(converted.bot.out)).toContain('ParcelDesk.parrot.yaml');
  const own = join(folder, 'bots/greeter.parrot.yaml');
  expect(botferry(['convert', own, '--to', 'druid', '--adapter', folder]).status).toBe(0);
});

it('refuses a bad name, and a folder that holds something', () => {
  const folder = scratch({ 'keep.txt': 'mine' });
  const statuses = [['../up'], ['parrot', folder]].map(
    (args) => spawnSync(process.execPath, [SCAFFOLD, ...args], { cwd: folder }).status,
  );
  expect([statuses, readdirSync(folder)]).toEqual([[2, 2], ['keep.txt']]);
});
