/** Pagefind. It wants every word of a query, so stop words are removed first. */
import * as pagefind from '/peers/pagefind/pagefind.js';
import { STOP_WORDS } from './shared.js';

export async function open() {
  await pagefind.options({ basePath: '/peers/pagefind/', baseUrl: '/', noWorker: true });
  await pagefind.init();
  return async (question) => {
    const words = (question.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? []).filter((word) => !STOP_WORDS.has(word));
    const { results } = await pagefind.search(words.join(' '));
    // Each hit costs a request, so only ten are read.
    return Promise.all(results.slice(0, 10).map(async (result) => Number((await result.data()).url.slice(1))));
  };
}
