/** Real plans through the proxy: they are counted apart, capped, and may go to a cheaper model. */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { LIDAR, openSample } from '../answers/support.mjs';
import { startLlmServer } from '../support/llm-server.mjs';
import { runProxyCommand } from './run.mjs';

async function setUp(t, args, provider) {
  const llm = await startLlmServer();
  const proxy = await runProxyCommand(['--upstream', llm.endpoint, '--model', 'large', '--origin', '*', ...args]);
  t.after(() => Promise.all([proxy.close(), llm.close()]));
  return {
    llm,
    book: await openSample({ llm: { endpoint: proxy.endpoint, provider, model: 'any', maxRetries: 0 }, planner: true }),
  };
}

const sent = (requests) => requests.map(({ body }) => [body.model, body.max_tokens]);

for (const provider of ['openai-compatible', 'anthropic']) {
  test(`${provider}: a plan has its own model and its own cap`, async (t) => {
    const { llm, book } = await setUp(t, ['--plan-model', 'small', '--plan-max-tokens', '100'], provider);
    assert.equal((await book.ask(LIDAR)).plan.intent, 'book');
    assert.deepEqual([sent(llm.plans), sent(llm.requests)], [[['small', 100]], [['large', 1024]]]);
  });
}

test('plans do not use up the answers, and have a budget too', async (t) => {
  const { llm, book } = await setUp(t, ['--requests-per-day', '2']);
  const states = [];
  for (let n = 0; n < 3; n++) states.push((await book.ask(LIDAR)).state);
  assert.deepEqual(states, ['completed', 'completed', 'failed']);
  assert.deepEqual(sent(llm.plans), Array(2).fill(['large', 512]));
});
