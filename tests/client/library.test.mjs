/** Search, retrievers, remote embeddings, prompts, chunking and the index in memory, in Node. */
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { AskbookError, buildPrompt, chunkDocument, createIndex, openBook } from '../../dist/index.js';
import { MODEL, askbook, buildIndex, sampleIndex, tempFolder } from '../support/books.mjs';
import { startLlmServer } from '../support/llm-server.mjs';

const LIDAR = 'How does a lidar measure distance?';
const DOCUMENTS = [
  { id: 'tea', title: 'Tea', url: '/tea', content: 'Green tea is brewed at 80 degrees.', tags: ['drink'] },
  { id: 'bread', title: 'Bread', content: 'Bread is baked at 220 degrees.', metadata: { level: 'easy' } },
  { id: 'bicycle', title: 'Bicycles', content: 'Pump up the tyres and oil the chain before a long ride.' },
];
const asJsonLines = (documents) => ({ 'book.jsonl': documents.map((document) => JSON.stringify(document)).join('\n') });
const found = ({ hits }) => hits.map(({ documentId }) => documentId);
const ranking = ({ hits }) => hits.map(({ id, score }) => [id, score]);

const index = await sampleIndex({ model: 'none' });
const book = await openBook({ index });
const server = await startLlmServer();
after(() => server.close());

test('search options limit, filter and shorten the hits', async () => {
  const { hits } = await book.search('robot', { topK: 3, maxChunksPerDocument: 1, snippetChars: 40 });
  assert.equal(new Set(hits.map(({ path }) => path)).size, 3);
  assert.ok(hits.every(({ snippet, score }) => [...snippet].length <= 40 && score > 0 && score <= 1));
  const filtered = await book.search('robot', { filter: { paths: ['07-safety.md'] }, topK: undefined });
  assert.deepEqual([...new Set(found(filtered))], ['07-safety.md']);
  await assert.rejects(book.search(LIDAR, { signal: AbortSignal.abort() }), { name: 'AbortError', code: 'aborted' });
  await assert.rejects(book.search(' '), { code: 'invalid_input' });
});

test('a mistyped or out-of-range option is named', async () => {
  const loop = {};
  loop.self = loop;
  const deep = JSON.parse('['.repeat(200) + ']'.repeat(200));
  const cases = [
    [() => openBook(), /options\.index/],
    [() => openBook({ index, llm: 'gpt' }), /options\.llm must be an object, but is a string/],
    [() => openBook({ index, llm: { endpoint: 'https://a.example/v1', provider: 'acme' } }), /provider.*is "acme"/],
    [() => openBook({ index, encoder: 'sk-1234' }), /options\.encoder must be one of .*, but is a string/],
    [() => openBook({ index, encoder: `hf_${'walrus'.repeat(5)}` }), /but is a string/],
    [() => openBook({ index, questionChars: { min: 9, max: 8 } }), /questionChars\.min/],
    [() => openBook({ index, prompt: { citationFormat: 'no placeholder' } }), /citationFormat/],
    [() => openBook({ index, expireAfterDays: 0 }), /expireAfterDays must be a number above 0/],
    [() => book.search(LIDAR, { topk: 3 }), /options\.topk is not an option. The options are topK/],
    [() => book.search(LIDAR, { topK: 0 }), /options\.topK must be a whole number from 1 to 1000, but is 0/],
    [() => book.search(LIDAR, { topK: NaN }), /but is NaN/],
    [() => book.search(LIDAR, { filter: { tags: 'a' } }), /options\.filter\.tags must be a list/],
    [() => book.search(42), /question must be text/],
    [() => book.ask(LIDAR, { temperature: 3 }), /temperature must be a number from 0 to 2/],
    [() => book.sessions.rate('id', 5), /rating must be "up" or "down"/],
    [() => book.sessions.create({ state: loop }), /options\.state must be/],
    [() => book.sessions.create({ state: deep }), /options\.state must be/],
    [() => buildPrompt(LIDAR, [{ id: 'a' }]), /hits\[0\]\.text must be text/],
    [() => chunkDocument({ content: 'a' }), /document\.id/],
    [() => createIndex({ from: new Uint8Array(1), language: 'de' }), /options\.from/],
  ];
  for (const [call, message] of cases) {
    const error = await call().then(
      () => assert.fail(`${call} was accepted`),
      (thrown) => thrown,
    );
    assert.ok(error instanceof AskbookError, String(error));
    assert.match(error.message, message);
    assert.equal(error.code, 'invalid_option');
  }
});

