/** What the search box may ask of `<ask-book>`. It is no part of the public API. */
import type { AskBookElement } from '../types/widget.js';
import type { Panel } from '../wasm/widget.js';

/** @internal */
export interface PanelOwner extends AskBookElement {
  /** Loads the panel. Unless that is done `ahead` of need, the reader is told of a failure. */
  _panel(ahead?: boolean): Promise<Panel>;
}
