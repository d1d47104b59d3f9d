/** Compiles the crates that run as WebAssembly. */
import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { cached, fingerprint, listFiles, publish, writeAtomically } from './files.mjs';
import { minifyFile } from './minify.mjs';
import { ROOT, TARGET } from './paths.mjs';
import { output, run } from './process.mjs';
import { shrinkWasm } from './shrink/index.mjs';
import { splitRelaxedSimd } from './shrink/relaxed-simd.mjs';
import { WASM_TARGET, ensureWasmBindgen } from './toolchain.mjs';
import { crateFolders } from './workspace.mjs';

/**
 * @typedef {{ crate: string, profile: string[], rustc: string[], isDownloaded: boolean, isRelaxed?: true }} WasmModule
 */

/** Inlining the smallest functions removes more code than it adds. */
const SMALL = { profile: [], rustc: ['-C', 'llvm-args=-inline-threshold=20'], isDownloaded: true };

/** @type {Record<string, WasmModule>} */
export const WASM_MODULES = {
  // For 8 kB more, a search takes an eighth less time.
  client: { crate: 'askbook-client', ...SMALL, profile: ['package.askbook-core.opt-level="s"'], isRelaxed: true },
  extras: { crate: 'askbook-extras', ...SMALL },
  widget: { crate: 'askbook-widget', ...SMALL },
  // No reader downloads the indexer, so only its speed counts.
  indexer: {
    crate: 'askbook',
    profile: ['opt-level=3', 'lto=false', 'codegen-units=4'],
    rustc: [],
    isDownloaded: false,
  },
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
 * @param {string} name
 * @param {WasmModule} module
 * @param {boolean} dev
 * @param {string} folder
 */
async function compile(name, { crate, profile, rustc, isDownloaded, isRelaxed }, dev, folder) {
  const overrides = profile.flatMap((setting) => ['--config', `profile.wasm.${setting}`]);
  const flags = dev ? [] : ['--profile', 'wasm', ...overrides, ...remapFlags()];
  // Cargo leaves out link-time optimisation if the crate is also built as an rlib.
  const library = ['--package', crate, '--lib', '--crate-type', 'cdylib', '--target', WASM_TARGET];
  run('cargo', ['rustc', ...library, ...flags, '--', ...(dev ? [] : rustc)]);

  const compiled = join(TARGET, WASM_TARGET, dev ? 'debug' : 'wasm', `${crate.replaceAll('-', '_')}.wasm`);
  const strip = dev ? [] : ['--remove-name-section', '--remove-producers-section'];
  run('wasm-bindgen', [compiled, '--target', 'web', '--out-dir', folder, '--out-name', name, ...strip]);
  const wasm = join(folder, `${name}_bg.wasm`);
  if (isDownloaded && !dev) shrinkWasm(wasm, join(folder, `${name}.js`));
  if (isRelaxed) splitRelaxedSimd(wasm, join(folder, `${name}_relaxed.wasm`));
  if (dev) return;

  for (const path of listFiles(folder)) if (path.endsWith('.js')) await minifyFile(join(folder, path));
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
  const built = await cached(name, key, (folder) => compile(name, module, dev, folder));
  publish(built, join(out, 'wasm'), (path) => new RegExp(`^snippets/${module.crate}-[0-9a-f]+/`).test(path));
  // The TypeScript sources import the bindings from here.
  writeAtomically(join(ROOT, 'www/src/wasm', `${name}.d.ts`), readFileSync(join(built, `${name}.d.ts`)));
}
