/** Conversations as they are stored. Times are milliseconds since 1970. */
import type * as protocol from '../protocol/types.js';
import type { ListOptions, Rating, Reference, Session } from '../protocol/types.js';

export type {
  Choice,
  Claim,
  Json,
  ListOptions,
  Mode,
  Quiz,
  Rating,
  Reader,
  Reference,
  ReferenceFigure,
  Session,
  Summary as HistorySummary,
  Verdict,
} from '../protocol/types.js';

/** A question, its answer and the answer's sources. */
export interface Turn extends protocol.Turn {
  /** The references that the answer cites, or all of them if it cites none. */
  citations: Reference[];
}

export interface Conversation extends protocol.Conversation {
  turns: Turn[];
}

export interface Sessions {
  /** Newest first. */
  list(options?: ListOptions): Promise<Session[]>;
  get(id: string): Promise<Conversation | undefined>;
  /** `ask` makes a session when given none. A temporary one is never written to disk, listed or exported. */
  create(options?: protocol.NewSession): Promise<Session>;
  update(id: string, changes: protocol.SessionData): Promise<void>;
  rename(id: string, title: string): Promise<void>;
  archive(id: string, archived?: boolean): Promise<void>;
  end(id: string): Promise<void>;
  reopen(id: string): Promise<void>;
  /** Resolves once the rating is stored. `reported` then tells whether its report reached the author. */
  rate(turnId: string, rating: Rating | null, options?: protocol.RateOptions): Promise<{ reported: Promise<boolean> }>;
  delete(id: string): Promise<void>;
  clear(): Promise<void>;
  /** JSON by default, which `import` reads back. */
  export(options?: protocol.ExportOptions): Promise<string>;
  /** Resolves to how many records the file held. */
  import(json: string, options?: protocol.ImportOptions): Promise<protocol.Imported>;
  summary(): Promise<protocol.Summary>;
}
