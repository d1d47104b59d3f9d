/** How the two servers start, follow a site, and keep to their limits. */
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { createMcpHandler } from 'askbook/mcp';
import { BOOK, native, npm } from '../cli/commands.mjs';
import { buildIndex, sampleIndex, tempFolder } from '../support/books.mjs';
import { serve } from '../support/server.mjs';
import { connect, http, serveHandler, stdio } from './support.mjs';

test('the command says when there is no index, and ends when its client does', async () => {
  await npm.fails(['mcp', tempFolder()], 'index_missing', [/askbook index DOCS/]);
  assert.equal((await npm.run(['mcp', await buildIndex(BOOK)])).stdout, '');
  await native.fails(['mcp', '.'], 'npm_only', [/npx --no askbook mcp/]);
});

test('it waits for a site that is down, notices a deploy, and goes on without the network', async (t) => {
  const site = await serve({ '/askbook/': await buildIndex(BOOK) });
  t.after(site.close);
  const comeBack = site.route(/./, { status: 503 });
  const { call, fails, close } = await connect(stdio([site.url]));
  t.after(close);
  assert.match(await fails('search', { query: 'lidar' }), /the server answered 503/);
  comeBack();
  assert.match(await call('search', { query: 'lidar' }), /timing pulses/);

  // The plugin has since taken the recipe's place, so the index has moved too.
  site.mounts['/askbook/'] = tempFolder();
  await buildIndex(
    { 'lidar.md': '# Lidar\n\nThe new lidar spins.' },
    { out: join(site.mounts['/askbook/'], 'latest') },
  );
  assert.match(await call('search', { query: 'lidar' }), /The new lidar spins/);
  site.route(/./, ({ request }) => void request.destroy());
  assert.match(await call('search', { query: 'lidar' }), /The new lidar spins/);
});

test('without its encoder a search says so, and the next tries again', async (t) => {
  const site = await serve({ '/askbook/': await sampleIndex() });
  const comeBack = site.route(/\/model\//, { status: 500 });
  const { call, close } = await connect(stdio([site.url]));
  t.after(() => Promise.all([close(), site.close()]));
  assert.match(await call('search', { query: 'integral windup' }), /^Only keywords were searched.*500[^]*windup/);
  comeBack();
  assert.match(await call('search', { query: 'integral windup' }), /^\[1] /);
});

const HEADERS = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
const CALL = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'search', arguments: { query: 'lidar' } } };

function post(handler, body, headers = {}, client = '192.0.2.1') {
  const init = { method: 'POST', headers: { ...HEADERS, ...headers }, body: JSON.stringify(body) };
  return handler(new Request('https://ask.example.org/mcp', init), { remoteAddr: { hostname: client } });
}

test('the handler keeps to its limits', async (t) => {
  t.mock.timers.enable({ apis: ['Date'], now: 0 });
  const limits = { requestsPerMinute: 4, requestsPerClientPerDay: 2, requestsPerDay: 3, maxBodyBytes: 500 };
  const handler = createMcpHandler({ index: await buildIndex(BOOK), ...limits });
  const outcome = async (body, client) => {
    const response = await post(handler, body, {}, client);
    return response.ok ? /timing pulses|"tools"/.exec(await response.text())?.[0] : (await response.json()).error.code;
  };
  const list = { jsonrpc: '2.0', id: 1, method: 'tools/list' };
  const steps = [
    [CALL, 'timing pulses'],
    [CALL, 'timing pulses'],
    [CALL, 'askbook_budget_spent'],
    [list, '"tools"'],
    [list, 'askbook_rate_limited'],
    [[CALL, CALL], 'askbook_invalid_request', '192.0.2.2'],
    [{ ...CALL, id: 'x'.repeat(500) }, 'askbook_body_too_large', '192.0.2.2'],
    [CALL, 'timing pulses', '192.0.2.2'],
    [CALL, 'askbook_budget_spent', '192.0.2.3'],
  ];
  for (const [body, expected, client] of steps) assert.equal(await outcome(body, client), expected);
});

test('the handler serves no page that it was not told of, and explains itself to a browser', async () => {
  const handler = createMcpHandler({ index: await buildIndex(BOOK), origins: ['https://app.example.org'] });
  assert.equal((await post(handler, CALL, { origin: 'https://other.example.org' })).status, 403);
  const allowed = await post(handler, CALL, { origin: 'https://app.example.org' });
  assert.equal(allowed.headers.get('access-control-allow-origin'), 'https://app.example.org');
  assert.match(await allowed.text(), /timing pulses/);
  const opened = await handler(new Request('https://ask.example.org/mcp'));
  assert.equal(opened.status, 405);
  assert.match(await opened.text(), /Add its address to your assistant/);
});

test('a wrong option throws at once, and a wrong index is told to the author alone', async (t) => {
  assert.throws(() => createMcpHandler({}), /index must be/);
  assert.throws(() => createMcpHandler({ index: '.', perMinute: 1 }), /no option "perMinute"/);
  assert.throws(() => createMcpHandler({ index: '.', requestsPerDay: 0 }), /whole number above 0/);

  const [index, logged] = [tempFolder(), t.mock.method(console, 'error', () => {})];
  const hosted = await serveHandler({ index });
  const { fails, close } = await connect(http(hosted.url));
  t.after(() => close().then(hosted.close));
  const message = await fails('outline', {});
  assert.ok(message.includes('index_missing') && !message.includes(index), message);
  assert.ok(logged.mock.calls.at(-1).arguments.join(' ').includes(index));
});
