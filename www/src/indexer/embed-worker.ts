/** A worker thread that embeds texts until none is left. */

import { parentPort, workerData } from 'node:worker_threads';

import { loadEmbedder } from './embedder.js';
import type { Embedded, Work } from './pool.js';

const { modelFolder, texts, next } = workerData as Work;
const encoder = loadEmbedder(modelFolder);
for (;;) {
  const at = Atomics.add(next, 0, 1);
  const text = texts[at];
  if (text === undefined) break;
  parentPort?.postMessage({ at, vector: encoder.embed(text) } satisfies Embedded);
}
