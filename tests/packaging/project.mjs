/** A user's project outside the checkout, on a machine that seems to have Node and no Rust. */
import { execFile } from 'node:child_process';
import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { which } from '../../scripts/lib/process.mjs';
import { ROOT, tempFolder } from '../support/books.mjs';

/** Makes something on first use and keeps it for the other tests of this worker. */
export function shared(make) {
  let made;
  return () => (made ??= make());
}

/** This process's environment, less what `npm test` and Playwright have added to it. */
export function plainEnv() {
  const added = /^(npm_(package|lifecycle|command|config_local_prefix)|INIT_CWD|NODE_PATH|FORCE_COLOR)/;
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !added.test(name)));
}

const userEnv = shared(() => {
  const bin = tempFolder();
  for (const program of ['node', 'npm', 'npx', 'sh', 'git']) symlinkSync(which(program), join(bin, program));
  return { ...plainEnv(), PATH: bin, ASKBOOK_CACHE_DIR: tempFolder(), NO_COLOR: '1' };
});

/** Runs a command and resolves to all that it printed. If it fails, the error's message holds that too. */
export async function run(cwd, [program, ...args], env) {
  const options = { cwd, env: { ...userEnv(), ...env }, maxBuffer: 1 << 26 };
  const { stdout, stderr } = await promisify(execFile)(program, args, options).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout + stderr;
}

/** Options for `startProgram` that run it as the user would. */
export function userOptions(cwd, env) {
  return { cwd, env: { ...userEnv(), ...env } };
}

/** The package, packed from dist/ as it stands. */
export const tarball = shared(async () => {
  const folder = tempFolder();
  await run(ROOT, ['npm', 'pack', '--ignore-scripts', '--pack-destination', folder], plainEnv());
  const { name, version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  return join(folder, `${name}-${version}.tgz`);
});

export function copyFixture(name, to) {
  cpSync(join(ROOT, 'tests/packaging/fixtures', name), to, { recursive: true });
  return to;
}

/** Installs the package, and any others, into a folder. No install script runs, so none can download anything. */
export async function install(folder, ...others) {
  await run(folder, ['npm', 'install', '--ignore-scripts', '--prefer-offline', await tarball(), ...others]);
  return folder;
}

export function newProject() {
  return tempFolder({ 'package.json': '{ "private": true, "type": "module" }' });
}

export function editFile(path, edit) {
  writeFileSync(path, edit(readFileSync(path, 'utf8')));
}
