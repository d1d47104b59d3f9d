/** Guards the search box's figures in docs/search.md. */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openBook } from '../../dist/index.js';
import { askbook } from '../support/books.mjs';
import { evalIndex } from './indexes.mjs';
import { HELD_OUT, TUNED } from './lookup-searches.mjs';

/** Swaps the second and third letters of the first long word. */
const slip = (text) => text.replace(/\b([a-z])([a-z])([a-z])(?=[a-z]{3})/i, '$1$3$2');

const WAYS = [
  ['without its last three letters', (title) => title.slice(0, -3), 0.95],
  ['with a slip as well', (title) => slip(title.slice(0, -3)), 0.9],
];

for (const set of ['ray-docs', 'rust-book']) {
  for (const [name, typed, least] of WAYS) {
    test(`${set}: a unique title ${name} is in the first five`, async (context) => {
      const index = await evalIndex(set);
      const { pages } = JSON.parse((await askbook(['inspect', index, '--json'])).stdout);
      const unique = pages.filter((page) => pages.every((other) => other === page || other.title !== page.title));
      const book = await openBook({ index });
      const missed = [];
      for (const { title, path } of unique) {
        const { hits } = await book.lookup(typed(title), { topK: 5 });
        if (!hits.some((hit) => hit.path === path)) missed.push(typed(title));
      }
      await book.close();
      const share = 1 - missed.length / unique.length;
      context.diagnostic(`${share.toFixed(3)} of ${unique.length}. Missed: ${missed.join(' | ')}`);
      assert.ok(share >= least, `only ${share} are`);
    });
  }
}

for (const [name, sets, least] of [
  ['tuned', TUNED, 0.9],
  ['held-out', HELD_OUT, 0.8],
]) {
  test(`a ${name} one-word or API search has a right page among the box's first three`, async (context) => {
    const ranks = [];
    for (const [set, searches] of Object.entries(sets)) {
      const book = await openBook({ index: await evalIndex(set) });
      for (const [text, right] of Object.entries(searches)) {
        const { hits } = await book.lookup(text, { topK: 12, maxChunksPerDocument: 3 });
        const pages = [...new Set(hits.map((hit) => hit.path))];
        const rank = pages.findIndex((path) => right.some((start) => path.startsWith(start))) + 1 || Infinity;
        ranks.push({ text, rank });
      }
      await book.close();
    }
    const missed = ranks.filter(({ rank }) => rank > 3).map(({ text }) => text);
    const [share, first] = [1 - missed.length / ranks.length, ranks.filter(({ rank }) => rank === 1).length];
    context.diagnostic(`${share.toFixed(2)} of ${ranks.length}, and ${first} first. Missed: ${missed.join(' | ')}`);
    assert.ok(share >= least, `only ${share} have`);
  });
}
