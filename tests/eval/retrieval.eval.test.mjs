/** Guards the retrieval figures in docs/retrieval.md, with the default options and the browser's query encoder. */
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { EVAL_SETS, askbook, tempFolder } from '../support/books.mjs';
import { evalIndex } from './indexes.mjs';

/** Each floor is 0.02 under the figure reached. */
const SETS = [
  { book: 'ray-docs', hit: 0.735, mrr: 0.545 },
  { book: 'rust-book', hit: 0.87, mrr: 0.694 },
  { book: 'rust-book', questions: 'readers.jsonl', hit: 0.62, mrr: 0.485, rightlyRefused: 0.55 },
  { book: 'ray-docs', flags: ['--keyword'], hit: 0.655, mrr: 0.48 },
  { book: 'rust-book', flags: ['--keyword'], hit: 0.757, mrr: 0.584 },
  { book: 'rust-book', questions: 'readers.jsonl', flags: ['--keyword'], hit: 0.494, mrr: 0.409 },
  { book: 'xquad-ar', hit: 0.959, mrr: 0.926 },
  { book: 'xquad-de', hit: 0.969, mrr: 0.943 },
  { book: 'xquad-en', hit: 0.989, mrr: 0.962 },
  { book: 'xquad-es', hit: 0.976, mrr: 0.954 },
  { book: 'xquad-hi', hit: 0.962, mrr: 0.933 },
  { book: 'xquad-ru', hit: 0.969, mrr: 0.944 },
  { book: 'xquad-th', hit: 0.969, mrr: 0.949 },
  { book: 'xquad-zh', hit: 0.989, mrr: 0.97 },
];

for (const { book, questions = 'questions.jsonl', flags = [], hit, mrr, rightlyRefused } of SETS) {
  test([book, questions, ...flags].join(' '), async (context) => {
    const args = ['eval', await evalIndex(book), join(EVAL_SETS, book, questions), '--json', ...flags];
    const { all } = JSON.parse((await askbook(args)).stdout);
    context.diagnostic(JSON.stringify(all));
    assert.ok(all.hitAt5 >= hit, `hit@5 is ${all.hitAt5}, under ${hit}`);
    assert.ok(all.mrrAt10 >= mrr, `MRR@10 is ${all.mrrAt10}, under ${mrr}`);
    assert.ok(all.wronglyRefused <= 0.03, `${all.wronglyRefused} of the answerable questions are refused`);
    assert.ok(all.passageChars <= 1000, `hits are ${all.passageChars} characters long`);
    if (rightlyRefused)
      assert.ok(all.rightlyRefused >= rightlyRefused, `only ${all.rightlyRefused} are rightly refused`);
  });
}

test("a page's title puts that page first", async (context) => {
  const index = await evalIndex('ray-docs');
  const { pages } = JSON.parse((await askbook(['inspect', index, '--json'])).stdout);
  const unique = pages.filter((page) => pages.every((other) => other === page || other.title !== page.title));
  const lines = unique.map(({ title }) => JSON.stringify({ question: title })).join('\n');
  const { stdout } = await askbook(['search', index, '--batch', join(tempFolder({ lines }), 'lines')]);
  const results = stdout.trim().split('\n');
  const share = results.filter((line, n) => JSON.parse(line).hits[0]?.path === unique[n].path).length / unique.length;
  context.diagnostic(`${share} of ${unique.length}`);
  assert.ok(share >= 0.97, `only ${share} do`);
});
