/** Pagefind, which makes a result's excerpt only when its data is read. */
import * as pagefind from '/peers/pagefind/pagefind.js';

export async function openBox(count) {
  await pagefind.options({ basePath: '/peers/pagefind/', baseUrl: '/' });
  await pagefind.init();
  return async (text) => {
    const { results } = await pagefind.search(text);
    return Promise.all(results.slice(0, count).map(async (result) => (await result.data()).meta.path));
  };
}
