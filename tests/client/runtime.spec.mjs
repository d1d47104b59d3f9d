/* global askbook, book, start, failure */
/** Where the wasm runs, and what happens when it cannot. */
import { DIST, sampleIndex } from '../support/books.mjs';
import { serve } from '../support/server.mjs';
import { LIDAR, ask, askAndLeaveOpen, expect, search, sessions, startSite, test } from './support.mjs';

const WASM = '/dist/wasm/client_bg.wasm';

async function underPolicy(policy, run) {
  const site = await startSite(await sampleIndex({ model: 'none' }), {
    headers: { 'content-security-policy': policy },
  });
  await run(site).finally(() => site.close());
}

test("a strict policy is enough, and one without 'wasm-unsafe-eval' is told so", async ({ page }) => {
  await underPolicy("default-src 'self'; script-src 'self' 'wasm-unsafe-eval'", async (site) => {
    await site.open(page);
    expect((await ask(page, LIDAR)).state).toBe('completed');
    expect(page.workers()).toHaveLength(1);
  });
  await underPolicy("default-src 'self'", async (site) => {
    await site.visit(page);
    const error = await page.evaluate(() => failure(start()));
    expect(error).toMatchObject({
      code: 'csp_blocked',
      message: expect.stringMatching(/'wasm-unsafe-eval'.*script-src/),
    });
  });
});

test('the main thread takes over when a policy forbids workers', async ({ page }) => {
  await underPolicy("worker-src 'none'", async (site) => {
    expect((await site.open(page)).storage).toBe('indexeddb');
    const turn = await ask(page, LIDAR);
    await site.open(page);
    expect((await sessions(page, 'get', turn.sessionId)).turns).toEqual([turn]);
  });
});

test("the main thread takes over when the worker's script is missing", async ({ page, site }) => {
  site.route('/dist/client/worker.js', { status: 404 });
  await site.open(page);
  expect((await search(page, LIDAR)).covered).toBe(true);
  expect(site.requests.filter(({ path }) => path === WASM)).toHaveLength(1);
});

test('the package works from another origin', async ({ page, site }) => {
  const cdn = await serve({ '/': DIST }, { headers: { 'access-control-allow-origin': '*' } });
  await site.visit(page);
  const covered = await page.evaluate(
    async ([url, question]) =>
      (await (await (await import(url)).openBook({ index: '/askbook/' })).search(question)).covered,
    [`${cdn.url}/index.js`, LIDAR],
  );
  await cdn.close();
  expect(covered).toBe(true);
});

test('wasm that does not arrive whole is named, and trying again works', async ({ page, site }) => {
  await site.visit(page);
  const html = { headers: { 'content-type': 'text/html' }, body: '<html>' };
  for (const reply of [{ status: 404 }, html, ({ file }) => file.subarray(0, 5000)]) {
    const mend = site.route(WASM, reply);
    expect(await page.evaluate(() => failure(start()))).toMatchObject({ code: 'wasm_unavailable', isOurs: true });
    mend();
  }
  site.route(WASM, ({ file }) => ({ headers: { 'content-type': 'application/octet-stream' }, body: file }));
  await page.evaluate(() => start());
  await expect.poll(() => page.workers().length).toBe(1);
});

test('a web page that the browser has cached in place of the wasm is fetched past', async ({ page, site }) => {
  const headers = { 'content-type': 'text/html', 'cache-control': 'max-age=31536000' };
  const restore = site.route(WASM, { headers, body: '<html>Sign in to the Wi-Fi' });
  await site.visit(page);
  expect(await page.evaluate(() => failure(start()))).toMatchObject({ code: 'wasm_unavailable' });
  restore();
  await site.open(page);
  expect((await search(page, LIDAR)).covered).toBe(true);
});

