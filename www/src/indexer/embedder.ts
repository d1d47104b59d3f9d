/** Loads the passage encoder in the current thread. */

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';

import { PassageEmbedder, initSync } from '../wasm/embedder.js';

const wasmOf = (name: string) => readFileSync(new URL(`../wasm/${name}_bg.wasm`, import.meta.url));

/** Both builds give the same vectors. */
export function loadEmbedder(modelFolder: string): PassageEmbedder {
  // Node has relaxed SIMD from version 22. Before that it is behind a flag, which is tested only on this processor.
  if (parseInt(process.versions.node) < 22 && process.arch === 'x64') {
    setFlagsFromString('--experimental-wasm-relaxed-simd');
  }
  const faster = wasmOf('embedder_relaxed');
  initSync({ module: WebAssembly.validate(faster) ? faster : wasmOf('embedder') });
  return new PassageEmbedder({ read: (file: string) => readFileSync(join(modelFolder, file)) });
}
