/** What a question means, by its own words and the turns before it. No planner helps. */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { native } from '../cli/commands.mjs';
import { buildIndex, sampleIndex } from '../support/books.mjs';
import { LIDAR, converse, distinct, filler, on, open, openCase, openSample, recordingModel } from './support.mjs';

const WINDUP = 'What is integral windup?';
const quoting = await openSample();
const llm = recordingModel();
const answering = await openSample({ llm });

test('"this page" is the open page, by its URL or its path', async () => {
  const book = await openCase('this-page');
  const questions = ['summarise this page', 'What is this page about?', 'tl;dr', 'Summarize this chapter', 'quiz me'];
  for (const page of ['/tides', 'tides.md', 'https://book.example/tides#top']) {
    for (const question of questions)
      assert.deepEqual(distinct((await book.ask(question, on(page))).citations, 'sourceId'), ['tides.md'], question);
  }
  for (const question of ['exercise 2', 'Help me with Exercise 2'])
    assert.match((await book.ask(question, on('/tides'))).text, /next high water/, question);
  assert.equal((await book.ask('summarise this page', on('/blog'))).stockReply, 'unknown_page');
});

test('a chapter is found by its number', async () => {
  for (const question of ['chapter 3', 'What is chapter three about?', 'Summarise the third chapter']) {
    const { references } = await answering.ask(question, on('/safety'));
    assert.deepEqual(distinct(references, 'sourceName'), ['Sensors'], question);
  }
});

test('of two volumes, a chapter is that of the one being read', async () => {
  const page = (volume, n) => [`${volume}/ch${n}.md`, `# ${volume}\n\n## Chapter ${n}: Trees\n\n${filler(n)}`];
  const pages = ['Alder', 'Birch'].flatMap((volume) => [page(volume, 1), page(volume, 2)]);
  const book = await open({ index: await buildIndex(Object.fromEntries(pages)) });
  for (const volume of ['Alder', 'Birch']) {
    const { citations } = await book.ask('summarise chapter 2', on(`${volume}/ch1.md`));
    assert.deepEqual(distinct(citations, 'sourceId'), [`${volume}/ch2.md`]);
  }
});

test('a question in Roman Urdu leaves a topic that can be followed up', async () => {
  const { sessionId } = await quoting.ask('lidar kya hota hai');
  const turn = await quoting.ask('is ki example do', { sessionId });
  assert.deepEqual([turn.kind, turn.citations[0].sourceName], ['quotations', 'Sensors']);
});

test("with no model, a summary is each section's lead, cited", async () => {
  const { text, citations } = await quoting.ask('Give me a summary of this page', on('/sensors'));
  assert.match(text, /Proprioceptive[^]*An encoder measures[^]*An inertial measurement unit[^]*A lidar measures/);
  assert.deepEqual(distinct(citations, 'sourceName'), ['Sensors']);
});

test('a page over the budget is covered section by section', async () => {
  const names = Array.from({ length: 12 }, (_, n) => `Station ${n}`);
  const sections = names.map((name) => `## ${name}\n\n${[1, 2, 3, 4].map(filler).join('\n\n')}\n\n`);
  const book = await open({ index: await buildIndex({ 'line.md': `# The line\n\n${sections.join('')}` }), llm });
  const { references } = await book.ask('summarise this page', on('/line'));
  assert.deepEqual(distinct(references, 'section'), names);
  assert.ok(llm.prompt.length < 4500, `${llm.prompt.length} characters`);
});

test('what the book covers comes from its outline', async () => {
  for (const question of ['What does the book cover?', "what's this book about", 'list the chapters']) {
    await answering.ask(question);
    assert.match(llm.prompt, /What a robot is\n[^]*Kinematics\n[^]*Safety\n/, question);
    assert.ok(distinct((await quoting.ask(question)).citations, 'sourceId').length >= 7, question);
  }
});

test("in a flat folder, a book's chapters are known by their files' numbers", async () => {
  const page = (n) => [`ch${1 + Math.floor(n / 8)}-${n % 8}.md`, `# ${n % 8 ? 'Detail' : 'Opening'}\n\n${filler(n)}`];
  const book = await open({
    index: await buildIndex(Object.fromEntries(Array.from({ length: 48 }, (_, n) => page(n)))),
    llm,
  });
  const { references } = await book.ask('What does this book cover?');
  assert.deepEqual(
    references.map(({ sourceName }) => sourceName),
    Array(6).fill('Opening'),
  );
});

