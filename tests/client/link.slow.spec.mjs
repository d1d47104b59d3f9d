/* global book, start */
/** Whether the encoder is downloaded on a slow or metered link, and that it gives way to a question. */
import { gzipSync } from 'node:zlib';
import { slowLink } from '../bench/lib/slow-link.mjs';
import { LIDAR, WINDUP, ask, expect, search, status, test } from './support.mjs';

const encoderRequests = (site) => site.indexRequests().filter((path) => /\/model\/|\/vectors-/.test(path));
const connect = (page, value) =>
  page.addInitScript((value) => Object.defineProperty(navigator, 'connection', { value }), value);

for (const connection of [{ effectiveType: '3g' }, { effectiveType: '4g', type: 'cellular' }]) {
  test(`with plans, ${JSON.stringify(connection)} gets no encoder unless it is asked for or cached`, async ({
    page,
    hybridSite: site,
    llm,
  }) => {
    await connect(page, connection);
    await site.open(page, { ...llm.options, planner: true });
    expect(await ask(page, LIDAR)).toMatchObject({ state: 'completed', retrieval: 'keyword' });
    expect((await status(page)).encoder).toBe('waiting');
    expect(encoderRequests(site)).toEqual([]);

    await page.evaluate(() => book.loadEncoder({ force: true }));
    expect((await site.open(page, { ...llm.options, planner: true })).encoder).toBe('idle');
  });
}

test('without plans, or where the author says always, the link does not matter', async ({
  page,
  hybridSite: site,
  llm,
}) => {
  await connect(page, { effectiveType: '2g' });
  expect((await site.open(page, llm.options)).encoder).toBe('idle');
  expect((await site.open(page, { planner: true })).encoder).toBe('idle');
  await site.open(page, { ...llm.options, planner: true, encoder: 'always' });
  await search(page, LIDAR);
  await expect.poll(async () => (await status(page)).encoder).toBe('ready');
});

test('a browser that says nothing of its link is judged by how the code came', async ({
  page,
  hybridSite: site,
  llm,
}) => {
  const options = { ...llm.options, planner: true };
  await connect(page, undefined);
  const send = slowLink({ megabits: 2, roundTripMs: 50 });
  site.route(/client_bg\.wasm$/, ({ file, request }) =>
    request.headers['if-none-match']
      ? { status: 304 }
      : { body: gzipSync(file), headers: { etag: '"1"', 'content-encoding': 'gzip' }, send },
  );
  expect((await site.open(page, options)).encoder).toBe('waiting');
  // The code is now cached, and shows nothing.
  expect((await site.open(page, options)).encoder).toBe('waiting');

  site.route(/client_bg\.wasm$/, ({ file }) => file);
  expect((await site.open(page, options)).encoder).toBe('idle');
});

test('no file of the encoder starts until a question has its passages', async ({ page, hybridSite: site }) => {
  await site.visit(page);
  await page.evaluate(async (question) => {
    await start();
    await Promise.all([book.ask(question), book.loadEncoder()]);
  }, WINDUP);
  const paths = site.indexRequests();
  expect(paths.indexOf(encoderRequests(site)[0])).toBeGreaterThan(paths.findLastIndex((path) => /texts/.test(path)));
});
