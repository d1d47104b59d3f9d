/** The proxy's options. */
import type { QuestionReport } from '../protocol/types.js';
import type { Provider } from '../types/llm.js';

/** Counters that every instance of the proxy shares. */
export interface CounterStore {
  /** Adds 1 to a counter that starts at 0, atomically, and returns the sum. It may be dropped after `ttlSeconds`. */
  increment(key: string, ttlSeconds: number): number | Promise<number>;
}

/** Stores one report. Its text is a stranger's. */
export type ReportSink = (report: QuestionReport) => unknown;

/** Makes callers of the model pass a check such as Turnstile. */
export interface BotCheck {
  /** Whether the token that the page's `llm.botToken` gave is good. */
  verify(token: string, request: Request): boolean | Promise<boolean>;
  /** Signs passes. At least 16 characters, and the same on every instance. */
  secret: string;
}

/** The options of a proxy that has no model, and so serves only reports, searches or embeddings. */
export interface BaseProxyOptions {
  /** The pages that may call, such as `https://example.org` or `http://localhost:*`. `*` admits any caller. */
  origins: string[];
  /** The largest request, as it is received and as it is sent on. Default 131,072. */
  maxBodyBytes?: number;
  /** For each client. A question calls the model up to three times, and each call counts. Default 10. */
  requestsPerMinute?: number;
  /** The daily budget, for all clients together, from midnight UTC. Default 1,000. */
  requestsPerDay?: number;
  /** One client's share of that budget. By default a tenth, and at least 100. */
  requestsPerClientPerDay?: number;
  /** Turns on `/reports`. */
  reports?: ReportSink;
  /** Turns on searches of these collections. */
  qdrant?: { url: string; collections: string[]; apiKey?: string };
  /** Turns on `/embeddings`. The model's key is used only if the upstream's origin is the same. */
  embeddings?: { model: string; upstream?: string; apiKey?: string };
  /** By default each instance counts in its own memory. */
  store?: CounterStore;
  /** What tells clients apart: a header that the host sets to their address, or a function. */
  client?: string | ((request: Request) => string | Promise<string>);
}

export interface ProxyOptions extends BaseProxyOptions {
  /** The provider's base URL, such as `https://openrouter.ai/api/v1`. */
  upstream: string;
  /** Read it from the host's secrets. */
  apiKey?: string;
  /** Used whatever model a request names. */
  model: string;
  /** Guessed from `upstream` when left out. */
  provider?: Provider;
  /** The most tokens in one answer. Default 1,024. */
  maxTokens?: number;
  botCheck?: BotCheck;
}
