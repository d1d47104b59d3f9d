/** Lets JSX hold the custom elements themselves. */
import type { DetailedHTMLProps, HTMLAttributes } from 'react';
import type { EncoderLoading } from '../protocol/types.js';
import type { AskBookElement } from '../types/widget.js';

/**
 * The attributes of `<ask-book>`. The element also sets `open` on itself while the chat is loaded and open, for your
 * CSS. Setting that attribute yourself does nothing.
 */
export interface AskBookAttributes {
  /**
   * The URL of the folder that `askbook index` wrote. Changing it moves the chat to that index, after any answer under
   * way.
   */
  index?: string;
  /**
   * The base URL of the model that writes answers, usually your proxy. There is no attribute for a key, since a page
   * cannot keep one secret. Default: none, so answers are quotations from the book.
   */
  endpoint?: string;
  /** The model's name. Leave it out for Askbook's proxy. */
  model?: string;
  /** Whose API the endpoint has, as for the `provider` of the library's `llm`. Default: guessed from `endpoint`. */
  provider?: string;
  /**
   * `false` keeps the model from searching and reading further before it answers, so that a question costs one request
   * at most. Default: on, if there is an `endpoint`.
   */
  planner?: 'false';
  /**
   * When to download the encoder, the small model that lets the browser search by meaning. `manual` means never.
   * Default: `'auto'`.
   */
  encoder?: EncoderLoading;
  /**
   * The URL to post a report of each question and rating to, such as your proxy's `/reports`. Default: none, so nothing
   * is reported.
   */
  report?: string;
  /** The address of your MCP server, which the menu's "Connect an assistant" then gives to readers. */
  mcp?: string;
  /** The id of the signed-in user, each of whom gets a separate history and background. */
  'user-id'?: string;
  /**
   * The name under which the history is stored. Set it if chats should follow the reader between indexes. Default: the
   * index's address.
   */
  'book-id'?: string;
  /**
   * The URL of a JSON file with your own texts for the widget. It is fetched with the chat's code, and ignored if that
   * fails.
   */
  'labels-url'?: string;
  /**
   * `none` hides the floating button that opens the chat. Give a button of your own the attribute `data-askbook-open`,
   * or call `open()`. Default: shown.
   */
  launcher?: 'none';
  /** Makes the widget light or dark. Default: follows the page. */
  theme?: 'light' | 'dark';
  /**
   * A CSS selector for the page's own text, which readers can select to ask about and in which citations are
   * highlighted. Default: `main`, `article` and `[role=main]`, or else `body`.
   */
  content?: string;
  /** Lays the chat over the page. Otherwise the page narrows to make room. Default: off. */
  overlay?: boolean | '';
  /**
   * Turns the switch "From the selection alone" on at the start, so that a question about selected text is answered
   * from that text only. Default: off.
   */
  'selection-only'?: boolean | '';
  /**
   * The keys that open the chat: any of `mod` (Ctrl or ⌘), `alt` and `shift`, and then a key, joined by `+`. `none`
   * turns the shortcut off. Default: `mod+i`.
   */
  shortcut?: string;
}

/**
 * The attributes of `<ask-book-search>`. It searches the index of the page's `<ask-book>`, and obeys the
 * `search.filter` in that element's `options`.
 */
export interface AskBookSearchAttributes {
  /** The text on the button and in the empty field. Default: "Search the book", in the page's language. */
  label?: string;
}

type Props<Element> = DetailedHTMLProps<HTMLAttributes<Element>, Element>;

declare module 'react' {
  // eslint-disable-next-line @typescript-eslint/no-namespace -- React declares its elements in one.
  namespace JSX {
    interface IntrinsicElements {
      'ask-book': Props<AskBookElement> &
        AskBookAttributes &
        Pick<AskBookElement, 'options' | 'labels' | 'suggestions' | 'reader'>;
      'ask-book-search': Props<HTMLElement> & AskBookSearchAttributes;
    }
  }
}
