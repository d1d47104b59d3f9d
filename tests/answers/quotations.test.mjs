/** Answers without a model end on whole thoughts. */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { buildIndex } from '../support/books.mjs';
import { converse, filler, open, openCase, openSample } from './support.mjs';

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
