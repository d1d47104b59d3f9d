/** What a built site with versions and locales offers readers' own assistants. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { listFiles, writeAtomically } from '../../scripts/lib/files.mjs';
import { connect, stdio } from '../mcp/support.mjs';
import { openChat, watchErrors } from '../support/reader.mjs';
import { serve } from '../support/server.mjs';
import { HIDDEN_WORDS, build, newSite, workspace } from './docusaurus-site.mjs';

const HOME = 'https://example.org/handbook';

const FILES = {
  'docs/tools.md':
    '# Tools\n\nSee [the oven](./02-baking/01-oven.mdx#steam), [orders](/api/orders) and [the price list](./prices.txt).\n\n' +
    '![A peel](./peel.svg)',
  'docs/prices.txt': 'Bread: 3',
  'docs/peel.svg': '<svg xmlns="http://www.w3.org/2000/svg" width="300" height="200"><circle r="90"/></svg>',
  'static/community/index.md': 'Another tool wrote this.',
};

test.use({ permissions: ['clipboard-read', 'clipboard-write'] });

test('each version and locale has its own files, its docs can be copied, and its address serves MCP', async ({
  page,
}) => {
  const site = await newSite();
  for (const [path, text] of Object.entries(FILES)) writeAtomically(join(site, path), text);
  const options = { model: 'none', llms: true, mcp: 'https://ask.example.org/mcp', exclude: ['internal/**'] };
  const markdown = { hooks: { onBrokenMarkdownLinks: 'ignore' } };
  const { out, log } = await build(site, {
    rspack: true,
    tagline: 'How we bake',
    markdown,
    askbook: ['askbook/docusaurus', options],
  });
  const text = (path) => readFileSync(join(out, path), 'utf8');

  expect(text('llms.txt')).toMatch(/^# Bakery handbook\n\n> How we bake\n[^]*Welcome[^]*The oven[^]*Suppliers/);
  const lists = listFiles(out).filter((path) => path.endsWith('llms.txt'));
  expect(lists.sort()).toEqual(
    ['', 'ur/'].flatMap((locale) => ['api/old/', 'docs/1.0/', ''].map((at) => `${locale}${at}llms.txt`)),
  );
  for (const [, link] of lists.flatMap((list) => [...text(list).matchAll(/\((\S+\.md)\)/g)])) {
    expect(text(decodeURI(link.slice(HOME.length))), link).toMatch(/^# .*\n\nSource: https:/);
  }
  expect(text('docs/1.0/llms-full.txt')).toMatch(/^# Bakery handbook 1\.0[^]*220 degrees/);
  expect(text('ur/llms-full.txt')).toContain('245 ڈگری');
  const written = listFiles(out).filter((path) => /\.md$|llms/.test(path));
  expect(written.map(text).join()).not.toMatch(new RegExp([...HIDDEN_WORDS, 'wages'].join('|'), 'i'));
  expect(text('community/index.md')).toBe(FILES['static/community/index.md']);
  expect(log).toMatch(/Warning: left as they are.*community\/index\.md/);

  const server = await serve({ '/handbook/': out });
  const [home, errors] = [`${server.url}/handbook`, watchErrors(page)];
  const main = join(await workspace(), 'node_modules/askbook/dist/cli/main.js');
  const { call, close } = await connect(stdio([home], { main }));
  const copy = async (name, done) => {
    await page.locator('.askbook-actions').getByRole('button', { name }).click();
    await expect(page.locator('.askbook-actions')).toHaveText(done);
    return page.evaluate(() => navigator.clipboard.readText());
  };
  try {
    await page.goto(`${home}/docs/baking/oven`);
    const alternate = page.locator('link[rel=alternate][type="text/markdown"]');
    await expect(page.locator('html')).toHaveAttribute('data-has-hydrated', 'true');
    await expect(alternate).toHaveAttribute('href', '/handbook/docs/baking/oven.md');
    await page.locator('.menu__link', { hasText: 'Tools' }).click();
    await expect(page.getByRole('heading', { level: 1 })).toHaveText('Tools');
    await expect(alternate).toHaveCount(0);
    const links = [...(await copy('Copy as Markdown', 'Copied')).matchAll(/\]\((.*?)\)/g)].map(([, link]) => link);
    expect(links.slice(0, 2)).toEqual([`${HOME}/docs/baking/oven#steam`, `${HOME}/api/orders`]);
    expect(links.slice(2).map((link) => text(link.slice(HOME.length)))).toEqual([
      FILES['docs/prices.txt'],
      FILES['docs/peel.svg'],
    ]);

    await page.goto(`${home}/docs/1.0/oven`);
    await openChat(page);
    for (const name of ['More', 'Connect an assistant']) await page.getByRole('button', { name, exact: true }).click();
    await expect(page.getByRole('dialog').getByRole('code')).toHaveText([options.mcp, `${home}/docs/1.0/llms.txt`]);
    await page.goto(`${home}/ur/docs/baking/oven`);
    await expect(page.locator('html')).toHaveAttribute('data-has-hydrated', 'true');
    expect(await copy('مارک ڈاؤن میں کاپی کریں', 'کاپی ہو گیا')).toContain('# تندور');
    expect(errors.filter((error) => !error.includes('favicon'))).toEqual([]);

    expect(await call('outline', {})).toMatch(/Versions: .*"docs\/1\.0".*\nLocales: "en" \(this one\), "ur"/);
    expect(await call('search', { query: 'oven temperature' })).toContain('245 degrees');
    expect(await call('search', { query: 'oven temperature', version: '1.0' })).toContain(
      `${home}/docs/1.0/oven#temperature`,
    );
    expect(await call('read', { page: `${home}/docs/baking/oven`, locale: 'ur' })).toContain('245 ڈگری');
    expect(await call('read', { page: `${home}/ur/docs/1.0/oven` })).toContain('220');
  } finally {
    await Promise.all([close(), server.close()]);
  }
});
