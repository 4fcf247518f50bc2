// Each package names its file formats under "schemas" in package.json. The TypeScript type is the one definition:
// this derives the published JSON Schema from it, and a validator that needs no compiling at start-up.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Ajv } from 'ajv';
import standalone from 'ajv/dist/standalone/index.js';
import { buildSync } from 'esbuild';
import { createGenerator } from 'ts-json-schema-generator';

interface Format {
  from: string;
  type: string;
}

const root = resolve(import.meta.dirname, '..');

function withoutDescriptions(key: string, value: unknown): unknown {
  return key === 'description' && typeof value === 'string' ? undefined : value;
}

function validatorSource(schema: object): string {
  const ajv = new Ajv({
    allErrors: true,
    verbose: true,
    strict: false,
    inlineRefs: false,
    code: { source: true, esm: true },
  });
  const code = standalone.default(ajv, ajv.compile(JSON.parse(JSON.stringify(schema, withoutDescriptions))));
  // The standalone code still calls `require` for ajv's small helpers.
  const bundled = buildSync({
    stdin: { contents: code, resolveDir: root },
    bundle: true,
    format: 'iife',
    globalName: 'made',
    write: false,
    minify: true,
  });
  return [
    '// @ts-nocheck',
    '// Generated from the TypeScript types by `npm run generate`. It is built on first use, to keep start-up short.',
    'let check;',
    `function build() {${bundled.outputFiles[0]?.text}return made.validate}`,
    'function run(data) { check ??= build(); const valid = check(data); validate.errors = check.errors; return valid; }',
    'export const validate: ((data: unknown) => boolean) & { errors?: any[] | null } = run;',
    '',
  ].join('\n');
}

function generate(folder: string): void {
  const manifest: { schemas?: Record<string, Format> } = JSON.parse(
    readFileSync(join(folder, 'package.json'), 'utf8'),
  );
  for (const [name, { from, type }] of Object.entries(manifest.schemas ?? {})) {
    const schema = createGenerator({
      path: join(folder, from),
      type,
      skipTypeCheck: true,
      jsDoc: 'extended',
    }).createSchema(type);
    mkdirSync(join(folder, 'schemas'), { recursive: true });
    mkdirSync(join(folder, 'src/generated'), { recursive: true });
    writeFileSync(join(folder, `schemas/${name}.schema.json`), `${JSON.stringify(schema, null, 2)}\n`);
    writeFileSync(join(folder, `src/generated/validate-${name}.ts`), validatorSource(schema));
  }
}

const named = process.argv.slice(2);
const everyPackage = (): string[] => readdirSync(join(root, 'packages')).map((name) => `packages/${name}`);
for (const folder of named.length > 0 ? named : everyPackage()) generate(resolve(root, folder));
