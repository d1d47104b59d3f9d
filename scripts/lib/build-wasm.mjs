/** Compiles the crates that run as WebAssembly. */
import { copyFileSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { cached, fingerprint, listFiles, publish, writeAtomically } from './files.mjs';
import { minifyFile } from './minify.mjs';
import { ROOT, TARGET } from './paths.mjs';
import { output, run, runPackage } from './process.mjs';
import { SPLIT_FLAGS, joinLoader, splitWasm } from './split-wasm.mjs';
import { WASM_TARGET, ensureWasmBindgen } from './toolchain.mjs';
import { crateFolders } from './workspace.mjs';

/**
 * @typedef {object} WasmModule
 * @property {string} crate
 * @property {string[]} profile Settings that override the `wasm` profile.
 * @property {boolean} isDownloaded
 * @property {boolean} [isSplit] Whether part of it loads on demand.
 * @property {string} [features]
 * @property {string} [copy] A second name for `NAME_bg.wasm`.
 */

const CLIENT = { crate: 'askbook-client', profile: [], isDownloaded: true };
/** No reader downloads the indexer, so only its speed counts. */
const FOR_NODE = { profile: ['opt-level=3', 'lto=false', 'codegen-units=4'], isDownloaded: false };

/** @type {Record<string, WasmModule>} */
export const WASM_MODULES = {
  // Released programs may give either name to the `wasm` option, and then host no other file.
  client: { ...CLIENT, copy: 'client_relaxed.wasm' },
  // An engine without relaxed SIMD refuses a whole module for one such instruction, so this is a file of its own.
  // No program can have been told to host it, so it is also the one that comes in parts.
  client_split: { ...CLIENT, features: 'relaxed-simd,on-demand', isSplit: true },
  extras: { crate: 'askbook-extras', profile: [], isDownloaded: true },
  widget: { crate: 'askbook-widget', profile: [], isDownloaded: true, isSplit: true },
  indexer: { ...FOR_NODE, crate: 'askbook' },
  embedder: { ...FOR_NODE, crate: 'askbook-embedder' },
  embedder_relaxed: { ...FOR_NODE, crate: 'askbook-embedder', features: 'relaxed-simd' },
};

const WASM_OPT = [
  // Rust ends its stack there, so constant offsets can be folded into loads.
  '--low-memory-unused',
  // Without these the file would be shorter, but would compress worse.
  ...['--one-caller-inline-max-function-size=40', '--skip-pass=memory-packing'],
  // Binaryen's recipe for the smallest code.
  ...['--flatten', '--rereloop', '-Oz', '-Oz'],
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

/** @param {string[]} flags */
const withRustFlags = (flags) => ['--config', `target.${WASM_TARGET}.rustflags=${JSON.stringify(flags)}`];

/**
 * Compiles one module, fully optimised and with no features but its own.
 * @param {WasmModule} module
 */
function compileAlone({ crate, profile, isSplit, features = '' }) {
  const overrides = profile.flatMap((setting) => ['--config', `profile.wasm.${setting}`]);
  const flags = ['--features', features, '--profile', 'wasm', ...overrides, ...withRustFlags(remapFlags())];
  // Cargo leaves out link-time optimisation if the crate is also built as an rlib.
  const library = ['--package', crate, '--lib', '--crate-type', 'cdylib', '--target', WASM_TARGET];
  run('cargo', ['rustc', ...library, ...flags, '--', ...(isSplit ? SPLIT_FLAGS.rustc : [])]);
}

/** Compiles all the crates at once, unoptimised, so that no dependency is compiled twice. */
function compileTogether() {
  const crates = Object.values(WASM_MODULES).map(({ crate }) => `--package=${crate}`);
  run('cargo', ['build', ...new Set(crates), '--lib', '--target', WASM_TARGET, ...withRustFlags(SPLIT_FLAGS.rustc)]);
}

/**
 * @param {string} name
 * @param {WasmModule} module
 * @param {boolean} dev
 * @param {string} folder
 */
async function compile(name, module, dev, folder) {
  if (dev) compileTogether();
  else compileAlone(module);

  const { crate, isDownloaded, features, copy } = module;
  // A quick build has no features, so there both builds of a crate are the plain one.
  const isSplit = module.isSplit && !(dev && features);
  const compiled = join(TARGET, WASM_TARGET, dev ? 'debug' : 'wasm', `${crate.replaceAll('-', '_')}.wasm`);
  const input = isSplit ? [splitWasm(compiled, name, folder), ...SPLIT_FLAGS.bindgen] : [compiled];
  // Our own scripts say where each wasm is.
  const bindings = ['--target', 'web', '--omit-default-module-path', '--out-dir', folder, '--out-name', name];
  // wasm-opt needs the names, and strips them itself.
  const strip = dev ? [] : ['--remove-producers-section', ...(isDownloaded ? [] : ['--remove-name-section'])];
  run('wasm-bindgen', [...input, ...bindings, ...strip]);
  if (isSplit) await joinLoader(name, folder);
  for (const path of (dev ? [] : listFiles(folder)).map((path) => join(folder, path))) {
    if (path.endsWith('.js')) await minifyFile(path);
    if (path.endsWith('.wasm') && isDownloaded) runPackage('binaryen/bin/wasm-opt', [path, ...WASM_OPT, '-o', path]);
  }
  if (copy) copyFileSync(join(folder, `${name}_bg.wasm`), join(folder, copy));
}

/**
 * Builds a wasm and its bindings, `wasm/NAME.js`, in `out`.
 * @param {string} name
 * @param {{ dev: boolean, out: string }} options
 */
export async function buildWasm(name, { dev, out }) {
  const module = /** @type {WasmModule} */ (WASM_MODULES[name]);
  ensureWasmBindgen();
  const recipe = ['Cargo.toml', 'Cargo.lock', '.cargo', 'scripts/lib'];
  const inputs = [...recipe.map((path) => join(ROOT, path)), ...crateFolders(module.crate)];
  const key = fingerprint([dev, output('rustc', ['--version'])], inputs);
  const built = await cached(dev ? `${name}-dev` : name, key, (folder) => compile(name, module, dev, folder));
  publish(built, join(out, 'wasm'), (path) =>
    new RegExp(`^(snippets/${module.crate}-[0-9a-f]+/|${name}_\\w+\\.[0-9a-f]+\\.wasm)`).test(path),
  );
  // The TypeScript sources import the bindings from here.
  writeAtomically(join(ROOT, 'www/src/wasm', `${name}.d.ts`), readFileSync(join(built, `${name}.d.ts`)));
}
