/** Runs an application's own retriever, planner and model for the engine. */
import { ruleFor } from '../options/index.js';
import type { BookOptions } from '../types/book.js';
import type { Llm, LlmFunction } from '../types/llm.js';
import type { Retriever } from '../types/search.js';
import { check } from './check.js';
import type { Listeners } from './connection.js';

/** What the application may do in the engine's place. */
interface Helpers {
  retriever?: Retriever;
  planner?: BookOptions['planner'];
  llm?: Llm;
}

async function* piecesOf(llm: LlmFunction, request: Parameters<LlmFunction>[0]): AsyncGenerator<string> {
  const answer = await llm(request);
  if (typeof answer === 'string') yield answer;
  else if (Symbol.asyncIterator in Object(answer)) yield* answer;
  else throw new TypeError('it must return text, or an async iterable of text');
}

/** What answers the callbacks of one call, if the application has anything that the engine could call back. */
export function answerCallbacks({ retriever, planner, llm }: Helpers): Listeners['onCallback'] {
  if (![retriever, planner, llm].some((helper) => typeof helper === 'function')) return undefined;
  let pieces: AsyncGenerator<string> | undefined;
  let work: AbortController | undefined;

  /** A plan or a reply can be given up while its call goes on, so each piece of work has a signal of its own. */
  function begin(call: AbortSignal): AbortSignal {
    const own = (work = new AbortController());
    if (call.aborted) own.abort();
    call.addEventListener('abort', () => own.abort());
    return own.signal;
  }

  return async (callback, signal) => {
    if (callback.type === 'abandon') return work?.abort();
    if (callback.type === 'retrieve') {
      const found = await retriever?.(callback.question, { ...callback.options, history: callback.history, signal });
      const { hits, covered, match } = Array.isArray(found) ? { hits: found } : (found ?? {});
      return check(ruleFor('RetrieverReply'), { hits, covered, match }, '');
    }
    if (callback.type === 'plan' && typeof planner === 'function') {
      return check(ruleFor('Plan'), await planner({ ...callback.request, signal: begin(signal) }), 'plan');
    }
    if (callback.type === 'startAnswer' && typeof llm === 'function') {
      const own = begin(signal);
      const started = (pieces = piecesOf(llm, { ...callback.request, signal: own }));
      own.addEventListener('abort', () => void started.return(undefined).catch(() => undefined));
    }
    const next = await pieces?.next();
    return !next || next.done ? null : next.value;
  };
}
