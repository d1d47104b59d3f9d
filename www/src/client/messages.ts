/** The messages between a caller and its engine, which runs in a worker or beside the caller. */
import type { Announcement, Callback, Problem, Progress, Replies, Requests } from '../protocol/types.js';

/** The wasm files that the client's asks for when it needs them. */
export type ModuleName = 'extras' | 'embedder';

export type ToEngine =
  /** `request` has one field, and so has its `reply`. */
  | { type: 'call'; id: number; request: Partial<Requests> }
  | { type: 'abort'; id: number }
  /** The page has begun to unload, though it may yet stay. */
  | { type: 'leaving' }
  | { type: 'reply'; ticket: number; value?: unknown; error?: string };

export type FromEngine =
  | { type: 'result'; id: number; reply: Partial<Replies> }
  | { type: 'problem'; id: number; problem: Problem }
  | { type: 'progress'; id: number; progress: Progress }
  /** The engine waits for the reply with this `ticket`. */
  | { type: 'callback'; id: number; ticket: number; callback: Callback }
  /** Asks for a further wasm, compiled. */
  | { type: 'module'; ticket: number; name: ModuleName }
  | { type: 'announcement'; announcement: Announcement }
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
