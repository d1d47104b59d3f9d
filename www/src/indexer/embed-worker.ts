/** A worker thread that embeds texts until none is left. */

import { parentPort, workerData } from 'node:worker_threads';

import { WorkerEncoder } from '../wasm/indexer.js';
import { createHost } from './host.js';
import type { Embedded, EncoderSetup } from './pool.js';
import { loadWasm } from './wasm.js';

const { wasm, modelFolder, texts, next } = workerData as EncoderSetup & { texts: string[]; next: Int32Array };
const encoder = new WorkerEncoder(createHost(await loadWasm(wasm)), modelFolder);
for (;;) {
  const at = Atomics.add(next, 0, 1);
  const text = texts[at];
  if (text === undefined) break;
  parentPort?.postMessage({ at, vector: encoder.embed(text) } satisfies Embedded);
}
