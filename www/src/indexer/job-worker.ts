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

// A failure ends the thread, and Node hands the error to the parent with its code.
const report = await runJob(
  createHost(await loadWasm()),
  workerData as string,
  (stage: IndexProgress['stage'], done: number, total: number) => {
    post({ progress: { stage, done, total } });
  },
);
post({ report: JSON.parse(report) as IndexReport });
