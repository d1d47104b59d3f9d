/** `book.planRewrite` and `book.rewritePart`, and the questions that start a rewrite. */
import assert from 'node:assert/strict';
import { after, beforeEach, test } from 'node:test';
import { buildIndex } from '../support/books.mjs';
import { startLlmServer } from '../support/llm-server.mjs';
import { filler, on, open, scripted as scriptedModel } from './support.mjs';

const CODE = '```python\n# Turns.\nratio = teeth[1] / teeth[0]\n```';
const section = (name) => `## ${name}\n\n${filler(name).trim()}\n\n${filler(`${name} again`).trim()}`;
const GEARS = `# Gears\n\nSEARCH: see [1].\n\n${CODE}\n\nCHOICE: so\n\n$$\nr = 2\n$$\n\n${section('Teeth')}`;
const [RATIO, WEAR] = ['Ratio', 'Wear'].map(section);
const indexOf = (...sections) =>
  buildIndex({ '1-gears.md': sections.join('\n\n'), '2-belts.md': '# Belts\n\nA belt slips under load.' });
const index = await indexOf(GEARS, RATIO, WEAR);
const URDU = { language: 'Urdu' };

const server = await startLlmServer();
const scripted = { endpoint: server.endpoint, model: 'scripted', maxRetries: 0 };
beforeEach(() => (server.requests.length = 0));
after(() => server.close());

/** A book whose model "translates" by writing Lorem in capitals. `prompts` has all that it was sent. */
async function openCopying(options) {
  const prompts = [];
  const llm = ({ messages }) => {
    prompts.push(messages.map(({ content }) => content).join('\n'));
    const part = /<source kind="part">\n([^]*)\n<\/source>/.exec(messages.at(-1).content);
    return part ? translated(part[1]) : 'So it is [1].';
  };
  return { book: await open({ index, llm, ...options }), prompts };
}

const translated = (text) => text.replaceAll('Lorem', 'LOREM');
const states = ({ parts }) => parts.map((it) => `${it.heading} ${it.done ? 'done' : it.changed ? 'changed' : 'to do'}`);

async function writeAll(book, options) {
  const turns = [];
  for (const at of (await book.planRewrite('Gears', options)).parts.keys()) {
    turns.push(await book.rewritePart('Gears', at, options));
  }
  return turns;
}

test('a plan holds all of the page, and needs no model', async () => {
  const book = await open({ index, reader: { language: 'ur-PK' } });
  const { parts, key, version, ...plan } = await book.planRewrite('/gears');
  assert.deepEqual(plan, {
    page: '1-gears.md',
    title: 'Gears',
    url: '/gears',
    language: 'Urdu',
    languageTag: 'ur',
    direction: 'rtl',
    changed: false,
    next: { page: '2-belts.md', title: 'Belts', url: '/belts' },
  });
  assert.deepEqual(
    parts.map(({ heading, url, markdown }) => [heading, url, markdown]),
    [
      ['Gears', '/gears', GEARS],
      ['Ratio', '/gears#ratio', RATIO],
      ['Wear', '/gears#wear', WEAR],
    ],
  );
  const same = await book.planRewrite('chapter 1', { language: 'اردو' });
  assert.deepEqual([same.key, same.version], [key, version]);
  assert.deepEqual(states(await book.planRewrite('/gears#wear')), ['Wear to do']);
  assert.deepEqual(await book.sessions.list(), []);
  await assert.rejects(book.rewritePart('Gears', 0), { code: 'llm_required' });
});

test('what cannot be rewritten is refused with its cause, and nothing is stored', async () => {
  const { book } = await openCopying();
  await assert.rejects(book.planRewrite('Gears'), { code: 'language_required' });
  await assert.rejects(book.planRewrite('Cooking', URDU), { code: 'page_not_found' });
  await assert.rejects(book.planRewrite('Gears', { lang: 'ur' }), { code: 'invalid_option' });
  await assert.rejects(book.planRewrite('Gears', { adapt: 3 }), { code: 'invalid_option' });
  await assert.rejects(book.rewritePart('Gears', -1, URDU), { code: 'invalid_option' });
  await assert.rejects(book.rewritePart('Gears', 3, URDU), { code: 'part_not_found' });
  await assert.rejects(book.rewritePart('Gears', 0, { ...URDU, sessionId: 'none' }), { code: 'session_not_found' });
  await assert.rejects(book.rewritePart('Gears', 0, { ...URDU, signal: AbortSignal.abort() }), { code: 'aborted' });
  assert.deepEqual(await book.sessions.list(), []);
});

