/** A book under test: Askbook's index, and the same passages as each peer indexes them. */
import { writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { insertMultiple, save } from '@orama/orama';
import { build } from 'esbuild';
import MiniSearch from 'minisearch';
import * as pagefind from 'pagefind';
import { MODEL, tempFolder } from '../../support/books.mjs';
import { OPTIONS } from '../pages/minisearch.js';
import { emptyDatabase } from '../pages/orama-database.js';
import { buildIndex, readPassages } from './command.mjs';
import { cachedVectors } from './onnx.mjs';
import { ONNX_FOLDER, RELEASE_DIST } from './paths.mjs';
import { readQuestions } from './questions.mjs';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

/** A function that does `work` the first time, and gives the same result after that. */
function lazy(work) {
  let result;
  return () => (result ??= work());
}

/** What a peer embeds: like Askbook, the page's title and the heading before the text. */
export function embeddingText({ title, section, text }) {
  return `${section === title ? title : `${title} > ${section}`}\n${text}`;
}

/** Each peer's page script, bundled and minified as a site would ship it. */
const pageScripts = lazy(async () => {
  const entryPoints = ['askbook', 'minisearch', 'onnx', 'orama', 'pagefind'].map((name) => here(`../pages/${name}.js`));
  const outdir = tempFolder();
  const external = ['/dist/*', '/peers/*'];
  await build({ entryPoints, outdir, external, bundle: true, splitting: true, minify: true, format: 'esm' });
  return outdir;
});

/** One record for each page, as Pagefind makes of a site. */
async function writePagefind(passages, folder) {
  const { index } = await pagefind.createIndex();
  for (const path of new Set(passages.map((passage) => passage.path))) {
    const own = passages.filter((passage) => passage.path === path);
    const content = own.map(({ section, text }) => `${section}\n${text}`).join('\n');
    await index.addCustomRecord({ url: `/${path}`, content, language: 'en', meta: { title: own[0].title, path } });
  }
  const { errors } = await index.writeFiles({ outputPath: folder });
  await pagefind.close();
  if (errors.length > 0) throw new Error(errors.join('\n'));
}

async function writePeerIndexes(passages, vectors) {
  const folder = tempFolder();
  const records = passages.map(({ title, section, text }, number) => ({ id: String(number), title, section, text }));

  const miniSearch = new MiniSearch(OPTIONS);
  miniSearch.addAll(records);
  writeFileSync(join(folder, 'minisearch.json'), JSON.stringify(miniSearch));

  const orama = emptyDatabase();
  await insertMultiple(
    orama,
    records.map((record, number) => ({ ...record, embedding: [...vectors[number]] })),
  );
  writeFileSync(join(folder, 'orama.json'), JSON.stringify(save(orama)));

  writeFileSync(join(folder, 'vectors.bin'), Buffer.concat(vectors.map(({ buffer }) => new Uint8Array(buffer))));
  await writePagefind(passages, join(folder, 'pagefind'));
  return folder;
}

/** Indexes a book with Askbook. The peers' files are made when a section first asks for them. */
export async function openBook(docs, questionFile) {
  const { folder: index } = await buildIndex(docs);
  const passages = await readPassages(index);
  const vectors = lazy(() => cachedVectors(passages.map(embeddingText)));
  const mounts = {
    '/dist/': RELEASE_DIST,
    '/askbook/': index,
    '/pages/': await pageScripts(),
    '/onnxruntime/': here('../node_modules/onnxruntime-web/dist'),
    '/onnx-model/': ONNX_FOLDER,
    '/tokenizer/': MODEL,
  };
  return {
    name: basename(basename(docs) === 'docs' ? dirname(docs) : docs),
    docs,
    index,
    passages,
    questions: readQuestions(questionFile),
    vectors,
    mounts,
    peerMounts: lazy(async () => ({ ...mounts, '/peers/': await writePeerIndexes(passages, await vectors()) })),
  };
}
