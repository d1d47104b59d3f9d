/** Askbook through its public interface. */
import { createIndex, openBook } from '/dist/index.js';

/** `retrieval` is `hybrid` or `keyword`; the other options go to `openBook`. */
export async function open({ retrieval, topK = 10, ...options }) {
  const book = await openBook({ index: '/askbook/', encoder: 'manual', ...options });
  if (retrieval === 'hybrid') await book.loadEncoder();
  return async (question) => {
    const result = await book.search(question, { topK });
    if (result.retrieval !== retrieval) throw new Error(`Search was by ${result.retrieval}: ${result.notice?.message}`);
    return result.hits;
  };
}

/** Searches an index whose vectors come from a service, and plays that service itself, with no network. */
export async function openWithVectors(index, vectorOf) {
  const endpoint = `${location.origin}/service`;
  const realFetch = globalThis.fetch;
  let reply;
  globalThis.fetch = async (request, ...rest) =>
    (request.url ?? String(request)).startsWith(endpoint) ? new Response(reply) : realFetch(request, ...rest);
  const search = await open({ retrieval: 'hybrid', topK: 5, index, worker: false, embeddings: { endpoint } });
  const replies = new Map();
  return (question) => {
    if (!replies.has(question)) {
      const embedding = vectorOf(question).map((value) => Math.round(value * 10_000));
      replies.set(question, JSON.stringify({ data: [{ index: 0, embedding }] }));
    }
    reply = replies.get(question);
    return search(question);
  };
}

/** The encoder is not public, so this searches a book of one line, in which embedding is nearly all the work. */
export async function openEncoder() {
  const index = await createIndex({ embeddings: { index: '/askbook/' }, worker: false });
  await index.upsert({ id: 'only', content: 'Hello.' });
  return async (text) => {
    if ((await index.search(text)).retrieval !== 'hybrid') throw new Error('The encoder did not run.');
  };
}

/** Looks up text with the options of the search box, and gives the pages that it finds. */
export async function openBox(topK) {
  const book = await openBook({ index: '/askbook/', encoder: 'manual' });
  const options = { topK, maxChunksPerDocument: 3, snippetChars: 150 };
  return async (text) => (await book.lookup(text, options)).hits.map((hit) => hit.path);
}
