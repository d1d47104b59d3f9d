/** A retriever for a book that `askbook qdrant` has loaded into Qdrant. */
import type { QdrantCollection } from './protocol/types.js';
import { type Book, type Retriever, openBook } from './index.js';

export interface QdrantOptions extends QdrantCollection {
  /** The index's folder, from which the encoder comes. By default, that of the book which is given the retriever. */
  index?: string | URL;
}

export type QdrantRetriever = Retriever & { readonly qdrant: QdrantOptions };

/** Give the result to `openBook` or to the widget as `retriever`. With an `index`, it can also be called by itself. */
export function qdrantRetriever(options: QdrantOptions): QdrantRetriever {
  let opening: Promise<Book> | undefined;
  const search: Retriever = async (question, searchOptions) => {
    opening ??= openBook({ retriever, storage: 'memory' }).catch((error: unknown) => {
      opening = undefined;
      throw error;
    });
    return (await opening).search(question, searchOptions);
  };
  const retriever = Object.assign(search, { qdrant: { ...options } });
  return retriever;
}
