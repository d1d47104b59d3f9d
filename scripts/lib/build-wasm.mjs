/** Compiles the crates that run as WebAssembly. */
import { readFileSync, renameSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { cached, fingerprint, listFiles, publish, writeAtomically } from './files.mjs';
import { minifyFile } from './minify.mjs';
import { ROOT, TARGET } from './paths.mjs';
import { ScriptError, output, run, runPackage } from './process.mjs';
import { WASM_TARGET, ensureWasmBindgen } from './toolchain.mjs';
import { crateFolders } from './workspace.mjs';

/** @typedef {{ crate: string, profile: string[], isDownloaded: boolean, hasRelaxedCopy?: true }} WasmModule */

/** @type {Record<string, WasmModule>} */
export const WASM_MODULES = {
  // For 8 kB more, a search takes an eighth less time.
  client: {
    crate: 'askbook-client',
    profile: ['package.askbook-core.opt-level="s"'],
    isDownloaded: true,
    hasRelaxedCopy: true,
  },
  extras: { crate: 'askbook-extras', profile: [], isDownloaded: true },
  widget: { crate: 'askbook-widget', profile: [], isDownloaded: true },
  // No reader downloads the indexer, so only its speed counts.
  indexer: { crate: 'askbook', profile: ['opt-level=3', 'lto=false', 'codegen-units=4'], isDownloaded: false },
};

/** Panic messages name source files; these flags keep the build machine's folders out of them. */
function remapFlags() {
  const folders = {
    cargo: process.env.CARGO_HOME || join(homedir(), '.cargo'),
    rust: output('rustc', ['--print', 'sysroot']),
    target: TARGET,
  };
  const flags = Object.entries(folders).map(([name, folder]) => `--remap-path-prefix=${folder}=${name}`);
  return ['--config', `target.${WASM_TARGET}.rustflags=${JSON.stringify(flags)}`];
}

/**
 * Writes `NAME_bg.wasm` and its bindings into `folder`.
 * @param {string} name
 * @param {WasmModule} module
 * @param {{ dev: boolean, folder: string, features?: string }} options
 */
function compile(name, { crate, profile, isDownloaded }, { dev, folder, features = '' }) {
  const overrides = profile.flatMap((setting) => ['--config', `profile.wasm.${setting}`]);
  const flags = dev ? [] : ['--profile', 'wasm', ...overrides, ...remapFlags()];
  // Cargo leaves out link-time optimisation if the crate is also built as an rlib.
  const library = ['--package', crate, '--lib', '--crate-type', 'cdylib', '--target', WASM_TARGET];
  run('cargo', ['rustc', ...library, '--features', features, ...flags]);

  const compiled = join(TARGET, WASM_TARGET, dev ? 'debug' : 'wasm', `${crate.replaceAll('-', '_')}.wasm`);
  const strip = dev ? [] : ['--remove-name-section', '--remove-producers-section'];
  run('wasm-bindgen', [compiled, '--target', 'web', '--out-dir', folder, '--out-name', name, ...strip]);
  const wasm = join(folder, `${name}_bg.wasm`);
  if (isDownloaded && !dev) runPackage('binaryen/bin/wasm-opt', [wasm, '-Oz', '--output', wasm]);
}

/**
 * Adds `NAME_relaxed.wasm`. It is a file of its own because an engine without relaxed SIMD refuses a whole module
 * for one such instruction.
 * @param {string} name
 * @param {WasmModule} module
 * @param {{ dev: boolean, folder: string }} options
 */
function addRelaxedCopy(name, module, { dev, folder }) {
  const relaxed = join(folder, 'relaxed');
  compile(name, module, { dev, folder: relaxed, features: 'relaxed-simd' });
  if (!readFileSync(join(folder, `${name}.js`)).equals(readFileSync(join(relaxed, `${name}.js`)))) {
    throw new ScriptError(`The two copies of ${module.crate} must share one set of bindings, but theirs differ.`);
  }
  renameSync(join(relaxed, `${name}_bg.wasm`), join(folder, `${name}_relaxed.wasm`));
  rmSync(relaxed, { recursive: true });
}

/**
 * Builds `wasm/NAME.js` and `wasm/NAME_bg.wasm` in `out`, and `wasm/NAME_relaxed.wasm` if it has such a kernel.
 * @param {string} name
 * @param {{ dev: boolean, out: string }} options
 */
export async function buildWasm(name, { dev, out }) {
  const module = /** @type {WasmModule} */ (WASM_MODULES[name]);
  ensureWasmBindgen();
  const recipe = ['Cargo.toml', 'Cargo.lock', '.cargo', 'scripts/lib'];
  const inputs = [...recipe.map((path) => join(ROOT, path)), ...crateFolders(module.crate)];
  const key = fingerprint([dev, output('rustc', ['--version'])], inputs);
  const built = await cached(name, key, async (folder) => {
    compile(name, module, { dev, folder });
    if (module.hasRelaxedCopy) addRelaxedCopy(name, module, { dev, folder });
    for (const path of dev ? [] : listFiles(folder)) if (path.endsWith('.js')) await minifyFile(join(folder, path));
  });
  publish(built, join(out, 'wasm'), (path) => new RegExp(`^snippets/${module.crate}-[0-9a-f]+/`).test(path));
  // The TypeScript sources import the bindings from here.
  writeAtomically(join(ROOT, 'www/src/wasm', `${name}.d.ts`), readFileSync(join(built, `${name}.d.ts`)));
}
