import { execFileSync } from 'node:child_process';
import { chmodSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { build } from 'esbuild';

const outdir = join(import.meta.dirname, 'dist');
rmSync(outdir, { recursive: true, force: true });

// Bundled from the packages' sources, so that the command needs no dependencies.
// CommonJS, because Node 20 takes ready bytecode only for scripts.
const common = {
  absWorkingDir: import.meta.dirname,
  outdir,
  bundle: true,
  minify: true,
  platform: 'node',
  format: 'cjs',
  target: 'node20',
  conditions: ['botferry-source'],
  mainFields: ['module', 'main'],
  define: { 'import.meta.dirname': '__dirname' },
  logLevel: 'warning',
};

const builtApart = new Map();

/** Makes a module a file of its own, and gives the path by which the others require it. */
async function apart(path, name, resolveDir = dirname(path)) {
  const file = `./apart-${name}.js`;
  const stdin = { contents: `module.exports = require(${JSON.stringify(path)});`, resolveDir };
  if (!builtApart.has(file))
    builtApart.set(file, build({ ...common, stdin, outdir: undefined, outfile: join(outdir, file) }));
  await builtApart.get(file);
  return file;
}

/** Large libraries that few runs need, and the one module that Node itself has to load, since it imports. */
const RARELY_NEEDED =
  /^(?:@microsoft\/recognizers|libphonenumber|jsonata$|fflate$|openai$|@jitl\/|quickjs)|\/import-adapter\.ts$/;

const readOnFirstUse = {
  name: 'read-on-first-use',
  setup(bundler) {
    // The generated validators are a fifth of the code, and a run uses one or two.
    bundler.onLoad({ filter: /generated[\\/]validate-\w+\.ts$/ }, async ({ path }) => ({
      contents: `export function validate(data) {
        const check = require('${await apart(path, basename(path, '.ts'))}').validate;
        const valid = check(data);
        validate.errors = check.errors;
        return valid;
      }`,
    }));
    bundler.onResolve({ filter: RARELY_NEEDED }, ({ path, resolveDir }) => ({
      path,
      namespace: 'apart',
      pluginData: resolveDir,
    }));
    bundler.onLoad({ filter: /./, namespace: 'apart' }, async ({ path, pluginData }) => {
      const file = await apart(path, path.match(/\w+/g).join('-'), pluginData);
      return { contents: `export * from '${file}'; export { default } from '${file}';` };
    });
    bundler.onResolve({ filter: /^\.\/apart-/ }, () => ({ external: true }));
  },
};

await Promise.all([
  build({
    ...common,
    entryPoints: { program: 'src/botferry.ts', 'mapping-worker': 'src/mapping/mapping-worker.ts' },
    supported: { 'dynamic-import': false },
    plugins: [readOnFirstUse],
  }),
  build({
    ...common,
    entryPoints: {
      botferry: 'src/start.ts',
      ticker: 'src/terminal/ticker.ts',
      'make-bytecode': 'src/make-bytecode.ts',
    },
    banner: { js: '#!/usr/bin/env node' },
  }),
]);
writeFileSync(join(outdir, 'package.json'), '{ "type": "commonjs" }\n');
chmodSync(join(outdir, 'botferry.js'), 0o755);

const maker = join(outdir, 'make-bytecode.js');
execFileSync(process.execPath, [maker, join(import.meta.dirname, '../../examples')], { stdio: 'pipe' });
rmSync(maker);
