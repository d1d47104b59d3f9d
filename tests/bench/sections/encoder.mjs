/** The browser's encoder beside onnxruntime-web: how soon it is ready, and how fast it embeds. */
import { tokenIds } from '../lib/onnx.mjs';
import { faster, median, printTable, time } from '../lib/report.mjs';
import { ISOLATED, withReader, withSite } from '../lib/site.mjs';

const QUESTION = 'How do I share a value between two threads without making a copy?';
const VISITS = 5;
const RUNS = 100;

/** From the first import. For Askbook that includes its worker, the book's index and the passages' vectors. */
async function startUp([script, question]) {
  const start = performance.now();
  const system = await import(`/pages/${script}.js`);
  const run = await (script === 'askbook' ? system.open({ retrieval: 'hybrid' }) : system.openEncoder());
  const ready = performance.now();
  await run(question);
  return { ready: ready - start, firstQuestion: performance.now() - ready };
}

async function race([question, runs]) {
  const encoders = [];
  for (const script of ['askbook', 'onnx']) encoders.push(await (await import(`/pages/${script}.js`)).openEncoder());
  const times = encoders.map(() => []);
  for (let run = 0; run < runs; run++) {
    for (const [index, encode] of encoders.entries()) {
      const start = performance.now();
      await encode(question);
      times[index].push(performance.now() - start);
    }
  }
  return times;
}

export default async function (book) {
  const starts = { askbook: [], onnx: [] };
  const [ours, theirs] = await withSite(book.mounts, { headers: ISOLATED }, (site) =>
    withReader(async (visit) => {
      // The first visit fills the caches, and does not count.
      for (let number = 0; number <= VISITS; number++) {
        for (const [script, times] of Object.entries(starts)) {
          const figures = await (await visit(`${site.url}/blank`)).evaluate(startUp, [script, QUESTION]);
          if (number > 0) times.push(figures);
        }
      }
      return (await visit(`${site.url}/blank`)).evaluate(race, [QUESTION, RUNS]);
    }),
  );
  const typical = (script, figure) => median(starts[script].map((times) => times[figure]));
  const row = (name, script, times) => ({
    Encoder: name,
    'Ready, files cached': time(typical(script, 'ready')),
    'First question': time(typical(script, 'firstQuestion')),
    'Later questions, median': time(median(times)),
    Fastest: time(Math.min(...times)),
  });
  printTable('The encoder in the browser', [row('Askbook', 'askbook', ours), row('onnxruntime-web', 'onnx', theirs)]);
  faster(`Embed a ${tokenIds(QUESTION).length}-token question`, median(ours), 'onnxruntime-web', median(theirs), 2.1);
  faster('Encoder ready, files cached', typical('askbook', 'ready'), 'onnxruntime-web', typical('onnx', 'ready'), 5);
}
