/** `askbook qdrant`. */
import assert from 'node:assert/strict';
import { after, afterEach, test } from 'node:test';
import { BOOK, forBoth, native, numberedBook } from '../cli/commands.mjs';
import { buildIndex } from '../support/books.mjs';
import { freePort } from '../support/programs.mjs';
import { startQdrant } from './support.mjs';

const qdrant = await startQdrant();
const { env } = qdrant;
after(() => qdrant.stop());
afterEach(() => (qdrant.before = undefined));

const load = (index, name, url = qdrant.url) => [
  'qdrant',
  index,
  '--url',
  url,
  '--collection',
  name,
  '--batch-size',
  '4',
];
const isUpload = ({ method, path }) => method === 'PUT' && path.endsWith('/points');

/** The paths of all that a reader can find under a name. */
async function visible(name) {
  const searches = [{ limit: 100, with_payload: true }];
  const results = await qdrant.call('POST', `/collections/${name}/points/query/batch`, { searches });
  return results?.[0].points.map(({ payload }) => payload.path).sort();
}

forBoth((askbook) => {
  test('readers see the whole old book until they see the whole new one, and the old one is then deleted', async () => {
    const [name, books] = [qdrant.newName(), [numberedBook(10), { ...numberedBook(6), ...BOOK }]];
    const [first, second] = await Promise.all(books.map((book) => buildIndex(book)));
    assert.match((await askbook.run(load(first, name), { env })).stdout, /holds 10 passages: 10 sent/);

    const seen = [];
    qdrant.before = async () => void seen.push(JSON.stringify(await visible(name)));
    assert.match((await askbook.run(load(second, name), { env })).stdout, /9 sent.*Removed 1 earlier build\./);
    assert.deepEqual(
      [...new Set(seen)].map(JSON.parse),
      books.map((book) => Object.keys(book).sort()),
    );
    assert.equal((await qdrant.collections(name)).length, 1);

    const { hits } = await askbook.json(['search', second, 'laser', '--qdrant', qdrant.url, '--collection', name], {
      env,
    });
    assert.deepEqual(
      hits.map(({ path }) => path),
      ['lidar.md'],
    );
    assert.match((await askbook.run(load(second, name), { env })).stdout, /0 sent, 9 already there/);
  });
});

test('a load that breaks off changes nothing for readers, and goes on where it stopped', async () => {
  const [name, index] = [qdrant.newName(), await buildIndex(numberedBook(18))];
  await native.run(load(await buildIndex(BOOK), name), { env });
  let uploads = 0;
  qdrant.before = (request) => (isUpload(request) && ++uploads > 2 ? { status: 503 } : undefined);
  await native.fails(load(index, name), 'qdrant_failed', [/HTTP 503.*again/], { env });
  assert.deepEqual(await visible(name), Object.keys(BOOK).sort());

  uploads = 0;
  qdrant.before = (request) => (isUpload(request) && ++uploads === 1 ? { status: 429 } : undefined);
  assert.match((await native.run(load(index, name), { env })).stdout, /10 sent, 8 already there/);
  assert.equal((await visible(name)).length, 18);
});

test("it leaves alone the collections of others, and those of a book whose name begins with this one's", async () => {
  const [name, index] = [qdrant.newName(), await buildIndex(BOOK)];
  await qdrant.call('PUT', `/collections/${name}-notes`, { vectors: {}, sparse_vectors: { own: {} } });
  await native.fails(load(index, `${name}-notes`), 'qdrant_name_taken', [], { env });
  await native.run(load(index, `${name}-askbook-de`), { env });
  await native.run(load(index, name), { env });
  assert.equal((await qdrant.collections(name)).length, 3);
});

test('each mistake is named, and the key is never shown', async () => {
  const [name, index] = [qdrant.newName(), await buildIndex(BOOK)];
  await native.fails(load(index, '../aliases'), 'invalid_option', [/name may hold only/], { env });
  await native.fails(load(index, name, `http://127.0.0.1:${await freePort()}`), 'qdrant_failed', [/not be reached/], {
    env,
  });
  const search = ['search', index, 'laser', '--qdrant', qdrant.url, '--collection', name];
  await native.fails(search, 'retriever_failed', [/no such collection/], { env });
  const replies = [
    [{ status: 403 }, 'qdrant_unauthorized', /ASKBOOK_QDRANT_KEY/],
    ['<html>A dashboard', 'qdrant_failed', /REST address/],
    [{ status: 400, body: '{"status":{"error":"No use: some-key"}}' }, 'qdrant_failed', /No use: \[key\]/],
  ];
  for (const [reply, code, message] of replies) {
    qdrant.before = () => reply;
    await native.fails(load(index, name), code, [message], { env: { ASKBOOK_QDRANT_KEY: 'some-key' } });
  }
});
