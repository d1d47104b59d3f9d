import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { MODEL } from '../support/books.mjs';
import { serve } from '../support/server.mjs';
import { HIDDEN_WORDS, newSite, startDevServer } from './docusaurus-site.mjs';
import { ask, askWithEncoder, openChat, openInBook, shownNumber } from '../support/reader.mjs';

const OVEN = 'At what oven temperature are sourdough loaves baked?';

let dev;
test.afterEach(() => dev?.stop());

/** Does something that makes the plugin index again, and waits until the page has moved to that index. */
async function reindexed(page, cause) {
  const element = page.locator('ask-book');
  const before = await element.getAttribute('index');
  cause();
  await expect(element).not.toHaveAttribute('index', before, { timeout: 120_000 });
}

test('webpack: answers on keywords while the model is on its way, then follows edits', async ({ page }) => {
  let releaseModel;
  const released = new Promise((resolve) => (releaseModel = resolve));
  const hub = await serve({ '/sentence-transformers/all-MiniLM-L6-v2/resolve/main/': MODEL });
  hub.route(/safetensors$/, () => released);
  const site = await newSite();
  const askbook = ['askbook/docusaurus', { cacheDir: 'empty-cache' }];
  dev = await startDevServer(site, { askbook }, [], { HF_ENDPOINT: hub.url });

  await expect.poll(dev.output).toContain('keywords only');
  await page.goto(`${dev.url}/handbook/docs/`);
  await expect(page.locator('ask-book')).toHaveAttribute('index', /pass/, { timeout: 120_000 });
  await openChat(page);
  expect(await ask(page, OVEN)).toMatchObject({ retrieval: 'keyword', text: expect.stringContaining('245 degrees') });

  await reindexed(page, releaseModel);
  await askWithEncoder(page, OVEN);
  await hub.close();

  const oven = join(site, 'docs/02-baking/01-oven.mdx');
  await reindexed(page, () =>
    appendFileSync(oven, '\n## Pizza\n\nMargherita pizzas go in at noon, on the upper deck.\n'),
  );
  const turn = await ask(page, 'When do the margherita pizzas go in?');
  expect(turn.citations[0].url).toContain('/handbook/docs/baking/oven');
  await openInBook(page, shownNumber(turn, turn.citations[0]));
  await expect(page.getByRole('article').getByText('Margherita pizzas')).toBeInViewport();

  // The dev server shows drafts and unlisted pages, but they are searched as little as in a build.
  const { references } = await ask(page, `What about ${HIDDEN_WORDS.join(' or ')}?`);
  for (const word of HIDDEN_WORDS) expect(JSON.stringify(references)).not.toContain(word);
});

test('Rspack: serves the Urdu locale, follows a new page, and outlives a change of configuration', async ({ page }) => {
  const URDU = { launcher: 'کتاب سے پوچھیں', question: 'آپ کا سوال' };
  const site = await newSite();
  const askbook = ['askbook/docusaurus', { model: 'none', launcher: 'navbar' }];
  dev = await startDevServer(site, { rspack: true, askbook }, ['--locale', 'ur']);

  await page.goto(`${dev.url}/handbook/ur/docs/`);
  await expect(page.locator('ask-book')).toHaveAttribute('index', /pass/, { timeout: 120_000 });
  await openChat(page, URDU);
  expect((await ask(page, 'خمیری روٹی کس درجہ حرارت پر پکائی جاتی ہے؟', URDU)).text).toContain('245 ڈگری');

  await reindexed(page, () => appendFileSync(join(site, 'docusaurus.config.mjs'), '\n// Edited.\n'));
  await reindexed(page, () =>
    writeFileSync(join(site, 'docs/tea.md'), '# چائے\n\nسبز چائے شام کو الائچی کے ساتھ بنتی ہے۔\n'),
  );
  await page.reload();
  await expect(page.locator('.navbar [data-askbook-open]')).toHaveCount(1);
  await page.evaluate(() => document.querySelector('ask-book').open());
  const turn = await ask(page, 'سبز چائے الائچی کے ساتھ کب بنتی ہے؟', URDU);
  expect(turn.citations[0].url).toBe('/handbook/ur/docs/tea');
});
