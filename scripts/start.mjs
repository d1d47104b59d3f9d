/**
 * Installs what the demo needs, then builds and serves it through Trunk, and follows edits.
 *
 *     npm start -- [--release] [--build] [TRUNK OPTIONS, such as --port 3000]
 *
 * `--release` optimises the code as the package does. `--build` writes the site to www/public and serves nothing. It
 * optimises too, unless `--dev` is given.
 */
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { ensureModel } from './lib/model.mjs';
import { ROOT, TARGET } from './lib/paths.mjs';
import { main, run } from './lib/process.mjs';
import { WASM_TARGET, ensurePackages, ensureTrunk } from './lib/toolchain.mjs';

/** @param {boolean} isRelease */
function sayWhatComes(isRelease) {
  if (existsSync(join(TARGET, WASM_TARGET, isRelease ? 'wasm' : 'debug'))) return;
  console.error(`The first start takes about ${isRelease ? 10 : 4} minutes on two cores, and later ones take seconds. It will:
  1. fetch npm packages, Trunk and a 90 MB embedding model
  2. compile a build tool, and Askbook ${isRelease ? 'with' : 'without'} optimisation
  3. index the sample book, and print the demo's address
`);
}

await main(async () => {
  const args = process.argv.slice(2);
  const isRelease = args.includes('--release') || (args.includes('--build') && !args.includes('--dev'));
  sayWhatComes(isRelease);
  ensurePackages();
  ensureTrunk();
  await ensureModel().catch((error) => console.error(`${error.message}\nThe demo will search by keywords alone.`));

  // Trunk refuses to ignore a folder that is not there yet.
  for (const generated of ['protocol', 'wasm']) mkdirSync(join(ROOT, 'www', 'src', generated), { recursive: true });
  // Trunk reads NO_COLOR as true or false, and rejects the usual value of 1.
  const env = { ...process.env, NO_COLOR: process.env.NO_COLOR ? 'true' : undefined };
  const command = args.includes('--build') ? 'build' : 'serve';
  const profile = isRelease ? ['--release'] : [];
  const forTrunk = args.filter((arg) => !['--build', '--dev', '--release'].includes(arg));
  run('trunk', [command, '--skip-version-check', ...profile, ...forTrunk], { stdio: 'inherit', env });
});
