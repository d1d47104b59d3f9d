/** Describes a doc, a post or a standalone page to the indexer. */
import { join } from 'node:path';
import type { ContentsEntry, Page } from '../indexer/types.js';
import type { Context, Metadata } from './docusaurus-types.js';

export interface SitePage {
  page: Page;
  /** The default locale's file, if this locale has one of its own. */
  original?: string;
  /** Its docs version gives every page `noindex`. */
  inheritsNoIndex?: boolean;
}

export const withSlash = (route: string) => (route.endsWith('/') ? route : `${route}/`);

/** Docusaurus applies `trailingSlash` to routes and links, but not to the permalinks that it hands to plugins. */
function pageUrl(permalink: string, { baseUrl, siteConfig: { trailingSlash } }: Context): string {
  if (trailingSlash === undefined || permalink === baseUrl) return permalink;
  return trailingSlash ? withSlash(permalink) : permalink.replace(/\/$/, '');
}

/** The front matter decides, since the dev server shows drafts and unlisted pages as ordinary ones. */
export function isListed({ frontMatter }: Metadata): boolean {
  return !frontMatter?.draft && !frontMatter?.unlisted;
}

export function isPublic(metadata: Metadata): boolean {
  return isListed(metadata) && metadata.frontMatter?.askbook !== false;
}

/** The path of its file from the site's folder. */
export const sourceOf = ({ source }: Metadata) => source.replace(/^@site\//, '');

export function pageOf(metadata: Metadata, path: string, context: Context): Page {
  return {
    file: join(context.siteDir, sourceOf(metadata)),
    path,
    url: pageUrl(metadata.permalink, context),
    title: metadata.title,
    tags: metadata.tags?.map(({ label }) => label),
  };
}

/** A page's entry in the outline. Without a label it shows the page's title. */
export const entryOf = (path: string, label = ''): ContentsEntry => ({ label, documentId: path, children: [] });
