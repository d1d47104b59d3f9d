/** One HTTP request. Node 20's `fetch` can use neither a proxy nor the system's certificates. */

import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import type { Duplex } from 'node:stream';
import tls from 'node:tls';

import type { Stream } from './host.js';

interface Request {
  url: string;
  proxy: string | null;
  headers: [string, string][];
  body: string | null;
  timeoutMs: number;
}

interface Reply extends Stream<Uint8Array> {
  status: number;
  /** Pairs of name and value, as JSON. */
  headers: string;
}

/** Where Linux distributions, the BSDs and macOS keep their certificates. */
const SYSTEM_BUNDLES = ['/etc/ssl/certs/ca-certificates.crt', '/etc/pki/tls/certs/ca-bundle.crt', '/etc/ssl/cert.pem'];

let trusted: tls.SecureContext | undefined;

/** Node's own certificates and the system's. */
function secureContext(): tls.SecureContext {
  if (!trusted) {
    const { SSL_CERT_FILE, NODE_EXTRA_CA_CERTS } = process.env;
    const files = [SSL_CERT_FILE ?? SYSTEM_BUNDLES.find((file) => fs.existsSync(file)), NODE_EXTRA_CA_CERTS];
    const fromFiles = files.flatMap((file) => (file && fs.existsSync(file) ? [fs.readFileSync(file, 'utf8')] : []));
    // Node 22.15 and later can read the stores of Windows and macOS.
    const fromStore = (tls as { getCACertificates?: (kind: string) => string[] }).getCACertificates?.('system') ?? [];
    trusted = tls.createSecureContext({ ca: [...tls.rootCertificates, ...fromStore, ...fromFiles] });
  }
  return trusted;
}

function basicAuthorization({ username, password }: URL): string {
  return `Basic ${Buffer.from(decodeURIComponent(`${username}:${password}`)).toString('base64')}`;
}

function portOf(url: URL): number {
  return Number(url.port) || (url.protocol === 'https:' ? 443 : 80);
}

/** Opens a connection to `url`, over `socket` if there is a tunnel. */
function connect(url: URL, socket?: Duplex): Duplex {
  const address = { host: url.hostname.replace(/^\[|\]$/g, ''), port: portOf(url) };
  if (url.protocol === 'http:') return socket ?? net.connect(address);
  const servername = net.isIP(address.host) ? '' : address.host;
  return tls.connect({ ...address, servername, secureContext: secureContext(), ...(socket && { socket }) });
}

function start(url: URL, options: http.RequestOptions, socket?: Duplex): http.ClientRequest {
  const client = url.protocol === 'https:' ? https : http;
  return client.request(url, {
    ...options,
    defaultPort: portOf(new URL(`${url.protocol}//host`)),
    createConnection: () => connect(url, socket),
  });
}

/** Waits for `step`, or else destroys `connection` and fails with ETIMEDOUT. */
async function within<T>(timeoutMs: number, connection: { destroy(error: Error): void }, step: Promise<T>): Promise<T> {
  const timer = setTimeout(() => {
    connection.destroy(Object.assign(new Error('timed out'), { code: 'ETIMEDOUT' }));
  }, timeoutMs);
  try {
    return await step;
  } finally {
    clearTimeout(timer);
  }
}

async function tunnel(proxy: URL, target: URL, timeoutMs: number): Promise<Duplex> {
  const host = `${target.hostname}:${String(portOf(target))}`;
  const headers = { host, ...(proxy.username && { 'proxy-authorization': basicAuthorization(proxy) }) };
  const request = start(new URL(`${proxy.protocol}//${proxy.host}`), { method: 'CONNECT', path: host, headers }).end();
  const [reply, socket] = (await within(timeoutMs, request, once(request, 'connect'))) as [
    http.IncomingMessage,
    Duplex,
  ];
  if (reply.statusCode === 200) return socket;
  socket.destroy();
  throw new Error(`the proxy answered HTTP ${String(reply.statusCode)}`);
}

/** Sends a `Request`, given as JSON, and waits for the reply's headers. */
export async function send(json: string): Promise<Reply> {
  const { url, proxy, headers, body, timeoutMs } = JSON.parse(json) as Request;
  const target = new URL(url);
  const socket = proxy === null ? undefined : await tunnel(new URL(proxy), target, timeoutMs);
  const request = start(
    target,
    { method: body === null ? 'GET' : 'POST', headers: Object.fromEntries(headers) },
    socket,
  );
  request.end(body ?? undefined);
  const [reply] = (await within(timeoutMs, request, once(request, 'response'))) as [http.IncomingMessage];
  // From here on, the reply reports the connection's errors.
  request.on('error', () => undefined);
  const chunks = reply[Symbol.asyncIterator]() as AsyncIterator<Uint8Array, undefined>;
  return {
    status: reply.statusCode ?? 0,
    headers: JSON.stringify(Object.entries(reply.headers).map(([name, value]) => [name, String(value)])),
    next: async () => (await within(timeoutMs, reply, chunks.next())).value,
    close: () => void request.destroy(),
  };
}
