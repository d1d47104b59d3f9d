/** Finding and running other programs. */
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import { EXE, ROOT } from './paths.mjs';

/** A failure whose message says all there is to say, so it needs no stack trace. */
export class ScriptError extends Error {}

/**
 * The full path of the first of these programs that is on PATH.
 * @param {...string} names
 */
export function which(...names) {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return names
    .flatMap((name) => folders.map((folder) => join(folder, name + EXE)))
    .find((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
}

/** @param {string} folder */
export function prependPath(folder) {
  const others = (process.env.PATH ?? '').split(delimiter).filter((other) => other !== folder);
  process.env.PATH = [folder, ...others].join(delimiter);
}

/** @type {(program: string, args: string[], cause: string) => ScriptError} */
const failure = (program, args, cause) =>
  new ScriptError(`\`${[basename(program), ...args].join(' ')}\` failed (${cause}).`);

/**
 * Runs a program in the repository and throws if it fails. Its output goes to standard error,
 * because `npm pack` prints its result on standard output.
 * @param {string} program
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export function run(program, args, options) {
  const { status, signal, error } = spawnSync(program, args, { cwd: ROOT, stdio: ['ignore', 2, 2], ...options });
  if (status !== 0) throw failure(program, args, error?.message ?? signal ?? `exit code ${status}`);
}

/**
 * As `run`, but this process goes on meanwhile.
 * @param {string} program
 * @param {string[]} args
 */
export async function runAside(program, args) {
  const [status, signal] = await once(spawn(program, args, { cwd: ROOT, stdio: ['ignore', 2, 2] }), 'exit');
  if (status !== 0) throw failure(program, args, signal ?? `exit code ${status}`);
}

/**
 * What a program prints, or undefined if it is missing or fails.
 * @param {string} program
 * @param {string[]} args
 */
export function output(program, args) {
  const { status, stdout } = spawnSync(program, args, { cwd: ROOT, encoding: 'utf8', maxBuffer: 1 << 26 });
  return status === 0 ? stdout.trim() : undefined;
}

/**
 * Runs a program from node_modules.
 * @param {string} path Its script, such as `typescript/bin/tsc`.
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export function runPackage(path, args, options) {
  run(process.execPath, [join(ROOT, 'node_modules', path), ...args], options);
}

/**
 * Runs another of these scripts.
 * @param {string} name Such as `build`.
 * @param {string[]} args
 */
export function runScript(name, ...args) {
  run(process.execPath, [join(ROOT, 'scripts', `${name}.mjs`), ...args], { stdio: 'inherit' });
}

/**
 * Does one named piece of work and prints how long it took.
 * @param {string} name
 * @param {() => unknown} work
 */
export async function step(name, work) {
  const start = performance.now();
  try {
    await work();
  } finally {
    console.error(`[${((performance.now() - start) / 1000).toFixed(1).padStart(6)} s] ${name}`);
  }
}

/**
 * Does every step, even after one has failed, so that one run shows all that is wrong.
 * @param {[name: string, work: () => unknown][]} steps
 */
export async function everyStep(steps) {
  /** @type {string[]} */
  const failed = [];
  for (const [name, work] of steps) {
    await step(name, work).catch((error) => {
      console.error(error instanceof ScriptError ? error.message : error);
      failed.push(name);
    });
  }
  if (failed.length > 0) throw new ScriptError(`These steps failed: ${failed.join('; ')}.`);
}

/**
 * Runs a script's body, and reports an expected failure in one line.
 * @param {() => unknown} body
 */
export async function main(body) {
  try {
    await body();
  } catch (error) {
    if (!(error instanceof ScriptError)) throw error;
    console.error(`error: ${error.message}`);
    process.exitCode = 1;
  }
}
