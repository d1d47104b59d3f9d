/* global book, start */
/**
 * Measures, in Chromium, how long a conversation takes to load from a large history, and how memory grows over
 * many questions. Run `npm run build`, then `node tests/client/history.bench.mjs [DIST]`.
 */
import { cpus } from 'node:os';
import { chromium } from '@playwright/test';
import { chromiumOptions } from '../../scripts/lib/browsers.mjs';
import { sampleIndex, tempFolder } from '../support/books.mjs';
import { LIDAR, ask, startSite } from './support.mjs';

const SESSIONS = 200;
const TURNS = 50;
const QUESTIONS = 1000;

const percentile = (times, share) => times.toSorted((a, b) => a - b)[Math.floor(times.length * share)];

/** Fills the store with copies of one real turn. */
async function fill(page) {
  await ask(page, LIDAR);
  return page.evaluate(
    async ([sessionCount, turnCount]) => {
      const file = JSON.parse(await book.sessions.export());
      await book.sessions.clear();
      for (let made = 0; made < sessionCount; made++) {
        const id = crypto.randomUUID();
        const copy = (_, at) => ({ ...file.turns[0], id: crypto.randomUUID(), sessionId: id, askedAt: at });
        const records = { sessions: [{ ...file.sessions[0], id }], turns: Array.from({ length: turnCount }, copy) };
        await book.sessions.import(JSON.stringify({ ...file, ...records }));
      }
      return JSON.stringify(file.turns[0]).length;
    },
    [SESSIONS, TURNS],
  );
}

/** Times `sessions.get`, and beside it a bare IndexedDB read of as many rows. No conversation is read twice. */
function timeLoads(page) {
  return page.evaluate(async (turnCount) => {
    const settled = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await settled(indexedDB.open('askbook:["/askbook/",null]'));
    const read = (id) =>
      database
        .transaction('turns')
        .objectStore('turns')
        .getAll(IDBKeyRange.bound(id, `${id}~`));
    const loaders = {
      askbook: async (id) => (await book.sessions.get(id)).turns,
      bare: async (id) => (await settled(read(id))).map((json) => JSON.parse(json)),
    };
    const times = { askbook: [], bare: [] };
    for (const [at, { id }] of (await book.sessions.list({ limit: 100 })).entries()) {
      const [name, started] = [at % 2 ? 'bare' : 'askbook', performance.now()];
      if ((await loaders[name](id)).length !== turnCount) throw new Error('Turns are missing.');
      times[name].push(performance.now() - started);
    }
    return times;
  }, TURNS);
}

/** The engine runs in the page here, so that one heap holds all of it. */
async function measureMemory(page, site) {
  await site.visit(page);
  await page.evaluate(async () => {
    await start({ worker: false, bookId: 'memory', onEvent: undefined, llm: () => 'The book explains this [1].' });
    await book.loadEncoder();
  });
  const devtools = await page.context().newCDPSession(page);
  const rows = [];
  for (let asked = 0; asked < QUESTIONS; asked += 200) {
    const wasm = await page.evaluate(async (first) => {
      let sessionId;
      for (let at = first; at < first + 200; at++) {
        const question = `What about ${book.info.topics[at % book.info.topics.length]}, case ${at}?`;
        ({ sessionId } = await book.ask(question, { force: true, sessionId: at % 10 ? sessionId : undefined }));
      }
      return (await (await import('/dist/wasm/client.js')).default()).memory.buffer.byteLength;
    }, asked);
    await devtools.send('HeapProfiler.collectGarbage');
    const { usedSize } = await devtools.send('Runtime.getHeapUsage');
    rows.push({
      questions: asked + 200,
      'wasm MB': +(wasm / 1e6).toFixed(2),
      'JS heap MB': +(usedSize / 1e6).toFixed(2),
    });
  }
  return rows;
}

const site = await startSite(await sampleIndex());
if (process.argv[2]) site.mounts['/dist/'] = process.argv[2];
const profile = tempFolder();
async function inBrowser(run) {
  const context = await chromium.launchPersistentContext(profile, chromiumOptions());
  const page = await context.newPage();
  await site.open(page, { encoder: 'manual' });
  return run(page).finally(() => context.close());
}

const turnChars = await inBrowser(fill);
const times = await inBrowser(timeLoads);
console.log(`${cpus().length} x ${cpus()[0].model}`);
console.log(`Loading ${TURNS} turns from ${SESSIONS * TURNS}, of ${turnChars} characters each, after a restart (ms):`);
const summary = (list) => ({ first: list[0], median: percentile(list, 0.5), p90: percentile(list, 0.9) });
const rounded = (row) => Object.fromEntries(Object.entries(row).map(([name, ms]) => [name, +ms.toFixed(1)]));
console.table({ askbook: rounded(summary(times.askbook)), 'bare IndexedDB': rounded(summary(times.bare)) });
console.table(await inBrowser((page) => measureMemory(page, site)));
await site.close();
