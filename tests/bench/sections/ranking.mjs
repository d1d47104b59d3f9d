/** Ranking time on one thread, with the index in memory and the question's vector given. */
import { buildIndex, withVectors } from '../lib/command.mjs';
import { cachedVectors } from '../lib/onnx.mjs';
import { faster, mean } from '../lib/report.mjs';
import { ISOLATED, withReader, withSite } from '../lib/site.mjs';

/** Askbook's index with the peers' vectors, which it takes as if from an embeddings service. */
async function indexWithGivenVectors(book) {
  const vectors = await book.vectors();
  const byText = new Map(book.passages.map(({ text }, number) => [text, vectors[number]]));
  const vectorOf = (text) => byText.get(text.slice(text.indexOf('\n') + 1)) ?? vectors[0];
  return (await withVectors(vectorOf, (options) => buildIndex(book.docs, options))).folder;
}

/** The systems take turns, so that a busy moment slows them all. Each is timed on its second run of a question. */
async function race(cases) {
  const [askbook, orama, miniSearch] = await Promise.all(
    ['askbook', 'orama', 'minisearch'].map((name) => import(`/pages/${name}.js`)),
  );
  const vectors = new Map(cases);
  const rank = await orama.openRanker();
  const systems = {
    hybrid: await askbook.openWithVectors('/given-vectors/', (question) => vectors.get(question)),
    keyword: await askbook.open({ retrieval: 'keyword', topK: 5, worker: false }),
    orama: (question) => rank(question, vectors.get(question)),
    miniSearch: await miniSearch.open(),
  };
  for (const [question] of cases) for (const search of [systems.hybrid, systems.keyword]) await search(question);

  const times = Object.fromEntries(Object.keys(systems).map((name) => [name, []]));
  for (const [question] of cases) {
    for (const [name, search] of Object.entries(systems)) {
      await search(question);
      const start = performance.now();
      await search(question);
      times[name].push(performance.now() - start);
    }
  }
  return times;
}

export default async function (book) {
  const questions = book.questions.map(({ question }) => question);
  const cases = (await cachedVectors(questions)).map((vector, index) => [questions[index], [...vector]]);
  const mounts = { ...(await book.peerMounts()), '/given-vectors/': await indexWithGivenVectors(book) };
  const times = await withSite(mounts, { headers: ISOLATED }, (site) =>
    withReader(async (visit) => (await visit(`${site.url}/blank`)).evaluate(race, cases)),
  );
  faster(`Hybrid ranking, given the vector, on ${book.name}`, mean(times.hybrid), 'Orama', mean(times.orama), 10);
  faster(`Keyword ranking on ${book.name}`, mean(times.keyword), 'MiniSearch', mean(times.miniSearch), 12);
}
