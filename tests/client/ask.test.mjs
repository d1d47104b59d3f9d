/** The ask pipeline, in Node, on the sample book's folder. */
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { after, beforeEach, test } from 'node:test';
import { promisify } from 'node:util';
import { openBook } from '../../dist/index.js';
import { buildIndex, sampleIndex } from '../support/books.mjs';
import { startLlmServer } from '../support/llm-server.mjs';

const LIDAR = 'How does a lidar measure distance?';
const OFF_TOPIC = 'Who painted the ceiling of the Sistine Chapel?';
const SELECTION = 'Gobbledygook flimflam, which no page holds.';

const index = await sampleIndex({ model: 'none' });
const server = await startLlmServer();
const llm = { endpoint: server.endpoint, model: 'scripted', maxRetries: 0 };
const book = await openBook({ index, llm });
const lastPrompt = () => server.requests.at(-1).body.messages;
const storedTurns = async ({ sessionId }) => (await book.sessions.get(sessionId)).turns;
const pick = (object, ...keys) => keys.map((key) => object[key]);

beforeEach(() => (server.requests.length = 0));
after(() => server.close());

test('an answer streams in steps, and keeps a full copy of each source', async () => {
  server.reply({ pieces: ['It times light ', '[1]. Or sound [9].'] });
  const steps = [];
  const turn = await book.ask(LIDAR, {
    onTurn: ({ state, references }) => steps.push(`${state} ${references.length > 0}`),
    onText: (_, text) => steps.push(text),
  });
  assert.deepEqual([...steps.slice(0, 2), steps.at(-1)], ['submitted false', 'processing true', turn.text]);
  assert.match(turn.sessionId, /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/);
  assert.deepEqual(pick(turn, 'state', 'kind', 'model', 'retrieval'), [
    'completed',
    'generated',
    'scripted',
    'keyword',
  ]);

  const [hit] = (await book.search(LIDAR)).hits;
  const [citation, ...others] = turn.citations;
  assert.deepEqual(others, []);
  assert.deepEqual(
    pick(citation, 'chunkId', 'fullText', 'url', 'score', 'start', 'end', 'tokenCount', 'indexVersion'),
    [...pick(hit, 'id', 'text', 'url', 'score', 'start', 'end', 'tokenCount'), book.info.version],
  );
  assert.ok([...citation.snippet].length <= 200);
  assert.deepEqual(await storedTurns(turn), [turn]);
});

test('without a model the answer is cited quotations', async () => {
  const turn = await (await openBook({ index })).ask(LIDAR);
  assert.equal(turn.kind, 'quotations');
  assert.match(turn.text, /^> .*\[1\]/s);
});

test('a question that is not accepted is rejected, and nothing is stored', async () => {
  const fresh = await openBook({ index });
  const cases = [
    [' ', {}, 'question_too_short'],
    ['🤖'.repeat(4001), {}, 'question_too_long'],
    [LIDAR, { selectedText: 'too short' }, 'selection_too_short'],
    [LIDAR, { selectedText: 'x'.repeat(5001) }, 'selection_too_long'],
    [LIDAR, { selectionOnly: true }, 'selection_required'],
    [LIDAR, { sessionId: 'unknown' }, 'session_not_found'],
    [LIDAR, { signal: AbortSignal.abort('early') }, 'aborted'],
  ];
  for (const [question, options, code] of cases) await assert.rejects(fresh.ask(question, options), { code });
  assert.deepEqual(await fresh.sessions.list(), []);
  assert.equal((await fresh.ask('🤖'.repeat(4000))).state, 'completed');
});

test('a question that the book does not cover costs no request, unless the reader insists', async () => {
  const turn = await book.ask(OFF_TOPIC);
  assert.deepEqual(pick(turn, 'kind', 'covered', 'state'), ['not_covered', false, 'completed']);
  assert.equal(server.requests.length, 0);
  assert.deepEqual(
    turn.references.map(({ chunkId }) => chunkId),
    (await book.search(OFF_TOPIC)).hits.map(({ id }) => id),
  );
  const insisted = await book.regenerate(turn.id, { force: true });
  assert.deepEqual(pick(insisted, 'id', 'kind', 'covered'), [turn.id, 'generated', false]);
  assert.deepEqual(await storedTurns(turn), [insisted]);
});

