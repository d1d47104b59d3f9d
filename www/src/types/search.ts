/** Documents, passages, search and prompts. */
import type * as protocol from '../protocol/types.js';
import type { ExternalHit } from '../protocol/types.js';

export type {
  BookPart,
  BuildPromptOptions,
  BuiltPrompt as Prompt,
  ChatMessage,
  ChunkOptions,
  Document as BookDocument,
  ExternalHit,
  Figure,
  Filter,
  Hit,
  LookupResult,
  MarkedText,
  Match,
  OutlineEntry,
  PageRange,
  Passage,
  Problem,
  PromptOptions,
  ResultGroup,
  ResultRow,
  Retrieval,
  Scope,
  SearchResult,
  Span,
} from '../protocol/types.js';

/** Labels on a document. They are copied to its passages and can be filtered on. */
export type Metadata = Record<string, string>;

/** The options of `book.search`. */
export interface SearchOptions extends protocol.SearchOptions {
  /** Makes the search reject with `aborted` when it is aborted. */
  signal?: AbortSignal;
}

/** The options of `book.lookup`. */
export interface LookupOptions extends protocol.LookupOptions {
  /** Makes the search reject with `aborted` when it is aborted. */
  signal?: AbortSignal;
}

/**
 * Your own search. It returns passages, best first, of which Askbook keeps the first `topK`. Applying `filter` is its
 * job. No hits, `match: 'none'` or `covered: false` means that the book does not answer. An error, a malformed reply or
 * 60 seconds of silence is `retriever_failed`.
 */
export type Retriever = (
  question: string,
  options: SearchOptions,
) => Promise<ExternalHit[] | { hits: ExternalHit[]; covered?: boolean; match?: protocol.Match }>;
