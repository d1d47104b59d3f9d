/** Loads the indexer's wasm in the current thread. */

import { readFile } from 'node:fs/promises';

import { initSync } from '../wasm/indexer.js';

/** Compiles the wasm, unless another thread hands over its `compiled` module, and makes it ready to call. */
export async function loadWasm(compiled?: WebAssembly.Module): Promise<WebAssembly.Module> {
  const module =
    compiled ?? (await WebAssembly.compile(await readFile(new URL('../wasm/indexer_bg.wasm', import.meta.url))));
  initSync({ module });
  return module;
}
