/** A small site with the widget on it, under a strict CSP. Its pages in `site/` say what `book/` says. */
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { DIST, sharedIndex } from '../support/books.mjs';
import { serve } from '../support/server.mjs';

export const BOOK = fileURLToPath(new URL('book', import.meta.url));
const PAGES = fileURLToPath(new URL('site', import.meta.url));

export const STRICT = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'";

const SEARCH = '<script type="module" src="/dist/search.js"></script><ask-book-search></ask-book-search>';

const spell = (attributes) =>
  Object.entries(attributes)
    .map(([name, value]) => `${name}="${value}"`)
    .join(' ');

/** Serves `/gears` and `/sensors`. Change `attributes`, `html`, `csp` or `hasSearch` on the result before loading a page. */
export async function startSite(llm) {
  const index = await sharedIndex(BOOK, { model: 'none' });
  const site = Object.assign(await serve({ '/dist/': DIST, '/askbook/': index, '/': PAGES }), {
    attributes: { index: '/askbook/', ...(llm && { endpoint: llm.endpoint, model: 'scripted' }) },
    html: { lang: 'en' },
    hasSearch: false,
    indexPath: '/askbook/',
    csp: `${STRICT}; connect-src 'self' ${llm?.origin ?? ''}`,
  });
  site.route(/^\/(gears|sensors)$/, ({ path }) => ({
    headers: { 'content-security-policy': site.csp },
    body: `<!doctype html><html ${spell(site.html)}><meta charset="utf-8"><title>Machines</title>
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <link rel="stylesheet" href="/site.css">
      <script type="module" src="/site.js"></script><script type="module" src="/dist/widget.js"></script>
      <nav><input id="site-search" aria-label="Search the site"></nav>
      <main>${readFileSync(`${PAGES}${path}.html`, 'utf8')}</main>
      <footer>Made for tests</footer>${site.hasSearch ? SEARCH : ''}
      <button class="theme-back-to-top-button">Top</button>
      <ask-book ${spell(site.attributes)}></ask-book>`,
  }));
  return site;
}

/** Runs in the page: selects from the start of one piece of text to the end of another. */
export function selectText([first, last = first]) {
  const find = (text) => {
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    for (let node; (node = walker.nextNode());)
      if (node.data.includes(text) && !node.parentElement.matches('script')) return node;
    throw new Error(`The page lacks "${text}".`);
  };
  const [start, end] = [find(first), find(last)];
  getSelection().setBaseAndExtent(start, start.data.indexOf(first), end, end.data.indexOf(last) + last.length);
}

/** Runs in the page: the text of the highlighted sentence, if it is on screen. */
export function highlightedSentence() {
  const [range] = CSS.highlights.get('askbook-sentence') ?? [];
  const box = range?.getBoundingClientRect();
  return box?.height && box.top >= 0 && box.bottom <= innerHeight ? range.toString().replace(/\s+/g, ' ') : null;
}

/** Runs in the page: a visible element of the widget that holds `text`. */
export function inWidget(selector, text) {
  const all = [...document.querySelectorAll('ask-book,ask-book-search')].flatMap((host) => [
    ...(host.shadowRoot?.querySelectorAll(selector) ?? []),
  ]);
  return all.find((element) => element.checkVisibility() && element.textContent.includes(text));
}
