/** The worker's script. It is sent the compiled wasm, and from then on passes messages to its engine. */
import { startEngine } from './engine.js';
import type { FromEngine, ToEngine, WorkerReady } from './messages.js';

const post = (message: FromEngine | WorkerReady) => postMessage(message);
const fail = (error: unknown) => post({ type: 'failure', message: String(error) });

/** A worker can end without any event. The page learns of it by waiting for this lock. */
function holdLock(): Promise<string | undefined> {
  return new Promise<string>((resolve, reject) => {
    const name = `askbook-worker:${crypto.randomUUID()}`;
    navigator.locks.request(name, () => new Promise(() => resolve(name))).catch(reject);
  }).catch(() => undefined);
}

onmessageerror = () => fail('the wasm could not be passed to the worker');
onmessage = ({ data }: MessageEvent<WebAssembly.Module>) => {
  Promise.all([startEngine(data, post), holdLock()]).then(([port, lock]) => {
    onmessage = (event: MessageEvent<ToEngine>) => port.send(event.data);
    post({ type: 'ready', lock });
  }, fail);
};
addEventListener('unhandledrejection', (event) => {
  if (event.reason instanceof WebAssembly.RuntimeError) fail(event.reason);
});
