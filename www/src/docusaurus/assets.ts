/**
 * The files that a site serves besides its indexes. The widget is copied rather than bundled,
 * so it behaves the same under any bundler and adds nothing to the site's own chunks.
 */
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, readdirSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Translations } from './labels.js';

/** The folder under the site's `baseUrl` that holds all that the plugin adds. */
export const FOLDER = 'askbook';
export const LABELS_FILE = 'labels.json';

const DIST = fileURLToPath(new URL('..', import.meta.url));
const FOR_BROWSERS =
  /^(?!(cli|docusaurus|indexer|mcp|options|protocol|proxy|react|types)\/|wasm\/indexer).*\.(js|wasm|css|json|txt)$/;

const CODE = readdirSync(DIST, { recursive: true, encoding: 'utf8' })
  .map((path) => path.replaceAll(sep, '/'))
  .filter((path) => FOR_BROWSERS.test(path))
  .sort()
  .map((path) => ({ path, bytes: readFileSync(join(DIST, path)) }));

const codeHash = CODE.reduce((hash, { path, bytes }) => hash.update(path).update(bytes), createHash('sha256'));

/** Named by its content, so that no cache can pair one release's JavaScript with another's wasm. */
const CODE_FOLDER = `code.${codeHash.digest('hex').slice(0, 8)}`;

/** The widget's loader, within `FOLDER`. */
export const LOADER = `${CODE_FOLDER}/widget.js`;
export const LOADER_WITH_SEARCH = `${CODE_FOLDER}/widget-with-search.js`;

/** Replaces a file in one step, because the dev server may be reading it. */
export function writeFile(path: string, content: string | Uint8Array): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.tmp`, content);
  renameSync(`${path}.tmp`, path);
}

/** For a module of the site, since each write makes the dev server compile again. */
export function writeIfChanged(path: string, source: string): void {
  if (!existsSync(path) || readFileSync(path, 'utf8') !== source) writeFile(path, source);
}

export function writeCode(folder: string): void {
  for (const { path, bytes } of CODE) writeFile(join(folder, CODE_FOLDER, path), bytes);
}

export function writeLabels(folder: string, { labels }: Translations): void {
  writeFile(join(folder, LABELS_FILE), JSON.stringify(labels));
}
