/** Conversations as they are stored. Times are milliseconds since 1970. */
import type { PageRange, Problem, Retrieval, Span } from './search.js';

export type Json = string | number | boolean | null | Json[] | { [key: string]: Json };
export type Mode = 'full_book' | 'selected_text';
export type Rating = 'up' | 'down';

export interface Session {
  id: string;
  userId?: string;
  title: string;
  startedAt: number;
  lastActivityAt: number;
  /** The mode of the latest question. */
  mode: Mode;
  /** `ended`: the reader closed the chat. `abandoned`: 30 idle minutes. Asking again reopens either. */
  status: 'active' | 'ended' | 'abandoned';
  archived: boolean;
  queryCount: number;
  metadata: Record<string, Json>;
  /** The application's own state. */
  state?: Json;
}

/** A full copy of a source as it was when the question was answered. */
export interface Reference extends Span {
  number: number;
  kind: 'passage' | 'selection';
  chunkId: string;
  chunkIndex: number;
  sourceId: string;
  sourceName: string;
  chapter: string;
  section: string;
  pages?: PageRange;
  tokenCount: number;
  score: number;
  url: string;
  /** At most 200 characters. */
  snippet: string;
  fullText: string;
  indexVersion: string;
  /** False if the source was only consulted. */
  cited: boolean;
}

/** One citation marker of an answer. */
export interface Claim {
  /** The reference that it cites. */
  number: number;
  /** Where `[number]` stands in the turn's `text`. */
  marker: Span;
  /** The sentence of the reference's `fullText` that best supports the claim. */
  support: Span;
  /** True if even that sentence says little of what is claimed. */
  weak: boolean;
}

/** A question, its answer and the answer's sources. */
export interface Turn {
  id: string;
  sessionId: string;
  question: string;
  selectedText?: string;
  mode: Mode;
  /** The options that shaped the answer, such as `retrieval` and `search`. `regenerate` starts from them. */
  options?: Record<string, Json>;
  askedAt: number;
  state: 'submitted' | 'processing' | 'completed' | 'failed';
  processingMs?: number;
  error?: Problem;
  /** Markdown, with citations written as `[n]`. */
  text: string;
  /** Who wrote `text`: a model, the book itself, or nobody because the book does not answer. */
  kind: 'generated' | 'quotations' | 'not_covered';
  /** Why `text` stops early, if it does. */
  incomplete?: 'stopped' | 'failed' | 'interrupted' | 'length';
  covered: boolean;
  retrieval: Retrieval;
  /** Why retrieval fell back to keywords, if the encoder failed. */
  notice?: Problem;
  model?: string;
  tokenCount?: number;
  answeredAt?: number;
  confidence?: number;
  structured?: Json;
  rating?: Rating;
  /** Every source that the answer was given, by number. */
  references: Reference[];
  /** The references that the answer cites, or all of them if it cites none. */
  citations: Reference[];
  claims: Claim[];
}

export interface Conversation extends Session {
  turns: Turn[];
  /** How many of its stored turns could not be read. */
  damagedTurns: number;
}

export interface ListOptions {
  /** Default 50. */
  limit?: number;
  offset?: number;
  /** List the archived sessions instead of the others. */
  archived?: boolean;
  /** Keep sessions whose title, questions or answers hold this text. */
  search?: string;
}

export interface HistorySummary {
  mostCited: { chunkId: string; sourceName: string; section: string; url: string; count: number }[];
  uncovered: { question: string; askedAt: number }[];
}

export interface Sessions {
  /** Newest first. */
  list(options?: ListOptions): Promise<Session[]>;
  get(id: string): Promise<Conversation | undefined>;
  /** `ask` makes a session when given none. A temporary one is never written to disk, listed or exported. */
  create(options?: Partial<Pick<Session, 'title' | 'metadata' | 'state'>> & { temporary?: boolean }): Promise<Session>;
  update(id: string, changes: Partial<Pick<Session, 'metadata' | 'state'>>): Promise<void>;
  rename(id: string, title: string): Promise<void>;
  archive(id: string, archived?: boolean): Promise<void>;
  end(id: string): Promise<void>;
  reopen(id: string): Promise<void>;
  rate(turnId: string, rating: Rating | null): Promise<void>;
  delete(id: string): Promise<void>;
  clear(): Promise<void>;
  /** JSON by default, which `import` reads back. */
  export(options?: { format?: 'json' | 'markdown'; sessionId?: string }): Promise<string>;
  /** Resolves to how many records the file held. */
  import(json: string): Promise<{ sessions: number; turns: number }>;
  summary(): Promise<HistorySummary>;
}
