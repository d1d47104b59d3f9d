/** Trades the token of a page's bot check for the proxy's pass, which then stands in for a key. */
import type { LlmEndpoint } from '../types/llm.js';

/** Long enough for a reader to tick a box. */
const TIMEOUT_MS = 60_000;

/** By endpoint. A token is good for one request, and a question makes several. */
const passes = new Map<string, { pass: string; lapsesAt: number }>();

async function trade({ endpoint, botToken }: LlmEndpoint, signal: AbortSignal): Promise<void> {
  const getToken = typeof botToken === 'string' ? Reflect.get(globalThis, botToken) : botToken;
  const url = new URL(endpoint, globalThis.document?.baseURI);
  url.pathname = url.pathname.replace(/(\/chat\/completions|\/messages)?\/*$/, '/pass');
  const body = JSON.stringify({ token: await getToken() });
  const response = await fetch(url, { method: 'POST', headers: { 'content-type': 'application/json' }, body, signal });
  const { pass, seconds } = (await response.json()) as { pass?: string; seconds: number };
  // Kept for nine tenths of its life, so that it outlasts the question that it is used for.
  if (pass) passes.set(endpoint, { pass, lapsesAt: Date.now() + 900 * seconds });
}

/** Without a pass the question still goes on: it is stored, and the proxy's refusal becomes its error. */
export async function passFor(llm: LlmEndpoint, stop?: AbortSignal): Promise<string | undefined> {
  if ((passes.get(llm.endpoint)?.lapsesAt ?? 0) <= Date.now() && !stop?.aborted) {
    const waiting = new AbortController();
    const end = (): void => waiting.abort();
    const timer = setTimeout(end, TIMEOUT_MS);
    stop?.addEventListener('abort', end, { signal: waiting.signal });
    trade(llm, waiting.signal)
      .catch((error: unknown) => waiting.signal.aborted || console.error('Askbook: the bot check failed.', error))
      .finally(end);
    await new Promise((resolve) => waiting.signal.addEventListener('abort', resolve));
    clearTimeout(timer);
  }
  return passes.get(llm.endpoint)?.pass;
}

/** A pass is for one address, and a phone changes its address as it moves. */
export function dropPass({ endpoint }: LlmEndpoint): void {
  passes.delete(endpoint);
}