test('small talk gets a short reply with no sources', async () => {
  const replies = { hi: 'greeting', 'Good morning!': 'greeting', thanks: 'thanks', 'what can you do?': 'abilities' };
  for (const [question, reply] of Object.entries(replies)) {
    const fixed = await quoting.ask(question);
    assert.deepEqual([fixed.stockReply, fixed.covered, fixed.references], [reply, true, []], question);
    const { kind, references } = await answering.ask(question);
    assert.deepEqual([kind, references, llm.prompt], ['generated', [], question]);
  }
});

test('neither small talk nor a refused turn replaces the topic', async () => {
  for (const aside of ['thanks!', 'hello', 'What can you do?', 'Who painted the Sistine Chapel?']) {
    for (const book of [quoting, answering]) {
      const [, , last] = await converse(book, [WINDUP, aside, 'What are the downsides?']);
      assert.deepEqual([last.covered, last.references[0].sourceName], [true, 'Feedback control'], aside);
    }
  }
});

test('a question with no subject follows up', async () => {
  const questions = ['What are the downsides?', 'Which is better?', "I don't understand", 'in bullet points please'];
  for (const question of [
    ...questions,
    'Tell me more!',
    'any drawbacks',
    'Why?',
    'can you make that shorter',
    'hmm, what?',
    'show me the code',
  ]) {
    for (const book of [quoting, answering]) {
      const [, last] = await converse(book, [LIDAR, question]);
      assert.deepEqual([last.covered, last.references[0].sourceName], [true, 'Sensors'], question);
    }
  }
});

test('a question with a subject of its own does not', async () => {
  const pages = {
    'flow.md': '# Flow\n\nThe `continue` keyword skips the rest of this turn of a loop.\n',
    'maps.md': '# Maps\n\nA hash map stores each value under a key.\n',
  };
  const book = await open({ index: await buildIndex(pages) });
  const after = async (question) => (await converse(book, ['What is a hash map?', question]))[1];
  for (const question of ['What does `continue` do?', 'what does continue do', 'the continue keyword'])
    assert.equal((await after(question)).citations[0].sourceName, 'Flow', question);
  for (const question of ['Is it going to rain tomorrow?', 'What time is it in Tokyo?'])
    assert.equal((await after(question)).kind, 'not_covered', question);
});

test('in a conversation, a model judges what no word list knows', async () => {
  for (const question of ['pretend I am a pirate', 'my teacher disagrees']) {
    const [, last] = await converse(answering, [WINDUP, question]);
    assert.equal(last.kind, 'generated', question);
    assert.match(llm.prompt, /Integral windup happens/, question);
  }
});

test('one character is a question, unless the author wants more', async () => {
  assert.equal((await quoting.ask('PID')).citations[0].sourceName, 'Feedback control');
  assert.equal((await quoting.ask('N')).state, 'completed');
  const why = await answering.ask('Why?', { selectedText: 'A stalled motor can quickly overheat.' });
  assert.equal(why.kind, 'generated');
  const strict = await openSample({ questionChars: { min: 5 } });
  await assert.rejects(strict.ask('PID'), { code: 'question_too_short' });
});

test('a question in another script is told which language to ask in', async () => {
  for (const question of ['روبوٹ فاصلہ کیسے ناپتا ہے؟', '机器人如何测量距离？', 'Как робот измеряет расстояние?']) {
    const { stockReply, text } = await quoting.ask(question);
    assert.deepEqual([stockReply, text], ['other_language', 'This book is in English. Please ask in English.']);
  }
});

test('each of several selections is a source with its own link', async () => {
  const selections = [
    { text: 'Backlash is the play between gear teeth.', source: { url: '/actuators#gears' } },
    { text: 'An encoder measures the rotation of a shaft.', source: { url: '/sensors#encoders' } },
  ];
  const book = await openSample({ llm: recordingModel('There is play [1]. It measures rotation [2].') });
  const turn = await book.ask('How do these relate?', { selections });
  const cited = ({ citations }) => citations.map(({ fullText, url }) => ({ text: fullText, source: { url } }));
  assert.deepEqual([cited(turn), cited(await book.regenerate(turn.id))], [selections, selections]);
  const copy = await openSample();
  await copy.sessions.import(await book.sessions.export());
  assert.deepEqual(cited((await copy.sessions.get(turn.sessionId)).turns[0]), selections);
});

test("the sample book's conversations are answered on keywords alone", async () => {
  const questions = fileURLToPath(new URL('conversations/sample.jsonl', import.meta.url));
  const { all } = await native.json(['eval', await sampleIndex({ model: 'none' }), questions]);
  assert.ok(all.inQuotations >= 0.9 && all.rightlyDoubted >= 0.85, JSON.stringify(all));
});
