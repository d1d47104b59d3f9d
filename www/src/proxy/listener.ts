/** Serves a standard handler from Node's HTTP server. */
import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import type { ProxyHandler } from './index.js';

/** Reads only on demand, and leaves the socket open for the response if the rest is never wanted. */
function bodyOf(incoming: IncomingMessage, chunks: AsyncIterator<Uint8Array>): ReadableStream | undefined {
  if (incoming.method === 'GET' || incoming.method === 'HEAD') return undefined;
  return new ReadableStream(
    {
      async pull(output) {
        const { done, value } = await chunks.next();
        if (done) output.close();
        else output.enqueue(value);
      },
    },
    { highWaterMark: 0 },
  );
}

async function serve(handler: ProxyHandler, incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> {
  const left = new AbortController();
  outgoing.on('close', () => left.abort());
  const chunks = incoming.iterator({ destroyOnReturn: false });
  const request = new Request(`http://localhost${incoming.url}`, {
    method: incoming.method,
    headers: Object.entries(incoming.headers).map(([name, value]): [string, string] => [name, String(value)]),
    body: bodyOf(incoming, chunks),
    signal: left.signal,
    duplex: 'half',
  } as RequestInit);

  const response = await handler(request, { remoteAddr: { hostname: incoming.socket.remoteAddress } });
  // A client that is still sending a refused body would not read the refusal.
  await chunks.return?.();
  incoming.resume();
  outgoing.writeHead(response.status, Object.fromEntries(response.headers)).flushHeaders();
  await pipeline(response.body ?? [], outgoing);
  // Node forgets to abort a request's signal once the request has been collected, so it is kept until here.
  void request.signal;
}

/**
 * Turns a handler into a listener for Node's `createServer`. A stream that fails breaks the connection, so that the
 * reader's page can tell that the answer was cut.
 */
export function nodeListener(handler: ProxyHandler): RequestListener {
  return (incoming, outgoing) => void serve(handler, incoming, outgoing).catch(() => outgoing.destroy());
}
