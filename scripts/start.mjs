/**
 * Installs what the demo needs, then builds and serves it through Trunk, and follows edits.
 *
 *     npm start -- [--dev] [--build] [TRUNK OPTIONS, such as --port 3000]
 *
 * `--dev` compiles quickly. `--build` writes the site to www/public and serves nothing.
 */
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { ensureModel } from './lib/model.mjs';
import { ROOT } from './lib/paths.mjs';
import { main, run } from './lib/process.mjs';
import { ensurePackages, ensureTrunk } from './lib/toolchain.mjs';

await main(async () => {
  const args = process.argv.slice(2);
  ensurePackages();
  ensureTrunk();
  await ensureModel().catch((error) => console.error(`${error.message}\nThe demo will search by keywords alone.`));

  // Trunk refuses to ignore a folder that is not there yet.
  for (const generated of ['protocol', 'wasm']) mkdirSync(join(ROOT, 'www', 'src', generated), { recursive: true });
  // Trunk reads NO_COLOR as true or false, and rejects the usual value of 1.
  const env = { ...process.env, NO_COLOR: process.env.NO_COLOR ? 'true' : undefined };
  const command = args.includes('--build') ? 'build' : 'serve';
  const profile = args.includes('--dev') ? [] : ['--release'];
  const forTrunk = args.filter((arg) => arg !== '--build' && arg !== '--dev');
  run('trunk', [command, '--skip-version-check', ...profile, ...forTrunk], { stdio: 'inherit', env });
});
