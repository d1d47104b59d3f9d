/** Fetches Askbook's own code. Nothing here waits without end, and no failure is remembered. */

/** A server that sends nothing for this long has stalled. */
const SILENCE_MS = 30_000;

/** Rejects with a `TimeoutError` if `step` takes that long. */
export function inTime<T>(step: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(reject, SILENCE_MS, new DOMException('the server stopped sending', 'TimeoutError'));
    step.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** Makes a lazy import one that ends in time, and that can be tried again. */
export function retriable<T>(load: () => Promise<T>): () => Promise<T> {
  let failed: string | undefined;
  let loaded: T | undefined;
  return async () => {
    try {
      // Browsers may remember that a module failed, so a second try needs a new address.
      const again = () => import(/* webpackIgnore: true */ /* @vite-ignore */ `${failed}?${Date.now()}`) as Promise<T>;
      return (loaded ??= await inTime(failed ? again() : load()));
    } catch (error) {
      failed = /imported module: (http[^\s?]+)/.exec(`${error}`)?.[1];
      throw error;
    }
  };
}

/** Downloads and compiles a wasm. The browser's cache may hold a web page in its place, so a second try goes past that. */
export async function fetchWasm(url: URL, cache: RequestCache = 'default'): Promise<WebAssembly.Module> {
  const request = new AbortController();
  let response: Response | undefined;
  try {
    response = await inTime(fetch(url, { cache, signal: request.signal }));
    const type = response.headers.get('content-type');
    if (!response.ok) throw new Error(`${url} answered ${response.status}`);
    if (type?.startsWith('text/html')) throw new Error(`${url} is an HTML page`);
    // Only the response itself lets the browser cache the compiled code, so a copy shows that bytes still come.
    const reader = response.clone().body!.getReader();
    const watch = async () => {
      while (!(await inTime(reader.read())).done);
    };
    const compiling =
      type === 'application/wasm'
        ? WebAssembly.compileStreaming(response)
        : response.arrayBuffer().then(WebAssembly.compile);
    return (await Promise.all([compiling, watch()]))[0];
  } catch (error) {
    request.abort();
    if (!response || cache === 'reload' || (error as Error).name === 'TimeoutError') throw error;
    return fetchWasm(url, 'reload');
  }
}
