/** The worker thread that runs one `IndexJob`. */

import { parentPort, workerData } from 'node:worker_threads';

import { runJob } from '../wasm/indexer.js';
import { createHost } from './host.js';
import type { IndexProgress, IndexReport } from './types.js';
import { loadWasm } from './wasm.js';

export type JobMessage = { progress: IndexProgress } | { report: IndexReport };

function post(message: JobMessage): void {
  parentPort?.postMessage(message);
}

const onProgress = (progress: IndexProgress): void => post({ progress });
await loadWasm();
// A failure ends the thread, and Node hands the error to the parent with its code.
post({ report: (await runJob(createHost(), workerData, onProgress)) as IndexReport });
