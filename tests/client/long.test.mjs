/** Answers that are very long, or that never end. */
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { openBook } from '../../dist/index.js';
import { sampleIndex } from '../support/books.mjs';
import { startLlmServer } from '../support/llm-server.mjs';

const LIDAR = 'How does a lidar measure distance?';
const LIMIT = 250_000;
const PIECE = 'It times light, déjà vu [1]. ';

const server = await startLlmServer();
const book = await openBook({ index: await sampleIndex({ model: 'none' }) });
after(() => server.close());

test('an endless reply ends at the limit, with its request closed and its text kept', async () => {
  book.setLlm({ endpoint: server.endpoint });
  server.reply({ pieces: Array(1000).fill(PIECE.repeat(10)), hold: true });
  let streamed;
  const turn = await book.ask(LIDAR, { onText: (_, text) => (streamed = text) });
  assert.deepEqual([turn.state, turn.incomplete, turn.text.length], ['completed', 'length', LIMIT]);
  assert.equal(await server.requests[0].closed, 'aborted');
  assert.ok(streamed === turn.text);
  assert.ok(turn.claims.length > 8000);
  assert.ok(turn.claims.every(({ marker }) => turn.text.slice(marker.start, marker.end) === '[1]'));
});

test('so does an endless function, which is told to stop', async () => {
  let signal;
  book.setLlm(async function* (request) {
    for (signal = request.signal; ;) yield PIECE.repeat(10);
  });
  const turn = await book.ask(LIDAR);
  assert.deepEqual([turn.incomplete, turn.text.length, signal.aborted], ['length', LIMIT, true]);
});

test('a stop gets in between pieces that come with no wait', async () => {
  book.setLlm(async function* () {
    for (;;) yield 'and ';
  });
  const stopper = new AbortController();
  let timer;
  const onText = () => (timer ??= setTimeout(() => stopper.abort()));
  assert.equal((await book.ask(LIDAR, { signal: stopper.signal, onText })).incomplete, 'stopped');
});

test('the text so far starts again when what came first was reasoning', async () => {
  book.setLlm(async function* () {
    yield* ['Let me see. ', '</think>', 'By light.', ' Yes.'];
  });
  const texts = [];
  await book.ask(LIDAR, { onText: (_, text) => texts.push(text) });
  assert.deepEqual(texts, ['Let me see. ', '', 'By light.', 'By light. Yes.']);
});
