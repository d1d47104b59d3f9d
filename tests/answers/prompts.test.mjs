/** What a prompt holds for its budget. */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { buildIndex } from '../support/books.mjs';
import { startLlmServer } from '../support/llm-server.mjs';
import { LIDAR, distinct, filler, on, open, openCase, openSample, recordingModel } from './support.mjs';

const KNOTS = 'How is a knot tied?';
const knot = (n) => `## Rope ${n}\n\nKnot ${n} is tied with care. ${filler(n)}\n\n`;
const index = await buildIndex({
  'knots.md': `# Sailing\n\n${Array.from({ length: 40 }, (_, n) => knot(n)).join('')}`,
});
const llm = recordingModel();
const sourcesFor = async (prompt, search) => (await (await open({ index, llm, prompt, search })).ask(KNOTS)).references;

test('one long page may fill the budget, within any limit that was asked for', async () => {
  const references = await sourcesFor({ maxContextChars: 12_000 });
  assert.ok(references.length > 12 && llm.prompt.length < 12_500, `${references.length} in ${llm.prompt.length}`);
  assert.equal((await sourcesFor({ maxContextChars: 50_000, maxChunks: 20 })).length, 20);
  assert.equal((await sourcesFor({ maxContextChars: 12_000 }, { topK: 3 })).length, 3);
  assert.equal((await sourcesFor({ maxContextChars: 12_000 }, { maxChunksPerDocument: 2 })).length, 2);
  assert.equal((await sourcesFor()).length, 5);
});

test('a hit comes with the rest of its short section, in reading order, and each is a stored passage', async () => {
  const section = [filler(1), `A bowline never slips. ${filler(2)}`, filler(3)].join('\n\n');
  const page = `# Sailing\n\n## Loops\n\n${section}\n\n## Other\n\n${[4, 5, 6, 7].map(filler).join('\n\n')}`;
  const built = await buildIndex({ 'a.md': page }, { args: ['--max-chars', '700'] });
  const book = await open({ index: built, llm });
  const { references } = await book.ask('Does a bowline slip?');
  assert.match(llm.prompt, /ipsum 1 [^]*A bowline never[^]*ipsum 3 /);
  assert.doesNotMatch(llm.prompt, /ipsum 7 /);
  assert.match(references[0].fullText, /bowline/);
  for (const reference of references) assert.equal(await book.checkReference(reference), 'unchanged');
});

test('a numbered procedure comes whole and in order', async () => {
  const book = await openCase('steps-missing', { llm });
  for (const question of ['how do I install Kettle?', 'kettle installation steps']) {
    await book.ask(question);
    assert.match(llm.prompt, /locale-gen[^]*add-apt-repository[^]*kettle-full[^]*setup\.sh/, question);
  }
});

test('the middle of a table has its header, and the middle of a listing its fence', async () => {
  const prompt = { maxChunks: 1 };
  await (await openCase('table-header', { llm, prompt })).ask('pump-087');
  assert.match(llm.prompt, /Weight in kg[^]*pump-087/);
  await (await openCase('code-as-prose', { llm, prompt })).ask('anneal glass');
  assert.match(llm.prompt, /```python\n[^`]*def anneal_glass[^`]*```/);
});

test('the book and the open page are named', async () => {
  await (await openSample({ llm, title: 'Small Robots' })).ask(LIDAR, on('/safety'));
  assert.match(llm.prompt, /"Small Robots"[^\n]*"Safety"/);
});

test("a book's filter holds for its pages and its outline too", async () => {
  const book = await openSample({ llm, search: { filter: { tags: ['hardware'] } } });
  for (const question of ['What does the book cover?', 'summarise this page', 'What is a watchdog timer?']) {
    const { references } = await book.ask(question, { ...on('/safety'), force: true });
    assert.ok(!distinct(references, 'sourceName').includes('Safety'), question);
  }
});

test('a prompt that overflows is sent once more, at half its length', async (t) => {
  const server = await startLlmServer();
  t.after(() => server.close());
  const overflow = { status: 400, error: { code: 'context_length_exceeded' } };
  const book = await open({ index, llm: { endpoint: server.endpoint }, prompt: { maxContextChars: 12_000 } });
  server.reply(overflow);
  const turn = await book.ask(KNOTS);
  const [long, short] = server.requests.map(({ body }) => body.messages.at(-1).content);
  assert.equal(turn.state, 'completed');
  assert.ok(short.length > 0.4 * long.length && short.length < 0.55 * long.length, `${short.length} of ${long.length}`);
  assert.equal(turn.references.length, short.match(/<\/source>/g).length);

  server.reply(overflow, overflow);
  assert.deepEqual([(await book.ask(KNOTS)).error.code, server.requests.length], ['llm_context_overflow', 4]);
});
