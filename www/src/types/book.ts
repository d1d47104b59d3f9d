/** An open book, and what it is opened with. */
import type { Json, Reference, Sessions, Turn } from './history.js';
import type { Llm, LlmEndpoint, PendingSignIn, Sampling } from './llm.js';
import type {
  BookDocument,
  ChunkOptions,
  Problem,
  PromptOptions,
  Retriever,
  SearchOptions,
  SearchResult,
} from './search.js';

/** The wasm's address (or its path, in Node), its bytes, or the compiled module. */
export type WasmSource = string | URL | ArrayBuffer | ArrayBufferView | WebAssembly.Module;

export interface RuntimeOptions {
  /** By default, `wasm/client_bg.wasm` beside this module, or `client_relaxed.wasm` where relaxed SIMD works. */
  wasm?: WasmSource;
  /** By default, `wasm/extras_bg.wasm`. It is fetched only for chunking, `createIndex` and other languages' stemmers. */
  extrasWasm?: WasmSource;
  /** False runs everything on the calling thread. That also happens if no worker can start. */
  worker?: boolean;
}

export interface BookOptions extends RuntimeOptions {
  /** The index folder's URL, or its path in Node. Optional only with `retriever`. */
  index?: string | URL;
  /** Without one, answers are quotations from the book. */
  llm?: Llm;
  /** Supplies hits in place of the index. */
  retriever?: Retriever;
  /** Where questions are embedded, for an index built with remote embeddings. */
  embeddings?: { endpoint: string; apiKey?: string };
  /** `auto` (the default) downloads the encoder after the first search; `manual` waits for `loadEncoder`. */
  encoder?: 'auto' | 'manual';
  prompt?: PromptOptions;
  /** Keeps one user's history from another's. */
  userId?: string;
  /** Names the history. Defaults to the index's address. */
  bookId?: string;
  storage?: 'indexeddb' | 'memory';
  /** Sessions idle for longer are deleted. By default they are kept. */
  expireAfterDays?: number;
  /** Default 5 to 500. */
  questionChars?: { min?: number; max?: number };
  onEvent?: (event: BookEvent) => void;
}

export interface AskOptions extends Sampling {
  sessionId?: string;
  /** Text to ask about. It becomes source 1. */
  selectedText?: string;
  /** Where the selection stands. */
  selectionSource?: { url?: string; title?: string; section?: string };
  /** Answer from the selection alone. */
  selectionOnly?: boolean;
  /** Default true. */
  retrieval?: boolean;
  /** Default true. */
  citations?: boolean;
  /** Answer even if the book does not seem to cover the question. */
  force?: boolean;
  /** Ask for JSON, and parse it into the turn's `structured`. */
  json?: boolean | { schema: Json };
  search?: Omit<SearchOptions, 'history' | 'signal'>;
  /** Stops the answer. What was written so far is kept. */
  signal?: AbortSignal;
  /** Called with each new piece of the answer, and with all of it so far. */
  onText?: (piece: string, text: string) => void;
  /** Called when the question is stored, and again when its sources are found, before any text. */
  onTurn?: (turn: Turn) => void;
  /** Called when the model starts to reason before it answers. */
  onThinking?: () => void;
}

export interface BookStatus {
  /** `waiting` means that the browser asks to save data, so only `loadEncoder({ force: true })` downloads it. */
  encoder: 'none' | 'idle' | 'waiting' | 'loading' | 'ready' | 'failed';
  /** From 0 to 1 while the encoder loads. */
  progress: number;
  encoderProblem?: Problem;
  storage: 'indexeddb' | 'memory';
  /** Why history is in memory, if that was not asked for. */
  storageProblem?: Problem;
}

export type BookEvent =
  | { type: 'status'; status: BookStatus }
  | { type: 'search'; question: string; result: SearchResult }
  | { type: 'answer'; turn: Turn }
  | { type: 'rating'; turn: Turn }
  /** History changed. Without `sessionId`, any session may have. */
  | { type: 'history'; sessionId?: string; otherTab: boolean };

export interface BookInfo {
  /** Changes whenever the index does. */
  version: string;
  language: string;
  documents: number;
  passages: number;
  model?: string;
  /** Milliseconds since 1970, if the index records its time. */
  indexedAt?: number;
  /** Titles of sections from across the book, for suggesting first questions. */
  topics: string[];
}

export interface Book {
  /** Absent with a `retriever` and no index. */
  readonly info: BookInfo | undefined;
  readonly status: BookStatus;
  readonly sessions: Sessions;
  search(question: string, options?: SearchOptions): Promise<SearchResult>;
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
    options?: Omit<AskOptions, 'sessionId' | 'selectedText' | 'selectionSource'>,
  ): Promise<Turn>;
  /** Compares a stored reference with the book as it is now. */
  checkReference(reference: Reference): Promise<'unchanged' | 'changed' | 'gone' | 'unknown'>;
  /** Downloads the vectors and the encoder. Search uses keywords until they arrive. */
  loadEncoder(options?: { force?: boolean }): Promise<void>;
  setLlm(llm: Llm | undefined): void;
  /** Begins OpenRouter's sign-in. Keep the result in `sessionStorage`, then go to its `url`. */
  startSignIn(options: { returnUrl: string; endpoint?: string }): Promise<PendingSignIn>;
  /** Trades the code in the address that the reader came back to for the reader's own key. */
  finishSignIn(pending: PendingSignIn, returnedUrl: string): Promise<LlmEndpoint>;
  /** Stops and stores any running answer, and frees the worker. */
  close(): Promise<void>;
}

export interface MemoryIndexOptions extends RuntimeOptions {
  language?: string;
  chunking?: ChunkOptions;
  /** Adds meaning to keywords: an OpenAI-compatible service, or the encoder of a built index. */
  embeddings?:
    | { endpoint: string; model: string; apiKey?: string; dimensions?: number; queryPrefix?: string }
    | { index: string | URL };
  /** Bytes from `serialize`, to start from. */
  from?: Uint8Array;
}

/** An index of documents that arrive at run time. Its `search` serves as a `retriever`. */
export interface MemoryIndex {
  upsert(documents: BookDocument | BookDocument[]): Promise<void>;
  /** Resolves to whether the document was there. */
  remove(id: string): Promise<boolean>;
  search(question: string, options?: SearchOptions): Promise<SearchResult>;
  serialize(): Promise<Uint8Array>;
  close(): Promise<void>;
}
