/** Lists what a site holds besides its docs. The indexer decides which of it the option `include` takes. */
import { join, posix, relative, resolve, sep } from 'node:path';
import type { ContentsEntry, IndexJob } from '../indexer/types.js';
import type { AllContent, Context, Metadata } from './docusaurus-types.js';
import type { PluginOptions } from './options.js';
import { type SitePage, entryOf, isPublic, pageOf, sourceOf } from './pages.js';

/** All folders are paths from the site's. */
export interface Extras {
  posts: SitePage[];
  pages: SitePage[];
  contents: ContentsEntry[];
  /** The folders of the posts and pages. */
  folders: string[];
  /** Those, and the folders of the docs and of all translations. */
  contentFolders: string[];
}

/** The entries of `include` that are no globs, each with its plugin's default folder. */
const KINDS = { blog: 'blog', pages: 'src/pages' };
type Kind = keyof typeof KINDS;

type InstanceOptions = { id?: string; path?: string } | undefined;

function fromSite(path: string, { siteDir }: Context): string {
  return relative(siteDir, resolve(siteDir, path)).replaceAll(sep, '/');
}

/** Docusaurus hands over an instance's content but not its options, so these are looked up in the configuration. */
function folderOf(kind: Kind, id: string, context: Context): string {
  const { presets = [], plugins = [] } = context.siteConfig;
  const withOptions = (entries: unknown[]) => entries.filter(Array.isArray) as [unknown, Record<string, unknown>?][];
  const isOfKind = (name: string) => (/content-(docs|blog|pages)/.exec(name)?.[1] ?? name).includes(kind);
  const instances = [
    ...withOptions(presets).map(([, options]) => options?.[kind]),
    ...withOptions(plugins).flatMap(([name, options]) => (isOfKind(String(name)) ? [options] : [])),
  ] as InstanceOptions[];
  return fromSite(
    instances.find((options) => options && (options.id ?? 'default') === id)?.path ?? KINDS[kind],
    context,
  );
}

/** A page's `path` is that of the default locale's file, so one glob serves every locale. */
function readInstance(kind: Kind, id: string, all: Metadata[], chapter: string | undefined, context: Context) {
  const folder = folderOf(kind, id, context);
  const localized = `/docusaurus-plugin-content-${kind}${id === 'default' ? '' : `-${id}`}/`;
  const pages = all.filter(isPublic).map((metadata): SitePage => {
    const [source = '', localizedName] = sourceOf(metadata).split(localized);
    const path = localizedName ? posix.join(folder, localizedName) : source;
    return {
      page: { ...pageOf(metadata, path, context), chapter },
      original: localizedName && join(context.siteDir, path),
    };
  });
  return { folder, pages, chapter };
}

function groupOf(label: string, pages: SitePage[]): ContentsEntry {
  return { label, children: pages.map(({ page }) => entryOf(page.path)) };
}

export function findExtras(content: AllContent, context: Context): Extras {
  const blogs = Object.entries(content['docusaurus-plugin-content-blog'] ?? {}).map(([id, blog]) => {
    const posts = blog?.blogPosts.map(({ metadata }) => metadata) ?? [];
    return readInstance('blog', id, posts, blog?.blogTitle ?? 'Blog', context);
  });
  const others = Object.entries(content['docusaurus-plugin-content-pages'] ?? {}).map(([id, pages]) =>
    readInstance('pages', id, pages ?? [], undefined, context),
  );
  // Docusaurus lists them as the disk does.
  const pages = others.flatMap(({ pages }) => pages).sort((a, b) => (a.page.url < b.page.url ? -1 : 1));
  const folders = [...blogs, ...others].map(({ folder }) => folder);
  const docsFolders = Object.values(content['docusaurus-plugin-content-docs'] ?? {}).flatMap(({ loadedVersions }) =>
    loadedVersions.flatMap(({ contentPath }) => contentPath ?? []),
  );
  const translations = join(context.localizationDir ?? 'i18n/en', '..');
  return {
    posts: blogs.flatMap(({ pages }) => pages),
    pages,
    contents: [...blogs.map(({ chapter = '', pages }) => groupOf(chapter, pages)), groupOf('Pages', pages)],
    folders,
    contentFolders: [...folders, ...docsFolders, translations].map((folder) => fromSite(folder, context)),
  };
}

/** The globs of `include`, as plain paths from the site's folder, however the author began them. */
function globsOf({ include = [] }: PluginOptions, { siteDir }: Context): string[] {
  return include
    .filter((entry) => !Object.hasOwn(KINDS, entry))
    .map((entry) => (entry.startsWith(siteDir + sep) ? entry.slice(siteDir.length).replaceAll(sep, '/') : entry))
    .map((entry) => posix.join('.', entry.replace(/^@site\//, '')).replace(/\/$/, ''));
}

function buildFolders(context: Context): string[] {
  return ['build', context.outDir, context.generatedFilesDir].map((folder) => fromSite(folder, context));
}

export function extrasJob(extras: Extras, options: PluginOptions, context: Context): IndexJob['extras'] {
  const { staticDirectories = ['static'] } = context.siteConfig;
  return {
    include: [...(options.include ?? []).filter((entry) => Object.hasOwn(KINDS, entry)), ...globsOf(options, context)],
    posts: extras.posts.map(({ page }) => page),
    pages: extras.pages.map(({ page }) => page),
    contentFolders: extras.contentFolders,
    staticFolders: staticDirectories.map((folder) => fromSite(folder, context)),
    buildFolders: buildFolders(context),
    baseUrl: context.baseUrl,
  };
}

/** The further files, for the dev server. Posts and pages are watched by their own plugins. */
export function pathsToWatch(context: Context, options: PluginOptions): string[] {
  const globs = globsOf(options, context).flatMap((glob) => [glob, `${glob}/**`]);
  const ignored = ['**/node_modules', ...buildFolders(context)].map((folder) => `!${folder}/**`);
  return globs.length > 0 ? [...globs, ...ignored] : [];
}
