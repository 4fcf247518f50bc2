#!/usr/bin/env node
// Copies the template, a small working adapter for the made-up platform Acme, under the name of a new platform.
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const home = join(import.meta.dirname, '..');
const [name = '', folder = `botferry-adapter-${name}`] = process.argv.slice(2);

function refuse(message) {
  console.error(`${message}\nUsage: botferry-new-adapter <platform> [folder]`);
  process.exit(2);
}

if (!/^[a-z][a-z0-9]*(-[a-z0-9]+)*$/.test(name))
  refuse("A platform's name is in lower case, with digits or hyphens.");
if (existsSync(folder) && (!statSync(folder).isDirectory() || readdirSync(folder).length > 0))
  refuse(`${folder} exists and is not an empty folder.`);

const { version } = JSON.parse(readFileSync(join(home, 'package.json'), 'utf8'));
const title = name[0].toUpperCase() + name.slice(1);
const renamed = (text) => text.replace(/acme/gi, (word) => (word === 'acme' ? name : title));
const json = (value) => `${JSON.stringify(value, null, 2)}\n`;

const files = {
  'package.json': json({
    name: 'botferry-adapter-acme',
    version: '0.0.0',
    description: 'Reads and writes Acme bots for Botferry.',
    type: 'module',
    exports: { '.': { types: './dist/index.d.ts', default: './dist/index.js' } },
    files: ['dist'],
    scripts: { build: 'tsc', test: 'vitest run' },
    dependencies: { '@botferry/core': `^${version}` },
    devDependencies: { '@botferry/conformance': `^${version}`, typescript: '^7.1.2', vitest: '^4.1.12' },
  }),
  'tsconfig.json': json({
    compilerOptions: {
      target: 'ES2023',
      module: 'NodeNext',
      strict: true,
      skipLibCheck: true,
      declaration: true,
      rewriteRelativeImportExtensions: true,
      rootDir: 'src',
      outDir: 'dist',
    },
    include: ['src'],
    exclude: ['src/**/*.test.ts'],
  }),
  '.gitignore': 'dist\nnode_modules\n',
};
for (const path of readdirSync(join(home, 'template'), { recursive: true })) {
  const source = join(home, 'template', path);
  if (statSync(source).isFile()) files[path] = readFileSync(source, 'utf8');
}
for (const [path, text] of Object.entries(files)) {
  const target = join(folder, renamed(path));
  mkdirSync(dirname(target), { recursive: true });
  writeFileSync(target, renamed(text));
}
console.log(`Made ${folder}. In it, run: npm install && npm run build && npm test`);
