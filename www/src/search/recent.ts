/** The last searches that a reader used, for each book and user. Storage may be blocked, or hold anything at all. */
import type { AskBookElement } from '../types/widget.js';
import { namedOptions } from '../widget/attributes.js';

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

/** Keeps nothing during a temporary chat. */
export function rememberSearch(element: AskBookElement, text: string): void {
  const searches = [...new Set([text, ...recentSearches(element)])].slice(0, MAX_RECENT);
  try {
    if (!sessionStorage['askbook:temporary']) localStorage[keyOf(element)] = JSON.stringify(searches);
  } catch {
    // The list stays as it was.
  }
}

/** Only a list that could be read is offered for this. */
export function forgetSearches(element: AskBookElement): void {
  localStorage.removeItem(keyOf(element));
}
