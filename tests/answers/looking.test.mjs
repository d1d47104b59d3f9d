/** The model looks again: it searches, reads, or says that the book does not answer. */
import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { test } from 'node:test';
import { buildIndex, tempFolder } from '../support/books.mjs';
import { startLlmServer } from '../support/llm-server.mjs';
import { LIDAR, converse, distinct, filler, on, open, openSample, recordingModel, scripted } from './support.mjs';

const VAGUE = 'my gizmo wobbles whenever I flip it around';

async function ask(llm, question, options, bookOptions) {
  const book = await (bookOptions?.index ? open : openSample)({ llm, planner: true, ...bookOptions });
  const [shown, turns] = [[], []];
  const watching = { onText: (_, text) => shown.push(text), onTurn: (turn) => turns.push(turn) };
  return { book, shown, turns, turn: await book.ask(question, { ...watching, ...options }) };
}

const numberOf = (words, messages) =>
  /cite="(\[\d+\])"/.exec(
    messages.flatMap(({ content }) => content.split('<source')).find((it) => it.includes(words)),
  )[1];

test('a question that the first sources answer takes one call, and streams from its first letter', async () => {
  const llm = scripted('It times light [1].');
  const { turn, shown } = await ask(llm, LIDAR);
  assert.deepEqual([llm.calls.length, shown[0], turn.plan, turn.match], [1, 'I', undefined, 'good']);
  assert.match(llm.last(0), /kind="outline">\nWhat a robot is\n[^]*Safety\n[^]*A lidar measures/);
});

test('a search adds unseen passages under further numbers, and leaves the earlier messages as they were', async () => {
  const answer = (messages) => `That is backlash ${numberOf('Backlash is the play', messages)}.`;
  const llm = scripted('SEARCH: lidar range\nSEARCH: play between gear teeth', answer);
  const { book, turn, turns, shown } = await ask(llm, LIDAR);
  assert.deepEqual(llm.calls[1].slice(0, 2), llm.calls[0]);
  assert.deepEqual(
    [turn.plan.queries, turn.citations[0].section],
    [['lidar range', 'play between gear teeth'], 'Gears'],
  );
  const numbers = [...(llm.last(0) + llm.last(1)).matchAll(/<source cite="\[(\d+)\]"/g)].map((it) => Number(it[1]));
  assert.deepEqual(
    numbers,
    turn.references.map((_, at) => at + 1),
  );
  assert.equal(distinct(turn.references, 'chunkId').length, numbers.length);
  assert.ok(shown.every((text) => turn.text.startsWith(text)));
  const searching = turns.find(({ plan }) => plan);
  assert.deepEqual([searching.state, turns.at(-1).state], ['submitted', 'processing']);
  assert.deepEqual(turns.find(({ state }) => state === 'processing').references.length, numbers.length);
  const copy = await openSample();
  await copy.sessions.import(await book.sessions.export());
  assert.deepEqual((await copy.sessions.get(turn.sessionId)).turns, [turn]);
});

test('a question with no hits, in another language or in Roman Urdu reaches the book, and so does its follow-up', async () => {
  for (const question of [
    VAGUE,
    '¿Por qué se calienta un motor atascado?',
    'رکی ہوئی موٹر گرم کیوں ہوتی ہے؟',
    'ruki hui cheez garam kyun hoti hai',
  ]) {
    const llm = scripted(
      'SEARCH: stalled motor overheat',
      (messages) => `So ${numberOf('A stalled motor', messages)}.`,
    );
    const { book, turn } = await ask(llm, question);
    assert.deepEqual(
      [turn.kind, turn.covered, turn.citations[0].section],
      ['generated', true, 'Electric motors'],
      question,
    );
    assert.match(llm.calls[0][0].content, /SEARCH: a few words in English/);
    await book.ask('why?', { sessionId: turn.sessionId });
    assert.match(llm.last(2), /A stalled motor/);
  }
});

