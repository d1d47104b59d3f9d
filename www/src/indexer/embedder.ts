/** Loads the passage encoder in the current thread. */

import { readFileSync } from 'node:fs';
import { join } from 'node:path';

import { PassageEmbedder, initSync } from '../wasm/embedder.js';

const wasmOf = (name: string) => readFileSync(new URL(`../wasm/${name}_bg.wasm`, import.meta.url));

/** Both builds give the same vectors. Node has relaxed SIMD from version 22. */
export function loadEmbedder(modelFolder: string): PassageEmbedder {
  const faster = wasmOf('embedder_relaxed');
  initSync({ module: WebAssembly.validate(faster) ? faster : wasmOf('embedder') });
  return new PassageEmbedder({ read: (file: string) => readFileSync(join(modelFolder, file)) });
}
