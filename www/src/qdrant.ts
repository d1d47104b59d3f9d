/** A retriever for a book that `askbook qdrant` has loaded into Qdrant. */
import type { Book } from './types/book.js';
import type { QdrantOptions, QdrantRetriever } from './types/qdrant.js';
import type { Retriever } from './types/search.js';

export type * from './types/qdrant.js';

/**
 * Makes a retriever for a book that `askbook qdrant` has loaded. Give it to `openBook` or to the widget's `options` as
 * `retriever`. If `options` has an `index`, you can also call the retriever yourself.
 */
export function qdrantRetriever(options: QdrantOptions): QdrantRetriever {
  let opening: Promise<Book> | undefined;
  // Imported late, so that a page on which nobody asks does not get the library.
  const open = async (): Promise<Book> => (await import('./index.js')).openBook({ retriever, storage: 'memory' });
  const search: Retriever = async (question, searchOptions) => {
    opening ??= open().catch((error: unknown) => {
      opening = undefined;
      throw error;
    });
    return (await opening).search(question, searchOptions);
  };
  const retriever = Object.assign(search, { qdrant: { ...options } });
  return retriever;
}