test('a short follow-up is searched and prompted with its conversation', async () => {
  server.reply({ text: 'By timing light [1].' });
  const first = await book.ask(LIDAR);
  const turn = await book.ask('Why?', { sessionId: first.sessionId });
  assert.equal(turn.references[0].sourceId, first.references[0].sourceId);
  const [, question, answer] = lastPrompt();
  assert.deepEqual([question.content, answer.content], [LIDAR, 'By timing light.']);
});

test('a selection is source 1 and is never refused, and the book joins it unless told not to', async () => {
  const selectionSource = { url: '/sensors#lidar', title: 'Sensors' };
  const turn = await book.ask(OFF_TOPIC, { selectedText: SELECTION, selectionSource });
  assert.deepEqual(pick(turn, 'mode', 'kind', 'covered'), ['selected_text', 'generated', true]);
  assert.deepEqual(pick(turn.references[0], 'number', 'kind', 'fullText', 'url'), [
    1,
    'selection',
    SELECTION,
    '/sensors#lidar',
  ]);
  assert.equal(await book.checkReference(turn.references[0]), 'unknown');

  assert.ok((await book.ask(LIDAR, { selectedText: SELECTION })).references.length > 1);
  const alone = await book.ask(LIDAR, { selectedText: SELECTION, selectionSource, selectionOnly: true });
  const again = await book.regenerate(alone.id);
  assert.deepEqual([alone.references.length, again.references], [1, alone.references]);
});

test('a selection without a place is found in the book', async () => {
  const [hit] = (await book.search(LIDAR)).hits;
  const selectedText = hit.text.split('\n').find((line) => line.length > 80);
  const [source] = (await book.ask('Explain this', { selectedText })).references;
  assert.equal(source.sourceId, hit.documentId);
  assert.equal(source.url.split('#')[0], hit.url.split('#')[0]);
});

test('with retrieval off there are no sources, and with citations off none is cited', async () => {
  const chat = await book.ask(OFF_TOPIC, { retrieval: false });
  assert.deepEqual(pick(chat, 'state', 'retrieval', 'references', 'citations', 'claims'), [
    'completed',
    'none',
    [],
    [],
    [],
  ]);
  assert.deepEqual(await storedTurns(chat), [chat]);
  const uncited = await book.ask(LIDAR, { citations: false });
  assert.deepEqual([uncited.claims, uncited.citations], [[], uncited.references]);
  assert.notEqual(uncited.citations.length, 0);
  assert.equal((await (await openBook({ index })).ask(LIDAR, { retrieval: false })).error.code, 'llm_required');
});

test('stopping, for whatever reason, keeps what was written', async () => {
  server.reply({ pieces: ['It times '], hold: true });
  const controller = new AbortController();
  const turn = await book.ask(LIDAR, { signal: controller.signal, onText: () => controller.abort('a string') });
  assert.deepEqual(
    [turn.text.trim(), turn.state, turn.incomplete, turn.error.code],
    ['It times', 'failed', 'stopped', 'aborted'],
  );
  assert.deepEqual(await storedTurns(turn), [turn]);
});

test('when the model fails the passages remain, and a retry takes the place of the failure', async () => {
  server.reply({ status: 401 });
  const failed = await book.ask(LIDAR);
  assert.deepEqual([failed.state, failed.error.code], ['failed', 'llm_unauthorized']);
  assert.notEqual(failed.references.length, 0);
  const retried = await book.regenerate(failed.id);
  assert.deepEqual(pick(retried, 'state', 'error', 'askedAt'), ['completed', undefined, failed.askedAt]);
  assert.deepEqual(await storedTurns(failed), [retried]);
});

test('a regeneration that fails or is stopped leaves the earlier answer, even while it streams', async () => {
  const { id } = await book.ask(LIDAR);
  await book.sessions.rate(id, 'up');
  server.reply({
    pieces: ['A much longer start than the whole of the earlier answer '],
    streamError: { message: 'down' },
  });
  const { error, ...kept } = await book.regenerate(id);
  assert.deepEqual([error.code, kept.rating, await storedTurns(kept)], ['llm_stream_error', 'up', [kept]]);

  server.reply({ pieces: ['Another '], hold: true });
  const controller = new AbortController();
  let running;
  await new Promise((onText) => (running = book.regenerate(id, { signal: controller.signal, onText })));
  await assert.rejects(book.regenerate(id), { code: 'turn_busy' });
  assert.deepEqual(await storedTurns(kept), [kept]);
  controller.abort();
  assert.deepEqual([(await running).error.code, await storedTurns(kept)], ['aborted', [kept]]);
});

