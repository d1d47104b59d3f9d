/** Where answers come from. */
import type { ChatMessage } from './search.js';

/** Each is sent only when set, under the name that the provider accepts. */
export interface Sampling {
  maxTokens?: number;
  temperature?: number;
  /** The model's sampling top-k. It has nothing to do with the number of passages. */
  topK?: number;
  seed?: number;
  deterministic?: boolean;
}

export type Provider = 'openai-compatible' | 'openai' | 'openrouter' | 'gemini' | 'ollama' | 'llama.cpp' | 'anthropic';

export interface LlmEndpoint extends Sampling {
  /** A base URL such as `https://example.org/v1`. */
  endpoint: string;
  model?: string;
  /** Guessed from the endpoint when left out. */
  provider?: Provider;
  /** The reader's own key. Never put the author's key in a page. */
  apiKey?: string;
  /** How long the server may stay silent before the answer counts as stalled. */
  timeoutMs?: number;
  /** Further attempts after a passing failure, made only before the first text. */
  maxRetries?: number;
}

/** A model of the application's own. It returns the answer whole or in pieces. */
export type LlmFunction = (
  request: Sampling & { messages: ChatMessage[]; signal: AbortSignal },
) => AsyncIterable<string> | Promise<string | AsyncIterable<string>> | string;

export type Llm = LlmEndpoint | LlmFunction;

/** A sign-in that has begun. Keep it in `sessionStorage`, and send the reader to `url`. */
export interface PendingSignIn {
  url: string;
  verifier: string;
  endpoint: string;
}
