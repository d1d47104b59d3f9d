/** Calls to an engine, as promises that always settle. */
import type { RuntimeOptions } from '../types/book.js';
import type { Announcement, Callback, Progress, Replies, Requests } from '../protocol/types.js';
import { checkRequest } from './check.js';
import { AskbookError, describe } from './error.js';
import { launch } from './launch.js';
import type { FromEngine, Port } from './messages.js';
import { loadWasm } from './wasm.js';

/** How long `close` lets running calls store what they have. */
const CLOSE_GRACE_MS = 3000;
const USES_HISTORY = /Session|History|Turn|ask|regenerate|[Rr]ewrite|openBook/;

export type Method = keyof Requests;
export type ReplyTo<M extends Method> = M extends keyof Replies ? Replies[M] : undefined;

/** What the engine may run while it works on a call. */
export interface Listeners {
  onProgress?(progress: Progress): void;
  /** Resolves to the reply. `signal` fires when the call is stopped or ends. */
  onCallback?(callback: Callback, signal: AbortSignal): Promise<unknown>;
}

interface Call extends Listeners {
  resolve(reply: Partial<Replies>): void;
  reject(error: AskbookError): void;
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
    private readonly onAnnouncement?: (announcement: Announcement) => void,
  ) {}

  static async open(
    options: RuntimeOptions,
    onAnnouncement?: (announcement: Announcement) => void,
  ): Promise<Connection> {
    const connection = new Connection(options, onAnnouncement);
    connection.#port = await launch(options, (message) => connection.#receive(message));
    return connection;
  }

  /** Makes the call that gives the engine its purpose, and frees the engine if that fails. */
  async start<M extends Method>(method: M, args: Requests[M]): Promise<void> {
    try {
      await this.send(method, args);
    } catch (error) {
      await this.close();
      throw error;
    }
  }

  /** Checks a caller's arguments, and sends them. */
  async call<M extends Method>(method: M, args: Requests[M], listeners?: Listeners): Promise<ReplyTo<M>> {
    return this.send(method, checkRequest(method, args), undefined, listeners);
  }

  /**
   * Sends arguments that have been checked.
   * The engine decides what `signal` means once the call has begun: a search rejects, an answer keeps its text.
   */
  async send<M extends Method>(
    method: M,
    args: Requests[M],
    signal?: AbortSignal,
    listeners?: Listeners,
  ): Promise<ReplyTo<M>> {
    if (this.#ended) throw this.#ended;
    if (signal?.aborted) throw new AskbookError('aborted', 'The request was cancelled.', { cause: signal.reason });
    const id = ++this.#lastId;
    const stop = () => this.#stop(id);
    let call!: Call;
    const result = new Promise<Partial<Replies>>((resolve, reject) => {
      call = { ...listeners, resolve, reject, controller: new AbortController() };
    });
    call.settled = result.catch(() => undefined);
    this.#calls.set(id, call);
    signal?.addEventListener('abort', stop);
    const stopWatching = this.#watchPage(method);
    try {
      this.#port?.send({ type: 'call', id, request: { [method]: args } });
      return (await result)[method as keyof Replies] as ReplyTo<M>;
    } finally {
      this.#calls.delete(id);
      signal?.removeEventListener('abort', stop);
      stopWatching();
      // Only a callback can be listening.
      if (call.onCallback) call.controller.abort();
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

  /** Listens for the page's leaving. That is for one call only, since listeners keep a page out of some browsers' caches. */
  #watchPage(method: Method): () => void {
    const leave = (event: Event): void => {
      if (event.type === 'beforeunload') this.#port?.send({ type: 'leaving' });
      // Safari freezes the worker of a page that it keeps for the Back button. In mid-transaction, that would block
      // the history for every later page.
      else if ((event as PageTransitionEvent).persisted)
        this.#receive({ type: 'failure', message: 'the page was left' });
    };
    const types = USES_HISTORY.test(method) ? ['beforeunload', 'pagehide'] : [];
    types.forEach((type) => globalThis.addEventListener?.(type, leave));
    return () => types.forEach((type) => globalThis.removeEventListener?.(type, leave));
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
    if (message.type === 'announcement') return this.onAnnouncement?.(message.announcement);
    if (message.type === 'module') {
      return this.#reply(message.ticket, () => loadWasm(`${message.name}Wasm`, this.options));
    }
    const call = this.#calls.get(message.id);
    if (!call) return;
    switch (message.type) {
      case 'result':
        return call.resolve(message.reply);
      case 'problem':
        return call.reject(new AskbookError(message.problem.code, message.problem.message));
      case 'progress':
        return guarded(() => call.onProgress?.(message.progress));
      case 'callback':
        return this.#reply(message.ticket, () => call.onCallback?.(message.callback, call.controller.signal));
    }
  }

  #reply(ticket: number, run: () => unknown): void {
    Promise.resolve()
      .then(run)
      .then((value) => this.#port?.send({ type: 'reply', ticket, value }))
      .catch((error: unknown) => this.#port?.send({ type: 'reply', ticket, error: describe(error) }));
  }
}