test('a regenerated turn does not see the turns after it', async () => {
  const first = await book.ask(LIDAR);
  await book.ask('What is integral windup?', { sessionId: first.sessionId });
  await book.regenerate(first.id);
  assert.deepEqual(lastPrompt(), server.requests[0].body.messages);
});

test("a callback that throws is the application's own trouble", async (t) => {
  const logged = t.mock.method(console, 'error', () => undefined);
  const fail = () => assert.fail('from the application');
  const turn = await (await openBook({ index, llm, onEvent: fail })).ask(LIDAR, { onText: fail, onTurn: fail });
  assert.equal(turn.state, 'completed');
  assert.ok(logged.mock.callCount() >= 3);
});

test('events report searches, answers and ratings, and no key reaches them or an export', async () => {
  const events = [];
  const own = await openBook({ index, llm: { ...llm, apiKey: 'the-secret' }, onEvent: (event) => events.push(event) });
  await own.search(LIDAR);
  await own.sessions.rate((await own.ask(LIDAR)).id, 'down');
  const types = events.map(({ type }) => type).filter((type) => type !== 'history');
  assert.deepEqual([types, events.at(-1).turn.rating], [['search', 'answer', 'rating'], 'down']);
  assert.doesNotMatch(JSON.stringify(events) + (await own.sessions.export()), /the-secret/);
});

test('export then import is lossless, and Markdown holds the passages', async () => {
  const session = await book.sessions.create({ title: 'Mine', metadata: { share: 0.1 + 0.2, é: [null] }, state: null });
  server.reply({ text: '{"metres":1e-7,"confidence":0.9}' });
  const turn = await book.ask(LIDAR, { sessionId: session.id, json: true });
  assert.deepEqual(pick(turn, 'structured', 'confidence'), [{ metres: 1e-7, confidence: 0.9 }, 0.9]);
  const copy = await openBook({ index });
  await copy.sessions.import(await book.sessions.export());
  assert.equal(await copy.sessions.export(), await book.sessions.export());
  assert.deepEqual(pick(await copy.sessions.get(session.id), 'metadata', 'state', 'turns'), [
    session.metadata,
    null,
    [turn],
  ]);
  assert.ok(
    (await copy.sessions.export({ format: 'markdown', sessionId: session.id })).includes(turn.references[0].fullText),
  );
  for (const bad of ['', '{"format":"askbook-history","version":1}', `{"a":${'['.repeat(1e5)}${']'.repeat(1e5)}}`]) {
    await assert.rejects(copy.sessions.import(bad), { code: 'import_invalid' });
  }
});

test('a link that would run a script is dropped, whoever supplies it', async () => {
  const url = ' Java\nScript:alert(1)';
  const text = 'A lidar measures distance with light.';
  const fromBook = await openBook({
    index: await buildIndex({ 'a.jsonl': JSON.stringify({ id: 'a', url, content: text }) }),
  });
  const fromRetriever = await openBook({ retriever: async () => [{ id: 'a', url, text }] });
  for (const source of [fromBook, fromRetriever]) {
    const turn = await source.ask(LIDAR, { selectedText: SELECTION, selectionSource: { url } });
    assert.deepEqual(
      [...turn.references, ...(await source.search(LIDAR)).hits].map((it) => it.url),
      ['', '', ''],
    );
  }
});

test('a script that never closes its book ends by itself', async () => {
  const script = `
    import { openBook } from '${new URL('../../dist/index.js', import.meta.url)}';
    const book = await openBook({ index: '.', llm: () => 'Light [1].' });
    await book.loadEncoder();
    const turn = await book.ask('${LIDAR}');
    console.log(turn.retrieval, book.status.storage, process.getActiveResourcesInfo().includes('Timeout'));`;
  const run = promisify(execFile)(process.execPath, ['--input-type=module', '-e', script], {
    cwd: await sampleIndex(),
  });
  assert.deepEqual(await run, { stdout: 'hybrid memory false\n', stderr: '' });
});
