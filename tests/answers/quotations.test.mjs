/** Answers without a model end on whole thoughts. */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { buildIndex, sampleIndex } from '../support/books.mjs';
import { LIDAR, converse, filler, on, open, openCase, openSample } from './support.mjs';

const CASES = {
  'steps-missing': {
    questions: ['how do I install Kettle?', 'installing kettle', 'What are the steps to install Kettle?'],
    holds: /locale-gen[^]*add-apt-repository[^]*kettle-full[^]*setup\.sh/,
  },
  'solution-cut-off': {
    questions: ['kettle: command not found', 'why is the kettle command not found?'],
    holds: /Solution[^]*```bash\n(> )?source \/opt\/brew\/setup\.sh/,
  },
  'formula-dropped': {
    questions: ['What is the cooling equation?', 'formula for cooling', 'give me the equation of cooling tea'],
    holds: /T\(t\) = T_a/,
  },
  'code-title-no-code': {
    questions: ['show me an example timer script', 'code to boil on a timer please', 'timer script example'],
    holds: /```python[^]*def boil_at/,
  },
  'code-as-prose': {
    questions: ['how do I anneal glass', 'annealing glass'],
    holds: /```python[^]*def anneal_glass\(kiln\):\n/,
  },
  'table-header': {
    questions: ['What does pump-087 weigh?', 'price of pump-087'],
    holds: /Weight in kg[^]*pump-087 \| 97/,
  },
};

for (const [name, { questions, holds }] of Object.entries(CASES)) {
  test(name, async () => {
    const book = await openCase(name);
    for (const question of questions) assert.match((await book.ask(question)).text, holds, question);
  });
}

test('a lead-in comes with its list', async () => {
  const page = '# Packing\n\nA dry bag for a canoe trip must hold these:\n\n- matches\n- socks\n- a map\n';
  const book = await open({ index: await buildIndex({ 'packing.md': page }) });
  assert.match((await book.ask('What must a dry bag hold?')).text, /matches[^]*socks[^]*a map/);
});

test('a lead-in that ends one passage is quoted once, with the list that starts the next', async () => {
  const items = ['matches', 'socks', 'maps'].map((item, n) => `- Plenty of ${item}. ${filler(n).slice(0, 150)}`);
  const page = `# Packing\n\n${filler(9)}A dry bag must hold these:\n\n${items.join('\n')}\n`;
  const book = await open({ index: await buildIndex({ 'a.md': page }, { args: ['--max-chars', '700'] }) });
  const { text, citations } = await book.ask('What must a dry bag hold?');
  assert.match(text, /must hold these[^]*matches/);
  assert.deepEqual([text.match(/must hold these/g).length, citations.length], [1, 2]);
});

test('asking for a formula or for code gets one', async () => {
  const book = await openSample();
  for (const question of ['PID formula', 'What is the equation of a PID controller?'])
    assert.match((await book.ask(question)).text, /u\(t\) = K_p/, question);
  for (const question of ['show me PID code', 'Give an example of a PID controller'])
    assert.match((await book.ask(question)).text, /class PidController/, question);
});

test('asking for more goes on, and says when there is no more', async () => {
  const book = await openSample();
  for (const more of ['Tell me more!', 'go on', 'anything else?']) {
    const turns = await converse(book, ['What is an incremental encoder?', ...Array(12).fill(more)]);
    const quoted = turns.filter((turn) => !turn.stockReply);
    const lines = quoted.flatMap(({ text }) => text.replace(/ ?\[\d+\]/g, '').match(/[^>.\n]{40,}/g) ?? []);
    assert.ok(quoted.length > 1, more);
    assert.deepEqual(lines, [...new Set(lines)], more);
    assert.equal(turns.at(-1).stockReply, 'nothing_more', more);
  }
});

test('a selected formula is answered from the text around it', async () => {
  const selectedText = '$u(t) = K_p\\, e(t) + K_i \\int_0^t e(s)\\,ds + K_d \\frac{de}{dt}$';
  const book = await openSample();
  for (const question of ['Explain this', 'what does it mean?']) {
    const turn = await book.ask(question, { selectedText, selectionSource: { url: '/control' } });
    assert.match(turn.text, /adds three terms|proportional term pushes/, question);
  }
});

test('on keywords alone, one stray word is no answer', async () => {
  const pages = {
    'style.md': '# Style\n\nCapitalized names are for types, and the compiler warns of any others.\n',
    'loops.md': '# Loops\n\nA loop runs until it is told to stop, come rain or shine.\n',
  };
  const book = await open({ index: await buildIndex(pages) });
  for (const question of ['capital of France', 'What is the capital of Peru?', 'rain in Lisbon'])
    assert.equal((await book.ask(question)).kind, 'not_covered', question);
  assert.equal((await book.ask('capitalized names')).kind, 'quotations');
});

