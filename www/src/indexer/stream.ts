/** How the indexer's wasm reads a reply's chunks, or vectors. */

/** Values that arrive one by one. `next` gives undefined after the last. */
export interface Stream<T> {
  next(): Promise<T | undefined>;
  close(): void;
}