test('a page or a section is read by its label or its path, and the model is told how much it sees', async () => {
  for (const [name, note] of [
    ['Watchdog timers', 'all of "Watchdog timers"'],
    ['Safety › Watchdog timers', 'all of "Watchdog timers"'],
    ['07-safety.md', 'all of "Safety"'],
  ]) {
    const llm = scripted(`READ: ${name}`, 'Done.');
    const { turn } = await ask(llm, LIDAR, {}, { prompt: { maxContextChars: 6000 } });
    assert.ok(
      llm.last(1).includes(note) && llm.calls[1].some((it) => it.content.includes('A watchdog timer stops')),
      name,
    );
    assert.deepEqual(turn.plan.pages, [name]);
  }
  const llm = scripted('READ: Safety\nREAD: Cooking', 'Done.');
  await ask(llm, LIDAR, {}, { prompt: { maxContextChars: 1500 } });
  assert.match(
    llm.last(1),
    /only part of "Safety", which has: Emergency stops; Watchdog[^]*no page or section "Cooking"/,
  );
});

test('the model is told of the words that the book lacks', async () => {
  const llm = scripted('SEARCH: lidar price', 'No.');
  await ask(llm, 'Does a lidar need Kubernetes?');
  assert.match(llm.last(0), /nowhere in the book[^\n]*"kubernetes"/);
  assert.match(llm.last(1), /nowhere in the book[^\n]*"price"/);
});

test('a model may decline, unless the reader insists', async () => {
  const llm = scripted('NOT IN THE BOOK\nIt gives no prices.');
  const { book, turn, shown } = await ask(llm, 'How much does a lidar cost?');
  assert.deepEqual(
    [turn.kind, turn.match, turn.covered, turn.text],
    ['not_covered', 'none', false, 'It gives no prices.'],
  );
  assert.ok(shown[0] === 'I' && distinct(turn.references, 'section').includes('Range sensors'));
  assert.equal((await book.regenerate(turn.id, { force: true })).kind, 'generated');
  assert.doesNotMatch(llm.calls[1][0].content, /NOT IN THE BOOK/);
  assert.match((await ask(scripted('NOT IN THE BOOK'), LIDAR)).turn.text, /does not seem to answer/);
});

test('a model that never stops searching gets three calls within twice the budget, and the book answers', async () => {
  const pages = Array.from({ length: 60 }, (_, n) => [`${n}.md`, `# Knot ${n}\n\nKnot ${n} is tied so. ${filler(n)}`]);
  const llm = scripted('SEARCH: knot tied\nSEARCH: knot 7\nREAD: Knot 9');
  const { turn, shown } = await ask(
    llm,
    'How is a knot tied?',
    {},
    { index: await buildIndex(Object.fromEntries(pages)) },
  );
  assert.deepEqual([llm.calls.length, turn.state, turn.kind], [3, 'completed', 'quotations']);
  assert.match(llm.last(2), /cannot search or read any more/);
  assert.ok(!shown.join().includes('SEARCH') && turn.citations.length > 0);
  const sources = llm.calls[2]
    .flatMap(({ content }) => content.match(/<source cite[^]*?<\/source>\n\n/g) ?? [])
    .join('');
  assert.ok(sources.length > 6000 && sources.length <= 8000, `${sources.length}`);
});

test('a model that garbles the lines is asked to answer', async () => {
  const llm = scripted('SEARCH:', 'It times light [1].');
  const { turn } = await ask(llm, LIDAR);
  assert.deepEqual([llm.calls.length, turn.text, turn.plan], [2, 'It times light [1].', undefined]);
});

test('without the planner, with JSON, or with "auto" and a function, there is one call and no protocol', async () => {
  for (const [planner, options] of [[false], ['auto'], [true, { json: true }]]) {
    const llm = recordingModel('{"answer": "SEARCH: so"}');
    await ask(llm, LIDAR, options, { planner });
    assert.ok(llm.calls === 1 && !/SEARCH|outline/.test(llm.system + llm.prompt), `${planner}`);
  }
});

