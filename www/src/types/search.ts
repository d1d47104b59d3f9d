/** Documents, passages, search and prompts. */
import type { ExternalHit, QueryOptions, RankingOptions } from '../protocol/types.js';

export type {
  BuildPromptOptions,
  BuiltPrompt as Prompt,
  ChatMessage,
  ChunkOptions,
  Document as BookDocument,
  ExternalHit,
  Filter,
  Hit,
  LookupResult,
  PageRange,
  Passage,
  Problem,
  PromptOptions,
  Retrieval,
  SearchResult,
  Span,
} from '../protocol/types.js';

/** Labels on a document. They are copied to its passages and can be filtered on. */
export type Metadata = Record<string, string>;

export interface SearchOptions extends QueryOptions {
  signal?: AbortSignal;
}

export interface LookupOptions extends RankingOptions {
  signal?: AbortSignal;
}

export type Retriever = (
  question: string,
  options: SearchOptions,
) => Promise<ExternalHit[] | { hits: ExternalHit[]; covered?: boolean }>;
