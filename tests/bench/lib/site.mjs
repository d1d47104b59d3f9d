/** A static host as readers meet one, with gzip and revalidation, and browsers with a profile on disk. */
import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { chromium } from '@playwright/test';
import { chromiumOptions } from '../../../scripts/lib/browsers.mjs';
import { tempFolder } from '../../support/books.mjs';
import { serve } from '../../support/server.mjs';
import { sum } from './report.mjs';

/** Askbook does not need isolation, but fine timers do. */
export const ISOLATED = { 'cross-origin-opener-policy': 'same-origin', 'cross-origin-embedder-policy': 'require-corp' };

const HEAD = '<!doctype html><html lang="en"><meta charset="utf-8"><title>Book</title>';
const widgetPage = (attributes) => `${HEAD}<script type="module" src="/dist/widget.js"></script>
  <ask-book index="/askbook/" ${attributes}></ask-book><main><h1>A page</h1><p>Some text to read.</p></main>`;
const PAGES = {
  '/blank': HEAD,
  '/widget': widgetPage(''),
  '/widget-in-urdu': widgetPage('lang="ur"'),
  '/widget-with-model': widgetPage('endpoint="/v1"'),
  '/widget-with-search': `${widgetPage('')}<script type="module" src="/dist/search.js"></script><ask-book-search></ask-book-search>`,
  '/pagefind': `${HEAD}<link rel="stylesheet" href="/peers/pagefind/pagefind-ui.css"><div id="box"></div>
    <script src="/peers/pagefind/pagefind-ui.js"></script><script>new PagefindUI({ element: '#box' })</script>`,
  '/v1/chat/completions': JSON.stringify({
    choices: [{ message: { content: 'So it is [1].' }, finish_reason: 'stop' }],
  }),
};

const compressed = new Map();

/**
 * Serves `mounts` and `PAGES`. `link`, from `slowLink`, paces the responses.
 * `bytes(pattern)` counts the gzipped bodies sent, pages aside, since the last `forget()`.
 */
export async function startSite(mounts, { headers, link } = {}) {
  const server = await serve(mounts, { headers });
  server.route(/./, async ({ request, file }) => {
    if (!file) return undefined;
    const etag = `"${createHash('sha1').update(file).digest('hex')}"`;
    if (request.headers['if-none-match'] === etag) return { status: 304, headers: { etag }, send: link };
    if (!compressed.has(etag)) compressed.set(etag, gzipSync(file));
    const body = compressed.get(etag);
    return { body, headers: { etag, 'cache-control': 'no-cache', 'content-encoding': 'gzip' }, send: link };
  });
  for (const [path, html] of Object.entries(PAGES)) server.route(path, html);

  const sent = (pattern = /./) => server.requests.filter(({ path }) => !(path in PAGES) && pattern.test(path));
  return {
    url: server.url,
    close: server.close,
    paths: (pattern) => sent(pattern).map(({ path }) => path),
    bytes: (pattern) => sum(sent(pattern).map(({ body }) => body?.length ?? 0)),
    forget: () => void (server.requests.length = 0),
    /** Resolves once a second has passed with no new request. */
    async settled() {
      for (let count; count !== server.requests.length; await sleep(1000)) count = server.requests.length;
    },
  };
}

/** Runs `work` with a site, and closes it afterwards. */
export async function withSite(mounts, options, work) {
  const site = await startSite(mounts, options);
  return work(site).finally(site.close);
}

/** No count that the browser offers includes wasm memories, and DevTools' search for them can hang. */
function collectWasmMemories() {
  window.wasmMemories = new Set();
  for (const name of ['instantiate', 'instantiateStreaming']) {
    const instantiate = WebAssembly[name];
    WebAssembly[name] = async (source, imports = {}) => {
      const result = await instantiate(source, imports);
      const linked = [(result.instance ?? result).exports, ...Object.values(imports)].flatMap(Object.values);
      for (const value of linked) if (value instanceof WebAssembly.Memory) window.wasmMemories.add(value);
      return result;
    };
  }
}

/** Runs `work` as a new reader: it is given `visit(url)`, which closes the last page and opens another. */
export async function withReader(work) {
  const context = await chromium.launchPersistentContext(tempFolder(), chromiumOptions());
  await context.addInitScript(collectWasmMemories);
  let page;
  async function visit(url) {
    await page?.close();
    page = await context.newPage();
    page.on('pageerror', (error) => console.error(error));
    await page.goto(url);
    return page;
  }
  return work(visit).finally(() => context.close());
}

/** The bytes that a page's own thread holds after a garbage collection: objects, buffers and wasm memories. */
export async function memoryOf(page) {
  const devTools = await page.context().newCDPSession(page);
  await devTools.send('HeapProfiler.collectGarbage');
  const { usedSize, backingStorageSize } = await devTools.send('Runtime.getHeapUsage');
  await devTools.detach();
  const wasm = await page.evaluate(() => [...window.wasmMemories].map((memory) => memory.buffer.byteLength));
  return usedSize + backingStorageSize + sum(wasm);
}
