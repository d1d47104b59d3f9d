/** The way from a citation or a search result into the book. */
import type { Destination } from '../protocol/types.js';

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

/**
 * Goes to a passage. An open chat stays open, and with `keepsTab` another page opens in a new tab.
 * It returns what to land on, unless another page load will do that.
 */
export function navigate(element: Element, given: Destination, keepsTab: boolean): Destination | undefined {
  const url = safeUrl(given.url);
  if (!url) return undefined;
  const landing = { ...given, url: url.href };
  const options = { bubbles: true, composed: true, cancelable: true, detail: { url: url.href } };
  const isRouted = !element.dispatchEvent(new CustomEvent('askbook:navigate', options));
  if (isRouted) return landing;
  if (isHere(url)) {
    if (url.hash) location.hash = url.hash;
    return landing;
  }
  if (url.origin !== location.origin) return void open(url, '_blank', 'noopener,noreferrer');
  const isChatOpen = element.shadowRoot?.querySelector(':is(.panel,.early)[open]');
  const note = { at: Date.now(), landing, staysClosed: !isChatOpen };
  withStorage((storage) => storage.setItem(NOTE_KEY, JSON.stringify(note)));
  if (!keepsTab) return void location.assign(url);
  // The new tab starts with a copy of this one's storage, and so finds the note.
  open(url, '_blank');
  withStorage((storage) => storage.removeItem(NOTE_KEY));
  return undefined;
}
