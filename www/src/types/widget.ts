/** The `<ask-book>` element. */
import type { AskOptions, Reader } from '../protocol/types.js';
import type { BookOptions } from './book.js';
import type { Turn } from './history.js';

/**
 * The options of the element's `ask`. They are those of `book.ask`, without `sessionId`, `reader`, `json`, `signal` and
 * the callbacks. Any other is rejected with `invalid_option`.
 */
export type ElementAskOptions = Omit<AskOptions, 'sessionId' | 'reader' | 'json'>;

/** A quiz on a page, its translation, or a version of it for the reader's background. */
export type StudyAction = 'quiz' | 'translate' | 'adapt';

/** The options of the element's `study`. */
export interface StudyOptions {
  /** The path or URL of the page to study. Default: the open page. */
  page?: string;
  /**
   * The language to translate or adapt into, such as "Urdu" or "ur". A quiz does not take this option. Default: the
   * reader's language.
   */
  language?: string;
}

/**
 * The properties and methods of `<ask-book>`. The properties may be set before the element is defined. Its attributes
 * are those of `AskBookAttributes`.
 */
export interface AskBookElement extends HTMLElement {
  /**
   * The options for `openBook`. An attribute wins over the option of the same meaning. Assigning options that hold
   * other data or other functions opens the book again.
   */
  options?: BookOptions;
  /**
   * Your own texts for the widget, by the keys in `crates/widget/labels.json`. They win over those of `labels-url`, and
   * over those that are shipped for the page's language.
   */
  labels?: Record<string, string>;
  /**
   * The questions that an empty chat offers. An empty list shows none. Default: made from the open page's section
   * titles.
   */
  suggestions?: string[];
  /**
   * The signed-in reader's background and language. It wins over `options.reader`, and what the reader writes in
   * Settings wins over both.
   */
  reader?: Reader;
  /**
   * Opens the chat, as a click on any element with the attribute `data-askbook-open` does. It rejects if the chat's
   * code cannot be loaded.
   */
  open(): Promise<void>;
  /** Closes the chat. */
  close(): void;
  /** Opens the chat and asks a question, after any answer under way. It rejects if the question is not accepted. */
  ask(question: string, options?: ElementAskOptions): Promise<Turn>;
  /**
   * Opens the chat and starts a quiz, a translation or an adaptation. It resolves once that has begun, or once the
   * reader has been told why it cannot. A button does the same with the attributes `data-askbook-study`,
   * `data-askbook-page` and `data-askbook-language`.
   */
  study(action: StudyAction, options?: StudyOptions): Promise<void>;
}

/** The events of `<ask-book>`. Each bubbles from the element, and has its data in `event.detail`. */
export interface AskBookEventMap {
  /** The chat opened. */
  'askbook:open': CustomEvent<null>;
  /** The chat closed. */
  'askbook:close': CustomEvent<null>;
  /** An answer ended, whether it is complete, stopped or failed. */
  'askbook:answer': CustomEvent<{ turn: Turn }>;
  /** The reader gave a rating, took it back, or sent a comment with it. */
  'askbook:rating': CustomEvent<{ turn: Turn; comment?: string }>;
  /**
   * The reader chose "Open in book" or a search result. Cancel the event to go to `url` through your own router. If
   * `replace` is true, replace the current entry of the browser's history instead of adding one.
   */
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
