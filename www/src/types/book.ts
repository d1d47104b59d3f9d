/** An open book, and what it is opened with. */
import type { Reference, Sessions, Turn } from './history.js';
import type { CheckedProxy, Llm, LlmEndpoint, PendingSignIn, Planner } from './llm.js';
import type * as protocol from '../protocol/types.js';
import type { BookInfo, BookStatus } from '../protocol/types.js';
import type { BookDocument, LookupOptions, LookupResult, Retriever, SearchOptions, SearchResult } from './search.js';

export type { BookInfo, BookStatus, QuestionReport, RewrittenPart } from '../protocol/types.js';

/** A WebAssembly file of Askbook's: its address (or its path, in Node), its bytes, or the compiled module. */
export type WasmSource = string | URL | ArrayBuffer | ArrayBufferView | WebAssembly.Module;

/** Where Askbook's WebAssembly is loaded from, and where it runs. Most sites need none of these. */
export interface RuntimeOptions {
  /** Where to load the library's WebAssembly from. Default: `wasm/client_bg.wasm` beside the module. */
  wasm?: WasmSource;
  /**
   * Where to load the WebAssembly that only `createIndex`, `chunkDocument` and the stemmers for languages other than
   * English need. Default: `wasm/extras_bg.wasm`.
   */
  extrasWasm?: WasmSource;
  /**
   * Where to load the WebAssembly that runs the encoder. If you set this, give `embedder_bg.wasm`, which runs in every
   * supported browser. Default: `wasm/embedder_bg.wasm`, or the faster `embedder_relaxed_bg.wasm` where that works.
   */
  embedderWasm?: WasmSource;
  /**
   * False runs everything on the calling thread instead of in a worker. That also happens if no worker can start.
   * Default: true.
   */
  worker?: boolean;
}

/** The options of `openBook`, and of the widget's `options` property. */
export interface BookOptions extends protocol.BookOptions, RuntimeOptions {
  /**
   * The model that writes answers: an HTTP endpoint, or your own function. Default: none, so answers are quotations
   * from the book.
   */
  llm?: Llm;
  /**
   * The proxy whose bot check must be passed before it embeds questions. You need this only if that proxy is not also
   * the `llm`, which has its own `botToken`.
   */
  botCheck?: CheckedProxy;
  /**
   * True lets the model search and read further before it answers, in up to three calls for each question. `'auto'`
   * does so only while `llm` is an endpoint and not a function. Your own function chooses the searches in the model's
   * place. Default: false, but `'auto'` in the widget.
   */
  planner?: boolean | 'auto' | Planner;
  /**
   * Your own search, which supplies the passages in place of the index. `qdrantRetriever` and the `search` method of an
   * index in memory fit here.
   */
  retriever?: Retriever;
  /**
   * The URL to post a report of each question and rating to, or a function that takes the reports. Default: none, so
   * nothing is reported.
   */
  report?: string | URL | ((report: protocol.QuestionReport) => unknown);
  /**
   * Called before each report, so that a reader can withdraw their consent at any time. If it returns false or throws,
   * that report is not sent.
   */
  shouldReport?: () => boolean | Promise<boolean>;
  /** Called after each search, answer and rating, and when the book's status or the stored conversations change. */
  onEvent?: (event: BookEvent) => void;
  /**
   * True opens the stored conversations without fetching the index, as when that is missing. Searches then fail with
   * `retriever_failed`. Default: false.
   */
  historyOnly?: boolean;
}

/** How a caller follows and stops what a model writes. */
export interface StreamOptions {
  /** Stops the answer when it is aborted. What was written so far is kept. */
  signal?: AbortSignal;
  /**
   * Called with each new piece of the answer, and with the whole text so far. Show `text` rather than joining the
   * pieces, since the text starts again if its beginning turns out to be the model's reasoning.
   */
  onText?: (piece: string, text: string) => void;
  /**
   * Called with the turn when the question has been stored, and again as its searches and sources come. The sources are
   * settled once the turn's `state` is `processing`.
   */
  onTurn?: (turn: Turn) => void;
  /** Called when the model starts to reason before it answers. */
  onThinking?: () => void;
}

/** The options of `book.ask`. The sampling settings among them replace those of the book's `llm` for this question. */
export interface AskOptions extends protocol.AskOptions, StreamOptions {}

/** The options of `book.planRewrite`. Each language, request and background makes a separate rewrite of the page. */
export interface RewriteOptions extends protocol.RewriteOptions {
  /** Makes the call reject with `aborted` when it is aborted. */
  signal?: AbortSignal;
}

/** The options of `book.rewritePart`. Give the same language, request and reader as to `book.planRewrite`. */
export interface RewritePartOptions extends protocol.RewritePartOptions, StreamOptions {}

/** One part of a page to translate or adapt: as much as one call of the model writes. */
export interface PlannedPart extends protocol.PlannedPart {
  turn?: Turn;
}

/** What `book.planRewrite` gives: the page as it is now, cut into parts, each with what has been written of it. */
export interface RewritePlan extends protocol.RewritePlan {
  parts: PlannedPart[];
}

type WithCitations<Event> = Event extends { turn: protocol.Turn } ? Omit<Event, 'turn'> & { turn: Turn } : Event;

export type BookEvent = WithCitations<protocol.BookEvent>;

