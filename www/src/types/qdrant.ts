/** A book that is kept in Qdrant. */
import type { QdrantCollection } from '../protocol/types.js';
import type { Retriever } from './search.js';

/** The options of `qdrantRetriever`. */
export interface QdrantOptions extends QdrantCollection {
  /**
   * The URL of the published index's folder, from which the encoder is downloaded. Default: the `index` of the book
   * that is given the retriever.
   */
  index?: string | URL;
}

/** A retriever that searches Qdrant. */
export type QdrantRetriever = Retriever & { readonly qdrant: QdrantOptions };
