/** Finds the files that Docusaurus has built. */
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { IndexJob } from '../indexer/types.js';
import type { Context } from './docusaurus-types.js';
import type { SitePage } from './pages.js';

/** Docusaurus escapes some routes and not others. */
export function decode(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

/** The file that is served at a route under the site's `baseUrl`, if one was built. */
export function builtFile(route: string, { baseUrl, outDir }: Context): string | undefined {
  const path = decode(route.slice(baseUrl.length));
  return [join(path, 'index.html'), `${path}.html`, path]
    .map((candidate) => join(outDir, candidate))
    .find((candidate) => existsSync(candidate) && statSync(candidate).isFile());
}

/** Besides the setting, a theme or a plugin can add it to every page. It is then on the page for missing pages too. */
function hasSiteWideNoIndex(context: Context): boolean {
  const notFound = builtFile(`${context.baseUrl}404.html`, context);
  return context.siteConfig.noIndex || (!!notFound && /<meta[^>]*noindex/i.test(readFileSync(notFound, 'utf8')));
}

export function builtPages(pages: SitePage[], context: Context): Pick<IndexJob, 'rendered' | 'inheritedNoIndex'> {
  const isSiteWide = hasSiteWideNoIndex(context);
  const files = pages.flatMap(({ page }): [string, string][] => {
    const file = builtFile(page.url, context);
    return file ? [[page.path, file]] : [];
  });
  return {
    rendered: Object.fromEntries(files),
    inheritedNoIndex: pages.filter(({ inheritsNoIndex }) => isSiteWide || inheritsNoIndex).map(({ page }) => page.path),
  };
}
