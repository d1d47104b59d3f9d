/** Downloading a model by name, from a stand-in for Hugging Face on loopback. */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { test } from 'node:test';
import { MODEL, tempFolder } from '../support/books.mjs';
import { serve } from '../support/server.mjs';
import { BOOK, forBoth, native, snapshot } from './commands.mjs';
import { DEFAULT, OTHER, REMEDIES, indexArgs, startHub } from './hub.mjs';

const GERMAN = { 'a.md': 'Der Roboter fährt in die Halle, und er hält nicht an, wenn die Tür zu ist.' };

async function listen(t, server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  return server.address().port;
}

forBoth((askbook) => {
  test('it downloads once, survives a cut connection, and keeps the token from other hosts', async (t) => {
    const { hub, env } = await startHub(t);
    const storage = await serve({ '/': MODEL });
    t.after(() => storage.close());
    hub.route(/safetensors$/, { status: 302, headers: { location: `${storage.url}/model.safetensors` } });
    hub.route(`${DEFAULT}tokenizer.json`, { status: 307, headers: { location: `${OTHER}tokenizer.json` } });
    const mend = storage.route('/model.safetensors', ({ response, file }) => {
      mend();
      response
        .writeHead(200, { 'content-length': file.length })
        .write(file.subarray(0, 5000), () => response.destroy());
    });

    const first = await askbook.index(BOOK, [], { env: { ...env, HF_TOKEN: 'hf_secret' } });
    assert.match(first.stderr, /downloading \[/);
    assert.ok(hub.requests.every(({ headers }) => headers.authorization === 'Bearer hf_secret'));
    assert.deepEqual(
      storage.requests.map(({ headers }) => headers.authorization),
      [undefined, undefined],
    );

    hub.reset();
    await askbook.index(BOOK, [], { env });
    assert.equal(hub.requests.length, 0);
    assert.deepEqual(snapshot(first.out), snapshot((await native.index(BOOK, ['--model', MODEL])).out));
  });

  test('an unreachable model is an error that names both ways out', async (t) => {
    const { hub, env } = await startHub(t);
    const fails = (cause, ...flags) =>
      askbook.fails([...indexArgs(), ...flags], 'model_unreachable', [cause, ...REMEDIES], { env });
    await fails(/no such model/, '--model', 'acme/absent');
    await fails(/neither a folder/, '--model', './absent');
    for (const [reply, cause] of [
      [{ status: 401 }, /HF_TOKEN/],
      [{ status: 503 }, /HTTP 503/],
      [{ headers: { 'content-type': 'text/html' }, body: '<p>Sign in' }, /web page/],
      [{ status: 302, headers: { location: 'config.json' } }, /redirects/],
      [({ response }) => void response.destroy(), /cannot download/],
    ]) {
      hub.route(/./, reply);
      await fails(cause);
    }
  });

  test('a damaged download is not kept', async (t) => {
    const { hub, env } = await startHub(t);
    hub.route(`${DEFAULT}config.json`, '{');
    hub.route(/safetensors$/, 'no weights');
    for (let run = 0; run < 2; run++) await askbook.fails(indexArgs(), 'model_invalid', REMEDIES, { env });
    assert.equal(hub.requests.filter(({ path }) => path === `${DEFAULT}config.json`).length, 2);
  });

  test("a download with another checksum than the hub's is refused", async (t) => {
    const { hub, env } = await startHub(t);
    hub.route(/safetensors$/, { headers: { 'x-linked-etag': `"${'0'.repeat(64)}"` }, body: 'weights' });
    await askbook.fails(indexArgs(), 'model_unreachable', [/arrived damaged/], { env });
  });

  test('an English model is neither downloaded nor used for another language', async (t) => {
    const { hub, env } = await startHub(t);
    const byDefault = await askbook.index(GERMAN, [], { env });
    assert.match(byDefault.stderr, /note: all-MiniLM-L6-v2 knows only English.*"de"/);
    assert.equal(hub.requests.length, 0);

    const named = await askbook.index(BOOK, ['--model', 'acme/small@v2', '--language', 'fr'], { env });
    assert.ok(hub.requests.length > 0 && !hub.requests.some(({ path }) => path.endsWith('safetensors')));
    const inFolder = await askbook.index(GERMAN, ['--model', MODEL], { env });
    for (const { out } of [byDefault, named, inFolder]) assert.equal((await native.json(['inspect', out])).model, null);
  });

  test('it trusts the certificates that the system names, and tunnels through HTTPS_PROXY', async (t) => {
    const folder = tempFolder();
    const [key, cert] = [join(folder, 'key.pem'), join(folder, 'cert.pem')];
    const extensions = ['subjectAltName=IP:127.0.0.1,IP:127.0.0.2', 'basicConstraints=critical,CA:FALSE'];
    const request = 'req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=hub'.split(' ');
    execFileSync(
      'openssl',
      [...request, '-keyout', key, '-out', cert, ...extensions.flatMap((line) => ['-addext', line])],
      { stdio: 'pipe' },
    );
    const teapot = (_, response) => response.writeHead(418).end();
    const port = await listen(t, https.createServer({ key: readFileSync(key), cert: readFileSync(cert) }, teapot));
    const fails = (cause, env) =>
      askbook.fails(indexArgs(), 'model_unreachable', [cause], { env: { ASKBOOK_CACHE_DIR: tempFolder(), ...env } });
    await fails(/certificate/, { HF_ENDPOINT: `https://127.0.0.1:${port}` });
    await fails(/HTTP 418/, { HF_ENDPOINT: `https://127.0.0.1:${port}`, SSL_CERT_FILE: cert });

    const tunnels = [];
    const proxy = http.createServer().on('connect', ({ url, headers }, client) => {
      tunnels.push([url, headers['proxy-authorization']]);
      client.write('HTTP/1.1 200 OK\r\n\r\n');
      pipeline(client, net.connect(port, '127.0.0.1'), client, () => {});
    });
    const HTTPS_PROXY = `http://ada:pw@127.0.0.1:${await listen(t, proxy)}`;
    // 127.0.0.1 is never proxied, so the hub goes by another loopback address that only the proxy maps to it.
    await fails(/HTTP 418/, { HF_ENDPOINT: `https://127.0.0.2:${port}`, SSL_CERT_FILE: cert, HTTPS_PROXY });
    assert.deepEqual(tunnels, [[`127.0.0.2:${port}`, `Basic ${btoa('ada:pw')}`]]);
  });
});
