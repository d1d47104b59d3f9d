/** Orama's hybrid search with its default weights, and onnxruntime-web for the question's vector. */
import { load, search } from '@orama/orama';
import { emptyDatabase } from './orama-database.js';
import { PEER_HITS } from './shared.js';

/** Resolves to a search function that is given the vector. */
export async function openRanker() {
  const database = emptyDatabase();
  load(database, await (await fetch('/peers/orama.json')).json());
  return async (term, value) => {
    // The default threshold of 0.8 would leave MiniLM almost no matches.
    const query = { mode: 'hybrid', term, vector: { value, property: 'embedding' }, similarity: 0.3, limit: PEER_HITS };
    return (await search(database, query)).hits.map(({ id }) => Number(id));
  };
}

export async function open() {
  const [rank, encode] = await Promise.all([openRanker(), import('./onnx.js').then((onnx) => onnx.openEncoder())]);
  return async (question) => rank(question, await encode(question));
}
