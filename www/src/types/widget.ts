/** The `<ask-book>` element. */
import type { Reader } from '../protocol/types.js';
import type { BookOptions } from './book.js';
import type { Turn } from './history.js';

/**
 * Attributes: `index`, `endpoint`, `model`, `provider`, `planner` (`false` turns planning off), `encoder`, `report`, `user-id`, `book-id`, `labels-url`, `launcher` (`none` hides
 * it), `theme` (`light` or `dark`; the page's by default), `content` (a selector for the text that can be asked
 * about), `overlay` (the panel lies over the page and does not make room) and `shortcut` (`mod+i` by default).
 * Changing `index` moves an open chat to that index.
 */
export interface AskBookElement extends HTMLElement {
  /** Options for `openBook`, beyond those that have attributes. */
  options?: BookOptions;
  /** Labels by key. They win over those of `labels-url`, and those of the page's language. */
  labels?: Record<string, string>;
  /** First questions to offer. */
  suggestions?: string[];
  /** Who is signed in. It wins over `options.reader`, and what the reader writes in Settings wins over both. */
  reader?: Reader;
  /** Rejects if the chat's code cannot be loaded. */
  open(): Promise<void>;
  close(): void;
  /** Opens the chat and asks, after any answer under way. Rejects if the question is not accepted. */
  ask(question: string, options?: { selectedText?: string }): Promise<Turn>;
}

/** Each bubbles from the element. */
export interface AskBookEventMap {
  'askbook:open': CustomEvent<null>;
  'askbook:close': CustomEvent<null>;
  'askbook:answer': CustomEvent<{ turn: Turn }>;
  /** The reader gave a rating, took it back, or sent a comment with it. */
  'askbook:rating': CustomEvent<{ turn: Turn; comment?: string }>;
  /** The reader chose "Open in book" or a search result. Cancel it to go to `url` through a router, with `replace` in place of the history's current entry. */
  'askbook:navigate': CustomEvent<{ url: string; replace: boolean }>;
  /** The reader wanted the chat, and its code or its book could not be loaded. */
  'askbook:error': CustomEvent<{ error: Error }>;
}

declare global {
  interface HTMLElementTagNameMap {
    'ask-book': AskBookElement;
  }
  // eslint-disable-next-line @typescript-eslint/no-empty-object-type -- It merges the events into the DOM's own map.
  interface GlobalEventHandlersEventMap extends AskBookEventMap {}
}
