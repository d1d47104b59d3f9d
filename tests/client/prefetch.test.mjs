/** `book.prefetch`, which downloads what a question will need while it is typed. */
import assert from 'node:assert/strict';
import { json } from 'node:stream/consumers';
import { test } from 'node:test';
import { openBook } from '../../dist/index.js';
import { SAMPLE_BOOK, askbook, sampleIndex, tempFolder } from '../support/books.mjs';
import { serve } from '../support/server.mjs';

const QUESTION = 'How does a lidar measure distance?';

async function open(t, index, options) {
  const site = await serve({ '/askbook/': index });
  const book = await openBook({ index: `${site.url}/askbook/`, ...options });
  t.after(() => book.close().finally(site.close));
  site.requests.length = 0;
  return { book, requested: () => site.requests.splice(0).map(({ path }) => path) };
}

test('the question then downloads nothing more, and the draft is neither stored nor announced', async (t) => {
  const events = [];
  const { book, requested } = await open(t, await sampleIndex({ model: 'none' }), { onEvent: (it) => events.push(it) });
  await book.prefetch(QUESTION);
  assert.ok(requested().some((path) => path.includes('/text-')));
  assert.deepEqual([await book.sessions.list(), events], [[], []]);
  assert.match((await book.ask(QUESTION)).text, /lidar/i);
  assert.deepEqual(
    requested().filter((path) => path.endsWith('.bin')),
    [],
  );
});

test('blank text is no error', async (t) => {
  const { book } = await open(t, await sampleIndex({ model: 'none' }));
  assert.equal(await book.prefetch('  '), undefined);
});

test("a draft reaches no application's retriever", async (t) => {
  const asked = [];
  const retriever = async (question) => (asked.push(question), []);
  const { book } = await open(t, await sampleIndex({ model: 'none' }), { retriever });
  await book.prefetch('a private draft');
  await book.search(QUESTION);
  assert.deepEqual(asked, [QUESTION]);
});

test('a draft reaches no embedding service', async (t) => {
  const [service, embedded] = [await serve({}), []];
  t.after(service.close);
  service.route('/embeddings', async ({ request, response }) => {
    const { input } = await json(request);
    embedded.push(...input);
    const data = input.map((text, index) => ({ index, embedding: [1, text.length] }));
    response.setHeader('content-type', 'application/json').end(JSON.stringify({ data }));
  });
  const args = ['--embeddings-endpoint', service.url, '--public-endpoint', service.url, '--embeddings-model', 'draft'];
  const index = tempFolder();
  await askbook(['index', SAMPLE_BOOK, '--out', index, ...args], { env: { ASKBOOK_CACHE_DIR: tempFolder() } });
  const { book } = await open(t, index);
  await book.loadEncoder();
  embedded.length = 0;
  await book.prefetch('a private draft');
  await book.search(QUESTION);
  assert.deepEqual(embedded, [QUESTION]);
});
