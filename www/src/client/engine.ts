/** Connects the wasm engine to the messages of `protocol.ts`. */
import type { Problem } from '../types/search.js';
import init, { Engine, prepare } from '../wasm/client.js';
import initExtras, { chunkDocument, openDocuments, stem } from '../wasm/extras.js';
import type { FromEngine, Port } from './protocol.js';

type Post = (message: FromEngine) => void;

/** Made once: the default reason captures a stack on every call, which shows in a quick search. */
const CALL_ENDED = new DOMException('The call has ended.', 'AbortError');

/** Engines on one thread share an instance, so they fail together. */
const running = new Set<Post>();
let instance: Promise<unknown> | undefined;
let extrasInstance: Promise<unknown> | undefined;

/** Starts an engine. `readFile` gives it `file:` addresses, in Node. */
export async function startEngine(
  module: WebAssembly.Module,
  post: Post,
  readFile?: (url: string) => Promise<Uint8Array>,
): Promise<Port> {
  await (instance ??= instantiate(module));
  running.add(post);
  const engine = new Engine({ emit: (json: string) => post({ type: 'event', json }), readFile, extras });
  const calls = new Map<number, AbortController>();
  const waiting = new Map<number, { resolve(value: unknown): void; reject(error: Error): void }>();
  let tickets = 0;

  const replyTo = (ticket: number) => new Promise((resolve, reject) => waiting.set(ticket, { resolve, reject }));

  async function extras() {
    if (!extrasInstance) {
      const compiled = replyTo(++tickets);
      post({ type: 'extras', ticket: tickets });
      const module_or_path = (await compiled) as WebAssembly.Module;
      extrasInstance ??= initExtras({ module_or_path });
    }
    await extrasInstance;
    return { chunkDocument, openDocuments, stem };
  }

  async function call(id: number, method: string, args: object): Promise<void> {
    const controller = new AbortController();
    let lastTicket = 0;
    const notify = (name: string, json: string) => post({ type: 'hook', id, name, json });
    const request = (name: string, json: string) => {
      post({ type: 'hook', id, name, json, ticket: (lastTicket = ++tickets) });
      return replyTo(lastTicket);
    };
    calls.set(id, controller);
    try {
      const caller = { signal: controller.signal, notify, request, llm: relayLlm(request) };
      post({ type: 'result', id, value: await engine.call(method, args, caller) });
    } catch (error) {
      if (error instanceof Error) post({ type: 'failure', message: error.message });
      else post({ type: 'result', id, problem: error as Problem });
    } finally {
      calls.delete(id);
      controller.abort(CALL_ENDED);
      // A hook that never answers must not be held in memory past the end of its call.
      reply(lastTicket, undefined, 'stopped');
    }
  }

  function reply(ticket: number, value: unknown, error: string | undefined): void {
    if (error === undefined) waiting.get(ticket)?.resolve(value);
    else waiting.get(ticket)?.reject(new Error(error));
    waiting.delete(ticket);
  }

  return {
    send(message) {
      if (message.type === 'call') void call(message.id, message.method, message.args);
      else if (message.type === 'abort') calls.get(message.id)?.abort();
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

/** Stands in for the application's own model, which lives on the other side. Each request fetches one piece. */
function relayLlm(request: (name: string, json: string) => Promise<unknown>) {
  return async function* (llmRequest: object) {
    let piece = await request('generate', JSON.stringify({ ...llmRequest, signal: undefined }));
    for (; piece !== null; piece = await request('generate', 'null')) yield piece;
  };
}
