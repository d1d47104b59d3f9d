/** Calls to an engine, as promises that always settle. */
import type { RuntimeOptions } from '../types/book.js';
import { AskbookError, describe } from './error.js';
import { launch } from './launch.js';
import type { FromEngine, Port } from './protocol.js';
import { loadWasm } from './wasm.js';

/** How long `close` lets running calls store what they have. */
const CLOSE_GRACE_MS = 3000;

/** What the engine may run while it works on a call. Each is given the signal of that call. */
export type Hooks = Record<string, ((value: never, signal: AbortSignal) => unknown) | undefined>;

interface Call {
  resolve(value: unknown): void;
  reject(error: AskbookError): void;
  hooks: Hooks;
  /** Aborted when the caller stops the call, and when the call ends. */
  controller: AbortController;
  settled?: Promise<unknown>;
}

/** Runs an application's callback. If it throws, that is its own error, and Askbook's work goes on. */
export function guarded(callback: () => unknown): void {
  try {
    callback();
  } catch (error) {
    console.error(error);
  }
}

export class Connection {
  #port?: Port;
  #calls = new Map<number, Call>();
  #lastId = 0;
  /** Why no more calls are taken. */
  #ended?: AskbookError;
  #closing?: Promise<void>;

  private constructor(
    private readonly options: RuntimeOptions,
    private readonly onEvent?: (event: never) => void,
  ) {}

  static async open(options: RuntimeOptions, onEvent?: (event: never) => void): Promise<Connection> {
    const connection = new Connection(options, onEvent);
    connection.#port = await launch(options, (message) => connection.#receive(message));
    return connection;
  }

  /** The engine decides what `signal` means once the call has begun: a search rejects, an answer keeps its text. */
  async call<T>(method: string, args: object = {}, hooks: Hooks = {}, signal?: AbortSignal): Promise<T> {
    if (this.#ended) throw this.#ended;
    if (signal?.aborted) throw new AskbookError('aborted', 'The request was cancelled.', { cause: signal.reason });
    const id = ++this.#lastId;
    const stop = () => this.#stop(id);
    let call!: Call;
    const result = new Promise((resolve, reject) => {
      call = { resolve, reject, hooks, controller: new AbortController() };
    });
    call.settled = result.catch(() => undefined);
    this.#calls.set(id, call);
    signal?.addEventListener('abort', stop);
    try {
      this.#port?.send({ type: 'call', id, method, args });
      return (await result) as T;
    } finally {
      this.#calls.delete(id);
      signal?.removeEventListener('abort', stop);
      // Only a hook can be listening.
      if (Object.values(hooks).some(Boolean)) call.controller.abort();
    }
  }

  /** Stops what is running, waits for it to be stored, and frees the engine. */
  close(): Promise<void> {
    return (this.#closing ??= this.#close());
  }

  async #close(): Promise<void> {
    this.#ended ??= new AskbookError('closed', 'This has been closed. Open it again to go on.');
    const running = [...this.#calls].map(([id, call]) => (this.#stop(id), call.settled));
    await new Promise((resolve) => {
      const timer = setTimeout(resolve, CLOSE_GRACE_MS);
      void Promise.allSettled(running).then(() => resolve(clearTimeout(timer)));
    });
    this.#end(this.#ended);
  }

  #stop(id: number): void {
    this.#port?.send({ type: 'abort', id });
    this.#calls.get(id)?.controller.abort();
  }

  #end(error: AskbookError): void {
    const port = this.#port;
    this.#port = undefined;
    this.#ended ??= error;
    for (const call of this.#calls.values()) call.reject(error);
    port?.close();
  }

  #receive(message: FromEngine): void {
    if (!this.#port) return;
    if (message.type === 'failure') {
      const text = `Askbook stopped unexpectedly (${message.message}). Open the book again, or reload the page.`;
      return this.#end(new AskbookError('engine_failed', text));
    }
    if (message.type === 'event') return guarded(() => this.onEvent?.(JSON.parse(message.json) as never));
    if (message.type === 'extras') return this.#reply(message.ticket, () => loadWasm('extrasWasm', this.options));
    const call = this.#calls.get(message.id);
    if (!call) return;
    if (message.type === 'result') {
      const { value, problem } = message;
      if (problem) return call.reject(new AskbookError(problem.code, problem.message));
      return call.resolve(typeof value === 'string' ? JSON.parse(value) : value);
    }
    const { name, json, ticket } = message;
    const run = () => call.hooks[name]?.(JSON.parse(json) as never, call.controller.signal);
    if (ticket === undefined) guarded(run);
    else this.#reply(ticket, run);
  }

  #reply(ticket: number, run: () => unknown): void {
    Promise.resolve()
      .then(run)
      .then((value) => this.#port?.send({ type: 'reply', ticket, value }))
      .catch((error: unknown) => this.#port?.send({ type: 'reply', ticket, error: describe(error) }));
  }
}
