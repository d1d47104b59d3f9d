/** What a prompt holds for its budget. */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { buildIndex } from '../support/books.mjs';
import { startLlmServer } from '../support/llm-server.mjs';
import { LIDAR, distinct, filler, on, open, openCase, openSample, recordingModel } from './support.mjs';

const KNOTS = 'How is a knot tied?';
const knot = (n) => `## Rope ${n}\n\nKnot ${n} is tied with care. ${filler(n)}\n\n`;
const index = await buildIndex({
  'knots.md': `# Sailing\n\n${Array.from({ length: 40 }, (_, n) => knot(n)).join('')}`,
});
const llm = recordingModel();
const sourcesFor = async (prompt, search) => (await (await open({ index, llm, prompt, search })).ask(KNOTS)).references;

test('one long page may fill the budget, within any limit that was asked for', async () => {
  const references = await sourcesFor({ maxContextChars: 12_000 });
  assert.ok(references.length > 12 && llm.prompt.length < 12_500, `${references.length} in ${llm.prompt.length}`);
  assert.equal((await sourcesFor({ maxContextChars: 50_000, maxChunks: 20 })).length, 20);
  assert.equal((await sourcesFor({ maxContextChars: 12_000 }, { topK: 3 })).length, 3);
  assert.equal((await sourcesFor({ maxContextChars: 12_000 }, { maxChunksPerDocument: 2 })).length, 2);
  assert.equal((await sourcesFor()).length, 5);
});

test('a hit comes with the rest of its short section, in reading order, and each is a stored passage', async () => {
  const section = [filler(1), `A bowline never slips. ${filler(2)}`, filler(3)].join('\n\n');
  const page = `# Sailing\n\n## Loops\n\n${section}\n\n## Other\n\n${[4, 5, 6, 7].map(filler).join('\n\n')}`;
  const built = await buildIndex({ 'a.md': page }, { args: ['--max-chars', '700'] });
  const book = await open({ index: built, llm });
  const { references } = await book.ask('Does a bowline slip?');
  assert.match(llm.prompt, /ipsum 1 [^]*A bowline never[^]*ipsum 3 /);
  assert.doesNotMatch(llm.prompt, /ipsum 7 /);
  assert.deepEqual(
    references.slice(0, 3).map(({ chunkIndex }) => chunkIndex),
    [0, 1, 2],
  );
  for (const reference of references) assert.equal(await book.checkReference(reference), 'unchanged');
});

test('a numbered procedure comes whole and in order', async () => {
  const book = await openCase('steps-missing', { llm });
  for (const question of ['how do I install Kettle?', 'kettle installation steps']) {
    await book.ask(question);
    assert.match(llm.prompt, /locale-gen[^]*add-apt-repository[^]*kettle-full[^]*setup\.sh/, question);
  }
});

test('the middle of a table has its header, and the middle of a listing its fence', async () => {
  const prompt = { maxChunks: 1 };
  await (await openCase('table-header', { llm, prompt })).ask('pump-087');
  assert.match(llm.prompt, /Weight in kg[^]*pump-087/);
  await (await openCase('code-as-prose', { llm, prompt })).ask('anneal glass');
  assert.match(llm.prompt, /```python\n[^`]*def anneal_glass[^`]*```/);
});

test('the book and the open page are named', async () => {
  await (await openSample({ llm, title: 'Small Robots' })).ask(LIDAR, on('/safety'));
  assert.match(llm.prompt, /"Small Robots"[^\n]*"Safety"/);
});

test("a book's filter holds for its pages and its outline too", async () => {
  const book = await openSample({ llm, search: { filter: { tags: ['hardware'] } } });
  for (const question of ['What does the book cover?', 'summarise this page', 'What is a watchdog timer?']) {
    const { references } = await book.ask(question, { ...on('/safety'), force: true });
    assert.ok(!distinct(references, 'sourceName').includes('Safety'), question);
  }
});

test('a prompt that overflows is sent once more, at half its length', async (t) => {
  const server = await startLlmServer();
  t.after(() => server.close());
  const overflow = { status: 400, error: { code: 'context_length_exceeded' } };
  const book = await open({ index, llm: { endpoint: server.endpoint }, prompt: { maxContextChars: 12_000 } });
  server.reply(overflow);
  const turn = await book.ask(KNOTS);
  const [long, short] = server.requests.map(({ body }) => body.messages.at(-1).content);
  assert.equal(turn.state, 'completed');
  assert.ok(short.length > 0.4 * long.length && short.length < 0.55 * long.length, `${short.length} of ${long.length}`);
  assert.equal(turn.references.length, short.match(/<\/source>/g).length);

  server.reply(overflow, overflow);
  assert.deepEqual([(await book.ask(KNOTS)).error.code, server.requests.length], ['llm_context_overflow', 4]);
});

test('numbered headings are not taken for a procedure', async () => {
  const book = await openCase('numbered-headings', { llm, prompt: { maxContextChars: 5000 } });
  const { references } = await book.ask('What is an autolyse?');
  assert.ok(
    distinct(
      references.filter(({ fullText }) => /autolyse/i.test(fullText)),
      'sourceId',
    ).length >= 4,
  );
  assert.doesNotMatch(llm.prompt, /Flour matters/);
});

