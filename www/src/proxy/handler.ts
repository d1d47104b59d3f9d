/** Admits the book's pages to the proxy's routes. */
import { type ProxyHandler, preflight, withCors } from './cors.js';
import { Refusal } from './refusal.js';
import { isExport, route } from './routes.js';
import type { Settings } from './settings.js';
import { statusPage } from './status.js';

export function handlerFor(settings: Settings): ProxyHandler {
  return withCors(settings.origins, async (request, host, allowed) => {
    if (request.method === 'GET' && /^\/(v1\/?)?$/.test(new URL(request.url).pathname)) return statusPage(settings);
    if (!allowed && !isExport(request)) {
      const message = request.headers.has('origin')
        ? "This proxy serves only the pages in its author's list of origins."
        : 'This proxy serves only pages, and the request names no origin. Give `askbook ask` the site as --origin.';
      throw new Refusal(403, 'origin_not_allowed', message);
    }
    return request.method === 'OPTIONS' ? preflight(request) : route(request, host, settings);
  });
}
