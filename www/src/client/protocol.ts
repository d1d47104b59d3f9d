/** The messages between a caller and its engine, which runs in a worker or beside the caller. */
import type { Problem } from '../types/search.js';

export type ToEngine =
  | { type: 'call'; id: number; method: string; args: object }
  | { type: 'abort'; id: number }
  | { type: 'reply'; ticket: number; value?: unknown; error?: string };

export type FromEngine =
  /** A `value` that is text holds JSON. */
  | { type: 'result'; id: number; value?: unknown; problem?: Problem }
  /** Runs one of a call's hooks. With a `ticket`, the engine waits for the reply. */
  | { type: 'hook'; id: number; name: string; json: string; ticket?: number }
  /** Asks for the second wasm, compiled. */
  | { type: 'extras'; ticket: number }
  | { type: 'event'; json: string }
  /** The engine cannot go on. */
  | { type: 'failure'; message: string };

/** A worker's answer to the compiled module, which is the first thing that it is sent. */
export interface WorkerReady {
  type: 'ready';
  /** A Web Lock that the worker holds for as long as it lives. */
  lock?: string;
}

/** One end of the line. */
export interface Port {
  send(message: ToEngine): void;
  close(): void;
}
