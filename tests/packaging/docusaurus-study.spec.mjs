/** The row of actions at the top of each doc, on a site where others wrap or replace the same component. */
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { writeAtomically } from '../../scripts/lib/files.mjs';
import { startLlmServer } from '../support/llm-server.mjs';
import { watchErrors } from '../support/reader.mjs';
import { serve } from '../support/server.mjs';
import { build, newSite, passagesOf } from './docusaurus-site.mjs';

const wrapper = (alias, words) => `import Content from '${alias}/DocItem/Content';
export default (props) => <><Content {...props} /><aside>${words}</aside></>;`;

const FILES = {
  'other/index.js': "module.exports = () => ({ name: 'other', getThemePath: () => './theme' });",
  'other/theme/DocItem/Content/index.js': wrapper('@theme-init', 'From a theme'),
  'src/theme/DocItem/Content/index.js': wrapper('@theme-original', 'From the site'),
  'src/theme/Root.js': `import { useEffect } from 'react';
export default function Root({ children }) {
  useEffect(() => void (document.querySelector('ask-book').reader = { background: 'I keep bees.' }), []);
  return children;
}`,
};

for (const rspack of [true, false]) {
  test(`each indexed doc has the actions, under ${rspack ? 'Rspack' : 'webpack'}`, async ({ page, browser }) => {
    const [llm, site] = [await startLlmServer(), await newSite()];
    for (const [path, text] of Object.entries(FILES)) writeAtomically(join(site, path), text);
    const options = {
      model: 'none',
      llm: { endpoint: llm.endpoint, model: 'scripted' },
      exclude: ['internal/**'],
      study: ['translate', 'quiz'],
      selectionOnly: true,
    };
    const config = {
      rspack,
      trailingSlash: rspack,
      themes: ['./other/index.js'],
      askbook: ['askbook/docusaurus', options],
    };
    const { out } = await build(site, config, rspack ? [] : ['--locale', 'en']);
    expect(JSON.stringify(await passagesOf(join(out, 'askbook/latest')))).not.toContain('Quiz me');

    const server = await serve({ '/handbook/': out });
    const docs = `${server.url}/handbook/docs`;
    const actionsOf = (page) => page.locator('.askbook-actions').getByRole('button');
    const [actions, errors] = [actionsOf(page), watchErrors(page)];
    try {
      const unscripted = await browser.newPage({ javaScriptEnabled: false });
      await unscripted.goto(`${docs}/baking/oven`);
      await expect(actionsOf(unscripted)).toHaveText(['Translate', 'Quiz me']);
      await unscripted.close();

      for (const path of ['opted-out', 'unlisted', 'internal/wages']) {
        expect((await page.goto(`${docs}/${path}`)).status()).toBe(200);
        await expect(page.locator('ask-book')).toHaveAttribute('selection-only');
        await expect(actions).toHaveCount(0);
      }
      await page.locator('.menu__link', { hasText: 'Suppliers' }).click();
      await expect(page.locator('article aside')).toHaveText(['From a theme', 'From the site']);
      await actions.last().click();
      await expect(page.getByRole('log')).toContainText('Quiz me on this page');
      expect(JSON.stringify((await llm.request(0)).body)).toContain('I keep bees.');

      await page.emulateMedia({ media: 'print' });
      await expect(actions).toHaveCount(0);
      await page.emulateMedia({ media: 'screen' });
      if (rspack) {
        await page.goto(`${server.url}/handbook/ur/docs/baking/oven/`);
        await expect(actions).toHaveText(['ترجمہ کریں', 'کوئز لیں']);
      }
      expect(errors.filter((error) => !error.includes('favicon'))).toEqual([]);
    } finally {
      await Promise.all([server.close(), llm.close()]);
    }
  });
}
