/** Where answers come from. */
import type { LlmEndpoint, LlmRequest } from '../protocol/types.js';

export type { LlmEndpoint, PendingSignIn, Provider, Sampling } from '../protocol/types.js';

/** A model of the application's own. It returns the answer whole or in pieces. */
export type LlmFunction = (
  request: LlmRequest & { signal: AbortSignal },
) => AsyncIterable<string> | Promise<string | AsyncIterable<string>> | string;

export type Llm = LlmEndpoint | LlmFunction;
