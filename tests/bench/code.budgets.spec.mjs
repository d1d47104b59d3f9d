/** The budgets for code, which hold for any book. They need the release build in dist/. */
import { expect, test } from '@playwright/test';
import { DIST, sampleIndex } from '../support/books.mjs';
import { BUDGETS, idlePage, twoVisits } from './lib/downloads.mjs';

test('a page on which the reader never asks gets only the loader, and does not shift', async () => {
  const { bytes, paths, layoutShift } = await idlePage(DIST, await sampleIndex());
  expect(paths.filter((path) => path !== '/favicon.ico')).toEqual(['/dist/widget.js']);
  expect(bytes).toBeLessThanOrEqual(BUDGETS.idlePage);
  expect(layoutShift).toBe(0);
});

test('in another language, it also gets the few labels that it shows', async () => {
  const { bytes } = await idlePage(DIST, await sampleIndex(), '/widget-in-urdu');
  expect(bytes).toBeLessThanOrEqual(BUDGETS.idlePageInUrdu);
});

for (const path of ['/widget', '/widget-with-model']) {
  test(`all the code of ${path} is within its budget, and the next visit downloads nothing`, async () => {
    // The answer has no formula, so the maths renderer must stay unloaded.
    const question = 'What is backlash?';
    const { first, next } = await twoVisits(DIST, await sampleIndex(), question, path);
    expect(first.code).toBeGreaterThan(BUDGETS.idlePage);
    expect(first.code).toBeLessThanOrEqual(BUDGETS.code);
    expect(next.all).toBe(0);
  });
}
