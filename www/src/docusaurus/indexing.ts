/** Runs the indexer on an edition, with the plugin's options, and tells the author how it went. */
import { existsSync } from 'node:fs';
import { relative, resolve, sep } from 'node:path';
import { buildIndex } from '../indexer/index.js';
import type { IndexProgress, IndexReport } from '../indexer/types.js';
import type { Edition } from './editions.js';
import type { PluginOptions } from './options.js';
import { inform, pluginError, warn } from './report.js';
import type { Site } from './site.js';

/** What the indexer's messages cannot know: the remedy in the plugin's terms. */
const REMEDIES: Record<string, string> = {
  no_pages: 'Check the option "exclude", and the front matter: draft, unlisted and "askbook: false" leave a page out.',
  model_unreachable: `In the plugin's options, that is model: 'FOLDER', or model: 'none' for keywords alone.`,
};

const PROGRESS_EVERY_MS = 10_000;

/** Whole lines now and then, since a bar would fight with Docusaurus's own. */
function progressLog(name: string): (progress: IndexProgress) => void {
  let last = Date.now();
  return ({ stage, done, total }) => {
    if (Date.now() - last < PROGRESS_EVERY_MS || total === 0) return;
    last = Date.now();
    const work = stage === 'download' ? 'downloading the model' : 'embedding passages';
    inform(`${name}: ${work}, ${Math.floor((100 * done) / total)}%`);
  };
}

/** A page's path starts with its docs instance. A glob may leave that out, unless it starts with `/`. */
function expandGlob(glob: string): string[] {
  const bare = glob.replace(/^\.\//, '');
  return bare.startsWith('/') ? [bare] : [bare, `*/${bare}`];
}

function modelOf({ model }: PluginOptions, siteDir: string): string | undefined {
  const isFolder = model && model !== 'none' && (model.startsWith('.') || existsSync(resolve(siteDir, model)));
  return isFolder ? resolve(siteDir, model) : model;
}

/** `encoderDir` is the folder of encoder files that the edition shares with the others. */
export async function indexEdition(
  { name, pages, language }: Edition,
  { options, context: { siteDir, siteConfig } }: Site,
  { outDir, encoderDir, signal }: { outDir: string; encoderDir: string; signal?: AbortSignal },
): Promise<IndexReport> {
  const job = {
    pages,
    language,
    outDir,
    siteDir,
    encoderDir: relative(outDir, encoderDir).replaceAll(sep, '/'),
    model: modelOf(options, siteDir),
    embeddings: options.embeddings,
    cacheDir: options.cacheDir && resolve(siteDir, options.cacheDir),
    exclude: options.exclude?.flatMap(expandGlob),
    chunking: options.chunking,
    maintainCase: siteConfig.markdown?.anchors?.maintainCase,
  };
  try {
    return await buildIndex(job, { signal, onProgress: progressLog(name) });
  } catch (error) {
    const { code = 'index_failed', message } = error as { code?: string; message: string };
    throw pluginError(code, `Cannot build the index "${name}": ${message}\n${REMEDIES[code] ?? ''}`.trim());
  }
}

/** Editions share pages, so `said` holds the warnings and notes that need no repeating. */
export function describeIndex(name: string, report: IndexReport, said: Set<string>): void {
  const { pages, passages, embedded, model, warnings, notes } = report;
  const vectors = model ? `${embedded} newly embedded` : 'keywords only';
  inform(`${name}: ${pages} pages, ${passages} passages, ${vectors}.`);
  for (const message of [...warnings, ...notes]) {
    if (!said.has(message)) (warnings.includes(message) ? warn : inform)(message);
    said.add(message);
  }
}
