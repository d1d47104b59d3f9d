/** The way from a citation or a search result into the book. */
import type { Destination } from '../protocol/types.js';
import { claimEntry, releaseEntry } from './back.js';

/** The loader looks for this note, and loads the panel, which lands. Its shape is `Note` in crates/widget. */
const NOTE_KEY = 'askbook:resume';

/** Resolves a link. Only web addresses pass, since links come from books, models and imported files. */
export function safeUrl(link: string): URL | undefined {
  try {
    const url = new URL(link, location.href);
    return link && /^https?:$/.test(url.protocol) ? url : undefined;
  } catch {
    return undefined;
  }
}

/** Whether a link leads to the page on screen, however the server spells it. */
export function isHere({ origin, pathname, search }: URL): boolean {
  const page = (path: string) => path.replace(/(\/index)?(\.html)?$/, '').replace(/\/+$/, '');
  return (
    origin === location.origin && page(pathname) === page(location.pathname) && [location.search, ''].includes(search)
  );
}

function withStorage(use: (storage: Storage) => void): void {
  try {
    use(sessionStorage);
  } catch {
    // The page still opens, at the section.
  }
}

/** Has the next page land on `landing`. Without a passage, that leads only to the top of the page. */
function leaveNote(element: Element, landing: Destination): void {
  const staysClosed = !element.shadowRoot?.querySelector(':is(.panel,.early)[open]');
  if (staysClosed && !landing.passage) return;
  const note = { at: Date.now(), landing: landing.passage ? landing : undefined, staysClosed };
  withStorage((storage) => storage.setItem(NOTE_KEY, JSON.stringify(note)));
}

/** Opens a passage in a new tab, where it is highlighted. No router is told, since this page stays. */
export function openInNewTab(element: Element, given: Destination): void {
  const url = safeUrl(given.url);
  if (!url) return;
  if (url.origin !== location.origin) return void open(url, '_blank', 'noopener,noreferrer');
  leaveNote(element, { ...given, url: url.href });
  // Unlike one that a link opens, this tab starts with a copy of our storage, and so finds the note.
  open(url, '_blank');
  withStorage((storage) => storage.removeItem(NOTE_KEY));
}

/**
 * Goes to a passage. An open chat stays open, and with `keepsTab` another page opens in a new tab.
 * It returns what to land on, unless there is no passage or another page load will do that.
 */
export function navigate(element: Element, given: Destination, keepsTab: boolean): Destination | undefined {
  const url = safeUrl(given.url);
  if (!url) return undefined;
  const landing = { ...given, url: url.href };
  const wasHere = isHere(url);
  // The history's entry for a sheet or a search box gives way, so that one Back returns.
  const replace = releaseEntry();
  const options = { bubbles: true, composed: true, cancelable: true, detail: { url: url.href, replace } };
  const isRouted = !element.dispatchEvent(new CustomEvent('askbook:navigate', options));
  if (isRouted || wasHere) {
    if (!isRouted) changeHash(url.hash, replace);
    if (wasHere && !url.hash && !given.passage) scrollToTop();
    return given.passage ? landing : undefined;
  }
  if (keepsTab || url.origin !== location.origin) {
    if (replace) claimEntry();
    return void openInNewTab(element, given);
  }
  leaveNote(element, landing);
  return void location[replace ? 'replace' : 'assign'](url);
}

function changeHash(hash: string, replace: boolean): void {
  const url = Object.assign(new URL(location.href), { hash });
  if (hash === location.hash) return;
  // Given to `location`, an address with no hash would load the page again.
  if (hash) location[replace ? 'replace' : 'assign'](url);
  else history[replace ? 'replaceState' : 'pushState'](null, '', url);
}

function scrollToTop(): void {
  // Some sites scroll their text in a box of its own.
  document.querySelector('h1')?.scrollIntoView({ block: 'end' });
  scrollTo({ top: 0 });
}
