/* global book, start, failure, events */
/** Conversations in real IndexedDB. */
import { readFileSync } from 'node:fs';
import { chromium } from '@playwright/test';
import { chromiumOptions } from '../../scripts/lib/browsers.mjs';
import { buildIndex, tempFolder } from '../support/books.mjs';
import { LIDAR, WINDUP, ask, askAndLeaveOpen, expect, sessions, status, test } from './support.mjs';

const DATABASE = 'askbook:["/askbook/",null]';
const fixture = (path) => readFileSync(new URL(`../fixtures/${path}`, import.meta.url), 'utf8');
const turnsOf = async (page, sessionId) => (await sessions(page, 'get', sessionId)).turns;

/** Writes `[key, value]` rows behind the client's back, making the database if need be. */
function writeRows(page, { name = DATABASE, version, stores }) {
  return page.evaluate(
    (database) =>
      new Promise((resolve, reject) => {
        const request = indexedDB.open(database.name, database.version);
        const names = Object.keys(database.stores);
        request.onupgradeneeded = () => names.forEach((store) => request.result.createObjectStore(store));
        request.onerror = () => reject(request.error);
        request.onsuccess = () => {
          const transaction = request.result.transaction(names, 'readwrite');
          for (const store of names) {
            for (const [key, value] of database.stores[store]) transaction.objectStore(store).put(value, key);
          }
          transaction.oncomplete = () => resolve(request.result.close());
        };
      }),
    { name, version, stores },
  );
}

test('an answer and its passages outlast the browser', async ({ site, llm }) => {
  const profile = tempFolder();
  const inBrowser = async (run) => {
    const context = await chromium.launchPersistentContext(profile, chromiumOptions());
    const page = await context.newPage();
    await site.open(page, llm.options);
    return run(page).finally(() => context.close());
  };
  const turn = await inBrowser((page) => ask(page, LIDAR));
  expect(turn.citations[0]).toMatchObject({ number: 1, cited: true, fullText: expect.stringMatching(/lidar/i) });
  expect(await inBrowser((page) => turnsOf(page, turn.sessionId))).toEqual([turn]);
});

test('the question is stored before the model answers, and a reload keeps the partial text', async ({
  page,
  site,
  llm,
}) => {
  llm.reply({ silent: true }, { pieces: ['It times a pulse [1]. ', 'Then it '], hold: true });
  await site.open(page, llm.options);
  await page.evaluate((question) => void book.ask(question), WINDUP);
  await expect.poll(() => llm.requests.length).toBe(1);
  const [{ id }] = await sessions(page, 'list');
  await askAndLeaveOpen(page, LIDAR, { sessionId: id });
  await expect.poll(async () => (await turnsOf(page, id))[1].text).toContain('Then it');

  await site.open(page, llm.options);
  const interrupted = { state: 'failed', incomplete: 'interrupted', error: { code: 'interrupted' } };
  await expect
    .poll(() => turnsOf(page, id))
    .toMatchObject([
      { ...interrupted, question: WINDUP, text: '' },
      { ...interrupted, text: expect.stringContaining('It times a pulse [1]. Then it'), citations: [{ number: 1 }] },
    ]);
  const retried = await page.evaluate((turnId) => book.regenerate(turnId), (await turnsOf(page, id))[1].id);
  expect([retried.state, retried.incomplete]).toEqual(['completed', undefined]);
});

test("two tabs write to one session at once and see each other's turns", async ({ context, site }) => {
  const pages = [await context.newPage(), await context.newPage()];
  await Promise.all(pages.map((page) => site.open(page)));
  const { id: sessionId } = await sessions(pages[0], 'create');
  const asked = await Promise.all([
    ...pages.flatMap((page) => [LIDAR, WINDUP, LIDAR].map((question) => ask(page, question, { sessionId }))),
    sessions(pages[1], 'rename', sessionId, 'Shared'),
  ]);
  for (const page of pages) {
    const conversation = await sessions(page, 'get', sessionId);
    expect(conversation).toMatchObject({ title: 'Shared', queryCount: 6 });
    expect(conversation.turns).toEqual(asked.slice(0, 6).toSorted((a, b) => a.askedAt - b.askedAt));
    await expect.poll(() => page.evaluate(() => events)).toContainEqual({ type: 'history', sessionId, otherTab: true });
  }
});

