/** Tells browsers which pages may call, and answers whatever happens. */
import { Refusal } from './refusal.js';

/**
 * A standard handler of requests. `host` is whatever the host passes after the request, which on Deno holds the
 * reader's address.
 */
export type ProxyHandler = (request: Request, host?: unknown) => Promise<Response>;

/** `respond` is told whether the caller is one of `origins`, and may throw a `Refusal`. */
export function withCors(
  origins: string[],
  respond: (request: Request, host: unknown, isAllowed: boolean) => Promise<Response>,
): ProxyHandler {
  return async (request, host) => {
    const origin = request.headers.get('origin');
    const allowed = isAllowed(origin, origins);
    const response = await respond(request, host, allowed).catch(explain);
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

export function preflight(request: Request): Response {
  const headers = {
    'access-control-allow-methods': 'POST',
    'access-control-allow-headers': request.headers.get('access-control-request-headers') ?? 'content-type',
    'access-control-max-age': '7200',
  };
  return new Response(null, { status: 204, headers });
}

function isAllowed(origin: string | null, origins: string[]): boolean {
  const anyPort = origin && `${origin.replace(/:\d+$/, '')}:*`;
  return origins.some((allowed) => allowed === '*' || allowed === origin || allowed === anyPort);
}

function explain(error: unknown): Response {
  if (error instanceof Refusal) return error.response();
  // Only the author's own functions can have thrown. Without `store` or `client` the limits are unknown, so nothing is sent.
  console.error('askbook:', error);
  return new Refusal(503, 'proxy_failed', 'The server could not check or store this request. See its log.').response();
}