test('each part takes one call, keeps its code, and is reread with none', async () => {
  const reports = [];
  const { book, prompts } = await openCopying({ report: (report) => reports.push(report) });
  const turns = await Promise.all([0, 1, 2].map((at) => book.rewritePart('Gears', at, URDU)));
  assert.deepEqual(
    turns.map(({ text }) => text),
    [GEARS, RATIO, WEAR].map(translated),
  );
  assert.ok(prompts.length === 3 && prompts.every((prompt) => !prompt.includes('teeth[1]')));
  const { rewrite, references, claims, sessionId } = turns[1];
  assert.deepEqual([rewrite.index, rewrite.count, rewrite.url, claims], [1, 3, '/gears#ratio', []]);
  assert.ok(references.length > 0 && references.every(({ fullText }) => RATIO.includes(fullText)));

  const [session, ...others] = await book.sessions.list();
  assert.deepEqual([session.title, session.rewrites, others], ['Urdu: Gears', [rewrite.key], []]);
  assert.equal(await (await book.sessions.rate(turns[0].id, 'down')).reported, false);
  assert.deepEqual([reports, await book.sessions.summary()], [[], { mostCited: [], uncovered: [] }]);

  await book.ask('Does a belt slip?', { sessionId });
  assert.ok(!prompts.at(-1).includes('LOREM'));
  assert.equal((await book.regenerate(turns[1].id)).text, turns[1].text);
  assert.match(prompts.at(-1), /kind="earlier">\n[^<]*LOREM ipsum Teeth again/);

  book.setLlm(undefined);
  assert.deepEqual(await book.rewritePart('Gears', 2, { language: 'ur' }), turns[2]);
  assert.deepEqual(states(await book.planRewrite('Belts', URDU)), ['Belts to do']);
  assert.ok((await book.planRewrite('Gears', { language: 'Hindi' })).parts.every(({ turn }) => !turn));
});

test('a part streams with its code in place, and one that was stopped is replaced', async () => {
  const book = await open({ index, llm: scripted });
  const controller = new AbortController();
  server.reply({ pieces: ['# گیئر\n\n@', '@1@', '@\n\nپھر'], hold: true });
  let busy;
  const onText = (_, text) => {
    if (!text.endsWith('پھر')) return;
    busy = book.rewritePart('Gears', 0, URDU).catch(({ code }) => (controller.abort(), code));
  };
  const stopped = await book.rewritePart('Gears', 0, { ...URDU, signal: controller.signal, onText });
  assert.deepEqual(
    [stopped.text, stopped.incomplete, await busy],
    [`# گیئر\n\n${CODE}\n\nپھر`, 'stopped', 'turn_busy'],
  );

  server.reply({ pieces: ['Let me think', '\n</think>', '# گیئر\n\n@@1@@'] });
  let shown;
  const turn = await book.rewritePart('Gears', 0, { ...URDU, onText: (_, text) => (shown = text) });
  assert.deepEqual([turn.id, turn.state, shown], [stopped.id, 'completed', turn.text]);
  assert.equal(turn.text, `# گیئر\n\n${CODE}\n\n$$\nr = 2\n$$`);
  assert.equal((await book.sessions.get(turn.sessionId)).turns.length, 1);
});

test('a reply that is cut short or has no words fails, and the first is tried again in pieces', async () => {
  const book = await open({ index, llm: scripted });
  server.reply({ text: 'Half of it', finish: 'length' }, { text: 'One.' }, { text: 'Two.' });
  const cut = await book.rewritePart('Gears', 1, URDU);
  assert.deepEqual([cut.state, cut.incomplete, cut.error.code], ['failed', 'length', 'llm_output_limit']);
  assert.equal((await book.planRewrite('Gears', URDU)).parts[1].done, false);
  const whole = await book.rewritePart('Gears', 1, URDU);
  assert.deepEqual([whole.state, whole.text, server.requests.length], ['completed', 'One.\n\nTwo.', 3]);

  server.reply({ text: '@@1@@' });
  assert.equal((await book.rewritePart('Gears', 0, URDU)).error.code, 'llm_empty_answer');
});