test('a retriever is given the conversation, and its bare hits are completed', async () => {
  const calls = [];
  const retriever = async (question, { topK, history }) => {
    calls.push([question, topK, history]);
    return [
      { id: 'a', text: 'Green tea is brewed at 80 degrees.', score: 17 },
      { id: 'b', text: 'Too many.' },
    ];
  };
  const own = await openBook({ retriever });
  const first = await own.ask('How is tea brewed?', { search: { topK: 1 } });
  await own.ask('Why?', { sessionId: first.sessionId });
  assert.deepEqual(calls, [
    ['How is tea brewed?', 1, []],
    ['Why?', 5, ['How is tea brewed?']],
  ]);
  assert.deepEqual(
    first.references.map(({ chunkId, score }) => [chunkId, score]),
    [['a', 1]],
  );
  assert.deepEqual(
    [first.retrieval, own.info, await own.checkReference(first.references[0])],
    ['external', undefined, 'unknown'],
  );
});

test('a retriever may refuse, fail or be cancelled', async () => {
  const ask = async (retriever, options) => (await openBook({ retriever })).ask(LIDAR, options);
  assert.equal((await ask(async () => [])).kind, 'not_covered');
  assert.equal((await ask(async () => ({ hits: [{ id: 'a', text: 'b' }], covered: false }))).kind, 'not_covered');
  for (const broken of [() => Promise.reject(new Error('offline')), async () => undefined, async () => [{ id: 7 }]]) {
    assert.equal((await ask(broken)).error.code, 'retriever_failed');
  }
  const controller = new AbortController();
  let signal;
  const hang = (_, options) => new Promise(() => ((signal = options.signal), controller.abort()));
  assert.deepEqual([(await ask(hang, { signal: controller.signal })).incomplete, signal.aborted], ['stopped', true]);
});

test('remote embeddings make search hybrid, and their failure leaves keywords and a notice', async () => {
  const args = ['--embeddings-endpoint', server.endpoint, '--embeddings-model', 'scripted'];
  const remote = tempFolder();
  await askbook(['index', tempFolder(asJsonLines(DOCUMENTS)), '--out', remote, ...args]);
  const relay = await startLlmServer({ apiKey: 'reader-key' });
  const own = await openBook({ index: remote, embeddings: { endpoint: relay.endpoint, apiKey: 'reader-key' } });
  await own.loadEncoder();
  const hybrid = await own.search('How is tea brewed?');
  relay.always({ status: 401 }, 'embeddings');
  const turn = await own.ask('How is tea brewed?');
  await relay.close();
  assert.deepEqual([hybrid.retrieval, found(hybrid)[0]], ['hybrid', 'tea']);
  assert.deepEqual([turn.state, turn.retrieval, turn.notice.code], ['completed', 'keyword', 'embeddings_unauthorized']);
});

test('a book in another language is stemmed as the command stems it', async () => {
  const documents = [
    { id: 'haus', content: 'Die alten Häuser der Stadt wurden aus Holz gebaut.' },
    { id: 'zug', content: 'Der Zug fährt jeden Morgen von der Stadt an das Meer.' },
  ];
  const german = await buildIndex(asJsonLines(documents), { args: ['--language', 'de'] });
  const expected = JSON.parse((await askbook(['search', german, 'altes Haus', '--json'])).stdout);
  const memory = await createIndex({ language: 'de' });
  await memory.upsert(documents);
  for (const searched of [await openBook({ index: german }), memory]) {
    const { hits } = await searched.search('altes Haus');
    assert.deepEqual(
      hits.map(({ id }) => id),
      ['haus:0000'],
    );
    assert.ok(Math.abs(hits[0].score - expected.hits[0].score) < 1e-3);
  }
});

