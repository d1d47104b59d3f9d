/** What the search box may ask of `<ask-book>`, and the widget of the library. It is no part of the public API. */
import type { AskBookElement } from '../types/widget.js';
import type { Panel } from '../wasm/widget.js';

/** @internal */
export interface PanelOwner extends AskBookElement {
  /** Loads the panel. */
  _load(): Promise<Panel>;
  /** The same for a reader who is waiting, and who is told of a failure. */
  _need(): Promise<Panel>;
}

/** @internal A book that is given these also takes the widget's defaults, which follow its model. */
export interface WidgetNeeds {
  /** Shows the history of a book whose index is missing. */
  onlyHistory: boolean;
  mayReport(): boolean;
}
