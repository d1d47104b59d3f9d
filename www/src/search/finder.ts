/** Looks text up for the search box: in its own small wasm, or else through `book.lookup`. */
import { indexFolder } from '../client/platform.js';
import { inTime, retriable } from '../code.js';
import type { RankingOptions } from '../protocol/types.js';
import type { Book } from '../types/book.js';
import type { AskBookElement } from '../types/widget.js';
import { namedOptions } from '../widget/attributes.js';
import type { Found, Listing, Lookup } from './messages.js';

/** At most three hits from a page, with about two lines of each. */
const LIMITS = { maxChunksPerDocument: 3, snippetChars: 150 };

const importLibrary = retriable(() => import('../index.js'));

function nextMessage<T>(worker: Worker): Promise<T> {
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }: MessageEvent<T>) => resolve(data);
    worker.onerror = (event) => {
      event.preventDefault();
      reject(new Error(event.message));
    };
  });
}

/** It takes one lookup at a time. */
export class Finder {
  #worker?: Worker;
  /** The index that the small wasm has failed to serve. */
  #unserved?: string;
  #fallback?: { book: Book; index?: string; retriever?: unknown };

  constructor(
    private readonly element: AskBookElement,
    private readonly loadWasm: () => Promise<WebAssembly.Module>,
  ) {}

  async find(text: string, topK: number): Promise<Listing> {
    const { search, retriever, worker } = this.element.options ?? {};
    const address = namedOptions(this.element).index;
    const index = address ? await indexFolder(address, 'index') : undefined;
    const options = { ...LIMITS, topK, filter: search?.filter ?? undefined, currentPage: location.pathname };
    const isInQdrant = retriever && 'qdrant' in retriever;
    if (index && index !== this.#unserved && !isInQdrant && worker !== false) {
      const found = await this.#inWorker({ index, text, options });
      if ('listing' in found) return found.listing;
      // The library would meet the same trouble with the index's files.
      if (found.problem.code?.startsWith('index_')) throw found.problem;
      this.#unserved = index;
      this.#endWorker();
    }
    return this.#inBook(index, text, options).catch((error: unknown) => {
      // If neither could be had, the next try starts with the smaller download again.
      this.#unserved = undefined;
      throw error;
    });
  }

  async #inWorker(lookup: Lookup): Promise<Found> {
    try {
      if (!this.#worker) {
        // Written out in full, so that bundlers find it.
        this.#worker = new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
        const [wasm] = await Promise.all([this.loadWasm(), inTime(nextMessage(this.#worker))]);
        this.#worker.postMessage(wasm);
      }
      this.#worker.postMessage(lookup);
      return await nextMessage<Found>(this.#worker);
    } catch {
      return { problem: {} };
    }
  }

  #endWorker(): void {
    this.#worker?.terminate();
    this.#worker = undefined;
  }

  async #inBook(index: string | undefined, text: string, options: RankingOptions): Promise<Listing> {
    const { retriever, wasm, extrasWasm, worker } = this.element.options ?? {};
    if (!this.#fallback || this.#fallback.index !== index || this.#fallback.retriever !== retriever) {
      const { openBook } = await importLibrary();
      const book = await openBook({ index, retriever, wasm, extrasWasm, worker, storage: 'memory', encoder: 'manual' });
      void this.#fallback?.book.close();
      this.#fallback = { book, index, retriever };
    }
    try {
      const found = await this.#fallback.book.lookup(text, { ...options, grouped: true });
      return { ...found, more: found.more ?? found.hits.length === options.topK };
    } catch (error) {
      if ((error as { code?: string }).code === 'engine_failed') this.#fallback = undefined;
      throw error;
    }
  }
}
