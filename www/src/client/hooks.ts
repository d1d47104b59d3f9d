/** Runs an application's own retriever and model for the engine. */
import type { LlmFunction } from '../types/llm.js';
import type { Retriever, SearchOptions } from '../types/search.js';
import * as options from './options.js';
import { check, flag } from './rules.js';

/** Asks `retriever`, and checks its reply. */
export function retrieveHook(retriever: Retriever | undefined, search: SearchOptions | undefined) {
  return async ({ question, history }: { question: string; history: string[] }, signal: AbortSignal) => {
    const reply = await retriever?.(question, { topK: 5, ...search, history, signal });
    const { hits, covered } = Array.isArray(reply) ? { hits: reply, covered: undefined } : (reply ?? {});
    return { hits: check(options.hits, hits, 'hits'), covered: check(flag, covered ?? true, 'covered') };
  };
}

/** Gives the next piece of the answer each time, and `null` after the last. The first call carries the request. */
export function generateHook(llm: LlmFunction) {
  async function* write(request: Parameters<LlmFunction>[0]) {
    const answer = await llm(request);
    if (typeof answer === 'string') yield answer;
    else if (Symbol.asyncIterator in Object(answer)) yield* answer;
    else throw new TypeError('it must return text, or an async iterable of text');
  }

  let pieces: AsyncGenerator<string> | undefined;
  return async (request: Omit<Parameters<LlmFunction>[0], 'signal'> | null, signal: AbortSignal) => {
    if (request) {
      pieces = write({ ...request, signal });
      signal.addEventListener('abort', () => void pieces?.return(undefined).catch(() => undefined));
    }
    const next = await pieces?.next();
    return !next || next.done ? null : next.value;
  };
}
