/** One HTTP request. Node 20's `fetch` can use neither a proxy nor the system's certificates, so undici sends it. */

import { Agent, Client, type Dispatcher, ProxyAgent, request } from 'undici';

import { trustedCertificates } from './certificates.js';
import type { Stream } from './stream.js';

export interface Request {
  method: Dispatcher.HttpMethod;
  url: string;
  proxy: string | null;
  headers: [string, string][];
  body: string | null;
  timeoutMs: number;
}

interface Reply extends Stream<Uint8Array> {
  status: number;
  headers: [string, string][];
}

/** undici ignores the credentials in a request's URL, and a proxy's if they have no password. */
function basicAuthorization(url: string): string | undefined {
  const { username, password } = new URL(url);
  if (!username && !password) return undefined;
  return `Basic ${Buffer.from(decodeURIComponent(`${username}:${password}`)).toString('base64')}`;
}

function dispatcherFor({ url, proxy, timeoutMs }: Request): Dispatcher {
  const timeouts = { headersTimeout: timeoutMs, bodyTimeout: timeoutMs };
  const connectTo = (address: string) => ({
    timeout: timeoutMs,
    secureContext: new URL(address).protocol === 'https:' ? trustedCertificates() : undefined,
  });
  if (proxy === null) return new Agent({ ...timeouts, connect: connectTo(url) });
  return new ProxyAgent({
    ...timeouts,
    uri: proxy,
    token: basicAuthorization(proxy),
    proxyTls: connectTo(proxy),
    requestTls: connectTo(url),
    clientFactory: (origin, options) => new Client(origin, { ...options, ...timeouts }),
    factory(origin, options) {
      const client = new Client(origin, options);
      // If the proxy hangs up, undici would ask it for a tunnel again without end.
      return client.on('connectionError', (_origin, _targets, error) => void client.destroy(error));
    },
  });
}

/** These keep connections open, since an index is many small files. Only a GET can be repeated if one has gone stale. */
const shared = new Map<string, Dispatcher>();

function sharedDispatcher(asked: Request): Dispatcher | undefined {
  if (asked.method !== 'GET' || asked.proxy !== null) return undefined;
  const key = `${new URL(asked.url).protocol}${asked.timeoutMs}`;
  return shared.get(key) ?? shared.set(key, dispatcherFor(asked)).get(key);
}

/** Sends a request, and waits for the reply's headers. */
export async function send(asked: Request): Promise<Reply> {
  const kept = sharedDispatcher(asked);
  const dispatcher = kept ?? dispatcherFor(asked);
  const close = (): void => void (kept || dispatcher.destroy());
  const { statusCode, headers, body } = await request(asked.url, {
    dispatcher,
    method: asked.method,
    headers: { authorization: basicAuthorization(asked.url), ...Object.fromEntries(asked.headers) },
    body: asked.body,
  }).catch((error: unknown) => {
    close();
    throw error;
  });
  const chunks = body[Symbol.asyncIterator]() as AsyncIterator<Uint8Array, undefined>;
  return {
    status: statusCode,
    headers: Object.entries(headers).map(([name, value]) => [name, String(value)]),
    next: async () => (await chunks.next()).value,
    close() {
      body.on('error', () => {}).destroy();
      close();
    },
  };
}
