/** A book that is kept in Qdrant. */
import type { QdrantCollection } from '../protocol/types.js';
import type { Retriever } from './search.js';

export interface QdrantOptions extends QdrantCollection {
  /** The index's folder, from which the encoder comes. By default, that of the book which is given the retriever. */
  index?: string | URL;
}

export type QdrantRetriever = Retriever & { readonly qdrant: QdrantOptions };
