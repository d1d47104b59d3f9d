/** Moves the code behind a crate's `#[wasm_split]` functions into a wasm of its own, which is fetched on first use. */
import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fingerprint } from './files.mjs';
import { ScriptError, run } from './process.mjs';
import { ensureWasmSplit } from './toolchain.mjs';

/** The tool's own names for what it writes. */
const [PART, LOADER] = ['split_on_demand.wasm', '__wasm_split.js'];

/** What the tool needs of the steps before and after it. */
export const SPLIT_FLAGS = {
  rustc: ['--', '-C', 'link-arg=--emit-relocs'],
  bindgen: ['--keep-lld-exports', '--no-demangle'],
};

/**
 * Writes both halves and their loader into `folder`, and gives the path of the first, for wasm-bindgen.
 * @param {string} compiled
 * @param {string} name
 * @param {string} folder
 */
export function splitWasm(compiled, name, folder) {
  ensureWasmSplit();
  run('wasm-split-cli', [compiled, folder, '--out-name', name]);
  return join(folder, `${name}.wasm`);
}

/**
 * Readies the second half for any static host, and puts its loader into the bindings.
 * @param {string} name
 * @param {string} folder
 */
export async function joinLoader(name, folder) {
  const [bindings, loader] = [join(folder, `${name}.js`), join(folder, LOADER)];
  // The halves share a memory, so a tab that outlives a deploy must not get the half of another build.
  const part = `${name}_on_demand.${fingerprint(null, [join(folder, PART), join(folder, `${name}_bg.wasm`)])}.wasm`;
  renameSync(join(folder, PART), join(folder, part));

  let source = readFileSync(loader, 'utf8');
  for (const [from, to] of Object.entries({
    [PART]: part,
    // Streaming needs a content type that not every host sends.
    'instantiateStreaming(src,': 'instantiate(await (await src).arrayBuffer(),',
  })) {
    if (!source.includes(from)) throw new ScriptError(`wasm-split's loader no longer holds "${from}".`);
    source = source.replace(from, to);
  }
  writeFileSync(loader, source);

  // Hosts that run Jekyll hide a file whose name starts with an underscore.
  const { rollup } = await import('rollup');
  const bundle = await rollup({ input: bindings, onwarn: () => {} });
  await bundle.write({ file: bindings, format: 'es' });
  await bundle.close();
  for (const used of [loader, join(folder, `${name}.wasm`)]) rmSync(used);
}