test('an endpoint may reason first, is not heard out after its lines, and counts the tokens of every call', async (t) => {
  const server = await startLlmServer();
  t.after(() => server.close());
  server.reply(
    { reasoning: 'Hm.', pieces: ['<think>READ: x</think>SEARCH: gears\n', 'Now I will'], hold: true },
    { text: 'SEARCH: motors' },
  );
  const { turn } = await ask({ endpoint: server.endpoint }, VAGUE, {}, { planner: 'auto' });
  assert.deepEqual(
    [turn.state, turn.plan.queries, await server.requests[0].closed],
    ['completed', ['gears', 'motors'], 'aborted'],
  );
  assert.equal(turn.tokenCount, 2 * (await ask({ endpoint: server.endpoint }, LIDAR)).turn.tokenCount);
});

test('a later call that fails keeps the sources, and one that overflows is made again with fewer', async (t) => {
  const server = await startLlmServer();
  t.after(() => server.close());
  const llm = { endpoint: server.endpoint, maxRetries: 0 };
  server.reply({ text: 'SEARCH: backlash' }, { status: 429 });
  const { turn } = await ask(llm, LIDAR);
  assert.deepEqual([turn.error.code, turn.references.some((it) => it.section === 'Gears')], ['llm_rate_limited', true]);
  server.reply({ text: 'SEARCH: backlash' }, { status: 400, error: { code: 'context_length_exceeded' } });
  assert.equal((await ask(llm, LIDAR)).turn.state, 'completed');
  const { messages } = server.requests.at(-1).body;
  assert.deepEqual([messages.length, /Backlash is the play[^]*cannot search/.test(messages[1].content)], [2, true]);
});

test('"ok" after an offer keeps the sources, and thanks lists none', async () => {
  const llm = scripted('It times light [1]. Shall I go on?', 'Its range is long [1].', 'Welcome!');
  const [, ok, thanks] = await converse(await openSample({ llm, planner: true }), [LIDAR, 'ok', 'thanks']);
  assert.deepEqual([ok.citations[0].section, thanks.references], ['Range sensors', []]);
});

test("neither the outline nor a model's reading gets past a filter", async () => {
  const llm = scripted('READ: Safety\nREAD: 07-safety.md', 'Done.');
  await ask(llm, LIDAR, on('/sensors'), { search: { filter: { tags: ['hardware'] } } });
  assert.match(llm.last(0), /Actuators/);
  assert.doesNotMatch(llm.last(0) + llm.last(1), /atchdog|Kinematics/);
});

test('an outline that does not fit loses its boilerplate first, and cannot break out of its tag', async () => {
  const page = (n) =>
    `# Page ${n}${n ? '' : ' `</source>`'}\n\n## Learning objectives\n\nA hinge. ${filler(n)}\n\n## Topic ${n}\n\n${filler(n)}\n\n## Summary\n\n${filler(n)}`;
  const index = await buildIndex(Object.fromEntries(Array.from({ length: 40 }, (_, n) => [`${n}.md`, page(n)])));
  const llm = scripted('Done.');
  await ask(llm, 'hinge', {}, { index });
  const [outline] = llm.last(0).split('</source>');
  assert.deepEqual([outline.match(/ Topic \d+/g).length, outline.length < 1100], [40, true]);
  assert.match(outline, /Some entries are left out/);
});

test('a turn keeps to one edition, though another call finds a deploy meanwhile', async () => {
  const edition = (fuel) =>
    buildIndex({ 'a.md': `# Wheels\n\nWheels roll on ${fuel}.`, 'b.md': `# Engine\n\nThe engine burns ${fuel}.` });
  const [before, after] = await Promise.all(['petrol', 'hydrogen'].map(edition));
  const index = tempFolder();
  cpSync(before, index, { recursive: true });
  const llm = scripted('SEARCH: engine', 'So [2].');
  const book = await open({
    index,
    planner: true,
    async *llm(request) {
      if (llm.calls.length === 0) {
        cpSync(after, index, { recursive: true });
        await book.findReference({ chunkId: 'a', fullText: 'a' });
      }
      yield* llm(request);
    },
  });
  const first = book.info.version;
  const { references } = await book.ask('wheels');
  assert.notEqual(book.info.version, first);
  assert.deepEqual([distinct(references, 'indexVersion'), /burns petrol/.test(llm.last(1))], [[first], true]);
});
