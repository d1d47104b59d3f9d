/** Guards the retrieval figures in docs/retrieval.md, with the default options and the browser's query encoder. */
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { EVAL_SETS, askbook, tempFolder } from '../support/books.mjs';
import { evalIndex } from './indexes.mjs';

/** Each floor is 0.02 under the figure reached. `answers.eval.test.mjs` has those for Ray and the Rust book by meaning. */
const SETS = [
  { book: 'ray-docs', flags: ['--keyword'], hit: 0.642, mrr: 0.466 },
  { book: 'rust-book', flags: ['--keyword'], hit: 0.762, mrr: 0.579 },
  { book: 'rust-book', questions: 'readers.jsonl', flags: ['--keyword'], hit: 0.485, mrr: 0.399 },
  { book: 'xquad-ar', hit: 0.94, mrr: 0.91 },
  { book: 'xquad-de', hit: 0.95, mrr: 0.928 },
  { book: 'xquad-en', hit: 0.973, mrr: 0.954 },
  { book: 'xquad-es', hit: 0.957, mrr: 0.935 },
  { book: 'xquad-hi', hit: 0.946, mrr: 0.917 },
  { book: 'xquad-ru', hit: 0.953, mrr: 0.928 },
  { book: 'xquad-th', hit: 0.953, mrr: 0.935 },
  { book: 'xquad-zh', hit: 0.973, mrr: 0.956 },
];

for (const { book, questions = 'questions.jsonl', flags = [], hit, mrr } of SETS) {
  test([book, questions, ...flags].join(' '), async (context) => {
    const args = ['eval', await evalIndex(book), join(EVAL_SETS, book, questions), '--json', ...flags];
    const { all } = JSON.parse((await askbook(args)).stdout);
    context.diagnostic(JSON.stringify(all));
    assert.ok(all.hitAt5 >= hit, `hit@5 is ${all.hitAt5}, under ${hit}`);
    assert.ok(all.mrrAt10 >= mrr, `MRR@10 is ${all.mrrAt10}, under ${mrr}`);
    assert.ok(all.wronglyRefused <= 0.03, `${all.wronglyRefused} of the answerable questions are refused`);
    assert.ok(all.passageChars <= 1000, `hits are ${all.passageChars} characters long`);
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
