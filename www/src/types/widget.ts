/** The `<ask-book>` element. */
import type { BookOptions } from './book.js';
import type { Turn } from './history.js';

/**
 * Attributes: `index`, `endpoint`, `model`, `provider`, `user-id`, `book-id`, `launcher` (`none` hides it),
 * `theme` (`light` or `dark`; the page's by default), `content` (a selector for the text that can be asked about)
 * and `shortcut`. Changing `index` moves an open chat to that index.
 */
export interface AskBookElement extends HTMLElement {
  /** Options for `openBook`, beyond those that have attributes. */
  options?: BookOptions;
  /** Replacements for the English labels, by key. */
  labels?: Record<string, string>;
  /** First questions to offer. */
  suggestions?: string[];
  open(): Promise<void>;
  close(): void;
  ask(question: string, options?: { selectedText?: string }): Promise<Turn>;
}

/** Each bubbles from the element. */
export interface AskBookEventMap {
  'askbook:open': CustomEvent<undefined>;
  'askbook:close': CustomEvent<undefined>;
  'askbook:answer': CustomEvent<{ turn: Turn }>;
  /** The reader chose "Open in book". Cancel it to go to `url` through a router. */
  'askbook:navigate': CustomEvent<{ url: string }>;
}
