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

/** A question, its answer and the answer's sources, as `book.ask` gives them and the history stores them. */
export interface Turn extends protocol.Turn {
  /** The references that the answer cites, or all of them if it cites none. It is derived, and not stored. */
  citations: Reference[];
}

/** A conversation with its turns, as `book.sessions.get` gives it. */
export interface Conversation extends protocol.Conversation {
  turns: Turn[];
}

/** The methods of `book.sessions`, for the reader's stored conversations. A session is one conversation. */
export interface Sessions {
  /** Lists conversations without their turns, the most recently active first. */
  list(options?: ListOptions): Promise<Session[]>;
  /** Gives a conversation with its turns, or `undefined` if none has this id. */
  get(id: string, options?: protocol.GetSessionOptions): Promise<Conversation | undefined>;
  /**
   * Starts an empty conversation, such as a temporary one. `book.ask` starts an ordinary one by itself when it is given
   * no `sessionId`.
   */
  create(options?: protocol.NewSession): Promise<Session>;
  /** Replaces your application's own `metadata` or `state` of a conversation. */
  update(id: string, changes: protocol.SessionData): Promise<void>;
  /** Changes a conversation's title. */
  rename(id: string, title: string): Promise<void>;
  /** Takes a conversation out of the usual list, or with `false` puts it back. */
  archive(id: string, archived?: boolean): Promise<void>;
  /** Marks a conversation as `ended`, as when the reader closes the chat. */
  end(id: string): Promise<void>;
  /** Marks a conversation as `active` again. */
  reopen(id: string): Promise<void>;
  /**
   * Rates an answer, or with `null` takes the rating back. It resolves once the rating is stored, and `reported` then
   * tells whether the report of it reached the author.
   */
  rate(turnId: string, rating: Rating | null, options?: protocol.RateOptions): Promise<{ reported: Promise<boolean> }>;
  /** Deletes a conversation with its turns. */
  delete(id: string): Promise<void>;
  /** Deletes every conversation of this book and user. */
  clear(): Promise<void>;
  /** Gives the conversations as the text of a JSON or Markdown file. */
  export(options?: protocol.ExportOptions): Promise<string>;
  /**
   * Adds the conversations of an exported JSON file, all or none. Where a conversation exists already, the later of
   * each answer, rating, title and archiving is kept.
   */
  import(json: string, options?: protocol.ImportOptions): Promise<protocol.Imported>;
  /** Gives the most cited passages, and the questions that the book did not answer. */
  summary(): Promise<protocol.Summary>;
}
