/** Each way in which a model's server can fail. The reader keeps the passages and any text, and can ask again. */
import { runProxyCommand } from '../proxy/run.mjs';
import { DEFAULT_ANSWER, startLlmServer } from '../support/llm-server.mjs';
import { KEY, LIDAR, ask, askStreaming, expect, test } from './support.mjs';

const SO_FAR = 'So far [1].';

function expectFailure(turn, code, advice, text = '') {
  expect(turn).toMatchObject({ state: 'failed', text, error: { code, message: expect.stringMatching(advice) } });
  expect(turn.incomplete).toBe(text ? 'failed' : undefined);
  expect(turn.citations[0].fullText).toContain('lidar');
}

const OVERFLOW = { status: 400, error: { code: 'context_length_exceeded' } };
const LASTING = [
  [{ status: 401 }, 'llm_unauthorized', /Check the key/],
  [{ status: 402 }, 'llm_payment_required', /credit/],
  [{ status: 403 }, 'llm_forbidden', /Reword/],
  [{ status: 404, body: '<html>Not here</html>' }, 'llm_not_found', /endpoint.*\(HTTP 404\)$/],
  [{ status: 400, body: [{ error: { code: 400, message: 'Unknown name' } }] }, 'llm_bad_request', /Unknown name/],
  [{ status: 429, headers: { 'retry-after': '120' } }, 'llm_rate_limited', /120 s/],
  [{ status: 307, headers: { location: '/elsewhere' } }, 'llm_bad_reply', /redirects/],
  [{ status: 200, body: '<!doctype html>' }, 'llm_bad_reply', /endpoint/],
  [{ pieces: [] }, 'llm_empty_answer', /Try again/],
  [{ pieces: [], reasoning: 'Hm', finish: 'length' }, 'llm_empty_answer', /reasoning.*maxTokens/],
  [{ pieces: [], finish: 'content_filter' }, 'llm_refused', /Reword/],
  [{ status: 401, cors: false }, 'llm_unreachable', /CORS/],
];

for (const provider of ['openai-compatible', 'anthropic']) {
  test(`${provider}: a lasting failure is named and not retried`, async ({ page, connect }) => {
    const llm = await connect({ provider, maxRetries: 2 });
    for (const [script, code, advice] of LASTING) {
      llm.reply(script);
      expectFailure(await ask(page, LIDAR), code, advice);
    }
    expect(llm.requests).toHaveLength(LASTING.length);
    llm.reply(OVERFLOW, OVERFLOW);
    expectFailure(await ask(page, LIDAR), 'llm_context_overflow', /new chat/);
    expect((await ask(page, LIDAR)).state).toBe('completed');
  });

  test(`${provider}: a failure in mid-answer keeps the text and is not retried`, async ({ page, connect }) => {
    const llm = await connect({ provider, maxRetries: 2 });
    const endings = [
      [{ streamError: { code: 502, message: 'Model down' } }, 'llm_stream_error', /Model down/],
      [{ streamError: { code: 'server_error', type: 'overloaded_error' } }, 'llm_stream_error', /Try again/],
      [{ cut: true }, 'llm_connection_lost', /connection/],
      [{ unfinished: true }, 'llm_connection_lost', /connection/],
    ];
    for (const [ending, code, advice] of endings) {
      llm.reply({ text: SO_FAR, hold: true, ...ending });
      const asking = page.evaluate((question) => {
        globalThis.shown = '';
        return globalThis.book.ask(question, { onText: (_, text) => (globalThis.shown = text) });
      }, LIDAR);
      await page.waitForFunction((text) => globalThis.shown === text, SO_FAR);
      llm.release();
      expectFailure(await asking, code, advice, SO_FAR);
    }
    expect(llm.requests).toHaveLength(endings.length);
    llm.reply({ text: SO_FAR, finish: 'length' });
    expect(await ask(page, LIDAR)).toMatchObject({ text: SO_FAR, incomplete: 'length' });
  });
}

test('a passing failure is retried before the first text, and named if it stays', async ({ page, connect }) => {
  const llm = await connect({ maxRetries: 1 });
  const passing = [
    [{ status: 408 }, 'llm_timeout'],
    [{ status: 429 }, 'llm_rate_limited'],
    [{ status: 503 }, 'llm_unavailable'],
    [{ pieces: [], streamError: { code: 502 } }, 'llm_stream_error'],
  ];
  for (const [script, code] of passing) {
    llm.reply(script, script);
    expectFailure(await ask(page, LIDAR), code, /try again/i);
  }
  llm.reply({ status: 500 });
  expect(await ask(page, LIDAR)).toMatchObject({ state: 'completed', text: DEFAULT_ANSWER });
  expect(llm.requests).toHaveLength(2 * passing.length + 2);
});