test('a suggestion is answered from its own section', async () => {
  const book = await openSample();
  assert.deepEqual(await book.topics('/sensors'), ['Encoders', 'Inertial measurement units', 'Range sensors']);
  assert.deepEqual(await book.topics('/elsewhere'), book.info.topics);
  for (const [page, topics] of [
    [undefined, book.info.topics],
    ['/sensors', await book.topics('/sensors')],
  ]) {
    for (const topic of topics) {
      const [first] = (await book.ask(`Tell me about “${topic}”`, { search: { currentPage: page } })).citations;
      assert.ok([first.sourceName, first.section].includes(topic), `${topic}: ${first.section}`);
    }
  }
});

test('suggestions skip the sections that only frame a page, in any language', async () => {
  const prose = (word) => `${word} keeps the teeth of a gear from wearing as they turn. `.repeat(12);
  const list = (word) => `- [${word} and the teeth of a gear as they turn](https://example.org)\n`.repeat(12);
  const page = (title, sections) =>
    `# ${title}\n\n${prose(title)}\n\n${sections.map(([name, body]) => `## ${name}\n\n${body(name)}`).join('\n\n')}`;
  const topics = async (pages) => (await open({ index: await buildIndex(pages) })).topics('a.md');
  const framed = (before, after, body, subject = 'Grease') =>
    page(`About ${subject}`, [
      [before, body],
      [subject, prose],
      [after, body],
    ]);

  assert.deepEqual(await topics({ 'a.md': framed('Lernziele', 'Weiterlesen', list) }), ['Grease']);
  assert.deepEqual(await topics({ 'a.md': framed('Learning Objectives', '1.3 Further Reading', prose) }), ['Grease']);
  const recurring = {
    'a.md': `${framed('1.1 Objetivos', '1.3 Resumen', prose)}\n\n### Puntos clave\n\n${prose('Wax')}`,
    'b.md': framed('2.1 Objetivos', '2.3 Resumen', prose, 'Oil'),
  };
  assert.deepEqual(await topics(recurring), ['Grease']);
});

for (const retrieval of ['keyword', 'hybrid']) {
  const book = await (retrieval === 'keyword' ? openSample() : open({ index: await sampleIndex() }));
  await book.loadEncoder();

  test(`${retrieval}: a weak match is brief and says so, and a good one names its page and section`, async () => {
    const weak = await book.ask('How much does a robot arm cost?');
    assert.deepEqual([weak.retrieval, weak.match, weak.covered, weak.caveat], [retrieval, 'weak', true, 'weak_match']);
    assert.ok(
      /^[^>]*may not answer/.test(weak.text) && weak.citations.length <= 3 && weak.text.length < 1100,
      weak.text,
    );
    const good = await book.ask(LIDAR);
    assert.deepEqual([good.match, good.caveat, (await book.search(LIDAR)).match], ['good', undefined, 'good']);
    assert.match(good.text, /^> \*\*Sensors › Range sensors\*\*\n>\n> A lidar measures/);
    assert.equal((await book.ask('Who painted the Sistine Chapel?')).match, 'none');
  });

  test(`${retrieval}: the first quotation answers`, async () => {
    for (const [questions, answer] of [
      [['IMU kya hota hai'], /An inertial measurement unit/],
      [['What is baklash?'], /Backlash is the play/],
      [['How do I tune a PID controller?'], /Tuning the gains/],
      [['What is integral windup?', 'How do I prevent it?'], /clamp the integral/],
      [['What is a lidar?', 'What is its range?'], /Lidar \| 10 cm/],
      [['What is odometry?', 'What about SLAM?'], /^(?![^]*Odometry estimates)[^]*builds a map/],
    ]) {
      const { text } = (await converse(book, questions)).at(-1);
      assert.match(text.split('\n\n').find((it) => it.startsWith('>')) ?? text, answer, questions.at(-1));
    }
  });
}

test('a version or an error code that the book has is not refused', async () => {
  const book = await open({
    index: await buildIndex({
      'log.md': `# Releases\n\n## 7.10.3\n\nThe lid now locks. ${filler(1)}\n\n## 7.10.2\n\n${filler(2)}`,
    }),
  });
  assert.match((await book.ask('What changed in 7.10.3?')).text, /^> [^]*The lid now locks/);
});

test('a question in prose gets prose', async () => {
  const page =
    '# Bodies\n\n```python\nmass = 70.0\nrobot_mass = mass\n```\n\nThe mass of a robot decides how hard it is to stop.\n';
  const { text } = await (await open({ index: await buildIndex({ 'a.md': page }) })).ask('Why does mass matter?');
  assert.ok(text.includes('decides how hard') && !text.includes('70.0'), text);
});

test('a selection is explained by the text around it', async () => {
  const selectedText = 'Backlash is the play between gear teeth.';
  const { text } = await (await openSample()).ask('Explain this', { selectedText });
  assert.ok(text.includes('lost motion') && !text.includes(selectedText), text);
});

test('a task that needs a model says so', async () => {
  const book = await openSample();
  for (const question of ['quiz me', 'Translate this page into Urdu', 'solve x + 2 = 5 for me']) {
    const { caveat, text } = await book.ask(question, on('/sensors'));
    assert.deepEqual([caveat, /^[^>]*needs an AI model/.test(text)], ['needs_model', true], question);
  }
});
