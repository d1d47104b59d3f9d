/** Calls the handler of `askbook/proxy` as an edge host does, in front of the strict scripted server. */
import assert from 'node:assert/strict';
import { createProxy } from 'askbook/proxy';
import { startLlmServer } from '../support/llm-server.mjs';

export const KEY = 'sk-author-0123456789abcdef';
export const SITE = 'https://book.example';
export const messages = [
  { role: 'system', content: 'Be brief.' },
  { role: 'user', content: 'Why?' },
];
export const chat = { messages, stream: true };

export async function setUp(t, options = {}, provider = options.provider) {
  const llm = await startLlmServer({ apiKey: KEY, provider });
  t.after(() => llm.close());
  const handler = createProxy({ upstream: llm.endpoint, apiKey: KEY, model: 'fixed', origins: [SITE], ...options });
  return { llm, call: caller(handler), handler };
}

export function caller(handler) {
  return (body = chat, { path = '/v1/chat/completions', headers, address = 'reader', ...init } = {}) => {
    const request = new Request(`https://proxy.example${path}`, {
      method: 'POST',
      headers: Object.entries({ origin: SITE, ...headers }).filter(([, value]) => value),
      body: body?.constructor === Object ? JSON.stringify(body) : body,
      ...init,
    });
    return handler(request, { remoteAddr: { hostname: address } });
  };
}

/** Keeps a test inside one minute and one day. Returns a function that moves the clock. */
export function freezeClock(t) {
  let now = Date.UTC(2030, 0, 1, 23, 0, 20);
  t.mock.method(Date, 'now', () => now);
  return (seconds) => (now += seconds * 1000);
}

export async function assertRefused(pending, status, code) {
  const response = await pending;
  assert.deepEqual([response.status, (await response.json()).error.code], [status, `askbook_${code}`]);
  return response;
}

export const REPORT = {
  version: 1,
  id: 'a3c1',
  askedAt: 1_800_000_000_000,
  question: 'What is backlash?',
  page: '/gears',
  mode: 'full_book',
  covered: true,
  citations: [{ id: 'gears.md:0000', documentId: 'gears.md', title: 'Gears', section: 'Gears' }],
  processingMs: 900,
};
