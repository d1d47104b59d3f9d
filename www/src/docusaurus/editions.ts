/** Turns Docusaurus's loaded docs into the sets of pages that readers search. */
import { join, posix, sep } from 'node:path';
import type { ContentsEntry } from '../indexer/types.js';
import type { BookVersion } from '../protocol/types.js';
import type { AllContent, Context, Doc, Version } from './docusaurus-types.js';
import type { PluginOptions } from './options.js';
import { type SitePage, entryOf, isPublic, pageOf, withSlash } from './pages.js';
import { pluginError } from './report.js';
import { chaptersOf, readSidebars } from './sidebars.js';

/** What a reader of one docs version searches: that version, and the latest of every other docs instance. */
export interface Edition {
  /** The name of its index folder. */
  name: string;
  /** The versions on whose routes it is searched. */
  versions: BookVersion[];
  pages: SitePage[];
  /** Those of `pages` that belong to the version itself. */
  ownPages: SitePage[];
  /** The paths of the docs that are unlisted or opt out. */
  hidden: string[];
  /** The routes of those of them that belong to the version itself. */
  hiddenRoutes: string[];
  contents: ContentsEntry[];
}

/** The edition of every latest version. Pages outside the docs search it too. */
export const LATEST = 'latest';

/** A page keeps its `path` across versions and locales, so globs and stored citations do too. */
function readVersion(
  version: Version,
  folder: string,
  context: Context,
): Pick<Edition, 'pages' | 'hidden' | 'hiddenRoutes' | 'contents'> {
  const { contentPath = '', contentPathLocalized, noIndex } = version;
  const nameOf = (doc: Doc) => posix.join(doc.sourceDirName, posix.basename(doc.source));
  const pathOf = (doc: Doc) => posix.join(folder, nameOf(doc));
  const sidebars = readSidebars(version, pathOf);
  const chapters = new Map([...sidebars].map(([name, entries]) => [name, chaptersOf(entries)]));
  const pages = version.docs.filter(isPublic).map((doc) => {
    const page = pageOf(doc, pathOf(doc), context);
    const isLocalized = contentPathLocalized !== undefined && page.file.startsWith(contentPathLocalized + sep);
    return {
      page: { ...page, chapter: chapters.get(doc.sidebar ?? '')?.get(page.path) },
      original: isLocalized ? join(contentPath, nameOf(doc)) : undefined,
      inheritsNoIndex: noIndex,
    };
  });
  const strays = version.docs.filter((doc) => isPublic(doc) && doc.sidebar === undefined);
  const hidden = version.docs.filter((doc) => !isPublic(doc));
  return {
    pages,
    hidden: hidden.map(pathOf),
    hiddenRoutes: hidden.map(({ permalink }) => permalink),
    contents: [...sidebars.values()].flat().concat(strays.map((doc) => entryOf(pathOf(doc)))),
  };
}

/** A folder name that needs no escaping in a URL, and differs for different versions. */
function editionName(instance: string, version: string): string {
  const escape = (name: string) => name.replace(/[^a-z0-9.]/gu, (char) => `_${char.codePointAt(0)?.toString(16)}`);
  return `${escape(instance)}-${escape(version)}`;
}

/** The latest edition comes first. */
export function findEditions(content: AllContent, context: Context, { include = [] }: PluginOptions): Edition[] {
  const instances = content['docusaurus-plugin-content-docs'] ?? {};
  const versions = Object.entries(instances).flatMap(([instance, { loadedVersions }]) => {
    const folder = instance === 'default' && !('docs' in instances) ? 'docs' : instance;
    return loadedVersions.map((version) => ({ instance, folder, version, ...readVersion(version, folder, context) }));
  });
  if (versions.length === 0 && include.length === 0) {
    throw pluginError(
      'no_pages',
      "There is nothing to index: this site has no docs. Turn on the docs plugin, or set the option include: ['blog', 'pages'].",
    );
  }

  const edition = (name: string, own: typeof versions): Edition => {
    const isOther = (member: (typeof versions)[number]) => own.every(({ instance }) => instance !== member.instance);
    const members = versions.filter((member) => own.includes(member) || (member.version.isLast && isOther(member)));
    return {
      name,
      versions: own.map(({ folder, version: { versionName, label = versionName, path } }) => ({
        docs: folder,
        name: versionName,
        label,
        route: withSlash(path),
      })),
      pages: members.flatMap(({ pages }) => pages),
      ownPages: own.flatMap(({ pages }) => pages),
      hidden: members.flatMap(({ hidden }) => hidden),
      hiddenRoutes: own.flatMap(({ hiddenRoutes }) => hiddenRoutes),
      contents: members.flatMap(({ contents }) => contents),
    };
  };
  const latest = versions.filter(({ version }) => version.isLast);
  const older = versions.filter(({ version }) => !version.isLast);
  return [
    edition(LATEST, latest),
    ...older.map((member) => edition(editionName(member.instance, member.version.versionName), [member])),
  ];
}
