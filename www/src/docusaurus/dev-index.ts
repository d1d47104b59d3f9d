/** Keeps the indexes current under `docusaurus start`, in the background. */
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { FOLDER, writeCode, writeLabels } from './assets.js';
import { writeClientModule } from './client-module.js';
import type { Context } from './docusaurus-types.js';
import { describeIndex, indexEdition } from './indexing.js';
import type { Site } from './site.js';

const PASS_SUFFIX = /\.pass\d+$/;

/** Each pass of the indexer writes new folders and then points the page at them, so an open chat follows by hot reload. */
class DevIndex {
  readonly folder: string;
  #site: Site | undefined;
  #started = false;
  #hasVectors = false;
  #passes = 0;
  #shownSuffix = '';
  #running = Promise.resolve();
  #controller = new AbortController();
  readonly #said = new Set<string>();

  constructor(folder: string) {
    this.folder = folder;
  }

  /** Called when the bundler starts to watch. A build never gets here. */
  start(): void {
    if (this.#started) return;
    this.#started = true;
    rmSync(this.folder, { recursive: true, force: true });
    writeCode(this.folder);
    if (this.#site) this.update(this.#site);
  }

  /** Called each time that content has loaded. It returns at once. */
  update(site: Site): void {
    this.#site = site;
    if (!this.#started) return writeClientModule(site);
    writeLabels(this.folder, site.translations);
    // Stopping loses little, since finished embeddings stay cached.
    this.#controller.abort();
    const { signal } = (this.#controller = new AbortController());
    this.#running = this.#running
      .then(() => this.#refresh(site, signal))
      .catch((error: Error) => void (signal.aborted || console.error(error.message)));
  }

  /** The first vectors can take minutes, so until then a quick pass of keywords goes ahead of them. */
  async #refresh(site: Site, signal: AbortSignal): Promise<void> {
    if (!this.#hasVectors && site.options.model !== 'none') {
      await this.#pass({ ...site, options: { ...site.options, model: 'none', embeddings: undefined } }, signal);
    }
    await this.#pass(site, signal);
    this.#hasVectors = site.options.model !== 'none';
  }

  async #pass(site: Site, signal: AbortSignal): Promise<void> {
    const suffix = `.pass${++this.#passes}`;
    const encoderDir = join(this.folder, 'model');
    for (const edition of site.editions) {
      const outDir = join(this.folder, edition.name + suffix);
      describeIndex(edition.name, await indexEdition(edition, site, { outDir, encoderDir, signal }), this.#said);
    }
    // The pass on screen stays too, since the page needs a moment to move on.
    for (const name of readdirSync(this.folder)) {
      const other = PASS_SUFFIX.exec(name)?.[0];
      if (other && other !== suffix && other !== this.#shownSuffix)
        rmSync(join(this.folder, name), { recursive: true });
    }
    this.#shownSuffix = suffix;
    writeClientModule(site, suffix);
  }
}

const byFolder = new Map<string, DevIndex>();

/** A change to the site's configuration makes a new plugin, but the dev server and its index carry on. */
export function devIndexOf({ generatedFilesDir }: Context): DevIndex {
  const folder = join(generatedFilesDir, FOLDER, 'static');
  const index = byFolder.get(folder) ?? new DevIndex(folder);
  byFolder.set(folder, index);
  return index;
}
