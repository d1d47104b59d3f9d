/** Each system answers every question as a new reader would meet it: quality, bytes, time and memory. */
import { score } from '../lib/questions.mjs';
import { median, printTable, size, time } from '../lib/report.mjs';
import { ISOLATED, memoryOf, withReader, withSite } from '../lib/site.mjs';

/** All run on the page's own thread, so that their memory can be counted. */
const SYSTEMS = {
  'Askbook, hybrid': ['askbook', { retrieval: 'hybrid', worker: false }],
  'Askbook, keywords': ['askbook', { retrieval: 'keyword', worker: false }],
  'Orama hybrid with onnxruntime-web': ['orama'],
  'onnxruntime-web, vectors alone': ['onnx'],
  MiniSearch: ['minisearch'],
};

async function measure(site, page, [script, options], questions) {
  await page.evaluate(
    async ([script, options, question]) => {
      window.search = await (await import(`/pages/${script}.js`)).open(options);
      await window.search(question);
    },
    [script, options, questions[0]],
  );
  const bytes = site.bytes();
  const runs = await page.evaluate(async (questions) => {
    const runs = [];
    for (const question of questions) {
      const start = performance.now();
      const hits = await window.search(question);
      runs.push({ ms: performance.now() - start, hits });
    }
    return runs;
  }, questions);
  return { bytes, runs, memory: await memoryOf(page) };
}

export default async function (book) {
  const questions = book.questions.map(({ question }) => question);
  const rows = [];
  await withSite(await book.peerMounts(), { headers: ISOLATED }, async (site) => {
    for (const [name, system] of Object.entries(SYSTEMS)) {
      site.forget();
      const { bytes, runs, memory } = await withReader(async (visit) =>
        measure(site, await visit(`${site.url}/blank`), system, questions),
      );
      const results = runs.map(({ hits }) => hits.map((hit) => (typeof hit === 'number' ? book.passages[hit] : hit)));
      const { hitAt5, mrr } = score(book.questions, results);
      rows.push({
        System: name,
        'hit@5': hitAt5.toFixed(2),
        'MRR@10': mrr.toFixed(2),
        'Download to first result': size(bytes),
        'Median question': time(median(runs.map(({ ms }) => ms))),
        Memory: size(memory),
      });
    }
  });
  printTable(`${book.name}: ${book.passages.length} passages, ${questions.length} questions`, rows);
}
