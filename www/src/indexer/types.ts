/** What the indexer takes and gives when a program, such as the Docusaurus plugin, calls it. */

import type { ChunkOptions, Metadata } from '../types/search.js';

/** A Markdown or MDX file, with what the site generator knows about it. */
export interface Page {
  /** Where the source is on disk. */
  file: string;
  /** The page's id, and its `path` in search results. Unique within the index. */
  path: string;
  /** The page's link, without an anchor. */
  url: string;
  title?: string;
  chapter?: string;
  /** Defaults to the tags in the front matter. */
  tags?: string[];
  /** Added to the metadata from the front matter. */
  metadata?: Metadata;
}

/** An OpenAI-compatible `/embeddings` service, used in place of a local model. */
export interface RemoteEmbeddings {
  /** Base URL. The key, if any, is read from the environment variable `ASKBOOK_EMBEDDINGS_KEY`. */
  endpoint: string;
  model: string;
  dimensions?: number;
  queryPrefix?: string;
  /** The base URL that browsers call, such as the author's proxy. Defaults to `endpoint`. */
  publicEndpoint?: string;
}

export interface IndexJob {
  pages: Page[];
  /** The folder to write. Files that the indexer did not write are left alone. */
  outDir: string;
  /** What `@site/` stands for in imports of partials. */
  siteDir?: string;
  /** A language tag such as `en` or `pt-BR`. Detected by default. */
  language?: string;
  /** A Hugging Face name, a folder, or `none`. */
  model?: string;
  embeddings?: RemoteEmbeddings;
  /** Where encoder files go, relative to `outDir`. Several indexes can share one, such as `../model`. */
  encoderDir?: string;
  /** Defaults to `askbook` in the user's cache folder. */
  cacheDir?: string;
  /** Globs, matched against each page's `path`. */
  exclude?: string[];
  chunking?: ChunkOptions;
  /** Docusaurus's `markdown.anchors.maintainCase`: anchors keep the case of their headings. */
  maintainCase?: boolean;
}

export interface IndexProgress {
  stage: 'download' | 'embed';
  /** Bytes or passages. */
  done: number;
  total: number;
}

export interface IndexReport {
  pages: number;
  passages: number;
  /** Passages that were not in the cache. */
  embedded: number;
  language: string;
  /** Null for an index of keywords alone. */
  model: string | null;
  /** Each names a file and a cause. */
  warnings: string[];
  /** Facts that are no fault, such as that an English model was not used for this language. */
  notes: string[];
  /** Every distinct link that a citation can have, with the `path` of its page. */
  links: { path: string; url: string }[];
}
