/** The browser against real llama.cpp servers. The model is tiny, so these check structure and never wording. */
import { runProxyCommand } from '../proxy/run.mjs';
import { startLlama } from '../support/llama.mjs';
import { LIDAR, ask, askStreaming, expect, openRemoteIndex, search, spanOf, test } from './support.mjs';

/** One thread reads about 150 tokens a second, so prompts are short and patience is long. */
const prompt = { maxChunks: 1, maxContextChars: 500 };
const patient = { timeoutMs: 240_000, maxRetries: 0 };

function expectCitedAnswer(turn) {
  expect(turn.error).toBeUndefined();
  expect(turn).toMatchObject({ state: 'completed', kind: 'generated', model: 'smollm2', citations: [{ number: 1 }] });
  expect([turn.pieces.length > 1, turn.pieces.join('')]).toEqual([true, turn.text]);
  expect(spanOf(turn.text, turn.claims[0].marker)).toBe('[1]');
  expect(turn.tokenCount).toBeGreaterThan(0);
}

test.describe('chat', () => {
  let llama;
  test.beforeAll(async () => (llama = await startLlama('chat', { contextTokens: 1024 })));
  test.afterAll(() => llama?.close());

  for (const provider of ['llama.cpp', 'anthropic']) {
    test(`${provider}'s wire format: an answer, a stop, and each failure`, async ({ page, site }) => {
      const llm = { ...patient, provider, endpoint: llama.endpoint, model: llama.model, apiKey: llama.apiKey };
      await site.open(page, { llm, prompt });
      expect(await askStreaming(page, { stopAtFirstText: true })).toMatchObject({ incomplete: 'stopped' });
      expectCitedAnswer(await askStreaming(page, { deterministic: true, topK: 5 }));
      expect(await ask(page, LIDAR, { maxTokens: 2 })).toMatchObject({ incomplete: 'length' });
      const long = await ask(page, LIDAR, { selectedText: '1 2 3 4 5 '.repeat(400) });
      expect(long.error.code).toBe('llm_context_overflow');
      await page.evaluate((given) => globalThis.book.setLlm(given), { ...llm, apiKey: 'wrong-key' });
      expect((await ask(page, LIDAR)).error.code).toBe('llm_unauthorized');
    });

    test(`the proxy in front of ${provider}'s wire format holds the key`, async ({ page, site, own }) => {
      const args = ['--upstream', llama.endpoint, '--model', llama.model, '--provider', provider, '--origin', site.url];
      const proxy = await own(runProxyCommand(args, { ASKBOOK_API_KEY: llama.apiKey }));
      await site.open(page, { llm: { ...patient, endpoint: proxy.endpoint }, prompt });
      expectCitedAnswer(await askStreaming(page));
    });
  }
});

test('remote embeddings find a paraphrase through the proxy, and keywords take over without it', async ({
  page,
  own,
}) => {
  const llama = await own(startLlama('embeddings'));
  const args = ['--upstream', llama.endpoint, '--model', 'unused', '--embeddings-model', llama.model];
  const proxy = await own(runProxyCommand(args, { ASKBOOK_API_KEY: llama.apiKey }));
  const flags = ['--embeddings-dimensions', '256', '--public-endpoint', proxy.endpoint];
  await openRemoteIndex(page, own, { ...llama, flags });

  const paraphrase = await search(page, 'Which gadget tells how far away things are?', { topK: 3 });
  expect(paraphrase.retrieval).toBe('hybrid');
  expect(paraphrase.hits.map(({ path }) => path)).toContain('03-sensors.md');

  await llama.close();
  const fallback = await search(page, LIDAR);
  expect(fallback).toMatchObject({ retrieval: 'keyword', notice: { code: 'embeddings_unavailable' } });
  expect(fallback.hits[0].text).toContain('lidar');
});