test('a stream that is live in another tab is not taken for interrupted, until that tab closes', async ({
  context,
  page,
  site,
  llm,
}) => {
  llm.reply({ pieces: ['So far '], hold: true });
  const other = await context.newPage();
  await site.open(other, llm.options);
  const { id, sessionId } = await askAndLeaveOpen(other, LIDAR);
  await site.open(page, llm.options);
  await expect
    .poll(() => turnsOf(page, sessionId))
    .toMatchObject([{ state: 'processing', text: expect.stringContaining('So far') }]);
  expect(await page.evaluate((turnId) => failure(book.regenerate(turnId)), id)).toMatchObject({ code: 'turn_busy' });

  await page.evaluate(() => (events.length = 0));
  await other.close();
  await expect.poll(() => page.evaluate(() => events)).toContainEqual({ type: 'history', sessionId, otherTab: true });
  await expect.poll(() => turnsOf(page, sessionId)).toMatchObject([{ incomplete: 'interrupted' }]);
});

test('users and books on one origin stay apart', async ({ page, site }) => {
  site.mounts['/other/'] = site.mounts['/askbook/'];
  await site.open(page, { userId: 'a' });
  const turn = await ask(page, LIDAR);
  for (const options of [{ userId: 'b' }, {}, { userId: 'a', index: '/other/' }, { userId: 'a', bookId: 'v2' }]) {
    await page.evaluate((given) => start(given), options);
    expect([await sessions(page, 'list'), await sessions(page, 'get', turn.sessionId)]).toEqual([[], undefined]);
    const continued = await page.evaluate(({ sessionId }) => failure(book.ask('And then?', { sessionId })), turn);
    expect(continued.code).toBe('session_not_found');
    await sessions(page, 'clear');
  }
  await page.evaluate((index) => start({ userId: 'a', index }), `${site.url}/askbook/manifest.json?v=2`);
  expect(await sessions(page, 'list')).toMatchObject([{ id: turn.sessionId, userId: 'a' }]);
});

test('a full quota moves the chat to memory and says so', async ({ context, page, site }) => {
  await site.visit(page);
  const devtools = await context.newCDPSession(page);
  await devtools.send('Storage.overrideQuotaForOrigin', { origin: site.url, quotaSize: 300_000 });
  await page.evaluate(() => start());
  const first = await ask(page, LIDAR);
  const { sessionId } = first;
  await page.evaluate((id) => {
    const state = Array.from({ length: 200_000 }, () => Math.random());
    return book.sessions.update(id, { state });
  }, sessionId);
  const second = await ask(page, WINDUP, { sessionId });

  expect(await status(page)).toMatchObject({ storage: 'memory', storageProblem: { code: 'storage_full' } });
  expect(await page.evaluate(async (id) => (await book.sessions.get(id)).turns, sessionId)).toEqual([first, second]);
  await sessions(page, 'update', sessionId, { state: 'small' });
  // Chromium now and then keeps a write that went over the quota, and the disk then stays full until there is room.
  await devtools.send('Storage.overrideQuotaForOrigin', { origin: site.url, quotaSize: 30_000_000 });
  const third = await ask(page, LIDAR, { sessionId });
  expect(await status(page)).toEqual({ encoder: 'none', progress: 0, storage: 'indexeddb' });
  await site.open(page);
  expect(await turnsOf(page, sessionId)).toEqual([first, second, third]);
});

test('a frame that may store nothing works from memory and says so', async ({ page, site }) => {
  // Without `allow-same-origin`, IndexedDB, Cache Storage, locks and workers all refuse.
  site.route(/./, ({ file }) => file && { headers: { 'access-control-allow-origin': '*' }, body: file });
  site.route('/framed.js', {
    headers: { 'access-control-allow-origin': '*' },
    body: "import { openBook } from '/dist/index.js'; window.opening = openBook({ index: '/askbook/' });",
  });
  site.route('/framed', {
    headers: { 'content-security-policy': 'sandbox allow-scripts' },
    body: '<script type="module" src="/framed.js"></script>',
  });
  await page.goto(`${site.url}/framed`);
  await page.evaluate(async () => void (globalThis.book = await globalThis.opening));

  expect(await status(page)).toMatchObject({ storage: 'memory', storageProblem: { code: 'storage_unavailable' } });
  const turn = await ask(page, LIDAR);
  expect(await turnsOf(page, turn.sessionId)).toEqual([turn]);
});

