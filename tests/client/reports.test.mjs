/** The library's `report` option. */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openBook } from 'askbook';
import { sampleIndex } from '../support/books.mjs';

test('a function takes the reports in order, and may fail', async () => {
  const reports = [];
  let heardAll;
  const done = new Promise((resolve) => (heardAll = resolve));
  function report(given) {
    if (reports.push(given) === 2) heardAll();
    throw new Error('The analytics are down.');
  }
  const book = await openBook({ index: await sampleIndex({ model: 'none' }), userId: 'reader-7', report });
  const secret = await book.ask('What is a lidar?', {
    sessionId: (await book.sessions.create({ temporary: true })).id,
  });
  await book.sessions.rate(secret.id, 'up');

  const selectedText = 'A private note of reader-7 about windup.';
  const turn = await book.ask('What is windup?', {
    selectedText,
    search: { currentPage: 'https://a.example/control?u=reader-7' },
  });
  await book.sessions.rate(turn.id, 'down', { comment: ' Too short ' });
  await done;
  const essence = ({ id, page, mode, rating, comment }) => [id, page, mode, rating, comment];
  assert.deepEqual(reports.map(essence), [
    [turn.id, '/control', 'selected_text', undefined, undefined],
    [turn.id, '/control', 'selected_text', 'down', 'Too short'],
  ]);
  assert.doesNotMatch(JSON.stringify(reports), /reader-7/);
  await assert.rejects(book.sessions.rate(turn.id, 'up', { note: 'x' }), { code: 'invalid_option' });
});

test('shouldReport is asked before each one, and only its consent lets one go', async (t) => {
  t.mock.method(console, 'error', () => {});
  const answers = [() => false, async () => false, () => assert.fail('It may throw.'), async () => true];
  let report;
  const first = new Promise((resolve) => (report = resolve));
  const index = await sampleIndex({ model: 'none' });
  const book = await openBook({ index, report, shouldReport: () => answers.shift()() });
  for (const topic of ['a lidar', 'a gear', 'a motor', 'windup']) await book.ask(`What is ${topic}?`);
  assert.equal((await first).question, 'What is windup?');
});
