// Builds the command after `npm ci`, and when Botferry is installed from a git URL.
import { execSync } from 'node:child_process';
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';

const { env } = process;

// For `npm install -g <git URL>`, npm installs none of the clone's dependencies, and links the clone, which it then deletes.
if (env.npm_config_global === 'true' && env._PACOTE_NO_PREPARE_) {
  const installed = join(execSync('npm root -g', { encoding: 'utf8' }).trim(), env.npm_package_name);
  if (existsSync(installed) && realpathSync(installed) === process.cwd()) {
    unlinkSync(installed);
    mkdirSync(installed);
  }
  execSync('npm ci --global=false --prefix . --ignore-scripts --include=dev');
}

execSync('node --import tsx scripts/generate-schemas.ts', { stdio: 'inherit' });
await import('../apps/cli/build.mjs');