/** An open book, which `openBook` resolves to. Its methods reject with an `AskbookError`. */
export interface Book {
  /** What the index holds. It is `undefined` if the book has a `retriever` and no index. */
  readonly info: BookInfo | undefined;
  /** How far the encoder has loaded, and where conversations are being stored. */
  readonly status: BookStatus;
  /** The reader's stored conversations. */
  readonly sessions: Sessions;
  /** Finds the passages that best answer a question. It calls no language model and stores nothing. */
  search(question: string, options?: SearchOptions): Promise<SearchResult>;
  /**
   * Finds passages for a search box, as the reader types. It uses keywords alone, takes the last word as unfinished,
   * and reads only the first 300 characters. It needs no encoder, stores nothing and fires no event.
   */
  lookup(text: string, options?: LookupOptions): Promise<LookupResult>;
  /**
   * Downloads the parts of the index that a question will need, so that asking it waits less. Call it as the reader
   * types. It does nothing under Save-Data, or if a search would send the words to a service: your `retriever`, Qdrant
   * or an embedding service.
   */
  prefetch(question: string): Promise<void>;
  /**
   * Gives titles to suggest asking about: the sections of the page with this path or URL, or else pages from across the
   * book.
   */
  topics(page?: string): Promise<string[]>;
  /** Gives the book's groups, pages and sections, in reading order. It needs an index. */
  outline(): Promise<protocol.OutlineEntry[]>;
  /**
   * Gives the whole page, section or group that has this label, title, path or URL. A page wins over a section of the
   * same name, and `'Sensors › Summary'` names a section of one page. It needs an index, and rejects with
   * `page_not_found` if nothing has the name.
   */
  read(page: string): Promise<protocol.BookPart>;
  /**
   * Answers a question, and stores it with its answer and sources as a turn. It rejects only if the question is not
   * accepted. Otherwise it resolves to the turn even when no full answer came, so check `turn.error`.
   */
  ask(question: string, options?: AskOptions): Promise<Turn>;
  /**
   * Answers a stored question again, starting from the options that it was asked with, and replaces its answer. Give
   * `force: true` to get an answer to a question that was not covered. If the new answer fails or is stopped, the
   * earlier one is kept, and the call resolves to it with an `error` that says why.
   */
  regenerate(
    turnId: string,
    options?: Omit<AskOptions, 'sessionId' | 'selectedText' | 'selectionSource' | 'selections'>,
  ): Promise<Turn>;
  /**
   * Cuts a page into the parts in which it would be translated or adapted, each with what has been written of it. Name
   * the page as for `read`, or as `'chapter 3'`. It never calls the model.
   */
  planRewrite(page: string, options?: RewriteOptions): Promise<RewritePlan>;
  /**
   * Has the model translate or adapt the part at `index` of that plan, and resolves to the stored turn as `ask` does. A
   * part that is `done` comes at once, with no call of the model or of `onText`.
   */
  rewritePart(page: string, index: number, options?: RewritePartOptions): Promise<Turn>;
  /** Tells whether a stored source is unchanged, changed or gone in the book as it is served now. */
  checkReference(reference: Reference): Promise<protocol.ReferenceStatus>;
  /**
   * Does what `checkReference` does, and also gives the link to where the passage is now, and its images' addresses.
   */
  findReference(reference: Reference): Promise<protocol.FoundReference>;
  /**
   * Downloads the encoder and the book's vectors now, for search by meaning. Search uses keywords until they arrive.
   */
  loadEncoder(options?: protocol.LoadEncoderOptions): Promise<void>;
  /** Changes the model that writes answers. `undefined` goes back to quotations. */
  setLlm(llm: Llm | undefined): void;
  /**
   * Begins OpenRouter's sign-in, which gives the reader a key of their own. Keep the result in `sessionStorage`, then
   * go to its `url`.
   */
  startSignIn(options: protocol.SignInOptions): Promise<PendingSignIn>;
  /**
   * Ends the sign-in, given the address that the reader came back to. It resolves to an endpoint with the reader's key,
   * for `setLlm`, or rejects with `sign_in_failed`.
   */
  finishSignIn(pending: PendingSignIn, returnedUrl: string): Promise<LlmEndpoint>;
  /** Stops and stores any answer under way, and frees the worker. Later calls reject with `closed`. */
  close(): Promise<void>;
}

/** The options of `createIndex`. */
export interface MemoryIndexOptions extends protocol.MemoryIndexOptions, RuntimeOptions {}

/** An index of documents that arrive at run time, which `createIndex` resolves to. */
export interface MemoryIndex {
  /**
   * Adds documents, and replaces those that have the same `id`. If it fails, nothing changes. The first search after a
   * change rebuilds the keyword index, so add documents in batches.
   */
  upsert(documents: BookDocument | BookDocument[]): Promise<void>;
  /** Removes a document, and resolves to whether it was there. */
  remove(id: string): Promise<boolean>;
  /** Finds passages as `book.search` does. Give this method to `openBook` as its `retriever` to ask questions. */
  search(question: string, options?: SearchOptions): Promise<SearchResult>;
  /** Gives the index as bytes, which the option `from` of `createIndex` restores. */
  serialize(): Promise<Uint8Array>;
  /** Frees the index and its worker. */
  close(): Promise<void>;
}
