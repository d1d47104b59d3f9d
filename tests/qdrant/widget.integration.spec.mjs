/** The widget on a book that is kept in Qdrant, behind the proxy. */
import { native } from '../cli/commands.mjs';
import { runProxyCommand } from '../proxy/run.mjs';
import { MODEL, sharedIndex } from '../support/books.mjs';
import { askWithEncoder } from '../support/reader.mjs';
import { LIDAR, ask, button, expect, log, openChat, openInBook, test, turnAfter } from '../widget/harness.mjs';
import { BOOK } from '../widget/site.mjs';
import { startQdrant } from './support.mjs';

test('readers ask, search again, look up and retry, and download no vectors, postings or key', async ({
  page,
  site,
  llm,
}) => {
  const [qdrant, index] = [await startQdrant(), await sharedIndex(BOOK, { model: MODEL })];
  const collection = qdrant.newName();
  await native.run(['qdrant', index, '--url', qdrant.url, '--collection', collection], { env: qdrant.env });
  const { endpoint, close } = await runProxyCommand(['--qdrant', qdrant.url, '--collection', collection], qdrant.env);
  Object.assign(site, { hasSearch: true, csp: `${site.csp} ${new URL(endpoint).origin}` });
  site.mounts['/askbook/'] = index;
  site.route(
    '/site.js',
    `import { qdrantRetriever } from '/dist/qdrant.js';
    document.querySelector('ask-book').options = { retriever: qdrantRetriever(${JSON.stringify({ endpoint, collection })}) };`,
  );
  try {
    await page.goto(`${site.url}/gears`);
    await openChat(page);
    expect((await askWithEncoder(page, LIDAR)).references[0].sourceName).toBe('Sensors');

    await button(page, 'New chat').click();
    llm.reply({ text: 'SEARCH: renewing grease\nSEARCH: lubrication of gear teeth' });
    const searches = [];
    qdrant.before = () => void searches.push(llm.requests.length);
    const calls = llm.requests.length;
    const { references } = await ask(page, '¿Cada cuánto se engrasa?');
    expect(searches).toContain(calls + 1);
    expect(references.map(({ fullText }) => fullText).join()).toContain('Grease keeps');
    expect((await ask(page, 'Summarise this page')).references[0].sourceName).toBe('Gears');

    await button(page, 'New chat').click();
    qdrant.before = () => ({ status: 503 });
    expect((await ask(page, LIDAR)).error.code).toBe('retriever_failed');
    await expect(log(page)).toContainText('This site’s search failed');
    qdrant.before = undefined;
    await page.reload();
    await openChat(page);
    await expect(log(page)).toContainText(LIDAR);
    expect((await turnAfter(page, () => button(log(page), 'Try again').click())).state).toBe('completed');
    await openInBook(page);
    await expect(page).toHaveURL(/\/sensors/);

    await expect(log(page)).toContainText(LIDAR);
    await page.keyboard.press('Control+k');
    await page.getByRole('combobox', { name: 'Search the book' }).fill('lidar');
    await expect(page.getByRole('option').first()).toContainText(/lidar/i);

    const paths = site.requests.map(({ path }) => path);
    expect(paths.filter((path) => /\/model\//.test(path))).not.toEqual([]);
    expect(paths.filter((path) => /^\/askbook\/(vectors|terms)/.test(path))).toEqual([]);
  } finally {
    await close().then(qdrant.stop);
  }
});
