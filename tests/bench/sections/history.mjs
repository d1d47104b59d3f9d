/** Loading one long conversation from a full store. */
import { atMost, median, time } from '../lib/report.mjs';
import { ISOLATED, withReader, withSite } from '../lib/site.mjs';

const TURNS_IN_SESSION = 50;
const SESSIONS = 200;

/** Holds one real conversation, then imports copies of it under new ids. */
async function fillStore([questions, sessions]) {
  const book = await (await import('/dist/index.js')).openBook({ index: '/askbook/', encoder: 'manual' });
  const { id } = await book.sessions.create();
  for (const question of questions) await book.ask(question, { sessionId: id, force: true });
  const file = JSON.parse(await book.sessions.export());
  const ids = [id];
  while (ids.length < sessions) {
    const sessionId = crypto.randomUUID();
    const turns = file.turns.map((turn) => ({ ...turn, id: crypto.randomUUID(), sessionId }));
    await book.sessions.import(JSON.stringify({ ...file, sessions: [{ ...file.sessions[0], id: sessionId }], turns }));
    ids.push(sessionId);
  }
  return ids;
}

/** Times the reads of one visit. The first is the widget's, when it restores a conversation. */
async function load([ids, expected]) {
  const book = await (await import('/dist/index.js')).openBook({ index: '/askbook/', encoder: 'manual' });
  const times = [];
  for (const id of ids) {
    const start = performance.now();
    const { turns } = await book.sessions.get(id);
    if (turns.length !== expected) throw new Error(`The conversation has ${turns.length} turns.`);
    times.push(performance.now() - start);
  }
  return times;
}

export default async function ({ mounts, questions }) {
  const text = (_, number) => questions[number % questions.length].question.slice(0, 500);
  const asked = Array.from({ length: TURNS_IN_SESSION }, text);
  const times = [];
  await withSite(mounts, { headers: ISOLATED }, (site) =>
    withReader(async (visit) => {
      const ids = await (await visit(`${site.url}/blank`)).evaluate(fillStore, [asked, SESSIONS]);
      for (let first = 10; first < SESSIONS; first += 30) {
        const page = await visit(`${site.url}/blank`);
        times.push(await page.evaluate(load, [ids.slice(first, first + 4), TURNS_IN_SESSION]));
      }
    }),
  );
  const stored = (TURNS_IN_SESSION * SESSIONS).toLocaleString('en');
  const measure = `Load a ${TURNS_IN_SESSION}-turn conversation from a store of ${stored} turns`;
  atMost(`${measure}, first of a visit`, median(times.map(([first]) => first)), 50, time);
  atMost(`${measure}, later`, median(times.flatMap(([, ...later]) => later)), 50, time);
}
