/** The `<ask-book>` element. */
import type { AskOptions, Reader } from '../protocol/types.js';
import type { BookOptions } from './book.js';
import type { Turn } from './history.js';

/** The data options of `book.ask`, less those that the widget decides. */
export type ElementAskOptions = Omit<AskOptions, 'sessionId' | 'reader' | 'json'>;

/** A quiz on a page, its translation, or a version of it for the reader's background. */
export type StudyAction = 'quiz' | 'translate' | 'adapt';

export interface StudyOptions {
  /** The page's path or URL. By default, the open page. */
  page?: string;
  /** The language to translate or adapt into, such as "Urdu" or "ur". By default, the reader's. */
  language?: string;
}

/**
 * Attributes: `index`, `endpoint`, `model`, `provider`, `planner` (`false` turns planning off), `encoder`, `report`, `mcp`, `user-id`, `book-id`, `labels-url`, `launcher` (`none` hides
 * it), `theme` (`light` or `dark`; the page's by default), `content` (a selector for the text that can be asked
 * about), `overlay` (the panel lies over the page and does not make room), `selection-only` (a question about a quote is
 * answered from that alone, until the reader switches it off) and `shortcut` (`mod+i` by default).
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
  ask(question: string, options?: ElementAskOptions): Promise<Turn>;
  /** Opens the chat and starts an action. It resolves once that has begun, or the reader has been told why it cannot. */
  study(action: StudyAction, options?: StudyOptions): Promise<void>;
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
