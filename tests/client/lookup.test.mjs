/** `book.lookup`, which serves a search box. */
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { openBook } from '../../dist/index.js';
import { buildIndex, sampleIndex } from '../support/books.mjs';

const events = [];
const book = await openBook({ index: await sampleIndex(), onEvent: (event) => events.push(event.type) });
after(() => book.close());

test('its hits are those of a search, and it needs no encoder and stores nothing', async () => {
  const { hits, trails, marks, retrieval } = await book.lookup('integral wi', { topK: 3 });
  assert.deepEqual([hits[0].url, hits.length <= 3, retrieval], ['/control#integral-windup', true, 'keyword']);
  assert.deepEqual(trails[0].slice(-1), ['Integral windup']);
  assert.ok(marks.includes('integral') && marks.includes('windup'));
  assert.deepEqual([book.status.encoder, await book.sessions.list(), events], ['idle', [], []]);

  const other = await openBook({ index: await sampleIndex(), encoder: 'manual' });
  const [found] = (await other.search('integral windup')).hits;
  assert.deepEqual(Object.keys(hits[0]), Object.keys(found));
  await other.close();
});

test('only the last word is unfinished, and only until a space follows it', async () => {
  const count = async (text) => (await book.lookup(text)).hits.length;
  assert.ok((await count('gyr')) > 0);
  assert.deepEqual([await count('gyr '), await count(''), await count('  '), await count('?!')], [0, 0, 0, 0]);
  assert.ok((await count('k'.repeat(100_000))) === 0 && (await count('a')) > 0);
});

test('a slip in an unfinished word is mended, and reported', async () => {
  const { hits, corrections } = await book.lookup('kniemat');
  assert.match(hits[0].title, /Kinematics/);
  assert.deepEqual(corrections, [{ typed: 'kniemat', searched: 'kinemat' }]);
});

test('it gives the text to ask, the words that it ignored, and whether there is more', async () => {
  const { completed, ignored, more } = await book.lookup('integral wi', { topK: 1 });
  assert.deepEqual([completed, ignored, more], ['integral windup', [], true]);
  const partly = await book.lookup('Zebra windup', { topK: 100 });
  assert.deepEqual([partly.completed, partly.ignored, partly.more], [undefined, ['Zebra'], false]);
});

test('it keeps to a filter, and refuses what a search refuses', async () => {
  const { hits } = await book.lookup('kine', { filter: { paths: ['05-control.mdx'] } });
  assert.deepEqual(
    hits.filter(({ path }) => path !== '05-control.mdx'),
    [],
  );
  await assert.rejects(book.lookup('a', { topK: 0 }), { code: 'invalid_option' });
  await assert.rejects(book.lookup(7), { code: 'invalid_option' });
  await assert.rejects(book.lookup('a', { signal: AbortSignal.abort() }), { code: 'aborted' });
});

test('titles are found from their first letters in any script, with or without accents', async () => {
  const titles = ['Pâte feuilletée', 'روبوٹ کے جوڑ', '机器人的关节', 'प्रकाश संवेदक', 'Датчики скорости'];
  const files = Object.fromEntries(titles.map((title, at) => [`${at}.md`, `# ${title}\n\nSome plain text.`]));
  const mixed = await openBook({ index: await buildIndex(files) });
  for (const [at, typed] of ['pate feu', 'روبو', '机', 'प्रका', 'ДАТЧ'].entries()) {
    assert.equal((await mixed.lookup(typed)).hits[0]?.title, titles[at]);
  }
  await mixed.close();
});

test('names and codes are finished too', async () => {
  const names = ['robot.initialize()', 'robot.stop() at the initial robot', 'E0382', 'E0499'];
  const files = Object.fromEntries(names.map((name, at) => [`${at}.md`, `# Page\n\nSee \`${name}\` here.`]));
  const api = await openBook({ index: await buildIndex(files) });
  const first = async (text) => (await api.lookup(text)).hits[0]?.path;
  assert.deepEqual([await first('robot.ini'), await first('e04')], ['0.md', '3.md']);
  await api.close();
});

test('with no index, it goes through the retriever', async () => {
  const own = await openBook({ retriever: async (text) => [{ id: 'a', text, title: 'Page', section: 'Part' }] });
  const { hits, trails } = await own.lookup('tea');
  assert.deepEqual([hits[0].text, trails], ['tea', [['Page', 'Part']]]);
  await own.close();
});

test('grouped, it also gives rows of plain text under their pages', async () => {
  assert.equal((await book.lookup('integral wi')).groups, undefined);
  const [{ trail, rows }] = (await book.lookup('integral wi', { grouped: true })).groups;
  assert.match(trail.pieces.join(''), /Control/i);
  assert.deepEqual(rows[0].name.pieces.slice(-4), ['Integral', ' ', 'windup', '']);
  const { url, passage, target } = rows[0].destination;
  assert.equal(url, '/control#integral-windup');
  assert.match([...passage].slice(target.start, target.end).join(''), /^integral$/i);
});
