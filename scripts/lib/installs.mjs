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
  throw new ScriptError(`These tests need ${otherwise}. Install micromamba, so that it can be fetched.`);
}

/**
 * The path of conda-forge's `program`, installed in `folder`.
 * @param {string} folder
 * @param {string} program
 * @param {string} spec
 */
export function condaPackage(folder, program, spec) {
  installOnce(folder, [spec], () => fromConda(folder, [spec], program));
  return join(folder, 'bin', program);
}

/**
 * Likewise, unless the program is on PATH.
 * @type {typeof condaPackage}
 */
export const condaProgram = (folder, program, spec) => which(program) ?? condaPackage(folder, program, spec);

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
