/** Runs an application's own retriever and model for the engine. */
import { ruleFor } from '../options/index.js';
import type { Llm, LlmFunction } from '../types/llm.js';
import type { Retriever } from '../types/search.js';
import { check, checkHits } from './check.js';
import type { Listeners } from './connection.js';

async function* piecesOf(llm: LlmFunction, request: Parameters<LlmFunction>[0]): AsyncGenerator<string> {
  const answer = await llm(request);
  if (typeof answer === 'string') yield answer;
  else if (Symbol.asyncIterator in Object(answer)) yield* answer;
  else throw new TypeError('it must return text, or an async iterable of text');
}

/** What answers the callbacks of one call, if the application has anything that the engine could call back. */
export function answerCallbacks(retriever: Retriever | undefined, llm?: Llm): Listeners['onCallback'] {
  if (!retriever && typeof llm !== 'function') return undefined;
  let pieces: AsyncGenerator<string> | undefined;
  return async (callback, signal) => {
    if (callback.type === 'retrieve') {
      const found = await retriever?.(callback.question, { ...callback.options, history: callback.history, signal });
      const { hits, covered } = Array.isArray(found) ? { hits: found, covered: true } : (found ?? {});
      return check(ruleFor('RetrieverReply'), { hits: checkHits(hits!), covered }, '');
    }
    if (callback.type === 'startAnswer' && typeof llm === 'function') {
      pieces = piecesOf(llm, { ...callback.request, signal });
      signal.addEventListener('abort', () => void pieces?.return(undefined).catch(() => undefined));
    }
    const next = await pieces?.next();
    return !next || next.done ? null : next.value;
  };
}
