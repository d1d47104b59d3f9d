/** Ways to install a program that only tests need. */
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ScriptError, output, run, which } from './process.mjs';
import { condaInstall } from './toolchain.mjs';

/**
 * Fills a folder once for each `recipe`. One left by an interrupted run lacks the stamp, and is made again.
 * @param {string} folder
 * @param {string[]} recipe
 * @param {() => void} fill
 */
export function installOnce(folder, recipe, fill) {
  const stamp = join(folder, '.complete');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === recipe.join(' ')) return;
  rmSync(folder, { recursive: true, force: true });
  fill();
  writeFileSync(stamp, recipe.join(' '));
}

/**
 * @param {string} folder
 * @param {string[]} packages
 * @param {string} otherwise What the user can install instead of a conda client.
 */
function fromConda(folder, packages, otherwise) {
  if (condaInstall(folder, packages)) return;
  throw new ScriptError(`These tests need ${otherwise} on PATH, or micromamba to install it with.`);
}

/**
 * The path of `program`: the one on PATH, or else conda-forge's, installed in `folder`.
 * @param {string} folder
 * @param {string} program
 * @param {string} spec
 */
export function condaProgram(folder, program, spec) {
  const found = which(program);
  if (!found) installOnce(folder, [spec], () => fromConda(folder, [spec], program));
  return found ?? join(folder, 'bin', program);
}

/**
 * Installs Python packages into `folder`, and returns its `bin`.
 * @param {string} folder
 * @param {string[]} packages
 */
export function pythonWith(folder, packages) {
  installOnce(folder, packages, () => {
    if (output('python3', ['-c', 'import ensurepip']) !== undefined) run('python3', ['-m', 'venv', folder]);
    else fromConda(folder, ['python=3.12', 'pip'], 'python3 with venv');
    run(join(folder, 'bin', 'python'), ['-m', 'pip', 'install', '--quiet', '--no-compile', ...packages]);
  });
  return join(folder, 'bin');
}
