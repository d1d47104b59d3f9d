/** Loads the passage encoder in the current thread. */

import { readFileSync } from 'node:fs';
import { join } from 'node:path';

import * as plain from '../wasm/embedder.js';
import * as relaxed from '../wasm/embedder_relaxed.js';

const wasmOf = (name: string) => readFileSync(new URL(`../wasm/${name}_bg.wasm`, import.meta.url));

/** Both builds give the same vectors. Node has relaxed SIMD from version 22. */
export function loadEmbedder(modelFolder: string): plain.Embedder {
  const faster = wasmOf('embedder_relaxed');
  const [build, module] = WebAssembly.validate(faster) ? [relaxed, faster] : [plain, wasmOf('embedder')];
  build.initSync({ module });
  return new build.Embedder({ read: (file: string) => readFileSync(join(modelFolder, file)) });
}
