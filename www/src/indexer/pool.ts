/** Spreads texts over worker threads that each hold the encoder. */

import { EventEmitter, on } from 'node:events';

import type { Stream } from './stream.js';
import { startThread } from './thread.js';

/** What a worker is given. */
export interface Work {
  modelFolder: string;
  texts: string[];
  /** The position of the first text that no worker has taken. */
  next: Int32Array;
}

/** The vector of the text at position `at`. */
export interface Embedded {
  at: number;
  vector: Float32Array;
}

/** Gives each text's vector as soon as it is ready. */
export function embedOnWorkers(modelFolder: string, texts: string[], count: number): Stream<Embedded> {
  const events = new EventEmitter();
  const results = on(events, 'vector') as AsyncIterator<[Embedded], undefined>;
  // The iterator reports the first failure, and the other workers' must not go uncaught after it.
  events.on('error', () => undefined);
  // Threads take the next text themselves, so none waits while this one is busy.
  const next = new Int32Array(new SharedArrayBuffer(4));
  const workers = Array.from({ length: count }, () =>
    startThread(new URL('./embed-worker.js', import.meta.url), { modelFolder, texts, next } satisfies Work)
      .on('message', (result: Embedded) => events.emit('vector', result))
      .on('error', (error) => events.emit('error', error)),
  );
  return {
    next: async () => (await results.next()).value?.[0],
    close() {
      for (const worker of workers) void worker.terminate();
    },
  };
}