test('a repeat takes no room, boilerplate comes last, and each source has its chapter and the next number', async () => {
  const page = (n) =>
    `---\nchapter: Doors\n---\n# Page ${n}\n\n## Objectives\n\nOil a hinge, part ${n}. ${filler(n).slice(0, 200)}\n\n## Note\n\nWe thank the hinge makers. ${filler(0)}`;
  const pages = Object.fromEntries([1, 2, 3, 4, 5, 6].map((n) => [`${n}.md`, page(n)]));
  pages['care.md'] = `---\nchapter: Upkeep\n---\n# Care\n\nOil a hinge once a year. ${filler(9).slice(0, 260)}`;
  const book = await open({ index: await buildIndex(pages), llm, prompt: { maxContextChars: 12_000 } });
  const { references } = await book.ask('When do I oil a hinge?');
  assert.match(llm.prompt, /^<source cite="\[1\]" chapter="Upkeep" title="Care"/);
  assert.equal(llm.prompt.match(/We thank/g).length, 1);
  assert.deepEqual(
    llm.prompt.match(/(?<=cite="\[)\d+/g).map(Number),
    references.map((_, at) => at + 1),
  );
});

test('a passage comes with the code that it leads into, or says that it goes on', async () => {
  const code = Array.from({ length: 30 }, (_, n) => `run(${n}, "fast")`).join('\n');
  const page = `# Kiln\n\n${filler(1)}This program fires the kiln.\n\n\`\`\`\n${code}\n\`\`\`\n\n${[2, 3, 4, 5, 6].map(filler).join('\n\n')}`;
  const built = await buildIndex({ 'a.md': page }, { args: ['--max-chars', '700'] });
  await (await open({ index: built, llm, prompt: { maxChunks: 2 } })).ask('Which program fires?');
  assert.ok(llm.prompt.includes('run(29') && !llm.prompt.includes('continues'), llm.prompt);
  await (await open({ index: built, llm, prompt: { maxChunks: 1 } })).ask('Which program fires?');
  assert.match(llm.prompt, /part="continues in the book"/);
});

test('an exercise comes with what it takes to solve it', async () => {
  const pages = {
    'drills.md': `# Drills\n\n## Exercise 1\n\nFind the braking distance of a trolley at 3 m/s. Show all your working, and give the result to two decimal places.\n\n${[2, 3, 4, 5, 6, 7, 8, 9].map((n) => `## Exercise ${n}\n\n${filler(n)}`).join('\n\n')}`,
    'theory.md': '# Theory\n\nThe braking distance of a trolley is\n\n$$\nd = v^2 / 2a\n$$\n',
  };
  await (await open({ index: await buildIndex(pages), llm })).ask('Solve exercise 1', on('/drills'));
  assert.match(llm.prompt, /at 3 m\/s[^]*d = v\^2/);
});

test('a part has its chapters, whether they are in its folder or only follow it', async () => {
  const [opening, chapter] = [
    (name) => `# Part ${name}\n\nA short blurb on part ${name}.`,
    (name) => `# ${name}\n\nAll about ${name}.`,
  ];
  for (const [one, a, two, b, c, three] of [
    ['part-1/index', 'part-1/a', 'part-2/index', 'part-2/b', 'part-2/c', 'part-3/index'],
    ['a', 'b', 'c', 'd', 'e', 'f'],
  ]) {
    const texts = {
      [one]: opening('I'),
      [a]: chapter('Ash'),
      [two]: opening('II'),
      [b]: chapter('Beech'),
      [c]: chapter('Cedar'),
      [three]: opening('III'),
    };
    const book = await open({
      index: await buildIndex(Object.fromEntries(Object.entries(texts).map(([path, text]) => [`${path}.md`, text]))),
      llm,
    });
    for (const question of ['What is Part II about?', 'summarise part 2'])
      assert.deepEqual(
        distinct((await book.ask(question)).references, 'sourceName'),
        ['Part II', 'Beech', 'Cedar'],
        question,
      );
  }
});

test('a part that is too long gives the start of each of its pages, by name', async () => {
  const sections = (name) => Array.from({ length: 12 }, (_, n) => `## ${name} ${n}\n\n${filler(n)}`).join('\n\n');
  const pages = ['Ash', 'Beech', 'Cedar'].map((name) => [`module-2/${name}.md`, `# ${name}\n\n${sections(name)}`]);
  const book = await open({ index: await buildIndex(Object.fromEntries(pages)), llm });
  const { references } = await book.ask('What is module 2 about?');
  assert.deepEqual(distinct(references, 'section'), ['Ash 0', 'Ash 1', 'Beech 0', 'Beech 1', 'Cedar 0', 'Cedar 1']);
  assert.equal(llm.prompt.match(/<source [^>]*title=/g).length, references.length);
});

test('a diagram on a long page comes whole', async () => {
  const diagram = `\`\`\`mermaid\nflowchart TD\n${Array.from({ length: 30 }, (_, n) => `  N${n} --> N${n + 1}`).join('\n')}\n\`\`\``;
  const sections = Array.from({ length: 20 }, (_, n) => `## Station ${n}\n\n${n === 14 ? diagram : filler(n)}`);
  const book = await open({ index: await buildIndex({ 'line.md': `# Line\n\n${sections.join('\n\n')}` }), llm });
  await book.ask('Explain the first diagram on this page', on('/line'));
  assert.match(llm.prompt, /N0 --> N1[^]*N29 --> N30[^]*only part of "Line"/);
});
