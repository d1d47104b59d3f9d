/** Both commands against real llama.cpp servers. */
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { startLlama } from '../support/llama.mjs';
import { BOOK, forBoth } from './commands.mjs';

const [chat, embeddings] = await Promise.all([startLlama('chat'), startLlama('embeddings')]);
after(() => Promise.all([chat.close(), embeddings.close()]));

forBoth((askbook) => {
  test('it indexes and searches with served embeddings, and gets a cited answer', async () => {
    const env = { ASKBOOK_EMBEDDINGS_KEY: embeddings.apiKey, ASKBOOK_API_KEY: chat.apiKey };
    const service = ['--embeddings-endpoint', embeddings.endpoint, '--embeddings-model', embeddings.model];
    const flags = ['--embeddings-dimensions', '256', '--public-endpoint', embeddings.endpoint];
    const { out } = await askbook.index(BOOK, [...service, ...flags], { env });
    assert.equal((await askbook.json(['inspect', out])).dimensions, 256);

    const found = await askbook.json(['search', out, 'how is the power cell topped up?'], { env });
    assert.deepEqual([found.retrieval, found.hits[0].path], ['hybrid', 'drive/battery.md']);

    const llm = ['--endpoint', chat.endpoint, '--model', chat.model, '--top-k', '1'];
    const { kind, text, citations } = await askbook.json(['ask', out, 'How does a lidar measure distance?', ...llm], {
      env,
    });
    assert.deepEqual([kind, citations[0].path, citations[0].cited], ['generated', 'lidar.md', true]);
    assert.match(text, /\[1\]/);
  });
});
