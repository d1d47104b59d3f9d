/** Installs what a build needs, unless it is there, and puts it on this process's PATH. */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { EXE, ROOT, TOOLS } from './paths.mjs';
import { ScriptError, output, prependPath, run, which } from './process.mjs';

export const WASM_TARGET = 'wasm32-unknown-unknown';
const CONDA_RUST = '1.96.0';
const TRUNK = '0.21.14';
const FALLBACK = join(TOOLS, 'rust');

/** @param {string[]} args */
export function npm(args) {
  // Windows can start npm.cmd only through a shell.
  run('npm', args, { shell: process.platform === 'win32' });
}

/** Installs node_modules if any of the repository's packages is missing from it. */
export function ensurePackages() {
  const { dependencies, devDependencies } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  if (
    Object.keys({ ...dependencies, ...devDependencies }).every((name) => existsSync(join(ROOT, 'node_modules', name)))
  )
    return;
  // The npm command that started this script hands its own flags down, such as those of `npm pack --dry-run`.
  npm(['ci', '--include=dev', '--ignore-scripts', '--no-dry-run', '--no-global', '--no-json']);
}

/**
 * Installs packages from conda-forge into a folder. Returns false if no conda client is on PATH.
 * @param {string} prefix
 * @param {string[]} packages
 */
export function condaInstall(prefix, packages) {
  const client = which('micromamba', 'mamba', 'conda');
  if (!client) return false;
  const verb = existsSync(join(prefix, 'conda-meta')) ? 'install' : 'create';
  run(client, [verb, '--yes', '--quiet', '--prefix', prefix, '--override-channels', '-c', 'conda-forge', ...packages]);
  return true;
}

/** @param {string} target */
function hasTarget(target) {
  const folder = output('rustc', ['--print', 'target-libdir', '--target', target]);
  return folder !== undefined && existsSync(folder);
}

/**
 * Finds a Rust that compiles for `target`: the one installed earlier, the user's, or else conda-forge's.
 * @param {string} target
 */
export function ensureTarget(target) {
  if (existsSync(join(FALLBACK, 'bin', `rustc${EXE}`))) prependPath(join(FALLBACK, 'bin'));
  prependPath(join(TOOLS, 'bin'));
  if (hasTarget(target)) return;
  console.error(`Adding Rust's ${target} target.`);
  if (output('rustup', ['target', 'add', target]) !== undefined && hasTarget(target)) return;
  console.error(`rustup could not add it. Installing Rust ${CONDA_RUST} from conda-forge into ${FALLBACK}.`);
  const libraries = [...new Set([WASM_TARGET, target])].map((name) => `rust-std-${name}=${CONDA_RUST}`);
  condaInstall(FALLBACK, [`rust=${CONDA_RUST}`, ...libraries]);
  prependPath(join(FALLBACK, 'bin'));
  if (!hasTarget(target)) {
    throw new ScriptError(
      `Rust's ${target} target is missing. Install rustup and run \`rustup target add ${target}\`, or install micromamba.`,
    );
  }
}

export const ensureRust = () => ensureTarget(WASM_TARGET);

/**
 * @param {string} crate
 * @param {string} version
 * @param {string[]} flags
 */
function cargoInstall(crate, version, flags) {
  console.error(`Compiling ${crate} ${version} into ${TOOLS}. This takes a minute or two, and happens once.`);
  // These tools run for a few seconds, so only the crates that go through the wasm are worth optimising at all.
  const busy = ['walrus', 'wasmparser', 'wasm-encoder', 'wasm-bindgen-cli-support'];
  const settings = ['opt-level=0', "lto='off'", ...busy.map((name) => `package.${name}.opt-level=1`)];
  const profile = settings.flatMap((setting) => ['--config', `profile.release.${setting}`]);
  run('cargo', ['install', crate, '--version', version, '--root', TOOLS, '--force', ...profile, ...flags]);
}

/** The command must have the very version of the crate. */
export function ensureWasmBindgen() {
  ensureRust();
  const lock = readFileSync(join(ROOT, 'Cargo.lock'), 'utf8');
  const version = /name = "wasm-bindgen"\s+version = "(.+)"/.exec(lock)?.[1];
  if (!version) throw new ScriptError('Cargo.lock does not list wasm-bindgen. Run `cargo fetch` to update it.');
  if (output('wasm-bindgen', ['--version'])?.split(' ')[1] === version) return;
  // The default feature is TLS, which is slow to compile and which a local ChromeDriver does not use.
  cargoInstall('wasm-bindgen-cli', version, ['--no-default-features']);
}

/** Trunk serves the demo. conda-forge's build saves a long compile where it can be had. */
export function ensureTrunk() {
  ensureRust();
  const prefix = join(TOOLS, 'trunk');
  prependPath(join(prefix, 'bin'));
  if (which('trunk')) return;
  try {
    condaInstall(prefix, [`trunk=${TRUNK}`]);
  } catch {
    console.error('conda-forge has no Trunk for this machine.');
  }
  if (!which('trunk')) cargoInstall('trunk', TRUNK, ['--locked']);
}
