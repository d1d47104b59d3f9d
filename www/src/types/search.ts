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

export interface SearchOptions extends protocol.SearchOptions {
  signal?: AbortSignal;
}

export interface LookupOptions extends protocol.LookupOptions {
  signal?: AbortSignal;
}

export type Retriever = (
  question: string,
  options: SearchOptions,
) => Promise<ExternalHit[] | { hits: ExternalHit[]; covered?: boolean; match?: protocol.Match }>;
