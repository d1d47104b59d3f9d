/** An index built with remote embeddings, read in the browser. */
import { startLlmServer } from '../support/llm-server.mjs';
import { LIDAR, expect, openRemoteIndex, search, test } from './support.mjs';

test('questions are embedded as the index records, and keywords take over on each failure', async ({ page, own }) => {
  const service = await own(startLlmServer({ width: 96 }));
  const flags = ['--embeddings-dimensions', '64', '--query-prefix', 'query: ', '--public-endpoint', service.endpoint];
  await openRemoteIndex(page, own, { endpoint: service.endpoint, model: 'embedder', flags });
  expect((await search(page, LIDAR)).retrieval).toBe('hybrid');
  expect(service.requests.at(-1).body).toEqual({ model: 'embedder', input: [`query: ${LIDAR}`] });

  const failures = [
    [{ status: 401 }, 'embeddings_unauthorized'],
    [{ status: 529 }, 'embeddings_unavailable'],
    [{ width: 80 }, 'embeddings_wrong_width'],
    [{ cors: false }, 'embeddings_unreachable'],
    [{ status: 200, body: { data: [] } }, 'embeddings_bad_reply'],
  ];
  for (const [script, code] of failures) {
    service.always(script, 'embeddings');
    const result = await search(page, LIDAR);
    expect(result).toMatchObject({ retrieval: 'keyword', notice: { code } });
    expect(result.hits[0].text).toContain('lidar');
  }
  service.always({}, 'embeddings');
  expect((await search(page, LIDAR)).retrieval).toBe('hybrid');
});
