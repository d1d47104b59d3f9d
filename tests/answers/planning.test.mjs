/** The plan of a search, from an application's own function. */
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { after, beforeEach, test } from 'node:test';
import { startLlmServer } from '../support/llm-server.mjs';
import { LIDAR, converse, distinct, on, openSample } from './support.mjs';

const VAGUE = 'my gizmo wobbles whenever I flip it around';
const PLAN = { intent: 'book', queries: ['backlash when a joint reverses', 'play between gear teeth'] };

const server = await startLlmServer();
const llm = { endpoint: server.endpoint, model: 'scripted' };
const plain = await openSample();
beforeEach(() => (server.requests.length = 0));
after(() => server.close());

test('further wordings are fused with the question', async () => {
  const { hits, covered } = await plain.search(VAGUE, { queries: PLAN.queries });
  assert.deepEqual([covered, hits[0].section], [true, 'Gears']);
  const both = await plain.search(LIDAR, { queries: ['watchdog timer'] });
  assert.deepEqual(distinct(both.hits.slice(0, 2), 'section').sort(), ['Range sensors', 'Watchdog timers']);
});

test('a plan finds what the question cannot, and is stored with its turn', async () => {
  const book = await openSample({ llm, planner: () => PLAN });
  const turn = await book.ask(VAGUE);
  assert.deepEqual([turn.kind, turn.plan, server.requests.length], ['generated', PLAN, 1]);
  assert.match(server.requests[0].body.messages.at(-1).content, /Backlash is the play/);
  const copy = await openSample();
  await copy.sessions.import(await book.sessions.export());
  assert.deepEqual((await copy.sessions.get(turn.sessionId)).turns, [turn]);
});

test("the bare question's passages come while the plan is still awaited", async () => {
  let release;
  const book = await openSample({ planner: () => new Promise((resolve) => (release = () => resolve(PLAN))) });
  const seen = [];
  const onTurn = ({ plan, references }) => {
    seen.push([Boolean(plan), references[0]?.section]);
    if (references.length > 0) setTimeout(() => release(), 50);
  };
  await book.ask(LIDAR, { onTurn });
  assert.deepEqual(seen.slice(1, 3), [
    [false, 'Range sensors'],
    [true, 'Range sensors'],
  ]);
});

test('a bad plan does not cost the question its best passage', async () => {
  const book = await openSample({
    llm,
    planner: () => ({ queries: ['watchdog timer', 'emergency stop', 'Kalman filter'] }),
  });
  assert.ok(distinct((await book.ask(LIDAR)).references, 'section').includes('Range sensors'));
});

test('a plan may say that the reader means the page, or is just talking', async () => {
  const intents = ['page', 'chat'];
  const book = await openSample({ llm, planner: () => ({ intent: intents.shift() }) });
  const [page, talk] = await converse(book, ['cram me for the exam', 'you rock, buddy'], on('/safety'));
  assert.deepEqual(distinct(page.references, 'sourceName'), ['Safety']);
  assert.deepEqual([talk.kind, talk.references], ['generated', []]);
});

test('a planner is told of the question, the conversation, the page and the outline', async () => {
  const requests = [];
  const book = await openSample({ llm, planner: async (request) => (requests.push(request), PLAN) });
  const [, turn] = await converse(book, [LIDAR, VAGUE], on('/safety'));
  const { question, history, page, outline, signal } = requests[1];
  assert.deepEqual([question, history[0].question, page.title, turn.plan], [VAGUE, LIDAR, 'Safety', PLAN]);
  assert.ok(outline.includes('Kinematics') && signal instanceof AbortSignal);
});

test('a function that throws, talks nonsense or never settles is done without', async () => {
  let abandoned;
  const never = ({ signal }) => ((abandoned = once(signal, 'abort')), new Promise(() => {}));
  for (const planner of [() => Promise.reject(new Error('no')), () => 7, () => ({ queries: 'gears' }), never]) {
    const turn = await (await openSample({ planner })).ask(LIDAR);
    assert.deepEqual([turn.state, turn.plan, turn.citations[0].section], ['completed', undefined, 'Range sensors']);
  }
  await abandoned;
});

test('stopping during the plan stops the turn', async () => {
  const controller = new AbortController();
  const planner = () => (controller.abort(), new Promise(() => {}));
  const turn = await (await openSample({ llm, planner })).ask(LIDAR, { signal: controller.signal });
  assert.deepEqual([turn.error.code, server.requests.length], ['aborted', 0]);
});
