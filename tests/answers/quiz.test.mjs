/** A quiz: one question at a time, judged by the passages that it was made from. */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { buildIndex } from '../support/books.mjs';
import { converse, filler, on, open, scripted } from './support.mjs';

const METALS = ['Iron', 'Zinc', 'Gold', 'Lead', 'Tin'];
const fact = (metal) => `${metal} melts in the ${metal.toLowerCase()}works furnace.`;
const page = (metals) => metals.map((metal) => `## ${metal}\n\n${filler(1)}${fact(metal)}\n\n`).join('');
const index = buildIndex({ 'metals.md': `# Metals\n\n${page(METALS)}`, 'rare.md': `# Rare\n\n${page(['Osmium'])}` });
const openWith = async (llm, options) => open({ index: await index, llm, ...options });

const QUESTION = 'Which?\nCHOICE: Yes\nCHOICE: No';
const judged = (verdict, metal) => `VERDICT: ${verdict}\n"${fact(metal)}" [1]\n\n---\n${QUESTION}`;
const metalsIn = (text) => [...METALS, 'Osmium'].filter((metal) => text.includes(fact(metal)));
const HERE = on('metals.md');

test('it goes through a page in one call a step, hides each source until it is answered, and says what to reread', async () => {
  const verdicts = ['right', 'wrong', 'right', 'skipped', 'right'];
  const llm = scripted(QUESTION, ...METALS.map((metal, at) => judged(verdicts[at], metal)));
  const turns = await converse(await openWith(llm), ['Quiz me', 'Yes', 'no idea', 'ok', 'hello', 'No'], HERE);
  assert.deepEqual([turns[0].references, turns[0].choices], [[], [{ text: 'No' }, { text: 'Yes' }]]);
  for (const [at, metal] of METALS.entries()) {
    const { quiz, claims, citations, text } = turns[at + 1];
    assert.deepEqual(metalsIn(llm.last(at + 1)), METALS.slice(at, at + 2));
    assert.deepEqual([quiz.verdict, quiz.answered, citations.length], [verdicts[at], at + 1, 1]);
    assert.equal(citations[0].fullText.slice(claims[0].support.start, claims[0].support.end), fact(metal));
    assert.doesNotMatch(text, /VERDICT|CHOICE/);
  }
  assert.match(llm.calls[1][2].content, /^Which\?\nCHOICE: No\nCHOICE: Yes$/);
  const { quiz, references } = turns[5];
  assert.deepEqual([llm.calls.length, quiz.right, quiz.missed, quiz.remaining], [6, 3, 2, []]);
  assert.deepEqual(
    quiz.review.map((number) => references[number - 1].section),
    ['Zinc', 'Lead'],
  );
});

test('a hint, a failure and a move to another browser all leave the question open', async () => {
  const fail = () => assert.fail('down');
  const llm = scripted(QUESTION, 'VERDICT: hint\nThink of heat [1].', fail, judged('right', 'Iron'));
  const book = await openWith(llm);
  const [first, hint, failed] = await converse(book, ['Quiz me', 'A hint?', 'Yes'], HERE);
  assert.deepEqual([hint.text, hint.references, hint.choices], ['Think of heat.', [], first.choices]);
  assert.deepEqual([failed.state, failed.references, failed.quiz.answered], ['failed', [], 0]);
  const other = await openWith(llm);
  await other.sessions.import(await book.sessions.export());
  const { quiz } = await other.ask('Yes', { sessionId: first.sessionId });
  assert.deepEqual([quiz.answered, quiz.right, metalsIn(llm.last(3))], [1, 1, ['Iron', 'Zinc']]);
});

test('a reader who asks something else gets an answer, and the result so far', async () => {
  const llm = scripted(QUESTION, judged('wrong', 'Iron'), 'VERDICT: other', 'In its furnace [1].');
  const questions = ['Quiz me', 'Yes', 'Where does osmium melt?', 'And gold?'];
  const [, , { text, quiz, references }, later] = await converse(await openWith(llm), questions, HERE);
  assert.deepEqual([text, metalsIn(llm.last(3)).at(-1), quiz.remaining], ['In its furnace [1].', 'Osmium', []]);
  assert.deepEqual([references[quiz.review[0] - 1].section, later.quiz, llm.calls.length], ['Iron', undefined, 5]);
});

