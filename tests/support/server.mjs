/** A static file server on loopback, with a request log and routes that a test can override. */
import { once } from 'node:events';
import { readFile, stat } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';

const TYPES = {
  '.css': 'text/css',
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.json': 'application/json',
  '.mjs': 'text/javascript',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
};

const isFile = async (path) => (await stat(path).catch(() => undefined))?.isFile();

/** Finds a file as GitHub Pages does: `/a` is `a`, `a.html` or `a/index.html`. The longest mount wins. */
async function findFile(mounts, path) {
  const prefix = Object.keys(mounts)
    .filter((candidate) => `${path}/`.startsWith(candidate))
    .sort((a, b) => b.length - a.length)[0];
  if (prefix === undefined || path.split(/[\\/]/).includes('..')) return undefined;
  const base = join(mounts[prefix], path.slice(prefix.length));
  for (const file of [base, `${base}.html`, join(base, 'index.html')]) if (await isFile(file)) return file;
  return undefined;
}

/**
 * Serves folders, given as `{ '/dist/': DIST, '/askbook/': index }`. `headers` go on every response.
 *
 * `route(pattern, reply)` overrides the paths that equal a string or match a RegExp, and returns a function
 * that undoes it. The newest route wins. `reply` is a body, `{ status, headers, body, send }`, or a function of
 * `{ request, response, path, file }` that resolves to one of those, where `file` holds the bytes that would
 * have been served. If it resolves to nothing, the file is served as usual, unless the function has begun the
 * response itself. `send(response, bytes)` can pace the body.
 *
 * `requests` logs `{ method, path, headers, status, body }`, where `body` is the response's.
 */
export async function serve(mounts, { headers: commonHeaders = {} } = {}) {
  let routes = [];
  const requests = [];

  async function answer(request, response) {
    const path = decodeURIComponent(request.url.split('?')[0]);
    const logged = { method: request.method, path, headers: request.headers };
    requests.push(logged);

    const found = await findFile(mounts, path);
    const file = found && (await readFile(found));
    const route = routes.findLast(({ pattern }) => (pattern instanceof RegExp ? pattern.test(path) : pattern === path));
    let reply =
      typeof route?.reply === 'function' ? await route.reply({ request, response, path, file }) : route?.reply;
    if (response.headersSent || response.destroyed) return;

    // Browsers ask for an icon unbidden, and log an error if there is none.
    reply ??= file ?? (path === '/favicon.ico' ? { status: 204 } : { status: 404, body: 'Not found' });
    const {
      status = 200,
      headers,
      body = '',
      send = (response, bytes) => response.end(bytes),
    } = reply instanceof Uint8Array || typeof reply === 'string' ? { body: reply } : reply;
    const type = TYPES[extname(found ?? path) || '.html'] ?? 'application/octet-stream';
    Object.assign(logged, { status, body: Buffer.from(body) });
    const all = { 'content-type': type, 'content-length': logged.body.length, ...commonHeaders, ...headers };
    for (const [name, value] of Object.entries(all)) response.setHeader(name, value);
    await send(response.writeHead(status), logged.body);
  }

  const server = createServer((request, response) => {
    answer(request, response).catch((error) => {
      console.error(`The test server failed on ${request.url}:`, error);
      response.destroy();
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    /** The origin, with no slash at the end. */
    url: `http://127.0.0.1:${server.address().port}`,
    mounts,
    requests,
    route(pattern, reply) {
      const route = { pattern, reply };
      routes.push(route);
      return () => void (routes = routes.filter((other) => other !== route));
    },
    /** Forgets the routes and the log. */
    reset() {
      routes = [];
      requests.length = 0;
    },
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
