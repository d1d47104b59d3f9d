/** Loading one long conversation from a full store, and searching a store. */
import { atMost, median, printTable, time } from '../lib/report.mjs';
import { ISOLATED, withReader, withSite } from '../lib/site.mjs';
import { TURNS_IN_SESSION, conversationOf, fillStore } from '../lib/stores.mjs';

const SESSIONS = 200;
const VISITS = 15;
const READS_IN_VISIT = 5;
const SESSIONS_SEARCHED = 40;

/** Times the reads of one visit. The first is the widget's, when it restores a conversation. */
async function load([system, ids, expected]) {
  async function askbook() {
    const book = await (await import('/dist/index.js')).openBook({ index: '/askbook/', encoder: 'manual' });
    return async (id) => (await book.sessions.get(id)).turns;
  }
  /** The least that any library could do: no worker, and no check of the records. */
  async function bare() {
    const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await result(indexedDB.open((await indexedDB.databases())[0].name));
    const rows = (range) => result(database.transaction('turns').objectStore('turns').getAll(range));
    return async (id) => (await rows(IDBKeyRange.bound(`${id}/`, `${id}/\uffff`))).map((json) => JSON.parse(json));
  }
  const read = await { askbook, bare }[system]();
  const times = [];
  for (const id of ids) {
    const start = performance.now();
    const turns = await read(id);
    if (turns.length !== expected) throw new Error(`The conversation has ${turns.length} turns.`);
    times.push(performance.now() - start);
  }
  return times;
}

/** Times the search after each letter of `word`. */
async function type([system, word]) {
  async function askbook() {
    const book = await (await import('/dist/index.js')).openBook({ index: '/askbook/', encoder: 'manual' });
    return (search) => book.sessions.list({ search, limit: 20 });
  }
  /** Reads every turn for every letter. */
  async function bare() {
    const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await result(indexedDB.open((await indexedDB.databases())[0].name));
    const rows = () => result(database.transaction('turns').objectStore('turns').getAll());
    return async (search) => (await rows()).filter((json) => JSON.parse(json).question.toLowerCase().includes(search));
  }
  const search = await { askbook, bare }[system]();
  const times = [];
  for (let letters = 1; letters <= word.length; letters++) {
    const start = performance.now();
    if ((await search(word.slice(0, letters))).length === 0) throw new Error(`No conversation has "${word}".`);
    times.push(performance.now() - start);
  }
  return times;
}

/** Each system's times in each visit to a store of `sessions` conversations. `argsOf` gives `measure` its input. */
async function timeVisits(mounts, asked, sessions, measure, argsOf) {
  const visits = { askbook: [], bare: [] };
  await withSite(mounts, { headers: ISOLATED }, (site) =>
    withReader(async (visit) => {
      const ids = await (await visit(`${site.url}/blank`)).evaluate(fillStore, { asked, sessions });
      for (let number = 0; number < VISITS; number++) {
        for (const [system, times] of Object.entries(visits)) {
          times.push(await (await visit(`${site.url}/blank`)).evaluate(measure, [system, ...argsOf(ids)]));
        }
      }
    }),
  );
  return visits;
}

async function searching(mounts, asked) {
  const word = /[a-z]{7,}/.exec(asked.toReversed().join(' '))[0];
  const visits = await timeVisits(mounts, asked, SESSIONS_SEARCHED, type, () => [word]);
  const rows = Object.entries(visits).map(([system, times]) => ({
    System: system,
    'First search of a visit': time(median(times.map(([first]) => first))),
    'Each further letter': time(median(times.flatMap(([, ...later]) => later))),
  }));
  printTable(`Searching ${(TURNS_IN_SESSION * SESSIONS_SEARCHED).toLocaleString('en')} turns`, rows);
}

async function loading(mounts, asked) {
  const nextReads = (unread) => [unread.splice(0, READS_IN_VISIT), TURNS_IN_SESSION];
  const visits = await timeVisits(mounts, asked, SESSIONS, load, nextReads);
  const stored = (TURNS_IN_SESSION * SESSIONS).toLocaleString('en');
  const measure = `Load a ${TURNS_IN_SESSION}-turn conversation from a store of ${stored} turns`;
  const reads = { 'first of a visit': ([first]) => [first], later: ([, ...later]) => later };
  for (const [name, pick] of Object.entries(reads)) {
    const [ours, bare] = Object.values(visits).map((times) => median(times.flatMap(pick)));
    atMost(`${measure}, ${name} (bare IndexedDB: ${time(bare)})`, ours, 50, time);
  }
}

export default async function ({ mounts, questions }) {
  const asked = conversationOf(questions);
  await loading(mounts, asked);
  await searching(mounts, asked);
}
