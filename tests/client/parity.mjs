/** Compares the browser's hybrid search with the command's. */
import { join } from 'node:path';
import { askbook, tempFolder } from '../support/books.mjs';
import { expect, startSite } from './support.mjs';

/** `questions` are lines for `askbook search --batch`. Resolves to the wasm files that were fetched. */
export async function expectSameHits(page, index, questions) {
  const batch = join(
    tempFolder({ 'questions.jsonl': questions.map((line) => JSON.stringify(line)).join('\n') }),
    'questions.jsonl',
  );
  const { stdout } = await askbook(['search', index, '--batch', batch]);
  const native = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

  const site = await startSite(index);
  await site.open(page);
  const inBrowser = await page.evaluate(async (lines) => {
    await globalThis.book.loadEncoder();
    const results = [];
    for (const { question, history } of lines) results.push(await globalThis.book.search(question, { history }));
    return results;
  }, questions);
  await site.close();

  const outline = ({ covered, retrieval, hits }, at) => [
    questions[at].question,
    covered,
    retrieval,
    hits.map(({ id }) => id),
  ];
  expect(native.map(({ retrieval }) => retrieval)).toEqual(questions.map(() => 'hybrid'));
  expect(inBrowser.map(outline)).toEqual(native.map(outline));
  const scores = (results) => results.flatMap(({ hits }) => hits.map(({ score }) => score));
  // The command prints six decimals.
  expect(scores(inBrowser)).toEqual(scores(native).map((score) => expect.closeTo(score, 5)));
  return site.requests.map(({ path }) => path).filter((path) => path.endsWith('_bg.wasm'));
}