test('after the page has changed, only what changed is written, and the export reads as the page', async () => {
  const { book } = await openCopying();
  await writeAll(book, URDU);
  const file = await book.sessions.export();
  async function changedTo(...sections) {
    const later = await openCopying({ index: await indexOf(...sections) });
    await later.book.sessions.import(file);
    return { ...later, plan: await later.book.planRewrite('Gears', URDU) };
  }

  const moved = await changedTo(GEARS, WEAR, RATIO);
  assert.deepEqual([moved.plan.changed, states(moved.plan)], [true, ['Gears done', 'Wear done', 'Ratio done']]);

  const sections = [GEARS, '## Oil\n\nLorem, a drop.', WEAR, RATIO.replace('ipsum', 'edited')];
  const edited = await changedTo(...sections);
  assert.deepEqual(states(edited.plan), ['Gears done', 'Oil to do', 'Wear done', 'Ratio changed']);
  const turns = await writeAll(edited.book, URDU);
  assert.deepEqual([edited.prompts.length, turns[3].id], [2, edited.plan.parts[3].turn.id]);
  assert.equal((await edited.book.planRewrite('Gears', URDU)).changed, false);

  const markdown = await edited.book.sessions.export({ format: 'markdown' });
  assert.match(markdown, /^# Urdu: Gears\n[^]*translated into Urdu by a model/);
  assert.deepEqual(markdown.match(/^## .*|(?<=Original:\* ).*/gm), [
    '## Teeth',
    '[Gears](</gears>)',
    ...['Oil', 'Wear', 'Ratio'].flatMap((name) => [`## ${name}`, `[${name}](</gears#${name.toLowerCase()}>)`]),
  ]);
});

test('an adaptation depends on the background, which is never stored', async () => {
  const { book, prompts } = await openCopying({ reader: { background: 'I am a midwife.' } });
  const { rewrite } = await book.rewritePart('Gears', 0, { adapt: true });
  assert.match(prompts[0], /background: "I am a midwife."/);
  assert.ok(!(await book.sessions.export()).includes('midwife'));

  const reader = { background: 'I am a pilot.' };
  const isDone = async (options) => (await book.planRewrite('Gears', options)).parts[0].done;
  assert.deepEqual(
    [
      await isDone({ adapt: true }),
      await isDone({ adapt: true, reader }),
      await isDone({ adapt: 'for a child' }),
      await isDone({ adapt: true, reader, language: rewrite.language, key: rewrite.key }),
    ],
    [true, false, false, true],
  );
});

test('a temporary session keeps its parts to itself', async () => {
  const { book } = await openCopying();
  const { id: sessionId } = await book.sessions.create({ temporary: true });
  await book.rewritePart('Gears', 0, { ...URDU, sessionId });
  assert.equal((await book.planRewrite('Gears', { ...URDU, sessionId })).parts[0].done, true);
  assert.deepEqual([(await book.planRewrite('Gears', URDU)).parts[0].done, await book.sessions.list()], [false, []]);
});

test('a typed request is the first part, and is paid for once', async () => {
  const reports = [];
  const { book, prompts } = await openCopying({ report: (report) => reports.push(report) });
  const turn = await book.ask('Translate this chapter into Urdu', on('/gears'));
  assert.deepEqual([turn.text, turn.rewrite.asked, turn.rewrite.count], [translated(GEARS), true, 3]);
  assert.equal((await writeAll(book, URDU)).at(-1).sessionId, turn.sessionId);
  const again = await book.ask('translate chapter 1 to urdu', on('/belts'));
  assert.deepEqual([again.text, again.state, prompts.length, reports], [turn.text, 'completed', 3, []]);

  const adapted = await book.ask('adapt the Belts page for a beginner');
  assert.deepEqual([adapted.rewrite.title, adapted.rewrite.adapt], ['Belts', 'for a beginner']);
  assert.equal((await book.ask('Translate this page', on('/gears'))).error.code, 'language_required');
  assert.equal((await book.ask('Translate this page into Urdu', on('/shop'))).stockReply, 'unknown_page');
  for (const [question, options] of [
    ['Translate this into Urdu', { selectedText: 'A belt slips under load.' }],
    ['How do I translate a page?'],
    ['Translate the last line of the page into Urdu'],
  ]) {
    assert.equal((await book.ask(question, { ...on('/gears'), ...options })).rewrite, undefined, question);
  }
});

test('a model knows such a request in any words, and may name another page', async () => {
  const llm = scriptedModel('TRANSLATE: Spanish\nREAD: Belts', '# Correas\n\nUna correa patina.');
  const book = await open({ index, llm, planner: true });
  const { text, rewrite } = await book.ask('Quiero leer el capítulo de las correas en español', on('1-gears.md'));
  assert.deepEqual([text, rewrite.title, rewrite.languageTag], ['# Correas\n\nUna correa patina.', 'Belts', 'es']);
  assert.match(llm.last(1), /A belt slips under load/);
});
