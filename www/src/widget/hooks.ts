/** What the search box may ask of `<ask-book>`. It is no part of the public API. */
import type { AskBookElement } from '../types/widget.js';
import type { Panel } from '../wasm/widget.js';

/** @internal */
export interface PanelOwner extends AskBookElement {
  /** The panel, once it has loaded. */
  _panel?: Panel;
  /** Loads the panel, but not its book. */
  _load(): Promise<Panel>;
  /** Opens the chat and sends a question, as the reader would from its field. */
  _send(question: string): void;
}
