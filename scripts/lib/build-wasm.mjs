/** Compiles the crates that run as WebAssembly. */
import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { cached, fingerprint, listFiles, publish, writeAtomically } from './files.mjs';
import { minifyFile } from './minify.mjs';
import { ROOT, TARGET } from './paths.mjs';
import { output, run, runPackage } from './process.mjs';
import { WASM_TARGET, ensureWasmBindgen } from './toolchain.mjs';
import { crateFolders } from './workspace.mjs';

/** @typedef {{ crate: string, profile: string[], rustc: string[], wasmOpt: string[] }} WasmModule */

/** Plain -Oz shortens the file but makes it compress worse. These flags keep like code alike, and together. */
const SMALL = {
  profile: [],
  // Inlining the smallest functions removes more code than it adds.
  rustc: ['-C', 'llvm-args=-inline-threshold=20'],
  wasmOpt: [
    '--one-caller-inline-max-function-size=40',
    '--skip-pass=memory-packing',
    '--skip-pass=reorder-functions',
    // Rust puts the end of its stack there, so constant offsets can be folded into loads.
    '--low-memory-unused',
    '-Oz',
    '--reorder-functions-by-name',
    '--strip-debug',
  ],
};

/** @type {Record<string, WasmModule>} */
export const WASM_MODULES = {
  client: { crate: 'askbook-client', ...SMALL },
  extras: { crate: 'askbook-extras', ...SMALL },
  widget: { crate: 'askbook-widget', ...SMALL },
  // No reader downloads the indexer, so only its speed counts.
  indexer: { crate: 'askbook', profile: ['opt-level=3', 'lto=false', 'codegen-units=4'], rustc: [], wasmOpt: [] },
};

/** What rustc turns on for the target, plus SIMD. Naming them keeps wasm-opt from using newer instructions. */
const FEATURES = [
  'bulk-memory',
  'multivalue',
  'mutable-globals',
  'nontrapping-float-to-int',
  'reference-types',
  'sign-ext',
  'simd',
];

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
async function compile(name, { crate, profile, rustc, wasmOpt }, dev, folder) {
  const overrides = profile.flatMap((setting) => ['--config', `profile.wasm.${setting}`]);
  const flags = dev ? [] : ['--profile', 'wasm', ...overrides, ...remapFlags()];
  // Cargo leaves out link-time optimisation if the crate is also built as an rlib.
  const library = ['--package', crate, '--lib', '--crate-type', 'cdylib', '--target', WASM_TARGET];
  run('cargo', ['rustc', ...library, ...flags, '--', ...(dev ? [] : rustc)]);

  const compiled = join(TARGET, WASM_TARGET, dev ? 'debug' : 'wasm', `${crate.replaceAll('-', '_')}.wasm`);
  // wasm-opt sorts functions by their names, and then strips those itself.
  const names = wasmOpt.length > 0 ? [] : ['--remove-name-section'];
  const strip = dev ? [] : [...names, '--remove-producers-section'];
  run('wasm-bindgen', [compiled, '--target', 'web', '--out-dir', folder, '--out-name', name, ...strip]);
  if (dev) return;

  const wasm = join(folder, `${name}_bg.wasm`);
  const features = FEATURES.map((feature) => `--enable-${feature}`);
  if (wasmOpt.length > 0) runPackage('binaryen/bin/wasm-opt', [wasm, '--output', wasm, ...wasmOpt, ...features]);
  for (const path of listFiles(folder)) if (path.endsWith('.js')) await minifyFile(join(folder, path));
}

/**
 * Builds `wasm/NAME.js` and `wasm/NAME_bg.wasm` in `out`.
 * @param {string} name
 * @param {{ dev: boolean, out: string }} options
 */
export async function buildWasm(name, { dev, out }) {
  const module = /** @type {WasmModule} */ (WASM_MODULES[name]);
  ensureWasmBindgen();
  const recipe = ['Cargo.toml', 'Cargo.lock', '.cargo', 'scripts/lib/build-wasm.mjs', 'scripts/lib/minify.mjs'];
  const inputs = [...recipe.map((path) => join(ROOT, path)), ...crateFolders(module.crate)];
  const key = fingerprint([dev, output('rustc', ['--version'])], inputs);
  const built = await cached(name, key, (folder) => compile(name, module, dev, folder));
  publish(built, join(out, 'wasm'), (path) => new RegExp(`^snippets/${module.crate}-[0-9a-f]+/`).test(path));
  // The TypeScript sources import the bindings from here.
  writeAtomically(join(ROOT, 'www/src/wasm', `${name}.d.ts`), readFileSync(join(built, `${name}.d.ts`)));
}
