/** The budgets for a real book's downloads. They need the release build in dist/. */
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { evalIndex } from '../eval/indexes.mjs';
import { DIST, EVAL_SETS } from '../support/books.mjs';
import { BUDGETS, bytesPerVector, firstPassages, firstResults, twoVisits } from './lib/downloads.mjs';
import { readQuestions, sample } from './lib/questions.mjs';

const questions = () =>
  sample(readQuestions(join(EVAL_SETS, 'rust-book/questions.jsonl')), 8).map(({ question }) => question);

test('the first passages of the Rust book are within their budget', async () => {
  const counts = await firstPassages(DIST, await evalIndex('rust-book'), questions());
  expect(Math.max(...counts)).toBeLessThanOrEqual(BUDGETS.firstPassages);
});

test("the search box's first results are within their budget", async () => {
  const counts = await firstResults(DIST, await evalIndex('rust-book'), ['borrow checker', 'lifetime', 'hash map']);
  console.log(`The first results take ${counts.join(', ')} bytes`);
  expect(Math.max(...counts)).toBeLessThanOrEqual(BUDGETS.firstResults);
});

test('the first hybrid result is within its budget, and the next visit downloads nothing', async () => {
  const { first, next } = await twoVisits(DIST, await evalIndex('rust-book'), questions()[0]);
  expect(first.encoder).toBeGreaterThan(0);
  expect(first.all).toBeLessThanOrEqual(BUDGETS.firstHybrid);
  expect(next.all).toBe(0);
});

test('a stored vector is within its budget', async () => {
  expect(bytesPerVector(await evalIndex('rust-book'))).toBeLessThanOrEqual(BUDGETS.vector);
});