const STALLS = {
  'no reply': [{ silent: true }, ''],
  'no more bytes': [{ pieces: [SO_FAR], hold: true }, SO_FAR],
  'only comments': [{ pieces: [], hold: true, keepAlive: true }, ''],
};
for (const [name, [script, text]] of Object.entries(STALLS)) {
  test(`a stall with ${name} ends the request`, async ({ page, connect }) => {
    const llm = await connect({ timeoutMs: 2500 });
    llm.reply(script);
    expectFailure(await ask(page, LIDAR), 'llm_stalled', /timeoutMs/, text);
    expect(await llm.requests[0].closed).toBe('aborted');
  });
}

test('a stop ends the request, in mid-answer or before the reply', async ({ page, connect }) => {
  const llm = await connect();
  llm.reply({ pieces: [SO_FAR], hold: true }, { silent: true });
  const stopped = await askStreaming(page, { stopAtFirstText: true });
  expect(stopped).toMatchObject({ text: SO_FAR, incomplete: 'stopped', claims: [{ number: 1 }] });
  expect(await llm.requests[0].closed).toBe('aborted');

  const asking = page.evaluate((question) => {
    globalThis.controller = new AbortController();
    return globalThis.book.ask(question, { signal: globalThis.controller.signal });
  }, LIDAR);
  const request = await llm.request(1);
  await page.evaluate(() => globalThis.controller.abort('the reader left'));
  expect(await asking).toMatchObject({ text: '', incomplete: 'stopped' });
  expect(await request.closed).toBe('aborted');
});

test('a refused preflight and a blocking policy list their likely causes', async ({ page, site, connect, llm }) => {
  const closed = await connect({}, { cors: false });
  expectFailure(await ask(page, LIDAR), 'llm_unreachable', new RegExp(`does not allow ${site.url} \\(CORS\\)`));

  const headers = { 'content-security-policy': "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'" };
  site.route(/^\/dist\//, ({ file }) => ({ headers, body: file }));
  await site.open(page, llm.options);
  expectFailure(await ask(page, LIDAR), 'llm_unreachable', /connect-src/);
  expect([...closed.requests, ...llm.requests]).toEqual([]);
});

test('the key is in no message or export, even when the provider repeats it', async ({ page, connect }) => {
  await connect({ apiKey: KEY }, { apiKey: 'sk-another' });
  expectFailure(await ask(page, LIDAR), 'llm_unauthorized', /Incorrect API key provided: \[key\]/);
  const exported = await page.evaluate(() => globalThis.book.sessions.export());
  expect([exported.includes('llm_unauthorized'), exported.includes(KEY)]).toEqual([true, false]);
});

test('a key that cannot go in a header is refused before any request', async ({ page, connect }) => {
  const llm = await connect();
  const outcome = await page.evaluate(
    async ([endpoint, question]) => {
      globalThis.book.setLlm({ endpoint, apiKey: 'sk-“pasted”' });
      return globalThis.book.ask(question).then(
        ({ error }) => error.code,
        ({ code }) => code,
      );
    },
    [llm.endpoint, LIDAR],
  );
  expect([outcome, llm.requests]).toEqual(['llm_invalid_key', []]);
});

test('an answer that is not the JSON asked for is kept, with an error', async ({ page, connect }) => {
  await connect();
  expect(await ask(page, LIDAR, { json: true })).toMatchObject({
    text: DEFAULT_ANSWER,
    error: { code: 'llm_invalid_json' },
  });
});

test("the proxy's own refusals reach the reader", async ({ page, site, own }) => {
  const llm = await own(startLlmServer({ apiKey: KEY }));
  const args = ['--upstream', llm.endpoint, '--model', 'fixed', '--max-body-bytes', '9000', '--requests-per-day', '1'];
  const proxy = await own(runProxyCommand([...args, '--origin', site.url], { ASKBOOK_API_KEY: KEY }));
  await site.open(page, { llm: { endpoint: proxy.endpoint } });
  const large = await ask(page, LIDAR, { selectedText: `A lidar. ${'激光'.repeat(2000)}` });
  expectFailure(large, 'llm_context_overflow', /9000 bytes/);
  expect(await ask(page, LIDAR)).toMatchObject({ state: 'completed', model: 'fixed' });
  // The budget renews once if midnight falls inside this test.
  await ask(page, LIDAR);
  expectFailure(await ask(page, LIDAR), 'llm_budget_spent', /tomorrow/);
});
