/** What the indexer needs to know of the site for readers' own assistants: its locales, and where `llms.txt` goes. */
import { posix } from 'node:path';
import type { IndexJob } from '../indexer/types.js';
import { FOLDER } from './assets.js';
import type { Context } from './docusaurus-types.js';
import { type Edition, LATEST } from './editions.js';
import type { Site } from './site.js';

/** The locales that share this one's host. One on another domain is a site of its own. */
function localesOf({ baseUrl, i18n }: Context, edition: string): IndexJob['locales'] {
  const { locales, localeConfigs, currentLocale, defaultLocale } = i18n;
  // Docusaurus before 3.9 does not say where each is.
  const root = currentLocale === defaultLocale ? baseUrl : baseUrl.replace(new RegExp(`${currentLocale}/$`), '');
  const folder = (route: string) => `${route}${FOLDER}/${edition}`;
  const found = locales.flatMap((name) => {
    const {
      url,
      label = name,
      baseUrl: own = name === defaultLocale ? root : `${root}${name}/`,
    } = localeConfigs[name] ?? {};
    const route = name === currentLocale ? baseUrl : own;
    const isBeside = url === localeConfigs[currentLocale]?.url && (name === currentLocale || route !== baseUrl);
    return isBeside ? { name, label, route, index: posix.relative(folder(baseUrl), folder(route)) } : [];
  });
  return found.length > 1 ? found : undefined;
}

/** The latest versions have the site's root. Each other has its own route, unless that is the root too. */
function llmsOf({ name, versions: [version] }: Edition, { baseUrl, outDir, siteConfig }: Context): IndexJob['llms'] {
  const { title, tagline } = siteConfig;
  if (name === LATEST || !version) return { root: outDir, title, summary: tagline };
  const route = version.route === baseUrl ? `${baseUrl}${FOLDER}/${name}/` : version.route;
  return { root: outDir, route, title: `${title} ${version.label}`, summary: tagline };
}

/** For a locale that has been built. */
export function assistantsJob(
  edition: Edition,
  { context, options }: Site,
): Pick<IndexJob, 'site' | 'locales' | 'llms'> {
  const { url } = context.siteConfig;
  return {
    site: url && new URL(context.baseUrl, url).href,
    locales: localesOf(context, edition.name),
    llms: options.llms ? llmsOf(edition, context) : undefined,
  };
}
