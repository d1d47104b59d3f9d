/** Loads the indexer's wasm in the current thread. */

import { readFile } from 'node:fs/promises';

import init from '../wasm/indexer.js';

export async function loadWasm(): Promise<void> {
  await init({ module_or_path: await readFile(new URL('../wasm/indexer_bg.wasm', import.meta.url)) });
}
