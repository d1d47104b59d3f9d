/** Values that are easily lost or refused on their way between JavaScript and the engine. */
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { createIndex, openBook } from '../../dist/index.js';
import { startLlmServer } from '../support/llm-server.mjs';

const QUESTION = 'How is green tea brewed?';
const TEA = { id: 'tea', text: 'Green tea is brewed at 80 degrees.' };
const retriever = async () => [TEA];

const server = await startLlmServer();
after(() => server.close());

test('numbers of any size come back as JavaScript would read them', async () => {
  const book = await openBook({ retriever, llm: () => '{"grains":12345678901234567890,"debt":-9007199254740993}' });
  const state = { huge: 2 ** 63, tiny: 5e-324, whole: 1e21, nested: [{ safe: Number.MAX_SAFE_INTEGER }] };
  const { id } = await book.sessions.create({ state, metadata: state });
  const turn = await book.ask(QUESTION, { sessionId: id, json: { schema: { maximum: 2 ** 60 } } });
  assert.deepEqual(
    [turn.structured, turn.options],
    [JSON.parse(turn.text), { json: { schema: { maximum: 2 ** 60 } } }],
  );

  // Written again by JavaScript, the export has these numbers as long runs of digits.
  const copy = await openBook({ retriever });
  await copy.sessions.import(JSON.stringify(JSON.parse(await book.sessions.export())));
  const conversation = await copy.sessions.get(id);
  assert.deepEqual([conversation.state, conversation.metadata, conversation.turns], [state, state, [turn]]);
});

test('a stream that is cut in the middle of an emoji loses only the emoji', async () => {
  const book = await openBook({ retriever, llm: { endpoint: server.endpoint, maxRetries: 0 } });
  server.reply({ pieces: ['Hot \ud83c', '\udf75 water [1].'] });
  const { state, text } = await book.ask(QUESTION);
  assert.deepEqual([state, text], ['completed', 'Hot \ufffd\ufffd water [1].']);
});

test('data may be a proxy or an instance, and may hold other things that could not be sent', async () => {
  class Page {
    id = 'tea';
    render = () => {};
    self = this;
    get content() {
      return TEA.text;
    }
  }
  const index = await createIndex(new Proxy({ chunking: new Proxy({ minChars: 0 }, {}) }, {}));
  await index.upsert(new Page());
  assert.equal((await index.search(QUESTION)).hits[0].text, TEA.text);
});

test('a turn remembers exactly the options that were given, and a retriever gets them', async () => {
  let given;
  const book = await openBook({ retriever: async (_, options) => ((given = options), [TEA]) });
  const search = { filter: { tags: ['drink'] }, currentPage: '/tea' };
  const turn = await book.ask(QUESTION, { search, citations: false, force: null, seed: 1 });
  assert.deepEqual(turn.options, { search, citations: false });
  assert.deepEqual(given, { ...search, topK: 5, history: [], signal: given.signal });
  assert.equal('options' in (await book.ask(QUESTION)), false);
});

test('only null clears a rating, and a bad model is refused as soon as it is set', async () => {
  const book = await openBook({ retriever });
  const { id, sessionId } = await book.ask(QUESTION);
  const rating = async () => (await book.sessions.get(sessionId)).turns[0].rating;
  await book.sessions.rate(id, 'up');
  await assert.rejects(book.sessions.rate(id), { code: 'invalid_option' });
  assert.equal(await rating(), 'up');
  await book.sessions.rate(id, null);
  assert.equal(await rating(), undefined);
  assert.throws(() => book.setLlm({ endpoint: '/v1', maxRetries: 11 }), { message: /llm\.maxRetries .* 0 to 10/ });
});