test('a model that gives no verdict still gets through, and nothing is scored', async () => {
  const turns = await converse(await openWith(scripted('Good. Next?')), ['Quiz me with 2 questions', 'a', 'b'], HERE);
  assert.deepEqual(turns[2].quiz, {
    id: turns[0].id,
    title: 'Metals',
    total: 2,
    answered: 2,
    right: 0,
    missed: 0,
    remaining: [],
    review: [],
  });
});

test('it is on the selection, the subject or the page, however it is asked for', async () => {
  const selectedText = `${filler(1)}${fact('Tin')} ${filler(2)}`;
  for (const [question, options, replies, metal, total] of [
    ['کوئز', { ...HERE, quiz: true }, [], 'Iron', 5],
    ['Quiz me', { ...HERE, selectedText }, [], 'Tin', 2],
    ['Test me on osmium', HERE, [], 'Osmium', 1],
    ['Hazme preguntas', HERE, ['QUIZ: Rare'], 'Osmium', 1],
    ['Hazme 3 preguntas', HERE, ['QUIZ: osmium; 3'], 'Osmium', 3],
  ]) {
    const llm = scripted(...replies, QUESTION);
    const { quiz, text } = await (await openWith(llm, { planner: true })).ask(question, options);
    assert.deepEqual([text, quiz.total, metalsIn(llm.last(replies.length))], ['Which?', total, [metal]], question);
  }
});

test('there is none without a model, on what the book lacks, or with quiz: false', async () => {
  const unable = await (await openWith()).ask('کوئز', { ...HERE, quiz: true });
  const book = await openWith(scripted(QUESTION));
  const absent = await book.ask('Quiz me on xylophones', HERE);
  const plain = await book.ask('Quiz me', { ...HERE, quiz: false });
  assert.deepEqual([unable.caveat, absent.kind], ['needs_model', 'not_covered']);
  assert.deepEqual([unable.quiz, absent.quiz, plain.quiz], [undefined, undefined, undefined]);
});

test('a reader who stops gets the result so far, in one call', async () => {
  const llm = scripted(QUESTION, judged('partly', 'Iron'), 'VERDICT: stop');
  const [, , { state, quiz }] = await converse(await openWith(llm), ['Quiz me', 'Yes', 'Enough'], HERE);
  assert.deepEqual([state, llm.calls.length, quiz.total, quiz.missed, quiz.review.length], ['completed', 3, 1, 1, 1]);
});

test("a numbered chapter is that of the reader's volume, and a model can name several", async () => {
  const chapter = (number, metal) => `# Chapter ${number}: ${metal}\n\n${page([metal])}`;
  const volumes = await buildIndex({
    'a/ch1.md': chapter(1, 'Iron'),
    'a/ch2.md': chapter(2, 'Zinc'),
    'b/ch1.md': chapter(1, 'Gold'),
    'b/ch2.md': chapter(2, 'Lead'),
  });
  const quizOn = async (question, ...replies) => {
    const book = await open({ index: volumes, llm: scripted(...replies, QUESTION), planner: true });
    const { quiz } = await book.ask(question, on('b/ch2.md'));
    return quiz && [quiz.title, metalsIn(JSON.stringify(quiz.remaining))];
  };
  assert.deepEqual(await quizOn('Quiz me on chapter 1'), ['Chapter 1: Gold', ['Gold']]);
  const both = await quizOn('Quiz me on chapters 1 and 2', 'QUIZ: Gold\nQUIZ: Lead');
  assert.deepEqual(both[1], ['Gold', 'Lead']);
  assert.equal(await quizOn('Quiz me on chapter 30'), undefined);
});
