/** Connects the wasm engine to the messages of `messages.ts`. Its other half is `application.rs` in crates/client. */
import type { Announcement, Callback, Problem, Progress, Replies, Requests } from '../protocol/types.js';
import init, { Engine, prepare } from '../wasm/client.js';
import initEmbedder, { QueryEmbedder } from '../wasm/embedder.js';
import initExtras, { chunkDocument, openDocuments, stem } from '../wasm/extras.js';
import type { FromEngine, ModuleName, Port } from './messages.js';

/** How to start each further wasm, and what the client's is then given of it. */
const MODULES = {
  extras: { start: initExtras, exports: { chunkDocument, openDocuments, stem } },
  embedder: { start: initEmbedder, exports: { create: () => new QueryEmbedder() } },
};

type Post = (message: FromEngine) => void;

/** Made once: the default reason captures a stack on every call, which shows in a quick search. */
const CALL_ENDED = new DOMException('The call has ended.', 'AbortError');

/** A page that is still here after this has stayed. */
const LEAVING_MS = 5000;

/** Engines on one thread share an instance, so they fail together. */
const running = new Set<Post>();
let instance: Promise<void> | undefined;
const started: Partial<Record<ModuleName, Promise<unknown>>> = {};

/** Starts an engine. `readFile` gives it `file:` addresses, in Node. */
export async function startEngine(
  module: WebAssembly.Module,
  post: Post,
  readFile?: (url: string) => Promise<Uint8Array>,
): Promise<Port> {
  await (instance ??= instantiate(module));
  running.add(post);
  const announce = (announcement: Announcement) => post({ type: 'announcement', announcement });
  const engine = new Engine({ announce, readFile, loadModule });
  const calls = new Map<number, AbortController>();
  const waiting = new Map<number, { resolve(value: unknown): void; reject(error: Error): void }>();
  let tickets = 0;
  let leftAt = 0;

  const replyTo = (ticket: number) => new Promise((resolve, reject) => waiting.set(ticket, { resolve, reject }));

  async function loadModule(name: ModuleName): Promise<object> {
    if (!started[name]) {
      const compiled = replyTo(++tickets);
      post({ type: 'module', ticket: tickets, name });
      const module_or_path = (await compiled) as WebAssembly.Module;
      started[name] ??= MODULES[name].start({ module_or_path });
    }
    await started[name];
    return MODULES[name].exports;
  }

  async function call(id: number, request: Partial<Requests>): Promise<void> {
    const controller = new AbortController();
    const asked: number[] = [];
    const caller = {
      signal: controller.signal,
      isLeaving: () => Date.now() - leftAt < LEAVING_MS,
      report: (progress: Progress) => post({ type: 'progress', id, progress }),
      request(callback: Callback) {
        const ticket = ++tickets;
        const replied = replyTo(ticket);
        asked.push(ticket);
        // The engine does not wait for every reply.
        replied.catch(() => undefined);
        post({ type: 'callback', id, callback, ticket });
        return replied;
      },
    };
    calls.set(id, controller);
    try {
      post({ type: 'result', id, reply: (await engine.call(request, caller)) as Partial<Replies> });
    } catch (error) {
      if (error instanceof Error) post({ type: 'failure', message: error.message });
      else post({ type: 'problem', id, problem: error as Problem });
    } finally {
      calls.delete(id);
      controller.abort(CALL_ENDED);
      // A callback that never answers must not be held in memory past the end of its call.
      for (const ticket of asked) reply(ticket, undefined, 'stopped');
    }
  }

  function reply(ticket: number, value: unknown, error: string | undefined): void {
    if (error === undefined) waiting.get(ticket)?.resolve(value);
    else waiting.get(ticket)?.reject(new Error(error));
    waiting.delete(ticket);
  }

  return {
    send(message) {
      if (message.type === 'call') void call(message.id, message.request);
      else if (message.type === 'abort') calls.get(message.id)?.abort();
      else if (message.type === 'leaving') leftAt = Date.now();
      else reply(message.ticket, message.value, message.error);
    },
    close() {
      running.delete(post);
      engine.free();
    },
  };
}

async function instantiate(module: WebAssembly.Module): Promise<void> {
  await init({ module_or_path: module });
  prepare((message: string) => {
    instance = Promise.reject(new Error(message));
    instance.catch(() => undefined);
    for (const post of running) post({ type: 'failure', message });
  });
}
