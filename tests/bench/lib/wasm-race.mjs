/** Embeds the texts on standard input with the npm package's encoder and with onnxruntime-web, and prints mean times. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import * as ort from 'onnxruntime-web';
import { MODEL } from '../../../scripts/lib/paths.mjs';
import { embed } from '../pages/minilm.js';
import { INT8_MODEL, tokenIds } from './onnx.mjs';
import { RELEASE_DIST } from './paths.mjs';
import { mean, timed } from './report.mjs';

ort.env.wasm.numThreads = 1;
const session = await ort.InferenceSession.create(readFileSync(INT8_MODEL));
const { loadEmbedder } = await import(pathToFileURL(join(RELEASE_DIST, 'indexer/embedder.js')));
const [encoder, texts, runs] = [loadEmbedder(MODEL), await json(process.stdin), []];
// Ten passages go first, untimed, so that both have been compiled with optimisation.
for (const text of [...texts.slice(0, 10), ...texts]) {
  const ids = tokenIds(text);
  runs.push({
    tokens: ids.length,
    ours: await timed(() => encoder.embed(text)),
    theirs: await timed(() => embed(ort, session, ids)),
  });
}
const typical = (figure) => [figure, mean(runs.slice(-texts.length).map((run) => run[figure]))];
const figures = Object.fromEntries(['tokens', 'ours', 'theirs'].map(typical));
console.log(JSON.stringify({ version: process.versions.node, ...figures }));
