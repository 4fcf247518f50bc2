import { chmodSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';

const outdir = join(import.meta.dirname, 'dist');
rmSync(outdir, { recursive: true, force: true });

// Bundled from the packages' sources, so that the command needs no dependencies and starts fast.
// Splitting keeps the sandbox, JSONata and unused adapters out of runs that do not need them.
await build({
  absWorkingDir: import.meta.dirname,
  entryPoints: { botferry: 'src/botferry.ts', 'mapping-worker': 'src/mapping/mapping-worker.ts' },
  outdir,
  bundle: true,
  splitting: true,
  minify: true,
  platform: 'node',
  format: 'esm',
  target: 'node20',
  conditions: ['botferry-source'],
  mainFields: ['module', 'main'],
  logLevel: 'warning',
  banner: {
    js: "#!/usr/bin/env node\nimport{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);",
  },
});
chmodSync(join(outdir, 'botferry.js'), 0o755);
