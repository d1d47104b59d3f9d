/** Build times: the native command, the npm package's wasm, and a rebuild. */
import { execFileSync } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { INTEGRATIONS } from '../../../scripts/integrations.mjs';
import { publish } from '../../../scripts/lib/files.mjs';
import { MODEL, tempFolder } from '../../support/books.mjs';
import { embeddingText } from '../lib/book.mjs';
import { buildIndex } from '../lib/command.mjs';
import { F32_MODEL, INT8_MODEL, embedOnAllCores, tokenIds, uncutTokenCount } from '../lib/onnx.mjs';
import { RELEASE_DIST } from '../lib/paths.mjs';
import { sample } from '../lib/questions.mjs';
import { atMost, faster, printTable, sum, time, timed } from '../lib/report.mjs';

/** Askbook's whole command with an empty cache, against no more than onnxruntime's forward passes. */
async function native(book) {
  const docs = tempFolder();
  publish(book.docs, docs, () => false);
  const options = { cache: tempFolder(), folder: tempFolder() };
  const first = await buildIndex(docs, options);
  const inputs = book.passages.map((passage) => tokenIds(embeddingText(passage)));
  const share = sum(inputs.map((ids) => ids.length)) / sum(book.passages.map(embeddingText).map(uncutTokenCount));
  const setting = `${availableParallelism()} cores; the peer keeps ${Math.round(100 * share)}% of the tokens`;
  for (const [peer, model, factor] of [
    ['int8', INT8_MODEL, 1.3],
    ['f32', F32_MODEL, 1.5],
  ]) {
    const theirs = await timed(() => embedOnAllCores(inputs, model));
    faster(`Native indexing of ${book.name} (${setting})`, first.ms, `onnxruntime ${peer}`, theirs, factor);
  }

  const page = join(docs, book.passages[book.passages.length >> 1].path);
  appendFileSync(page, '\n\nThis paragraph is new, so the page must be read and its end embedded again.\n');
  const { ms } = await buildIndex(docs, options);
  atMost(`Rebuild after editing one page (${time(ms)})`, (100 * ms) / first.ms, 5, (share) => `${share.toFixed(1)}%`);
}

async function fromNpm(book) {
  // The peer cuts a longer passage, where Askbook embeds all of it.
  const fitting = book.passages.map(embeddingText).filter((text) => tokenIds(text).length < 256);
  const input = JSON.stringify(sample(fitting, 60));
  for (const node of [process.execPath, INTEGRATIONS.node22()]) {
    const script = fileURLToPath(new URL('../lib/wasm-race.mjs', import.meta.url));
    const { version, tokens, ours, theirs } = JSON.parse(execFileSync(node, [script], { input }));
    const measure = `Indexing from npm on Node ${version}, per core (a passage of ${Math.round(tokens)} tokens)`;
    faster(measure, ours, 'onnxruntime-web', theirs, 2);
  }
  const args = ['index', book.docs, '--out', tempFolder(), '--model', MODEL, '--quiet'];
  const env = { ...process.env, ASKBOOK_CACHE_DIR: tempFolder() };
  const ms = await timed(() => execFileSync(process.execPath, [join(RELEASE_DIST, 'cli/main.js'), ...args], { env }));
  printTable('The npm command, with an empty cache', [{ Book: book.name, Node: process.version, Time: time(ms) }]);
}

export default async function (book) {
  await fromNpm(book);
  await native(book);
}
