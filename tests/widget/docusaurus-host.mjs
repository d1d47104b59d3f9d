/** The same book as `site.mjs` serves, as a real Docusaurus site that was built with the packed package. */
import { cpSync, mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { cached, fingerprint } from '../../scripts/lib/files.mjs';
import { build, workspace } from '../packaging/docusaurus-site.mjs';
import { copyFixture, shared } from '../packaging/project.mjs';
import { DIST, ROOT } from '../support/books.mjs';
import { serve } from '../support/server.mjs';
import { BOOK } from './site.mjs';

const INPUTS = [DIST, BOOK, join(ROOT, 'tests/packaging/fixtures/machines')];

/** Kept between workers, since each failed test starts a new one. */
const built = shared(() =>
  cached('docusaurus-host', fingerprint(null, INPUTS), async (out) => {
    const site = copyFixture('machines', mkdtempSync(join(await workspace(), 'site-')));
    cpSync(BOOK, join(site, 'docs'), { recursive: true });
    // Under the checkout's "type": "module", Docusaurus could not load its own server bundle to render the pages.
    cpSync((await build(site, {})).out, out, { recursive: true });
  }),
);

export async function startDocusaurusSite(llm) {
  const site = Object.assign(await serve({ '/': await built() }), { indexPath: '/askbook/latest/' });
  site.route(/^\/assets\/js\/main\./, ({ file }) => file.toString().replace('/scripted-llm', llm.endpoint));
  return site;
}
