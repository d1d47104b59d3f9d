/** Checks that every link that a citation can have leads somewhere in the built site. */
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { IndexReport } from '../indexer/types.js';
import type { Context } from './docusaurus-types.js';
import { report } from './report.js';

/** Docusaurus wrote this HTML, so its forms are few: minifiers change only how a value is quoted. */
const ID_ATTRIBUTE = /<[a-z][^<>]*?\sid=(?:"([^"]*)"|'([^']*)'|([^\s>]+))/g;
const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', '#x27': "'", '#39': "'" };
const MOST_LISTED = 20;

function decode(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

/** The ids on a route's page, or undefined if no page was built for it. */
function idsOn(route: string, { baseUrl, outDir }: Context): Set<string> | undefined {
  if (!`${route}/`.startsWith(baseUrl)) return undefined;
  const path = route.slice(baseUrl.length);
  const file = [join(path, 'index.html'), `${path}.html`, path]
    .map((candidate) => join(outDir, candidate))
    .find((candidate) => statSync(candidate, { throwIfNoEntry: false })?.isFile());
  if (!file) return undefined;
  const ids = [...readFileSync(file, 'utf8').matchAll(ID_ATTRIBUTE)].map((match) => match.slice(1).join(''));
  return new Set(ids.map((id) => id.replace(/&([#\w]+);/g, (entity, name: string) => ENTITIES[name] ?? entity)));
}

function listing(lines: string[]): string {
  const more = lines.length > MOST_LISTED ? [`and ${lines.length - MOST_LISTED} more`] : [];
  return [...lines.slice(0, MOST_LISTED), ...more].map((line) => `\n  - ${line}`).join('');
}

/** Reports missing pages as the site's `onBrokenLinks` says, and missing anchors as its `onBrokenAnchors` does. */
export function checkLinks(links: IndexReport['links'], context: Context): void {
  const pages = new Map<string, Set<string> | undefined>();
  const lostPages = new Set<string>();
  const lostAnchors = new Set<string>();
  for (const { path, url } of links) {
    const [route = '', anchor] = url.split(/#(.*)/s).map(decode);
    if (!pages.has(route)) pages.set(route, idsOn(route, context));
    const ids = pages.get(route);
    if (!ids) lostPages.add(`${route} (from ${path})`);
    else if (anchor && !ids.has(anchor)) lostAnchors.add(`${route}#${anchor} (from ${path})`);
  }

  const { onBrokenLinks, onBrokenAnchors } = context.siteConfig;
  if (lostAnchors.size > 0) {
    const message =
      'Citations would link to anchors that the built pages lack, and so land at the top of the page. ' +
      `Give each heading an explicit id, as in "## Title {#my-id}":${listing([...lostAnchors])}`;
    report(onBrokenAnchors, 'broken_citation_anchor', message);
  }
  if (lostPages.size > 0) {
    const message = `Citations would link to pages that were not built. Add them to the option "exclude":${listing([...lostPages])}`;
    report(onBrokenLinks, 'broken_citation_link', message);
  }
}
