/* global book, start, failure, events */
/** Loading in three steps, the cache, damaged files and deploys. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { MODEL, buildIndex } from '../support/books.mjs';
import { LIDAR, WINDUP, ask, expect, search, status, test } from './support.mjs';

const ENCODER_FILES = /\/model\/|\/vectors-/;
const MANIFEST = '/askbook/manifest.json';
const flipLastByte = (file) => Buffer.concat([file.subarray(0, -1), Buffer.of(file.at(-1) ^ 1)]);

const cachedPaths = (page) =>
  page.evaluate(async () => {
    const requests = await (await caches.open('askbook-files')).keys();
    return requests.map(({ url }) => new URL(url).pathname).filter((path) => path.endsWith('.bin'));
  });

test('importing loads no wasm, and opening loads no encoder', async ({ page, hybridSite: site }) => {
  await site.visit(page);
  expect(site.requests.filter(({ path }) => /\.wasm|worker|askbook\//.test(path)).length).toBe(0);
  expect(await page.evaluate(() => start())).toEqual({ encoder: 'idle', progress: 0, storage: 'indexeddb' });
  expect(page.workers()).toHaveLength(1);
  expect(site.indexRequests().filter((path) => ENCODER_FILES.test(path))).toEqual([]);
  expect(await page.evaluate(() => book.info)).toMatchObject({ language: 'en', documents: 7 });
});

test('keywords answer while the encoder is held up, and search turns hybrid after it', async ({
  page,
  hybridSite: site,
}) => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  site.route(/\/model\/(?!model-)/, () => held);
  await site.open(page);
  expect((await search(page, LIDAR)).retrieval).toBe('keyword');
  await expect.poll(() => site.indexRequests().filter((path) => path.includes('/model/')).length).toBeGreaterThan(2);

  expect(await ask(page, WINDUP)).toMatchObject({ state: 'completed', retrieval: 'keyword' });
  expect((await status(page)).encoder).toBe('loading');
  release();
  await expect.poll(async () => (await status(page)).encoder).toBe('ready');
  expect((await ask(page, WINDUP)).retrieval).toBe('hybrid');

  const progress = await page.evaluate(() =>
    events.filter(({ type }) => type === 'status').map((e) => e.status.progress),
  );
  expect(progress).toEqual(progress.toSorted((a, b) => a - b));
  expect(progress.filter((share) => share > 0 && share < 1).length).toBeGreaterThan(5);
});

test('Save-Data holds the encoder back until the reader agrees', async ({ page, hybridSite: site }) => {
  await page.addInitScript(() => Object.defineProperty(navigator, 'connection', { value: { saveData: true } }));
  await site.open(page);
  await search(page, LIDAR);
  await page.evaluate(() => book.loadEncoder());
  expect((await status(page)).encoder).toBe('waiting');
  expect(site.indexRequests().filter((path) => ENCODER_FILES.test(path))).toEqual([]);
  await page.evaluate(() => book.loadEncoder({ force: true }));
  expect((await search(page, LIDAR)).retrieval).toBe('hybrid');
});

test('the next visit downloads nothing again, and works with the index out of reach', async ({
  page,
  hybridSite: site,
}) => {
  const visit = async () => {
    await site.open(page);
    await page.evaluate(() => book.loadEncoder());
    return search(page, LIDAR);
  };
  const first = await visit();
  site.requests.length = 0;
  expect(await visit()).toEqual(first);
  expect(site.indexRequests()).toEqual([]);

  site.route(/^\/askbook\//, ({ response }) => void response.destroy());
  expect(await visit()).toEqual(first);
});

test('a damaged copy in either cache is fetched again', async ({ page, site }) => {
  const forAYear = { 'cache-control': 'max-age=31536000, immutable' };
  const served = new Set();
  site.route(/\.bin$/, ({ path, file }) => {
    const body = served.has(path) ? file : flipLastByte(file);
    served.add(path);
    return { headers: forAYear, body };
  });
  await site.open(page);
  const result = await search(page, LIDAR);
  expect(result.hits[0].path).toBe('03-sensors.md');

  await page.evaluate(async () => {
    const cache = await caches.open('askbook-files');
    for (const request of await cache.keys()) await cache.put(request, new Response('ASKB rubbish'));
  });
  await site.open(page);
  expect(await search(page, LIDAR)).toEqual(result);
});

const DAMAGE = {
  index_missing: () => ({ status: 404 }),
  index_unreachable: () => ({ status: 503 }),
  index_is_html: () => '<!DOCTYPE html><html><body>Not found</body></html>',
  index_truncated: ({ file }) => file.subarray(0, file.length >> 1),
  index_corrupt: ({ path, file }) => (path === MANIFEST ? String(file).replace(':', ';') : flipLastByte(file)),
  index_too_new: ({ path, file }) =>
    path === MANIFEST ? JSON.stringify({ ...JSON.parse(file), formatVersion: 99 }) : Buffer.from(file).fill(99, 4, 5),
};

for (const [code, damage] of Object.entries(DAMAGE)) {
  test(`${code} is named for each kind of file, and trying again works`, async ({ page, site }) => {
    await site.visit(page);
    for (const file of [MANIFEST, /catalog-/]) {
      const mend = site.route(file, damage);
      expect(await page.evaluate(() => failure(start()))).toMatchObject({ code, isOurs: true });
      mend();
    }
    await page.evaluate(() => start());
    const mend = site.route(/\.bin$/, damage);
    expect(await page.evaluate((question) => failure(book.search(question)), LIDAR)).toMatchObject({ code });
    const turn = await ask(page, LIDAR);
    expect(turn).toMatchObject({ state: 'failed', error: { code } });
    mend();
    expect(await page.evaluate((id) => book.regenerate(id), turn.id)).toMatchObject({ state: 'completed' });
    await expect.poll(() => page.workers().length).toBe(1);
  });
}

test('a damaged encoder leaves keywords working, says so, and can be retried', async ({ page, hybridSite: site }) => {
  const mend = site.route(/\/model\//, DAMAGE.index_truncated);
  await site.open(page);
  expect(await page.evaluate(() => failure(book.loadEncoder()))).toMatchObject({ code: 'index_truncated' });
  expect(await status(page)).toMatchObject({ encoder: 'failed', encoderProblem: { code: 'index_truncated' } });
  expect(await search(page, LIDAR)).toMatchObject({ retrieval: 'keyword', notice: { code: 'index_truncated' } });
  mend();
  await page.evaluate(() => book.loadEncoder());
  const result = await search(page, LIDAR);
  expect([result.retrieval, result.notice]).toEqual(['hybrid', undefined]);
});

test('a search can be cancelled while it waits for a file', async ({ page, site }) => {
  await site.open(page);
  const mend = site.route(/\.bin$/, () => new Promise(() => undefined));
  const stopped = await page.evaluate(
    (question) => failure(book.search(question, { signal: AbortSignal.timeout(100) })),
    LIDAR,
  );
  expect(stopped.code).toBe('aborted');
  mend();
  expect((await search(page, LIDAR)).covered).toBe(true);
});

const edition = (fuel) => ({
  'engine.md': `# Engine\n\nThe engine of the rover burns ${fuel} in two small cylinders.`,
});

for (const [host, gone] of [
  ['404', undefined],
  ['its HTML shell', DAMAGE.index_is_html()],
]) {
  test(`a tab left open recovers from a deploy on a host that answers ${host} for old files`, async ({
    page,
    site,
  }) => {
    const [before, after] = await Promise.all(['petrol', 'hydrogen'].map((fuel) => buildIndex(edition(fuel))));
    site.mounts['/askbook/'] = before;
    site.route(/\.bin$/, ({ file }) => file ?? gone);
    await site.open(page);
    const [oldCatalog] = await cachedPaths(page);

    site.mounts['/askbook/'] = after;
    expect((await search(page, 'What does the engine burn?')).hits[0].text).toContain('hydrogen');
    const { version } = JSON.parse(readFileSync(join(after, 'manifest.json')));
    expect(await page.evaluate(() => book.info.version)).toBe(version);
    await expect.poll(() => cachedPaths(page)).not.toContain(oldCatalog);
  });
}

test('a deploy keeps the encoder, and the files of another book, in the cache', async ({ page, site }) => {
  const [before, after] = await Promise.all(
    ['petrol', 'hydrogen'].map((fuel) => buildIndex(edition(fuel), { model: MODEL })),
  );
  await site.open(page);
  await search(page, LIDAR);
  const otherBook = await cachedPaths(page);

  site.mounts['/rover/'] = before;
  await site.open(page, { index: '/rover' });
  await page.evaluate(() => book.loadEncoder());
  site.mounts['/rover/'] = after;
  site.requests.length = 0;
  expect((await search(page, 'What does the engine burn?')).hits[0].text).toContain('hydrogen');
  await expect.poll(async () => (await search(page, 'What does the engine burn?')).retrieval).toBe('hybrid');

  const downloaded = site.requests.reduce((sum, { body }) => sum + body.length, 0);
  expect(downloaded).toBeLessThan(2_000_000);
  expect(await cachedPaths(page)).toEqual(expect.arrayContaining(otherBook));
});

test("without the encoder's wasm search goes on with keywords, and it is fetched on the next try", async ({
  page,
  hybridSite: site,
}) => {
  const restore = site.route(/embedder\w*\.wasm$/, { status: 404 });
  await site.open(page);
  expect(await page.evaluate(() => failure(book.loadEncoder()))).toMatchObject({ code: 'wasm_unavailable' });
  expect(await search(page, LIDAR)).toMatchObject({ retrieval: 'keyword', notice: { code: 'wasm_unavailable' } });
  restore();
  await page.evaluate(() => book.loadEncoder());
  expect((await search(page, LIDAR)).retrieval).toBe('hybrid');
});
