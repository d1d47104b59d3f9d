/** Runs the indexer on an edition, with the plugin's options, and tells the author how it went. */
import { existsSync } from 'node:fs';
import { basename, relative, resolve, sep } from 'node:path';
import { buildIndex } from '../indexer/index.js';
import type { IndexJob, IndexProgress, IndexReport } from '../indexer/types.js';
import { assistantsJob } from './assistants.js';
import { builtPages } from './built-pages.js';
import type { Edition } from './editions.js';
import { extrasJob } from './extras.js';
import { languageJob } from './languages.js';
import type { PluginOptions } from './options.js';
import { inform, listing, pluginError, warn } from './report.js';
import type { Site } from './site.js';

/** What the indexer's messages cannot know: the remedy in the plugin's terms. */
const REMEDIES: Record<string, string> = {
  no_pages:
    'Check the options "include" and "exclude", and the front matter: draft, unlisted and "askbook: false" leave a page out.',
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

/** A page's path starts with its docs instance or one of `folders`. A glob may leave that out, unless it starts with `/`. */
function expandGlob(glob: string, folders: string[]): string[] {
  const bare = glob.replace(/^\.\//, '');
  return bare.startsWith('/') ? [bare] : [bare, ...['*', ...folders].map((folder) => `${folder}/${bare}`)];
}

function modelOf({ model }: PluginOptions, siteDir: string): string | undefined {
  const isFolder = model && model !== 'none' && (model.startsWith('.') || existsSync(resolve(siteDir, model)));
  return isFolder ? resolve(siteDir, model) : model;
}

interface Target {
  /** Its name is the edition's, with an ending that the folders of all editions share. */
  outDir: string;
  /** The folder of encoder files that the edition shares with the others. */
  encoderDir: string;
  /** Docusaurus has written the pages' HTML. */
  isBuilt?: boolean;
  signal?: AbortSignal;
}

export async function indexEdition(
  edition: Edition,
  site: Site,
  { outDir, encoderDir, isBuilt, signal }: Target,
): Promise<IndexReport> {
  const { name, pages, ownPages, hidden, contents } = edition;
  const { options, context, extras } = site;
  const { siteDir, siteConfig } = context;
  const candidates = [...pages, ...extras.posts, ...extras.pages];
  const suffix = basename(outDir).slice(name.length);
  const job: IndexJob = {
    pages: pages.map(({ page }) => page),
    extras: extrasJob(site.extras, site.options, site.context),
    contents: [...contents, ...extras.contents],
    ...languageJob(candidates, ownPages, site),
    ...(isBuilt && { ...builtPages(candidates, context), ...assistantsJob(edition, site) }),
    outDir,
    siteDir,
    encoderDir: relative(outDir, encoderDir).replaceAll(sep, '/'),
    model: modelOf(options, siteDir),
    embeddings: options.embeddings,
    cacheDir: options.cacheDir && resolve(siteDir, options.cacheDir),
    exclude: options.exclude?.flatMap((glob) => expandGlob(glob, extras.folders)),
    metadata: options.metadata,
    hidden,
    // These go in the manifest, which is revalidated for each question. A page's script may be from before a release.
    versions: site.editions.flatMap((other) =>
      other.versions.map((version) => ({ version, index: other.name + suffix })),
    ),
    chunking: options.chunking,
    format: siteConfig.markdown?.format ?? 'mdx',
    maintainCase: siteConfig.markdown?.anchors?.maintainCase,
  };
  try {
    return await buildIndex(job, { signal, onProgress: progressLog(name) });
  } catch (error) {
    const { code = 'index_failed', message } = error as { code?: string; message: string };
    throw pluginError(code, `Cannot build the index "${name}": ${message}\n${REMEDIES[code] ?? ''}`.trim());
  }
}

/** Joins the messages that say the same of several files, as `FILE: FACT`, into one that lists the files. */
function grouped(messages: string[]): string[] {
  const byFact = new Map<string, [message: string, file: string][]>();
  for (const message of messages) {
    const [, file = '', fact = message] = /^([^:]+\.\w+): (.*)/s.exec(message) ?? [];
    byFact
      .set(fact, byFact.get(fact) ?? [])
      .get(fact)
      ?.push([message, file]);
  }
  return [...byFact].flatMap(([fact, group]) =>
    group.length === 1
      ? group.map(([message]) => message)
      : `${group.length} files: ${fact}:${listing(group.map(([, file]) => file))}`,
  );
}

/** Editions share pages, so `said` holds the warnings and notes that need no repeating. */
export function describeIndex(name: string, report: IndexReport, said: Set<string>): void {
  const { pages, passages, embedded, model, warnings, notes } = report;
  const vectors = model ? `${embedded} newly embedded` : 'keywords only';
  inform(`${name}: ${pages} pages, ${passages} passages, ${vectors}.`);
  const news = (messages: string[]) => grouped(messages.filter((message) => !said.has(message) && said.add(message)));
  news(warnings).forEach(warn);
  news(notes).forEach(inform);
}
