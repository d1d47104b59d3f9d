/** Checks that every link that a citation can have leads somewhere in the built site. */
import { readFileSync } from 'node:fs';
import type { IndexReport } from '../indexer/types.js';
import { builtFile, decode } from './built-pages.js';
import type { Context } from './docusaurus-types.js';
import { listing, report } from './report.js';

/** Docusaurus wrote this HTML, so its forms are few: minifiers change only how a value is quoted. */
const ID_ATTRIBUTE = /<[a-z][^<>]*?\sid=(?:"([^"]*)"|'([^']*)'|([^\s>]+))/g;
const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', '#x27': "'", '#39': "'" };

function idsIn(file: string): Set<string> {
  const ids = [...readFileSync(file, 'utf8').matchAll(ID_ATTRIBUTE)].map((match) => match.slice(1).join(''));
  return new Set(ids.map((id) => id.replace(/&([#\w]+);/g, (entity, name: string) => ENTITIES[name] ?? entity)));
}

/** Reports missing pages as the site's `onBrokenLinks` says, and missing anchors as its `onBrokenAnchors` does. */
export function checkLinks(links: IndexReport['links'], context: Context): void {
  const ids = new Map<string, Set<string>>();
  const lostPages = new Set<string>();
  const lostAnchors = new Set<string>();
  // A file that is not served has no link, and a JSONL record may link to another site.
  for (const { path, url } of links.filter(({ url }) => url.startsWith(context.baseUrl))) {
    const [route = '', anchor] = url.split(/#(.*)/s);
    const file = builtFile(route, context);
    if (!file) lostPages.add(`${decode(route)} (from ${path})`);
    else if (anchor && file.endsWith('.html')) {
      if (!ids.has(file)) ids.set(file, idsIn(file));
      if (!ids.get(file)?.has(decode(anchor))) lostAnchors.add(`${decode(url)} (from ${path})`);
    }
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
