/** `askbook/mcp` on Cloudflare, which has no files and compiles no wasm at run time. */
import type { Request } from '../indexer/request.js';
import type { ProxyHandler } from '../proxy/cors.js';
import { demand } from '../proxy/settings.js';
import init, { BookTools } from '../wasm/indexer.js';
import wasm from '../wasm/indexer_bg.wasm';
import { handlerFor } from './handler.js';
import { type McpOptions, isWebAddress } from './options.js';

async function send({ method, url, headers, body, timeoutMs }: Request): Promise<object> {
  const request = new AbortController();
  const inTime = <T>(step: Promise<T>): Promise<T> => {
    const timer = setTimeout(() => request.abort(new Error('the server stopped answering')), timeoutMs);
    return step.finally(() => clearTimeout(timer));
  };
  const response = await inTime(fetch(url, { method, headers, body, redirect: 'manual', signal: request.signal }));
  const reader = response.body?.getReader();
  return {
    status: response.status,
    // The body has been decoded.
    headers: [...response.headers].filter(([name]) => name !== 'content-encoding'),
    next: async () => reader && (await inTime(reader.read())).value,
    close: () => void reader?.cancel().catch(() => {}),
  };
}

function noFiles(): never {
  throw new Error('There are no files here.');
}

/** As much of `indexer/host.ts` as the tools call. */
const HOST = {
  ...Object.fromEntries(['sizeOf', 'list', 'read', 'write', 'rename', 'remove'].map((name) => [name, noFiles])),
  env: () => undefined,
  userCacheFolder: () => '',
  log: (text: string) => console.error(text),
  sleep: (ms: number) => new Promise((resolve) => setTimeout(resolve, ms)),
  send,
};

export function createMcpHandler(options: McpOptions): ProxyHandler {
  demand(isWebAddress(options?.index), "index must be the published site's address, with https://.");
  return handlerFor(options, async () => {
    await init({ module_or_path: wasm });
    return new BookTools(HOST, options.index, options.site);
  });
}
