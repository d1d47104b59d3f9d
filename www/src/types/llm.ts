/** Where answers come from. */
import type { LlmEndpoint as Endpoint, LlmRequest, Plan, PlanRequest } from '../protocol/types.js';

export type { PendingSignIn, Plan, Provider, Sampling } from '../protocol/types.js';

/** A proxy that serves only those who pass its bot check. */
export interface CheckedProxy {
  /** The proxy's base URL. */
  endpoint: string;
  /**
   * A function that gives a new token for the proxy's bot check, such as one from Turnstile, or the name of such a
   * function on `window`.
   */
  botToken: string | (() => string | Promise<string>);
}

/** A model behind an HTTP API, such as your proxy. Its sampling settings are the defaults for every question. */
export interface LlmEndpoint extends Endpoint, Partial<Pick<CheckedProxy, 'botToken'>> {}

/**
 * Your own model. It returns the answer whole, or in pieces as it is written. It is never retried, and fails with
 * `llm_stalled` after five silent minutes.
 */
export type LlmFunction = (
  request: LlmRequest & { signal: AbortSignal },
) => AsyncIterable<string> | Promise<string | AsyncIterable<string>> | string;

/** The model that writes answers. */
export type Llm = LlmEndpoint | LlmFunction;

/**
 * Your own function that chooses the searches for a question. It needs no `llm`. If it throws, returns a malformed plan
 * or takes more than four seconds, the question goes on without a plan.
 */
export type Planner = (request: PlanRequest & { signal: AbortSignal }) => Promise<Plan> | Plan;
