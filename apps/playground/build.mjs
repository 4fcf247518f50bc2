import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { context } from 'esbuild';

const examples = join(import.meta.dirname, '../../examples');
const outdir = join(import.meta.dirname, 'dist');
const files = readdirSync(examples)
  .filter((name) => /\.(agent|yaml)$/.test(name))
  .sort()
  .map((path) => ({ path, text: readFileSync(join(examples, path), 'utf8') }));

rmSync(outdir, { recursive: true, force: true });
const builder = await context({
  absWorkingDir: import.meta.dirname,
  entryPoints: {
    index: 'src/index.html',
    style: 'src/style.css',
    page: 'src/page.ts',
    worker: 'src/worker/worker.ts',
  },
  outdir,
  bundle: true,
  splitting: true,
  minify: true,
  format: 'esm',
  conditions: ['botferry-source'],
  loader: { '.html': 'copy' },
  define: { EXAMPLE_FILES: JSON.stringify(files) },
  logLevel: 'warning',
});
await builder.rebuild();

if (process.argv.includes('--serve')) {
  const { port } = await builder.serve({ servedir: outdir, host: '127.0.0.1' });
  console.log(`The playground is at http://127.0.0.1:${port}/`);
} else await builder.dispose();
