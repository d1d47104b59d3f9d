/**
 * The author's proxy: it keeps the API key off the page and limits what readers can spend.
 * It uses only web standards, so it runs on Cloudflare Workers, Vercel, Deno and Node.
 */
import { chatRequest, embeddingsRequest, isPlan, readJson } from './requests.js';
import { checkDailyBudget, checkRate, clientOf } from './limits.js';
import { settle, type ProxyOptions, type Settings } from './options.js';
import { Refusal } from './refusal.js';
import { forward } from './upstream.js';

export type { CounterStore, ProxyOptions } from './options.js';

/** `host` is whatever the host passes after the request. Deno's holds the reader's address. */
export type ProxyHandler = (request: Request, host?: unknown) => Promise<Response>;

/** Makes the handler. It throws a `TypeError` if an option is wrong; the handler itself always responds. */
export function createProxy(options: ProxyOptions): ProxyHandler {
  const settings = settle(options);
  return async (request, host) => {
    const origin = request.headers.get('origin');
    const allowed = isAllowed(origin, settings.origins);
    const response = await respond(request, host, allowed, settings).catch(explain);
    response.headers.set('vary', 'origin');
    response.headers.set('cache-control', 'no-store, no-transform');
    // Errors need these too, or the page sees only "Failed to fetch".
    if (allowed && origin) {
      response.headers.set('access-control-allow-origin', origin);
      response.headers.set('access-control-expose-headers', 'retry-after');
    }
    return response;
  };
}

function isAllowed(origin: string | null, origins: string[]): boolean {
  const anyPort = origin && `${origin.replace(/:\d+$/, '')}:*`;
  return origins.some((allowed) => allowed === '*' || allowed === origin || allowed === anyPort);
}

async function respond(request: Request, host: unknown, allowed: boolean, settings: Settings): Promise<Response> {
  if (!allowed) throw new Refusal(403, 'origin_not_allowed', "This proxy serves only the pages in its author's list.");
  if (request.method === 'OPTIONS') {
    const headers = {
      'access-control-allow-methods': 'POST',
      'access-control-allow-headers': request.headers.get('access-control-request-headers') ?? 'content-type',
      'access-control-max-age': '7200',
    };
    return new Response(null, { status: 204, headers });
  }
  const route = /\/(chat\/completions|messages|embeddings)$/.exec(new URL(request.url).pathname)?.[1];
  if (!route) throw new Refusal(404, 'not_found', 'This proxy serves /chat/completions, /messages and /embeddings.');
  if (request.method !== 'POST') throw new Refusal(405, 'method_not_allowed', 'Use POST.', { allow: 'POST, OPTIONS' });

  // Only the body tells a plan from an answer. One that cannot be read counts against the rate too.
  const reading = readJson(request, settings.maxBodyBytes);
  const chatKind = (await reading.then(isPlan, () => false)) ? 'plan' : 'chat';
  const kind = route === 'embeddings' ? 'embeddings' : chatKind;
  await checkRate(settings, kind, await clientOf(request, host, settings));
  const body = await reading;
  const outgoing = kind === 'embeddings' ? embeddingsRequest(body, settings) : chatRequest(body, settings);
  // Last, so that requests which cost nothing cannot use the budget up.
  await checkDailyBudget(settings, kind);
  return forward(outgoing, request.signal);
}

function explain(error: unknown): Response {
  if (error instanceof Refusal) return error.response();
  // Only the author's own `store` or `client` can have thrown. Without them the limits are unknown, so nothing is sent.
  console.error('askbook proxy:', error);
  return new Refusal(503, 'proxy_failed', 'The proxy could not check its limits. See its log.').response();
}
