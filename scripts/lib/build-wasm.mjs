/** Compiles the crates that run as WebAssembly. */
import { copyFileSync, readFileSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { cached, fingerprint, listFiles, publish, writeAtomically } from './files.mjs';
import { ROOT, TARGET } from './paths.mjs';
import { output, run, runAside } from './process.mjs';
import { WASM_TARGET, ensureWasmBindgen } from './toolchain.mjs';
import { crateFolders } from './workspace.mjs';

/**
 * @typedef {object} WasmModule
 * @property {string} crate
 * @property {string} [features]
 * @property {string} [bindings] The module whose script binds this one too.
 * @property {string[]} [embeds] Folders outside the crates that are compiled into it.
 * @property {boolean} [isForNode] No reader downloads it, so only its speed counts.
 */

/** @type {Record<string, WasmModule>} */
export const WASM_MODULES = {
  indexer: { crate: 'askbook', embeds: ['recipes'], isForNode: true },
  client: { crate: 'askbook-client' },
  widget: { crate: 'askbook-widget' },
  // It links `core`, as the client does. Calling one module from the other would serialize every hit twice.
  search: { crate: 'askbook-search' },
  extras: { crate: 'askbook-extras' },
  embedder: { crate: 'askbook-embedder' },
  // An engine without relaxed SIMD refuses a whole module for one such instruction.
  embedder_relaxed: { crate: 'askbook-embedder', features: 'relaxed-simd', bindings: 'embedder' },
};

const WASM_OPT = [
  // Rust ends its stack there, so constant offsets can be folded into loads.
  '--low-memory-unused',
  // Without these the file would be shorter, but would compress worse.
  ...['--one-caller-inline-max-function-size=40', '--skip-pass=memory-packing'],
  '-Oz',
  // Instances of one generic function then stand together, where gzip finds what they share.
  ...['--reorder-functions-by-name', '--strip-debug', '--strip-target-features'],
];

/** Panic messages name source files; these flags keep the build machine's folders out of them. */
function remapFlags() {
  const folders = {
    cargo: process.env.CARGO_HOME || join(homedir(), '.cargo'),
    rust: output('rustc', ['--print', 'sysroot']),
    target: TARGET,
  };
  return Object.entries(folders).map(([name, folder]) => `--remap-path-prefix=${folder}=${name}`);
}

/** @type {(module: WasmModule) => string} */
const releaseProfile = ({ isForNode }) => (isForNode ? 'wasm-node' : 'wasm');

/**
 * Cargo's flags for one module, fully optimised and with no features but its own.
 * @param {WasmModule} module
 */
function releaseFlags(module) {
  const remap = `target.${WASM_TARGET}.rustflags=${JSON.stringify(remapFlags())}`;
  return ['--package', module.crate, '--profile', releaseProfile(module), '--config', remap];
}

/**
 * Those for the quick build, which takes all the crates at once, so that no dependency is compiled twice.
 * @param {WasmModule} module
 */
function quickFlags({ crate, features }) {
  const crates = features ? [crate] : Object.values(WASM_MODULES).map((module) => module.crate);
  return [...new Set(crates)].map((name) => `--package=${name}`);
}

/**
 * Modules are built side by side: the next one starts whenever this awaits. Two with one profile write to the same
 * folder, so each keeps the turn until it has copied its output.
 * @param {string} name
 * @param {WasmModule} module
 * @param {boolean} dev
 * @param {string} folder
 */
async function compile(name, module, dev, folder) {
  const { crate, features = '', bindings = name, isForNode } = module;
  const flags = dev ? quickFlags(module) : releaseFlags(module);
  const build = ['build', '--lib', '--target', WASM_TARGET, '--features', features, ...flags];
  if (isForNode && !dev) await runAside('cargo', build);
  else run('cargo', build);
  const [compiled, wasm] = [join(folder, 'compiled.wasm'), join(folder, `${bindings}_bg.wasm`)];
  const built = join(TARGET, WASM_TARGET, dev ? 'debug' : releaseProfile(module));
  copyFileSync(join(built, `${crate.replaceAll('-', '_')}.wasm`), compiled);

  // Our own scripts say where each wasm is.
  const bind = [compiled, '--target', 'web', '--omit-default-module-path', '--out-dir', folder, '--out-name', bindings];
  if (dev) {
    await runAside('wasm-bindgen', bind);
  } else if (isForNode) {
    run('wasm-bindgen', [...bind, '--remove-producers-section', '--remove-name-section']);
  } else {
    // wasm-opt needs the names, and strips them itself.
    run('wasm-bindgen', [...bind, '--remove-producers-section']);
    await runAside(process.execPath, [join(ROOT, 'node_modules/binaryen/bin/wasm-opt'), wasm, ...WASM_OPT, '-o', wasm]);
  }
  rmSync(compiled);
}

/**
 * A crate's files without its tests, so that editing one rebuilds no wasm.
 * @param {string} folder
 */
function sourcesOf(folder) {
  const files = listFiles(folder).filter((path) => !/^(tests|examples|locales)\/|tests\.rs$/.test(path));
  const withoutTests = (/** @type {string} */ text) => text.split(/^#\[cfg\(test\)]\n(?:pub )?mod tests {/m)[0];
  return files.map((path) => [path, withoutTests(readFileSync(join(folder, path), 'utf8'))]);
}

/**
 * Builds `wasm/NAME_bg.wasm` and its bindings, `wasm/NAME.js`, in `out`.
 * @param {string} name
 * @param {{ dev: boolean, out: string }} options
 */
export async function buildWasm(name, { dev, out }) {
  const module = /** @type {WasmModule} */ (WASM_MODULES[name]);
  ensureWasmBindgen();
  const inputs = ['Cargo.toml', 'Cargo.lock', '.cargo', 'scripts/lib/build-wasm.mjs', ...(module.embeds ?? [])];
  const recipe = inputs.map((path) => join(ROOT, path));
  const key = fingerprint([output('rustc', ['--version']), crateFolders(module.crate).map(sourcesOf)], recipe);
  const built = await cached(dev ? `${name}-dev` : name, key, (folder) => compile(name, module, dev, folder));
  if (module.bindings) {
    return writeAtomically(join(out, `wasm/${name}_bg.wasm`), readFileSync(join(built, `${module.bindings}_bg.wasm`)));
  }
  publish(built, join(out, 'wasm'), () => false);
  // The TypeScript sources import the bindings from here.
  writeAtomically(join(ROOT, 'www/src/wasm', `${name}.d.ts`), readFileSync(join(built, `${name}.d.ts`)));
}

/**
 * Removes what an earlier build left of modules that no longer exist.
 * @param {string} out
 */
export function removeStaleWasm(out) {
  const isCurrent = new RegExp(`^(snippets/|(${Object.keys(WASM_MODULES).join('|')})(_bg)?\\.)`);
  for (const path of listFiles(join(out, 'wasm'))) if (!isCurrent.test(path)) rmSync(join(out, 'wasm', path));
}
