/* global book, failure, events */
/** A book whose vectors are stored in pieces. */
import { readdirSync } from 'node:fs';
import { askbook } from '../support/books.mjs';
import { startWideEmbeddings } from '../support/wide-index.mjs';
import { expect, search, startSite, test } from './support.mjs';

const PAGES = 2200;
const pages = (count) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [`${at}.md`, `# Gears\n\nThis is about part${at}.\n`]));
const isVectors = (path) => path.includes('vectors-');

test('pieces load with progress, are fetched once each, and go with their deploy', async ({ page }) => {
  test.slow();
  const service = await startWideEmbeddings(8192);
  const index = await service.index(pages(PAGES));
  const site = await startSite(index);
  const stored = () => readdirSync(index).filter(isVectors).sort();
  const fetched = () => site.indexRequests().filter(isVectors);
  const cached = async () => {
    const urls = await page.evaluate(async () =>
      (await (await caches.open('askbook-files')).keys()).map((it) => it.url),
    );
    return urls.filter(isVectors).map((url) => url.split('/').at(-1));
  };
  try {
    const [first, second, ...others] = stored().map((name) => `/askbook/${name}`);
    expect([typeof second, others]).toEqual(['string', []]);
    await askbook(['inspect', index]);

    const mend = site.route(second, ({ file }) => file.subarray(0, -1));
    await site.open(page);
    expect(await page.evaluate(() => failure(book.loadEncoder()))).toMatchObject({ code: 'index_truncated' });
    mend();
    site.requests.length = 0;
    await site.open(page);
    await page.evaluate(() => book.loadEncoder());
    expect(fetched()).toEqual([second]);
    expect(await cached()).toEqual([first, second].map((path) => path.split('/').at(-1)));
    const progress = await page.evaluate(() => events.flatMap(({ status }) => status?.progress ?? []));
    expect(progress).toEqual(progress.toSorted((a, b) => a - b));
    expect(progress.some((share) => share > 0.55 && share < 1)).toBe(true);
    for (const at of [0, 999]) {
      const { retrieval, hits } = await search(page, `part${at}`);
      expect([retrieval, hits[0].path]).toEqual(['hybrid', `${at}.md`]);
    }

    await service.index(pages(3), index);
    expect(stored()).toHaveLength(1);
    await site.open(page);
    await page.evaluate(() => book.loadEncoder());
    await expect.poll(cached).toEqual(stored());
  } finally {
    await Promise.all([site.close(), service.close()]);
  }
});
