/** The proxy's options. */
import type { QuestionReport } from '../protocol/types.js';
import type { Provider } from '../types/llm.js';

/** Where the counts for the limits are kept. Every instance of the server must share them. */
export interface CounterStore {
  /**
   * Adds `amount`, which may be negative, to a counter that starts at 0, atomically, and returns the sum. The counter may
   * be dropped after `ttlSeconds`.
   */
  increment(key: string, ttlSeconds: number, amount: number): number | Promise<number>;
}

/** A function that stores one report, within 8 seconds. Anyone can post a report, so treat its text as untrusted. */
export interface ReportSink {
  (report: QuestionReport): unknown;
  /** Gives the stored reports as lines of JSON, oldest first. The option `reportsKey` needs this method. */
  list?(): AsyncIterable<string>;
}

/** A model to try when those before it are busy or down. */
export interface Fallback {
  /** The model's name at its provider. */
  model: string;
  /** The provider's base URL. Default: the proxy's `upstream`. */
  upstream?: string;
  /** The provider's key. Default: the proxy's `apiKey`, if both upstreams have the same origin. */
  apiKey?: string;
  /** Whose API the upstream has. Default: guessed from this `upstream`, or else the first model's provider. */
  provider?: Provider;
}

/**
 * A check such as Turnstile, which callers of the model and of embeddings must pass. Passing it earns a signed pass for
 * one address and half an hour.
 */
export interface BotCheck {
  /** Tells whether the token that the page's `llm.botToken` gave is good. */
  verify(token: string, request: Request): boolean | Promise<boolean>;
  /** The secret that signs passes. It needs at least 16 characters, and must be the same on every instance. */
  secret: string;
}

/**
 * The options that every proxy takes. A proxy with no model, which serves only reports, Qdrant's searches or
 * embeddings, needs no others. Each limit is a whole number above 0.
 */
export interface BaseProxyOptions {
  /**
   * The sites that may call, each with no path, such as `https://example.org`. `http://localhost:*` allows any port,
   * and `*` allows every caller.
   */
  origins: string[];
  /**
   * The most bytes in one request. The default fits about 35,000 characters of Urdu, Hindi or Chinese, so raise it if
   * you raise the prompt's budget. Default: 131,072.
   */
  maxBodyBytes?: number;
  /**
   * The most calls that one client may make in a minute of the clock. A question calls the model up to three times.
   * Reports get three times each limit on requests, and Qdrant's searches twenty times. Default: 10.
   */
  requestsPerMinute?: number;
  /** The most calls in a day, from midnight UTC, for all clients together. Default: 1,000. */
  requestsPerDay?: number;
  /**
   * The most calls that one client may make in a day. Raise it if many readers share an address, as in a school. A
   * client gets the same share of `tokensPerDay`, and at least 500,000 tokens. Default: a tenth of `requestsPerDay`,
   * and at least 100.
   */
  requestsPerClientPerDay?: number;
  /**
   * The most tokens in a day, from midnight UTC, for all clients together. Input, output and embeddings all count.
   * Default: 5,000,000.
   */
  tokensPerDay?: number;
  /** The function that stores readers' reports, such as `jsonlSink(path)`. It turns on the route `/reports`. */
  reports?: ReportSink;
  /**
   * A password that lets you download the reports with `GET /reports`. It needs at least 16 characters, and no spaces.
   */
  reportsKey?: string;
  /** Forwards searches, and nothing else, to a Qdrant server. */
  qdrant?: {
    /** Qdrant's REST address, such as `https://qdrant.example.org:6333`. */
    url: string;
    /** The collections that may be searched, by the names that `askbook qdrant` was given. */
    collections: string[];
    /** Qdrant's key. A read-only key is enough. */
    apiKey?: string;
  };
  /** Forwards requests to `/embeddings`, for an index that was built with an embedding service. */
  embeddings?: {
    /** The embedding model's name, which must be the one that the index records. */
    model: string;
    /** The embedding service's base URL. Default: the proxy's `upstream`. */
    upstream?: string;
    /** The embedding service's key. Default: the proxy's `apiKey`, if both upstreams have the same origin. */
    apiKey?: string;
  };
  /** Serves the model and embeddings only to those who pass your check. Reports and Qdrant's searches need no pass. */
  botCheck?: BotCheck;
  /**
   * Where the counts for the limits are kept. It is required on a host that runs several instances: Cloudflare, Vercel,
   * Deno, Netlify, AWS Lambda, Cloud Run and Azure Functions. Default: in memory.
   */
  store?: CounterStore;
  /**
   * What tells clients apart: the name of a header that your host sets to the caller's address, or a function that
   * names the caller. Default: the connection's address, the one that Cloudflare reports, or the last in
   * `X-Forwarded-For` if the connection is from the same machine.
   */
  client?: string | ((request: Request) => string | Promise<string>);
}

/** The options of a proxy that serves a model. */
export interface ProxyOptions extends BaseProxyOptions {
  /** The provider's base URL, such as `https://openrouter.ai/api/v1`. */
  upstream: string;
  /** Your key for the provider. Read it from the host's secrets. */
  apiKey?: string;
  /** The model that answers. It is used whatever model a request names. */
  model: string;
  /** Whose API the upstream has. Default: guessed from `upstream`. */
  provider?: Provider;
  /** Further models, which are tried in order when one answers 404, 429 or 5xx, or cannot be reached. */
  fallbacks?: Fallback[];
  /** The most tokens in one answer, reasoning included. Default: 4,096. */
  maxTokens?: number;
  /** The book's title and subject, in up to 200 characters. The proxy tells the model to help only with this book. */
  book?: string;
}
