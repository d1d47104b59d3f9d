/** Documents, passages, search and prompts. */

/** Labels on a document. They are copied to its passages and can be filtered on. */
export type Metadata = Record<string, string>;

/** One page or article. */
export interface BookDocument {
  id: string;
  title?: string;
  /** Markdown or plain text. Form feeds mark page breaks. */
  content: string;
  /** Where a reader finds the document. */
  url?: string;
  /** Defaults to `id`. */
  path?: string;
  /** Defaults to `title`. */
  chapter?: string;
  tags?: string[];
  metadata?: Metadata;
}

/** First and last page, counted from 1. */
export interface PageRange {
  first: number;
  last: number;
}

/** A stretch of text, counted in Unicode characters; `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
}

/** A piece of a document. `start` and `end` place `text` in the document's content. */
export interface Passage extends Span {
  /** Made from the document's id and `index`, so edits to other documents leave it alone. */
  id: string;
  documentId: string;
  path: string;
  title: string;
  chapter: string;
  /** The nearest heading, or the title above the first one. */
  section: string;
  /** Position among the document's passages, from 0. */
  index: number;
  tokenCount: number;
  pages?: PageRange;
  /** The document's link, with the section's anchor. */
  url: string;
  text: string;
  tags: string[];
  /** The document's metadata, plus `hasCode`, `hasTable` and `hasMath` set to `"true"` where they apply. */
  metadata: Metadata;
}

export interface Hit extends Passage {
  /** From 0 to 1, comparable between questions. */
  score: number;
  snippet: string;
}

/** A passage must meet every field that is given. */
export interface Filter {
  /** Any of these files or folders. */
  paths?: string[];
  /** Any of these tags. */
  tags?: string[];
  /** All of these values. */
  metadata?: Metadata;
}

export interface SearchOptions {
  /** Default 5. */
  topK?: number;
  /** Default 2. */
  maxChunksPerDocument?: number;
  /** Default 280. */
  snippetChars?: number;
  filter?: Filter;
  /** Earlier questions of the conversation, oldest first. */
  history?: string[];
  /** Path or URL of the page being read. It breaks near ties. */
  currentPage?: string;
  signal?: AbortSignal;
}

export type Retrieval = 'hybrid' | 'keyword' | 'external' | 'none';

/** A stable code, and a message that names the cause and the remedy. */
export interface Problem {
  code: string;
  message: string;
}

export interface SearchResult {
  /** False when the book does not seem to answer. `hits` then holds the nearest passages. */
  covered: boolean;
  retrieval: Retrieval;
  hits: Hit[];
  /** Why the search fell back to keywords, if the encoder failed. */
  notice?: Problem;
}

/** A hit from an application's own search service. */
export type ExternalHit = Pick<Hit, 'id' | 'text'> & Partial<Hit>;

export type Retriever = (
  question: string,
  options: SearchOptions,
) => Promise<ExternalHit[] | { hits: ExternalHit[]; covered?: boolean }>;

export interface ChunkOptions {
  maxChars?: number;
  minChars?: number;
  overlapChars?: number;
  preferParagraphs?: boolean;
  preferSentences?: boolean;
}

export interface PromptOptions {
  /** Default 4,000. */
  maxContextChars?: number;
  /** Default 5. */
  maxChunks?: number;
  systemTemplate?: string;
  /** Ask the model to end with a list of its sources. */
  sourcesSection?: boolean;
  /** `[n]` by default, or a template such as `[doc:{title}#{chunkId}]`. */
  citationFormat?: string;
}

export interface BuildPromptOptions extends PromptOptions {
  /** Earlier questions with their answers, oldest first. Stored turns fit. */
  history?: { question: string; text: string; selectedText?: string }[];
  /** Text that the question is about. It becomes source 1. */
  selectedText?: string;
  /** Default true. */
  citations?: boolean;
}

export interface ChatMessage {
  role: 'system' | 'user' | 'assistant';
  content: string;
}

export interface Prompt {
  messages: ChatMessage[];
  /** The passages that fitted, with the marker that cites each. */
  sources: { number: number; chunkId: string; marker: string }[];
}
