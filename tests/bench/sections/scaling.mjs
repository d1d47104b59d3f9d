/** Larger books, grown from copies of a real one, with synthetic vectors. */
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { tempFolder } from '../../support/books.mjs';
import { buildIndex, withVectors } from '../lib/command.mjs';
import { firstPassages } from '../lib/downloads.mjs';
import { RELEASE_DIST } from '../lib/paths.mjs';
import { sample } from '../lib/questions.mjs';
import { atMost, mean, printTable, size, time } from '../lib/report.mjs';
import { ISOLATED, memoryOf, withReader, withSite } from '../lib/site.mjs';
import { DIMENSIONS } from '../pages/minilm.js';

const SIZES = [5_000, 50_000];
const FIRST_PASSAGES_BUDGET = 1_500_000;

function syntheticVector(text) {
  return [...createHash('shake128', { outputLength: DIMENSIONS }).update(text).digest()].map((byte) => byte - 128);
}

/** Pages with about `count` passages. Each copy renames one word in fifty, so that the vocabulary grows too. */
function growBook(passages, count) {
  const pages = {};
  let words = 0;
  for (let number = 0; number < count; number++) {
    const copy = Math.floor(number / passages.length);
    const { documentId, title, section, text } = passages[number % passages.length];
    const suffix = copy.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit]);
    const changed = text.replace(/[a-z]{4,}/g, (word) => (++words % 50 === 0 ? word + suffix : word));
    const path = `copy-${copy}/${documentId}.md`;
    pages[path] = `${pages[path] ?? `# ${title}\n`}\n## ${section}\n\n${changed.replace(/^#+ .*\n/gm, '')}\n`;
  }
  return tempFolder(pages);
}

/** Each search is timed on its second run, when the files that it needs have arrived. */
async function searchTimes([retrieval, cases]) {
  const askbook = await import('/pages/askbook.js');
  const vectors = new Map(cases);
  window.search = await (retrieval === 'hybrid'
    ? askbook.openWithVectors('/askbook/', (question) => vectors.get(question))
    : askbook.open({ retrieval, topK: 5, worker: false }));
  const times = [];
  for (const [question] of cases) {
    await window.search(question);
    const start = performance.now();
    await window.search(question);
    times.push(performance.now() - start);
  }
  return times;
}

async function measure(book, count, questions) {
  const docs = growBook(book.passages, count);
  // The first build fills the cache of vectors, so that the second times everything but embedding.
  const built = await withVectors(syntheticVector, (options) =>
    buildIndex(docs, options).then(() => buildIndex(docs, options)),
  );
  const { passages, encoder } = JSON.parse(readFileSync(join(built.folder, 'manifest.json'), 'utf8'));
  const bytes = Math.max(...(await firstPassages(RELEASE_DIST, built.folder, sample(questions, 4))));
  atMost(`Up to the first passages, of ${passages.toLocaleString('en')}`, bytes, FIRST_PASSAGES_BUDGET, size);

  const cases = questions.map((question) => [question, syntheticVector(question)]);
  return withSite({ ...book.mounts, '/askbook/': built.folder }, { headers: ISOLATED }, (site) =>
    withReader(async (visit) => {
      const keyword = await (await visit(`${site.url}/blank`)).evaluate(searchTimes, ['keyword', cases]);
      const page = await visit(`${site.url}/blank`);
      const hybrid = await page.evaluate(searchTimes, ['hybrid', cases]);
      return {
        Passages: passages.toLocaleString('en'),
        'Build, less embedding': time(built.ms),
        'Build memory': built.memory > 0 ? size(built.memory) : 'unknown',
        'Up to first passages': size(bytes),
        Vectors: size(encoder.vectors.bytes),
        'Keyword search': time(mean(keyword)),
        'Hybrid search, given the vector': time(mean(hybrid)),
        'Browser memory, less encoder': size(await memoryOf(page)),
      };
    }),
  );
}

export default async function (book) {
  const questions = sample(book.questions, 40).map(({ question }) => question);
  const rows = [];
  for (const count of SIZES) rows.push(await measure(book, count, questions));
  printTable('Larger books', rows);
}
