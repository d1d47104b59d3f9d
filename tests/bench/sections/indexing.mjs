/** Build times: the native command, the npm package's wasm, and a rebuild. */
import { appendFileSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import * as ort from 'onnxruntime-web';
import { publish } from '../../../scripts/lib/files.mjs';
import { MODEL, tempFolder } from '../../support/books.mjs';
import { embeddingText } from '../lib/book.mjs';
import { buildIndex } from '../lib/command.mjs';
import { INT8_MODEL, embedOnAllCores, tokenIds, uncutTokenCount } from '../lib/onnx.mjs';
import { RELEASE_DIST } from '../lib/paths.mjs';
import { sample } from '../lib/questions.mjs';
import { atMost, faster, mean, sum, time, timed } from '../lib/report.mjs';
import { embed } from '../pages/minilm.js';

/** Askbook's whole command with an empty cache, against no more than onnxruntime's forward passes. */
async function native(book) {
  const docs = tempFolder();
  publish(book.docs, docs, () => false);
  const options = { cache: tempFolder(), folder: tempFolder() };
  const first = await buildIndex(docs, options);
  const inputs = book.passages.map((passage) => tokenIds(embeddingText(passage)));
  const theirs = await timed(() => embedOnAllCores(inputs));
  const share = sum(inputs.map((ids) => ids.length)) / sum(book.passages.map(embeddingText).map(uncutTokenCount));
  const setting = `${availableParallelism()} cores; the peer keeps ${Math.round(100 * share)}% of the tokens`;
  faster(`Native indexing of ${book.name} (${setting})`, first.ms, 'onnxruntime f32', theirs, 1.5);

  const page = join(docs, book.passages[book.passages.length >> 1].path);
  appendFileSync(page, '\n\nThis paragraph is new, so the page must be read and its end embedded again.\n');
  const { ms } = await buildIndex(docs, options);
  atMost(`Rebuild after editing one page (${time(ms)})`, (100 * ms) / first.ms, 5, (share) => `${share.toFixed(1)}%`);
}

/** The encoder that each worker thread of the npm package runs. */
async function wasmEncoder() {
  const paths = ['wasm/indexer.js', 'indexer/host.js', 'indexer/wasm.js'];
  const modules = await Promise.all(paths.map((path) => import(pathToFileURL(join(RELEASE_DIST, path)))));
  const [{ WorkerEncoder }, { createHost }, { loadWasm }] = modules;
  return new WorkerEncoder(createHost(await loadWasm()), MODEL);
}

async function fromNpm(book) {
  ort.env.wasm.numThreads = 1;
  const session = await ort.InferenceSession.create(readFileSync(INT8_MODEL));
  const encoder = await wasmEncoder();
  // The peer cuts a longer passage, where Askbook embeds all of it.
  const texts = sample(
    book.passages.map(embeddingText).filter((text) => tokenIds(text).length < 256),
    60,
  );
  const runs = [];
  // Ten passages go first, untimed, so that both have been compiled with optimisation.
  for (const text of [...texts.slice(0, 10), ...texts]) {
    const ids = tokenIds(text);
    runs.push({
      tokens: ids.length,
      ours: await timed(() => encoder.embed(text)),
      theirs: await timed(() => embed(ort, session, ids)),
    });
  }
  const typical = (figure) => mean(runs.slice(-texts.length).map((run) => run[figure]));
  const measure = `Indexing from npm, per core (a passage of ${Math.round(typical('tokens'))} tokens)`;
  faster(measure, typical('ours'), 'onnxruntime-web', typical('theirs'), 1.3);
}

export default async function (book) {
  await fromNpm(book);
  await native(book);
}
