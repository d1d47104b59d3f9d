/** What the LLM tests add to the client's: servers that close themselves, and a question that records its stream. */
import { LIDAR, startSite, test as base } from '../client/support.mjs';
import { SAMPLE_BOOK, askbook, tempFolder } from '../support/books.mjs';
import { startLlmServer } from '../support/llm-server.mjs';

export { LIDAR, WINDUP, ask, expect, search } from '../client/support.mjs';

export const KEY = 'sk-reader-0123456789abcdef';

export const test = base.extend({
  /** `own(server)` closes it when the test ends. */
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  own: async ({}, use) => {
    const servers = [];
    await use(async (starting) => servers[servers.push(await starting) - 1]);
    await Promise.all(servers.map((server) => server.close()));
  },
  /** `connect(llmOptions, serverOptions)` opens the sample book against a new scripted server, and resolves to that. */
  connect: async ({ page, site, own }, use) => {
    await use(async (options, serverOptions) => {
      const llm = await own(startLlmServer({ provider: options?.provider, ...serverOptions }));
      await site.open(page, { llm: { endpoint: llm.endpoint, model: 'scripted', maxRetries: 0, ...options } });
      return llm;
    });
  },
});

/** Resolves to the turn, with the `pieces` that `onText` got and how many `thoughts` `onThinking` told of. */
export function askStreaming(page, { question = LIDAR, stopAtFirstText = false, ...options } = {}) {
  return page.evaluate(
    async ([text, given, stop]) => {
      const seen = { pieces: [], thoughts: 0 };
      const controller = new AbortController();
      const onText = (piece) => {
        seen.pieces.push(piece);
        // A reason that is no Error makes gloo-net panic, if it ever gets that far.
        if (stop) controller.abort('the reader left');
      };
      const hooks = { signal: controller.signal, onText, onThinking: () => seen.thoughts++ };
      return { ...(await globalThis.book.ask(text, { ...given, ...hooks })), ...seen };
    },
    [question, options, stopAtFirstText],
  );
}

/** Spans count characters, where `slice` counts UTF-16 units. */
export const spanOf = (text, { start, end }) => [...text].slice(start, end).join('');

/** Indexes the sample book through an embeddings service, opens it with `options`, and waits for its vectors. */
export async function openRemoteIndex(page, own, { endpoint, model, apiKey = '', flags = [], options }) {
  const out = tempFolder();
  const env = { ...process.env, ASKBOOK_EMBEDDINGS_KEY: apiKey, ASKBOOK_CACHE_DIR: tempFolder() };
  const service = ['--embeddings-endpoint', endpoint, '--embeddings-model', model];
  await askbook(['index', SAMPLE_BOOK, '--out', out, ...service, ...flags], { env });
  const site = await own(startSite(out));
  await site.open(page, options);
  await page.evaluate(() => globalThis.book.loadEncoder());
}
