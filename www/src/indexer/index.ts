/** Builds an index from a list of pages, without blocking the caller's event loop. */

import type { JobMessage } from './job-worker.js';
import { startThread } from './thread.js';
import type { IndexJob, IndexProgress, IndexReport } from './types.js';

export type * from './types.js';

export interface BuildOptions {
  /** Stops the build. The previous index stays whole, and finished embeddings stay cached. */
  signal?: AbortSignal;
  onProgress?: (progress: IndexProgress) => void;
}

/** Rejects with an error whose `code` is stable, such as `no_pages` or `model_unreachable`. */
export async function buildIndex(job: IndexJob, { signal, onProgress }: BuildOptions = {}): Promise<IndexReport> {
  signal?.throwIfAborted();
  const worker = startThread(new URL('./job-worker.js', import.meta.url), job);
  const stop = (): void => void worker.terminate();
  signal?.addEventListener('abort', stop);
  try {
    return await new Promise<IndexReport>((resolve, reject) => {
      worker.on('message', (message: JobMessage) => {
        if ('report' in message) resolve(message.report);
        else onProgress?.(message.progress);
      });
      worker.on('error', reject);
      worker.on('exit', (code) => {
        reject(
          signal?.aborted ? (signal.reason as Error) : new Error(`The indexer stopped with exit code ${String(code)}.`),
        );
      });
    });
  } finally {
    signal?.removeEventListener('abort', stop);
    await worker.terminate();
  }
}
