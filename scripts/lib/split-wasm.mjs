/** Moves the code behind a crate's `#[wasm_split]` functions into wasm files of their own, which are fetched on first use. */
import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fingerprint, listFiles } from './files.mjs';
import { ScriptError, run } from './process.mjs';
import { ensureWasmSplit } from './toolchain.mjs';

/** The tool's own names for what it writes. A chunk holds what several parts share. */
const [PART, LOADER] = [/^(split|chunk)_.*\.wasm$/, '__wasm_split.js'];

/** What the tool needs of the steps before and after it. */
export const SPLIT_FLAGS = {
  rustc: ['-C', 'link-arg=--emit-relocs'],
  bindgen: ['--keep-lld-exports', '--no-demangle'],
};

/**
 * Writes the parts and their loader into `folder`, and gives the path of the main one, for wasm-bindgen.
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
 * Readies the later parts for any static host, and puts their loader into the bindings.
 * @param {string} name
 * @param {string} folder
 */
export async function joinLoader(name, folder) {
  const [bindings, loader] = [join(folder, `${name}.js`), join(folder, LOADER)];
  const parts = listFiles(folder).filter((file) => PART.test(file));
  // The parts share a memory, so a tab that outlives a deploy must not get a part of another build.
  const hash = fingerprint(
    null,
    [...parts, `${name}_bg.wasm`].map((file) => join(folder, file)),
  );
  const renamed = parts.map((part) => [part, `${name}_${part.replace(/^split_|\.wasm$/g, '')}.${hash}.wasm`]);
  for (const [from = '', to = ''] of renamed) renameSync(join(folder, from), join(folder, to));

  let source = readFileSync(loader, 'utf8');
  for (const [from, to] of Object.entries({
    // The client's bindings are merged into a sibling folder. Vite would turn a small part into a data URL, which a
    // strict policy does not let a page fetch.
    ...Object.fromEntries(renamed.map(([from, to]) => [`./${from}`, `../wasm/${to}?no-inline`])),
    // Streaming needs a content type that not every host sends.
    'instantiateStreaming(src,': 'instantiate(await (await src).arrayBuffer(),',
  })) {
    if (!source.includes(from)) throw new ScriptError(`wasm-split's loader no longer holds "${from}".`);
    source = source.replaceAll(from, to);
  }
  writeFileSync(loader, source);

  // Hosts that run Jekyll hide a file whose name starts with an underscore.
  const { rollup } = await import('rollup');
  const bundle = await rollup({ input: bindings, onwarn: () => {} });
  await bundle.write({ file: bindings, format: 'es' });
  await bundle.close();
  for (const used of [loader, join(folder, `${name}.wasm`)]) rmSync(used);
}
