/** The figures of a turn's references, and the addresses that the book vouches for. */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openBook } from 'askbook';

const INLINE = 'data:image/png;base64,AAAA';
const PUMP = {
  id: 'pump',
  url: 'https://book.example/water/pumps',
  text: 'A vane pump wears out at its tips.',
  figures: [
    { url: 'pump.png', caption: 'Figure 1: The rotor' },
    { url: INLINE, alt: 'A seal' },
    { url: 'javascript:alert(1)', alt: 'A tip' },
  ],
};
const open = () => openBook({ retriever: async () => [PUMP], llm: () => 'Figure 1 shows a vane pump [1].' });

test("a retriever's figures are kept and exported whole, and only its own addresses are given out", async () => {
  const book = await open();
  const turn = await book.ask('How does a vane pump wear out?');
  const [reference] = turn.references;
  assert.deepEqual(reference.figures, [
    { url: 'pump.png', alt: '', caption: 'Figure 1: The rotor', inAnswer: true },
    { url: '', alt: 'A seal', caption: '', inAnswer: false },
    { url: '', alt: 'A tip', caption: '', inAnswer: false },
  ]);
  const figures = reference.figures.map((figure) => ({ ...figure, url: '/forged.png' }));
  const { url, figureUrls } = await book.findReference({ ...reference, url: 'https://forged.example/', figures });
  assert.deepEqual([url, figureUrls], [PUMP.url, ['pump.png', INLINE, '']]);
  assert.doesNotMatch(await book.sessions.export({ format: 'markdown' }), /pump\.png|!\[/);

  const other = await open();
  await other.sessions.import(await book.sessions.export());
  assert.deepEqual((await other.sessions.get(turn.sessionId)).turns, [turn]);
  assert.equal((await other.findReference(reference)).figureUrls, undefined);
});
