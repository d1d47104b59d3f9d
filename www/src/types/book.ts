/** An open book, and what it is opened with. */
import type { Reference, Sessions, Turn } from './history.js';
import type { CheckedProxy, Llm, LlmEndpoint, PendingSignIn, Planner } from './llm.js';
import type * as protocol from '../protocol/types.js';
import type { BookInfo, BookStatus } from '../protocol/types.js';
import type { BookDocument, LookupOptions, LookupResult, Retriever, SearchOptions, SearchResult } from './search.js';

export type { BookInfo, BookStatus, QuestionReport, RewrittenPart } from '../protocol/types.js';

/** The wasm's address (or its path, in Node), its bytes, or the compiled module. */
export type WasmSource = string | URL | ArrayBuffer | ArrayBufferView | WebAssembly.Module;

export interface RuntimeOptions {
  /** By default, `wasm/client_bg.wasm` beside this module. */
  wasm?: WasmSource;
  /** By default, `wasm/extras_bg.wasm`. It is fetched only for chunking, `createIndex` and other languages' stemmers. */
  extrasWasm?: WasmSource;
  /** By default, `wasm/embedder_bg.wasm`, or the faster `embedder_relaxed_bg.wasm` where that works. It loads with the encoder. */
  embedderWasm?: WasmSource;
  /** False runs everything on the calling thread. That also happens if no worker can start. */
  worker?: boolean;
}

export interface BookOptions extends protocol.BookOptions, RuntimeOptions {
  /** Without one, answers are quotations from the book. */
  llm?: Llm;
  /** The proxy whose bot check embeddings must pass, if that is not the `llm`. */
  botCheck?: CheckedProxy;
  /** True lets the `llm` search and read further, `auto` only while it is an endpoint. A function plans in its place. Default false. */
  planner?: boolean | 'auto' | Planner;
  /** Supplies hits in place of the index. */
  retriever?: Retriever;
  /** Where to post a report of each question and rating, or a function that takes them. By default none is made. */
  report?: string | URL | ((report: protocol.QuestionReport) => unknown);
  /** Asked before each report, so that a reader can withdraw their consent at any time. If it fails, none is sent. */
  shouldReport?: () => boolean | Promise<boolean>;
  onEvent?: (event: BookEvent) => void;
  /** Opens the stored conversations without the index, as when that is missing. Nothing can then be searched. */
  historyOnly?: boolean;
}

/** How a caller follows and stops what a model writes. */
export interface StreamOptions {
  /** Stops the answer. What was written so far is kept. */
  signal?: AbortSignal;
  /** Called with each new piece of the answer, and with all of it so far. */
  onText?: (piece: string, text: string) => void;
  /** Called when the question is stored, and again as its searches and its sources come, before any text. */
  onTurn?: (turn: Turn) => void;
  /** Called when the model starts to reason before it answers. */
  onThinking?: () => void;
}

export interface AskOptions extends protocol.AskOptions, StreamOptions {}

export interface RewriteOptions extends protocol.RewriteOptions {
  signal?: AbortSignal;
}

export interface RewritePartOptions extends protocol.RewritePartOptions, StreamOptions {}

export interface PlannedPart extends protocol.PlannedPart {
  turn?: Turn;
}

export interface RewritePlan extends protocol.RewritePlan {
  parts: PlannedPart[];
}

type WithCitations<Event> = Event extends { turn: protocol.Turn } ? Omit<Event, 'turn'> & { turn: Turn } : Event;

export type BookEvent = WithCitations<protocol.BookEvent>;

export interface Book {
  /** Absent with a `retriever` and no index. */
  readonly info: BookInfo | undefined;
  readonly status: BookStatus;
  readonly sessions: Sessions;
  search(question: string, options?: SearchOptions): Promise<SearchResult>;
  /** For a search box: keywords only, with the last word unfinished. It needs no encoder, and stores nothing. */
  lookup(text: string, options?: LookupOptions): Promise<LookupResult>;
  /** Titles to suggest asking about: sections of the page with this path or URL, or else pages from across the book. */
  topics(page?: string): Promise<string[]>;
  /** The book's groups, pages and sections, in reading order. */
  outline(): Promise<protocol.OutlineEntry[]>;
  /** The page, section or group that has this label, path or URL. It rejects with `page_not_found` if none has. */
  read(page: string): Promise<protocol.BookPart>;
  /**
   * Rejects only if the question is not accepted. After that it resolves to the stored turn,
   * whose `state` is `failed` and whose `error` says why if no full answer came.
   */
  ask(question: string, options?: AskOptions): Promise<Turn>;
  /**
   * Answers a stored question again, in its place: a retry, a regeneration or, with `force`, an insistence.
   * If that fails or is stopped, the earlier answer is kept, and resolves with `error` saying why.
   */
  regenerate(
    turnId: string,
    options?: Omit<AskOptions, 'sessionId' | 'selectedText' | 'selectionSource' | 'selections'>,
  ): Promise<Turn>;
  /**
   * The parts in which a page, named as for `read`, would be translated or adapted, each with what is stored of it.
   * It never calls the model.
   */
  planRewrite(page: string, options?: RewriteOptions): Promise<RewritePlan>;
  /**
   * Has the model write the part at `index` of that plan, and resolves to its stored turn as `ask` does.
   * A part that is `done` comes at once, with no call.
   */
  rewritePart(page: string, index: number, options?: RewritePartOptions): Promise<Turn>;
  /** Compares a stored reference with the book as it is now. */
  checkReference(reference: Reference): Promise<protocol.ReferenceStatus>;
  /** As `checkReference`, with the link to where the passage now stands. */
  findReference(reference: Reference): Promise<protocol.FoundReference>;
  /** Downloads the vectors and the encoder. Search uses keywords until they arrive. */
  loadEncoder(options?: protocol.LoadEncoderOptions): Promise<void>;
  setLlm(llm: Llm | undefined): void;
  /** Begins OpenRouter's sign-in. Keep the result in `sessionStorage`, then go to its `url`. */
  startSignIn(options: protocol.SignInOptions): Promise<PendingSignIn>;
  /** Trades the code in the address that the reader came back to for the reader's own key. */
  finishSignIn(pending: PendingSignIn, returnedUrl: string): Promise<LlmEndpoint>;
  /** Stops and stores any running answer, and frees the worker. */
  close(): Promise<void>;
}

export interface MemoryIndexOptions extends protocol.MemoryIndexOptions, RuntimeOptions {}

/** An index of documents that arrive at run time. Its `search` serves as a `retriever`. */
export interface MemoryIndex {
  upsert(documents: BookDocument | BookDocument[]): Promise<void>;
  /** Resolves to whether the document was there. */
  remove(id: string): Promise<boolean>;
  search(question: string, options?: SearchOptions): Promise<SearchResult>;
  serialize(): Promise<Uint8Array>;
  close(): Promise<void>;
}