test('a download of the wasm that stalls ends, and the next try starts anew', async ({ page, site }) => {
  const send = (response, bytes) => response.write(bytes.subarray(0, 5000));
  const restore = site.route(WASM, ({ file }) => ({ body: file, send }));
  await page.clock.install();
  await site.visit(page);
  await page.evaluate(() => void failure(start()).then((error) => (globalThis.outcome = error)));
  const outcome = async () => (await page.clock.fastForward(31_000), page.evaluate(() => globalThis.outcome));
  await expect.poll(outcome).toMatchObject({ code: 'wasm_unavailable', message: /stopped sending/ });
  restore();
  await page.evaluate(() => start());
});

test('preload fetches the wasm that the book then uses', async ({ page, site }) => {
  await site.visit(page);
  await page.evaluate(() => askbook.preload());
  const fetches = () => site.requests.filter(({ path }) => path === WASM).length;
  expect([fetches(), site.indexRequests()]).toEqual([1, []]);
  await page.evaluate(() => start());
  expect(fetches()).toBe(1);
});

test('the caller may supply the wasm as an address or as bytes', async ({ page, site }) => {
  site.mounts['/assets/'] = `${DIST}/wasm`;
  await site.open(page, { wasm: 'assets/client_bg.wasm' });
  await site.visit(page);
  await page.evaluate(async () => start({ wasm: await (await fetch('/assets/client_bg.wasm')).arrayBuffer() }));
  expect((await search(page, LIDAR)).covered).toBe(true);
  expect(site.requests.map(({ path }) => path)).not.toContain(WASM);
});

const DEATHS = {
  throws: () => void setTimeout(() => reportError(new Error('out of memory'))),
  'ends without a word': () => void setTimeout(() => self.close()),
};

for (const [way, die] of Object.entries(DEATHS)) {
  test(`a worker that ${way} rejects what is pending, and the book opens again`, async ({ page, site, llm }) => {
    llm.reply({ pieces: ['So far '], hold: true });
    await site.open(page, llm.options);
    const { sessionId } = await askAndLeaveOpen(page, LIDAR);
    await page.evaluate(() => void (globalThis.outcome = failure(globalThis.answer)));
    await page.workers()[0].evaluate(die);
    expect(await page.evaluate(() => globalThis.outcome)).toMatchObject({ code: 'engine_failed' });
    expect(await page.evaluate(() => failure(book.sessions.list()))).toMatchObject({ code: 'engine_failed' });

    await page.evaluate(() => start());
    await expect.poll(async () => (await sessions(page, 'get', sessionId)).turns[0].incomplete).toBe('interrupted');
  });
}

test('closing stores the running answer and ends the worker', async ({ page, site, llm }) => {
  llm.reply({ pieces: ['So far '], hold: true });
  await site.open(page, llm.options);
  const { sessionId } = await askAndLeaveOpen(page, LIDAR);
  await page.evaluate(() => book.close());
  expect(await page.evaluate(() => failure(book.search('lidar')))).toMatchObject({ code: 'closed' });
  await expect.poll(() => page.workers().length).toBe(0);
  await page.evaluate(() => start());
  expect((await sessions(page, 'get', sessionId)).turns[0]).toMatchObject({
    incomplete: 'stopped',
    text: expect.stringContaining('So far'),
  });
});

test("an application's retriever and model are reached from the worker", async ({ page, site }) => {
  await site.visit(page);
  const turn = await page.evaluate(async () => {
    const index = await askbook.createIndex();
    await index.upsert({ id: 'tea', url: '/tea', content: 'Green tea is brewed at 80 degrees for two minutes.' });
    async function* llm({ messages }) {
      yield messages.at(-1).content.includes('80 degrees') ? 'At 80 degrees' : 'No idea';
      yield ' [1].';
    }
    return (await askbook.openBook({ retriever: index.search, llm })).ask('How is green tea brewed?');
  });
  expect(turn).toMatchObject({ text: 'At 80 degrees [1].', retrieval: 'external', citations: [{ url: '/tea' }] });
  expect(page.workers()).toHaveLength(2);
});
