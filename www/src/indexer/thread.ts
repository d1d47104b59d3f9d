/** Starts the indexer's worker threads. */

import { Worker } from 'node:worker_threads';

export function startThread(script: URL, workerData: unknown): Worker {
  // The parent's flags, such as --input-type or --test, are not meant for this script.
  return new Worker(script, { workerData, execArgv: [] });
}
