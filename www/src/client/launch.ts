/** Starts an engine in a worker, or on this thread if no worker will start. */
import { retriable } from '../code.js';
import type { RuntimeOptions } from '../types/book.js';
import { AskbookError, describe } from './error.js';
import { isServer, readFile } from './platform.js';
import type { FromEngine, Port, WorkerReady } from './messages.js';
import { loadWasm } from './wasm.js';

const WORKER_START_TIMEOUT_MS = 20_000;

const importEngine = retriable(() => import('./engine.js'));

type Receive = (message: FromEngine) => void;

/** Resolves once the engine takes calls. */
export async function launch(options: RuntimeOptions, receive: Receive): Promise<Port> {
  const compiling = loadWasm('wasm', options);
  // The worker's scripts load while the wasm does.
  const port = options.worker === false || isServer() ? undefined : await inWorker(compiling, receive);
  if (port) return port;
  // So do this thread's.
  const scripts = importEngine();
  scripts.catch(() => undefined);
  const module = await compiling;
  try {
    const { startEngine } = await scripts;
    // Messages wait for a microtask, so that a caller's callback never runs in the middle of the engine's own work.
    const post: Receive = (message) => queueMicrotask(() => receive(message));
    return await startEngine(module, post, globalThis.process ? readFile : undefined);
  } catch (cause) {
    const message = `Askbook could not start (${describe(cause)}). Reload the page to try again.`;
    throw new AskbookError('wasm_unavailable', message, { cause });
  }
}

async function inWorker(compiling: Promise<WebAssembly.Module>, receive: Receive): Promise<Port | undefined> {
  let worker: Worker;
  try {
    worker = new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
  } catch {
    return undefined;
  }
  const ready = await handshake(worker, compiling);
  if (!ready) {
    worker.terminate();
    return undefined;
  }
  const fail = (message: string) => receive({ type: 'failure', message });
  worker.onmessage = (event: MessageEvent<FromEngine>) => receive(event.data);
  worker.onerror = (event) => {
    event.preventDefault();
    fail(event.message);
  };
  if (ready.lock) navigator.locks.request(ready.lock, () => fail('its worker ended')).catch(() => undefined);
  return { send: (message) => worker.postMessage(message), close: () => worker.terminate() };
}

/** Hands the worker its wasm. Resolves to nothing if either of them fails to load. */
function handshake(worker: Worker, compiling: Promise<WebAssembly.Module>): Promise<WorkerReady | undefined> {
  return new Promise((resolve) => {
    worker.onmessage = ({ data }: MessageEvent<FromEngine | WorkerReady>) =>
      resolve(data.type === 'ready' ? data : undefined);
    worker.onerror = (event) => {
      event.preventDefault();
      resolve(undefined);
    };
    compiling
      .then((module) => {
        worker.postMessage(module);
        setTimeout(resolve, WORKER_START_TIMEOUT_MS, undefined);
      })
      .catch(() => resolve(undefined));
  });
}