test('a database from a later release is left alone', async ({ page, site }) => {
  await site.open(page);
  const { sessionId } = await ask(page, LIDAR);
  await writeRows(page, { version: 2, stores: { later: [] } });
  const turn = await ask(page, WINDUP, { sessionId });
  expect(await status(page)).toMatchObject({ storage: 'memory', storageProblem: { code: 'storage_too_new' } });
  expect(await turnsOf(page, sessionId)).toEqual([turn]);
});

test('corrupt records hide no others', async ({ page, site }) => {
  await site.open(page);
  const first = await ask(page, LIDAR);
  const { sessionId } = first;
  const second = await ask(page, WINDUP, { sessionId });
  const stores = {
    sessions: [
      [`${sessionId}/`, { not: 'text' }],
      ['stray', 'hello world'],
      [7, null],
    ],
    turns: [[`${sessionId}/${first.id}/`, 'hello world']],
  };
  await writeRows(page, { stores });
  expect(await sessions(page, 'list')).toMatchObject([{ id: sessionId }]);
  expect(await sessions(page, 'get', sessionId)).toMatchObject({ turns: [second], damagedTurns: 1 });
  expect(JSON.parse(await sessions(page, 'export')).turns).toHaveLength(1);
});

test('a database of schema 1 still opens, and can be continued', async ({ page, site }) => {
  await site.visit(page);
  await writeRows(page, JSON.parse(fixture('history-database-v1/database.json')));
  await page.evaluate(() => start({ userId: 'reader-1' }));
  expect(JSON.parse(await sessions(page, 'export'))).toEqual(JSON.parse(fixture('history-export-v1/history.json')));
  const [{ id: sessionId, queryCount }] = await sessions(page, 'list');
  await ask(page, WINDUP, { sessionId });
  expect(await turnsOf(page, sessionId)).toHaveLength(queryCount + 1);
});

test('sessions expire when the book is opened', async ({ page, site }) => {
  await site.open(page);
  const old = JSON.parse(fixture('history-export-v1/history.json'));
  for (const session of old.sessions) session.lastActivityAt = 1000;
  await sessions(page, 'import', JSON.stringify({ ...old, turns: [] }));
  const { sessionId } = await ask(page, LIDAR);
  await site.open(page, { expireAfterDays: 30 });
  expect(JSON.parse(await sessions(page, 'export')).sessions).toMatchObject([{ id: sessionId }]);
});

test('after a re-index, references keep their text and say what became of it', async ({ page, site }) => {
  const pages = {
    'wheels.md': '# Wheels\n\nThe rover has six aluminium wheels.',
    'battery.md': '# Battery\n\nThe battery of the rover holds forty watt hours.',
    'camera.md': '# Camera\n\nThe camera of the rover sits on a mast.',
  };
  site.mounts['/askbook/'] = await buildIndex(pages);
  await site.open(page);
  const turn = await ask(page, 'rover wheels battery camera', { force: true });
  site.mounts['/askbook/'] = await buildIndex({
    'wheels.md': pages['wheels.md'],
    'battery.md': pages['battery.md'].replace('forty', 'sixty'),
  });

  const check = ({ references }) =>
    Promise.all(references.map(async (reference) => `${reference.sourceName} ${await book.checkReference(reference)}`));
  const expected = ['Battery changed', 'Camera gone', 'Wheels unchanged'];
  expect((await page.evaluate(check, turn)).sort()).toEqual(expected);
  await site.open(page);
  expect(await turnsOf(page, turn.sessionId)).toEqual([turn]);
  expect((await page.evaluate(check, turn)).sort()).toEqual(expected);
});

test('with historyOnly, the chats of an index open without it', async ({ page, site }) => {
  await site.open(page);
  const turn = await ask(page, LIDAR);
  site.requests.length = 0;
  await site.open(page, { historyOnly: true });
  expect((await sessions(page, 'get', turn.sessionId)).turns).toEqual([turn]);
  expect((await ask(page, LIDAR)).error).toMatchObject({ code: 'retriever_failed', message: /historyOnly/ });
  expect(site.indexRequests()).toEqual([]);
});
