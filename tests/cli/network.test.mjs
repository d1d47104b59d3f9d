/** Proxies and passwords on the way to a model, with every server on loopback. */
import assert from 'node:assert/strict';
import { once } from 'node:events';
import http from 'node:http';
import net from 'node:net';
import { pipeline } from 'node:stream';
import { describe, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { DIST, tempFolder } from '../support/books.mjs';
import { BOOK, forBoth } from './commands.mjs';

/** 127.0.0.1 is never proxied, so a hub behind a proxy goes by another loopback address. */
const BEHIND_PROXY = '127.0.0.2';

/** Gives the server's host and port. */
async function listen(t, server) {
  const sockets = [];
  server.on('connection', (socket) => sockets.push(socket.on('error', () => {})));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return `127.0.0.1:${server.address().port}`;
}

const listenAsProxy = (t, onTunnel) => listen(t, http.createServer().on('connect', onTunnel));

forBoth((askbook) => {
  const download = (cause, env) =>
    askbook.fails(['index', tempFolder(BOOK), '--out', tempFolder()], 'model_unreachable', [cause], { env });

  test('the password of a mirror is sent to it, and never shown', async (t) => {
    const sent = [];
    const hub = http.createServer(({ headers }, response) => {
      sent.push(headers.authorization);
      response.writeHead(418).end('A body that nobody reads.');
    });
    const { stderr } = await download(/from 127\.0\.0\.1:\d+: HTTP 418/, {
      HF_ENDPOINT: `http://ada:hunter2@${await listen(t, hub)}`,
    });
    assert.deepEqual(sent, [`Basic ${btoa('ada:hunter2')}`]);
    assert.doesNotMatch(stderr, /hunter2/);
  });

  test('a mirror that is no URL is named as the cause', async () => {
    for (const HF_ENDPOINT of ['no hub', 'no:hub']) await download(/HF_ENDPOINT must be a URL/, { HF_ENDPOINT });
  });

  test('plain HTTP is tunnelled too, and a proxy may take a name with no password', async (t) => {
    const hub = http.createServer((_, response) => response.writeHead(418).end());
    const port = Number((await listen(t, hub)).split(':')[1]);
    const tunnels = [];
    const proxy = await listenAsProxy(t, ({ url, headers }, client) => {
      tunnels.push([url, headers['proxy-authorization']]);
      client.write('HTTP/1.1 200 OK\r\n\r\n');
      pipeline(client, net.connect(port, '127.0.0.1'), client, () => {});
    });
    await download(/HTTP 418/, { HF_ENDPOINT: `http://${BEHIND_PROXY}:${port}`, HTTP_PROXY: `http://token@${proxy}` });
    assert.deepEqual(tunnels, [[`${BEHIND_PROXY}:${port}`, `Basic ${btoa('token:')}`]]);
  });

  for (const scheme of ['http', 'https']) {
    test(`a proxy that refuses or hangs up ends an ${scheme} download`, { timeout: 20_000 }, async (t) => {
      for (const [reply, cause] of [
        ['HTTP/1.1 407 Who are you\r\n\r\n', /407/],
        ['', /cannot download/],
      ]) {
        let tunnels = 0;
        const proxy = await listenAsProxy(t, (_, client) => {
          tunnels++;
          client.end(reply);
        });
        const HF_ENDPOINT = `${scheme}://${proxy.replace('127.0.0.1', BEHIND_PROXY)}`;
        await download(cause, { HF_ENDPOINT, ALL_PROXY: proxy });
        assert.equal(tunnels, 3);
      }
    });
  }
});

describe("the npm command's requests", () => {
  const request = async (url, proxy = null) => {
    const { send } = await import(pathToFileURL(`${DIST}/indexer/request.js`));
    return send({ url, proxy, headers: [], body: null, timeoutMs: 200 });
  };
  const timeout = { code: /^UND_ERR_\w+_TIMEOUT$/ };

  test('time out on a silent server, handshake or proxy', { timeout: 20_000 }, async (t) => {
    const silent = await listen(t, net.createServer());
    await Promise.all([
      assert.rejects(request(`http://${silent}`), timeout),
      assert.rejects(request(`https://${silent}`), timeout),
      assert.rejects(request(`http://${silent}`, `http://${silent}`), timeout),
    ]);
  });

  test('time out on a reply that stalls', { timeout: 20_000 }, async (t) => {
    const stalling = http.createServer((_, response) => response.write('Half'));
    const reply = await request(`http://${await listen(t, stalling)}`);
    assert.equal(String(await reply.next()), 'Half');
    await assert.rejects(reply.next(), timeout);
    reply.close();
  });
});
