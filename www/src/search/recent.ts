/** The last searches that a reader used, for each book and user. Storage may be blocked, or hold anything at all. */
import type { AskBookElement } from '../types/widget.js';
import { namedOptions } from '../widget/attributes.js';
import { isTemporary } from '../widget/tab.js';

const MAX_RECENT = 6;

function keyOf(element: AskBookElement): string {
  const { bookId, index, userId } = namedOptions(element);
  return `askbook:searches:${JSON.stringify([bookId ?? index, userId])}`;
}

export function recentSearches(element: AskBookElement): string[] {
  try {
    return (JSON.parse(localStorage[keyOf(element)]) as unknown[]).filter((text) => typeof text === 'string');
  } catch {
    return [];
  }
}

function store(element: AskBookElement, searches: string[]): void {
  try {
    if (searches.length === 0) localStorage.removeItem(keyOf(element));
    else localStorage[keyOf(element)] = JSON.stringify([...new Set(searches)].slice(0, MAX_RECENT));
  } catch {
    // The list stays as it was.
  }
}

/** Keeps nothing during a temporary chat. */
export function rememberSearch(element: AskBookElement, text: string): void {
  if (!isTemporary()) store(element, [text, ...recentSearches(element)]);
}

/** Clears the list, and gives what it held. */
export function forgetSearches(element: AskBookElement): string[] {
  const searches = recentSearches(element);
  store(element, []);
  return searches;
}

/** Undoes that, and keeps any made since. */
export function restoreSearches(element: AskBookElement, searches: string[]): void {
  store(element, [...recentSearches(element), ...searches]);
}