test('an index in memory ranks as a fresh one does, whatever its past', async () => {
  const [changed, fresh] = [await createIndex(), await createIndex()];
  assert.deepEqual(await changed.search('tea'), { match: 'none', covered: false, retrieval: 'keyword', hits: [] });
  await changed.upsert([
    { id: 'tea', content: 'Degrees, degrees.' },
    { id: 'old', content: 'Ninety degrees \ud83d.' },
  ]);
  await changed.search('degrees');
  // Not awaited one by one: changes apply in the order in which they are made.
  const results = await Promise.all([
    changed.upsert(DOCUMENTS.toReversed()),
    changed.remove('old'),
    changed.remove('old'),
  ]);
  await fresh.upsert(DOCUMENTS);
  const restored = await createIndex({ from: await changed.serialize() });

  assert.deepEqual(results, [undefined, true, false]);
  const expected = await fresh.search('baked at how many degrees');
  assert.deepEqual(found(expected), ['bread', 'tea']);
  for (const other of [changed, restored]) assert.deepEqual(await other.search('baked at how many degrees'), expected);
  assert.deepEqual(found(await restored.search('degrees', { filter: { tags: ['drink'] } })), ['tea']);
  await assert.rejects(createIndex({ from: (await fresh.serialize()).subarray(0, 40) }), { code: 'index_truncated' });
  await fresh.close();
  await assert.rejects(fresh.search('tea'), { code: 'closed' });
});

test("an index in memory finds meaning with a built index's encoder, and counts true tokens", async () => {
  const built = await buildIndex(asJsonLines(DOCUMENTS), { model: MODEL });
  const memory = await createIndex({ embeddings: { index: built } });
  await memory.upsert(DOCUMENTS);
  const result = await memory.search('cycling maintenance');
  const [indexed] = (await (await openBook({ index: built })).search('tyres')).hits;
  assert.deepEqual(
    [result.retrieval, found(result)[0], result.hits[0].tokenCount],
    ['hybrid', 'bicycle', indexed.tokenCount],
  );
  await assert.rejects(createIndex({ embeddings: { index } }), { code: 'invalid_option' });
});

test('an upsert whose embeddings fail changes nothing', async () => {
  const memory = await createIndex({ embeddings: { endpoint: server.endpoint, model: 'scripted', dimensions: 32 } });
  await memory.upsert(DOCUMENTS);
  const before = await memory.search('green tea');
  server.replyToEmbeddings({ status: 401 });
  await assert.rejects(memory.upsert({ id: 'tea', content: 'Gone.' }), { code: 'embeddings_unauthorized' });
  assert.deepEqual([before.retrieval, ranking(await memory.search('green tea'))], ['hybrid', ranking(before)]);
});

test('buildPrompt numbers the hits that fit', async () => {
  const { hits } = await book.search(LIDAR);
  const { messages, sources } = await buildPrompt(LIDAR, hits, {
    maxChunks: 1,
    citationFormat: '[doc:{chunkId}]',
    history: [{ question: 'What is a robot?', text: 'A machine [3].' }],
  });
  assert.deepEqual(sources, [{ number: 1, chunkId: hits[0].id, marker: `[doc:${hits[0].id}]` }]);
  assert.deepEqual(
    messages.map(({ role }) => role),
    ['system', 'user', 'assistant', 'user'],
  );
  assert.ok(messages[3].content.includes(hits[0].text.split('\n')[0]));
});

test('chunkDocument gives passages that point into their document', async () => {
  const content = `# Robots 🤖\n\n${'A robot senses, plans and acts. '.repeat(20)}\n\n\f\n\n## Arms\n\n${'An arm has joints. '.repeat(9)}`;
  const passages = await chunkDocument({ id: 'r', url: '/r', content }, { maxChars: 300 });
  assert.ok(passages.length > 2);
  for (const { text, start, end } of passages) assert.equal([...content].slice(start, end).join(''), text);
  assert.deepEqual([passages.at(-1).url, passages.at(-1).pages.last], ['/r#arms', 2]);
  await assert.rejects(chunkDocument({ id: 'r', content }, { maxChars: 10, minChars: 20 }), { code: 'invalid_input' });
});
