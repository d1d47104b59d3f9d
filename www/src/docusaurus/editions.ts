/** Turns Docusaurus's loaded docs into the sets of pages that readers search. */
import { join, posix, sep } from 'node:path';
import type { Page } from '../indexer/types.js';
import type { AllContent, Context, Doc, SidebarItem, Version } from './docusaurus-types.js';
import type { PluginOptions } from './options.js';
import { pluginError } from './report.js';

/** What a reader of one docs version searches: that version, and the latest of every other docs instance. */
export interface Edition {
  /** The name of its index folder. */
  name: string;
  /** The routes on which it is searched. Each ends with `/`. */
  routes: string[];
  pages: Page[];
  /** Undefined leaves it to the indexer to detect. */
  language: string | undefined;
}

/** The edition of every latest version. Pages outside the docs search it too. */
export const LATEST = 'latest';

interface LocalePage extends Page {
  translated: boolean;
}

const withSlash = (route: string) => (route.endsWith('/') ? route : `${route}/`);

/** Docusaurus applies `trailingSlash` to routes and links, but not to the permalinks that it hands to plugins. */
function pageUrl(permalink: string, { baseUrl, siteConfig: { trailingSlash } }: Context): string {
  if (trailingSlash === undefined || permalink === baseUrl) return permalink;
  return trailingSlash ? withSlash(permalink) : permalink.replace(/\/$/, '');
}

/** The front matter decides, since the dev server shows drafts and unlisted pages as ordinary ones. */
function isPublic({ frontMatter }: Doc): boolean {
  return !frontMatter.draft && !frontMatter.unlisted && frontMatter.askbook !== false;
}

function holds(item: SidebarItem, id: string): boolean {
  const isTheDoc = (item.type === 'doc' && item.id === id) || item.link?.id === id;
  return isTheDoc || (item.items ?? []).some((inner) => holds(inner, id));
}

/** The top-level category of the sidebar under which a page stands. */
function chapterOf(doc: Doc, version: Version): string | undefined {
  return version.sidebars[doc.sidebar ?? '']?.find((item) => item.type === 'category' && holds(item, doc.id))?.label;
}

/** A page keeps its `path` across versions and locales, so globs and stored citations do too. */
function pagesOf(version: Version, folder: string, context: Context): LocalePage[] {
  return version.docs.filter(isPublic).map((doc) => {
    const file = join(context.siteDir, doc.source.replace(/^@site\//, ''));
    return {
      file,
      path: posix.join(folder, doc.sourceDirName, posix.basename(doc.source)),
      url: pageUrl(doc.permalink, context),
      title: doc.title,
      chapter: chapterOf(doc, version),
      tags: doc.tags.map(({ label }) => label),
      translated: version.contentPathLocalized !== undefined && file.startsWith(version.contentPathLocalized + sep),
    };
  });
}

function isMostlyTranslated(pages: LocalePage[]): boolean {
  return pages.filter(({ translated }) => translated).length * 2 >= pages.length;
}

/** Docusaurus fills a locale's gaps with the default locale's pages, so a locale may not be in its own language. */
function languageOf(isTranslated: boolean, { i18n }: Context, { language }: PluginOptions): string | undefined {
  const locale = isTranslated ? i18n.currentLocale : i18n.defaultLocale;
  if (language && locale === i18n.defaultLocale) return language;
  // A site that says nothing of its language is "en" to Docusaurus, whatever it is written in.
  if (i18n.locales.length === 1 && locale === 'en') return undefined;
  return i18n.localeConfigs[locale]?.htmlLang ?? locale;
}

/** A folder name that needs no escaping in a URL, and differs for different versions. */
function editionName(instance: string, version: string): string {
  const escape = (name: string) => name.replace(/[^a-z0-9.]/gu, (char) => `_${char.codePointAt(0)?.toString(16)}`);
  return `${escape(instance)}-${escape(version)}`;
}

/** The latest edition comes first. */
export function findEditions(content: AllContent, context: Context, options: PluginOptions): Edition[] {
  const instances = content['docusaurus-plugin-content-docs'] ?? {};
  const versions = Object.entries(instances).flatMap(([instance, { loadedVersions }]) => {
    const folder = instance === 'default' && !('docs' in instances) ? 'docs' : instance;
    return loadedVersions.map((version) => ({ instance, version, pages: pagesOf(version, folder, context) }));
  });
  if (versions.length === 0) {
    throw pluginError('no_pages', 'There is nothing to index: this site has no docs. Turn on the docs plugin.');
  }

  const latest = versions.filter(({ version }) => version.isLast);
  const edition = (name: string, own: typeof versions): Edition => {
    const others = latest.filter((other) => own.every(({ instance }) => instance !== other.instance));
    const ownPages = own.flatMap((member) => member.pages);
    const pages = [...ownPages, ...others.flatMap((member) => member.pages)];
    return {
      name,
      routes: own.map(({ version }) => withSlash(version.path)),
      pages: pages.map(({ file, path, url, title, chapter, tags }) => ({ file, path, url, title, chapter, tags })),
      language: languageOf([ownPages, pages].some(isMostlyTranslated), context, options),
    };
  };
  const older = versions.filter(({ version }) => !version.isLast);
  return [
    edition(LATEST, latest),
    ...older.map((member) => edition(editionName(member.instance, member.version.versionName), [member])),
  ];
}
